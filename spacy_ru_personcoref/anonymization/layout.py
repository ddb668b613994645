"""What the format of a text says about its spans, before the text is analyzed."""

from typing import NamedTuple

from ..text.subtitles import find_cue_headers
from .entity_fields import EntityField
from .structure import TextStructure, find_structure


class RestrictedSpan(NamedTuple):
    """A span of machine-written text, such as a JSON number or a style's name, where only `labels` are recognized."""

    start: int
    end: int
    labels: tuple[str, ...] = ()


class Layout(NamedTuple):
    """The fields and the markup of a text."""

    structure: TextStructure  # for names
    entity_fields: list[EntityField]  # of a file; the recognizers find the tables inside a text themselves
    restricted_spans: list[RestrictedSpan]

    def extend(self, other: Layout, offset: int) -> None:
        """Append `other`, the layout of a part of the text that starts at `offset`."""
        self.structure.name_fields.extend(
            field._replace(start=offset + field.start, end=offset + field.end, record=offset + field.record)
            for field in other.structure.name_fields
        )
        self.structure.markup_spans.extend(
            (offset + start, offset + end) for start, end in other.structure.markup_spans
        )
        self.restricted_spans.extend(
            RestrictedSpan(offset + start, offset + end, labels) for start, end, labels in other.restricted_spans
        )


def find_layout(text: str) -> Layout:
    """Return the fields and the markup that are written inside `text`."""
    cue_headers = [RestrictedSpan(start, end) for start, end in find_cue_headers(text)]
    return Layout(find_structure(text), [], cue_headers)
