"""The recognizer of each label, and the search for all entities of a text."""

import re
from collections.abc import Collection, Iterable, Iterator

from ...text.ranges import RangeSet
from . import entity
from .address import AddressRecognizer
from .birth_date import BirthDateRecognizer
from .characters import fold_text
from .entity import EntitySpan, Recognizer
from .headings import find_table_cells, get_heading_label
from .internet import EmailRecognizer, IpAddressRecognizer, UrlRecognizer, UsernameRecognizer
from .keywords import has_other_keyword
from .license_plate import LicensePlateRecognizer
from .number_types import NUMBER_TYPES
from .numbers import NumberRecognizer, find_numbers

__all__ = ["RECOGNIZERS", "find_entities", "find_field_entities", "get_heading_label"]

RECOGNIZERS: dict[str, Recognizer] = {
    **{label: NumberRecognizer(number_type) for label, number_type in NUMBER_TYPES.items()},
    entity.EMAIL: EmailRecognizer(),
    entity.ADDRESS: AddressRecognizer(),
    entity.DATE_OF_BIRTH: BirthDateRecognizer(),
    entity.LICENSE_PLATE: LicensePlateRecognizer(),
    entity.IP_ADDRESS: IpAddressRecognizer(),
    entity.USERNAME: UsernameRecognizer(),
    entity.URL: UrlRecognizer(),
}

_NUMERIC_FIELD = re.compile(r"\W*(\d[\d -]+\d)\W*")
_FIELD_CONFIDENCE = 0.7


def find_entities(text: str, labels: Collection[str] = RECOGNIZERS.keys()) -> list[EntitySpan]:
    """Return the entities of `text` that have one of `labels`, sorted and without overlaps.

    A label without a recognizer, such as PERSON, is ignored.
    """
    spans = list(_find_all(text, labels))
    field_spans: list[EntitySpan] = []
    typed_cells = RangeSet()
    for start, end, heading in find_table_cells(text):
        label = get_heading_label(heading)
        if label and label in labels:
            cell_spans = find_field_entities(text[start:end], label)
        elif not label and has_other_keyword(fold_text(heading)):
            cell_spans = _find_after_heading(heading, text[start:end], NUMBER_TYPES.keys() & labels)
        else:
            continue
        typed_cells.add_range(start, end)
        field_spans += [span._replace(start=start + span.start, end=start + span.end) for span in cell_spans]
    # In a cell, the heading is the context of a number, and not the text before the cell.
    spans = [
        span for span in spans if not (span.label in NUMBER_TYPES and typed_cells.covers(span.start, span.start + 1))
    ]
    return _remove_overlaps(text, [*field_spans, *spans])


def find_field_entities(value: str, label: str) -> list[EntitySpan]:
    """Return the entities in the `value` of a cell or a field, sorted and without overlaps.

    label: What `get_heading_label` returned for its heading.
    """
    if label not in RECOGNIZERS:
        return []
    recognizer = RECOGNIZERS[label]
    spans = _find_after_heading(recognizer.placeholder, value, {label})
    if not spans and label in NUMBER_TYPES and (match := _NUMERIC_FIELD.fullmatch(fold_text(value))):
        spans = [EntitySpan(*match.span(1), label, recognizer.normalize(match[1]), _FIELD_CONFIDENCE)]
    return _remove_overlaps(value, spans)


def _find_after_heading(heading: str, value: str, labels: Collection[str]) -> list[EntitySpan]:
    prefix = f"{heading}: "
    return [
        span._replace(start=max(0, span.start - len(prefix)), end=span.end - len(prefix))
        for span in _find_all(prefix + value, labels)
        if span.end > len(prefix)
    ]


def _find_all(text: str, labels: Collection[str]) -> Iterator[EntitySpan]:
    if not NUMBER_TYPES.keys().isdisjoint(labels):  # one pass finds the numbers of all types
        yield from (span for span in find_numbers(text) if span.label in labels)
    for label, recognizer in RECOGNIZERS.items():
        if label in labels and label not in NUMBER_TYPES:
            yield from recognizer.find(text)


def _remove_overlaps(text: str, spans: Iterable[EntitySpan]) -> list[EntitySpan]:
    """Prefer the longer span, and then the more confident one. An address yields to every other type.

    The uncovered rest of a span stays an entity, so that a phone inside an address does not expose the address.
    """
    covered = RangeSet()
    selected = []
    for span in sorted(spans, key=lambda span: (span.label == entity.ADDRESS, span.start - span.end, -span.confidence)):
        if covered.overlaps(span.start, span.end):
            for start, end in covered.find_uncovered(text, span.start, span.end):
                value = RECOGNIZERS[span.label].normalize(text[start:end])
                selected.append(span._replace(start=start, end=end, value=value))
        else:
            selected.append(span)
        covered.add_range(span.start, span.end)
    return sorted(selected)
