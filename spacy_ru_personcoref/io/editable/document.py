"""The editable form that every file format is opened as."""

from collections.abc import Callable, Container, Iterator, Sequence
from enum import Enum, auto
from itertools import chain
from typing import NamedTuple

from ...text.edits import Edit
from ..columns import NameColumn
from ..name_cells import Rows, iter_name_cells_by_row
from ..records import RecordError


class SegmentType(Enum):
    """The syntax of a segment, which restricts how its names are found and replaced."""

    TEXT = auto()
    MARKUP = auto()  # a style's or a theme's name: capitalized words that are seldom a person's
    IDENTIFIER = auto()  # markup that must stay one unique word, such as a bookmark's name
    FIELD_CODE = auto()  # a DOCX field's instruction, whose keywords are markup
    URL = auto()  # replacements must be percent-encoded
    NUMBER = auto()  # a JSON integer, which becomes a string if its replacement is not a number


class Cell(NamedTuple):
    """The indexes that locate a table cell in its file."""

    table: int
    row: int
    column: int
    starts_block: bool = False  # the row is the first of a sheet, or follows an empty row


class Segment(NamedTuple):
    """A paragraph, a cell, a JSON string or an XML attribute."""

    text: str
    type: SegmentType = SegmentType.TEXT
    name_column: NameColumn | None = None  # set if the segment holds a name by its position
    record: int = 0  # with `name_column`: equal for the parts of one name, within a passage
    cell: Cell | None = None
    json_path: str | None = None
    headings: tuple[str, ...] = ()  # outside a table: the names of the fields that hold it, the outermost first


class EditOptions(NamedTuple):
    """The settings with which a file is opened for editing."""

    sanitize: bool = False  # drop the data that can't be read, and refuse the file if some of it can't be dropped
    keep_pictures: bool = False  # with `sanitize`, pass pictures through instead of refusing the file


class Document(NamedTuple):
    """An open file: its segments, and the function that serializes it with their edits."""

    suffix: str  # of the format in which it is written
    passages: Sequence[list[Segment]]  # each is analyzed as one text
    write: Callable[[Iterator[list[Edit]]], Iterator[bytes]]  # takes each segment's edits in order; call it once
    errors: Sequence[RecordError] = ()  # text that was omitted

    def iter_segments(self) -> Iterator[Segment]:
        """Yield the segments of all passages, in the order in which `write` takes their edits."""
        return chain.from_iterable(self.passages)


def iter_cell_segments(
    rows: Rows, table_index: int = 0, first_row: int = 0, block_starts: Container[int] = ()
) -> Iterator[list[Segment]]:
    """Yield the segments of each row of a table: one for each cell, with its name column.

    first_row: The row number of the first row.
    block_starts: As for `find_name_cells`.
    """
    for index, (cells, name_cells) in enumerate(zip(rows, iter_name_cells_by_row(rows, block_starts), strict=True)):
        starts_block = not index or index in block_starts
        segments = [
            Segment(text, cell=Cell(table_index, first_row + index, column_index, starts_block))
            for column_index, text in enumerate(cells)
        ]
        for _, column_index, column, record_index in name_cells:
            segments[column_index] = segments[column_index]._replace(
                name_column=column, record=first_row + record_index
            )
        yield segments
