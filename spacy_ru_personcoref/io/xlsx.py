"""Read the cells of an XLSX workbook as strings."""

import io
import re
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple
from zipfile import ZIP_STORED, ZipFile

from lxml import etree

from ..errors import PersonCorefError, make_missing_extra_error
from .archives import get_local_name, open_zip, write_zip

# openpyxl knows only the transitional namespaces, and reads a Strict Open XML workbook as empty.
_STRICT_NAMESPACES = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": b"http://schemas.openxmlformats.org/spreadsheetml/2006/main",
    b"http://purl.oclc.org/ooxml/officeDocument/": b"http://schemas.openxmlformats.org/officeDocument/2006/",
}
_CHARACTER_ESCAPE = re.compile(r"_x(00[01][\dA-Fa-f]|005[Ff])_")
_HIDDEN_OR_FORMULA = re.compile(rb"hidden=.[1t]|<(?:\w+:)?f[ >/]")
_FORMAT_TOKEN = re.compile(r'"([^"]*)"|\\(.)|\[[^\]]*\]|[_*].|(.)')
_FORMAT_CONDITION = re.compile(r"\[<=(\d+)\]")  # Excel's phone format has a short and a long section
_NOTES_PART = re.compile(r"xl/(?:threaded)?comments")
_SHAPE_TEXT = re.compile(rb"<a:t>[^<]")
_MAX_COLUMN = 16_384


class Sheet(NamedTuple):
    """A worksheet, whose rows are read lazily."""

    title: str
    rows: Iterator[list[str]]
    omissions: list[str]  # a message for each kind of content that `rows` lacks


class _SheetFlags(NamedTuple):
    hidden_rows: set[int]  # counted from 1, as are the columns
    hidden_columns: set[int]
    uncached_formulas: list[str]  # cell references


def read_sheets(data: bytes, *, visible_only: bool = False) -> Iterator[Sheet]:
    """Yield the worksheets of the workbook `data`.

    visible_only: Omit hidden sheets, rows and columns, and list them and any notes or text boxes in `Sheet.omissions`.
    """
    try:
        from openpyxl import load_workbook
    except ImportError as error:
        raise make_missing_extra_error("XLSX", "files") from error
    archive = ZipFile(package := io.BytesIO(_normalize_package(open_zip(data))))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            workbook = load_workbook(io.BytesIO(package.getvalue()), read_only=True, data_only=True)
        declared_count = len(etree.fromstring(archive.read("xl/workbook.xml")).findall(".//{*}sheet"))
    except Exception as error:  # a damaged workbook fails in many ways
        raise PersonCorefError(f"this is not a readable XLSX workbook: {error}") from error
    if len(workbook.sheetnames) < declared_count:
        raise PersonCorefError(
            "the workbook is damaged: a sheet is missing. Open it in a spreadsheet and save it again"
        )
    if visible_only and any(map(_NOTES_PART.match, archive.namelist())):
        yield Sheet("", iter([]), ["the cells' notes were omitted: copy them into cells to keep them"])
    if visible_only and any(
        _SHAPE_TEXT.search(archive.read(name)) for name in archive.namelist() if name.startswith("xl/drawings/")
    ):
        yield Sheet("", iter([]), ["the text boxes were omitted: copy their text into cells to keep it"])
    workbook._date_formats = set()  # openpyxl would turn a phone number in a date column into "#VALUE!"
    for sheet_number, worksheet in enumerate(workbook.worksheets, start=1):
        if visible_only and worksheet.sheet_state != "visible":
            message = f"sheet {sheet_number} is hidden and was omitted: unhide it to keep it"
            yield Sheet(worksheet.title, iter([]), [message])
            continue
        flags = _scan_sheet(archive.read(worksheet._worksheet_path))
        if not visible_only:
            flags = flags._replace(hidden_rows=set(), hidden_columns=set())
        omissions = list(_describe_omissions(flags, sheet_number))
        yield Sheet(worksheet.title, _iter_rows(worksheet, flags, sheet_number), omissions)


def _normalize_package(archive: ZipFile) -> bytes:
    """Rewrite the valid packages that openpyxl misreads: part names in another letter case, and strict namespaces."""

    def normalize_part(name: str) -> tuple[str, bytes]:
        data = archive.read(name)
        if b"http://purl.oclc.org/ooxml/" in data:
            for strict, transitional in _STRICT_NAMESPACES.items():
                data = data.replace(strict, transitional)
        if name.lower().endswith(".rels") or name.lower() == "[content_types].xml":
            data = re.sub(rb"""(?:(?<=Target=)|(?<=PartName=))(["']).*?\1""", lambda match: match[0].lower(), data)
        return "[Content_Types].xml" if name.lower() == "[content_types].xml" else name.lower(), data

    names = {name.lower(): name for name in archive.namelist() if name.lower().endswith((".xml", ".rels"))}
    return write_zip(map(normalize_part, names.values()), ZIP_STORED)


