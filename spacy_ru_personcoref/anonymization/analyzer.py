"""Find every span to anonymize in a text: names, other entities, and the user's own spans."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

from ..text.analysis import AnalyzedText
from ..text.edits import Edit, apply_edits
from ..text.ranges import RangeSet
from ..types import Annotations
from .allow_list import find_kept_subjects
from .entity_fields import find_entities_in_field
from .labels import CUSTOM, make_entity, normalize_value
from .layout import Layout, RestrictedSpan
from .name_analyzer import find_name_spans
from .overlaps import clip_entity, collect_ranges, merge_entities
from .packed_tokens import pack_tokens
from .recognizers.entity import PERSON, EntitySpan
from .recognizers.registry import RECOGNIZERS, find_entities
from .spans import NameSpan
from .user_spans import UserSpan, add_name_fields, cover_ranges
from .value_index import ValueIndex, compute_signature

_LITERAL_VALUE = re.compile(r"[\d@]")  # such an item of `keep` is kept even where no recognizer finds it


class AnalyzerResult(NamedTuple):
    """The spans of one text. Names and entities may overlap until `Anonymizer.resolve_spans`."""

    masked: list[NameSpan]  # in text order
    kept: list[NameSpan]  # the spans of the people in `keep`
    blocked_indexes: set[int]  # the tokens that the pipeline's settings rule out as names
    entities: list[EntitySpan]  # of all labels but PERSON
    kept_entities: list[EntitySpan]  # the values in `keep`; the names inside them are kept too
    packed_tokens: bytes  # for `unpack_tokens`


def analyze_spans(
    tokens: AnalyzedText,
    annotations: Annotations,
    layout: Layout,
    keep: Sequence[str] = (),
    labels: frozenset[str] | None = None,
    user_spans: Sequence[UserSpan] = (),
) -> AnalyzerResult:
    """Return the spans to anonymize in a text.

    annotations: The pipeline's results for the text.
    layout: The text's fields and markup.
    keep: Names of people, and values of other entities, to leave unchanged.
    labels: The labels to find, or None for all.
    user_spans: More spans to hide, whatever `labels` and `keep` are.
    """
    text = tokens.text
    person_ranges = RangeSet((start, end) for start, end, label in user_spans if label == PERSON)
    has_people = labels is None or PERSON in labels

    names: list[NameSpan] = []
    blocked_indexes: set[int] = set()
    if has_people or list(person_ranges):
        structure = add_name_fields(layout.structure, person_ranges, annotations.get_names())
        names, blocked_indexes = find_name_spans(tokens, annotations, structure)
        names = cover_ranges(text, names, person_ranges)
    marked_subjects = {name.subject for name in names if person_ranges.overlaps(name.start, name.end)}
    subjects = list(dict.fromkeys(name.subject for name in names))
    kept_subjects = find_kept_subjects(subjects, keep) - marked_subjects

    def is_kept(name: NameSpan) -> bool:
        """An identifier is never kept, because it may belong to a namesake."""
        return name.subject in kept_subjects and not name.is_identifier

    masked = [name for name in filterfalse(is_kept, names) if has_people or name.subject in marked_subjects]
    found = [
        entity for entity in _find_entities(text, layout, labels) if not person_ranges.covers(entity.start, entity.end)
    ]
    entities, kept_entities = _parse_kept_values(tuple(keep)).split_entities(text, found)
    marked_entities = [make_entity(text, *span) for span in user_spans if span.label != PERSON]
    return AnalyzerResult(
        masked,
        list(filter(is_kept, names)),
        blocked_indexes,
        merge_entities(text, [*marked_entities, *entities]),
        [entity for entity in kept_entities if not person_ranges.overlaps(entity.start, entity.end)],
        pack_tokens(tokens),
    )


def _find_entities(text: str, layout: Layout, labels: frozenset[str] | None) -> list[EntitySpan]:
    """Return the entities of `labels` without overlaps. A field's heading overrides the recognizers' label."""
    selected = [label for label in RECOGNIZERS if labels is None or label in labels]
    if not selected:
        return []
    fields = [field for field in layout.entity_fields if field.label in selected]
    field_entities = [entity for field in fields for entity in find_entities_in_field(text, field)]
    # A field that is exactly one entity is blanked, so that it is not searched again.
    field_ranges = {(field.start, field.end) for field in fields}
    filled = collect_ranges(entity for entity in field_entities if (entity.start, entity.end) in field_ranges)
    remaining_text = apply_edits(text, [Edit(start, end, " " * (end - start)) for start, end in filled])
    recognized = [
        fragment
        for entity in _apply_restrictions(text, find_entities(remaining_text, selected), layout.restricted_spans)
        for fragment in clip_entity(text, entity, filled)
    ]
    return merge_entities(text, [*field_entities, *recognized])


def _apply_restrictions(
    text: str, entities: Iterable[EntitySpan], restricted_spans: list[RestrictedSpan]
) -> Iterator[EntitySpan]:
    """Yield the parts of `entities` that are outside the spans which rule out their label."""
    excluded_by_label: dict[str, RangeSet] = {}
    for entity in entities:
        if entity.label not in excluded_by_label:
            excluded_by_label[entity.label] = RangeSet(
                (start, end) for start, end, labels in restricted_spans if entity.label not in labels
            )
        yield from clip_entity(text, entity, excluded_by_label[entity.label])


class _KeptValues:
    """The items of `keep` as values of entities, such as a company's phone number."""

    def __init__(self, keep: Sequence[str]) -> None:
        literals = list(filter(_LITERAL_VALUE.search, keep))
        self._signatures = set(map(compute_signature, keep))
        self._values = {(label, normalize_value(label, item)) for item in literals for label in RECOGNIZERS}
        self._index = ValueIndex(map(compute_signature, literals))

    def split_entities(self, text: str, entities: list[EntitySpan]) -> tuple[list[EntitySpan], list[EntitySpan]]:
        """Return the `entities` to hide, and the occurrences of the listed values in `text`."""
        if not self._signatures:
            return entities, []
        kept = [make_entity(text, start, end, CUSTOM) for start, end, _ in self._index.find_matches(text)]
        kept_ranges, hidden = collect_ranges(kept), list[EntitySpan]()
        for entity in entities:
            is_listed = (
                (entity.label, entity.value) in self._values
                or compute_signature(text[entity.start : entity.end]) in self._signatures
                or kept_ranges.covers(entity.start, entity.end)
            )
            (kept if is_listed else hidden).append(entity)
        return hidden, kept


@lru_cache(maxsize=1)  # every passage of a collection has the same list
def _parse_kept_values(keep: tuple[str, ...]) -> _KeptValues:
    return _KeptValues(keep)
