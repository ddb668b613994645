"""Precision, recall and F1 from counts that are summed over a corpus (micro-averaging).

Metrics that count true positives use spaCy's `PRFScore`. Metrics with partial credit use `PRFCounts`.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from spacy.scorer import PRFScore

Scores = dict[str, dict[str, float]]  # metric name -> statistic (usually "p", "r" and "f") -> value


@dataclass(frozen=True)
class PRFCounts:
    """Numerators and denominators of precision and recall, whose numerators may be fractional and may differ."""

    precision_credit: float = 0.0
    predicted_count: float = 0.0
    recall_credit: float = 0.0
    gold_count: float = 0.0

    def __add__(self, other: PRFCounts) -> PRFCounts:
        return PRFCounts(
            self.precision_credit + other.precision_credit,
            self.predicted_count + other.predicted_count,
            self.recall_credit + other.recall_credit,
            self.gold_count + other.gold_count,
        )

    def to_dict(self, *, zero_division: float = 0.0) -> dict[str, float]:
        """Return precision, recall and F1 under the keys "p", "r" and "f", as `PRFScore.to_dict` does.

        zero_division: The precision if nothing is predicted, and the recall if there are no gold items.
        """
        precision = self.precision_credit / self.predicted_count if self.predicted_count else zero_division
        recall = self.recall_credit / self.gold_count if self.gold_count else zero_division
        f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
        return {"p": precision, "r": recall, "f": f1}


def score_counts(*, correct_count: int, predicted_count: int, gold_count: int) -> PRFScore:
    """Return the score of `predicted_count` predictions of `gold_count` items, of which `correct_count` are correct."""
    return PRFScore(tp=correct_count, fp=predicted_count - correct_count, fn=gold_count - correct_count)


def summarize_annotated_metrics(totals: Mapping[str, PRFScore]) -> Scores:
    """Return precision, recall and F1 of each metric in `totals` for which the corpus has gold items."""
    return {metric: score.to_dict() for metric, score in totals.items() if score.tp + score.fn}
