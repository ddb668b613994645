"""Input features of the document network: the local predictions, and how the whole text uses each word.

New columns go at the end, because a model that was trained earlier reads only as many columns as it has weights for.
"""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from ...caching import medium_lru_cache
from ...syntax.government import LOCATIVE_PREPOSITIONS
from ...text.lexemes import get_lexeme
from ...text.phonetic_keys import get_phonetic_key, get_stem
from ...text.tokens import DASHES, QUOTES, Tokens
from .defined_terms import find_defined_terms
from .features import ADJACENT_SLOTS, CENTER_SLOT, GRAMMAR_COLUMNS, NAME_EVIDENCE_COLUMNS, SENTENCE_START_COLUMN

_CONFIDENT_PROBABILITY = 0.95
_MAX_NEIGHBOR_DISTANCE = 4  # tokens
_NEIGHBOR_ROW_SHIFTS = (-2, -1, 1, 2)
_MAX_OCCURRENCE_COUNT = 100  # larger counts are clipped, as the training texts are shorter than a book
_MAX_FORM_COUNT = 4


def compute_document_features(
    tokens: Tokens, candidates: list[int], windows: np.ndarray, local_probabilities: np.ndarray
) -> np.ndarray:
    """Return the document network's input: float32 of shape (candidates, columns).

    windows: The result of `encode_context_windows`.
    local_probabilities: For each candidate, those of (common word, other proper name, name start, name continuation).
    """
    count, indexes = len(candidates), np.array(candidates)
    _, other_proper, name_start, name_continuation = local_probabilities.T
    person = name_start + name_continuation

    is_adjacent = (np.diff(indexes) == 1)[:, None]
    previous, following = np.zeros((2, *local_probabilities.shape))
    previous[1:], following[:-1] = local_probabilities[:-1] * is_adjacent, local_probabilities[1:] * is_adjacent
    _, _, previous_start, previous_continuation = previous.T
    _, _, _, following_continuation = following.T
    in_full_name = person * np.maximum(previous_start + previous_continuation, following_continuation)

    norms = [tokens.norms[index] for index in candidates]
    stem_ids = _assign_ids(map(_get_phonetic_stem, norms))
    is_mid_sentence = windows[:, CENTER_SLOT, SENTENCE_START_COLUMN] == 0
    statistics = [np.ones(count), person, other_proper, in_full_name, is_mid_sentence, person > _CONFIDENT_PROBABILITY]
    own_statistics = np.array(statistics).T
    other_totals = np.maximum(_sum_by_stem(own_statistics, stem_ids) - own_statistics, 0)
    other_counts = other_totals[:, :1]

    forms = set(tokens.forms)
    has_lowercase_occurrence = [
        [norm in forms and norm != tokens.forms[index]] for index, norm in zip(candidates, norms, strict=True)
    ]
    encoded_columns = [
        windows[:, CENTER_SLOT, NAME_EVIDENCE_COLUMNS],
        windows[:, CENTER_SLOT, GRAMMAR_COLUMNS.stop - 2 :],
        windows[:, ADJACENT_SLOTS, GRAMMAR_COLUMNS.stop :].reshape(count, -1),
    ]
    columns: list[Any] = [
        np.log(local_probabilities + 1e-4) / 4,
        *(local_probabilities, previous, following),
        *(np.minimum(other_totals, 1), np.log1p(other_counts) / 3, other_totals[:, 1:] / np.maximum(other_counts, 1)),
        has_lowercase_occurrence,
        np.concatenate(encoded_columns, axis=1) / np.float32(255),
        _compute_neighbor_features(indexes, np.array([np.ones(count), person, other_proper]).T),
        _compute_usage_features(tokens, candidates, stem_ids, person, forms),
    ]
    return np.concatenate(columns, axis=1, dtype=np.float32)


@medium_lru_cache
def _get_phonetic_stem(norm: str) -> str:
    return get_phonetic_key(get_stem(norm))


def _assign_ids(values: Iterable[Hashable]) -> np.ndarray:
    """Return consecutive ids from 0, equal for equal `values`."""
    id_by_value: dict[Hashable, int] = {}
    return np.array([id_by_value.setdefault(value, len(id_by_value)) for value in values])


