"""Reads RuCoCo."""

import json
from collections.abc import Iterator
from pathlib import Path

from .files import find_files, get_hash_bucket, read_text
from .gold_document import GoldDocument

# The hash buckets of the file stems in each split. Bucket 0 is held out of every split.
_SPLIT_BUCKETS = {"train": "3456789abcdef", "dev": "2", "test": "1"}


def read_rucoco(directory: Path, split: str) -> Iterator[GoldDocument]:
    """Yield the documents of `split`, "train", "dev" or "test", with their clusters and split antecedents."""
    for path in find_files(directory, "**/*.json", "RuCoCo"):
        if get_hash_bucket(path.stem) in _SPLIT_BUCKETS[split]:
            document = json.loads(read_text(path))
            clusters = [[(start, end) for start, end in entity] for entity in document["entities"]]
            yield GoldDocument(path.stem, document["text"], clusters=clusters, includes=document["includes"])
