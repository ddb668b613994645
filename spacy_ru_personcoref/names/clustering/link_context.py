"""The input of the must-link rules, and the predicates on names that they share."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...speech.sources import find_named_speaker
from ...speech.vocatives import find_vocatives, get_name_heads
from ...syntax.clauses import align_names
from ...text.analysis import AnalyzedText
from ...text.turns import Turn
from ...types import ChainRecord, MentionRecord, Name
from . import thresholds

ChainPair = tuple[int, int]  # indexes in `LinkContext.chains`


class SpeakerCounts(NamedTuple):
    """How often each chain speaks around the vocatives of one chain."""

    adjacent: Counter[int]  # in the previous or the next turn
    same_turn: Counter[int]  # in the turn that has the vocative


class LinkContext:
    """A text's names, and the chains that they are in before the rules apply."""

    def __init__(self, tokens: AnalyzedText, names: list[MentionRecord], chains: list[ChainRecord]) -> None:
        """names: Every mention of `chains`, in text order."""
        self.tokens, self.names, self.chains = tokens, names, chains
        self._chain_indexes = {id(mention): index for index, chain in enumerate(chains) for mention in chain.mentions}

    @cached_property
    def speaker_counts(self) -> dict[int, SpeakerCounts]:
        """The counts for each chain that is a first name in the vocative, by its index."""
        return _count_speakers(self)

    @cached_property
    def token_arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each token: its character offset, the index of its sentence, and whether it is in direct speech."""
        is_speech = np.zeros(len(self.tokens), bool)
        for span in (span for turn in self.tokens.turns if turn.kind for span in turn.speech_spans):
            is_speech[span.start : span.stop] = True
        return np.array(self.tokens.starts), np.cumsum(self.tokens.is_sent_start), is_speech

    def get_chain_index(self, mention: MentionRecord) -> int:
        """Return the index in `chains` of the chain that has `mention`."""
        return self._chain_indexes[id(mention)]

    def iter_adjacent_names(self, max_gap: int) -> Iterator[tuple[MentionRecord, MentionRecord, range]]:
        """Yield each two consecutive names at most `max_gap` characters apart, and the tokens between them."""
        for left, right in pairwise(self.names):
            if right.start_char - left.end_char <= max_gap:
                yield left, right, self.tokens.get_token_range(left.end_char, right.start_char)


def is_first_name_only(name: Name) -> bool:
    """Return True for a first name with no surname. It may have a patronymic."""
    return bool(name.firstname and not name.lastname)


def is_surname_only(name: Name) -> bool:
    """Return True for a surname with no first name. It may have initials."""
    return bool(name.lastname and len(name.firstname or "") < 2)


def are_complementary(given: Name, family: Name) -> bool:
    """Return True if `given` has a first name and no surname, and `family` has a surname and no first name."""
    return is_first_name_only(given) and is_surname_only(family)


def _count_speakers(context: LinkContext) -> dict[int, SpeakerCounts]:
    """Return `LinkContext.speaker_counts`.

    The resolver parses every utterance later. To avoid doing that twice, only the turns around a vocative that can be
    linked are parsed here.
    """
    tokens, chains = context.tokens, context.chains
    linkable = {index for index, chain in enumerate(chains) if is_first_name_only(chain.name)}
    if not linkable or not any(
        is_surname_only(chain.name) or len(chain.mentions) >= thresholds.FREQUENT_NAME_COUNT for chain in chains
    ):
        return {}
    turns = [turn for turn in tokens.turns if turn.is_dialogue]
    if not turns:
        return {}
    names = align_names(tokens, context.names)
    name_heads = get_name_heads(names)

    @cache
    def find_speaker_chains(turn: Turn) -> frozenset[int]:
        speaker = find_named_speaker(tokens, turn, names)
        return frozenset(() if speaker is None else [context.get_chain_index(speaker)])

    counts: dict[int, SpeakerCounts] = defaultdict(lambda: SpeakerCounts(Counter(), Counter()))
    for index, turn in enumerate(turns):
        heads = find_vocatives(tokens, turn, names, name_heads, named_only=True)
        for given in linkable.intersection(context.get_chain_index(names[head].mention) for head in heads):
            speakers = frozenset().union(*map(find_speaker_chains, turns[max(0, index - 1) : index + 2]))
            counts[given].adjacent.update(speakers - find_speaker_chains(turn))
            counts[given].same_turn.update(find_speaker_chains(turn))
    return counts
