"""Natasha's models, which provide word vectors and silver annotation for training, and the benchmarks' baseline."""

import os
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ..errors import make_missing_extra_error


class Embeddings(NamedTuple):
    """Word vectors, in descending order of frequency."""

    words: list[str]
    counts: np.ndarray
    vectors: np.ndarray


def _import_natasha() -> Any:
    try:
        import natasha
        import pymorphy2_dicts_ru
    except ImportError as error:
        raise make_missing_extra_error("Natasha", "rebuild") from error
    # Without this variable, pymorphy2 locates its dictionary through pkg_resources, which setuptools has removed.
    os.environ.setdefault("PYMORPHY2_DICT_PATH", pymorphy2_dicts_ru.get_path())
    return natasha


def load_news_embeddings(max_words: int | None = None) -> Embeddings:
    """Return navec's news embeddings without special tokens, limited to the `max_words` most frequent words."""
    embedding = _import_natasha().NewsEmbedding()
    words, counts = embedding.vocab.words, np.array(embedding.vocab.counts)
    rows = [row for row in np.argsort(-counts, kind="stable") if not words[row].startswith("<")][:max_words]
    return Embeddings([words[row] for row in rows], counts[rows], embedding.pq.unpack()[rows])


class Natasha:
    """The pipeline that Natasha's README describes."""

    def __init__(self) -> None:
        self._natasha = natasha = _import_natasha()
        embedding = natasha.NewsEmbedding()
        self._segmenter = natasha.Segmenter()
        self._morph_vocab = natasha.MorphVocab()
        self._morph_tagger = natasha.NewsMorphTagger(embedding)
        self._parser = natasha.NewsSyntaxParser(embedding)
        self._ner_tagger = natasha.NewsNERTagger(embedding)
        self._names_extractor = natasha.NamesExtractor(self._morph_vocab)

    def find_entities(self, texts: Iterable[str]) -> Iterator[list[Any]]:
        """Yield the named entity spans of each text."""
        return (markup.spans for markup in self._ner_tagger.map(texts))

    def annotate(self, text: str) -> Any:
        """Return a natasha.Doc with sentences, morphology, dependencies and named entities."""
        doc = self._natasha.Doc(text)
        doc.segment(self._segmenter)
        doc.tag_morph(self._morph_tagger)
        doc.parse_syntax(self._parser)
        doc.tag_ner(self._ner_tagger)
        return doc

    def __call__(self, text: str) -> Any:
        """Return the result of `annotate`, with lemmas, normalized entities and parsed person names added."""
        doc = self.annotate(text)
        for token in doc.tokens:
            token.lemmatize(self._morph_vocab)
        for span in doc.spans:
            span.normalize(self._morph_vocab)
            if span.type == self._natasha.PER:
                span.extract_fact(self._names_extractor)
        return doc
