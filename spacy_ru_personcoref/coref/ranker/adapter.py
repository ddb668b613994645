"""The low-rank updates (LoRA) of a fine-tuned encoder, as they are stored in a model file."""

import hashlib
from functools import cached_property

import numpy as np

from ...data import Arrays
from ...ml.quantization import dequantize_arrays, quantize_arrays

_PREFIX = "adapter/"


class Adapter:
    """Two factors for each fine-tuned linear layer, whose product is added to the layer's weights."""

    def __init__(self, model_arrays: Arrays) -> None:
        """Take the adapter's arrays from those of a model file. A model with a frozen encoder has none."""
        self.arrays = {name: array for name, array in model_arrays.items() if name.startswith(_PREFIX)}

    @classmethod
    def from_factors(cls, factors: dict[str, tuple[np.ndarray, np.ndarray]]) -> Adapter:
        """Return the adapter with `factors`: by module name, a [rank, output] and a [rank, input] matrix."""
        matrices = {
            f"{module_name}/{side}": matrix
            for module_name, pair in factors.items()
            for side, matrix in zip(("output", "input"), pair, strict=True)
        }
        return cls(quantize_arrays(matrices, _PREFIX))

    def __bool__(self) -> bool:
        return bool(self.arrays)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha1(b"".join(self.arrays[name].tobytes() for name in sorted(self.arrays))).hexdigest()

    def __hash__(self) -> int:
        return hash(self.digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Adapter) and other.digest == self.digest

    def get_factors(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """Return the factors that `from_factors` took."""
        matrices = dequantize_arrays(self.arrays, _PREFIX)
        module_names = (name.removesuffix("/input") for name in matrices if name.endswith("/input"))
        return {name: (matrices[f"{name}/output"], matrices[f"{name}/input"]) for name in module_names}
