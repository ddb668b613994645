"""Sum the weights of the case features, and select the best case."""

from collections.abc import Callable, Sequence

from ....caching import small_lru_cache
from ....ml.linear import score_labels
from ....rule_set import RuleSet, load_weights
from ....text.lexemes import CASES
from ....types import FEMALE
from ..context import NameContext
from .masks import FEMININE_OFFSET, LABEL_COUNT
from .nominal import NOMINAL_FEATURES
from .positional import POSITIONAL_FEATURES
from .verbal import VERBAL_FEATURES


@small_lru_cache
def _sum_weights(label_masks: tuple[int, ...]) -> tuple[float, ...]:
    weights = load_weights("case_features")
    return score_labels(label_masks, (weights[name] for name in CASE_FEATURES.active), LABEL_COUNT)


CASE_FEATURES: RuleSet[Callable[[NameContext], int]] = RuleSet.from_functions(
    "cases", *POSITIONAL_FEATURES, *NOMINAL_FEATURES, *VERBAL_FEATURES, on_change=_sum_weights.cache_clear
)


def extract_label_masks(context: NameContext) -> tuple[int, ...]:
    """Return the label mask of each active feature in `CASE_FEATURES`, in order."""
    return tuple([feature(context) for feature in CASE_FEATURES])


def compute_case_scores(context: NameContext) -> tuple[float, ...]:
    """Return 12 log odds: those of each case for a masculine name, then those for a feminine name."""
    return _sum_weights(extract_label_masks(context))


def get_allowed_scores(scores: Sequence[float], gender: str | None, allowed_cases: int) -> dict[int, float]:
    """Return the log odds of each allowed case, by case. The arguments are those of `select_case`."""
    offset = FEMININE_OFFSET if gender == FEMALE else 0
    return {case: scores[offset + case] for case in range(len(CASES)) if not allowed_cases or allowed_cases >> case & 1}


def select_case(scores: Sequence[float], gender: str | None, allowed_cases: int) -> tuple[int, float]:
    """Return the allowed case with the highest score, and its log odds. A tie goes to the lowest case index.

    scores: The log odds from `compute_case_scores`.
    gender: FEMALE selects the feminine half of `scores`; any other value selects the masculine half.
    allowed_cases: A bit mask of the cases that the word form allows. 0 allows every case.
    """
    allowed_scores = get_allowed_scores(scores, gender, allowed_cases)
    best_case = max(allowed_scores, key=allowed_scores.__getitem__)
    return best_case, allowed_scores[best_case]
