"""Read the job titles in Docs of formats 2 and 3, which stored them with each name instead of as relations."""

from collections.abc import Iterator
from typing import Any


def migrate_job_titles(chains: list[Any]) -> Iterator[list[Any]]:
    """Yield the row of a relation for each distinct job title in the serialized `chains`. Its evidence is the name."""
    for chain_index, (*_, mention_rows) in enumerate(chains):
        evidence_by_title: dict[str, tuple[int, int, float]] = {}
        for _, _, phrase_start, phrase_end, kind, confidence, *name_fields in mention_rows:
            for title in name_fields[-1] if kind == "name" else ():
                evidence_by_title.setdefault(title, (phrase_start, phrase_end, confidence))
        for title, evidence in evidence_by_title.items():
            if not any(other.startswith(title + " ") for other in evidence_by_title):
                yield ["position", chain_index, None, title, *evidence]
