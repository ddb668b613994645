"""Finds names, mainly foreign ones, in navec's news vocabulary, with a classifier over word vectors."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from sklearn.neural_network import MLPClassifier

from ...morphology.declension import analyze_name_form
from ...morphology.surnames import get_masculine_family_key
from ...names.lexicon.lookup import FEMALE_FIRST_NAME_COLUMN, MALE_FIRST_NAME_COLUMN, PATRONYMIC_COLUMN, SURNAME_COLUMN
from ...text.hash_table import WordHashTable
from ...text.lexemes import get_person_noun_tags
from ...text.morph_analyzer import get_morph_analyzer
from ...text.normalization import normalize_word
from ..natasha_models import Embeddings
from .name_counts import COMMON_WORD, CYRILLIC_WORD, NameCounts, classify_tag, create_empty_counts

_INPUT_SCALE = 8  # applied to unit vectors
_COMMON_WORD_SAMPLING_INTERVAL = 6
_MIN_NAME_PROBABILITY = 0.3
_MIN_COLUMN_PROBABILITY = 0.1
_MIN_COMMON_WORD_NAME_PROBABILITY = 0.9  # for a word that the dictionary has only as a common word
_MIN_OVERRIDE_PROBABILITY = 0.7  # for a column that contradicts the dictionary
_MAX_INFLECTION_COST = 2  # exclusive
_MIN_LEMMA_SIMILARITY = 0.3


class _Vocabulary:
    """The Cyrillic words of `embeddings`, with unit vectors and dictionary classes."""

    def __init__(self, embeddings: Embeddings) -> None:
        self.frequencies = embeddings.counts
        self.vectors = embeddings.vectors / np.linalg.norm(embeddings.vectors, axis=1, keepdims=True)
        # Of the words with one norm, the most frequent provides the row.
        self.rows = {
            norm: row
            for row, norm in reversed(list(enumerate(map(normalize_word, embeddings.words))))
            if CYRILLIC_WORD.fullmatch(norm)
        }
        self.dictionary_classes = {
            norm: {word_class for parse in get_morph_analyzer().parse(norm) for word_class in classify_tag(parse.tag)}
            for norm in self.rows
            if get_morph_analyzer().word_is_known(norm)
        }

    def is_oblique_form(self, norm: str) -> bool:
        """Return True if `norm` has no nominative analysis, or inflects a frequent word with a similar vector."""
        if norm in self.dictionary_classes and not any(
            "nomn" in parse.tag for parse in get_morph_analyzer().parse(norm)
        ):
            return True
        row = self.rows[norm]
        lemma_rows = [
            self.rows[lemma]
            for lemma, *_, cost in analyze_name_form(norm)
            if cost < _MAX_INFLECTION_COST and lemma != norm and lemma in self.rows
        ]
        min_frequency = self.frequencies[row] / (2 if norm.endswith(("а", "я")) else 6)
        return any(
            self.frequencies[lemma_row] > min_frequency
            and self.vectors[lemma_row] @ self.vectors[row] > _MIN_LEMMA_SIMILARITY
            for lemma_row in lemma_rows
        )


def count_news_names(embeddings: Embeddings, full_names: Iterable[str], entity_type_table: WordHashTable) -> NameCounts:
    """Return soft counts of the first names and surnames among the words of `embeddings`.

    full_names: Gold person names. The second word of a two-word name is a training example of a surname.
    entity_type_table: For each word, its PER, LOC and ORG scores from 0 to 255.
    """
    vocabulary = _Vocabulary(embeddings)
    first_name_counts, surname_counts = _count_name_parts(full_names, vocabulary)
    class_probabilities = _predict_word_classes(vocabulary, sorted(surname_counts))
    counts = create_empty_counts()
    for norm, row in vocabulary.rows.items():
        probabilities = class_probabilities[row, : SURNAME_COLUMN + 1]
        person_score, *_ = entity_type_table.get(norm) or bytes(1)
        person_probability = person_score / 255
        word_classes = vocabulary.dictionary_classes.get(norm)
        if word_classes is None:  # the vectors of first names and of surnames are hard to separate
            probabilities[SURNAME_COLUMN] = max(
                probabilities[SURNAME_COLUMN], 0.4 * max(probabilities.sum(), person_probability)
            )
        elif word_classes == {PATRONYMIC_COLUMN} or (
            word_classes == {COMMON_WORD}
            and (probabilities.sum() < _MIN_COMMON_WORD_NAME_PROBABILITY or get_person_noun_tags(norm))
        ):
            continue
        elif word_classes & {MALE_FIRST_NAME_COLUMN, FEMALE_FIRST_NAME_COLUMN, SURNAME_COLUMN}:
            probabilities *= [
                1 if column in word_classes or probability > _MIN_OVERRIDE_PROBABILITY else 0.15
                for column, probability in enumerate(probabilities)
            ]
            if surname_counts[norm] > first_name_counts[norm]:  # the dictionary has «Джонсон» as a first name
                probabilities *= 0.3
                probabilities[SURNAME_COLUMN] = 1
        is_name = max(probabilities.sum(), person_probability) > _MIN_NAME_PROBABILITY
        if is_name and not vocabulary.is_oblique_form(norm):
            for column in np.flatnonzero(probabilities > _MIN_COLUMN_PROBABILITY).tolist():
                lemma = get_masculine_family_key(norm) if column == SURNAME_COLUMN else norm
                counts[column][lemma] += float(probabilities[column] ** 2 * vocabulary.frequencies[row] ** 0.7)
    return counts


def _count_name_parts(full_names: Iterable[str], vocabulary: _Vocabulary) -> tuple[Counter[str], Counter[str]]:
    """Return the counts of the first and of the second words of the two-word names that start with a first name."""
    first_name_counts: Counter[str] = Counter()
    surname_counts: Counter[str] = Counter()
    for full_name in full_names:
        match normalize_word(full_name).split():
            case [first, second] if vocabulary.dictionary_classes.get(first, set()) & {
                MALE_FIRST_NAME_COLUMN,
                FEMALE_FIRST_NAME_COLUMN,
            }:
                first_name_counts[first] += 1
                surname_counts[second] += 1
    return first_name_counts, surname_counts


def _predict_word_classes(vocabulary: _Vocabulary, surnames: list[str]) -> np.ndarray:
    """Return each row's class probabilities, from a classifier trained on unambiguous words and on `surnames`."""
    rows, dictionary_classes = vocabulary.rows, vocabulary.dictionary_classes
    examples = [(rows[norm], min(classes)) for norm, classes in dictionary_classes.items() if len(classes) == 1]
    examples += [
        (rows[norm], SURNAME_COLUMN) for norm in surnames if norm in rows and norm not in dictionary_classes
    ] * 2
    sample = [
        (row, label)
        for index, (row, label) in enumerate(examples)
        if label != COMMON_WORD or index % _COMMON_WORD_SAMPLING_INTERVAL == 0
    ]
    sample_rows, labels = np.array(sample).T
    classifier = MLPClassifier((96,), alpha=3e-3, early_stopping=True, random_state=0)
    classifier.fit(_INPUT_SCALE * vocabulary.vectors[sample_rows], labels)
    return classifier.predict_proba(_INPUT_SCALE * vocabulary.vectors)
