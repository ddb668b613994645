"""Find the markup of WebVTT and SRT subtitles in a text, so that it is neither a speaker label nor speech."""

import re

from .tokens import Tokens

_CUE_TIME = r"(?:\d{1,3}:)?\d\d?:\d\d[.,]\d{1,3}"
_TIMING = rf"{_CUE_TIME} ?--> ?{_CUE_TIME}"
_TIMING_PATTERN = re.compile(_TIMING)
# Formatting within a line, in WebVTT, SRT or HTML. It is a fragment of a regular expression.
INLINE_TAG = (
    rf"</?(?:[cibu]|font|lang|em|strong|span|mark)\b[^<>\r\n]{{0,80}}>|<{_CUE_TIME}>|\{{\\[^{{}}\r\n]{{1,40}}\}}"
)
# A cue identifier is one word on a line of its own: a number, or the UUID that Teams writes.
_CUE_HEADER = re.compile(rf"^(?:[!-~]{{1,80}}[^\S\r\n]*\r?\n)?[^\S\r\n]*{_TIMING}[^\r\n]*", re.MULTILINE)
_MARKUP = re.compile(
    rf"{_CUE_HEADER.pattern}"
    r"|^NOTE\b[^\r\n]*(?:\r?\n[^\r\n]+)*"
    rf"|</v>|{INLINE_TAG}",
    re.MULTILINE,
)
VOICE_TAG = re.compile(r"<v(?:\.[\w-]+)*[^\S\r\n]+(?P<label>[^<>\r\n]{1,100})>")


def find_subtitle_markup(tokens: Tokens) -> frozenset[int]:
    """Return the token indexes of cue identifiers, timings, comments and tags, except for the opening voice tags."""
    if "-->" not in tokens.text or not _TIMING_PATTERN.search(tokens.text):
        return frozenset()
    return frozenset(
        index for match in _MARKUP.finditer(tokens.text) for index in tokens.get_token_range(*match.span())
    )


def find_cue_headers(text: str) -> list[tuple[int, int]]:
    """Return the character offsets of each cue's identifier and timing line."""
    return [match.span() for match in _CUE_HEADER.finditer(text)] if "-->" in text else []
