"""Large read-only word tables, keyed by CRC-32 so that they load without building a dict."""

from bisect import bisect_left
from collections.abc import Sequence
from zlib import crc32

import numpy as np

from ..data import Arrays

_BUCKET_SHIFT = 17  # the remaining high bits of a hash select its bucket


def hash_word(word: str) -> int:
    """Return the CRC-32 of `word`. The bundled tables store these values."""
    return crc32(word.encode("utf-8", "replace"))


class WordHashTable:
    """A mapping from words to fixed-size rows of bytes, over the arrays of `build_hash_table`."""

    def __init__(self, arrays: Arrays) -> None:
        self._hashes = arrays["hashes"].data
        self._rows = arrays["rows"].reshape(-1).data
        # Buckets save most steps of the binary search.
        bucket_bounds = np.arange(2 ** (32 - _BUCKET_SHIFT) + 1) << _BUCKET_SHIFT
        self._bucket_starts = np.searchsorted(arrays["hashes"], bucket_bounds).data
        self.row_size: int = arrays["rows"].shape[1]

    def get(self, word: str) -> bytes | None:
        """Return the row of `word`, or None if its hash is absent."""
        hash_value = hash_word(word)
        bucket = hash_value >> _BUCKET_SHIFT
        stop = self._bucket_starts[bucket + 1]
        index = bisect_left(self._hashes, hash_value, self._bucket_starts[bucket], stop)
        if index == stop or self._hashes[index] != hash_value:
            return None
        return bytes(self._rows[index * self.row_size : (index + 1) * self.row_size])


def build_hash_table(words: Sequence[str], rows: np.ndarray) -> Arrays:
    """Return the arrays of a `WordHashTable` that maps `words` to `rows`. A hash collision keeps the first word."""
    hashes, first_indexes = np.unique(np.array([hash_word(word) for word in words], np.uint32), return_index=True)
    return {"hashes": hashes, "rows": np.ascontiguousarray(rows[first_indexes], np.uint8)}
