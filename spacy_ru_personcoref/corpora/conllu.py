"""Reads the words of a treebank in CoNLL-U."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..caching import small_lru_cache
from .files import read_text


class ConlluWord(NamedTuple):
    """A syntactic word with its morphology. Words with equal `features` share one dict."""

    form: str
    lemma: str
    features: dict[str, str]
    misc: str
    head: str  # the number of the governing word, from 1
    relation: str


def read_conllu(path: Path) -> Iterator[list[ConlluWord]]:
    """Return the result of `parse_conllu_words` for each sentence of the file at `path`."""
    return map(parse_conllu_words, read_text(path).strip().split("\n\n"))


def parse_conllu_words(block: str) -> list[ConlluWord]:
    """Return the words in the lines of one sentence, without multiword tokens and empty nodes."""
    rows = (line.split("\t") for line in block.splitlines())
    return [
        ConlluWord(form, lemma, _parse_features(features), misc, head, relation)
        for _, form, lemma, _, _, features, head, relation, _, misc in (row for row in rows if row[0].isdigit())
    ]


@small_lru_cache
def _parse_features(features: str) -> dict[str, str]:
    """Return the features of a FEATS column. The result is shared, so it must not be modified."""
    return {feature: value for feature, _, value in (pair.partition("=") for pair in features.split("|"))}
