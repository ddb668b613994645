"""Reads the PII benchmarks: JSON lines with a text and its typed spans."""

import json
from collections.abc import Iterator
from pathlib import Path

from ..anonymization.recognizers import entity
from .files import find_files, read_text
from .gold_document import GoldDocument, GoldName

PII_BENCHMARKS = ("redmadrobot", "alrosait", "documents")

_DEV_ROW_INTERVAL = 5  # every fifth row is in the dev split
_LABELS = {
    "PHONE_NUMBER": entity.PHONE,
    "EMAIL_ADDRESS": entity.EMAIL,
    "PASSPORT_RU": entity.PASSPORT,
    "CARD": entity.BANK_CARD,
    "CREDIT_CARD": entity.BANK_CARD,
    "BANK_ACCOUNT_RU": entity.BANK_ACCOUNT,
}


def read_pii(path: Path, split: str = "all") -> Iterator[GoldDocument]:
    """Yield the rows of the benchmark file `path` that are in `split`, with the file's stem as their `genre`.

    An entity's label is the anonymizer's, or the benchmark's type if there is no such label, as for "ORG" and "CITY".
    Its `lemma` is the benchmark's canonical value and its `identity` the person's id, where the benchmark has them.
    """
    [path] = find_files(path.parent, path.name, "PII")
    for row_number, line in enumerate(filter(str.strip, read_text(path).split("\n")), start=1):
        if split != "all" and (row_number % _DEV_ROW_INTERVAL == 0) != (split == "dev"):
            continue
        row = json.loads(line)
        entities = [
            GoldName(
                span["start"],
                span["stop"] if "stop" in span else span["end"],
                _get_label(span["type"]),
                span.get("person_id") or "",
                span.get("canonical") or "",
            )
            for span in row.get("spans", row.get("entities", ()))
        ]
        yield GoldDocument(row["id"], row["text"], entities, genre=path.stem)


def _get_label(benchmark_type: str) -> str:
    name = benchmark_type.removeprefix("OTHER_")
    return _LABELS.get(name, name)
