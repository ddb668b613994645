"""Replace character ranges of a text, and invert or merge such replacements."""

from collections.abc import Callable, Iterable
from itertools import chain
from operator import attrgetter
from typing import NamedTuple, Protocol


class CharacterRange(Protocol):
    """Any record with the character offsets `start` and `end`."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


class Edit(NamedTuple):
    """A replacement of the characters from `start` to `end` by `text`."""

    start: int
    end: int
    text: str


class Replacement(NamedTuple):
    """An edit in the public API.

    start_char, end_char: Offsets in the original text. They include adjacent words that change with the name.
    original: The replaced text.
    text: The new text.
    chain: An index in `doc._.coref_chains`, or None if the replaced text is in no chain.
    """

    start_char: int
    end_char: int
    original: str
    text: str
    chain: int | None


def apply_edits(text: str, edits: list[Edit]) -> str:
    """Return `text` with `edits` applied. They must be in text order and must not overlap."""
    segments, position = [], 0
    for start, end, new_text in edits:
        segments += [text[position:start], new_text]
        position = end
    return "".join([*segments, text[position:]])


def reverse_edits(text: str, edits: list[Edit]) -> list[Edit]:
    """Return the edits that turn `apply_edits(text, edits)` back into `text`."""
    inverse, shift = [], 0
    for start, end, new_text in edits:
        inverse.append(Edit(start + shift, start + shift + len(new_text), text[start:end]))
        shift += len(new_text) - (end - start)
    return inverse


def merge_edits(*edit_lists: list[Edit]) -> list[Edit]:
    """Return the edits in text order. Of overlapping edits, the one that starts first is kept, and then the longest."""
    return remove_overlaps(sorted(chain(*edit_lists), key=lambda edit: (edit.start, -edit.end)))


def remove_overlaps[Span](
    spans: Iterable[Span], get_offsets: Callable[[Span], tuple[int, int]] = attrgetter("start", "end")
) -> list[Span]:
    """Return `spans`, which must be sorted by start, without those that overlap an earlier span that is kept."""
    disjoint_spans, previous_end = [], 0
    for span in spans:
        start, end = get_offsets(span)
        if previous_end <= start:
            disjoint_spans.append(span)
            previous_end = end
    return disjoint_spans
