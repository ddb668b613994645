"""Record the edits that restore each segment of an anonymized file, and find them again by the segment's content."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from ..text.edits import Edit

_MAX_CANDIDATES = 20

# {"name": file name, "records": [[[digest, field, *edits], ...], ...]}
type StoredDocument = dict[str, Any]
type _Edits = tuple[Edit, ...]


class LogEntry(NamedTuple):
    """A segment of an anonymized file. Its position is absent, so that rows and columns may be moved."""

    text: str
    record: Hashable = None  # equal for the cells of a row and for the strings of a JSON record
    field: str | None = None  # a cell's heading or a string's path; None for a paragraph or a whole text


def compute_digest(text: str) -> str:
    """Return the hash under which a key stores the edits of an anonymized `text`."""
    return hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=12).hexdigest()


def make_stored_records(entries: Sequence[LogEntry], edits: Sequence[list[Edit]]) -> list[list[list[Any]]]:
    """Return the "records" of a `StoredDocument`. `edits` turns each entry's text back into the original."""
    records: dict[Hashable, list[list[Any]]] = defaultdict(list)
    for entry, entry_edits in zip(entries, edits, strict=True):
        if entry.text or entry_edits:
            records[entry.record].append([compute_digest(entry.text), entry.field, *map(list, entry_edits)])
    return list(records.values())


class EditLog:
    """Looks segments up in the stored documents of a key."""

    def __init__(self, documents: Sequence[StoredDocument]) -> None:
        self._documents = list(map(_DocumentIndex, documents))
        self._by_digest: dict[str, list[int]] = defaultdict(list)
        self._by_name: dict[str, list[int]] = defaultdict(list)
        for index, document in enumerate(self._documents):
            self._by_name[document.name].append(index)
            for digest in document.occurrences:
                self._by_digest[digest].append(index)

    def find_edits(self, name: str, entries: Sequence[LogEntry]) -> list[list[Edit] | None]:
        """Return the edits that restore each entry of the file `name`, or None for an entry that is not in the log."""
        digests = [compute_digest(entry.text) for entry in entries]
        contexts: dict[Hashable, list[tuple[str | None, str]]] = defaultdict(list)
        for entry, digest in zip(entries, digests, strict=True):
            contexts[entry.record].append((entry.field, digest))
        records = {record: frozenset(context) for record, context in contexts.items()}
        best_document = self._find_best_document(name, set(digests))
        use_counts: Counter[Hashable] = Counter()
        results: list[list[Edit] | None] = []
        for entry, digest in zip(entries, digests, strict=True):
            if best_document is None or digest not in self._by_digest:
                results.append(None)
                continue
            document = (
                best_document if digest in best_document.occurrences else self._documents[self._by_digest[digest][-1]]
            )
            group, variants = document.find_variants(digest, entry.field, records[entry.record])
            # Indistinguishable segments are restored in their original order.
            results.append(list(variants[use_counts[group] % len(variants)]) if variants else None)
            use_counts[group] += 1
        return results

    def _find_best_document(self, name: str, digests: set[str]) -> _DocumentIndex | None:
        """Prefer the most similar document; of equally similar ones, that of the same name, and then the latest."""
        postings = sorted((self._by_digest[digest] for digest in sorted(digests) if digest in self._by_digest), key=len)
        postings = [*postings[:_MAX_CANDIDATES], self._by_name.get(name, [])]

        def score_document(index: int) -> tuple[float, bool, int]:
            document = self._documents[index]
            shared_count = len(digests & document.occurrences.keys())
            return (
                shared_count / (len(digests) + len(document.occurrences) - shared_count or 1),
                document.name == name,
                index,
            )

        candidates = {index for posting in postings for index in posting[-_MAX_CANDIDATES:]}
        return self._documents[max(candidates, key=score_document)] if candidates else None


class _Group:
    """The stored occurrences of one text under some fields."""

    def __init__(self, occurrences: list[tuple[int, _Edits]]) -> None:
        self.by_record: dict[int, list[_Edits]] = defaultdict(list)
        for record, edits in occurrences:
            self.by_record[record].append(edits)
        self.records = set(self.by_record)
        self.distinct_edits = list({edits for _, edits in occurrences})
        self.variants_by_context: dict[frozenset, tuple[Hashable, list[_Edits]]] = {}


class _DocumentIndex:
    def __init__(self, stored: StoredDocument) -> None:
        self.name: str = stored["name"]
        self.occurrences: dict[str, list[tuple[int, str | None, _Edits]]] = defaultdict(list)
        for record, segments in enumerate(stored["records"]):
            for digest, field, *edits in segments:
                self.occurrences[digest].append((record, field, tuple(Edit(*edit) for edit in edits)))
        self._groups: dict[tuple[str, frozenset], _Group] = {}
        self._fields: dict[str, frozenset[str | None]] = {}

    @cached_property
    def _records_by_cell(self) -> dict[tuple[str | None, str], set[int]]:
        records = defaultdict(set)
        for digest, occurrences in self.occurrences.items():
            for record, field, _ in occurrences:
                records[field, digest].add(record)
        return records

    def find_variants(
        self, digest: str, field: str | None, context: frozenset[tuple[str | None, str]]
    ) -> tuple[Hashable, list[_Edits]]:
        """Return the stored edits that fit a segment equally well, and an id of that list.

        context: The field and digest of each segment in the same record.
        """
        group = self._get_group(digest, field, context)
        if len(group.distinct_edits) < 2:
            return None, group.distinct_edits
        known_context = frozenset(cell for cell in context if cell in self._records_by_cell)
        if known_context not in group.variants_by_context:
            records = group.records
            for cell in sorted(known_context, key=lambda cell: (len(self._records_by_cell[cell]), cell[1])):
                records = records & self._records_by_cell[cell] or records
            variants = [edits for record in sorted(records) for edits in group.by_record[record]]
            group.variants_by_context[known_context] = (id(group), min(records), len(records)), variants
        return group.variants_by_context[known_context]

    def _get_group(self, digest: str, field: str | None, context: frozenset[tuple[str | None, str]]) -> _Group:
        """An unknown field may be a renamed one. It is a new one if the record still has the stored fields too."""
        if digest not in self._fields:
            self._fields[digest] = frozenset(stored_field for _, stored_field, _ in self.occurrences[digest])
        fields = self._fields[digest]
        if field in fields or field is None:
            fields &= {field}
        else:
            fields -= {other_field for other_field, _ in context if other_field}
        if (digest, fields) not in self._groups:
            occurrences = [(record, edits) for record, field, edits in self.occurrences[digest] if field in fields]
            self._groups[digest, fields] = _Group(occurrences)
        return self._groups[digest, fields]