def _scan_sheet(xml: bytes) -> _SheetFlags:
    """Return the hidden rows and columns and the uncached formulas, which openpyxl's streaming reader omits."""
    flags = _SheetFlags(set(), set(), [])
    if not _HIDDEN_OR_FORMULA.search(xml):
        return flags
    row_number = 0
    for _, element in etree.iterparse(io.BytesIO(xml), tag=("{*}col", "{*}row"), resolve_entities=False):
        is_hidden = element.get("hidden") in ("1", "true")
        if get_local_name(element.tag) == "col":
            first, last = (min(_get_int_attribute(element, name, 0), _MAX_COLUMN) for name in ("min", "max"))
            flags.hidden_columns.update(range(first, last + 1) if is_hidden else ())
            continue
        row_number = _get_int_attribute(element, "r", row_number + 1)
        if is_hidden:
            flags.hidden_rows.add(row_number)
        for cell in (formula.getparent() for formula in element.iter("{*}f")):
            value = cell.findtext("{*}v")
            if value is None or (not value and cell.get("t") != "str"):
                flags.uncached_formulas.append(cell.get("r") or f"row {row_number}")
        element.clear()
    return flags


def _get_int_attribute(element: Any, attribute: str, default: int) -> int:
    value = element.get(attribute, "")
    return int(value) if value.isdecimal() else default


def _describe_omissions(flags: _SheetFlags, sheet_number: int) -> Iterator[str]:
    if formulas := flags.uncached_formulas:
        yield (
            f"sheet {sheet_number} has formulas with no saved value ({', '.join(formulas[:5])}"
            f"{', …' * (len(formulas) > 5)}): open the workbook in a spreadsheet and save it again"
        )
    for indexes, noun in ((flags.hidden_rows, "rows"), (flags.hidden_columns, "columns")):
        if indexes:
            yield f"sheet {sheet_number} has hidden {noun}, which were omitted: unhide them to keep them"


def _iter_rows(worksheet: Any, flags: _SheetFlags, sheet_number: int) -> Iterator[list[str]]:
    worksheet.reset_dimensions()  # some programs state them wrongly
    try:
        for row_number, cells in enumerate(worksheet.iter_rows(), start=1):
            numbered_cells = enumerate(() if row_number in flags.hidden_rows else cells, start=1)
            yield [_format_cell(cell) for column, cell in numbered_cells if column not in flags.hidden_columns]
    except Exception as error:
        raise PersonCorefError(f"sheet {sheet_number} is damaged: {error}") from error


def _format_cell(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case str():
            return _CHARACTER_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), value)
        case bool():
            return str(value).upper()
        case int() | float():
            return _format_date(cell) or format_number(value, cell.number_format or "General")
    return str(value).removesuffix(" 00:00:00")


def _format_date(cell: Any) -> str | None:
    """Return the date, time or duration in a numeric cell, or None if its format or its value is none of those."""
    from openpyxl.styles.numbers import is_date_format, is_timedelta_format
    from openpyxl.utils.datetime import from_excel

    if cell.number_format == "General" or not is_date_format(cell.number_format):
        return None
    try:
        date = from_excel(cell.value, cell.parent.parent.epoch, timedelta=is_timedelta_format(cell.number_format))
    except OverflowError, ValueError:
        return None
    return str(date).removesuffix(" 00:00:00")


def format_number(value: float, number_format: str) -> str:
    """Return `value` with the leading zeros, separators or percent sign of an identifier's or a ratio's format.

    Rounding, thousands separators and currency signs are not applied, so no digit is lost.
    """
    section, *other_sections = number_format.split(";")
    if other_sections and (condition := _FORMAT_CONDITION.search(section)) and value > int(condition[1]):
        section = other_sections[0]
    tokens = _FORMAT_TOKEN.findall(section)
    symbols = "".join(symbol for _, _, symbol in tokens)
    if "%" in symbols:
        return f"{value * 100:.15g}%"
    if not float(value).is_integer():
        return f"{value:.15g}"
    if value < 0 or not re.fullmatch(r"[-+()\d# ]*[0#][-+()\d# ]*", symbols):
        return str(int(value))
    digits, parts = list(str(int(value))), []
    placeholder_count = symbols.count("0") + symbols.count("#")
    for quoted, escaped, symbol in reversed(tokens):
        if symbol not in ("0", "#"):
            parts.append(quoted or escaped or symbol)
            continue
        placeholder_count -= 1
        taken = digits[-1:] if placeholder_count else digits[:]  # the first placeholder takes all remaining digits
        del digits[len(digits) - len(taken) :]
        parts.append("".join(taken) or symbol.strip("#"))
    return "".join(reversed(parts)).strip()
