"""Keep one relation for each fact that a text states several times."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from ..text.normalization import normalize_word
from ..types import RelationRecord

_MAX_COMPARED_VALUES = 200  # of one person and one type


def remove_duplicates(relations: Iterable[RelationRecord]) -> list[RelationRecord]:
    """Return the most confident relation for each fact, in text order.

    Two people have one kinship. A value is dropped beside a fuller one: «министр» beside «министр труда».
    """
    best_by_fact: dict[Hashable, RelationRecord] = {}
    for relation in sorted(relations, key=lambda relation: -relation.confidence):
        best_by_fact.setdefault(_get_fact(relation), relation)
    values: dict[tuple[int, str], list[str]] = defaultdict(list)
    for relation in best_by_fact.values():
        values[id(relation.subject), relation.type].append(normalize_word(relation.value))

    def has_fuller_value(relation: RelationRecord) -> bool:
        prefix = normalize_word(relation.value) + " "
        others = values[id(relation.subject), relation.type][:_MAX_COMPARED_VALUES]
        return relation.object is None and any(other.startswith(prefix) for other in others)

    kept = (relation for relation in best_by_fact.values() if not has_fuller_value(relation))
    return sorted(kept, key=lambda relation: (relation.start_char, relation.end_char, relation.type, relation.value))


def _get_fact(relation: RelationRecord) -> Hashable:
    if relation.object is None:
        return id(relation.subject), relation.type, normalize_word(relation.value)
    return frozenset([id(relation.subject), id(relation.object)])
