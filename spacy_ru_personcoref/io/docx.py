"""Read the text of a DOCX. python-docx would omit its footnotes, text boxes, form fields and tracked insertions."""

import email
import email.policy
import posixpath
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from ..errors import PersonCorefError
from .archives import ZIP_SIGNATURE, get_local_name, open_zip, read_xml
from .encoding import decode_bytes

# Empty elements that stand for one character. That of `sym` is in its attributes.
CHARACTER_TAGS = {
    "tab": "\t",
    "ptab": "\t",
    "br": "\n",
    "cr": "\n",
    "noBreakHyphen": "-",
    "softHyphen": "\u00ad",
    "sym": "",
}
DELETED_TAGS = ("del", "moveFrom")
_STORIES = ("header", "document", "diagrams/data", "footnotes", "endnotes", "footer", "comments")
_STORY_PART = re.compile(rf"word/({'|'.join(_STORIES)})\d*\.xml", re.IGNORECASE)
_SYMBOL_FONT_OFFSET = 0xF000
_SYMBOL_FONT_CHARACTERS = {0x2D: "-", 0xBE: "—", 0xB7: "•", 0xBC: "…", 0xA2: "'", 0xB2: '"', 0xB0: "°"}


def has_docx_parts(members: list[str]) -> bool:
    """Return True if the ZIP member names `members` include the main part of a DOCX."""
    return any(re.fullmatch(r"word/document\d*\.xml", name, re.IGNORECASE) for name in members)


def read_docx(archive: ZipFile) -> str:
    """Return the text with all changes accepted: a paragraph or a table row on each line, with tabs between cells."""
    matches = filter(None, map(_STORY_PART.fullmatch, archive.namelist()))
    part_names = [match[0] for match in sorted(matches, key=lambda match: (_STORIES.index(match[1].lower()), match[0]))]
    texts = ("\n".join(_iter_lines(read_xml(archive, name), archive, name)).strip("\n") for name in part_names)
    return "\n\n".join(dict.fromkeys(filter(str.strip, texts)))


def _iter_lines(element: Any, archive: ZipFile, part_name: str) -> Iterator[str]:
    drop_cap = ""
    for child in _iter_displayed_children(element):
        tag = get_local_name(child.tag)
        if tag == "tr":
            yield "\t".join(
                " ".join(" ".join(_iter_lines(cell, archive, part_name)).split("\n")) for cell in iter_cells(child)
            )
        elif tag == "altChunk":
            yield _read_imported_part(archive, part_name, child)
        elif tag not in DELETED_TAGS:
            if tag == "p":
                text = drop_cap + "".join(map(get_leaf_text, iter_leaves(child, DELETED_TAGS)))
                drop_cap = text if is_drop_cap(child) else ""
                yield from [] if drop_cap else [text]
            yield from _iter_lines(child, archive, part_name)


def _iter_displayed_children(element: Any) -> Iterator[Any]:
    """Yield the children. Those of `mc:AlternateContent` repeat each other, so yield only the first that has text."""
    if get_local_name(element.tag) != "AlternateContent":
        return iter(element)
    return iter([branch for branch in element if next(branch.iter("{*}t", "{*}delText"), None) is not None][:1])


def iter_cells(row: Any) -> Iterator[Any]:
    """Yield the cells of a table row, including those inside content controls and custom XML."""
    for child in row:
        yield from [child] if get_local_name(child.tag) == "tc" else iter_cells(child)


def is_drop_cap(paragraph: Any) -> bool:
    """Return True if `paragraph` holds only the enlarged first letter of the next paragraph."""
    frame = paragraph.find("{*}pPr/{*}framePr")
    has_drop_cap_frame = frame is not None and get_attribute(frame, "dropCap") in ("drop", "margin")
    return has_drop_cap_frame and paragraph.getnext() is not None


