"""Restore a text word by word, each in a bounded window, so that the result does not depend on how it is chunked."""

import re
from collections.abc import Callable
from functools import cached_property

from ..text.edits import Edit
from ..text.escapes import DecodedText
from ..text.tokenizer import tokenize_text
from ..text.tokens import Tokens
from .field_tracker import FieldTracker

NAME_LOOKAHEAD = 96  # characters: the rest of a name or a label, and the words that govern its case
_LEFT_CONTEXT = 240  # characters
_MAX_WORD_LENGTH = 200
_MAX_ESCAPE_LENGTH = 6  # of one character: `\u0418`
# A word, with the initials and the prepositions before it, which change with a name. No quantifier backtracks, so a
# match that is followed by a character is the same in any continuation of the text.
_UNIT = re.compile(
    r"\s{0,200}+(?:[^\w\s]{0,3}+(?i:об?о?|[свк]о?|(?:[^\W\d_]\.){1,3})\s{1,3}+){0,4}+"
    rf"(?P<word>\S{{0,{_MAX_WORD_LENGTH}}}+)"
)


class Window:
    """A text with its escapes decoded, of which only the names that start from `start` to `end` are to be restored.

    fields: The state of the table or record at `start`.
    """

    def __init__(self, text: str, start: int, end: int, fields: FieldTracker) -> None:
        self.text, self.start, self.end, self.fields = text, start, end, fields

    @cached_property
    def tokens(self) -> Tokens:
        return tokenize_text(self.text)

    def contains(self, offset: int) -> bool:
        """Return True if an edit may start at `offset`."""
        return self.start <= offset < self.end


class TextScanner:
    """Finds the edits of one text as its chunks arrive."""

    def __init__(self, get_lookahead: Callable[[str], int], find_edits: Callable[[Window], list[Edit]]) -> None:
        """Create a scanner at the start of a text.

        get_lookahead: Returns the number of characters that are needed after a word; 0 if no edit starts in it.
        find_edits: Returns the disjoint edits that start in a window's range, in text order.
        """
        self._get_lookahead, self._find_edits = get_lookahead, find_edits
        self._buffer = ""
        self._position = 0  # in `_buffer`; the text before it is final, and is kept as context
        self._fields = FieldTracker()

    def advance(self, chunk: str, *, is_last: bool = False) -> tuple[str, list[Edit]]:
        """Append `chunk`, and return the text that has become final with its edits, whose offsets are in that text."""
        dropped_length = max(0, self._position - _LEFT_CONTEXT)
        self._buffer = self._buffer[dropped_length:] + chunk
        self._position = first_position = self._position - dropped_length
        edits: list[Edit] = []
        while self._position < len(self._buffer):
            unit = _UNIT.match(self._buffer, self._position)
            assert unit is not None
            if not is_last and unit.end() == len(self._buffer):
                break
            lookahead = self._compute_lookahead(unit)
            if not is_last and unit.end() + lookahead > len(self._buffer):
                break
            unit_edits = self._restore_unit(unit.end(), lookahead) if lookahead else []
            edits += [Edit(start - first_position, end - first_position, text) for start, end, text in unit_edits]
            end = max(unit.end(), unit_edits[-1].end) if unit_edits else unit.end()
            self._fields.add_text(self._buffer[self._position : end])
            self._position = end
        return self._buffer[first_position : self._position], edits

    def _compute_lookahead(self, unit: re.Match[str]) -> int:
        decoded = DecodedText(unit[0]).text if re.search(r"[\\&%]", unit[0]) else unit[0]
        lookahead = self._get_lookahead(decoded)
        if len(unit["word"]) == _MAX_WORD_LENGTH:  # a name may start in its last characters
            lookahead = max(lookahead, _MAX_WORD_LENGTH)
        return lookahead and lookahead * (1 if decoded == unit[0] else _MAX_ESCAPE_LENGTH) + self._fields.lookahead

    def _restore_unit(self, end: int, lookahead: int) -> list[Edit]:
        """Return the edits that start from `_position` to `end`, with offsets in `_buffer`."""
        offset = max(0, self._position - _LEFT_CONTEXT)
        source = self._buffer[offset : end + lookahead]
        if self._position >= _LEFT_CONTEXT:  # a sentence that is cut does not start in lower case
            source = "…" + source[1:]
        decoded = DecodedText(source)
        bounds = decoded.to_decoded_offset(self._position - offset), decoded.to_decoded_offset(end - offset)
        edits = map(decoded.to_source_edit, self._find_edits(Window(decoded.text, *bounds, self._fields)))
        shifted_edits = (Edit(edit.start + offset, edit.end + offset, edit.text) for edit in edits)
        return [edit for edit in shifted_edits if edit.start >= self._position]
