"""Writes the DocBins on which each model is trained and evaluated."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ..corpora.gold_document import GoldDocument, build_gold_doc
from ..corpora.splits import read_corpora
from .names.corpus import build_name_corpora
from .ranker.corpus import build_ranker_corpora


def write_gold_doc_bins(root: Path, assets_directory: Path, output_directory: Path) -> Iterator[Path]:
    """Write the gold DocBins of all models, and yield their paths. `root` is the directory of all corpora."""
    for name, corpus in build_name_corpora(root, assets_directory):
        yield _write_doc_bin(output_directory / "names" / f"{name}.spacy", corpus)
    yield _write_doc_bin(output_directory / "trees" / "train.spacy", read_corpora(root, "rucor/train"))
    for name, corpus in build_ranker_corpora(root, assets_directory):
        yield _write_doc_bin(output_directory / f"{name}.spacy", corpus)


def _write_doc_bin(path: Path, corpus: Iterable[GoldDocument]) -> Path:
    """Write `corpus` to `path` atomically, and return `path`."""
    vocab, temporary_path = Vocab(), path.with_suffix(".part")
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path.write_bytes(DocBin(docs=(build_gold_doc(vocab, gold) for gold in corpus)).to_bytes())
    return temporary_path.replace(path)
