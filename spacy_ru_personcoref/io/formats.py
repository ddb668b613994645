"""The table of supported file formats. To add a format, add a row to `FORMATS`."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable
from typing import NamedTuple

from . import text_readers
from .docx import has_docx_parts
from .editable.document import Document, EditOptions
from .editable.docx_document import open_docx
from .editable.json_values import open_json, open_json_lines
from .editable.plain_text import open_markup_source, open_plain_text
from .editable.tables import open_csv, open_workbook
from .input_file import InputFile
from .json_files import read_json_list, read_json_records, read_jsonl_records
from .records import ReadOptions, Record, RecordError
from .table_records import read_file_tables, read_table_records
from .tables import HeaderFinder, Table

_SPARK_PART = re.compile(r"(?:^|[/\\])part-\d{5}[^/\\]*\.json(?:\.gz)?$")


class FileProbe(NamedTuple):
    """What a signature test may inspect."""

    input_file: InputFile
    head: bytes  # the first bytes, after gzip decompression
    members: list[str]  # of a ZIP archive, without directories and system files


class FileFormat(NamedTuple):
    """How a format is recognized, read and edited.

    reader: Yields the text records, for `run` and `people`.
    editor: Opens the file for `anonymize` and `deanonymize`. If None, the reader's text is edited, as `.txt`.
    list_reader: Yields the tables of a list such as --known-names. If None, each line of the reader's text is a row.
    signature: Recognizes the format whatever the suffix is.
    is_binary: A file that has the suffix but not the signature is refused.
    is_converted: `editor` writes another format.
    """

    name: str
    suffixes: tuple[str, ...]
    reader: Callable[[InputFile, ReadOptions], Iterable[Record | RecordError]]
    editor: Callable[[InputFile, EditOptions], Document] | None = None
    list_reader: Callable[[InputFile, HeaderFinder], Iterable[Table]] | None = None
    signature: Callable[[FileProbe], bool] | None = None
    is_binary: bool = False
    is_converted: bool = False


def _is_spark_part(probe: FileProbe) -> bool:
    """Return True for a file of JSON Lines that Spark wrote, such as `part-00000-c000.json`."""
    return bool(_SPARK_PART.search(probe.input_file.name))


def _is_docx(probe: FileProbe) -> bool:
    return has_docx_parts(probe.members)


def _is_xlsx(probe: FileProbe) -> bool:
    return "xl/workbook.xml" in map(str.lower, probe.members)


def _is_epub(probe: FileProbe) -> bool:
    return "META-INF/container.xml" in probe.members


def _is_zipped_fb2(probe: FileProbe) -> bool:
    return len(probe.members) == 1 and probe.members[0].lower().endswith(".fb2")


def _is_pdf(probe: FileProbe) -> bool:
    has_header = probe.head.removeprefix(BOM_UTF8).lstrip().startswith(b"%PDF")
    return has_header or (probe.input_file.suffix == ".pdf" and b"%PDF-" in probe.head)


PLAIN_TEXT = FileFormat("text", (".txt",), text_readers.read_plain_text, open_plain_text)
JSON_LINES = FileFormat(
    "JSON Lines", (".jsonl", ".ndjson"), read_jsonl_records, open_json_lines, signature=_is_spark_part
)
FORMATS = (
    PLAIN_TEXT,
    JSON_LINES,
    FileFormat("JSON", (".json",), read_json_records, open_json, read_json_list),
    FileFormat("CSV", (".csv", ".tsv"), read_table_records, open_csv, read_file_tables),
    FileFormat("Markdown", (".md", ".markdown"), text_readers.read_markdown_file, open_markup_source),
    FileFormat("subtitles", (".vtt", ".srt"), text_readers.read_subtitle_file, open_markup_source),
    FileFormat("HTML", (".html", ".htm", ".xhtml"), text_readers.read_html_file),
    FileFormat("MIME", (".eml", ".mht", ".mhtml"), text_readers.read_mime_file),
    FileFormat("DOCX", (".docx",), text_readers.read_docx_file, open_docx, signature=_is_docx, is_binary=True),
    FileFormat(
        "XLSX",
        (".xlsx",),
        read_table_records,
        open_workbook,
        read_file_tables,
        signature=_is_xlsx,
        is_binary=True,
        is_converted=True,
    ),
    FileFormat("EPUB", (".epub",), text_readers.read_epub_file, signature=_is_epub, is_binary=True),
    FileFormat("FB2", (".fb2",), text_readers.read_fb2_file, signature=_is_zipped_fb2),
    FileFormat("PDF", (".pdf",), text_readers.read_pdf_file, signature=_is_pdf, is_binary=True),
)
