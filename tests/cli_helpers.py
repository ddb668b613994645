"""Run `personcoref` in this process or in a child process, and parse its output."""

import json
import multiprocessing
import os
import sys
import time
import warnings

import pytest
from typer.testing import CliRunner

from spacy_ru_personcoref.cli.app import app, main

TEXT = "Министр Анна Белова открыла школу.\nПо словам Беловой, её сын доволен. Он учится там."
# Starts a new interpreter, which takes seconds. `CliProcess` is faster where the interpreter is not under test.
SCRIPT = [sys.executable, "-c", "from spacy_ru_personcoref.cli.app import main; main()"]
TIMEOUT = 60  # seconds


def invoke(*arguments, stdin=None):
    """Run a command in this process, and return Typer's result."""
    return CliRunner().invoke(app, list(map(str, arguments)), input=stdin)


def invoke_run(*arguments, stdin=None):
    return invoke("run", *arguments, stdin=stdin)


def parse_records(result):
    """Return the JSON Lines that a command printed."""
    return [json.loads(line) for line in result.stdout.splitlines()]


def get_chain_names(record):
    return [chain["name"] for chain in record["coref"]["chains"] if chain["name"]]


def wait_until(condition):
    """Return the first true value of `condition()`, or fail the test after `TIMEOUT`."""
    deadline = time.monotonic() + TIMEOUT
    while not (result := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"the condition is still false after {TIMEOUT} s")
        time.sleep(0.02)
    return result


class CliProcess:
    """Runs the console script in a child process. On Linux it is forked, so it inherits imports and monkeypatches.

    log_directory: Its files `stdout` and `stderr` are opened for appending, as the process's streams.
    stdout_encoding: The encoding of the simulated console.
    """

    def __init__(self, log_directory, *arguments, stdout_encoding="utf-8"):
        log_directory.mkdir(exist_ok=True)
        self.stdout_path, self.stderr_path = log_directory / "stdout", log_directory / "stderr"
        self.stdout_path.touch()
        self.stderr_path.touch()
        self._process = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn").Process(
            target=_run_main, args=(list(map(str, arguments)), self.stdout_path, self.stderr_path, stdout_encoding)
        )
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # of earlier tests' idle threads
            self._process.start()
        self.pid = self._process.pid

    @property
    def stderr(self):
        return self.stderr_path.read_text("utf-8")

    def wait(self):
        """Return the exit status, or kill the process and fail the test after `TIMEOUT`."""
        try:
            wait_until(lambda: not self._process.is_alive())
        finally:
            self._process.kill()
        return self._process.exitcode


def _run_main(arguments, stdout_path, stderr_path, stdout_encoding):
    for descriptor, path in ((1, stdout_path), (2, stderr_path)):
        with path.open("ab") as file:
            os.dup2(file.fileno(), descriptor)
    sys.stdout = os.fdopen(1, "w", encoding=stdout_encoding, closefd=False)
    sys.stderr = os.fdopen(2, "w", buffering=1, encoding="utf-8", closefd=False)
    sys.argv = ["personcoref", *arguments]
    main()
