"""Keep each id with its person while the collection changes. An id is never reused for another person."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from ..names.matching.normalized_name import is_identifying_name, normalize_name_across_documents
from ..types import Name
from .profile import Profile

_MAX_REFERENCE_SOURCES = 5


class IdReference(NamedTuple):
    """The document entities that an id stays with, when later texts merge or split its person."""

    sources: tuple[str, ...]
    name: Name
    is_current: bool = True  # False once its person has another id


def assign_ids(people: Sequence[Profile], references: dict[int, IdReference]) -> list[list[str]]:
    """Return, for each of `people`, the current id followed by the former ones.

    references: By the serial number of every id assigned so far. It is updated in place.
    """
    reserved_ids = {person.watch_list_entry.id for person in people if person.watch_list_entry}
    serials_by_person = _resolve_references(people, references)
    next_serial = max(references, default=0) + 1
    ids_by_person = []
    for person in people:
        entry = person.watch_list_entry
        serials = [serial for serial in serials_by_person.get(person, ()) if _format_id(serial) not in reserved_ids]
        if not serials and not entry:
            while _format_id(next_serial) in reserved_ids:
                next_serial += 1
            serials, next_serial = [next_serial], next_serial + 1
        for serial in serials:
            if serial == serials[0] and not entry:
                references[serial] = _build_reference(person)
            else:
                references[serial] = references[serial]._replace(is_current=False)
        ids_by_person.append([*([entry.id] if entry else []), *map(_format_id, serials)])
    return ids_by_person


def _format_id(serial: int) -> str:
    return f"p{serial}"


def _resolve_references(people: Sequence[Profile], references: dict[int, IdReference]) -> dict[Profile, list[int]]:
    """Return the serial numbers whose references now lead to each person: current ones first, then the oldest."""
    referenced_names = {reference.name for reference in references.values()}
    people_by_name: dict[Name, dict[str, Profile]] = defaultdict(dict)  # and then by source
    for person in people:
        for entity in person.document_entities:
            if entity.name in referenced_names:
                people_by_name[entity.name].setdefault(entity.source, person)
    serials_by_person: dict[Profile, list[int]] = defaultdict(list)
    dangling_serials = []
    for serial in sorted(references, key=lambda serial: (not references[serial].is_current, serial)):
        reference = references[serial]
        if referent := next(filter(None, map(people_by_name[reference.name].get, reference.sources)), None):
            serials_by_person[referent].append(serial)
        elif reference.is_current and is_identifying_name(normalize_name_across_documents(reference.name)):
            dangling_serials.append(serial)
    for serial in dangling_serials:  # the referenced texts were removed, so only the name identifies the person
        namesakes = people_by_name[references[serial].name].values()
        if text_counts := Counter(person for person in namesakes if person not in serials_by_person):
            serials_by_person[max(text_counts, key=text_counts.__getitem__)].append(serial)
    return serials_by_person


def _build_reference(person: Profile) -> IdReference:
    """Refer to the most frequent full name in the texts that were linked first, which are the least likely to move."""
    counts = Counter(entity.name for entity in person.document_entities)
    name = max(counts, key=lambda name: (is_identifying_name(normalize_name_across_documents(name)), counts[name]))
    sources = (entity.source for entity in person.document_entities if entity.name == name)
    return IdReference(tuple(islice(sources, _MAX_REFERENCE_SOURCES)), name)
