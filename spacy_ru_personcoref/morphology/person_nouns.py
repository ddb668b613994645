"""Classify common nouns for people: their referent's gender, honorifics, relational nouns and job titles."""

import re
from functools import cache

from ..caching import small_lru_cache
from ..data import load_bundled_model, load_word_labels, load_word_set
from ..text.hash_table import WordHashTable
from ..text.lexemes import get_lexeme, get_person_noun_tags
from ..types import FEMALE, MALE

_ABBREVIATED_HONORIFICS = {"г-н": "г-н", "г-ж": "г-жа", "д-р": "д-р"}  # lemmas by their first three characters


@small_lru_cache
def get_noun_gender(norm: str) -> str | None:
    """Return the referent's gender if the noun determines it («актриса», «муж»), and else None («врач»)."""
    lemma = get_honorific_lemma(norm) or get_lexeme(norm).lemma.rpartition("-")[2]
    lexicon_label = load_word_labels("gendered_nouns").get(lemma) or load_word_labels("honorifics").get(lemma)
    if lexicon_label:
        return lexicon_label if lexicon_label in (MALE, FEMALE) else None
    tags = get_person_noun_tags(norm)
    return FEMALE if tags and all("femn" in tag and "ms-f" not in tag for tag in tags) else None


def get_honorific_lemma(norm: str) -> str | None:
    """Return the lemma of a normalized word if it is an honorific, and None otherwise."""
    honorifics = load_word_labels("honorifics")
    if norm[:3] in _ABBREVIATED_HONORIFICS:
        return _ABBREVIATED_HONORIFICS[norm[:3]]
    if norm in honorifics:
        return norm
    lemma = get_lexeme(norm).lemma
    return lemma if lemma in honorifics else None


def is_relational_person_noun(norm: str) -> bool:
    """Return True for a noun that often takes another person as its genitive complement: «жена Иванова»."""
    lemma = get_lexeme(norm).lemma
    return lemma in load_word_labels("kinship") or lemma in load_word_set("relational_nouns")


@cache
def _load_job_titles() -> WordHashTable:
    return WordHashTable(load_bundled_model("jobs"))


def is_job_title(lemma: str) -> bool:
    """Return True if `lemma` denotes an occupation or an office, and not kinship, a nationality or an epithet."""
    if lemma in load_word_set("not_jobs"):
        return False
    if lemma in load_word_set("short_titles") or lemma in load_word_set("deputies"):
        return True
    first_component, last_component = lemma.partition("-")[0], lemma.rpartition("-")[2]
    without_prefix = re.sub("^(зам|глав|экс|со)", "", last_component)
    return any(map(_load_job_titles().get, (lemma, last_component, first_component, without_prefix)))
