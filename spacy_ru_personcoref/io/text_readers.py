"""The readers of the formats in which a file is one text. Markup parsers are imported late, as most runs need none."""

from collections.abc import Iterator

from ..errors import PersonCorefError, check_text_length
from .archives import ZIP_SIGNATURE, list_members, open_zip
from .docx import read_docx
from .encoding import decode_bytes
from .input_file import InputFile, open_bytes
from .pdf import read_pdf
from .records import ReadOptions, Record, RecordError, find_decode_error, validate_record

_MAX_BYTES_PER_CHARACTER = 4


def read_plain_text(input_file: InputFile, _: ReadOptions) -> Iterator[Record | RecordError]:
    """Yield the decoded text of `input_file`."""
    data = input_file.read_bytes()
    check_text_length(len(data) // _MAX_BYTES_PER_CHARACTER)  # before the cost of decoding
    yield _make_record(input_file, decode_bytes(data, input_file.encoding, is_markup=input_file.suffix == ".xml"))


def read_markdown_file(input_file: InputFile, _: ReadOptions) -> Iterator[Record | RecordError]:
    """Yield the text of a Markdown file, without markup."""
    from .markdown import read_markdown

    markdown = _read_markup(input_file, has_declaration=False)
    check_text_length(len(markdown))
    yield _make_record(input_file, read_markdown(markdown))


def read_html_file(input_file: InputFile, _: ReadOptions) -> Iterator[Record | RecordError]:
    """Yield the visible text of an HTML page."""
    from .html import read_html

    yield _make_record(input_file, read_html(_read_markup(input_file)))


def read_mime_file(input_file: InputFile, _: ReadOptions) -> Iterator[Record | RecordError]:
    """Yield the text of an email or an MHTML page, and then an error if it has attachments."""
    from .emails import read_message

    text, attachment_count = read_message(input_file.read_bytes(), input_file.encoding)
    yield _make_record(input_file, text)
    if attachment_count:
        yield RecordError(
            input_file.name, f"attachments were not read ({attachment_count}): save them as separate files"
        )


def read_subtitle_file(input_file: InputFile, _: ReadOptions) -> Iterator[Record | RecordError]:
    """Yield the transcript of a WebVTT or SRT file, and then an error for each invalid cue."""
    from .subtitles import read_subtitles

    source = _read_markup(input_file, has_declaration=False)
    check_text_length(len(source))
    text, skipped_line_numbers = read_subtitles(source, input_file.suffix.removeprefix("."))
    yield _make_record(input_file, text)
    for line_number in skipped_line_numbers:
        yield RecordError(f"{input_file.name}:{line_number}", "this block is not a valid cue: correct its timing line")


def read_fb2_file(input_file: InputFile, _: ReadOptions) -> Iterator[Record | RecordError]:
    """Yield the text of an FB2 book, which may be the only member of a ZIP archive."""
    from .ebooks import read_fb2

    if input_file.stream.peek(len(ZIP_SIGNATURE)).startswith(ZIP_SIGNATURE):
        archive = open_zip(input_file.read_bytes())
        (member,) = list_members(archive)
        input_file = input_file._replace(stream=open_bytes(archive.read(member)))
    yield _make_record(input_file, read_fb2(_read_markup(input_file)))


def read_epub_file(input_file: InputFile, _: ReadOptions) -> Iterator[Record | RecordError]:
    """Yield the text of an EPUB book, in reading order."""
    from .ebooks import read_epub

    yield _make_record(input_file, read_epub(open_zip(input_file.read_bytes())))


def read_docx_file(input_file: InputFile, _: ReadOptions) -> Iterator[Record | RecordError]:
    """Yield the text of a DOCX file, with its tracked changes accepted."""
    yield _make_record(input_file, read_docx(open_zip(input_file.read_bytes())))


def read_pdf_file(input_file: InputFile, _: ReadOptions) -> Iterator[Record | RecordError]:
    """Yield the text of a PDF file, and then errors for its scanned pages and its attachments."""
    return read_pdf(input_file.name, input_file.read_bytes())


def _read_markup(input_file: InputFile, *, has_declaration: bool = True) -> str:
    """Return the decoded source. A decode error is raised here, as a parser would replace the byte or fail on it."""
    markup = input_file.read_text(is_markup=has_declaration)
    if error := find_decode_error(input_file.name, markup):
        raise PersonCorefError(error.message)
    return markup


def _make_record(input_file: InputFile, text: str) -> Record | RecordError:
    return validate_record(Record(input_file.name, text))
