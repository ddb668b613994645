"""factRuEval's restricted search for the best one-to-one alignment of gold items and response items."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from .prf import PRFCounts

# (scored gold items, responses aligned with unscored gold items) -> the highest total credit
_BestCredits = dict[tuple[int, int], float]


class ResponseMatch(NamedTuple):
    similarity: float  # restricts the search; 1 is an exact match
    credit: float  # is added to the score if the two items are aligned


class GoldItem(NamedTuple):
    matches: dict[int, ResponseMatch]  # by response index, for the responses that overlap this item
    scored: Literal["always", "never", "if_aligned"]


def score_best_alignment(gold_items: Sequence[GoldItem], response_count: int, other_type_count: int) -> PRFCounts:
    """Return the counts of the alignment with the highest F1, found by dynamic programming over `gold_items`.

    response_count: The number of response items.
    other_type_count: The number of gold items of other entity types. The official search maximizes F1 over all types.
    """
    # For each index, the responses that overlap, or exactly match, that gold item or a later one.
    overlapping = [set[int]() for _ in range(len(gold_items) + 1)]
    exact = [set[int]() for _ in range(len(gold_items) + 1)]
    for index in reversed(range(len(gold_items))):
        matches = gold_items[index].matches
        overlapping[index] = overlapping[index + 1] | matches.keys()
        exact[index] = exact[index + 1] | {response for response, match in matches.items() if match.similarity == 1}

    # A state is the set of aligned responses that a later gold item overlaps.
    states: dict[frozenset[int], _BestCredits] = {frozenset(): {(0, 0): 0.0}}
    for index, gold_item in enumerate(gold_items):
        next_states: dict[frozenset[int], _BestCredits] = {}
        for aligned, best_credits in states.items():
            for response in _get_candidates(gold_item, aligned, overlapping[index + 1], exact[index + 1]):
                state = frozenset(overlapping[index + 1] & (aligned | {response}))
                _update_credits(best_credits, gold_item, response, next_states.setdefault(state, {}))
        states = next_states

    def compute_overall_f1(counts: PRFCounts) -> float:
        return 2 * counts.recall_credit / ((counts.gold_count + counts.predicted_count + other_type_count) or 1)

    alignments = [
        PRFCounts(credit, response_count - ignored_count, credit, gold_count)
        for (gold_count, ignored_count), credit in states[frozenset()].items()
    ]
    return max(alignments, key=compute_overall_f1)


def _get_candidates(
    gold_item: GoldItem, aligned: frozenset[int], overlapping_later: set[int], exact_later: set[int]
) -> list[int | None]:
    """Return the responses that the official search tries for `gold_item`. None leaves the item unaligned."""
    unaligned = [response for response in gold_item.matches if response not in aligned]
    exact: list[int | None] = [response for response in unaligned if gold_item.matches[response].similarity == 1]
    if exact:
        return exact
    available: list[int | None] = [response for response in unaligned if response not in exact_later]
    can_stay_unaligned = not available or (len(available) == 1 and not overlapping_later.isdisjoint(unaligned))
    return [*available, None] if can_stay_unaligned else available


def _update_credits(
    best_credits: _BestCredits, gold_item: GoldItem, response: int | None, next_credits: _BestCredits
) -> None:
    """Extend each partial alignment in `best_credits` by (`gold_item`, `response`), and merge into `next_credits`."""
    is_aligned = response is not None
    is_scored = gold_item.scored == "always" or (is_aligned and gold_item.scored == "if_aligned")
    added_credit = gold_item.matches[response].credit if response is not None and is_scored else 0.0
    for (gold_count, ignored_count), credit in best_credits.items():
        next_counts = (gold_count + is_scored, ignored_count + (is_aligned and not is_scored))
        next_credits[next_counts] = max(next_credits.get(next_counts, 0.0), credit + added_credit)
