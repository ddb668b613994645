"""Open a file of any supported format for editing."""

from ..formats import FORMATS, FileFormat
from ..input_file import InputFile
from ..records import ReadOptions, RecordError
from .document import Document, EditOptions
from .plain_text import make_text_document

# The suffixes of the formats that are written back as plain text or CSV.
CONVERTED_SUFFIXES = tuple(
    suffix
    for file_format in FORMATS
    if file_format.editor is None or file_format.is_converted
    for suffix in file_format.suffixes
)


def open_document(file_format: FileFormat, input_file: InputFile, options: EditOptions) -> Document:
    """Return the editable form of `input_file`. A format that has no editor becomes plain text."""
    if file_format.editor:
        return file_format.editor(input_file, options)
    record, *errors = file_format.reader(input_file, ReadOptions())
    omissions = [error for error in errors if isinstance(error, RecordError)]
    return make_text_document(record, ".txt")._replace(errors=omissions)
