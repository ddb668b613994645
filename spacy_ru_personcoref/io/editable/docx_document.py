"""Open a DOCX for editing: the paragraphs of every part, and each property, link and attribute."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from lxml import etree

from ...text.edits import Edit, apply_edits
from ..archives import get_local_name, open_zip, read_xml, write_zip
from ..docx import get_attribute, is_drop_cap, iter_cells
from ..input_file import InputFile
from .document import Document, EditOptions, Segment, SegmentType, iter_cell_segments
from .docx_runs import RunEditor, View, get_field_code_view, get_view_text, iter_text_views
from .docx_sanitizer import XML_SUFFIXES, Package, sanitize_package
from .docx_slots import Slot, find_identifiers, iter_slots

_MAX_COLUMN_SPAN = 63  # Word's limit on a table's columns


def open_docx(input_file: InputFile, options: EditOptions) -> Document:
    """Open the whole file as one passage."""
    archive = open_zip(input_file.read_bytes())
    names = dict.fromkeys(member.filename for member in archive.infolist() if not member.is_dir())
    package: Package = {
        name: read_xml(archive, name) if name.lower().endswith(XML_SUFFIXES) else archive.read(name) for name in names
    }
    package = sanitize_package(package, keep_pictures=options.keep_pictures) if options.sanitize else package
    ordered_names = sorted(package, key=lambda name: not name.lower().startswith("word/document"))
    xml_parts = {name: package[name] for name in ordered_names if not isinstance(package[name], bytes)}
    roots = list(xml_parts.values())
    paragraphs = list(_iter_paragraph_segments(roots))
    field_codes = [view for root in roots for view in map(get_field_code_view, root.iter("{*}p")) if view]
    identifiers = set().union(*map(find_identifiers, roots))
    slots: dict[Segment, list[Slot]] = defaultdict(list)  # a bookmark and the links to it must get the same edits
    for segment, slot in (item for name, root in xml_parts.items() for item in iter_slots(name, root, identifiers)):
        slots[segment].append(slot)

    def write(edits: Iterator[list[Edit]]) -> Iterator[bytes]:
        editor = RunEditor()
        for _, view in paragraphs:
            editor.add_edits(view, next(edits))
        code_edits, slot_edits = [next(edits) for _ in field_codes], {segment: next(edits) for segment in slots}
        renames = {
            segment.text.lower(): apply_edits(segment.text, changes)
            for segment, changes in slot_edits.items()
            if changes and segment.type is SegmentType.IDENTIFIER
        }
        for view, changes in zip(field_codes, code_edits, strict=True):
            editor.add_edits(view, _rename_references(get_view_text(view), changes, renames))
        editor.apply()
        for segment, changes in slot_edits.items():
            _write_slots(slots[segment], segment, changes, renames)
        yield _serialize_package(package)

    code_segments = [Segment(get_view_text(view), SegmentType.FIELD_CODE) for view in field_codes]
    return Document(".docx", [[*(segment for segment, _ in paragraphs), *code_segments, *slots]], write)


def _iter_paragraph_segments(roots: list[Any]) -> Iterator[tuple[Segment, View]]:
    cell_segments = _make_table_segments([table for root in roots for table in root.iter("{*}tbl")])
    drop_caps: list[Any] = []
    for paragraph in (paragraph for root in roots for paragraph in root.iter("{*}p")):
        if is_drop_cap(paragraph) and paragraph.getnext().tag == paragraph.tag:
            drop_caps.append(paragraph)
            continue
        template = cell_segments.get(next(paragraph.iterancestors("{*}tc"), None), Segment(""))
        for view in filter(None, iter_text_views([*drop_caps, paragraph])):
            yield template._replace(text=get_view_text(view)), view
        drop_caps = []


def _make_table_segments(tables: list[Any]) -> dict[Any, Segment]:
    """Map each `w:tc` element to a segment that has its address and its name column."""
    segments, row_count = {}, 0
    for table_index, table in enumerate(tables):
        rows = [row for row in table.iter("{*}tr") if next(row.iterancestors("{*}tbl")) is table]
        grid = [[element for cell in iter_cells(row) for element in _expand_span(cell)] for row in rows]
        texts = [[_get_cell_text(cell) for cell in cells] for cells in grid]
        for cells, row_segments in zip(grid, iter_cell_segments(texts, table_index, row_count + 1), strict=True):
            segments.update(
                {cell: segment for cell, segment in zip(cells, row_segments, strict=True) if cell is not None}
            )
        row_count += len(rows)
    return segments


def _expand_span(cell: Any) -> list[Any]:
    """Return the cell, and None for each further grid column that it spans."""
    span = cell.find("{*}tcPr/{*}gridSpan")
    value = "" if span is None else get_attribute(span, "val")
    return [cell, *[None] * (min(int(value), _MAX_COLUMN_SPAN) - 1 if value.isdecimal() else 0)]


def _get_cell_text(cell: Any) -> str:
    if cell is None or cell.find("{*}tbl") is not None:
        return ""
    return " ".join(get_view_text(next(iter_text_views([paragraph]))) for paragraph in cell.iter("{*}p")).strip()


def _rename_references(field_code: str, edits: list[Edit], renames: dict[str, str]) -> list[Edit]:
    """Return `edits`, with each reference to a renamed bookmark replaced by its new name instead."""
    if not renames:
        return edits
    old_names = "|".join(map(re.escape, sorted(renames, key=len, reverse=True)))
    pattern = re.compile(rf"(?i)(?<![\w/.@])(?:{old_names})(?![\w.@])")
    references = [
        Edit(*match.span(), renames.get(match[0].lower(), match[0])) for match in pattern.finditer(field_code)
    ]
    for reference in references:
        if any(edit.start < reference.start < edit.end or edit.start < reference.end < edit.end for edit in edits):
            return edits  # the word is a part of a longer name, so it is no reference
    other_edits = [edit for edit in edits if not any(start <= edit.start < end for start, end, _ in references)]
    return sorted(references + other_edits)


def _write_slots(slots: list[Slot], segment: Segment, edits: list[Edit], renames: dict[str, str]) -> None:
    for slot in slots:
        if get_local_name(slot.attribute) == "instr":
            slot.write(apply_edits(segment.text, _rename_references(segment.text, edits, renames)))
        elif segment.text.startswith("#") and (new_name := renames.get(unquote(segment.text[1:]).lower())):
            slot.write(f"#{new_name}")
        elif edits:
            slot.write(apply_edits(segment.text, edits))


def _serialize_package(package: Package) -> bytes:
    return write_zip((name, _serialize_part(part)) for name, part in package.items())


def _serialize_part(part: Any) -> bytes:
    if isinstance(part, bytes):
        return part
    return etree.tostring(part, xml_declaration=True, encoding="UTF-8", standalone=True)
