"""Detect a file's format: by its signature, or else by its suffix."""

from ..errors import PersonCorefError
from .archives import GZIP_SIGNATURE, OLE_SIGNATURE, ZIP_SIGNATURE, list_members, open_gzip, open_zip
from .formats import FORMATS, PLAIN_TEXT, FileFormat, FileProbe
from .input_file import InputFile, open_bytes

_FORMATS_BY_SUFFIX = {suffix: file_format for file_format in FORMATS for suffix in file_format.suffixes}
_HEAD_SIZE = 1024  # PDF readers accept a header this far into the file
_LEGACY_OFFICE_SUFFIXES = (".doc", ".xls")
_UNSUPPORTED_SIGNATURES = {
    OLE_SIGNATURE: "an old or password-protected Word or Excel file: save it as plain DOCX or XLSX",
    b"{\\rtf": "an RTF file: save it as DOCX or plain text",
    GZIP_SIGNATURE: "gzipped twice: unpack it once",
}


def detect_format(input_file: InputFile, default: FileFormat = PLAIN_TEXT) -> tuple[FileFormat, InputFile]:
    """Return the format of `input_file`, and the file to read in its place: decompressed, and at its start.

    default: The format of a file that has no known signature or suffix.
    RAISES PersonCorefError: The format is unsupported, or the contents contradict a binary format's suffix.
    """
    input_file = input_file._replace(stream=open_gzip(input_file.stream))
    head, members = input_file.stream.peek(_HEAD_SIZE)[:_HEAD_SIZE], []
    for signature, description in _UNSUPPORTED_SIGNATURES.items():
        if head.startswith(signature):
            raise PersonCorefError(f"this is {description}")
    if is_zip := head.startswith(ZIP_SIGNATURE):
        data = input_file.read_bytes()
        input_file, members = input_file._replace(stream=open_bytes(data)), list_members(open_zip(data))
    probe = FileProbe(input_file, head, members)
    for file_format in FORMATS:
        if file_format.signature and file_format.signature(probe):
            return file_format, input_file
    if is_zip:
        raise PersonCorefError(
            "this is a ZIP archive, but not a DOCX, XLSX, EPUB or FB2 file: unpack it, or save it as one of those"
        )
    file_format = _FORMATS_BY_SUFFIX.get(input_file.suffix, default)
    if file_format.is_binary or input_file.suffix in _LEGACY_OFFICE_SUFFIXES:
        raise PersonCorefError(
            f"there is no {input_file.suffix[1:].upper()} file inside: save it again, or correct its extension"
        )
    return file_format, input_file
