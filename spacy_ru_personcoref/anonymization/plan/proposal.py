"""Group the spans of a collection by distinct value.

The grouping ignores the user's key, so that a plan stays valid when the key grows, as it does when the plan is applied.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ...morphology.name_formatting import format_full_name
from ...types import Name
from ..analyzer import AnalyzerResult
from ..anonymizer import Anonymizer
from ..key import AnonymizationKey, PersonEntry
from ..packed_tokens import unpack_tokens
from ..person_assignment import assign_people
from ..recognizers.entity import PERSON, EntitySpan
from ..spans import NameSpan
from ..value_index import compute_signature
from .table import ENTRY_ID_LENGTH, FINGERPRINT_LENGTH, clean_cell


class Occurrence(NamedTuple):
    """A span in one text of a collection."""

    text_index: int
    span: NameSpan | EntitySpan


@dataclass(eq=False)
class PlanEntry:
    """A person or a distinct value, with its occurrences."""

    label: str
    value: str  # as the plan shows it
    canonical_value: str
    name: Name = field(default_factory=Name)  # of a person
    occurrences: list[Occurrence] = field(default_factory=list)


class Proposal(NamedTuple):
    """What would be replaced in a collection.

    results: The analysis of each of `texts`, with its overlaps unresolved.
    labels: The labels that were searched for, or None for all.
    entries: The entries by id, in order of first occurrence within each label.
    fingerprint: A digest of the entries' spellings and counts. If two proposals have the same, they list the same rows.
    """

    texts: list[str]
    results: list[AnalyzerResult]
    labels: frozenset[str] | None
    entries: dict[str, PlanEntry]
    fingerprint: str


def build_proposal(texts: list[str], results: list[AnalyzerResult], labels: frozenset[str] | None) -> Proposal:
    """Return the proposal for `texts`, whose analyses are `results`. `labels` are those that were searched for."""
    anonymizer = Anonymizer(AnonymizationKey(), upcoming=zip(texts, results, strict=True), labels=labels)
    occurrences_by_person: dict[PersonEntry, list[Occurrence]] = {}
    entities: dict[tuple[str, str], PlanEntry] = {}
    for index, (text, result) in enumerate(zip(texts, results, strict=True)):
        resolved = anonymizer.resolve_spans(unpack_tokens(text, result.packed_tokens), result)
        people = assign_people(anonymizer.key, resolved.masked, {})
        for name_span in resolved.masked:
            occurrences_by_person.setdefault(people[name_span.subject], []).append(Occurrence(index, name_span))
        for span in resolved.entities:
            new_entry = PlanEntry(span.label, clean_cell(text[span.start : span.end]), span.value)
            entities.setdefault((span.label, span.value), new_entry).occurrences.append(Occurrence(index, span))
    people_entries = [
        _make_person_entry(person.name, occurrences, texts) for person, occurrences in occurrences_by_person.items()
    ]
    entries = _assign_ids([*people_entries, *entities.values()])
    spellings = sorted((entry_id, sorted(count_spellings(entry, texts).items())) for entry_id, entry in entries.items())
    return Proposal(texts, results, labels, entries, _compute_digest(spellings)[:FINGERPRINT_LENGTH])


def count_spellings(entry: PlanEntry, texts: list[str]) -> Counter[str]:
    """Return how often each spelling of `entry` occurs in `texts`."""
    return Counter(clean_cell(texts[index][span.start : span.end]) for index, span in entry.occurrences)


def _make_person_entry(name: Name, occurrences: list[Occurrence], texts: list[str]) -> PlanEntry:
    index, span = occurrences[0]
    value = clean_cell(format_full_name(name) or texts[index][span.start : span.end])
    return PlanEntry(PERSON, value, compute_signature(value), name, occurrences)


def _assign_ids(entries: Iterable[PlanEntry]) -> dict[str, PlanEntry]:
    """Return `entries` by a digest of their label and value. Namesakes are numbered."""
    counts: Counter[tuple[str, str]] = Counter()
    entries_by_id = {}
    for entry in entries:
        identity = entry.label, entry.canonical_value
        counts[identity] += 1
        entries_by_id[_compute_digest([*identity, counts[identity]])[:ENTRY_ID_LENGTH]] = entry
    return entries_by_id


def _compute_digest(data: list) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()
