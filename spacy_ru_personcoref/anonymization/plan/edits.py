"""Compare an edited plan with its proposal: which rows were deleted, added, given another type or merged."""

import math
import re
from collections import defaultdict
from difflib import get_close_matches
from typing import NamedTuple

from ...errors import PersonCorefError
from ...names.parsing.parser import parse_name
from ...types import NICKNAME, Name
from ..labels import get_placeholder_word, make_entity, normalize_value, parse_span_label
from ..recognizers.entity import PERSON
from ..recognizers.registry import RECOGNIZERS
from ..spans import IDENTIFIER, NameSpan, PartSpan, Subject
from ..value_index import compute_signature
from .numbering import EntryGroup, parse_placeholder
from .proposal import Occurrence, PlanEntry, Proposal
from .table import EditedPlan, EditedRow, clean_cell

_SCIENTIFIC_NOTATION = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)
_SPREADSHEET_DIGITS = 15  # a spreadsheet replaces any further digits of a number by zeros
_MIN_MISSPELLING_SIMILARITY = 0.8


class PlanEdits(NamedTuple):
    """The edits of a plan, relative to `proposal`.

    groups: Everything to replace.
    added: The entries that the user typed, with their rows. Their occurrences are still to be found.
    deleted: The proposed entries that have no row.
    """

    proposal: Proposal
    groups: list[EntryGroup]
    added: dict[PlanEntry, EditedRow]
    deleted: list[PlanEntry]


def parse_edits(proposal: Proposal, plan: EditedPlan) -> PlanEdits:
    """Return the edits in `plan`, or raise PersonCorefError if a row is malformed or `plan` is not for `proposal`."""
    if plan.fingerprint != proposal.fingerprint:
        raise PersonCorefError(
            "the plan lists other values than these inputs have, so a missing row may not be a deleted one. The "
            "inputs, the options or this program changed after --plan. Restore them, or write a new plan."
        )
    parser = _RowParser(proposal)
    # Intact rows go first, so that an edited copy of one counts as an added row.
    for row in sorted(plan.rows, key=lambda row: not parser.is_intact(row)):
        parser.add_row(row)
    deleted = [entry for entry in proposal.entries.values() if entry not in parser.rows_by_listed_entry]
    return PlanEdits(proposal, parser.groups, parser.added, deleted)


class _RowParser:
    """Collects the groups of a plan, row by row."""

    def __init__(self, proposal: Proposal) -> None:
        self._proposal = proposal
        self.groups: list[EntryGroup] = []
        self.added: dict[PlanEntry, EditedRow] = {}
        self.rows_by_listed_entry: dict[PlanEntry, EditedRow] = {}
        self._groups_by_number: dict[tuple[str, int], EntryGroup] = {}
        self._groups_by_value: dict[tuple[str, str], EntryGroup] = {}
        self._listed_by_value: dict[tuple[str, str], list[PlanEntry]] = defaultdict(list)
        for entry in proposal.entries.values():
            self._listed_by_value[entry.label, entry.canonical_value].append(entry)

    def is_intact(self, row: EditedRow) -> bool:
        """Return True if `row` has the id and the value of one proposed entry."""
        entry = self._proposal.entries.get(row.id.entry_id) if row.id else None
        return entry is not None and _is_same_value(row.value, entry)

    def add_row(self, row: EditedRow) -> None:
        """Add the entries that `row` stands for. A row whose value was edited stands for the proposed value too."""
        label = _parse_type(row)
        listed, is_intact = self._get_listed_entry(row), self.is_intact(row)
        if listed in self.rows_by_listed_entry:
            if is_intact:
                _check_duplicate(row, self.rows_by_listed_entry[listed])
                return
            listed = None
        entries = [self._claim_entry(listed, row, label)] if listed else []
        if not is_intact:
            entries += self._add_typed_value(row, label)
        self._add_to_group(row, entries, listed)

    def _get_listed_entry(self, row: EditedRow) -> PlanEntry | None:
        if row.id and row.id.entry_id not in self._proposal.entries:
            raise row.make_error(f"the id {row.id} is not from this plan. Leave the id of an added row empty.")
        return self._proposal.entries[row.id.entry_id] if row.id else None

    def _claim_entry(self, entry: PlanEntry, row: EditedRow, label: str) -> PlanEntry:
        self.rows_by_listed_entry[entry] = row
        return entry if entry.label == label else _change_label(entry, label, self._proposal.texts)

    def _add_typed_value(self, row: EditedRow, label: str) -> list[PlanEntry]:
        """Return the proposed entries with the value of `row` that have no row yet, or else a new entry."""
        entry = _make_entry(label, clean_cell(row.value))
        equal_entries = self._listed_by_value.get((label, entry.canonical_value), [])
        if equal_entries and row.id:
            raise row.make_error(
                f"the value {row.value!r} belongs to a row with another id, as when only some columns are sorted. "
                "Restore the rows."
            )
        if unclaimed := [listed for listed in equal_entries if listed not in self.rows_by_listed_entry]:
            return [self._claim_entry(listed, row, label) for listed in unclaimed]
        self.added[entry] = row
        return [entry]

    def _add_to_group(self, row: EditedRow, entries: list[PlanEntry], listed: PlanEntry | None) -> None:
        label, value = entries[0].label, entries[0].canonical_value
        number = _parse_number(row, label, listed)
        if number:
            group = self._groups_by_number.get((label, number))
        else:
            group = None if listed else self._groups_by_value.get((label, value))
        if group is None:
            self.groups.append(group := EntryGroup([], number, may_refer_to_key=bool(number)))
        if number:
            self._groups_by_number[label, number] = group
        self._groups_by_value.setdefault((label, value), group)
        if listed and row.id and (label, number) == (listed.label, row.id.number):  # the label is this row's own
            group.entries[:0], group.may_refer_to_key = entries, False
        else:
            group.entries += entries