def iter_leaves(
    paragraph: Any,
    skipped_tags: tuple[str, ...] = (),
    text_tags: tuple[str, ...] = ("t",),
    *,
    all_branches: bool = False,
) -> Iterator[Any]:
    """Yield the elements that hold the characters of `paragraph`, without those of a text box inside it.

    skipped_tags: Elements whose contents are omitted.
    text_tags: Elements whose text is yielded.
    all_branches: Include the branches of `mc:AlternateContent` that are not displayed.
    """
    for child in paragraph if all_branches else _iter_displayed_children(paragraph):
        tag = get_local_name(child.tag)
        if tag in text_tags or tag in CHARACTER_TAGS:
            yield child
        elif tag not in ("p", "pPr", "rPr", *skipped_tags):
            yield from iter_leaves(child, skipped_tags, text_tags, all_branches=all_branches)


def get_leaf_text(leaf: Any) -> str:
    """Return the characters of an element from `iter_leaves`."""
    tag = get_local_name(leaf.tag)
    return _read_symbol(leaf) if tag == "sym" else CHARACTER_TAGS.get(tag) or leaf.text or ""


def _read_symbol(symbol: Any) -> str:
    """Return the character of a `sym` element.

    A code above U+F000 is an 8-bit code of the font: a dingbat, a Symbol character or a Windows-1251 one.
    """
    digits, font = get_attribute(symbol, "char"), get_attribute(symbol, "font").lower()
    code = int(digits, 16) if re.fullmatch(r"[\dA-Fa-f]{2,4}", digits) else ord(" ")
    byte = code - _SYMBOL_FONT_OFFSET if code > 0xFF else code
    if not 0 <= byte <= 0xFF:
        return chr(code).encode("utf-8", "replace").decode()
    if font == "symbol":
        return _SYMBOL_FONT_CHARACTERS.get(byte) or (chr(byte) if 0x20 <= byte < 0x40 else "•")
    return "•" if "dings" in font else bytes([byte]).decode("cp1251", "replace")


def get_attribute(element: Any, local_name: str) -> str:
    """Return the attribute `local_name` in any namespace, or ""."""
    return next((value for name, value in element.items() if get_local_name(name) == local_name), "")


def get_relationships_part(part_name: str) -> str:
    """Return the name of the part that lists the relationships of `part_name`."""
    directory, file_name = posixpath.split(part_name)
    return posixpath.join(directory, "_rels", f"{file_name}.rels")


def resolve_target(part_name: str, target: str) -> str:
    """Return the name of the part that a relationship of `part_name` points to."""
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(part_name), unquote(target))).lstrip("/")


def _read_imported_part(archive: ZipFile, part_name: str, reference: Any) -> str:
    """Return the text of an `altChunk`: a DOCX, HTML, MHTML or text file that Word merges in when it opens the file."""
    from .html import read_html

    targets = {item.get("Id"): item.get("Target", "") for item in read_xml(archive, get_relationships_part(part_name))}
    expected_name = resolve_target(part_name, targets.get(get_attribute(reference, "id"), "")).lower()
    name = next((name for name in archive.namelist() if unquote(name).lower() == expected_name), "")
    data = archive.read(name) if name else b""
    if data.startswith(ZIP_SIGNATURE):
        return read_docx(open_zip(data))
    if re.match(rb"\s*(?:MIME-Version|Content-Type|From):", data, re.IGNORECASE):
        parts: Any = email.message_from_bytes(data, policy=email.policy.default).walk()
        data = b"".join(part.get_payload(decode=True) for part in parts if part.get_content_type() == "text/html")
    if expected_name.endswith(".txt"):
        return decode_bytes(data)
    markup = decode_bytes(data, is_markup=True)
    if not re.match(r"\s*<", markup) and not expected_name.endswith((".htm", ".html")):
        raise PersonCorefError("the DOCX imports a part that can't be read, such as RTF: open it in Word and save it")
    return read_html(markup)
