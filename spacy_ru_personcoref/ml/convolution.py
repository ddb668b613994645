"""Residual dilated convolutions over a token sequence, for NumPy arrays and PyTorch tensors alike."""

from collections.abc import Callable
from typing import Any

DILATIONS = (1, 2, 4, 8, 1)  # of the layers, so each token sees 16 tokens on each side


def apply_convolutions(states: Any, kernels: Any, biases: Any, regularize: Callable[[Any], Any] | None = None) -> Any:
    """Return `states`, which has a row for each token, after all layers.

    kernels: For each layer, the matrices for the left neighbor, the token and the right neighbor.
    regularize: Applied to each layer's output during training.
    """
    for dilation, (left, center, right), bias in zip(DILATIONS, kernels, biases, strict=True):
        update = states @ center + bias
        update[dilation:] += states[:-dilation] @ left
        update[:-dilation] += states[dilation:] @ right
        update = update.clip(min=0)
        states = states + (regularize(update) if regularize else update)
    return states
