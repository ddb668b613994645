"""Linear models: their scoring functions, and the fitting of a conditional logit over named features."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import exp, sumprod
from typing import Any, NamedTuple

import numpy as np

from ..rule_set import RuleSet, load_weights

_MAX_LOGIT = 30.0

type FeatureWeights = Mapping[str, float]  # by the feature function's name
type Penalty = Callable[[np.ndarray], tuple[float, np.ndarray]]  # from the weights to its value and gradient


def load_feature_weights(name: str) -> dict[str, float]:
    """Return the bundled weight of each feature: the first number of its row in data/weights/{name}.txt."""
    return {feature: weight for feature, (weight, *_) in load_weights(name).items()}


class LinearScorer:
    """The weighted sum of the features that are active when the scorer is created."""

    def __init__(self, features: RuleSet[Any], weights: FeatureWeights) -> None:
        self._weights = [weights[name] for name in features.active]

    def score(self, feature_values: Sequence[float]) -> float:
        """Return the logit of `feature_values`, which has one value for each feature, in order."""
        return sumprod(self._weights, feature_values)


class CategoricalScorer:
    """A logistic regression over one-hot categorical features."""

    def __init__(self, model: Mapping[str, np.ndarray]) -> None:
        """model: The `bias`, and `weights` of shape (features, values per feature)."""
        self._weights: list[list[float]] = model["weights"].tolist()
        self._bias = float(model["bias"])

    def score(self, feature_values: Iterable[int]) -> float:
        """Return the logit of `feature_values`, which has the index of each feature's value, in order."""
        return self._bias + sum(row[value] for row, value in zip(self._weights, feature_values, strict=True))


def score_labels(
    label_masks: Iterable[int], weight_rows: Iterable[Sequence[float]], label_count: int
) -> tuple[float, ...]:
    """Return the logit of each label of a multiclass model with binary features.

    label_masks: For each feature, a bit mask of the labels for which it fires.
    weight_rows: For each feature, its weight for each label. A shorter row is repeated, which ties the weights.
    """
    scores = [0.0] * label_count
    for label_mask, weights in zip(label_masks, weight_rows, strict=True):
        if label_mask:
            for label in range(label_count):
                if label_mask >> label & 1:
                    scores[label] += weights[label % len(weights)]
    return tuple(scores)


class Decision(NamedTuple):
    """The input of one call of a `LinearRanker`, recorded for fitting."""

    context: Any
    candidates: Sequence[Any]
    feature_values: list[list[float]]  # a row for each candidate


class LinearRanker[Context, Candidate]:
    """Chooses one candidate or none. Choosing none has the logit 0."""

    def __init__(self, stage: str, *features: Callable[[Context, Candidate], float]) -> None:
        self.features = RuleSet.from_functions(stage, *features)
        self._decisions: list[Decision] | None = None

    def predict(self, context: Context, candidates: Sequence[Candidate], weights: FeatureWeights) -> list[float]:
        """Return the probability of each candidate. The remainder to 1 is the probability of none."""
        scorer, features = LinearScorer(self.features, weights), list(self.features)
        rows = [[feature(context, candidate) for feature in features] for candidate in candidates]
        if self._decisions is not None and candidates:
            self._decisions.append(Decision(context, candidates, rows))
        odds = [exp(min(scorer.score(row), _MAX_LOGIT)) for row in rows]
        total_odds = 1 + sum(odds)
        return [candidate_odds / total_odds for candidate_odds in odds]

    def select_best(
        self, context: Context, candidates: Sequence[Candidate], weights: FeatureWeights
    ) -> tuple[Candidate | None, float]:
        """Return the most probable candidate and its probability, or (None, 0.0) if there are no candidates."""
        scored = zip(candidates, self.predict(context, candidates, weights), strict=True)
        return max(scored, key=lambda pair: pair[1], default=(None, 0.0))

    @contextmanager
    def record_decisions(self) -> Iterator[list[Decision]]:
        """Yield a list that collects every decision made inside the block."""
        decisions: list[Decision] = []
        self._decisions = decisions
        try:
            yield decisions
        finally:
            self._decisions = None


def make_gaussian_penalty(prior: np.ndarray, strength: float) -> Penalty:
    """Return the penalty `strength * |weights - prior|²`."""
    return lambda weights: (float(strength * (weights - prior) @ (weights - prior)), 2 * strength * (weights - prior))


def fit_conditional_logit(
    features: Any,
    groups: np.ndarray,
    labels: np.ndarray,
    penalty: Penalty,
    *,
    initial_weights: np.ndarray | None = None,
    group_weights: np.ndarray | None = None,
    max_iterations: int = 15_000,
) -> np.ndarray:
    """Return the weights that maximize the penalized likelihood of the correct options.

    features: A dense or sparse matrix with a row for each option.
    groups: For each row, the index of the decision that it is an option of.
    labels: For each row, 1 if the option is correct and 0 if it is not, or its likelihood.
    group_weights: The weight of each decision; 1 by default.
    """
    from scipy import optimize

    scales = np.ones(groups.max(initial=-1) + 1) if group_weights is None else group_weights

    def compute_loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(features @ weights)
        total_odds, correct_odds = np.bincount(groups, odds), np.bincount(groups, odds * labels)
        logit_gradients = scales[groups] * odds * (1 / total_odds[groups] - labels / correct_odds[groups])
        penalty_value, penalty_gradient = penalty(weights)
        return float(
            scales @ np.log(total_odds / correct_odds)
        ) + penalty_value, features.T @ logit_gradients + penalty_gradient

    start = np.zeros(features.shape[1]) if initial_weights is None else initial_weights
    return optimize.minimize(compute_loss, start, method="L-BFGS-B", jac=True, options={"maxiter": max_iterations}).x


def stack_decisions(
    decisions: Sequence[tuple[Sequence[Sequence[float]], Sequence[bool]]], feature_count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the `features`, `groups` and `labels` for `fit_conditional_logit`.

    decisions: The feature rows and the labels of each decision's candidates. A row of zeros is added for choosing
        none, which is correct if no candidate is.
    """
    rows = [row for candidate_rows, _ in decisions for row in ([0.0] * feature_count, *candidate_rows)]
    labels = [label for _, candidate_labels in decisions for label in (not any(candidate_labels), *candidate_labels)]
    groups = np.repeat(np.arange(len(decisions)), [len(candidate_labels) + 1 for _, candidate_labels in decisions])
    return np.array(rows, float).reshape(-1, feature_count), groups.astype(int), np.array(labels, float)
