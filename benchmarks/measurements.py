"""Runs each measurement in a fresh process, and caches its result on disk."""

import hashlib
import inspect
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

import spacy_ru_personcoref

BENCHMARKS_DIRECTORY = Path(__file__).resolve().parent
REPOSITORY_ROOT = BENCHMARKS_DIRECTORY.parent
PACKAGE_DIRECTORY = Path(spacy_ru_personcoref.__file__).resolve().parent
CONSOLE_SCRIPT = Path(sys.executable).with_name("personcoref")
_MAX_ERROR_LENGTH = 2000  # characters from the end of a failed process's stderr


class MeasurementFailedError(Exception):
    """The process of a measurement exited with an error."""


class MeasurementPendingError(Exception):
    """Another process is running a required measurement."""


class Measurement(NamedTuple):
    """A call of a top-level benchmark function. Its arguments and its result must be JSON-serializable."""

    function: Callable[..., Any]
    arguments: Mapping[str, Any]
    is_timed: bool = False  # processes that share a cache never run two timed measurements at once
    needs_torch: bool = False
    round_index: int = 0  # distinguishes the repetitions of one call

    def __str__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in self.arguments.items())
        return f"{self.function.__name__}({arguments})" + (
            f", round {self.round_index + 1}" if self.round_index else ""
        )


class MeasurementRunner:
    """Returns the results of measurements, and runs those that are not cached. Processes may share a cache.

    corpora_directory: The directory of the corpora, laid out as in project.yml.
    cache_directory: Holds the results, and the input files that measurements prepare for each other.
    refresh: If true, results that were cached before this runner was created are measured again.
    """

    def __init__(self, corpora_directory: Path, cache_directory: Path, *, refresh: bool = False) -> None:
        self.corpora_directory, self.cache_directory = corpora_directory.resolve(), cache_directory
        self.blocking = True  # if false, raise MeasurementPendingError instead of waiting for another process
        self._min_cache_time = time.time() if refresh else 0.0
        cache_directory.mkdir(parents=True, exist_ok=True)

    def get_result(self, measurement: Measurement) -> Any:
        """Return the result of one measurement."""
        return self.get_results({None: measurement})[None]

    def get_results[Label](self, measurements: Mapping[Label, Measurement]) -> dict[Label, Any]:
        """Return the result of each measurement under its label. Those that no other process is running go first."""
        results = {}
        for blocking in (False, self.blocking):
            for label, measurement in measurements.items():
                if label not in results:
                    try:
                        results[label] = self._load_or_run(measurement, blocking)
                    except Timeout:
                        continue
        if len(results) < len(measurements):
            raise MeasurementPendingError
        return {label: results[label] for label in measurements}

    def _load_or_run(self, measurement: Measurement, blocking: bool) -> Any:
        digest = hashlib.sha256(str(measurement).encode()).hexdigest()[:16]
        result_path = self.cache_directory / f"{measurement.function.__name__}-{digest}.json"
        with FileLock(result_path.with_suffix(".lock"), blocking=blocking):
            if not result_path.exists() or result_path.stat().st_mtime < self._min_cache_time:
                with FileLock(self.cache_directory / "timing.lock") if measurement.is_timed else nullcontext():
                    _run_in_subprocess(measurement, result_path)
            return json.loads(result_path.read_text(encoding="utf-8"))


@contextmanager
def open_uncached_runner(corpora_directory: Path) -> Iterator[MeasurementRunner]:
    """Yield a runner whose cache is empty, and is deleted on exit."""
    with tempfile.TemporaryDirectory() as cache_directory:
        yield MeasurementRunner(corpora_directory, Path(cache_directory))


def compute_digest(paths: Iterable[Path]) -> str:
    """Return a digest of the names and contents of the files in or under `paths`, excluding bytecode caches."""
    digest = hashlib.sha256()
    for root in paths:
        for path in sorted([root, *root.rglob("*")]):
            if path.is_file() and "__pycache__" not in path.parts:
                digest.update(path.relative_to(root.parent).as_posix().encode())
                digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]


def _run_in_subprocess(measurement: Measurement, result_path: Path) -> None:
    """Run `measurement` on one thread, and write `result_path` atomically. Progress goes to stderr."""
    print(f"  measuring {measurement}", file=sys.stderr, flush=True)
    module_path = Path(inspect.getfile(measurement.function)).resolve()
    import_path = [module_path.parent, PACKAGE_DIRECTORY.parent]
    if not measurement.needs_torch:
        import_path.append(BENCHMARKS_DIRECTORY / "without_torch")
    environment = os.environ | {
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "PYTHONPATH": os.pathsep.join(map(str, import_path)),
    }
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # start-up times must not include compilation
    temporary_path = result_path.with_suffix(".tmp")
    call = [module_path.stem, measurement.function.__name__, json.dumps(measurement.arguments), temporary_path]
    start_time = time.perf_counter()
    process = subprocess.run(
        [sys.executable, BENCHMARKS_DIRECTORY / "worker.py", *call], env=environment, capture_output=True, check=False
    )
    if process.returncode:
        error_output = process.stderr.decode(errors="replace")[-_MAX_ERROR_LENGTH:]
        raise MeasurementFailedError(f"{measurement} exited with status {process.returncode}:\n{error_output}")
    temporary_path.replace(result_path)
    print(f"    took {time.perf_counter() - start_time:.0f} s", file=sys.stderr, flush=True)
