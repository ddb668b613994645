"""Find the name fields inside a text: table cells, XML elements, JSON members and lines such as «Фамилия: Коваль»."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from ..text.edits import remove_overlaps
from ..text.speaker_labels import MESSENGER_LABEL
from ..text.subtitles import VOICE_TAG
from ..types import LAST
from .columns import (
    ACCOUNT_COLUMN,
    PLACEHOLDER_REGEX,
    Evidence,
    NameColumn,
    classify_heading,
    is_explicit_heading,
    is_field_label,
    is_name_value,
    looks_like_name,
    may_be_name,
)
from .name_cells import find_name_cells
from .text_tables import find_text_lists, find_text_tables

_TAG_NAME = r"(?:[\w.-]{1,40}:)?([^\W\d][\w.-]{0,60})"
_XML_TAG = re.compile(rf"</?{_TAG_NAME}(?=[\s/>])")
_XML_ELEMENT = re.compile(
    rf"<{_TAG_NAME}(?:\s[^<>]{{0,300}})?>\s*+(?:<!\[CDATA\[)?([^<>\[\]]{{1,100}}?|{PLACEHOLDER_REGEX})"
    r"(?:\]\]>)?\s{0,100}+</"
)
_XML_ATTRIBUTE = re.compile(r"""\s([^\W\d][\w.-]{0,60})=["']([^"'<>]{1,100})["']""")
_JSON_MEMBER = re.compile(r"""["']([^"'\\\n]{1,60})\\*["']\s*+:\s*+\[?\s*+\\*+["']([^"'\\\n]{1,100})\\*["']""")
_LABELED_LINE = re.compile(
    r"(?m)^[ \t*-]*+([^\W\d_][^:\n]{1,60}?)\**:\**+[ \t]*+[\"']?([^\s*][^:\n;]{0,100}?)[\"']?[ \t,;]{0,100}+\r?$"
)
_ASSIGNMENT = re.compile(
    r"""(?m)(?:^|(?<=[\s&?,(]))([A-Za-z_]{3,30}+) ?= ?["']?([А-ЯЁ][а-яёА-ЯЁ-]{1,40}+)(?=["'&,;)]|\r?$)"""
)
_HEADING_WITH_INITIALS = re.compile(r"(?:Фамилия|ФАМИЛИЯ|фамилия),? ?И\. ?О\b\.?(?! ?[А-Я][а-я]+(?:ов|ев|ин))")
_WEBVTT_KEYWORD = re.compile(r"(?m)^\ufeff?(?:WEBVTT|NOTE|STYLE|REGION)\b")
_DATED_LINE = re.compile(r"(?m)^\u200e?(?=\[?\d\d?[./-])")  # a log starts with the year instead
_FORWARDED_MESSAGE = re.compile(r"(?m)\[\d\d\.\d\d\.\d{4} \d\d:\d\d\] (?P<label>[^:\n]{1,64}?) пересылает сообщение\.$")
_LOGGER_NAME = re.compile(r"\[\d+\]| - ")
_NON_SENDERS = frozenset("аноним ошибка предупреждение внимание debug info warn warning error fatal critical".split())
_MAX_FORM_VALUE_WORDS = 3
_MAX_RECORD_GAP = 200  # characters between the labeled parts of one name


class NameField(NamedTuple):
    """A span of text that holds a name or one part of it."""

    start: int
    end: int
    column: NameColumn
    record: int  # equal for the fields of one row or object


def find_name_fields(text: str) -> list[NameField]:
    """Return the name fields of `text` in text order. They do not overlap."""
    fields = [
        *_find_labeled_values(text),
        *_find_table_fields(text),
        *_find_list_fields(text),
        *_find_chat_senders(text),
        *_find_subtitle_voices(text),
    ]
    return remove_overlaps(sorted(fields, key=lambda field: (field.start, field.end)))


def find_markup_spans(text: str) -> list[tuple[int, int]]:
    """Return the offsets of XML tag names, WebVTT keywords and the heading «Фамилия И.О.».

    A chat's «<Иванов>» is no tag, because it has no closing one.
    """
    tags = list(_XML_TAG.finditer(text)) if "</" in text else []
    closed_names = {tag[1] for tag in tags if tag[0].startswith("</")}
    keywords = map(re.Match.span, _WEBVTT_KEYWORD.finditer(text if "-->" in text else ""))
    headings = map(re.Match.span, _HEADING_WITH_INITIALS.finditer(text))
    return [*(tag.span(1) for tag in tags if tag[1] in closed_names), *headings, *keywords]


def _find_labeled_values(text: str) -> Iterator[NameField]:
    """Yield the names in XML elements and attributes, JSON members, assignments and labeled lines."""
    patterns = [_XML_ELEMENT, _XML_ATTRIBUTE] if "<" in text else []
    patterns += [_JSON_MEMBER] if "{" in text else []
    patterns += [_ASSIGNMENT] if "=" in text else []
    patterns += [_LABELED_LINE] if ":" in text else []
    matches = sorted((match for pattern in patterns for match in pattern.finditer(text)), key=re.Match.start)
    record, record_end, record_columns = 0, 0, set[NameColumn]()
    for match in matches:
        column = classify_heading(match[1])
        if column is None or not is_name_value(match[2], column):
            continue
        if match.re is _LABELED_LINE and not _is_form_value(match[2], column):
            continue
        if not record_columns or column in record_columns or match.start() - record_end > _MAX_RECORD_GAP:
            record, record_columns = match.start(2), set()
        record_columns.add(column)
        record_end = match.end()
        yield NameField(*match.span(2), column, record)


def _is_form_value(value: str, column: NameColumn) -> bool:
    """Return False for a line of a play («Автор: Привет») and for a sentence («Имя: не длиннее 20 знаков»)."""
    is_short = len(value.split()) <= _MAX_FORM_VALUE_WORDS and value[0].isupper()
    return column.evidence is Evidence.EXPLICIT and (is_short or looks_like_name(value))


def _find_table_fields(text: str) -> Iterator[NameField]:
    for table in find_text_tables(text):
        rows = [[text[start:end] for start, end in cells] for cells in table.rows]
        for cell in find_name_cells(rows, is_certain_table=table.is_certain, block_starts=table.block_starts):
            record_start, _ = table.rows[cell.record_index][0]
            yield NameField(*table.rows[cell.row_index][cell.column_index], cell.column, record_start)


def _find_list_fields(text: str) -> Iterator[NameField]:
    """Yield the lines of a one-column table, up to the last line that looks like a name."""

    def is_candidate(offsets: tuple[int, int]) -> bool:
        value = text[slice(*offsets)]
        return may_be_name(value) and not is_field_label(value) and not is_explicit_heading(value)

    for column, lines in find_text_lists(text):
        fields = [NameField(start, end, column, start) for start, end in takewhile(is_candidate, lines)]
        min_count = 1 if column.part == LAST else 0  # a form's answer, which may be any noun
        while len(fields) > min_count and not looks_like_name(text[fields[-1].start : fields[-1].end]):
            fields.pop()
        yield from fields


def _find_subtitle_voices(text: str) -> Iterator[NameField]:
    """Yield the speaker of each WebVTT voice tag: `<v Король>`."""
    for match in VOICE_TAG.finditer(text if "-->" in text else ""):
        if is_name_value(match["label"], ACCOUNT_COLUMN):
            yield NameField(*match.span("label"), ACCOUNT_COLUMN, match.start("label"))


def _find_chat_senders(text: str) -> Iterator[NameField]:
    """Yield the sender of each line of a chat: «[02.03.2024 10:05] Котик: …», «02.03.2024, 10:05 - котик: …»."""
    for line in _DATED_LINE.finditer(text):
        match = _FORWARDED_MESSAGE.match(text, line.end()) or MESSENGER_LABEL.match(text, line.end())
        if match and _is_sender(match["label"]):
            yield NameField(*match.span("label"), ACCOUNT_COLUMN, match.start("label"))


def _is_sender(label: str) -> bool:
    """Return False for a log's level or logger, a form's field and a messenger's own notice."""
    words = re.findall(r"[^\W\d_]+", label.lower())
    is_notice = len(words) > _MAX_FORM_VALUE_WORDS and not looks_like_name(label)
    if is_notice or not _NON_SENDERS.isdisjoint(words) or _LOGGER_NAME.search(label) or is_field_label(label):
        return False
    return is_name_value(label, ACCOUNT_COLUMN)
