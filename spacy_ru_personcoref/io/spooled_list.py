"""An append-only list that keeps only a few batches of its items in memory."""

import os
import pickle
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import IO, Any, overload

_BATCH_SIZE = 200
_CACHED_BATCH_COUNT = 12  # over all lists; enough for the lists that one pass reads side by side


class SpooledList[Item](Sequence[Item]):
    """Full batches are written to an anonymous temporary file, so only the last item may be modified."""

    def __init__(self, items: Iterable[Item] = ()) -> None:
        self._batch_offsets: list[int] = []
        self._tail: list[Item] = []
        for item in items:
            self.append(item)

    def append(self, item: Item) -> None:
        """Add `item`, which must be picklable, at the end."""
        if len(self._tail) == _BATCH_SIZE:
            self._batch_offsets.append(_write_batch(self._tail))
            self._tail = []
        self._tail.append(item)

    def __len__(self) -> int:
        return _BATCH_SIZE * len(self._batch_offsets) + len(self._tail)

    def __iter__(self) -> Iterator[Item]:
        for offset in self._batch_offsets:
            yield from _read_batch(_open_spool(os.getpid()), offset)
        yield from self._tail

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        selected = range(len(self))[index]
        if isinstance(selected, range):
            return [self[item_index] for item_index in selected]
        batch_index, item_index = divmod(selected, _BATCH_SIZE)
        if batch_index == len(self._batch_offsets):
            return self._tail[item_index]
        return _read_batch(_open_spool(os.getpid()), self._batch_offsets[batch_index])[item_index]


@cache
def _open_spool(process_id: int) -> IO[bytes]:
    """Return the file that all lists of one process share. No other process can open it, so its pickles are safe."""
    return tempfile.TemporaryFile()


def _write_batch(items: list[Any]) -> int:
    spool = _open_spool(os.getpid())
    offset = spool.seek(0, os.SEEK_END)
    pickle.dump(items, spool)
    spool.flush()  # a forked worker must inherit no buffered data
    return offset


@lru_cache(maxsize=_CACHED_BATCH_COUNT)
def _read_batch(spool: IO[bytes], offset: int) -> list[Any]:
    spool.seek(offset)
    return pickle.load(spool)
