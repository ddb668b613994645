"""Read Docs of format 1: a dict for each mention in a `Span._` extension, mirrored in a span group's attrs."""

from operator import itemgetter
from typing import Any

from spacy.tokens import Doc

from ...types import Annotations, ChainRecord, MentionRecord, Name

EXTENSION = "person_coref_mention"
MIRROR = "person_coref"
_COPIED_FIELDS = ("kind", "address", "descriptor", "renames_previous", "confidence")


def read_format_1(doc: Doc, offsets: list[tuple[int, int]], length: int) -> Annotations:
    """Return the annotations of a Doc of `length` characters. `offsets` are where the extension is set."""
    data: dict[Any, Any] = doc.user_data
    attrs = doc.spans[MIRROR].attrs if MIRROR in doc.spans else {}
    stored = [
        (start, end, fields) for start, end in offsets for fields in data["._.", EXTENSION, start, end] or ()
    ] or attrs.get("mentions", [])
    annotations = Annotations(has_component_names=attrs.get("names_by_pipe", False))
    chains: dict[tuple[int, ...], ChainRecord] = {}
    members: dict[tuple[int, ...], list[tuple[int, ...]]] = {}
    for start, end, fields in sorted(stored, key=itemgetter(0, 1)):
        if start < 0 or end > length:
            continue
        mention = _make_mention(start, end, fields, length)
        if "chain" not in fields:
            annotations.unlinked_names.append(mention)
            continue
        key = _resolve_pointer(start, fields["chain"])
        chain = chains.setdefault(key, ChainRecord([], mention.name))
        chain.mentions.append(mention)
        if "person" in fields:
            chain.name, chain.is_person = Name(**fields["person"]), fields["is_person"]
            members[key] = [_resolve_pointer(start, pointer) for pointer in fields.get("includes", [])]
    for key, chain in chains.items():
        chain.includes = [chains[member] for member in members.get(key, []) if member in chains]
    annotations.chains = list(chains.values())
    return annotations


def _resolve_pointer(mention_start: int, pointer: list[int]) -> tuple[int, ...]:
    """Return a chain's key. `pointer` has the offsets of its first mention and phrase, relative to `mention_start`."""
    return tuple(mention_start + offset for offset in pointer)


def _make_mention(start: int, end: int, fields: dict[str, Any], length: int) -> MentionRecord:
    phrase_start, phrase_end = fields["phrase"]
    return MentionRecord(
        start_char=start,
        end_char=end,
        phrase_start=max(start + phrase_start, 0),
        phrase_end=min(start + phrase_end, length),
        name=Name(**fields["name"]),
        **{field: fields[field] for field in _COPIED_FIELDS if field in fields},
    )
