"""Split a text into tokens. Markdown emphasis and enclitic particles («Матвей-то») are skipped like whitespace."""

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate, compress

from ..caching import small_lru_cache
from .edits import apply_edits
from .escapes import find_blobs
from .lexemes import get_lexeme
from .line_unwrapping import unwrap_lines
from .morph_analyzer import is_in_dictionary
from .normalization import COMBINING_MARKS, INVISIBLE_CHARACTERS, LINE_END_HYPHEN, clean_word, normalize_word
from .sentences import find_sentence_starts
from .tokens import LINE_BREAK, NO_SPACE, PARAGRAPH_BREAK, SPACE, Tokens

_ENCLITICS = ("то", "ка", "с", "де", "таки", "же")
_LETTER = "A-Za-zÀ-ÖØ-öø-ɏЀ-ӿḀ-ỿ"
_LETTER_RUN = f"[{_LETTER}][{_LETTER}{COMBINING_MARKS}]*"
_WORD = f"{_LETTER_RUN}(?:[{INVISIBLE_CHARACTERS}]+{_LETTER_RUN})*"
_LETTER_SPACED_WORD = r"[А-ЯЁ](?:(?: [а-яё]){4,}|(?: [А-ЯЁ]){4,})\b"  # «У С Т А Н О В И Л»
_INITIAL_PERIOD = r"\.(?<=\b[А-ЯЁ]\.)(?=\.(?!\.))"  # «Зуев И.Э..» ends with two periods, not an ellipsis
_TOKEN = re.compile(
    rf"({_LETTER_SPACED_WORD}|{_WORD}(?:(?:[-‐‑'’ʼ`]|{LINE_END_HYPHEN}){_WORD})*(?:-\d+)?"
    rf"|\d+(?:[.,]\d+)*(?:[-‐‑]{_WORD})?"
    rf"|[^\s{INVISIBLE_CHARACTERS}*_.-]|{_INITIAL_PERIOD}|\.+|-+|(?<=[^\W_])[*_](?=[^\W_])|(?<![^\s])[*_]+(?![^\s]))"
)
# These two patterns locate the few tokens that need per-token processing.
_NEEDS_CLEANING = re.compile(
    f"[{INVISIBLE_CHARACTERS}{COMBINING_MARKS}‐‑’ʼ`ѐѝ]|- ?\r?\n|[A-Za-zÀ-ÿ][А-яЁё]|[А-яЁё][A-Za-zÀ-ÿ]"
)
_NEEDS_REPAIR = re.compile(rf"--+|-(?:{'|'.join(_ENCLITICS)})\b(?!-)| [А-яЁё] [А-яЁё] [А-яЁё] [А-яЁё]\b")
_LINE_TERMINATOR = re.compile("\r\n|[\n\r\x0b\x0c\x85\u2028\u2029]")


def tokenize_text(text: str) -> Tokens:
    """Return the tokens of `text`, with hard-wrapped lines joined and sentence starts marked."""
    # Base64 data becomes one number token, instead of an out-of-vocabulary word every few characters.
    blobs = [blob._replace(text="0" * (blob.end - blob.start)) for blob in find_blobs(text)]
    segments = _TOKEN.split(apply_edits(text, blobs) if blobs else text)  # separators and tokens alternate
    offsets = list(accumulate(map(len, segments)))
    forms, starts, ends = segments[1::2], offsets[0:-1:2], offsets[1::2]
    for match in _NEEDS_CLEANING.finditer(text):
        if (index := bisect_right(starts, match.start()) - 1) >= 0:
            forms[index] = clean_word(segments[2 * index + 1])
    for match in _NEEDS_REPAIR.finditer(text):
        if (index := bisect_right(starts, match.start() + 1) - 1) >= 0:
            forms[index], enclitic_length = _repair_form(forms[index])
            ends[index] -= enclitic_length
    norms = normalize_word("\n".join(forms)).split("\n") if forms else []
    separators = [NO_SPACE, *map(_classify_separator, segments[2:-1:2])] if forms else []
    line_starts = [0, *compress(range(len(separators)), map(SPACE.__lt__, separators))] if forms else []
    tokens = Tokens(text, forms, norms, starts, ends, separators, [], line_starts)
    unwrap_lines(tokens)
    tokens.is_sent_start = find_sentence_starts(tokens)
    return tokens


@small_lru_cache
def _repair_form(form: str) -> tuple[str, int]:
    """Return `form` with ASCII dashes, letter spacing and enclitics normalized, and the removed enclitic's length."""
    if form.startswith("--"):
        return "—", 0
    if " " in form:
        return clean_word(form), 0
    host, hyphen, suffix = form.rpartition("-")
    if host and suffix in _ENCLITICS and not _is_lexicalized(host, normalize_word(form)):
        return host, len(hyphen + suffix)
    return form, 0


def _is_lexicalized(host: str, norm: str) -> bool:
    """Return True if the particle after `host` is part of the word `norm`: «кто-то», «всё-таки»."""
    return is_in_dictionary(norm) or not get_lexeme(normalize_word(host)).tag.isdisjoint(("Apro", "CONJ", "NUMB"))


@lru_cache(maxsize=256)
def _classify_separator(separator: str) -> int:
    line_break_count = len(_LINE_TERMINATOR.findall(separator))
    if line_break_count or "\t" in separator:  # a tab separates table cells
        return PARAGRAPH_BREAK if line_break_count > 1 else LINE_BREAK
    return SPACE if any(map(str.isspace, separator)) else NO_SPACE
