"""Find the text of a DOCX outside its paragraphs: properties, links, attributes and custom XML."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from lxml import etree

from ...text.normalization import is_cyrillic
from ..archives import get_local_name
from ..columns import ACCOUNT_COLUMN, Evidence, classify_heading, is_name_value
from ..docx import get_attribute
from .document import Segment, SegmentType
from .docx_runs import FIELD_CODE_TAGS, TEXT_TAGS

ELEMENT_TEXT, ELEMENT_TAIL = "#text", "#tail"
_AUTHOR_FIELDS = frozenset("author creator lastModifiedBy Manager ed userName Last First Middle".split())
_TEXT_ATTRIBUTES = frozenset(
    "descr title alt string tooltip href src displayText text lastValue suggestedsigner suggestedsigner2 "
    "suggestedsigneremail".split()
)
_ELEMENTS_WITH_TEXT_VALUES = frozenset(  # their `name`, `val` or `value` is typed by the user
    "docPr cNvPr docVar alias tag default listItem listEntry helpText statusText tblCaption tblDescription attr "
    "property connectString query description mailSubject".split()
)
# Fonts («Times New Roman»), built-in styles and the package's structure.
_IGNORED_ELEMENTS = frozenset("rFonts font altName lsdException sym Default Override Relationship schemaRef".split())
_IGNORED_ATTRIBUTES = frozenset("typeface uri Ignorable Requires style type schemaLocation namespaceuri".split())
_NON_TEXT_ELEMENTS = frozenset(["Application", "align", *TEXT_TAGS, *FIELD_CODE_TAGS])
_OFFICE_PART = re.compile(r"(?i)word/(?!item)|docProps/|package/|\[Content_Types\]|.*\.rels$")
_WORD = re.compile(r"[^\W\d_]{2}|[^\W\d_]\.")
_NUMBER = re.compile(r"(?:\d\D{0,3}){4}")
_TEXT_PROPERTIES = frozenset("title subject description keywords category Company lpwstr".split())
_CAPITALIZED_WORD = re.compile(r"(?<![A-Za-z\d])[A-Z](?:[a-z]{2}|[A-Z]{3,}\b)|@|[a-z]{4}[._][a-z]|[a-z][._][a-z]{4}")


class Slot(NamedTuple):
    """An attribute or a text node of an XML element."""

    element: Any
    attribute: str  # or ELEMENT_TEXT or ELEMENT_TAIL

    def write(self, text: str) -> None:
        """Replace the contents of the attribute or the text node by `text`."""
        if self.attribute == ELEMENT_TEXT:
            self.element.text = text
        elif self.attribute == ELEMENT_TAIL:
            self.element.tail = text
        else:
            self.element.set(self.attribute, text)


def is_user_data(part_name: str, element: Any, attribute: str) -> bool:
    """Return True if the attribute holds free text, as opposed to a value that the file format defines."""
    name = get_local_name(attribute)
    if get_local_name(element.tag) in _ELEMENTS_WITH_TEXT_VALUES and name in ("name", "val", "value"):
        return True
    is_custom_xml = not _OFFICE_PART.match(part_name) and name not in _IGNORED_ATTRIBUTES
    return is_custom_xml or name in _AUTHOR_FIELDS or name in _TEXT_ATTRIBUTES


def find_identifiers(root: Any) -> set[str]:
    """Return the names of the bookmarks, form fields and styles that a part defines."""
    names = {get_attribute(element, "name") for element in root.iter("{*}bookmarkStart")}
    names |= {get_attribute(element, "val") for element in root.iterfind(".//{*}ffData/{*}name")}
    return (names | {get_attribute(element, "styleId") for element in root.iter("{*}style")}) - {""}


def iter_slots(part_name: str, root: Any, identifiers: set[str]) -> Iterator[tuple[Segment, Slot]]:
    """Yield each text node and attribute of a part that may hold a name or a personal number.

    identifiers: The result of `find_identifiers`.
    """
    for element in list(root.iter(etree.Element)):  # the list keeps each element's identity, which groups name parts
        tag, text = get_local_name(element.tag), element.text or ""
        is_in_paragraph = tag in _NON_TEXT_ELEMENTS and (
            tag != "t" or next(element.iterancestors("{*}p"), None) is not None
        )
        has_number = (tag in _TEXT_PROPERTIES or not _OFFICE_PART.match(part_name)) and _NUMBER.search(text)
        if not is_in_paragraph and (has_number or _WORD.search(text)) and text not in ("true", "false"):
            label = get_attribute(element.getparent(), "name") if tag == "lpwstr" else tag  # a custom property
            yield _make_text_segment(text, label, element.getparent()), Slot(element, ELEMENT_TEXT)
        if _WORD.search(element.tail or ""):
            yield Segment(element.tail), Slot(element, ELEMENT_TAIL)
        for attribute, value in element.items():
            is_user_number = _NUMBER.search(value) and is_user_data(part_name, element, attribute)
            if (is_user_number or _WORD.search(value) or value in identifiers) and (
                segment := _make_attribute_segment(part_name, element, attribute, value, identifiers)
            ):
                yield segment, Slot(element, attribute)


def _make_text_segment(text: str, label: str, parent: Any) -> Segment:
    column = ACCOUNT_COLUMN if label in _AUTHOR_FIELDS else classify_heading(label)
    if column is None or not is_name_value(text, column):
        return Segment(text, headings=(label,))
    return Segment(text, name_column=column, record=id(parent) if column.evidence is Evidence.EXPLICIT else 0)


def _make_attribute_segment(
    part_name: str, element: Any, attribute: str, value: str, identifiers: set[str]
) -> Segment | None:
    tag, name = get_local_name(element.tag), get_local_name(attribute)
    if tag == "Relationship" and name == "Target":
        return Segment(value, SegmentType.URL) if element.get("TargetMode") == "External" or value[0] == "#" else None
    if name == "instr":
        return Segment(value, SegmentType.FIELD_CODE)
    if tag in _IGNORED_ELEMENTS or name in _IGNORED_ATTRIBUTES:
        return None
    if is_user_data(part_name, element, attribute):
        is_office_attribute = _OFFICE_PART.match(part_name) and name not in _AUTHOR_FIELDS
        return Segment(value) if is_office_attribute else _make_text_segment(value, name, element)
    if value in identifiers or name == "anchor":
        return Segment(value, SegmentType.IDENTIFIER)
    return Segment(value, SegmentType.MARKUP) if is_cyrillic(value) or _CAPITALIZED_WORD.search(value) else None
