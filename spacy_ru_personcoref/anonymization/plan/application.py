"""Prepare an anonymizer and the analyses of a collection to follow an edited plan."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from ...text.analysis import analyze_text
from ..analyzer import AnalyzerResult
from ..anonymizer import Anonymizer
from ..key import AnonymizationKey, PersonEntry
from ..overlaps import clip_entity, collect_ranges
from ..packed_tokens import unpack_tokens
from ..recognizers.entity import EntitySpan
from ..span_index import SpanIndex
from ..spans import NameSpan, Subject
from ..value_index import MIN_SIGNATURE_LENGTH
from .edits import PlanEdits
from .numbering import bind_groups
from .proposal import Occurrence, PlanEntry
from .search import AddedValueSearch, find_unmatched_entries


def find_added_values(edits: PlanEdits) -> None:
    """Fill in the occurrences of `edits.added`. Raises PersonCorefError for one that has none: it may be a typo."""
    if not edits.added:
        return
    proposal, search = edits.proposal, AddedValueSearch(list(edits.added))
    masked = _collect_names(entry for group in edits.groups for entry in group.entries)
    deleted = _collect_names(edits.deleted)
    for index, (text, result) in enumerate(zip(proposal.texts, proposal.results, strict=True)):
        for entry, span in search.find_matches(analyze_text(text), masked[index], result.kept + deleted[index]):
            entry.occurrences.append(Occurrence(index, span))
    if unmatched := find_unmatched_entries(edits.added):
        row = edits.added[unmatched[0]]
        raise row.make_error(
            f"the value {row.value!r} is not in the inputs. Copy at least {MIN_SIGNATURE_LENGTH} letters or digits "
            "from the text, or delete the row. If a spreadsheet changes the value, start it with an apostrophe."
        )


def prepare_anonymizer(
    edits: PlanEdits, key: AnonymizationKey, style: str | None, seed: int | None
) -> tuple[Anonymizer, list[AnalyzerResult]]:
    """Return an anonymizer that follows `edits`, and the analysis of each text to pass to it.

    edits: With the occurrences that `find_added_values` fills in.
    key, style, seed: As for `Anonymizer`.
    """
    proposal = edits.proposal
    key.style = style or key.style  # only the placeholder style uses the plan's numbers
    binding = bind_groups(key, edits.groups, proposal.texts)
    pinned_people: dict[Subject, PersonEntry] = {}
    names: dict[int, list[NameSpan]] = defaultdict(list)
    entities: dict[int, list[EntitySpan]] = defaultdict(list)
    entries = ((entry, group) for group in edits.groups for entry in group.entries)
    # Of two spans with the same range, the first is kept, so the proposed ones go first.
    for entry, group in sorted(entries, key=lambda pair: pair[0] in edits.added):
        for index, span in entry.occurrences:
            if isinstance(span, NameSpan):
                names[index].append(span)
                pinned_people[span.subject] = binding.people[group]
            else:  # the key may relabel an entity whose confidence is below 1
                entities[index].append(span._replace(value=binding.values[group], confidence=1.0))
    deleted: dict[int, list[NameSpan | EntitySpan]] = defaultdict(list)
    for index, span in chain.from_iterable(entry.occurrences for entry in edits.deleted):
        deleted[index].append(span)
    results = [
        _edit_result(text, result, names[index], entities[index], deleted[index])
        for index, (text, result) in enumerate(zip(proposal.texts, proposal.results, strict=True))
    ]
    labels = None if proposal.labels is None else proposal.labels | {group.label for group in edits.groups}
    anonymizer = Anonymizer(key, style, seed, zip(proposal.texts, results, strict=True), labels)
    anonymizer.pinned_people = pinned_people
    return anonymizer, results


def _collect_names(entries: Iterable[PlanEntry]) -> dict[int, list[NameSpan]]:
    """Return the name spans of `entries` by the index of their text."""
    names: dict[int, list[NameSpan]] = defaultdict(list)
    for index, span in chain.from_iterable(entry.occurrences for entry in entries):
        if isinstance(span, NameSpan):
            names[index].append(span)
    return names


def _edit_result(
    text: str,
    result: AnalyzerResult,
    names: list[NameSpan],
    entities: list[EntitySpan],
    deleted: list[NameSpan | EntitySpan],
) -> AnalyzerResult:
    """Return `result` with `names` and `entities` to replace, and with the rest of the `deleted` spans to keep.

    A person who has a row stays hidden inside a deleted address, which may have run over the name.
    """
    deleted_entities = [span for span in deleted if isinstance(span, EntitySpan)]
    deleted_ranges, subjects = collect_ranges(deleted_entities), {span.subject for span in names}
    names = names + [
        span
        for span in result.masked
        if span.subject in subjects and not span.is_identifier and deleted_ranges.overlaps(span.start, span.end)
    ]
    replaced_ranges = collect_ranges([*names, *entities])
    return result._replace(
        masked=SpanIndex(unpack_tokens(text, result.packed_tokens), names).merge_spans() if names else [],
        kept=[*result.kept, *(span for span in deleted if isinstance(span, NameSpan))],
        entities=entities,
        kept_entities=[
            part
            for entity in (*result.kept_entities, *deleted_entities)
            for part in clip_entity(text, entity, replaced_ranges)
        ],
    )
