"""Lookup in the bundled tables of name frequencies and entity types."""

from functools import cache
from math import exp

from ...caching import medium_lru_cache
from ...data import load_bundled_model
from ...text.hash_table import WordHashTable
from .. import priors

# The columns of the lexicon. A surname is stored in its masculine form.
MALE_FIRST_NAME_COLUMN, FEMALE_FIRST_NAME_COLUMN, SURNAME_COLUMN, PATRONYMIC_COLUMN = range(4)
COST_STEP = 0.1  # a stored byte is -log(probability) in units of this step; 0 marks an absent name

_PROBABILITY_BY_COST = [0.0, *(exp(-COST_STEP * cost) for cost in range(1, 256))]
_ABSENT_ROW = (0.0,) * 4


@cache
def _load_name_table() -> WordHashTable:
    return WordHashTable(load_bundled_model("lexicon"))


@cache
def _load_entity_type_table() -> WordHashTable:
    arrays = load_bundled_model("lexicon")
    return WordHashTable({name: arrays[f"kind_{name}"] for name in ("hashes", "rows")})


def get_entity_type_ratios(norm: str) -> bytes:
    """Return how often a word form denotes a person, a location and an organization: three ratios from 0 to 255."""
    return _load_entity_type_table().get(norm) or bytes(3)


@medium_lru_cache
def get_lexicon_row(lemma: str) -> tuple[float, ...]:
    """Return the probability of a normalized nominative in each column of the lexicon, with 0 where it is absent."""
    costs = _load_name_table().get(lemma)
    return tuple(map(_PROBABILITY_BY_COST.__getitem__, costs)) if costs else _ABSENT_ROW


def get_lexicon_probability(lemma: str, column: int) -> float:
    """Return the probability of a normalized nominative in one column of the lexicon, or 0 if it is absent."""
    return get_lexicon_row(lemma)[column]


def is_first_name(lemma: str) -> bool:
    """Return True if the lexicon has a normalized nominative as a first name of either gender, above noise level."""
    return _get_first_name_probability(lemma) > priors.KNOWN_FIRST_NAME


def is_attested_first_name(lemma: str) -> bool:
    """Return True if the lexicon has a normalized nominative as a first name of either gender, however rare."""
    return _get_first_name_probability(lemma) > 0


def _get_first_name_probability(lemma: str) -> float:
    row = get_lexicon_row(lemma)
    return max(row[MALE_FIRST_NAME_COLUMN], row[FEMALE_FIRST_NAME_COLUMN])
