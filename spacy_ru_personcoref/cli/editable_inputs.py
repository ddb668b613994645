"""Open the inputs of `anonymize` and `deanonymize`."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import NamedTuple

from ..errors import check_text_length
from ..io.editable.document import Document, EditOptions
from ..io.editable.loaders import open_document
from ..io.encoding import check_encoding
from ..io.formats import FileFormat
from ..io.input_file import InputFile
from ..io.readers import STDIN, get_source_name, list_files, read_file
from ..io.records import RecordError


class InputDocument(NamedTuple):
    name: str  # relative to the directory that was given
    document: Document


class InputOptions(NamedTuple):
    is_json_lines: bool  # of standard input, and of a file with an unknown extension
    encoding: str | None
    is_confidential: bool = False  # drop what can't be read, and print no file name, which may be a person's
    keep_pictures: bool = False


def open_inputs(paths: list[Path], options: InputOptions) -> Iterator[InputDocument | RecordError]:
    """Yield a document for each file under `paths`, and an error for each file or part of one that is omitted."""
    check_encoding(options.encoding)
    files = [(root, path) for root in paths for path in list_files([root])]
    names = _make_names(files)
    for index, (_, path) in enumerate(files):
        source = path.source if isinstance(path, RecordError) else get_source_name(path)
        alias = f"input {index + 1} of {len(files)}" if options.is_confidential and path != STDIN else source
        for result in [path] if isinstance(path, RecordError) else _open_file(path, names[index], options):
            yield (
                result._replace(source=alias + result.source.removeprefix(source))
                if isinstance(result, RecordError)
                else result
            )


def _make_names(files: list[tuple[Path, Path | RecordError]]) -> list[str]:
    """Return each file's path within its argument. Where two are equal, all are relative to the common directory."""
    paths = [(root, Path(path.source) if isinstance(path, RecordError) else path) for root, path in files]
    names = [
        PurePath(get_source_name(path)).name if path == root else path.relative_to(root).as_posix()
        for root, path in paths
    ]
    if max(Counter(names).values(), default=0) < 2 or len({path.absolute().anchor for _, path in paths}) > 1:
        return names
    absolute_paths = [Path(os.path.normpath(path.absolute())) for _, path in paths]
    common_directory = os.path.commonpath([path.parent for path in absolute_paths])
    return [path.relative_to(common_directory).as_posix() for path in absolute_paths]


def _open_file(path: Path, name: str, options: InputOptions) -> Iterator[InputDocument | RecordError]:
    edit_options = EditOptions(sanitize=options.is_confidential, keep_pictures=options.keep_pictures)

    def read(file_format: FileFormat, input_file: InputFile) -> Iterator[InputDocument | RecordError]:
        document = open_document(file_format, input_file, edit_options)
        for passage in document.passages:
            check_text_length(sum(len(segment.text) + 2 for segment in passage))
        yield from document.errors
        if document.passages or not document.errors:
            yield InputDocument(name, document)

    return read_file(path, read, options.encoding, is_json_lines=options.is_json_lines)
