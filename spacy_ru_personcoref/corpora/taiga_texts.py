"""Reads the whole texts in the training files of the Taiga treebank, without their annotation."""

import re
from collections.abc import Iterator
from pathlib import Path

from .files import find_files, read_text
from .gold_document import GoldDocument

FICTION_GENRE = "fiction-kids"
# The authors in the dev split of assets/person_labels.jsonl.
_HELD_OUT_AUTHORS = ("ignatova", "kryukova", "mahotin", "nikolskaya", "sirotin", "tomin", "yakovlev")
_DOCUMENT_HEADER = re.compile(r"^# newdoc(?:[ _]id = )?(.*)\n", re.MULTILINE)
_SENTENCE_TEXT = re.compile(r"^# text = (.*)", re.MULTILINE)


def read_taiga_texts(directory: Path, genre: str) -> Iterator[GoldDocument]:
    """Yield the documents whose id starts with `genre`, such as `FICTION_GENRE`, with a paragraph on each line."""
    for document_id, sentences in iter_training_documents(directory):
        if document_id.startswith(genre):
            yield GoldDocument(document_id, _join_sentences(sentences), genre=genre)


def iter_training_documents(directory: Path) -> Iterator[tuple[str, str]]:
    """Yield the id and the CoNLL-U text of each document in the training files. The id may be empty."""
    treebank = "".join(map(read_text, find_files(directory, "*-train-*.conllu*", "Taiga")))
    _, *parts = _DOCUMENT_HEADER.split(treebank)
    yield from zip(parts[::2], parts[1::2], strict=True)


def has_held_out_author(document_id: str) -> bool:
    """Return True for a work of fiction that no model is trained on."""
    return document_id.startswith(tuple(f"{FICTION_GENRE}--{author}--" for author in _HELD_OUT_AUTHORS))


def _join_sentences(sentences: str) -> str:
    return "".join(
        match[1] + ("\n" if "</p>" in block else " ")
        for block in sentences.split("\n\n")
        if (match := _SENTENCE_TEXT.search(block))
    )
