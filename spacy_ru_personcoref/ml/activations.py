"""Activation functions in NumPy. Importing SciPy's would slow down the start of every pipeline."""

from math import log

import numpy as np
from numpy.typing import ArrayLike

_MIN_PROBABILITY = 0.002


def softmax(logits: ArrayLike) -> np.ndarray:
    """Return the probabilities for `logits`, normalized along the last axis."""
    logits = np.asarray(logits)
    exponentials = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return exponentials / exponentials.sum(axis=-1, keepdims=True)


def compute_logit(probability: float) -> float:
    """Return the log-odds of `probability`, which is first moved away from 0 and 1."""
    probability = min(max(probability, _MIN_PROBABILITY), 1 - _MIN_PROBABILITY)
    return log(probability / (1 - probability))
