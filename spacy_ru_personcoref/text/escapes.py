"""Decode the escapes inside a text, such as `\\u0418`, `&#1048;` and `%D0%98`, and map offsets back to the source."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter
from urllib.parse import unquote_to_bytes

from .edits import Edit, apply_edits, reverse_edits

BLOB_MARKER = "removed"
# JSON inside a JSON string doubles the backslashes. `\n` before a lower-case Latin letter may be a Windows path.
_ESCAPE = re.compile(
    r"(?<!\\)\\{1,8}+(?:u(?P<code>(?![dD][89a-fA-F])[\da-fA-F]{4})|(?P<control>[nrt])(?![a-z]))"
    r"|(?P<entity>&(?:#\d{2,5}|#[xX][\da-fA-F]{2,4}|nbsp|shy);)"
    r"|(?P<percent>(?:%[89a-fA-F][\da-fA-F]){2,}+)|%20"
)
_BLOB = re.compile(
    r"(?<=;base64,)[A-Za-z0-9+/]{16,}+(?:\r?\n[A-Za-z0-9+/]{16,}+)*+=*"
    r"|(?<![A-Za-z0-9+/])(?:(?:[A-Za-z0-9+/]{60,}+\r?\n){3,}+[A-Za-z0-9+/]*+|[A-Za-z0-9+/]{200,}+)=*"
)
_BLOB_HINT = re.compile(r"[A-Za-z0-9+/]{60}")
_CONTROL_CHARACTERS = {"n": "\n", "r": "\r", "t": "\t"}


def is_encoded_data(run: str) -> bool:
    """Return True if a run of ASCII letters and digits is Base64 or hexadecimal data, and not a camelCase phrase."""
    if re.fullmatch(r"[\da-fA-F]{24,}", run):
        return not run.isdecimal()
    classes = [0 if character.islower() else 1 if character.isupper() else 2 for character in run[:400]]
    return 5 * sum(previous != current for previous, current in pairwise(classes)) > 2 * len(classes)


class DecodedText:
    """A text with its escapes decoded and its Base64 data replaced by `BLOB_MARKER`.

    text: The decoded text.
    blobs: The edits that remove the Base64 data from the source.
    """

    def __init__(self, source: str) -> None:
        self.source = source
        self.blobs = list(find_blobs(source))
        self._edits = sorted([*self.blobs, *_find_escapes(source, self.blobs)])
        self._reverse_edits = reverse_edits(source, self._edits)
        self.text = apply_edits(source, self._edits)

    @property
    def decoded_spans(self) -> list[tuple[int, int]]:
        """The offsets in `text` of each decoded character and each blob marker."""
        return [(edit.start, edit.end) for edit in self._reverse_edits]

    def to_decoded_offset(self, source_offset: int) -> int:
        """Return the offset in `text` that corresponds to `source_offset`."""
        return _map_offset(source_offset, self._edits, self._reverse_edits)

    def to_source_edit(self, edit: Edit) -> Edit:
        """Map an edit of `text` to the source. A line end or a space that was escaped there is escaped again."""
        if not self._edits:
            return edit
        offsets = edit.start, edit.end
        first, last = (bisect_right(self._reverse_edits, offset, key=attrgetter("end")) for offset in offsets)
        pairs = zip(self._edits[first:last], self._reverse_edits[first:last], strict=True)
        escapes = {ord(decoded.text): escaped.text for decoded, escaped in pairs if decoded.text.isspace()}
        start, end = (_map_offset(offset, self._reverse_edits, self._edits) for offset in offsets)
        return Edit(start, end, edit.text.translate(escapes))


def _map_offset(offset: int, edits: list[Edit], counterparts: list[Edit]) -> int:
    """Map an offset across `edits`. One inside an edit goes to the start of its counterpart."""
    index = bisect_right(edits, offset, key=lambda edit: edit.start) - 1
    if index < 0:
        return offset
    edit, counterpart = edits[index], counterparts[index]
    return counterpart.start if offset < edit.end else counterpart.end + offset - edit.end


def find_blobs(text: str) -> Iterator[Edit]:
    """Yield an edit that replaces each long run of Base64 data in `text` by `BLOB_MARKER`."""
    for match in _BLOB.finditer(text) if ";base64," in text or _BLOB_HINT.search(text) else ():
        if text.endswith(";base64,", 0, match.start()) or is_encoded_data(match[0]):
            yield Edit(*match.span(), BLOB_MARKER)


def _find_escapes(text: str, blobs: list[Edit]) -> Iterator[Edit]:
    if "\\" not in text and "&" not in text and "%" not in text:
        return
    blob_starts = [blob.start for blob in blobs]
    for match in _ESCAPE.finditer(text):
        if (index := bisect_right(blob_starts, match.end() - 1) - 1) >= 0 and match.start() < blobs[index].end:
            continue
        if match["percent"]:
            yield from _decode_percent_run(match[0], match.start())
        elif match["code"]:
            yield Edit(*match.span(), chr(int(match["code"], 16)))
        elif character := _CONTROL_CHARACTERS.get(match["control"]) or html.unescape(match["entity"] or " "):
            yield Edit(*match.span(), character)


def _decode_percent_run(run: str, start: int) -> Iterator[Edit]:
    """Yield an edit for each character of `run`. The fallback is Windows-1251, which older Russian sites use."""
    data, encoding = unquote_to_bytes(run), "utf-8"
    try:
        characters = data.decode(encoding)
    except UnicodeDecodeError:
        characters = data.decode(encoding := "cp1251", "replace")
    for character in characters:
        end = start + len("%00") * len(character.encode(encoding, "replace"))
        yield Edit(start, end, character)
        start = end
