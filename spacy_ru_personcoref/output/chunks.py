"""Split resolved text into chunks for retrieval, each of which names its people."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

from ..errors import PersonCorefError
from ..results import Chains
from ..text.edits import Replacement
from ..text.ranges import RangeSet
from ..text.tokens import LINE_BREAK, Tokens
from .resolved_text import ResolutionOptions, apply_replacements, find_replacements

_WORD_END = re.compile(r"(?<=\S)\s")
_NON_SPACE = re.compile(r"\S")


class Chunk(NamedTuple):
    """A part of the resolved text.

    start_char, end_char: Its offsets in the original text.
    people: The full names of the people whom it mentions, in order of first mention.
    """

    text: str
    start_char: int
    end_char: int
    people: list[str]


class _PersonMention(NamedTuple):
    start: int
    end: int
    chain_index: int
    is_name: bool


def check_chunk_sizes(max_chars: int, overlap: int) -> None:
    """Raise PersonCorefError unless `max_chars` is a positive integer, and `overlap` is a smaller, non-negative one."""
    if not isinstance(max_chars, int) or max_chars < 1:
        raise PersonCorefError(f"The chunk size must be a positive integer, but it is {max_chars!r}.")
    if not isinstance(overlap, int) or not 0 <= overlap < max_chars:
        raise PersonCorefError(f"The overlap must be an integer from 0 to {max_chars - 1}, but it is {overlap!r}.")


def split_chunks(
    chains: Chains, tokens: Tokens, max_chars: int, overlap: int = 0, options: ResolutionOptions | None = None
) -> list[Chunk]:
    """Return the chunks of a Doc's `chains` and `tokens`. The package's `split_chunks` documents the arguments."""
    check_chunk_sizes(max_chars, overlap)
    return list(
        _Splitter(_ChunkBuilder(chains, tokens, options or ResolutionOptions()), tokens, max_chars).split(overlap)
    )


class _ChunkBuilder:
    """Builds the chunk of any character range, in time that is linear in the range."""

    def __init__(self, chains: Chains, tokens: Tokens, options: ResolutionOptions) -> None:
        self._chains = chains
        self._replacements = find_replacements(chains, tokens, options, (0, len(chains.text)))
        self._mentions = sorted(
            _PersonMention(mention.start_char, mention.end_char, chain.index, mention.kind == "name")
            for chain in chains
            if chain.is_person and chain.name
            for mention in chain.record.mentions
            if mention.kind == "name" or mention.confidence >= options.min_confidence
        )
        spans = [span[:2] for span in self._replacements] + [span[:2] for span in self._mentions]
        self.indivisible = RangeSet((start, end - 1) for start, end in spans)

    def build_chunk(self, start: int, end: int) -> Chunk:
        """Return the resolved characters from `start` to `end`. A person who is not named gets a name in brackets."""
        replacements, mentions = (_select_within(spans, start, end) for spans in (self._replacements, self._mentions))
        named = {mention.chain_index: mention.start for mention in reversed(mentions) if mention.is_name}
        for replacement in replacements:
            chain = self._chains[replacement.chain]
            for member in chain.includes or [chain]:
                named[member.index] = min(replacement.start_char, named.get(member.index, end))
        replaced = RangeSet(replacement[:2] for replacement in replacements)
        for mention in mentions:
            if mention.chain_index not in named and not replaced.overlaps(mention.start, mention.end):
                named[mention.chain_index] = mention.start
                note = f" ({self._chains[mention.chain_index].name})"
                replacements.append(Replacement(mention.end, mention.end, "", note, mention.chain_index))
        names = (self._chains[index].name or "" for index in sorted(named, key=named.__getitem__))
        text = apply_replacements(self._chains.text, sorted(replacements), (start, end))
        return Chunk(text, start, end, list(dict.fromkeys(names)))


def _select_within[Span: tuple](spans: list[Span], start: int, end: int) -> list[Span]:
    """Return the `spans` that lie from `start` to `end`. They are sorted, and begin with their two offsets."""
    first, stop = (bisect_left(spans, offset, key=lambda span: span[0]) for offset in (start, end))
    return [span for span in spans[first:stop] if span[1] <= end]


class _Splitter:
    """Chooses the boundaries: after a paragraph if possible, else after a sentence, a word or a character."""

    def __init__(self, builder: _ChunkBuilder, tokens: Tokens, max_chars: int) -> None:
        self._builder, self._text, self._max_chars = builder, tokens.text.rstrip(), max_chars
        self._word_ends = [
            *(
                match.start()
                for match in _WORD_END.finditer(self._text)
                if not builder.indivisible.overlaps(match.start() - 1, match.start())
            ),
            len(self._text),
        ]
        is_paragraph_start = [separator >= LINE_BREAK for separator in tokens.separators]
        self._paragraph_ends, self._sentence_ends = (
            self._find_ends(tokens, is_start) for is_start in (is_paragraph_start, tokens.is_sent_start)
        )

    def _find_ends(self, tokens: Tokens, is_start: list[bool]) -> list[int]:
        """Return the last word end before each token that `is_start` selects, and the end of the text."""
        ends = [len(self._text)]
        for index in compress(range(1, len(tokens)), is_start[1:]):
            word_index = bisect_right(self._word_ends, tokens.starts[index]) - 1
            if word_index >= 0 and self._word_ends[word_index] >= tokens.ends[index - 1]:
                ends.append(self._word_ends[word_index])
        return sorted(ends)

    def split(self, overlap: int) -> Iterator[Chunk]:
        """Yield the chunks. Each repeats the whole sentences in the last `overlap` characters of the previous one."""
        start = end = 0
        while end < len(self._text):
            first_end, stop_end = (
                bisect_left(self._sentence_ends, offset) for offset in (max(start + 1, end - overlap), end)
            )
            next_sentence_end = self._sentence_ends[bisect_right(self._sentence_ends, end)]
            starts = map(self._skip_spaces, self._sentence_ends[first_end:stop_end])
            start = next((start for start in starts if self._fits(start, next_sentence_end)), self._skip_spaces(end))
            chunk = self._build_longest_chunk(start, max(start, end))
            end = chunk.end_char
            yield chunk

    def _build_longest_chunk(self, start: int, previous_end: int) -> Chunk:
        end = self._find_last_fitting(self._paragraph_ends, start, previous_end)
        # A paragraph that must be split anyway starts in this chunk.
        if end and (
            end == len(self._text)
            or self._fits(self._skip_spaces(end), self._paragraph_ends[bisect_right(self._paragraph_ends, end)])
        ):
            return self._builder.build_chunk(start, end)
        for ends in (self._sentence_ends, self._word_ends, range(len(self._text) + 1)):
            if end := self._find_last_fitting(ends, start, previous_end):
                return self._builder.build_chunk(start, start + len(self._text[start:end].rstrip()))
        return Chunk(self._text[start], start, start + 1, [])  # even one letter is too long with its name

    def _find_last_fitting(self, ends: list[int] | range, start: int, previous_end: int) -> int | None:
        """Return the last of `ends` after `previous_end` up to which a chunk from `start` fits, or None."""
        first, stop = (bisect_right(ends, offset) for offset in (previous_end, start + self._max_chars))
        index = bisect_left(ends, True, first, max(first, stop), key=lambda end: not self._fits(start, end))
        return ends[index - 1] if index > first else None

    def _fits(self, start: int, end: int) -> bool:
        return end - start <= self._max_chars and len(self._builder.build_chunk(start, end).text) <= self._max_chars

    def _skip_spaces(self, offset: int) -> int:
        match = _NON_SPACE.search(self._text, offset)
        return match.start() if match else offset
