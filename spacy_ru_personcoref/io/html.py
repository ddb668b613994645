"""Extract the visible text of HTML. The parser follows the HTML standard, so it repairs a page as a browser does."""

import math
import re
from collections.abc import Iterator
from itertools import groupby

from selectolax.lexbor import LexborHTMLParser, LexborNode

from .columns import is_explicit_heading
from .telegram import read_html_export

_SELF_CLOSED_RAW_TEXT = re.compile(r"<\?xml[^>]*>|<(?:title|script|style|textarea|iframe)\b[^<>]*/>")  # XHTML only
_INVISIBLE_TAGS = frozenset("head script style template iframe noembed noframes".split())
_BLOCK_TAGS = frozenset(
    "address article aside blockquote button caption center dd details dialog dir div dl dt fieldset figcaption figure "
    "footer form header hgroup hr legend li main menu nav noscript ol option section summary table textarea ul "
    "text".split()  # the last is a label in an SVG drawing
)
_PARAGRAPH_TAGS = frozenset("p h1 h2 h3 h4 h5 h6 pre".split())
_PREFORMATTED_TAGS = frozenset("pre textarea xmp listing plaintext".split())
_DISPLAY_NONE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_PRESERVED_WHITESPACE = re.compile(r"white-space\s*:\s*(?:pre|break-spaces)", re.IGNORECASE)
_WHITESPACE = re.compile(r"[ \t\r\n\f]+")
_MAX_DATA_CELL_LENGTH = 300  # a longer cell lays out the page, and keeps its lines
_MAX_COLUMN_SPAN, _MAX_ROW_SPAN = 50, 9_999
_MAX_HEADER_INDEX = 3

# Text, or the minimum number of line ends at this position.
type _Fragment = str | int


def read_html(markup: str) -> str:
    """Return the text of a page: a block on each line, and a table row on one line with tabs between its cells."""
    document = LexborHTMLParser(_SELF_CLOSED_RAW_TEXT.sub("", markup))
    if chat := read_html_export(document):
        return chat
    renderer = _TextRenderer()
    for node, is_start in _iter_events(document.root):
        if node.is_text_node:
            renderer.add_text(node.text_content or "")
        elif is_start:
            renderer.open_element(node)
        else:
            renderer.close_element(node)
    return _join_fragments(renderer.fragments)


def _iter_events(root: LexborNode | None) -> Iterator[tuple[LexborNode, bool]]:
    """Yield each text node, and each visible element's start (True) and end (False). Nesting has no depth limit."""
    ancestors: list[LexborNode] = []
    node = root
    while node is not None or ancestors:
        if node is None:
            node = ancestors.pop()
            yield node, False
        elif node.is_text_node:
            yield node, True
        elif node.is_element_node and node.tag not in _INVISIBLE_TAGS and not _DISPLAY_NONE.search(_get_style(node)):
            yield node, True
            ancestors.append(node)
            node = node.first_child
            continue
        node = node.next


def _get_style(element: LexborNode) -> str:
    return element.attrs.get("style") or ""


def _get_span(cell: LexborNode, attribute: str, max_span: int) -> int:
    span = cell.attrs.get(attribute) or ""
    return min(max(int(span), 1), max_span) if span.isdecimal() and len(span) < 5 else 1


class _TableLayout:
    """Tracks the grid position in a table, so that a cell stays in its column below a cell with `rowspan`."""

    def __init__(self) -> None:
        self.row_index, self._column_index = -1, 0
        self.is_data_table = False  # it has a name heading, so even a long cell stays on its row's line
        self._span_ends: dict[int, int] = {}  # by column: the index of the first row that is not covered

    def start_row(self) -> None:
        self.row_index, self._column_index = self.row_index + 1, 0

    def add_cell(self, cell: LexborNode) -> int:
        """Return the number of columns before `cell` that cells of earlier rows cover."""
        first_index = start = self._column_index
        while self._span_ends.get(start, -1) > self.row_index:
            start += 1
        self._column_index = start + _get_span(cell, "colspan", _MAX_COLUMN_SPAN)
        if start < _MAX_COLUMN_SPAN:  # which bounds the tabs that a row gains
            span_end = self.row_index + _get_span(cell, "rowspan", _MAX_ROW_SPAN)
            self._span_ends.update(dict.fromkeys(range(start, self._column_index), span_end))
        return start - first_index


class _TextRenderer:
    """Collects the text and the line ends of a page, from the events of `_iter_events`."""

    def __init__(self) -> None:
        self.fragments: list[_Fragment] = []
        self._is_preformatted = [False]  # for each open element
        self._cell_starts: list[int] = []  # indexes in `fragments`
        self._last_table_end = -1
        self._tables = [_TableLayout()]  # for each open table

    def add_text(self, text: str) -> None:
        if not self._is_preformatted[-1]:
            previous = self.fragments[-1] if self.fragments else 1
            text = _WHITESPACE.sub(" ", text)
            if isinstance(previous, int) or previous.endswith((" ", "\t", "\n")):
                text = text.lstrip(" ")
        if text:
            self.fragments.append(text)

    def open_element(self, element: LexborNode) -> None:
        is_preformatted = element.tag in _PREFORMATTED_TAGS or bool(_PRESERVED_WHITESPACE.search(_get_style(element)))
        self._is_preformatted.append(self._is_preformatted[-1] or is_preformatted)
        self._add_line_ends(element)
        if element.tag in ("td", "th"):
            if skipped_count := self._tables[-1].add_cell(element):
                self.fragments.append("\t" * skipped_count)
            self._cell_starts.append(len(self.fragments))
        elif element.tag == "tr":
            self._tables[-1].start_row()
        elif element.tag == "table":
            self._tables.append(_TableLayout())
        elif element.tag == "br":
            self.fragments.append("\n")
        elif element.tag == "input" and (element.attrs.get("type") or "text").lower() in ("text", "email", "search"):
            self.add_text(f" {element.attrs.get('value') or ''} ")

    def close_element(self, element: LexborNode) -> None:
        self._is_preformatted.pop()
        self._add_line_ends(element)
        if element.tag in ("td", "th"):
            self._close_cell(element)
        elif element.tag == "table":
            self._last_table_end = len(self.fragments)
            self._tables.pop()

    def _add_line_ends(self, element: LexborNode) -> None:
        if element.tag in _PARAGRAPH_TAGS or element.tag == "table":
            self.fragments.append(2)
        elif element.tag in _BLOCK_TAGS or element.tag == "tr":
            self.fragments.append(1)

    def _close_cell(self, cell: LexborNode) -> None:
        start = self._cell_starts.pop()
        max_length = math.inf if self._tables[-1].is_data_table else _MAX_DATA_CELL_LENGTH
        if self._last_table_end > start or len(text := _join_fragments(self.fragments[start:])) > max_length:
            self.fragments.insert(start, 2)
            self.fragments.append(2)
            return
        if self._tables[-1].row_index <= _MAX_HEADER_INDEX and is_explicit_heading(text):
            self._tables[-1].is_data_table = True
        self.fragments[start:] = [_WHITESPACE.sub(" ", text) + "\t" * _get_span(cell, "colspan", _MAX_COLUMN_SPAN)]


def _join_fragments(fragments: list[_Fragment]) -> str:
    parts = []
    for _, group in groupby(fragments, key=type):
        run = list(group)
        line_ends = [fragment for fragment in run if isinstance(fragment, int)]
        parts.append("\n" * max(line_ends) if line_ends else "".join(map(str, run)).rstrip("\n"))
    return "\n".join(line.rstrip(" \t") for line in "".join(parts).split("\n")).strip(" \n")
