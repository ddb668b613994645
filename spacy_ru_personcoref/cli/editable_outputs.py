"""Check and write the outputs of `anonymize` and `deanonymize`: one file, or a directory with a file for each input."""

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from ..errors import PersonCorefError
from ..io.editable.loaders import CONVERTED_SUFFIXES
from .editable_inputs import InputDocument
from .output_file import check_destination, open_destination

# A string, because a Path drops the trailing slash that marks a directory.
FileOrDirectory = Annotated[
    str | None, typer.Option("--output", "-o", metavar="PATH", help="The file to write, or a directory for several.")
]
JsonLinesTextField = Annotated[
    str | None, typer.Option(help="Read standard input as JSON Lines. Every field is processed, whichever is named.")
]
# An edited file is never written in these formats.
UNWRITABLE_SUFFIXES = (*CONVERTED_SUFFIXES, ".xls", ".doc", ".gz", ".zip", ".odt", ".rtf")
_STRUCTURED_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".docx", *UNWRITABLE_SUFFIXES)


def find_output_directory(output: str | None, inputs: list[Path], other_inputs: list[Path | None]) -> Path | None:
    """Return `output` if it is a directory, or None if it is a file or absent.

    Raises PersonCorefError if `output` can't be written, or would overwrite an input.

    output: The value of --output.
    inputs: The files and directories to process.
    other_inputs: The files of other options, such as the key, with None for an option that is not given.
    """
    if output is None:
        return None
    path, has_slash = Path(output), output.endswith(("/", os.sep))
    if not path.is_dir() and not has_slash and len(inputs) == 1 and not inputs[0].is_dir():
        check_destination(path, [*inputs, *filter(None, other_inputs)])
        return None
    has_file_suffix = not has_slash and path.suffix.lower() in (".txt", *_STRUCTURED_SUFFIXES)
    if not path.is_dir() and (path.exists() or has_file_suffix):
        raise PersonCorefError(f"Each input is written to a separate file, so --output {output} must be a directory.")
    for input_path in inputs:
        if path.resolve().is_relative_to(input_path.resolve()) or input_path.resolve().is_relative_to(path.resolve()):
            raise PersonCorefError(
                f"--output {output} would mix with the input {input_path}: name a separate directory."
            )
    return path


def check_output_format(inputs: list[InputDocument], output: Path | None) -> None:
    """Raise PersonCorefError if the extension of the file `output` contradicts an input's output format."""
    requested = output.suffix.lower() if output else ""
    for suffix in (input_document.document.suffix for input_document in inputs):
        if output is None and suffix == ".docx" and (sys.stdout.isatty() or len(inputs) > 1):
            raise PersonCorefError("A DOCX comes out as a DOCX: give --output.")
        is_specific = requested in _STRUCTURED_SUFFIXES or (suffix == ".docx" and requested)
        if is_specific and requested != suffix and {requested, suffix} != {".jsonl", ".ndjson"}:
            raise PersonCorefError(f"This input comes out as a {suffix} file, not {requested}: change --output.")


def write_outputs(outputs: Sequence[tuple[Path | None, Iterable[bytes]]]) -> None:
    """Write the chunks of each file. A path of None is standard output."""
    for path, chunks in outputs:
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
        with open_destination(path) as write:
            last_chunk = b""
            for last_chunk in filter(None, chunks):
                write(last_chunk)
            if path is None and len(outputs) > 1 and not last_chunk.endswith(b"\n"):
                write(b"\n")
