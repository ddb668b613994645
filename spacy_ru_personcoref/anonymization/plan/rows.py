"""Describe each entry of a proposal by the cells of a row."""

import re

from ..key import PLACEHOLDER, AnonymizationKey
from .numbering import EntryGroup, bind_groups, parse_placeholder
from .proposal import PlanEntry, Proposal, count_spellings
from .table import ProposedRow, RowId, clean_cell

_CONTEXT_RADIUS = 45  # characters
_MAX_LISTED_SPELLINGS = 8
_LEADING_FRAGMENT, _TRAILING_FRAGMENT = re.compile(r"^\S*\s"), re.compile(r"\s\S*\Z")


def list_rows(proposal: Proposal, key: AnonymizationKey) -> list[ProposedRow]:
    """Return a row for each entry of `proposal`, the least confident first.

    key: It gives the labels, which are placeholders in every style. It is modified, so do not save it.
    """
    key.style = PLACEHOLDER
    groups = {entry_id: EntryGroup([entry]) for entry_id, entry in proposal.entries.items()}
    placeholders = bind_groups(key, list(groups.values()), proposal.texts).placeholders
    rows = (
        _make_row(entry_id, entry, placeholders[groups[entry_id]], proposal.texts)
        for entry_id, entry in proposal.entries.items()
    )
    return sorted(rows, key=lambda row: row.confidence)


def _make_row(entry_id: str, entry: PlanEntry, label: str, texts: list[str]) -> ProposedRow:
    """Show the most confident occurrence, because one is enough to make a value personal."""
    index, span = max(entry.occurrences, key=lambda occurrence: occurrence.span.confidence)
    spellings = [spelling for spelling, _ in count_spellings(entry, texts).most_common() if spelling != entry.value]
    placeholder = parse_placeholder(label)
    return ProposedRow(
        type=entry.label,
        value=entry.value,
        label=label,
        occurrence_count=len(entry.occurrences),
        confidence=round(span.confidence, 2),
        context=_format_context(texts[index], span.start, span.end),
        spellings=" | ".join(spellings[:_MAX_LISTED_SPELLINGS] + ["…"] * (len(spellings) > _MAX_LISTED_SPELLINGS)),
        id=str(RowId(entry_id, placeholder.number if placeholder else 0)),
    )


def _format_context(text: str, start: int, end: int) -> str:
    """Return `text[start:end]` with the whole words around it, on one line."""
    before, after = text[max(start - _CONTEXT_RADIUS, 0) : start], text[end : end + _CONTEXT_RADIUS]
    if start > _CONTEXT_RADIUS:
        before = "…" + _LEADING_FRAGMENT.sub("", before)
    if end + _CONTEXT_RADIUS < len(text):
        after = _TRAILING_FRAGMENT.sub("", after) + "…"
    return clean_cell(before + text[start:end] + after)
