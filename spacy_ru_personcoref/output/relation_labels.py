"""The label of a relation in a list of one person's relations."""


def get_relation_label(relation_type: str, *, is_subject: bool) -> str:
    """Return what the other side is to the person: "child" if the person is the subject of the type "parent"."""
    return "child" if relation_type == "parent" and is_subject else relation_type
