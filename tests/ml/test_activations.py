"""The activation functions."""

import numpy as np
import pytest

from spacy_ru_personcoref.ml.activations import softmax


def test_softmax_does_not_overflow_on_large_logits():
    assert softmax([1000.0, 1000.0 + np.log(3)]).tolist() == pytest.approx([0.25, 0.75])


def test_softmax_normalizes_each_row_and_keeps_dtype():
    probabilities = softmax(np.array([[0, 0], [7, -np.inf]], np.float32))
    assert probabilities.dtype == np.float32
    assert probabilities.tolist() == [[0.5, 0.5], [1, 0]]
