"""Builds data/models/lexicon.npz from russiannames, pymorphy3's dictionary and navec's news vocabulary."""

from collections.abc import Iterable

import numpy as np

from ...data import Arrays
from ...names.lexicon.lookup import (
    COST_STEP,
    FEMALE_FIRST_NAME_COLUMN,
    MALE_FIRST_NAME_COLUMN,
    PATRONYMIC_COLUMN,
    SURNAME_COLUMN,
)
from ...names.lexicon.spelling_model import SYMBOL_COUNT, iter_trigram_ids
from ...text.hash_table import WordHashTable, build_hash_table
from ...text.lexemes import Probability, get_lexeme
from ...text.normalization import normalize_word
from ..natasha_models import Embeddings, Natasha
from .name_counts import count_census_names, count_dictionary_names, count_diminutives
from .news_names import count_news_names

_ENTITY_TYPES = ("PER", "LOC", "ORG")
_NEUTRAL_CONTEXTS = (
    "Это {}.",
    "Все знают {} давно.",
    "Речь идет о {} и других.",
    "{} тоже в списке.",
    "Пришли новости от {}.",
)
# For each lexicon column: the mixture weights of the census, the dictionary, the news and the diminutives.
_MIXTURE_WEIGHTS = {
    MALE_FIRST_NAME_COLUMN: (0.45, 0.04, 0.40, 0.07),
    FEMALE_FIRST_NAME_COLUMN: (0.45, 0.04, 0.40, 0.07),
    SURNAME_COLUMN: (0.30, 0.05, 0.40, 0.0),
    PATRONYMIC_COLUMN: (0.95, 0.05, 0.0, 0.0),
}
_TRIGRAM_SMOOTHING = 8  # the pseudo-count of the lower-order distribution


def build_lexicon(embeddings: Embeddings, full_names: Iterable[str]) -> Arrays:
    """Return the name lexicon: the probabilities of name lemmas, entity type scores and character trigram models.

    full_names: Gold person names from news, which provide examples of foreign surnames.
    """
    entity_type_table = _build_entity_type_table(embeddings.words)
    census, news = count_census_names(), count_news_names(embeddings, full_names, WordHashTable(entity_type_table))
    sources = (census, count_dictionary_names(), news, count_diminutives(census, news))
    mixture: dict[str, list[float]] = {}
    for column, weights in _MIXTURE_WEIGHTS.items():
        for source, weight in zip(sources, weights, strict=True):
            total_count = sum(source[column].values())
            for lemma, count in source[column].items():
                mixture.setdefault(lemma, [0.0] * len(_MIXTURE_WEIGHTS))[column] += weight * count / total_count
    lemmas = sorted(mixture, key=lambda lemma: (-sum(mixture[lemma]), lemma))
    probabilities = np.array([mixture[lemma] for lemma in lemmas])
    # A first name's much rarer gender is noise, and is damped in place.
    first_names = probabilities[:, : FEMALE_FIRST_NAME_COLUMN + 1]
    first_names *= np.minimum(1, 4 * first_names / (first_names.max(axis=1, keepdims=True) + 1e-30)) ** 2
    trigram_models = [
        _fit_trigram_model(census[column], news[column])
        for column in (MALE_FIRST_NAME_COLUMN, FEMALE_FIRST_NAME_COLUMN, SURNAME_COLUMN)
    ]
    return {
        **build_hash_table(lemmas, _quantize_probabilities(probabilities)),
        **{f"kind_{name}": array for name, array in entity_type_table.items()},
        "spelling": np.stack(trigram_models),
    }


def _build_entity_type_table(vocabulary: list[str]) -> Arrays:
    """Return how often Natasha tags each word as each entity type, from 0 to 255. Common words are left out."""
    norms = [normalize_word(word) for word in vocabulary if word.replace("-", "").isalpha()]
    norms = [
        norm
        for norm in norms
        if not get_lexeme(norm).in_vocabulary or get_lexeme(norm).morph.common_probability < Probability.NEAR_CERTAIN
    ]
    counts = np.zeros((len(norms), len(_ENTITY_TYPES)))
    natasha = Natasha()
    for context in _NEUTRAL_CONTEXTS:
        word_offset = context.index("{")
        for row, spans in enumerate(natasha.find_entities(context.format(norm.title()) for norm in norms)):
            for span in spans:
                counts[row, _ENTITY_TYPES.index(span.type)] += span.start <= word_offset < span.stop
    return build_hash_table(norms, counts * (255 // len(_NEUTRAL_CONTEXTS)))


def _quantize_probabilities(probabilities: np.ndarray) -> np.ndarray:
    """Return negative log probabilities as bytes, in units of `COST_STEP`. The byte 0 encodes probability 0."""
    costs = np.clip(np.round(-np.log(probabilities + 1e-30) / COST_STEP), 1, 255)
    return np.where(probabilities > 0, costs, 0).astype(np.uint8)


def _fit_trigram_model(*sources: dict[str, float]) -> np.ndarray:
    """Return a quantized, interpolated character trigram model in which all `sources` have the same total weight."""
    counts = np.zeros((SYMBOL_COUNT, SYMBOL_COUNT, SYMBOL_COUNT))
    min_source_size = min(map(len, sources))
    for source in sources:
        trigram_ids = [trigram_id for lemma in source for trigram_id in iter_trigram_ids(lemma)]
        np.add.at(counts.reshape(-1), trigram_ids, min_source_size / len(source))
    probabilities = np.full(SYMBOL_COUNT, 1 / SYMBOL_COUNT)
    for ngram_counts in (counts.sum(axis=(0, 1)), counts.sum(axis=0), counts):
        context_counts = ngram_counts.sum(axis=-1, keepdims=True)
        probabilities = (ngram_counts + _TRIGRAM_SMOOTHING * probabilities) / (context_counts + _TRIGRAM_SMOOTHING)
    return _quantize_probabilities(probabilities).reshape(-1)
