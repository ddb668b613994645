"""Restore the identifiers and Latin-script names whose exact spellings a key stores."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from ..text.edits import Edit
from .text_scanner import Window

_WORD = re.compile(r"\w+")


class SpellingRestorer:
    """Finds the keys of `originals` by their first word, so that the time does not depend on their number."""

    def __init__(self, originals: Mapping[str, str]) -> None:
        self._originals = originals
        # The offset of the first word and the length of each spelling, by that word.
        self._shapes: dict[str, set[tuple[int, int]]] = defaultdict(set)
        for spelling in originals:
            if word := _WORD.search(spelling):
                self._shapes[word[0]].add((word.start(), len(spelling)))

    def get_lookahead(self, word: str) -> int:
        """Return the number of characters that `find_edits` needs after `word`, or 0 if no spelling starts in it."""
        return max((length + 1 for part in _WORD.findall(word) for _, length in self._shapes.get(part, ())), default=0)

    def find_edits(self, window: Window) -> Iterator[Edit]:
        """Yield an edit for each stored spelling that starts in `window` and is no part of a longer word."""
        text = window.text
        for word in _WORD.finditer(text, window.start) if self._shapes else ():
            for offset, length in self._shapes.get(word[0], ()):
                start, end = word.start() - offset, word.start() - offset + length
                is_whole = not _WORD.search(text[max(0, start - 1) : start] + text[end : end + 1])
                if window.contains(start) and is_whole and text[start:end] in self._originals:
                    yield Edit(start, start + len(text[start:end]), self._originals[text[start:end]])
