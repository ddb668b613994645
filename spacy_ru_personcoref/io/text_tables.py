"""Find the tables that are laid out inside a text: delimited, aligned with spaces, or written as HTML."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from .columns import PLACEHOLDER_REGEX, Evidence, NameColumn, classify_heading, is_explicit_heading, looks_like_name

type Offsets = tuple[int, int]

_LINE = re.compile(r"[^\r\n]+")
_SHORT_LINE = re.compile(r"(?m)^[# *]*+[^\W\d_](?:[^\W\d_]|[ .]){2,40}+[:*]*+(?=\r?\n)")
_ADJACENT_LINE_GAPS = ("\n", "\r\n", "\r")
_RULE = re.compile(r"[-+=|:\s]+")  # under the header in Markdown and in the output of psql and mysql
_CELL_PADDING = ' \u00a0"*_`'
_QUOTED_CELL = r' *"(?:[^"]|""){0,1000}+" *'
_DELIMITED_CELLS = {
    delimiter: re.compile(rf"(?:^|(?<=[{delimiter}]))(?:{_QUOTED_CELL}(?=[{delimiter}]|$)|[^{delimiter}]*)")
    for delimiter in "\t|;,"
}
_ALIGNED_CELL = re.compile(r"\S+(?: \S+)*")
_MARKDOWN_LINK = re.compile(rf"\[((?:[^\[\]]|{PLACEHOLDER_REGEX})+)\]\(\S*\)")
_HTML_TABLE_TAG = re.compile(r"(?i)<(table|tr)\b|<t[dh]\b[^<>]*+>(?:\s*+<(?!/?t[dhr]\b)[^<>]*+>)*+\s*+([^<>]*+)")
_LIST_MARKER = re.compile(r"\s*(?:\d{1,4}[.)]|[-*•])\s+")
_MAX_HEADER_CELL_WORDS = 8  # a line with longer cells between its commas is prose
_MAX_TITLE_LINES = 3
_MAX_SHORT_ROW_LENGTH = 40


class TextTable(NamedTuple):
    """A table inside a text, as character offsets."""

    rows: list[list[Offsets]]  # of each cell's contents
    is_certain: bool  # False if the lines may be prose that was split at commas or spaces
    block_starts: frozenset[int] = frozenset()  # the indexes of the rows that follow an empty line


def find_text_tables(text: str) -> Iterator[TextTable]:
    """Yield the candidate tables of `text`. They may overlap, as each delimiter is tried separately."""
    if "<td" in text or "<TD" in text:
        yield from _find_html_tables(text)
    if "\n" in text or "\t" in text or "\r" in text:
        lines = [line for line in _LINE.finditer(text) if not _RULE.fullmatch(line[0])]
        for delimiter in filter(text.__contains__, _DELIMITED_CELLS):
            yield from _find_delimited_tables(text, lines, delimiter)
        if "  " in text:
            yield from _find_aligned_tables(lines)


def find_text_lists(text: str) -> Iterator[tuple[NameColumn, Iterator[Offsets]]]:
    """For each line that is only a heading such as «Фамилия», yield its column and the lines up to an empty one."""
    for line in _SHORT_LINE.finditer(text):
        if (column := classify_heading(line[0])) and column.evidence is Evidence.EXPLICIT:
            yield column, _iter_adjacent_lines(text, line)


def _iter_adjacent_lines(text: str, previous: re.Match[str]) -> Iterator[Offsets]:
    for line in _LINE.finditer(text, previous.end()):
        if not _is_adjacent(previous, line):
            return
        marker = _LIST_MARKER.match(text, *line.span())
        yield _trim_cell(text, marker.end() if marker else line.start(), line.end())
        previous = line


def _is_adjacent(previous: re.Match[str], line: re.Match[str]) -> bool:
    return line.string[previous.end() : line.start()] in _ADJACENT_LINE_GAPS


def _find_delimited_tables(text: str, lines: list[re.Match[str]], delimiter: str) -> Iterator[TextTable]:
    is_certain = delimiter in "\t|"
    for group in _group_rows(lines, delimiter):
        if not is_certain and not (group := _find_header_lines(group, delimiter)):
            continue
        rows = [_split_cells(line, delimiter) for line in group]
        # If no row has two non-empty cells, the delimiters are only indentation.
        if delimiter == "|" or any(sum(start < end for start, end in cells) > 1 for cells in rows):
            gaps = enumerate((text[previous.end() : line.start()] for previous, line in pairwise(group)), start=1)
            starts = (index for index, gap in gaps if gap.isspace() and gap not in _ADJACENT_LINE_GAPS)
            yield TextTable(rows, is_certain, frozenset(starts))


def _group_rows(lines: list[re.Match[str]], delimiter: str) -> Iterator[list[re.Match[str]]]:
    """Yield each run of lines that have `delimiter`. A row of one cell has no tab: a name, or a section's title."""
    group: list[re.Match[str]] = []
    for index, line in enumerate(lines):
        is_row = delimiter in line[0]
        if not is_row and group and delimiter == "\t" and len(line[0]) < _MAX_SHORT_ROW_LENGTH:
            is_between_rows = _is_adjacent(group[-1], line) and any(
                delimiter in following[0] and _is_adjacent(line, following)
                for following in lines[index + 1 : index + 2]
            )
            is_row = is_between_rows or looks_like_name(line[0])
        if is_row:
            group.append(line)
        elif group:
            yield group
            group = []
    if group:
        yield group


