"""Decode bytes. An undecodable byte becomes a lone surrogate, so that `find_decode_error` can report its position."""

import io
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import suppress

import chardetng_py

from ..errors import MAX_CHARACTERS, PersonCorefError
from ..text.morph_analyzer import is_in_dictionary

MAX_BYTES = 7 * MAX_CHARACTERS  # JSON may spend six characters on a letter
_BLOCK_SIZE, _SAMPLE_SIZE = 1 << 18, 1 << 14
_UTF16_MARKS = (BOM_UTF16_LE, BOM_UTF16_BE)
_CYRILLIC_ENCODINGS = ("windows-1251", "KOI8-U", "IBM866", "ISO-8859-5")
_UTF8_CYRILLIC_WORD = re.compile(rb"(?:[\xd0\xd1][\x80-\xbf]){3}")
_NON_ASCII_BYTE = re.compile(rb"[\x80-\xff]")
_DECLARATION = re.compile(rb"""(?i)(?:<\?xml[^<>]*encoding|<meta[^<>]*charset)\s*=\s*["']?([\w-]+)""")
# MacCyrillic differs from Windows-1251 in the capitals and in «я» alone: «Петров» would be read as «Џетров».
_MAC_CYRILLIC_WORD = re.compile(r"[ЂЃѓ†‡‰ЉЊЌЋЏђљњќћџ][а-я]{2}|[а-я]{2}Я\b")
_CAPITALIZED_WORD = re.compile(r"\b[А-Я](?:[а-я]{2}|[А-Я]{2})")
_INVERTED_CASE_WORD = re.compile(r"\b[а-я][А-Я]{2}")


def check_encoding(encoding: str | None) -> None:
    """Raise PersonCorefError unless `encoding` is None or the name of a text encoding."""
    try:
        io.TextIOWrapper(io.BytesIO(), encoding or "utf-8")
    except LookupError as error:
        raise PersonCorefError(f"Unknown text encoding {encoding!r}.") from error


def decode_bytes(data: bytes, encoding: str | None = None, *, is_markup: bool = False) -> str:
    """Return the text of `data`, without a byte-order mark.

    encoding: Overrides detection.
    is_markup: Obey the encoding that an HTML or XML document declares, unless `data` is valid UTF-8.
    """
    return data.decode(encoding or _detect_encoding(data, is_markup), "surrogateescape").removeprefix("\ufeff")


def _detect_encoding(data: bytes, is_markup: bool = False) -> str:
    """Return "utf-8" also where no guess can be trusted, so that the caller reports a decode error."""
    if data.startswith(_UTF16_MARKS):
        return "utf-16"
    with suppress(UnicodeDecodeError):
        data.decode("utf-8")
        return "utf-8"
    if _UTF8_CYRILLIC_WORD.search(data):
        return "utf-8"
    if is_markup and (declared := _find_declared_encoding(data)):
        return declared
    first_byte = _NON_ASCII_BYTE.search(data)
    sample = data[first_byte.start() if first_byte else 0 :][:_SAMPLE_SIZE]
    guess = chardetng_py.detect(sample, tld=b"ru")
    return guess if guess in _CYRILLIC_ENCODINGS and _is_plausible_russian(sample.decode(guess, "replace")) else "utf-8"


def _find_declared_encoding(data: bytes) -> str | None:
    declaration = _DECLARATION.search(data, 0, _SAMPLE_SIZE)
    return find_declared_codec(declaration[1].decode()) if declaration else None


def find_declared_codec(charset: str) -> str | None:
    """Return the codec for a declared `charset`, or None if the encoding should be detected.

    A declared UTF is ignored, as detection confirms it unless an editor saved the page in another encoding.
    """
    encoding = charset.lower().removeprefix("x-")
    with suppress(PersonCorefError):
        check_encoding(encoding)
        return None if encoding.startswith(("utf", "us-ascii")) else encoding or None
    return None


def _is_plausible_russian(text: str) -> bool:
    """Reject the two wrong guesses that still give Cyrillic words, in which no name would be found.

    Windows-1251 and KOI8-R swap the letter case, so a short text in capitals can be misread as lower-case non-words,
    and «Чуб» as «вСА».
    """
    if len(_MAC_CYRILLIC_WORD.findall(text)) > len(text) // 2000:
        return False
    if len(_INVERTED_CASE_WORD.findall(text)) > len(_CAPITALIZED_WORD.findall(text)):
        return False
    words = [] if re.search("[А-Я]", text) else re.findall("[а-я]{3,}", text)[:50]
    return 3 * sum(map(is_in_dictionary, words)) >= len(words)


def read_all_bytes(file: io.BufferedIOBase) -> bytes:
    """Return the contents of `file`, or raise PersonCorefError if they exceed `MAX_BYTES`."""
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise PersonCorefError(f"the file is over the limit of {MAX_BYTES:,} bytes: split it into parts")
    return data


def read_lines(file: io.BufferedReader, encoding: str | None) -> Iterator[str]:
    """Yield the lines of `file` with their line ends, in constant memory. `encoding` overrides detection."""
    if encoding or file.peek(2).startswith(_UTF16_MARKS):  # a line end may take several bytes
        stream = io.TextIOWrapper(file, encoding or "utf-16", "surrogateescape", newline="")
        yield from iter(lambda: _check_line_length(stream.readline(MAX_BYTES)), "")
        return
    encoding = "utf-8"
    while block := file.read(_BLOCK_SIZE) + _check_line_length(file.readline(MAX_BYTES)):
        if encoding == "utf-8" or _UTF8_CYRILLIC_WORD.search(block):  # the last block may be too short for a guess
            encoding = _detect_encoding(block)
        yield from io.StringIO(decode_bytes(block, encoding), newline="")


def _check_line_length[Line: (bytes, str)](line: Line) -> Line:
    if len(line) == MAX_BYTES:
        raise PersonCorefError(f"a line exceeds the limit of {MAX_BYTES:,} bytes; stopped reading here")
    return line
