"""Convert WebVTT and SRT subtitles to a transcript, with lines such as `[00:01:05] Анна: Привет`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import webvtt

from ..errors import PersonCorefError
from ..text.tokens import DASHES, SENTENCE_ENDS

_VOICE_SPAN_START = re.compile(r"(?=<v[\s.])")
_LABEL = re.compile(r"[^:,.!?]{1,70}: ")


class Transcript(NamedTuple):
    """The text of a subtitle file, and the positions of the blocks that it omits."""

    text: str
    skipped_line_numbers: list[int]  # the first line of each block that is not a valid cue


def read_subtitles(source: str, format_name: str) -> Transcript:
    """Return the cues of `source` without markup. A sentence that runs over several cues becomes one line.

    format_name: "vtt" or "srt".
    RAISES PersonCorefError: `source` is not in that format.
    """
    content = source.lstrip()
    if not content:
        return Transcript("", [])
    try:
        subtitles = webvtt.from_string(content, format=format_name)
    except webvtt.WebVTTError as error:
        raise PersonCorefError(
            f"this is not a valid {format_name.upper()} file ({error}): repair it, or rename it to .txt"
        ) from None
    captions = subtitles.captions
    has_text_labels = 2 * sum(bool(_LABEL.match(caption.text)) for caption in captions) >= len(captions)
    parts: list[str] = []
    for caption in captions:
        for line, is_labeled in _split_lines(caption, has_text_labels=has_text_labels):
            if parts:
                ends_sentence = parts[-1].rstrip('»"”)')[-1:] in SENTENCE_ENDS
                parts.append("\n" if is_labeled or ends_sentence or line[0] in DASHES else " ")
            parts.append(f"[{caption.start.partition('.')[0]}] {line}" if is_labeled else line)
    leading_line_count = source.count("\n", 0, len(source) - len(content))
    return Transcript("".join(parts), [issue.line + leading_line_count for issue in subtitles.parse_issues])


def _split_lines(caption: webvtt.Caption, *, has_text_labels: bool) -> Iterator[tuple[str, bool]]:
    """Yield each non-empty line of `caption`, and whether it starts with a speaker label.

    has_text_labels: The file writes its speakers before a colon, as Zoom does, and not in voice tags.
    """
    for raw_text in _VOICE_SPAN_START.split(caption.raw_text):
        span = webvtt.Caption(text=raw_text)
        lines = (" ".join(line.split()) for line in span.text.splitlines())
        for line_index, line in enumerate(filter(None, lines)):
            if span.voice:
                yield (line, False) if line_index else (f"{span.voice}: {line}", True)
            else:
                label = _LABEL.match(line)
                yield line, label is not None and (has_text_labels or label[0].istitle() or label[0].isupper())
