"""A disk cache of an encoder's states, so that training computes them once and not in every epoch."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

import numpy as np


def load_or_compute_states(directory: str, inputs: bytes, compute: Callable[[], np.ndarray]) -> np.ndarray:
    """Return the result of `compute`, from a file in `directory` if there is one. Processes may share the directory.

    inputs: Everything that the result depends on.
    """
    path = Path(directory) / f"{hashlib.sha1(inputs).hexdigest()}.npy"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary_path = path.with_suffix(f".{os.getpid()}.npy")
        np.save(temporary_path, compute())
        temporary_path.replace(path)
    return np.load(path, allow_pickle=False)
