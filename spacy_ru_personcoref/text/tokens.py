"""A tokenized text, with cleaned token forms and their offsets in the source.

spaCy's tokenization is unsuitable: «А.С.Пушкин» is one token, «аль-Хадж» is three, and stress marks are kept.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, pairwise

from .lexemes import Lexeme, get_lexeme

# The types of separator before a token, in order of strength.
NO_SPACE = 0
SPACE = 1
LINE_BREAK = 2
PARAGRAPH_BREAK = 3

DASHES = frozenset("-–—−")
QUOTES = frozenset("«»\"“”„‘'")
QUESTION_AND_EXCLAMATION_MARKS = frozenset("?!")
SENTENCE_ENDS = frozenset([".", "!", "?", "…", "...", ".."])
_SPEECH_OPENING_MARKS = DASHES | {"«", "„", '"', "“"}


@dataclass(eq=False)
class Tokens:
    """The words and punctuation marks of a text, as parallel lists. Token spans are `range` objects."""

    text: str
    forms: list[str]  # cleaned, so a form may differ from its slice of `text`
    norms: list[str]  # the forms, normalized by `normalize_word`
    starts: list[int]  # character offsets
    ends: list[int]
    separators: list[int]  # the type of separator before each token
    is_sent_start: list[bool]
    line_starts: list[int]  # the index of the first token of each physical line, including wrapped ones

    def __len__(self) -> int:
        return len(self.forms)

    @cached_property
    def is_capital_expected(self) -> list[bool]:
        """For each token, whether its position requires a capital: it starts a sentence or direct speech."""
        is_expected = self.is_sent_start.copy()
        for mark in compress(range(len(is_expected) - 1), map(_SPEECH_OPENING_MARKS.__contains__, self.forms)):
            is_expected[mark + 1] |= is_expected[mark] or self.forms[mark - 1] == ":"
        return is_expected

    def get_norm(self, index: int) -> str:
        """Return the norm of the token at `index`, or "" if `index` is out of range."""
        return self.norms[index] if 0 <= index < len(self.norms) else ""

    def get_form(self, index: int) -> str:
        """Return the form of the token at `index`, or "" if `index` is out of range."""
        return self.forms[index] if 0 <= index < len(self.forms) else ""

    def get_lexeme(self, index: int) -> Lexeme:
        """Return the lexeme of the token at `index`, or that of a punctuation mark if `index` is out of range."""
        return get_lexeme(self.norms[index] if 0 <= index < len(self.norms) else "")

    def get_token_range(self, start_char: int, end_char: int) -> range:
        """Return the indexes of the tokens that overlap the character range."""
        return range(bisect_right(self.ends, start_char), bisect_left(self.starts, end_char))

    def get_sentence(self, index: int, max_distance: int = 60) -> range:
        """Return the sentence that contains the token at `index`.

        max_distance: The span is clipped to this many tokens on each side, so that callers run in linear time on
            text without sentence boundaries.
        """
        starts = self._sentence_starts
        next_sentence = bisect_right(starts, index)
        start = starts[next_sentence - 1] if next_sentence else 0
        stop = starts[next_sentence] if next_sentence < len(starts) else len(self)
        return range(max(start, index - max_distance), min(stop, index + max_distance))

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return list(compress(range(len(self)), self.is_sent_start))

    def is_in_uncased_sentence(self, index: int) -> bool:
        """Return True if the sentence of the token at `index` starts in lower case, so capitals are no evidence."""
        return self._is_uncased(self.get_sentence(index, len(self)))

    def find_uncased_sentences(self) -> list[range]:
        """Return the sentences that start in lower case."""
        sentences = (range(start, stop) for start, stop in pairwise([*self._sentence_starts, len(self)]))
        return list(filter(self._is_uncased, sentences))

    def _is_uncased(self, sentence: range) -> bool:
        return self.forms[sentence.start].islower()

    def get_next_line_start(self, index: int) -> int:
        """Return the index of the first token of the line after the token at `index`, or the token count."""
        line_index = bisect_right(self.line_starts, index)
        return self.line_starts[line_index] if line_index < len(self.line_starts) else len(self)

    def has_line_break(self, start: int, stop: int) -> bool:
        """Return True if a line break, other than a wrapping one, precedes a token from `start` up to `stop`."""
        return any(separator >= LINE_BREAK for separator in self.separators[start:stop])

    def split_paragraphs(self, span: range) -> list[range]:
        """Return the non-empty parts of `span` between line breaks, ignoring the breaks that only wrap a line."""
        first_line, stop_line = bisect_right(self.line_starts, span.start), bisect_left(self.line_starts, span.stop)
        line_starts = self.line_starts[first_line:stop_line]
        boundaries = [span.start, *(start for start in line_starts if self.separators[start] >= LINE_BREAK), span.stop]
        return [range(start, end) for start, end in pairwise(boundaries) if start < end]

    def get_char_offsets(self, span: range) -> tuple[int, int]:
        """Return the start and end character offsets of a non-empty token span."""
        return self.starts[span.start], self.ends[span.stop - 1]

    def join_forms(self, start: int, end: int, substitutes: Mapping[int, str] | None = None) -> str:
        """Return the forms of the tokens from `start` to `end`, with one space wherever the text has whitespace.

        substitutes: The strings to use instead of the forms, by token index.
        """
        substitutes = substitutes or {}
        return "".join(
            " " * (self.separators[index] != NO_SPACE) + substitutes.get(index, self.forms[index])
            for index in range(start, end)
        ).lstrip()
