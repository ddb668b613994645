"""Open a text file for editing, as one segment. It is written in UTF-8, with a byte-order mark if it had one."""

from codecs import BOM_UTF8
from collections.abc import Iterator

from ...errors import PersonCorefError
from ...text.edits import Edit, apply_edits
from ..encoding import decode_bytes
from ..input_file import InputFile
from ..records import Record, RecordError, validate_record
from .document import Document, EditOptions, Segment


def open_plain_text(input_file: InputFile, _: EditOptions) -> Document:
    """Open a text file, which is written with the suffix `.txt`."""
    return _open_source(input_file, ".txt")


def open_markup_source(input_file: InputFile, _: EditOptions) -> Document:
    """Open the source of a Markdown or subtitle file, so that its markup is kept."""
    return _open_source(input_file, input_file.suffix)


def _open_source(input_file: InputFile, suffix: str) -> Document:
    data = input_file.read_bytes()
    text = decode_bytes(data, input_file.encoding, is_markup=input_file.suffix == ".xml")
    byte_order_mark = "\ufeff" if data.startswith(BOM_UTF8) else ""
    return make_text_document(validate_record(Record(input_file.name, text)), suffix, byte_order_mark)


def make_text_document(record: Record | RecordError, suffix: str, byte_order_mark: str = "") -> Document:
    """Return a document of the text of `record`, or raise PersonCorefError if `record` is an error."""
    if isinstance(record, RecordError):
        raise PersonCorefError(record.message)

    def write(edits: Iterator[list[Edit]]) -> Iterator[bytes]:
        yield (byte_order_mark + apply_edits(record.text, next(edits))).encode()

    return Document(suffix, [[Segment(record.text)]], write)
