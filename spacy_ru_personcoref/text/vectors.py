"""Word vectors: navec's news vectors, reduced to their principal components and product-quantized."""

from functools import cache

import numpy as np

from ..data import load_bundled_model
from .hash_table import WordHashTable

SUBVECTORS = 40
SUBVECTOR_SIZE = 4
VECTOR_SIZE = SUBVECTORS * SUBVECTOR_SIZE
# A word's code has one byte for each subvector and one for its log frequency.
CODE_SIZE = SUBVECTORS + 1
_OUT_OF_VOCABULARY_CODE = bytes(CODE_SIZE)
# Row `256 * subvector + code` of the centroid table is that subvector's value. Code 0 maps to zeros.
_CODEBOOK_OFFSETS = np.arange(SUBVECTORS) * 256


@cache
def _load_code_table() -> WordHashTable:
    return WordHashTable(load_bundled_model("vectors"))


def get_vector_code(norm: str) -> bytes:
    """Return the code of a normalized word, or zeros if it has none. A compound falls back to its last component."""
    table = _load_code_table()
    return table.get(norm) or ("-" in norm and table.get(norm.rpartition("-")[2])) or _OUT_OF_VOCABULARY_CODE


def decode_vectors(codes: np.ndarray) -> np.ndarray:
    """Return the vectors for an array whose last axis holds codes. A code prefix gives the leading components."""
    rows = codes + _CODEBOOK_OFFSETS[: codes.shape[-1]]
    centroids = load_bundled_model("vectors")["centroids"]
    return centroids.take(rows, axis=0).reshape(*codes.shape[:-1], codes.shape[-1] * SUBVECTOR_SIZE)


def get_word_vector(norm: str) -> np.ndarray:
    """Return the vector of a normalized word, or zeros if it is out of vocabulary."""
    return decode_vectors(np.frombuffer(get_vector_code(norm), np.uint8)[:SUBVECTORS])