def _find_header_lines(lines: list[re.Match[str]], delimiter: str) -> list[re.Match[str]]:
    """Return `lines` from the first that has short cells, and as many as the next line; or [] if none has."""
    for index, (header, first_row) in enumerate(pairwise(lines[: _MAX_TITLE_LINES + 2])):
        headings = header[0].split(delimiter)
        is_short = all(len(heading.split()) <= _MAX_HEADER_CELL_WORDS for heading in headings)
        is_header = is_short and (index == 0 or any(map(is_explicit_heading, headings)))
        if is_header and len(_split_cells(first_row, delimiter)) == len(headings):
            return lines[index:]
    return []


def _split_cells(line: re.Match[str], delimiter: str) -> list[Offsets]:
    cells = _DELIMITED_CELLS[delimiter].finditer(line[0])
    return [_trim_cell(line.string, line.start() + cell.start(), line.start() + cell.end()) for cell in cells]


def _trim_cell(text: str, start: int, end: int) -> Offsets:
    """Return the offsets of a cell without its padding, quotation marks, Markdown emphasis and link target."""
    cell = text[start:end]
    start += len(cell) - len(cell.lstrip(_CELL_PADDING))
    end = start + len(cell.strip(_CELL_PADDING))
    link = _MARKDOWN_LINK.fullmatch(text, start, end)
    return link.span(1) if link else (start, end)


def _find_aligned_tables(lines: list[re.Match[str]]) -> Iterator[TextTable]:
    """Yield the tables whose columns are separated by several spaces, under a header that has a name heading."""
    rows: list[list[Offsets]] = []
    for line in lines:
        cells = list(_ALIGNED_CELL.finditer(line.string, *line.span())) if "  " in line[0] else []
        if rows and len(cells) != len(rows[0]):
            yield TextTable(rows, is_certain=False)
            rows = []
        if rows or (len(cells) > 1 and any(is_explicit_heading(cell[0]) for cell in cells)):
            rows.append([cell.span() for cell in cells])
    if rows:
        yield TextTable(rows, is_certain=False)


def _find_html_tables(text: str) -> Iterator[TextTable]:
    """Yield the tables of HTML source, as in Markdown or a JSON string. A cell's contents are its first text node."""
    tables: list[list[list[Offsets]]] = [[]]
    for tag in _HTML_TABLE_TAG.finditer(text):
        if tag[1] is None:
            if tables[-1]:
                tables[-1][-1].append((tag.start(2), tag.start(2) + len(tag[2].rstrip())))
        elif tag[1].lower() == "tr":
            tables[-1].append([])
        else:
            tables.append([])
    return (TextTable(rows, is_certain=True) for rows in tables if rows)
