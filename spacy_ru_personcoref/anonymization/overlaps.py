"""Resolve the overlaps among entities, and between entities and names. No letter or digit of a span is uncovered."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from ..text.ranges import RangeSet
from .labels import make_entity
from .recognizers.entity import EntitySpan
from .spans import IDENTIFIER, NameSpan, PartSpan


def collect_ranges(spans: Iterable[EntitySpan | NameSpan | PartSpan]) -> RangeSet:
    """Return the characters that `spans` cover."""
    return RangeSet((span.start, span.end) for span in spans)


def merge_entities(text: str, entities: Iterable[EntitySpan]) -> list[EntitySpan]:
    """Return `entities` in text order and without overlaps.

    An entity inside another is dropped, and of two with the same range, the first is kept. Of two that cross, the
    later one is reduced to its remainder.
    """
    merged: list[EntitySpan] = []
    for entity in sorted(entities, key=lambda entity: (entity.start, -entity.end)):
        if not merged or merged[-1].end <= entity.start:
            merged.append(entity)
        elif merged[-1].end < entity.end:
            merged += list(clip_entity(text, entity, RangeSet([(entity.start, merged[-1].end)])))
    return merged


def clip_entity(text: str, entity: EntitySpan, excluded: RangeSet) -> Iterator[EntitySpan]:
    """Yield the parts of `entity` that are outside `excluded`."""
    if not excluded.overlaps(entity.start, entity.end):
        yield entity
        return
    for start, end in excluded.find_uncovered(text, entity.start, entity.end):
        yield make_entity(text, start, end, entity.label, entity.confidence)


def clip_names(text: str, names: Iterable[NameSpan], entities: Iterable[EntitySpan]) -> list[NameSpan]:
    """Return the parts of `names` that are outside `entities`. A name in an e-mail address or a street is dropped."""
    excluded, clipped = collect_ranges(entities), []
    for name in names:
        if not excluded.overlaps(name.start, name.end):
            clipped.append(name)
            continue
        parts = [fragment for part_span in name.parts for fragment in _clip_part(text, part_span, excluded)]
        clipped += [NameSpan(name.subject, group) for group in _split_at_ranges(parts, excluded)]
    return clipped


def _clip_part(text: str, part_span: PartSpan, excluded: RangeSet) -> Iterator[PartSpan]:
    if not excluded.overlaps(part_span.start, part_span.end):
        yield part_span
        return
    for start, end in excluded.find_uncovered(text, part_span.start, part_span.end):
        form_type = part_span.form_type if text[start].isalpha() else IDENTIFIER
        yield part_span._replace(start=start, end=end, form_type=form_type)


def _split_at_ranges(parts: list[PartSpan], excluded: RangeSet) -> Iterator[tuple[PartSpan, ...]]:
    """Yield each run of `parts` that no range of `excluded` interrupts."""
    for _, group in groupby(parts, key=lambda part_span: excluded.count_ranges_before(part_span.start)):
        yield tuple(group)
