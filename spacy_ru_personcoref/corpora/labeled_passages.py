"""Finds the passages of the public corpora that the label files in assets/ refer to. Those store no text."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from ..errors import PersonCorefError
from .files import read_text
from .gold_document import GoldDocument
from .splits import READERS
from .taiga_texts import FICTION_GENRE, read_taiga_texts
from .unlabeled import read_works

_CHECKSUM_LENGTH = 8
# The genre of each corpus, and a function from the directory of all corpora to its documents.
_SOURCES: dict[str, tuple[str, Callable[[Path], Iterable[GoldDocument]]]] = {
    "prose19": ("fiction", lambda root: read_works(root / "prose19")),
    "taiga": ("fiction", lambda root: read_taiga_texts(root / "taiga", FICTION_GENRE)),
    "news_ng": ("news", READERS["news_ng"]),
    "news_rt": ("news", READERS["news_rt"]),
    "nerel": ("news", READERS["nerel/train"]),
}


def read_labeled_passages(root: Path, labels_path: Path, split: str) -> Iterator[tuple[dict[str, Any], GoldDocument]]:
    """Yield each row of `labels_path` that is in `split`, with its passage as a document without annotation.

    root: The directory of all corpora.
    """
    rows = [row for row in map(json.loads, read_text(labels_path).splitlines()) if row["split"] == split]
    for corpus_name, (genre, read_corpus) in _SOURCES.items():
        if corpus_rows := [row for row in rows if row["corpus"] == corpus_name]:
            texts = {document.name: document.text for document in read_corpus(root)}
            for row in corpus_rows:
                text = texts.get(row["document"], "")[row["start"] : row["end"]]
                if compute_checksum(text) != row["checksum"]:
                    raise PersonCorefError(
                        f"The text {row['document']} in {root / corpus_name} is missing or differs from the one that "
                        f"{labels_path} labels. Run `spacy project run verify` on the corpora."
                    )
                yield row, GoldDocument(f"{row['document']}:{row['start']}", text, genre=genre)


def compute_checksum(text: str) -> str:
    """Return the digest that ties a row of labels to its passage."""
    return hashlib.sha1(text.encode()).hexdigest()[:_CHECKSUM_LENGTH]
