"""Join the segments of a file into texts to analyze: the cells of a row, or the paragraphs of a document."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, groupby

from ..io.editable.document import Document, Segment, SegmentType
from ..io.text_fields import NameField
from ..text.edits import Edit
from ..text.escapes import DecodedText
from .cell_headings import CellHeadings
from .entity_fields import EntityField, select_field_heading
from .layout import Layout, RestrictedSpan, find_layout
from .recognizers.characters import fold_text
from .recognizers.entity import BANK_ACCOUNT, BANK_CARD, EMAIL, PHONE, USERNAME
from .recognizers.keywords import has_other_keyword
from .recognizers.registry import get_heading_label
from .structure import TextStructure

_FIELD_KEYWORD = re.compile(r"\b[A-Z]{2,}\b|\\\*\s*\w+")
_NUMBER = re.compile(r"[\d\s.,-]+")
# Unless its heading names a label, a JSON number of ten digits is more probably an id or a timestamp.
_MIN_UNLABELED_NUMBER_LENGTH = 11


def iter_passages(document: Document) -> Iterator[DecodedPassage]:
    """Yield the passages of `document`. Each knows the headings of its cells, which may be in an earlier passage."""
    cell_headings = CellHeadings(document.iter_segments())
    return (DecodedPassage(segments, cell_headings) for segments in document.passages)


class DecodedPassage:
    """The segments of a passage, joined into the text that the pipeline reads."""

    def __init__(self, segments: list[Segment], cell_headings: CellHeadings | None = None) -> None:
        self.segments, self._cell_headings = segments, cell_headings
        self.decoded = [DecodedText(segment.text) for segment in segments]
        separators = map(_choose_separator, segments, [*segments[1:], Segment("")], strict=False)
        texts = [decoded.text + separator for decoded, separator in zip(self.decoded, separators, strict=False)]
        self.text = "".join(texts)
        self._starts = [0, *accumulate(map(len, texts))]

    def find_layout(self) -> Layout:
        """Return the fields and the markup: those of the file format, and those inside each segment."""
        layout = Layout(TextStructure([], []), [], [])
        name_fields, markup_spans = layout.structure
        for segment, text, start in self._iter_blocks():
            end = start + len(text)
            heading = self._get_heading(segment)
            if label := _get_field_label(segment, heading):
                layout.entity_fields.append(EntityField(start, end, label))
            elif (labels := _get_allowed_labels(segment, heading)) is not None:
                layout.restricted_spans.append(RestrictedSpan(start, end, labels))
            if segment.name_column:
                name_fields.append(NameField(start, end, segment.name_column, -1 - abs(segment.record)))
            elif segment.type in (SegmentType.MARKUP, SegmentType.IDENTIFIER):
                markup_spans.append((start, end))
            else:
                layout.extend(find_layout(text), start)
                keywords = _FIELD_KEYWORD.finditer(text) if segment.type is SegmentType.FIELD_CODE else ()
                markup_spans += [(start + keyword.start(), start + keyword.end()) for keyword in keywords]
        return layout

    def _get_heading(self, segment: Segment) -> str:
        if cell := segment.cell:
            return self._cell_headings.get_heading(cell) if self._cell_headings else ""
        return select_field_heading(segment.headings)

    def _iter_blocks(self) -> Iterator[tuple[Segment, str, int]]:
        """Yield each segment, its text and its offset. Consecutive tabbed paragraphs are one block: a typed table."""
        for is_table, indexes in groupby(
            range(len(self.segments)), lambda index: _is_tabbed_paragraph(self.segments[index])
        ):
            blocks = [(self.segments[index], self.decoded[index].text, self._starts[index]) for index in indexes]
            if is_table:  # the separator is as long as the one in `self.text`, but makes no empty row
                (segment, _, start), *_ = blocks
                yield segment, " \n".join(text for _, text, _ in blocks), start
            else:
                yield from blocks

    def split_edits(self, edits: list[Edit]) -> list[list[Edit]]:
        """Return the edits of each segment's source. An edit across segments leaves its text in the first of them."""
        result: list[list[Edit]] = [[] for _ in self.segments]
        for start, end, text in edits:
            for index in range(bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1)):
                offset, decoded = self._starts[index], self.decoded[index]
                edit = Edit(max(start - offset, 0), min(end - offset, len(decoded.text)), text)
                if edit.start < edit.end:
                    result[index].append(decoded.to_source_edit(edit))
                    text = ""
        return result


def _get_field_label(segment: Segment, heading: str) -> str | None:
    """Return the label that the `heading` of `segment` names. A Russian name under `username` is no login."""
    label = get_heading_label(heading)
    return None if label == USERNAME and segment.name_column and not segment.text.isascii() else label


def _get_allowed_labels(segment: Segment, heading: str) -> tuple[str, ...] | None:
    """Return the only labels that may be recognized in `segment`, whose `heading` names none, or None for all."""
    if segment.type in (SegmentType.MARKUP, SegmentType.IDENTIFIER):
        return (EMAIL,)
    is_long = len(segment.text) >= _MIN_UNLABELED_NUMBER_LENGTH
    if heading and _NUMBER.fullmatch(segment.text) and has_other_keyword(fold_text(heading)):  # «Сумма», «Заказ»
        return (PHONE,) if is_long else ()
    if segment.type is SegmentType.NUMBER:
        return (PHONE, BANK_CARD, BANK_ACCOUNT) if is_long else ()
    return None


def _is_tabbed_paragraph(segment: Segment) -> bool:
    return "\t" in segment.text and segment == Segment(segment.text)


def _choose_separator(segment: Segment, next_segment: Segment) -> str:
    """Return a tab where a name may continue: from cell to cell, but not into or out of a name column."""
    is_same_kind = (segment.name_column is None) == (next_segment.name_column is None)
    return "\t" if is_same_kind and (segment.cell or (segment.json_path and segment.name_column)) else "\n\n"
