"""Reads assets/person_labels.jsonl: model-labeled people and speakers. assets/README.md describes its format."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .gold_document import NOBODY, GoldDocument, GoldTurn
from .labeled_passages import read_labeled_passages

LABELS_FILE_NAME = "person_labels.jsonl"


def read_person_labels(root: Path, labels_path: Path, split: str) -> Iterator[GoldDocument]:
    """Yield the passages of `split`: "train", "tuning" or "dev". `root` is the directory of all corpora."""
    for row, passage in read_labeled_passages(root, labels_path, split):
        clusters = [[(start, start + length) for start, length in person] for person in row["people"]]
        turns = [
            GoldTurn(start, start + length, _get_identity(speaker), _get_identity(addressee))
            for start, length, speaker, addressee in row["turns"]
        ]
        yield replace(passage, clusters=clusters, turns=turns, only_people=True)


def _get_identity(person_index: int | None) -> str:
    return "" if person_index is None else NOBODY if person_index < 0 else str(person_index)
