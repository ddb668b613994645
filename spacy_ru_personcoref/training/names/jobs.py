"""Builds data/models/jobs.npz, the set of person nouns that are job titles, from NEREL's PROFESSION spans."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from sklearn.linear_model import LogisticRegression

from ...corpora.gold_document import GoldDocument
from ...data import Arrays, load_word_labels, load_word_set
from ...text.hash_table import build_hash_table, hash_word
from ...text.lexemes import Probability, get_lexeme, get_person_noun_tags
from ...text.normalization import normalize_word
from ...text.tokenizer import tokenize_text
from ...text.vectors import get_word_vector

_PRIOR_COUNT = 2  # the weight of the classifier's prediction, in corpus occurrences
_SUFFIX_BUCKETS = 512
_SUFFIX_LENGTHS = (2, 3, 4)


def build_jobs(corpus: Iterable[GoldDocument], vocabulary: Iterable[str]) -> Arrays:
    """Return the hash table of job title lemmas.

    A lemma's counts in `corpus` are smoothed with a classifier over its vector and suffixes, which also covers the
    person nouns that occur only in `vocabulary`.
    """
    total_counts, job_counts = _count_person_nouns(corpus)
    for lemma in sorted(load_word_set("jobs")):
        total_counts[lemma] = job_counts[lemma] = max(total_counts[lemma], 2 * _PRIOR_COUNT)
    labels = [2 * job_counts[lemma] >= count for lemma, count in total_counts.items()]
    classifier = LogisticRegression(C=10, max_iter=1000)
    classifier.fit(list(map(_extract_features, total_counts)), labels, np.log1p(list(total_counts.values())))
    vocabulary_lemmas = {
        get_lexeme(norm).lemma for norm in map(normalize_word, vocabulary) if get_person_noun_tags(norm)
    }
    lemmas = sorted(vocabulary_lemmas | set(total_counts))
    priors = classifier.predict_proba(list(map(_extract_features, lemmas)))[:, 1]
    jobs = [
        lemma
        for lemma, prior in zip(lemmas, priors, strict=True)
        if (job_counts[lemma] + _PRIOR_COUNT * prior) / (total_counts[lemma] + _PRIOR_COUNT) > 0.5
        and _can_be_job(lemma)
    ]
    return build_hash_table(jobs, np.ones((len(jobs), 1)))


def _count_person_nouns(corpus: Iterable[GoldDocument]) -> tuple[Counter[str], Counter[str]]:
    """Return how often the lemma of each singular person noun occurs in total, and inside a PROFESSION span."""
    total_counts: Counter[str] = Counter()
    job_counts: Counter[str] = Counter()
    for gold in corpus:
        tokens = tokenize_text(gold.text)
        profession_indexes = {index for offsets in gold.professions for index in tokens.get_token_range(*offsets)}
        for index, norm in enumerate(tokens.norms):
            lexeme = tokens.get_lexeme(index)
            if (
                any("sing" in tag for tag in get_person_noun_tags(norm))
                and lexeme.morph.common_probability > Probability.HALF
            ):
                total_counts[lexeme.lemma] += 1
                job_counts[lexeme.lemma] += index in profession_indexes
    return total_counts, job_counts


def _extract_features(lemma: str) -> np.ndarray:
    suffix_features = np.zeros(_SUFFIX_BUCKETS)
    suffix_features[[hash_word(lemma[-length:]) % _SUFFIX_BUCKETS for length in _SUFFIX_LENGTHS]] = 0.4
    return np.concatenate([get_word_vector(lemma) / 12, suffix_features])


def _can_be_job(lemma: str) -> bool:
    return (
        lemma not in load_word_labels("kinship")
        and lemma not in load_word_set("hereditary_titles")
        and lemma not in load_word_set("not_jobs")
    )
