"""The int8 storage of weights in a model file."""

import numpy as np

from ..data import Arrays

_WEIGHTS_PREFIX, _SCALES_PREFIX = "weights/", "scales/"


def quantize_arrays(weights: Arrays, prefix: str = "") -> Arrays:
    """Return `weights` under names that start with `prefix`. Matrices become int8, with a scale for each row."""
    arrays = {}
    for name, array in weights.items():
        if array.ndim == 2:
            scales = np.abs(array).max(axis=1, keepdims=True) / 127 + 1e-9
            arrays[prefix + _SCALES_PREFIX + name] = scales.astype(np.float32)
            array = np.round(array / scales).astype(np.int8)
        arrays[prefix + _WEIGHTS_PREFIX + name] = array
    return arrays


def dequantize_arrays(arrays: Arrays, prefix: str = "") -> Arrays:
    """Return the float32 weights that `quantize_arrays` stored among `arrays` under `prefix`."""
    weights = {}
    for stored_name, array in arrays.items():
        if (name := stored_name.removeprefix(prefix + _WEIGHTS_PREFIX)) != stored_name:
            weights[name] = (array * arrays.get(prefix + _SCALES_PREFIX + name, 1)).astype(np.float32)
    return weights
