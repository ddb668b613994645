"""Link a first name and a surname that a long text uses in the same scenes, but rarely in the same sentence."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from ...data import load_word_labels
from ...text.normalization import normalize_word
from ...types import ChainRecord
from ..lexicon.diminutives import get_full_first_names
from . import thresholds
from .link_context import ChainPair, LinkContext, are_complementary


class _Distribution(NamedTuple):
    """Where one chain is mentioned. The arrays have an item for each mention, in text order."""

    positions: np.ndarray  # token indexes
    sentence_ids: np.ndarray
    is_narration: np.ndarray  # outside direct speech
    coverage: float  # the fraction of the text that is near a mention


def link_complementary_distribution(context: LinkContext) -> Iterator[ChainPair]:
    """Link names such as «Валентина Михайловна» and «Сипягина», the most strongly associated first.

    A pair is skipped if either chain has another partner that is nearly as strongly associated.
    """
    chains = context.chains
    frequent = _select_frequent_chains(chains, thresholds.MIN_COOCCURRENCES)
    pairs = [
        (given, family) for given in frequent for family in frequent if _is_candidate(chains[given], chains[family])
    ]
    if not pairs:
        return
    distributions = _find_distributions(context, frequent)

    @cache
    def get_score(given: int, family: int) -> int:
        return _score_association(distributions[given], distributions[family])

    links = sorted((pair for pair in pairs if get_score(*pair)), key=lambda pair: -get_score(*pair))
    for given, family in links:
        gender = chains[family].name.gender
        rivals = [pair for pair in links if pair[1] == family and pair[0] != given]
        rivals += [
            (given, other)
            for other in frequent
            if other != family and chains[other].name.lastname and chains[other].name.gender == gender
        ]
        if all(get_score(given, family) >= thresholds.MIN_ASSOCIATION_RATIO * get_score(*pair) for pair in rivals):
            yield given, family


def link_foreign_forms(context: LinkContext) -> Iterator[ChainPair]:
    """Link a bare «Поль» or «Мари» to the character with that name's Russian form who is in the same scenes."""
    chains = context.chains
    frequent = _select_frequent_chains(chains, thresholds.MIN_FOREIGN_FORM_MENTIONS)
    for foreign in frequent:
        name = chains[foreign].name
        russian_form = load_word_labels("foreign_first_names").get(normalize_word(name.firstname or ""))
        if not russian_form or name.lastname or name.patronymic:
            continue
        candidates = [
            index
            for index in frequent
            if russian_form in get_full_first_names(normalize_word(chains[index].name.firstname or ""))
            and max(len(chains[index].mentions), len(chains[foreign].mentions)) >= thresholds.FREQUENT_NAME_COUNT
            # A character who is usually «Пьер» is otherwise named formally, and so is not «Петя».
            and (chains[index].name.patronymic or len(chains[index].mentions) > len(chains[foreign].mentions))
        ]
        if candidates:
            distributions = _find_distributions(context, [foreign, *candidates])
            counts = {
                index: _count_exclusive_cooccurrences(distributions[foreign], distributions[index])
                for index in candidates
            }
            best = max(counts, key=counts.__getitem__)
            if counts[best]:
                yield foreign, best


def _select_frequent_chains(chains: list[ChainRecord], min_mentions: int) -> list[int]:
    indexes = [index for index, chain in enumerate(chains) if len(chain.mentions) >= min_mentions]
    return sorted(indexes, key=lambda index: -len(chains[index].mentions))[: thresholds.MAX_COMPARED_CHAINS]


def _is_candidate(given: ChainRecord, family: ChainRecord) -> bool:
    """Return True for a first name and a bare surname. Without a patronymic, both must be those of a main character.

    A minor character occurs only near a main one, and so looks like another name for that person.
    """
    if (
        not are_complementary(given.name, family.name)
        or family.name.firstname
        or given.name.gender != family.name.gender
    ):
        return False
    polite_count = sum(bool(mention.name.patronymic) for mention in given.mentions)
    rare_count, frequent_count = sorted((len(given.mentions), len(family.mentions)))
    return frequent_count <= thresholds.MAX_FREQUENCY_RATIO * rare_count and (
        polite_count >= thresholds.MIN_COOCCURRENCES or rare_count >= thresholds.MIN_MAIN_CHARACTER_MENTIONS
    )


def _score_association(left: _Distribution, right: _Distribution) -> int:
    """Return the number of co-occurrences of two chains if they suggest one person, and 0 otherwise."""
    if (count := _count_exclusive_cooccurrences(left, right)) >= thresholds.MIN_MAIN_COOCCURRENCES:
        return count
    # Characters talk about the absent, so fewer mentions suffice if only the narration is counted.
    rare, frequent = sorted(map(_select_narration, (left, right)), key=lambda side: len(side.positions))
    min_count = max(
        thresholds.MIN_COOCCURRENCES,
        len(rare.positions) * (1 + frequent.coverage) / 2,
        thresholds.MIN_COOCCURRENCES_PER_SHARED_SENTENCE * _count_shared_sentences(rare, frequent),
    )
    return count if (count := _count_near(rare, frequent)) >= min_count else 0


def _count_exclusive_cooccurrences(left: _Distribution, right: _Distribution) -> int:
    """Return how many mentions of the rarer chain are near the other, or 0 if few are or many share its sentence."""
    rare, frequent = sorted((left, right), key=lambda side: len(side.positions))
    count = _count_near(rare, frequent)
    is_associated = 1 - count / len(rare.positions) <= min(thresholds.MAX_FAR_RATIO, (1 - frequent.coverage) / 2)
    is_exclusive = _count_shared_sentences(rare, frequent) <= thresholds.MAX_SHARED_SENTENCE_RATIO * count
    return count if is_associated and is_exclusive else 0


def _select_narration(distribution: _Distribution) -> _Distribution:
    positions, sentence_ids, mask, coverage = distribution
    return _Distribution(positions[mask], sentence_ids[mask], mask[mask], coverage)


def _count_near(rare: _Distribution, frequent: _Distribution) -> int:
    """Return how many mentions of `rare` have a mention of `frequent` within the co-occurrence window."""
    window_starts = frequent.positions.searchsorted(rare.positions - thresholds.COOCCURRENCE_WINDOW, side="right")
    window_ends = frequent.positions.searchsorted(rare.positions + thresholds.COOCCURRENCE_WINDOW)
    return int((window_ends > window_starts).sum())


def _count_shared_sentences(left: _Distribution, right: _Distribution) -> int:
    return len(np.intersect1d(left.sentence_ids, right.sentence_ids))


def _find_distributions(context: LinkContext, chain_indexes: list[int]) -> dict[int, _Distribution]:
    token_starts, sentence_ids, is_speech = context.token_arrays
    distributions = {}
    for index in chain_indexes:
        start_chars = [mention.start_char for mention in context.chains[index].mentions]
        positions = token_starts.searchsorted(start_chars, side="right") - 1
        coverage = np.minimum(np.diff(positions), 2 * thresholds.COOCCURRENCE_WINDOW).sum() / len(token_starts)
        distributions[index] = _Distribution(positions, sentence_ids[positions], ~is_speech[positions], float(coverage))
    return distributions
