"""The scoring functions of the linear models."""

import numpy as np
import pytest

from spacy_ru_personcoref.ml.linear import CategoricalScorer, LinearScorer, score_labels
from spacy_ru_personcoref.rule_set import RuleSet


def test_linear_scorer_orders_weights_by_active_features():
    features, weights = RuleSet("stage", {"first": None, "second": None}), {"second": 10.0, "first": 1.0}
    assert LinearScorer(features, weights).score([2, 3]) == 32
    with features.disable_rule("first"):
        assert LinearScorer(features, weights).score([3]) == 30


def test_categorical_scorer_adds_bias_to_weight_of_each_value():
    scorer = CategoricalScorer({"weights": np.array([[1.0, 2.0], [10.0, 20.0]]), "bias": np.array(0.5)})
    assert scorer.score([1, 0]) == 12.5
    with pytest.raises(ValueError, match="shorter"):
        scorer.score([1])


def test_score_labels_repeats_short_weight_rows():
    assert score_labels([0b1101, 0b0001, 0], [(1.0, 2.0), (10.0, 20.0), (5.0, 5.0)], 4) == (11, 0, 1, 2)
