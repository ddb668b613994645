"""Parse the names in name fields: the cells under «Фамилия» and «Имя», or a JSON record's `author`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..data import load_word_labels, load_word_set
from ..io.columns import FULL_NAME, is_name_word
from ..io.text_fields import NameField
from ..names.parsing.parser import parse_name, parse_names_in_spans
from ..text.analysis import AnalyzedText
from ..text.lexemes import NOM
from ..types import FIRST, LAST, PATRONYMIC, MentionRecord, Name, NamePart

_ACCOUNT_TITLES = frozenset("администратор админ оператор бухгалтер секретарь юрист директор windows".split())
_NAME_PART = re.compile(r"[^\W\d_]+(?:[-'’ ][^\W\d_]+){0,2}|[^\W\d_]\.")
_MAX_OPEN_GROUPS = 3  # a field can join only this many of the latest people in its record
_MAX_NAME_TOKENS = 12


def parse_field_names(tokens: AnalyzedText, fields: Sequence[NameField]) -> Iterator[MentionRecord]:
    """Yield a mention for each field that holds exactly one name or one part. The parts in a record share a name."""
    for person_fields in _group_by_person(field for field in fields if not _is_job_title(tokens, field)):
        texts = {field: _get_field_text(tokens, field) for field in person_fields}
        parts = {part: field for field, text in texts.items() if (part := _get_part(field, text, len(person_fields)))}
        name = _build_name({part: texts[field] for part, field in parts.items()})
        for part, field in parts.items():
            start, end = tokens.get_char_offsets(tokens.get_token_range(field.start, field.end))
            yield MentionRecord(start, end, "name", start, end, name, case=NOM, parts=(NamePart(part, 0, end - start),))
        for field in person_fields:
            if field not in parts.values():
                yield from _parse_full_name(tokens, tokens.get_token_range(field.start, field.end))


def _get_field_text(tokens: AnalyzedText, field: NameField) -> str:
    token_range = tokens.get_token_range(field.start, field.end)
    return tokens.join_forms(token_range.start, token_range.stop)


def _is_job_title(tokens: AnalyzedText, field: NameField) -> bool:
    """Return True if `field` holds only a title, such as «Пользователь». It is masked there, but not propagated."""
    norms = [tokens.norms[index] for index in tokens.get_token_range(field.start, field.end)]
    titles = (load_word_labels("name_headings"), load_word_set("jobs"), _ACCOUNT_TITLES)
    return field.column.part == FULL_NAME and all(
        any(norm in table for table in titles) and not is_name_word(norm) for norm in norms
    )


def _group_by_person(fields: Iterable[NameField]) -> Iterator[list[NameField]]:
    """Group the `fields` of each record by person.

    A repeated part starts the next person. «Имя» after «Фамилия клиента» belongs to that client.
    """
    groups: dict[int, list[list[NameField]]] = defaultdict(list)
    for field in fields:
        people, column = groups[field.record], field.column
        for person in reversed(people[-_MAX_OPEN_GROUPS:]):
            has_same_owner = column.owner == person[0].column.owner or (not column.owner and person is people[-1])
            if has_same_owner and all(other.column.part != column.part for other in person):
                person.append(field)
                break
        else:
            people.append([field])
    return (person for people in groups.values() for person in people)


def _get_part(field: NameField, text: str, field_count: int) -> str | None:
    """Return the name part that all of `text` is, or None if it must be parsed as a full name."""
    part, is_one_word = field.column.part, " " not in text
    if not _NAME_PART.fullmatch(text):
        return None
    if part == FULL_NAME:  # `name` beside `surname`
        return FIRST if is_one_word and field_count > 1 and not field.column.owner else None
    if field_count == 1:  # «Имя» alone may head full names, and «Фамилия» surnames with initials
        return part if is_one_word and part != FIRST else None
    return part if is_one_word or part != FIRST or not parse_name(text).patronymic else None


def _build_name(parts: dict[str, str]) -> Name:
    values: dict[str, Any] = {
        part: (text.title() if text.isupper() or text.islower() else text).removesuffix(".")
        for part, text in parts.items()
    }
    full_name = " ".join(values[part] for part in (LAST, FIRST, PATRONYMIC) if part in values)
    return Name(**values, gender=parse_name(full_name).gender if full_name else None)


def _parse_full_name(tokens: AnalyzedText, token_range: range) -> list[MentionRecord]:
    mentions = parse_names_in_spans(tokens, [token_range]) if 0 < len(token_range) <= _MAX_NAME_TOKENS else []
    is_whole = (
        len(mentions) == 1 and tokens.get_token_range(mentions[0].start_char, mentions[0].end_char) == token_range
    )
    return mentions if is_whole else []
