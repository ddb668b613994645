"""Remove from a DOCX package whatever may hold a name but can't be read, or refuse the package."""

import posixpath
import re
from collections.abc import Iterator
from itertools import count
from typing import Any
from urllib.parse import unquote

from lxml import etree

from ...errors import PersonCorefError
from ...text.escapes import is_encoded_data
from ..archives import get_local_name
from ..docx import get_relationships_part, resolve_target
from .docx_runs import FIELD_CODE_TAGS, TEXT_TAGS
from .docx_slots import is_user_data

# Maps a part's name to its root element, or to its bytes if it is not XML.
type Package = dict[str, Any]

XML_SUFFIXES = (".xml", ".rels", ".vml", ".psmdcp")
_CONTENT_TYPES = "[Content_Types].xml"
# Word opens a document without its first page's picture, its printer's settings and its embedded fonts.
_DISPENSABLE_PART = re.compile(r"(?i)docProps/thumbnail\.\w+|.*printerSettings[^/]*\.bin|.*\.(?:odttf|ttf|otf|fntdata)")
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".emf", ".wmf", ".svg", ".wdp", ".webp")
_OPAQUE_TAGS = ("{*}altChunk", "{*}binData", "{*}fldData", "{*}ink")
# `gfxdata` and `equationxml` repeat a drawing in encoded form; the rest identify a reviewer.
_CLEARED_ATTRIBUTES = frozenset(["initials", "userId", "contact", "gfxdata", "equationxml"])
_ENCODED_RUN = re.compile(r"[A-Za-z0-9+/]{16,}+(?:[\s_-]{1,2}[A-Za-z0-9+/]{16,}+)*+[A-Za-z0-9+/_-]*+=*")
_STANDARD_NAME = re.compile(
    r"(?i)(?:[a-z]|[\da-f]*\d[\da-f]*|word|docProps|customXml|_rels|package|services|metadata|core-properties|media|"
    r"theme|glossary|charts|diagrams|drawings|embeddings|activeX|webextensions|docMetadata|_xmlsignatures|app|core|"
    r"custom|item|itemProps|document|styles?|stylesWithEffects|settings|webSettings|fontTable|numbering|header|footer|"
    r"footnotes|endnotes|comments(?:Extended|Extensible|Ids)?|people|image|hdphoto|chart|colors|data|layout|drawing|"
    r"quickStyle|themeOverride|vmlDrawing|oleObject|vbaProject|afchunk|LabelInfo|taskpanes|webextension)\d*"
)


def sanitize_package(package: Package, *, keep_pictures: bool) -> Package:
    """Return `package` without its opaque data, and with generic names for its parts. XML parts change in place.

    RAISES PersonCorefError: A part can be neither read nor dropped.
    """
    dropped_names = set(filter(_DISPENSABLE_PART.fullmatch, package))
    package = {name: part for name, part in package.items() if name not in dropped_names}
    for name, part in package.items():
        _check_part(name, part, keep_pictures)
    new_names = _choose_part_names(package)
    _update_references(package, new_names | dict.fromkeys(dropped_names))
    package = {new_names.get(name, name): part for name, part in package.items()}
    for name, part in package.items():
        if not isinstance(part, bytes):
            _clear_encoded_data(name, part)
    return package


def _check_part(name: str, part: Any, keep_pictures: bool) -> None:
    label = name if _is_standard_name(name) else f"*{posixpath.splitext(name)[1][:5]}"  # its name may be a person's
    if name.lower().endswith(_PICTURE_SUFFIXES):
        if not keep_pictures:
            raise PersonCorefError(
                f"a name in a picture can't be hidden ({label}): remove the pictures, or check them and give "
                "--keep-pictures"
            )
    elif name.startswith("_xmlsignatures/") or isinstance(part, bytes):
        raise PersonCorefError(f"names can't be hidden in the embedded part {label}: remove it, and save again")
    elif next(part.iter(*_OPAQUE_TAGS), None) is not None:
        raise PersonCorefError(f"names can't be hidden in the encoded data of {label}: remove it, and save again")


def _is_standard_name(name: str) -> bool:
    return all(map(_STANDARD_NAME.fullmatch, posixpath.splitext(name)[0].split("/")))


def _choose_part_names(package: Package) -> dict[str, str]:
    """Return a generic name for each part that has another, and for that part's relationships."""
    new_names, numbers = {}, count(1)
    used_names = set(map(str.lower, package))
    for name, part in package.items():
        if name != _CONTENT_TYPES and not name.endswith(".rels") and not _is_standard_name(name):
            stem = "word/media/image" if isinstance(part, bytes) else "word/item"
            candidates = (f"{stem}{number}{posixpath.splitext(name)[1]}" for number in numbers)
            new_names[name] = next(candidate for candidate in candidates if candidate.lower() not in used_names)
            new_names[get_relationships_part(name)] = get_relationships_part(new_names[name])
    return new_names


def _update_references(package: Package, new_names: dict[str, str | None]) -> None:
    """Point relationships and content types to the renamed parts, and remove those of parts that map to None."""
    by_lowercase_name = {unquote(name).lower(): new_name for name, new_name in new_names.items()}
    for owner, element, attribute in list(_iter_references(package)):
        target = resolve_target(owner, element.get(attribute))
        if target.lower() not in by_lowercase_name and owner not in new_names:
            continue
        if new_target := by_lowercase_name.get(target.lower(), target):
            directory = posixpath.dirname(new_names.get(owner) or owner) or "."
            element.set(
                attribute, f"/{new_target}" if attribute == "PartName" else posixpath.relpath(new_target, directory)
            )
            continue
        element.getparent().remove(element)
        if owner in package:
            for referrer in package[owner].xpath(
                "//*[@*[local-name()='id' and contains(namespace-uri(), 'relationships')]=$id]",
                id=element.get("Id", ""),
            ):
                referrer.getparent().remove(referrer)


def _iter_references(package: Package) -> Iterator[tuple[str, Any, str]]:
    """Yield the owner part, the element and the attribute of each reference to a part."""
    for name, part in package.items():
        if name == _CONTENT_TYPES:
            yield from (("", element, "PartName") for element in part if element.get("PartName"))
        elif name.endswith(".rels"):
            directory, file_name = posixpath.split(name)
            owner = posixpath.join(posixpath.dirname(directory), file_name.removesuffix(".rels"))
            for element in part:
                if element.get("TargetMode") != "External" and not element.get("Target", "#").startswith("#"):
                    yield owner, element, "Target"


def _clear_encoded_data(part_name: str, root: Any) -> None:
    """Remove Base64 and hexadecimal data, in which Google Docs and citation managers keep a copy of the text."""
    etree.strip_elements(root, etree.Entity, with_tail=False)
    for element in root.iter(etree.Element):
        if len(element.text or "") >= 16 and get_local_name(element.tag) not in (*TEXT_TAGS, *FIELD_CODE_TAGS):
            element.text = _remove_encoded_runs(element.text)
        for attribute, value in element.items():
            if get_local_name(attribute) in _CLEARED_ATTRIBUTES:
                element.set(attribute, "")
            elif len(value) >= 16 and is_user_data(part_name, element, attribute):
                element.set(attribute, _remove_encoded_runs(value))


def _remove_encoded_runs(text: str) -> str:
    return text if "://" in text[:20] else _ENCODED_RUN.sub(lambda run: "" if is_encoded_data(run[0]) else run[0], text)