def _sum_by_stem(statistics: np.ndarray, stem_ids: np.ndarray) -> np.ndarray:
    """Return, for each row of `statistics`, the sum of all rows with its stem id."""
    totals = np.zeros(statistics.shape)
    np.add.at(totals, stem_ids, statistics)
    return totals[stem_ids]


def _compute_neighbor_features(indexes: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return the `values` of the nearest candidates, which punctuation may separate: «Тверь, Орёл и Тула»."""
    rows = np.arange(len(indexes))[:, None] + _NEIGHBOR_ROW_SHIFTS
    clipped_rows = np.minimum(np.maximum(rows, 0), len(indexes) - 1)
    is_near = (rows == clipped_rows) & (abs(indexes[clipped_rows] - indexes[:, None]) <= _MAX_NEIGHBOR_DISTANCE)
    return (values[clipped_rows] * is_near[:, :, None]).reshape(len(indexes), -1)


def _compute_usage_features(
    tokens: Tokens, candidates: list[int], stem_ids: np.ndarray, person: np.ndarray, forms: set[str]
) -> np.ndarray:
    """Return the evidence, from all occurrences of a candidate's stem, that it is a term, an abbreviation or a name.

    person: The local network's P(person) for each candidate.
    forms: All token forms of the text.
    """
    defined_indexes, seen_norms, rows = find_defined_terms(tokens), set(), []
    for index in candidates:
        form, norm = tokens.forms[index], tokens.norms[index]
        previous_norm, next_norm = tokens.get_norm(index - 1), tokens.get_norm(index + 1)
        is_uppercase = form.isupper() and len(form) > 1
        rows.append(
            (
                True,
                norm not in seen_norms,
                _has_given_name(tokens, index),
                is_uppercase,
                is_uppercase and previous_norm == "(" and next_norm == ")",
                index in defined_indexes,
                tokens.is_sent_start[index] and next_norm in DASHES,  # an entry of a glossary
                not form.islower() and get_lexeme(norm).lemma in forms,
                previous_norm in QUOTES,
                previous_norm in LOCATIVE_PREPOSITIONS,
                next_norm[:1].isdigit() or next_norm == "№",
                "past" in get_lexeme(next_norm).tag or "past" in get_lexeme(previous_norm).tag,
            )
        )
        seen_norms.add(norm)
    flags = np.array(rows, np.float32)
    flags[:, 2] *= person > 0.5
    totals = _sum_by_stem(flags, stem_ids)
    counts, form_counts, given_name_counts, uppercase_counts = totals[:, :4].T
    frequency = np.log(np.minimum(counts, _MAX_OCCURRENCE_COUNT)) / 3
    combinations = [
        frequency * (given_name_counts == 0),
        frequency * (uppercase_counts == counts) * (form_counts == 1),  # capitals that never decline
        np.minimum(form_counts, _MAX_FORM_COUNT) / _MAX_FORM_COUNT,
        np.full(len(candidates), bool(defined_indexes)),
    ]
    return np.concatenate(
        [flags[:, 2:], np.minimum(totals[:, 2:], 1), totals[:, 2:] / totals[:, :1], np.array(combinations).T], axis=1
    )


def _has_given_name(tokens: Tokens, index: int) -> bool:
    """Return True if an initial, or a word that is mostly a first name or a patronymic, is next to the token."""
    previous_form, next_form = tokens.get_form(index - 1), tokens.get_form(index + 1)
    if previous_form == "." and _is_initial(tokens.get_form(index - 2)):
        return True
    if _is_initial(next_form) and tokens.get_form(index + 2) == ".":
        return True
    return any(
        tokens.forms[other][0].isupper() and not tokens.get_lexeme(other).tag.isdisjoint(("Name", "Patr"))
        for other, form in ((index - 1, previous_form), (index + 1, next_form))
        if len(form) > 1
    )


def _is_initial(form: str) -> bool:
    return len(form) == 1 and form.isupper()