def _parse_type(row: EditedRow) -> str:
    """Return the entity label of `row`. A misspelled one is refused: as a user's label, it would hide fewer forms."""
    for heading, cell in (("type", row.type), ("value", row.value)):
        if not cell:
            raise row.make_error(f"the {heading} is empty. Fill it in, or delete the whole row.")
    try:
        label = parse_span_label(row.type)
    except PersonCorefError as error:
        raise row.make_error(str(error)) from None
    known_labels = [PERSON, *RECOGNIZERS]
    if label not in known_labels and (
        similar := get_close_matches(label.upper(), known_labels, 1, _MIN_MISSPELLING_SIMILARITY)
    ):
        raise row.make_error(f"the type {row.type!r} is unknown. Use {similar[0]}, or a clearly different name.")
    return label if label in known_labels else label.upper()


def _parse_number(row: EditedRow, label: str, listed: PlanEntry | None) -> int | None:
    """Return the number in the label cell of `row`, or None if the cell is empty or predates a change of the type."""
    if not row.label:
        return None
    placeholder, word = parse_placeholder(row.label), get_placeholder_word(label)
    if placeholder and placeholder.word == word and placeholder.number:
        return placeholder.number
    if listed and row.id and placeholder == (get_placeholder_word(listed.label), row.id.number):
        return None
    raise row.make_error(
        f"the label {row.label!r} does not fit the type {label}. Use one like [{word} 1], or leave it empty."
    )


def _check_duplicate(row: EditedRow, earlier_row: EditedRow) -> None:
    if (row.type, row.label) != (earlier_row.type, earlier_row.label):
        raise row.make_error(f"it repeats row {earlier_row.number} with another type or label. Delete one of them.")


def _make_entry(label: str, value: str) -> PlanEntry:
    if label == PERSON:
        return PlanEntry(label, value, compute_signature(value), parse_name(value))
    return PlanEntry(label, value, normalize_value(label, value))


def _change_label(entry: PlanEntry, label: str, texts: list[str]) -> PlanEntry:
    """Return an entry of `label` with the value and the character ranges of `entry`."""
    changed = _make_entry(label, entry.value)
    subject = Subject(Name(nickname=entry.value), is_unlinked=True)
    for index, span in entry.occurrences:
        part_span = PartSpan(span.start, span.end, NICKNAME, entry.value, form_type=IDENTIFIER)
        entity = make_entity(texts[index], span.start, span.end, label)
        changed.occurrences.append(Occurrence(index, NameSpan(subject, (part_span,)) if label == PERSON else entity))
    return changed


def _is_same_value(cell: str, entry: PlanEntry) -> bool:
    """Return True if `cell` is the value of `entry`, perhaps after a spreadsheet converted it."""
    signature, expected = compute_signature(cell), compute_signature(entry.value)
    if signature == expected or (entry.label != PERSON and normalize_value(entry.label, cell) == entry.canonical_value):
        return True
    if "?" in cell:  # for each character that the file's encoding lacks
        return len(cell) == len(entry.value) and all(a in (b, "?") for a, b in zip(cell, entry.value, strict=True))
    if not expected.isdecimal():
        return False
    if _SCIENTIFIC_NOTATION.fullmatch(cell):
        return math.isclose(float(cell.replace(",", ".")), float(expected), rel_tol=0.01)
    digits = expected.lstrip("0")
    return signature == digits[:_SPREADSHEET_DIGITS].ljust(len(digits), "0")
