"""Process records in order, in this process or in several."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ..batching import batch_by_size
from ..errors import PersonCorefError
from ..io.records import Record, RecordError
from ..pipeline.loading import PipelineOptions, process_texts

_BATCH_CHARACTER_THRESHOLD = 40_000
_MAX_BATCH_RECORDS = 100
_BATCHES_PER_WORKER = 3  # in flight, which bounds memory

_Batch = list[tuple[int, Record | RecordError]]


class Job(NamedTuple):
    """The pipeline to run over each record, and the function that converts its Doc to a result."""

    options: PipelineOptions
    render: Callable[[Record, Doc, int], Any]  # runs in the worker; its last argument is the record number, from 1

    def run(self, batch: _Batch) -> list[Any]:
        """Return the result of `render` for each Record in `batch`. Any other item is passed through."""
        docs = process_texts([record.text for _, record in batch if isinstance(record, Record)], self.options)
        return [
            self._render(item, next(docs), record_number) if isinstance(item, Record) else item
            for record_number, item in batch
        ]

    def _render(self, record: Record, doc: Doc, record_number: int) -> Any:
        try:
            return self.render(record, doc, record_number)
        except PersonCorefError as error:
            return RecordError(record.source, str(error))


def run_in_order(job: Job, records: Iterable[Record | RecordError], worker_count: int) -> Generator[Any]:
    """Yield the result of `job` for each of `records`, in input order. Close the generator to stop the workers."""
    batches = batch_by_size(
        enumerate(records, start=1), _MAX_BATCH_RECORDS, _BATCH_CHARACTER_THRESHOLD, _get_text_length
    )
    if worker_count > 1:
        yield from _run_in_pool(job, batches, worker_count)
    else:
        yield from (result for batch in batches for result in job.run(batch))


def _run_in_pool(job: Job, batches: Iterable[_Batch], worker_count: int) -> Iterator[Any]:
    pool = ProcessPoolExecutor(
        worker_count, multiprocessing.get_context(_choose_start_method()), initializer=_initialize_worker
    )
    pending: deque[Future[list[Any]]] = deque()
    try:
        for batch in batches:
            pending.append(pool.submit(job.run, batch))
            if len(pending) >= worker_count * _BATCHES_PER_WORKER:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except BrokenExecutor as error:
        raise PersonCorefError("A worker was killed, perhaps for lack of memory: try fewer --jobs.") from error
    finally:
        for worker in multiprocessing.active_children():  # the pool itself would wait for the running batches
            worker.kill()
        pool.shutdown(cancel_futures=True)


def _choose_start_method() -> str:
    """Fork where it is safe, as a spawned worker loads everything again. Threads and CUDA do not survive a fork."""
    torch = sys.modules.get("torch")
    if sys.platform != "linux" or (torch and torch.cuda.is_initialized()):
        return "spawn"
    return "fork" if len(list(Path("/proc/self/task").iterdir())) == 1 else "spawn"


def _initialize_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent kills the workers
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _get_text_length(numbered_record: tuple[int, Record | RecordError]) -> int:
    _, record = numbered_record
    return len(record.text) if isinstance(record, Record) else 0
