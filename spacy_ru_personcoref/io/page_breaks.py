"""Join the pages of a document, so that no page number or running header splits a sentence, a name or a word."""

import re
from collections import Counter
from itertools import takewhile

_MAX_MARGIN_LINES = 4
_MAX_DELAY_LINES = 20
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:(?:стр(?:аница)?|с|лист|page)\.?\s*)?\d{1,4}(?:\s*(?:из|/|of)\s*\d{1,4})?\W*")
_SENTENCE_END = re.compile(r"(?<!\b[А-ЯЁA-Z])[.!?…:;][»\")]*\s*$")
_HYPHENATED_END = re.compile(r"[^\W\d_][-\u00ad]\s*$")


def join_pages(pages: list[str]) -> str:
    """Return the lines of `pages`. Margin lines that interrupt a sentence move to its end; no line is dropped."""
    page_lines = [page.split("\n") for page in pages]
    margin_counts = Counter(
        pattern
        for lines in page_lines
        for pattern in {_mask_numbers(line) for line in lines[:_MAX_MARGIN_LINES] + lines[-_MAX_MARGIN_LINES:]}
    )

    def is_margin_line(line: str) -> bool:
        is_repeated = margin_counts[_mask_numbers(line)] >= max(2, min(len(pages) / 3, 3))
        return not _HYPHENATED_END.search(line) and (
            is_repeated or not line.strip() or bool(_PAGE_NUMBER.fullmatch(line))
        )

    joiner = _LineJoiner()
    for lines in page_lines:
        body_start = len(list(takewhile(is_margin_line, lines[:_MAX_MARGIN_LINES])))
        if joiner.is_inside_word:
            body_start = _find_word_continuation(lines, body_start)
        footer = list(takewhile(is_margin_line, reversed(lines[body_start:][-_MAX_MARGIN_LINES:])))
        body_end = _find_hyphenated_end(lines, body_start, len(lines) - len(footer))
        for index, line in enumerate(lines):
            joiner.add_line(line, is_margin=not body_start <= index < body_end)
    return "\n".join(joiner.lines + joiner.delayed_lines)


def _mask_numbers(line: str) -> str:
    return re.sub(r"\d+", "0", line.strip())


def _find_word_continuation(lines: list[str], start: int) -> int:
    """Return the index of the line that completes a hyphenated word. A header that occurs only once may precede it."""
    candidates = range(start, min(len(lines), start + _MAX_MARGIN_LINES))
    return next((index for index in candidates if lines[index].lstrip()[:1].islower()), start)


def _find_hyphenated_end(lines: list[str], start: int, end: int) -> int:
    """Return the end of the body: before `end` if a footer that occurs only once follows a hyphenated word."""
    for index in range(end - 1, max(start, end - _MAX_MARGIN_LINES), -1):
        previous = lines[index - 1].rstrip()
        if _HYPHENATED_END.search(previous):
            is_continued = (
                lines[index].lstrip()[:1].islower() or previous.isupper() or re.search("(?:ов|ев|ин)а?-$", previous)
            )
            return end if is_continued else index
    return end


class _LineJoiner:
    """Collects lines, and delays each margin line until the current sentence ends."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.delayed_lines: list[str] = []
        self.is_inside_word = self._is_inside_sentence = False
        self._delay = 0

    def add_line(self, line: str, *, is_margin: bool) -> None:
        if is_margin:
            (self.delayed_lines if self._is_inside_sentence else self.lines).append(line)
            return
        self.lines.append(line)
        self.is_inside_word = bool(_HYPHENATED_END.search(line))
        self._is_inside_sentence = not _SENTENCE_END.search(line)
        self._delay += bool(self.delayed_lines)
        if not self._is_inside_sentence or (self._delay > _MAX_DELAY_LINES and not self.is_inside_word):
            self.lines += self.delayed_lines
            self.delayed_lines, self._delay = [], 0
