"""Validate the spans that the user asks to hide, and turn those of people into name spans."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any, NamedTuple

from spacy.tokens import Span

from ..errors import PersonCorefError
from ..io.columns import FULL_NAME, Evidence, NameColumn
from ..io.text_fields import NameField
from ..text.doc_text import get_doc_text
from ..text.ranges import RangeSet
from ..types import NICKNAME, MentionRecord, Name
from .labels import CUSTOM, parse_span_label
from .overlaps import collect_ranges
from .spans import IDENTIFIER, NameSpan, PartSpan, Subject
from .structure import TextStructure


class UserSpan(NamedTuple):
    """A span that must be hidden. `start` and `end` are character offsets."""

    start: int
    end: int
    label: str


def parse_user_spans(spans: Iterable[Any] | None, text: str) -> list[UserSpan]:
    """Return the `spans` argument of `anonymize` without surrounding whitespace, or raise PersonCorefError."""
    items = [spans] if isinstance(spans, Span) else list(spans or ())
    if any(get_doc_text(doc) != text for doc in {item.doc for item in items if isinstance(item, Span)}):
        raise PersonCorefError("A Span in spans belongs to a Doc with another text. Pass Spans of `doc` itself.")
    parsed = []
    for index, item in enumerate(items):
        try:
            start, end, label = _parse_span(item, len(text))
        except PersonCorefError as error:
            raise PersonCorefError(f"spans[{index}]: {error}") from None
        if content := text[start:end].strip():
            start = text.index(content, start)
            parsed.append(UserSpan(start, start + len(content), label))
    return parsed


def _parse_span(item: Any, text_length: int) -> UserSpan:
    if isinstance(item, Span):
        item = item.start_char, item.end_char, item.label_ or CUSTOM
    if not isinstance(item, (tuple, list)) or len(item) != 3:
        raise PersonCorefError(  # the item itself may be confidential text
            f"Invalid item of type {type(item).__name__}. Pass a list of Spans or of (start_char, end_char, label)."
        )
    start, end, label = item
    if (
        not isinstance(start, Integral)
        or not isinstance(end, Integral)
        or not 0 <= int(start) < int(end) <= text_length
    ):
        raise PersonCorefError(
            f"Invalid offsets ({start!r}, {end!r}). Use integers with 0 <= start_char < end_char <= {text_length}, "
            "the length of the text."
        )
    return UserSpan(int(start), int(end), parse_span_label(label))


def add_name_fields(structure: TextStructure, ranges: RangeSet, mentions: Sequence[MentionRecord]) -> TextStructure:
    """Return `structure` with a name field for each of `ranges` that has no name yet, so that it is parsed as one."""
    known = RangeSet(
        [(field.start, field.end) for field in structure.name_fields]
        + [(mention.start_char, mention.end_char) for mention in mentions]
    )
    column = NameColumn(FULL_NAME, Evidence.EXPLICIT)
    fields = [NameField(start, end, column, start) for start, end in ranges if not known.overlaps(start, end)]
    return structure._replace(name_fields=sorted([*structure.name_fields, *fields], key=lambda field: field.start))


def cover_ranges(text: str, names: list[NameSpan], ranges: RangeSet) -> list[NameSpan]:
    """Return `names` in text order, joined and extended so that one span covers each of `ranges`."""
    groups = RangeSet([*ranges, *((name.start, name.end) for name in names if ranges.overlaps(name.start, name.end))])
    members: list[list[NameSpan]] = [[] for _ in groups]
    spans = []
    for name in names:
        if ranges.overlaps(name.start, name.end):
            members[groups.count_ranges_before(name.start)].append(name)
        else:
            spans.append(name)
    subjects: dict[str, Subject] = {}
    for (start, end), group in zip(groups, members, strict=True):
        parts = [part_span._replace(confidence=1.0) for name in group for part_span in name.parts]
        gaps = list(collect_ranges(parts).find_uncovered(text, start, end)) or ([] if parts else [(start, end)])
        parts += [PartSpan(*gap, NICKNAME, text[slice(*gap)], form_type=IDENTIFIER) for gap in gaps]
        new_subject = subjects.setdefault(text[start:end], Subject(Name(nickname=text[start:end]), is_unlinked=True))
        parts.sort(key=lambda part_span: part_span.start)
        spans.append(NameSpan(group[0].subject if group else new_subject, tuple(parts)))
    return sorted(spans, key=lambda span: span.start)
