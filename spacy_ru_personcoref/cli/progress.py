"""Check a command's inputs, and report its progress and its skipped records."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import typer
from tqdm import tqdm

from ..errors import PersonCorefError
from ..io.readers import STDIN
from ..io.records import RecordError
from ..output.escaping import escape_control_characters

tqdm.monitor_interval = 0  # its monitor thread would make it unsafe to fork the workers


def check_inputs(paths: list[Path] | None) -> list[Path]:
    """Return `paths`, or standard input if there are none. Raises PersonCorefError if a path does not exist."""
    if not paths and sys.stdin.isatty():
        raise PersonCorefError(
            "Name a file or a directory, or pipe a text in. `personcoref run --example` needs neither."
        )
    for path in paths or ():
        if path != STDIN and not path.exists():
            raise PersonCorefError(f"{path}: no such file or directory.")
    return paths or [STDIN]


def check_delimiter(delimiter: str) -> None:
    """Raise PersonCorefError unless `delimiter` can separate CSV cells."""
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise PersonCorefError(f"--delimiter must be one character, such as ';', not {delimiter!r}.")


class Progress:
    """Counts the processed and the skipped records of a command that writes to `output`."""

    def __init__(self, output: Path | None) -> None:
        self.output = output
        self.processed_count = self.skipped_count = 0

    def track[Result](self, results: Iterable[Result]) -> Iterator[Result]:
        """Yield `results`, with a progress bar if standard error is a terminal that shows no output."""
        is_disabled = not sys.stderr.isatty() or (self.output is None and sys.stdout.isatty())
        return iter(tqdm(results, unit=" texts", disable=is_disabled))

    def report(self, error: RecordError) -> None:
        """Print `error`, and make the exit status 1."""
        self.skipped_count += 1
        tqdm.write(escape_control_characters(f"personcoref: {error.source}: {error.message}"), file=sys.stderr)

    def filter_errors[Result](self, results: Iterable[Result | RecordError]) -> Iterator[Result]:
        """Report the errors and yield the rest. If nothing is left, exit before an existing output is replaced."""
        for result in self.track(results):
            if isinstance(result, RecordError):
                self.report(result)
            else:
                self.processed_count += 1
                yield result
        if self.processed_count:
            return
        if self.skipped_count:
            raise typer.Exit(1)
        if self.output is not None:
            raise PersonCorefError(f"The inputs hold no text, so {self.output} was not written.")
        typer.echo("personcoref: the inputs hold no text", err=True)

    def finish(self) -> None:
        """Print the counts and exit with status 1 if any record was skipped."""
        if self.skipped_count:
            typer.echo(f"personcoref: {self.processed_count} processed, {self.skipped_count} skipped", err=True)
            raise typer.Exit(1)
