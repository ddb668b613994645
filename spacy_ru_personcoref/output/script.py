"""Split a text into the consecutive segments of its narrator and its speakers, as for an audiobook."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..results import Chains, Quote
from ..text.edits import remove_overlaps
from .tabular import format_chain_label

_WHITESPACE = re.compile(r"\s+")


class Segment(NamedTuple):
    """A part of the text that one voice reads.

    role: "narrator" or "speaker".
    speaker, chain, gender, confidence: None for the narrator, and for an unknown speaker.
    """

    start_char: int
    end_char: int
    role: str
    speaker: str | None
    chain: int | None
    gender: str | None
    confidence: float | None
    text: str


class _Part(NamedTuple):
    """The characters from the first word of a segment to its last."""

    start: int
    end: int
    quote: Quote | None


def split_script(chains: Chains) -> Iterator[Segment]:
    """Yield segments whose texts add up to the text of `chains`. A quotation inside a speech stays with its speaker."""
    text = chains.text
    parts = list(_iter_parts(chains)) or [_Part(0, len(text), None)]
    boundaries = [0, *(_find_boundary(text, left.end, right.start) for left, right in pairwise(parts)), len(text)]
    labels = {
        chain: format_chain_label(chain) for chain in {part.quote.speaker for part in parts if part.quote} if chain
    }
    for (start, end), (_, _, quote) in zip(pairwise(boundaries), parts, strict=True):
        if quote and (speaker := quote.speaker):
            yield Segment(
                start, end, "speaker", labels[speaker], speaker.index, speaker.gender, quote.confidence, text[start:end]
            )
        elif start < end:
            yield Segment(start, end, "speaker" if quote else "narrator", None, None, None, None, text[start:end])


def _iter_parts(chains: Chains) -> Iterator[_Part]:
    speech = [_Part(*span, quote) for quote in chains.quotes if quote.kind != "reported" for span in quote.record.spans]
    previous_end = 0
    for part in remove_overlaps(sorted(speech, key=lambda part: (part.start, -part.end))):
        yield from _find_narration(chains.text, previous_end, part.start)
        yield part
        previous_end = part.end
    yield from _find_narration(chains.text, previous_end, len(chains.text))


def _find_narration(text: str, start: int, end: int) -> Iterator[_Part]:
    """Yield the characters from `start` to `end` without the punctuation around them, unless they are only that."""
    first = next((offset for offset in range(start, end) if text[offset].isalnum()), None)
    if first is not None:
        yield _Part(first, next(offset for offset in reversed(range(first, end)) if text[offset].isalnum()) + 1, None)


def _find_boundary(text: str, start: int, end: int) -> int:
    """Return where to cut the punctuation between two segments: after its last line break, or else its first space."""
    spaces = list(_WHITESPACE.finditer(text, start, end))
    line_breaks = [space for space in spaces if "\n" in space[0]]
    return line_breaks[-1].end() if line_breaks else spaces[0].end() if spaces else end
