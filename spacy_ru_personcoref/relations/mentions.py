"""The mentions of named people in one window of a text, as arrays."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..text.lexemes import CASES
from ..text.tokens import Tokens
from ..types import FEMALE, MALE, ChainRecord

MENTION_KINDS = ("name", "noun", "pronoun")
GENDERS = (None, MALE, FEMALE)
UNKNOWN_CASE = len(CASES)
_WINDOW_TOKENS = 1500
_CONTEXT_TOKENS = 100  # on each side of a window


class MentionColumn(IntEnum):
    """The columns of `Window.mentions`."""

    FIRST, LAST, PHRASE_START = range(3)  # token indexes
    CHAIN, KIND, CASE, GENDER, CONFIDENCE_PERCENT = range(3, 8)


class Window(NamedTuple):
    """A part of a text that the classifier reads at once.

    span: The tokens that are read.
    core: The tokens whose relations are extracted from this window. The cores of a text do not overlap.
    mentions: A row for each mention, in text order, with token indexes relative to `span`.
    """

    span: range
    core: range
    mentions: np.ndarray


def split_windows(tokens: Tokens, chains: Sequence[ChainRecord], span: range) -> Iterator[Window]:
    """Yield the windows of the tokens in `span` that mention one of the named people among `chains`."""
    mentions = np.array(sorted(_iter_mention_rows(tokens, chains))).reshape(-1, len(MentionColumn))
    for start in span[::_WINDOW_TOKENS]:
        core = range(start, min(start + _WINDOW_TOKENS, span.stop))
        context = range(max(span.start, start - _CONTEXT_TOKENS), min(core.stop + _CONTEXT_TOKENS, span.stop))
        rows = mentions[slice(*mentions[:, MentionColumn.FIRST].searchsorted([context.start, context.stop]))]
        rows = rows[rows[:, MentionColumn.LAST] < context.stop]
        if len(rows):
            rows[:, : MentionColumn.CHAIN] -= context.start
            yield Window(context, core, rows)


def _iter_mention_rows(tokens: Tokens, chains: Sequence[ChainRecord]) -> Iterator[tuple[int, ...]]:
    for chain_index, chain in enumerate(chains):
        if chain.is_person and any(chain.name.parts):
            for mention in chain.mentions:
                if span := tokens.get_token_range(mention.start_char, mention.end_char):
                    yield (
                        span.start,
                        span[-1],
                        tokens.get_token_range(mention.phrase_start, mention.end_char).start,
                        chain_index,
                        MENTION_KINDS.index(mention.kind),
                        UNKNOWN_CASE if mention.case is None else mention.case,
                        GENDERS.index(chain.name.gender),
                        int(100 * mention.confidence),
                    )
