"""Reads assets/relation_labels.jsonl: model-labeled relations. assets/README.md describes its format."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .gold_document import GoldDocument, GoldRelation
from .labeled_passages import read_labeled_passages

RELATION_LABELS_FILE_NAME = "relation_labels.jsonl"


def read_relation_labels(root: Path, labels_path: Path) -> Iterator[GoldDocument]:
    """Yield the passages, which are all for training. `root` is the directory of all corpora."""
    for row, passage in read_labeled_passages(root, labels_path, "train"):
        relations = [
            GoldRelation(relation_type, (name_start, name_start + name_length), (start, start + length))
            for relation_type, name_start, name_length, start, length in row["relations"]
        ]
        yield replace(passage, relations=relations)
