"""Match the subjects of a text to the people in the key, so that a person has one replacement in every text."""

from collections.abc import Container, Iterable, Mapping

from ..morphology.declension import FAMILY
from ..morphology.surnames import get_feminine_family_key
from ..names.clustering.canonical_name import build_canonical_name
from ..names.matching.similarity import are_names_compatible
from ..types import Name
from .key import AnonymizationKey, PersonEntry
from .spans import NameSpan, Subject

_MAX_SPELLING_CANDIDATES = 50


def assign_people(
    key: AnonymizationKey, spans: Iterable[NameSpan], pinned_people: Mapping[Subject, PersonEntry]
) -> dict[Subject, PersonEntry]:
    """Return the person of each subject of `spans`, in order of first occurrence, and add new people to `key`.

    The most complete names are matched first. Two linked subjects of one text are never the same person, but an
    unlinked subject may be the same person as any other.

    pinned_people: The subjects whose person is given, and so is not matched by name.
    """
    subjects = list(dict.fromkeys(span.subject for span in spans))
    people = {subject: pinned_people[subject] for subject in subjects if subject in pinned_people}
    assigned = set(people.values())
    for subject in sorted((subject for subject in subjects if subject not in people), key=_get_matching_order):
        people[subject] = _match_or_add_person(key, subject.name, () if subject.is_unlinked else assigned)
        assigned.add(people[subject])
    return {subject: people[subject] for subject in subjects}


def _get_matching_order(subject: Subject) -> tuple[bool, int]:
    return subject.is_unlinked, -sum(map(bool, subject.name.civil_parts))


def _match_or_add_person(key: AnonymizationKey, name: Name, excluded: Container[PersonEntry]) -> PersonEntry:
    """Return the only person in `key` who is compatible with `name` and not in `excluded`, or else a new person."""
    candidates = _filter_candidates(name, key.get_relatives(name), excluded)
    if not candidates and name.lastname:
        family = get_feminine_family_key(name.lastname)
        similar_families = key.get_similar_families(family)[-_MAX_SPELLING_CANDIDATES:]
        people = [person for other in similar_families if other != family for person in key.get_family_members(other)]
        candidates = _filter_candidates(name, people, excluded)
    if identical := next((person for person in candidates if person.name.parts == name.parts), None):
        return identical
    if len(candidates) > 1:  # an earlier bare «Иванов» must not block a full name
        candidates = [person for person in candidates if person.name.firstname and name.firstname]
    if len(candidates) == 1:
        (person,) = candidates
        key.rename_person(person, build_canonical_name([person.name, name]))
    else:
        person = PersonEntry(name, {}, [], {})
        key.add_person(person)
    return person


def _filter_candidates(name: Name, people: list[PersonEntry], excluded: Container[PersonEntry]) -> list[PersonEntry]:
    return [
        person
        for person in people
        if person not in excluded
        and (person.name.gender == FAMILY) == (name.gender == FAMILY)
        and are_names_compatible(person.name, name)
    ]
