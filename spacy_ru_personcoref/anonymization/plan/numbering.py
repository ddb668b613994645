"""Record the rows of a plan in a key, under the placeholder numbers that the plan shows."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from ...names.clustering.canonical_name import build_canonical_name
from ...names.matching.similarity import are_names_compatible
from ..key import PLACEHOLDER, AnonymizationKey, PersonEntry
from ..labels import PERSON_WORD, find_existing_placeholders, format_placeholder, get_placeholder_word, normalize_value
from ..operators import assign_label
from ..person_assignment import assign_people
from ..recognizers.entity import PERSON, EntitySpan
from ..spans import NameSpan, Subject
from .proposal import PlanEntry

_PLACEHOLDER = re.compile(r"\[?\s*([^\W\d_][\w -]*?)[\s_№]*+(\d{1,9})\s*\]?")
_MAX_PLACEHOLDER_LENGTH = 60


class Placeholder(NamedTuple):
    """The parts of «[ТЕЛЕФОН 1]»."""

    word: str
    number: int


@dataclass(eq=False)
class EntryGroup:
    """The entries that get one replacement.

    entries: They have one label. The replacement is restored to the first of them.
    number: The placeholder's number, or None for the next one. A number that the key has used up is not reused.
    may_refer_to_key: The user typed `number`, so if the key has that placeholder, the group is merged into it.
    """

    entries: list[PlanEntry]
    number: int | None = None
    may_refer_to_key: bool = False

    @property
    def label(self) -> str:
        return self.entries[0].label


class Binding(NamedTuple):
    """What the key holds for each group. `placeholders` is empty unless the key's style is PLACEHOLDER."""

    people: dict[EntryGroup, PersonEntry]
    values: dict[EntryGroup, str]  # the canonical values of the other groups
    placeholders: dict[EntryGroup, str]


def parse_placeholder(text: str) -> Placeholder | None:
    """Return the placeholder that `text` is, in any letter case and with or without brackets, or None."""
    match = _PLACEHOLDER.fullmatch(text) if len(text) <= _MAX_PLACEHOLDER_LENGTH else None
    return Placeholder(match[1].upper(), int(match[2])) if match else None


def bind_groups(key: AnonymizationKey, groups: Sequence[EntryGroup], texts: Iterable[str]) -> Binding:
    """Find or add the person or the value of each of `groups` in `key`.

    texts: The original texts. The placeholders that they already have are not allocated.
    """
    people = _bind_people(key, [group for group in groups if group.label == PERSON])
    values = {group: _get_value(key, group) for group in groups if group.label != PERSON}
    existing_labels = set(chain.from_iterable(map(find_existing_placeholders, texts)))
    placeholders = {}
    for group in sorted(groups, key=lambda group: (group.number is None, group.number or 0)):
        if group in values:  # first, so that the value is restored to this spelling
            key.entities.add_value(_make_entity(group, values[group]), _get_original(group))
        if key.style != PLACEHOLDER:
            continue
        if group in people:
            placeholders[group] = _number_person(key, people[group], group.number, existing_labels)
        else:
            placeholders[group] = _number_value(key, group, values[group], existing_labels)
    return Binding(people, values, placeholders)


def _bind_people(key: AnonymizationKey, groups: list[EntryGroup]) -> dict[EntryGroup, PersonEntry]:
    subjects = {group: _make_subject(group) for group in groups}
    referring = {
        format_placeholder(PERSON_WORD, group.number or 0): group for group in groups if group.may_refer_to_key
    }
    pinned_people = {
        subjects[referring[placeholder]]: person
        for person in (key.iter_people() if referring else ())
        if (placeholder := person.labels.get(PLACEHOLDER, "")) in referring
    }
    people = assign_people(key, [NameSpan(subject, ()) for subject in subjects.values()], pinned_people)
    return {group: people[subject] for group, subject in subjects.items()}


def _make_subject(group: EntryGroup) -> Subject:
    """Return a subject with the first name of `group`, completed by the others that do not contradict it."""
    name, *other_names = (entry.name for entry in group.entries)
    for other_name in other_names:
        if are_names_compatible(name, other_name):
            name = build_canonical_name([name, other_name])
    return Subject(name)


def _get_value(key: AnonymizationKey, group: EntryGroup) -> str:
    word = get_placeholder_word(group.label)
    original = key.entities.get_original(word, group.number or 0) if group.may_refer_to_key else None
    return group.entries[0].canonical_value if original is None else normalize_value(group.label, original)


def _number_person(
    key: AnonymizationKey, person: PersonEntry, number: int | None, existing_labels: Container[str]
) -> str:
    if number:
        key.last_placeholder_number = max(key.last_placeholder_number, number - 1)
    return assign_label(person, key, existing_labels)


def _number_value(key: AnonymizationKey, group: EntryGroup, value: str, existing_labels: Container[str]) -> str:
    word, last_numbers = get_placeholder_word(group.label), key.entities.last_numbers
    if group.number:
        last_numbers[word] = max(last_numbers.get(word, 0), group.number - 1)
    return key.entities.assign_placeholder(_make_entity(group, value), _get_original(group), existing_labels)


def _make_entity(group: EntryGroup, value: str) -> EntitySpan:
    return EntitySpan(0, len(_get_original(group)), group.label, value, 1.0)


def _get_original(group: EntryGroup) -> str:
    return group.entries[0].value
