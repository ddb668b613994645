"""Calibration of confidence scores: the accuracy of the predictions in each confidence bin."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from .prf import Scores

BIN_LOWER_BOUNDS = (0.0, 0.5, 0.7, 0.8, 0.9, 0.95)


class Outcome(NamedTuple):
    confidence: float
    is_correct: bool


def format_bin_name(lower_bound: float) -> str:
    """Return the metric name of the confidence bin that starts at `lower_bound`."""
    return f"confidence from {lower_bound}"


def score_calibration(outcomes: Sequence[Outcome]) -> Scores:
    """Return each non-empty bin's mean confidence ("mean"), accuracy ("right") and fraction of `outcomes` ("share")."""
    bins = defaultdict(list)
    for outcome in outcomes:
        bins[BIN_LOWER_BOUNDS[bisect_right(BIN_LOWER_BOUNDS, outcome.confidence) - 1]].append(outcome)
    return {
        format_bin_name(lower_bound): {
            "mean": fmean(outcome.confidence for outcome in bin_outcomes),
            "right": fmean(outcome.is_correct for outcome in bin_outcomes),
            "share": len(bin_outcomes) / len(outcomes),
        }
        for lower_bound, bin_outcomes in sorted(bins.items())
    }
