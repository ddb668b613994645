"""Extract the text of FB2 and EPUB books."""

import posixpath
import re
from html import escape, unescape
from urllib.parse import unquote
from zipfile import ZipFile

from ..errors import PersonCorefError
from .archives import get_local_name, parse_xml, read_xml
from .encoding import decode_bytes
from .html import read_html

_FB2_LINE_TAGS = ("{*}p", "{*}v", "{*}subtitle", "{*}text-author", "{*}td", "{*}th", "{*}date")
# Converters leave HTML's entities, bare ampersands and control characters, which XML forbids.
_UNESCAPED_AMPERSAND = re.compile(
    r"(?s)<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)(\w+;)?"
)
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#0*(?:[12]?\d|3[01]);|&#x0*1?[\da-fA-F];")


def read_fb2(xml: str) -> str:
    """Return the body and the notes, with a paragraph on each line. The catalog metadata is omitted."""
    xml = _CONTROL_CHARACTER.sub(" ", xml).lstrip()
    xml = _UNESCAPED_AMPERSAND.sub(lambda match: escape(unescape(match[0])) if match[0][0] == "&" else match[0], xml)
    root = parse_xml(xml.encode(), "utf-8")
    if get_local_name(root.tag) != "FictionBook":
        raise PersonCorefError("the XML has no FB2 book: its root element must be FictionBook")
    for link in root.iter("{*}a"):
        if link.get("type") == "note" and (link.text or "")[:1].isalnum():  # or its label would join the preceding word
            link.text = f"[{link.text}]"
    lines = (
        line for body in root.iterfind("{*}body") for line in body.iter(*_FB2_LINE_TAGS) if line.find("{*}p") is None
    )
    return "\n".join(filter(None, (" ".join("".join(line.itertext()).split()) for line in lines)))


def read_epub(archive: ZipFile) -> str:
    """Return the text of the chapters, in reading order."""
    rootfile = read_xml(archive, "META-INF/container.xml").find(".//{*}rootfile")
    package_path = "" if rootfile is None else rootfile.get("full-path", "")
    package, members = read_xml(archive, package_path), set(archive.namelist())
    hrefs = {item.get("id"): unquote(item.get("href", "")) for item in package.iter("{*}item")}
    chapters = [
        posixpath.normpath(posixpath.join(posixpath.dirname(package_path), hrefs.get(reference.get("idref"), "")))
        for reference in package.iter("{*}itemref")
    ]
    if "META-INF/encryption.xml" in members:
        encrypted = read_xml(archive, "META-INF/encryption.xml").iter("{*}CipherReference")
        if not {unquote(reference.get("URI", "")) for reference in encrypted}.isdisjoint(chapters):
            raise PersonCorefError("this EPUB is copy-protected")
    if missing := [chapter for chapter in chapters if chapter not in members]:
        raise PersonCorefError(f"this EPUB is damaged: its chapter {missing[0]} is missing")
    return "\n\n".join(
        filter(None, (read_html(decode_bytes(archive.read(chapter), is_markup=True)) for chapter in chapters))
    )
