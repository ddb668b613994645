"""`personcoref deanonymize`."""

from itertools import count
from pathlib import Path, PurePath
from typing import Annotated

import typer

from ..anonymization.deanonymizer import Deanonymizer
from ..anonymization.documents import restore_document
from ..anonymization.key import AnonymizationKey
from ..errors import PersonCorefError
from ..io.records import RecordError
from .editable_inputs import InputDocument, InputOptions, open_inputs
from .editable_outputs import (
    UNWRITABLE_SUFFIXES,
    FileOrDirectory,
    JsonLinesTextField,
    check_output_format,
    find_output_directory,
    write_outputs,
)
from .key_file import read_key
from .options import Encoding, Inputs
from .progress import Progress, check_inputs


def deanonymize_files(
    key: Annotated[Path, typer.Option(help="The file that `anonymize --key` wrote.", exists=True, dir_okay=False)],
    inputs: Inputs = None,
    output: FileOrDirectory = None,
    text_field: JsonLinesTextField = None,
    encoding: Encoding = None,
) -> None:
    """Restore the real names and values, in what `anonymize` wrote or in a new text that uses its labels or fakes.

    The exit status is 1 if anything was skipped, or if the key lacks a label.
    """
    paths, output_path = check_inputs(inputs), None if output is None else Path(output)
    output_directory = find_output_directory(output, paths, [key])
    deanonymizer, progress = Deanonymizer(read_key(key)), Progress(output_path)
    documents = list(progress.filter_errors(open_inputs(paths, InputOptions(text_field is not None, encoding))))
    if output_directory is None:
        check_output_format(documents, output_path)
    outputs: list[tuple[Path | None, bytes]] = []
    for input_document in documents:
        path = (
            output_directory / _find_original_name(input_document, deanonymizer.key)
            if output_directory
            else output_path
        )
        outputs.append(
            (path, restore_document(input_document.document, deanonymizer, PurePath(input_document.name).name))
        )
        if message := deanonymizer.report_unknown_labels():
            progress.report(RecordError(input_document.name, message))
    write_outputs([(path, [data]) for path, data in (_deduplicate_paths(outputs) if output_directory else outputs)])
    progress.finish()


def _find_original_name(input_document: InputDocument, key: AnonymizationKey) -> PurePath:
    name = PurePath(str(key.files.get(PurePath(input_document.name).name, input_document.name)).removesuffix(".gz"))
    if name.is_absolute() or ".." in name.parts:
        raise PersonCorefError(f"The key is damaged: it names the file {name}.")
    return PurePath(f"{name}{input_document.document.suffix}") if name.suffix.lower() in UNWRITABLE_SUFFIXES else name


def _deduplicate_paths(outputs: list[tuple[Path | None, bytes]]) -> list[tuple[Path | None, bytes]]:
    """Write an identical file once, and number a different file of the same name: `doc.txt`, `doc (2).txt`."""
    by_folded_path: dict[str, tuple[Path | None, bytes]] = {}  # some file systems ignore letter case
    for path, data in outputs:
        assert path is not None
        candidates = (path.with_stem(f"{path.stem} ({number})") if number > 1 else path for number in count(1))
        free_path = next(
            candidate
            for candidate in candidates
            if by_folded_path.get(str(candidate).lower(), (candidate, data)) == (candidate, data)
        )
        if free_path.exists():
            raise PersonCorefError(f"{free_path} would be overwritten: write to an empty directory.")
        by_folded_path[str(free_path).lower()] = free_path, data
    return list(by_folded_path.values())
