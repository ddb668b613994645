"""Validate the entries of a watch-list, and parse their names."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from ..errors import PersonCorefError
from ..morphology.surnames import get_feminine_form, get_masculine_forms
from ..names.parsing.parser import parse_name
from ..text.normalization import normalize_word
from ..types import FEMALE, MALE, Name

_GENDERS = {
    **dict.fromkeys(["male", "m", "man", "м", "муж", "мужской", "мужчина"], MALE),
    **dict.fromkeys(["female", "f", "woman", "ж", "жен", "женский", "женщина"], FEMALE),
}
_MAX_NAME_LENGTH = 200  # characters
_BRACKETS = re.compile(r"\(([^()]*)\)")
_LIST_SEPARATOR = re.compile(r"[;|\r\n]")


class WatchListEntry(NamedTuple):
    """One person of a watch-list. The store saves the fields in this order."""

    id: str
    name: str
    aliases: tuple[str, ...] = ()
    gender: str | None = None
    positions: tuple[str, ...] = ()
    only_in: tuple[str, ...] = ()  # if set, the name refers to this person in these sources and in no others

    @property
    def has_parsable_name(self) -> bool:
        """False if neither the name nor an alias parses as a person's name, so that the entry may be missed."""
        return any(name.firstname or name.lastname or " " not in (name.nickname or "") for name in self.parse_names())

    @property
    def main_name(self) -> Name:
        """`name`, parsed."""
        return self.parse_names()[0]

    def parse_names(self) -> list[Name]:
        """Return the main name, the aliases, and the main name with each alias that is a bare surname.

        Text in brackets is an alias: «Белова (Орлова) Анна», «Иван Сомов (Сом)».
        """
        main = parse_name(" ".join(_BRACKETS.sub(" ", self.name).split()) or self.name)
        if main.firstname and len(main.lastname or "") == 1:  # in «Джонсон Б.», the initial is the first name
            main = main._replace(firstname=main.lastname, lastname=main.firstname)
        aliases = [parse_name(text) for text in (*self.aliases, *_BRACKETS.findall(self.name)) if _has_letters(text)]
        gender = self.gender or (main.gender if _has_gender_marker(main) else None)
        names = [name._replace(gender=gender) for name in (main, *aliases)]
        surnames = [name.lastname for name in aliases if main.firstname and name.lastname and not name.firstname]
        return [*names, *(main._replace(lastname=surname, gender=gender) for surname in surnames)]


def validate_watch_list(
    entries: Iterable[Mapping[str, Any]], previous: Sequence[WatchListEntry] = ()
) -> list[WatchListEntry]:
    """Validate `entries` and return them without duplicates. An entry without an id has its name as its id.

    entries: A file reader may add `source_location`, for messages, and `is_row_numbered`, if the ids are not stable.
    previous: The stored watch-list, from which a person in a row-numbered list keeps their id.
    """
    entries, people = list(entries), []
    for entry_number, entry in enumerate(entries, start=1):
        with _locate_errors(entry, entry_number):
            people.append(_parse_entry(entry))
    people = _stabilize_ids(people, entries, previous)
    by_id: dict[str, WatchListEntry] = {}
    for entry_number, (entry, person) in enumerate(zip(entries, people, strict=True), start=1):
        with _locate_errors(entry, entry_number):
            if (other := by_id.setdefault(person.id, person)) != person:
                raise PersonCorefError(
                    f"the id {person.id!r} is already that of {other.name}: give each person one row"
                )
    return list(by_id.values())


@contextmanager
def _locate_errors(entry: Any, entry_number: int) -> Iterator[None]:
    try:
        yield
    except PersonCorefError as error:
        location = entry.get("source_location") if isinstance(entry, Mapping) else None
        raise PersonCorefError(f"{location or f'Entry {entry_number} of the watch-list'}: {error}.") from error


def _stabilize_ids(
    people: list[WatchListEntry], entries: list[Mapping[str, Any]], previous: Sequence[WatchListEntry]
) -> list[WatchListEntry]:
    """A row-numbered person keeps the stored id, and never takes one that belongs to someone else."""
    if not any(entry.get("is_row_numbered") for entry in entries):
        return people
    name_counts, previous_counts = (Counter(person.name for person in group) for group in (people, previous))
    previous_ids = {_describe_namesake(person): person.id for person in previous}
    previous_ids |= {person.name: person.id for person in previous if previous_counts[person.name] == 1}
    used_ids = {person.id for person in previous}
    result = []
    for entry, person in zip(entries, people, strict=True):
        if entry.get("is_row_numbered"):
            name_id = person.name if name_counts[person.name] == 1 else _describe_namesake(person)
            is_number_free = entry.get("id") is not None and person.id not in used_ids
            stored_id = previous_ids.get(_describe_namesake(person)) or previous_ids.get(name_id)
            person = person._replace(id=stored_id or (person.id if is_number_free else name_id))
        result.append(person)
    return result


def _describe_namesake(person: WatchListEntry) -> str:
    details = ", ".join([*person.positions, *person.only_in, *person.aliases])
    return f"{person.name} ({details})" if details else person.name


def _parse_entry(entry: Any) -> WatchListEntry:
    if not isinstance(entry, Mapping):
        raise PersonCorefError('expected a dict such as {"id": "17", "name": "Анна Белова"}')
    name = entry.get("name")
    if not isinstance(name, str) or not _has_letters(name):
        raise PersonCorefError("it has no name")
    name, aliases = " ".join(name.split()), _parse_string_list(entry, "aliases")
    if max(map(len, (name, *aliases))) > _MAX_NAME_LENGTH:
        raise PersonCorefError(f"a name or an alias exceeds the limit of {_MAX_NAME_LENGTH} characters: shorten it")
    gender = str(entry.get("gender") or "").strip(". ").lower()
    if gender and gender not in _GENDERS:
        raise PersonCorefError(f"the gender {gender!r} is unknown: write м or ж, male or female")
    entry_id = "" if entry.get("id") is None else str(entry["id"]).strip()
    return WatchListEntry(
        entry_id or name,
        name,
        aliases,
        _GENDERS.get(gender),
        _parse_string_list(entry, "positions"),
        _parse_string_list(entry, "only_in"),
    )


def _parse_string_list(entry: Mapping[str, Any], field: str) -> tuple[str, ...]:
    value = entry.get(field) or ()
    items = _LIST_SEPARATOR.split(value) if isinstance(value, str) else value
    if not isinstance(items, list | tuple | set) or not all(isinstance(item, str) for item in items):
        raise PersonCorefError(f"{field} must be a list of strings, not {value!r:.40}")
    return tuple(dict.fromkeys(filter(None, map(str.strip, items))))


def _has_gender_marker(name: Name) -> bool:
    """Return True if the patronymic or the surname marks gender. A first name may mislead: «Мишель Обама»."""
    surname = normalize_word(name.lastname or "")
    return bool(name.patronymic or get_masculine_forms(surname)) or get_feminine_form(surname) != surname


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))
