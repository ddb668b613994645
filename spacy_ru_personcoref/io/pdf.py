"""Read the text layer and the filled form fields of a PDF."""

import io
import logging
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..errors import MAX_CHARACTERS, PersonCorefError, make_missing_extra_error
from .page_breaks import join_pages
from .records import Record, RecordError, validate_record

_OCR_ADVICE = "run it through OCR first"
# A page is a scan if images cover this ratio of it, and its text has fewer letters than this.
_SCAN_THRESHOLDS = ((0.5, 400), (0.1, 10))  # a scan with a signature stamp; a smaller scan with a page number
_INVISIBLE_RENDERING_MODE = 3  # of the text that OCR lays over a scan
# A font without a Unicode map gives its Windows-1251 codes as Latin-1 letters: «Ïàðôåíîâ» for «Парфенов».
_MISDECODED_WORD = re.compile(r"(?<![A-Za-z])[À-ÿ¨¸]{3,}(?![A-Za-z])")
_ACCENTED_LATIN = re.compile(r"[A-Za-z][À-ÿ]|[À-ÿ][A-Za-z]")
_LATIN_1_TO_CYRILLIC = {code: bytes([code]).decode("cp1251") for code in [*range(0xC0, 0x100), 0xA8, 0xB8, 0xB9]}


class _Page(NamedTuple):
    text: str
    is_scan: bool


def read_pdf(name: str, data: bytes) -> Iterator[Record | RecordError]:
    """Yield the text of the file `name`, and then an error that lists its scanned pages, if it has any."""
    try:
        from pypdf import PdfReader
    except ImportError as error:
        raise make_missing_extra_error("PDF", "files") from error
    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it warns of every flaw that it repairs
    try:
        reader = PdfReader(io.BytesIO(data))
        needs_password = reader.is_encrypted and not reader.decrypt("")
        pages = [] if needs_password else list(_read_pages(reader))
        has_attachments = not needs_password and len(reader.attachments) > 0
    except Exception as error:  # a damaged PDF fails in many ways
        raise PersonCorefError(f"this is a PDF that can't be read: {error}") from error
    if needs_password:
        raise PersonCorefError("this PDF has a password: save it without one")
    if not any(page.text.strip() for page in pages if not page.is_scan):
        raise PersonCorefError(f"this PDF is a scan, with no text layer: {_OCR_ADVICE}")
    yield validate_record(Record(name, join_pages([page.text for page in pages]).strip()))
    if scans := [str(number) for number, page in enumerate(pages, start=1) if page.is_scan]:
        page_numbers = ", ".join(scans[:10]) + "…" * (len(scans) > 10)
        yield RecordError(name, f"some pages are pictures with no text layer ({page_numbers}): {_OCR_ADVICE}")
    if has_attachments:
        yield RecordError(name, "the PDF's attached files were not read: save them as separate files")


def _read_pages(reader: Any) -> Iterator[_Page]:
    character_count = 0
    for pdf_page in reader.pages:
        yield (page := _read_page(pdf_page))
        if (character_count := character_count + len(page.text)) > MAX_CHARACTERS:
            return


def _read_page(page: Any) -> _Page:
    image_area, has_ocr_text = 0.0, False

    def visit_operator(operator: bytes, operands: Any, matrix: list[float], _: Any) -> None:
        nonlocal image_area, has_ocr_text
        scale = abs(matrix[0] * matrix[3] - matrix[1] * matrix[2])  # an image is drawn in the unit square
        if operator == b"INLINE IMAGE":
            image_area += scale
        elif operator == b"Do":
            image_area += scale * _measure_images(page.get("/Resources"), operands[0])
        elif operator == b"Tr":
            has_ocr_text |= operands[0] == _INVISIBLE_RENDERING_MODE

    text = _repair_encoding(page.extract_text(visitor_operand_before=visit_operator).rstrip())
    if not text and not image_area and "/Contents" in page:  # extraction does not visit a page that has no font
        image_area = float("inf") if any(operator == b"Do" for _, operator in page.get_contents().operations) else 0.0
    coverage = image_area / (abs(page.mediabox.width * page.mediabox.height) or 1)
    letter_count = sum(map(str.isalpha, text))
    is_scan = any(coverage > ratio and letter_count < max_letters for ratio, max_letters in _SCAN_THRESHOLDS)
    return _Page("\n".join(filter(None, [text, *_iter_annotations(page)])), is_scan and not has_ocr_text)


def _measure_images(resources: Any, name: str) -> float:
    """Return the area of the XObject `name` in its own units, or 0 if it neither is nor holds an image."""
    xobject = _get_entry(_get_entry(resources, "/XObject"), name)
    if _get_entry(xobject, "/Subtype") == "/Image":
        return 1.0
    children = _get_entry(_get_entry(xobject, "/Resources"), "/XObject") or {}
    if not any(_get_entry(children[child], "/Subtype") == "/Image" for child in children):
        return 0.0
    left, bottom, right, top = map(float, xobject["/BBox"])
    return abs((right - left) * (top - bottom))


def _get_entry(dictionary: Any, name: str) -> Any:
    """Return an entry of a PDF dictionary, resolving references. A missing or null dictionary has no entries."""
    dictionary = None if dictionary is None else dictionary.get_object()
    return dictionary[name] if isinstance(dictionary, dict) and name in dictionary else None


def _iter_annotations(page: Any) -> Iterator[str]:
    """Yield the values of text and choice fields, and the text of typed notes and comments."""
    annotations = _get_entry(page, "/Annots")
    for annotation in annotations if isinstance(annotations, list) else ():
        subtype = _get_entry(annotation, "/Subtype")
        if subtype == "/Widget":
            value = _get_entry(annotation, "/V") or _get_entry(_get_entry(annotation, "/Parent"), "/V")
        else:
            value = None if subtype in ("/Link", "/Popup") else _get_entry(annotation, "/Contents")
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, str) and not item.startswith("/"):  # a PDF name is the state of a check box
                yield _repair_encoding(item.strip())


def _repair_encoding(text: str) -> str:
    is_misdecoded = len(_MISDECODED_WORD.findall(text)) > len(_ACCENTED_LATIN.findall(text)) / 2
    return text.translate(_LATIN_1_TO_CYRILLIC) if is_misdecoded else text
