"""Input features of the local network: the vector, grammar and shape of each token in a candidate's window."""

import re
from functools import lru_cache

import numpy as np

from ...caching import medium_lru_cache
from ...data import load_word_labels, load_word_set
from ...text.lexemes import GRAMMEMES, get_lexeme, get_person_noun_tags
from ...text.normalization import is_latin, normalize_word
from ...text.tokens import DASHES, LINE_BREAK, NO_SPACE, QUOTES, Tokens
from ...text.vectors import CODE_SIZE, SUBVECTORS, decode_vectors, get_vector_code
from ...types import FEMALE, FIRST, LAST, MALE, PATRONYMIC
from ..lexicon.lookup import SURNAME_COLUMN, get_entity_type_ratios, get_lexicon_probability, is_first_name
from ..word_analyses import analyze_name_word
from .candidates import is_common_non_name

# The token offsets in a window, with the number of bytes that are used of each token's vector code.
_CODE_BYTES_BY_OFFSET = {0: SUBVECTORS, -1: 24, 1: 24, -2: 12, 2: 12}
CENTER_SLOT, ADJACENT_SLOTS = 0, slice(1, 3)
_SEPARATOR_GROUPS = ({"."}, {","}, {"«", "„"}, {"»", "”"}, QUOTES, {"("}, {")"}, DASHES, {":", ";"}, {"!", "?"}, {"и"})
_SEPARATOR_FLAGS = {
    separator: bytes(255 * (separator in group) for group in _SEPARATOR_GROUPS)
    for separator in set().union(*_SEPARATOR_GROUPS)
}
_NO_SEPARATOR_FLAGS = bytes(len(_SEPARATOR_GROUPS))
_ROLES = [(part, gender) for part in (FIRST, LAST, PATRONYMIC) for gender in (MALE, FEMALE)]
_NO_ANALYSES = ((-100.0, "", 0),)
_NO_EVIDENCE = bytes(11)

# Columns of an encoded token.
NAME_EVIDENCE_COLUMNS = slice(CODE_SIZE, CODE_SIZE + len(_NO_EVIDENCE))
# Grammemes, then two dictionary columns
GRAMMAR_COLUMNS = slice(NAME_EVIDENCE_COLUMNS.stop, NAME_EVIDENCE_COLUMNS.stop + len(GRAMMEMES) + 2)
SENTENCE_START_COLUMN = -2


@medium_lru_cache
def _encode_form(form: str, is_candidate: bool) -> bytes:
    """Return a word form's vector code, name evidence, grammar, shape flags and separator flags."""
    norm = normalize_word(form)
    lexeme = get_lexeme(norm)
    prefix, _, _ = norm.partition("-")
    shape_flags = [
        form[0].isupper(),
        form.isupper(),
        form[0].islower(),
        not form.isupper() and not form[1:].islower() and len(form) > 1 and form[0].isalpha(),
        len(form) == 1,
        len(form) < 4,
        "-" in form[1:],
        is_latin(form),
        norm in load_word_labels("latin_names"),
        bool(get_person_noun_tags(norm)),
        lexeme.lemma in load_word_labels("honorifics"),
        norm in load_word_set("particles") or norm[1:2] == "'" or prefix in load_word_set("particles"),
        norm in load_word_set("asian_surnames"),
        lexeme.lemma in load_word_set("name_blockers"),
    ]
    has_evidence = is_candidate and len(norm) > 1 and not is_common_non_name(norm)
    return (
        get_vector_code(norm)
        + (_encode_name_evidence(norm) if has_evidence else _NO_EVIDENCE)
        + lexeme.morph.quantized_probabilities
        + bytes([255 * lexeme.in_vocabulary, int(255 * min(lexeme.morph.common_probability, 1.0))])
        + bytes(shape_flags).replace(b"\1", b"\xff")
        + _SEPARATOR_FLAGS.get(form, _NO_SEPARATOR_FLAGS)
    )


def _encode_name_evidence(norm: str) -> bytes:
    """Return the best score in each role, two lexicon flags and the entity type ratios; maxima for a compound."""
    if len(segments := re.findall("[^-']+", norm)) > 1:
        return bytes(map(max, *map(_encode_name_evidence, segments[:3]), strict=True))
    analyses = analyze_name_word(norm)
    scores, lemmas, _ = zip(*((analyses.get(role) or _NO_ANALYSES)[0] for role in _ROLES), strict=True)
    male_first, female_first, male_last, female_last, _, _ = lemmas
    scaled_scores = [max(0, min(255, int(255 + 9 * score))) for score in scores]
    is_known_first_name = is_first_name(male_first) or is_first_name(female_first)
    is_known_surname = (
        get_lexicon_probability(male_last, SURNAME_COLUMN) > 0
        or get_lexicon_probability(female_last, SURNAME_COLUMN) > 0
    )
    return bytes([*scaled_scores, 255 * is_known_first_name, 255 * is_known_surname]) + get_entity_type_ratios(norm)


@lru_cache(maxsize=16)
def _encode_position(separator: int, is_sentence_start: bool, is_lowercase_candidate: bool) -> bytes:
    return bytes(
        [
            255 * flag
            for flag in (separator == NO_SPACE, separator >= LINE_BREAK, is_sentence_start, is_lowercase_candidate)
        ]
    )


def encode_context_windows(tokens: Tokens, candidates: list[int], lowercase_candidates: set[int]) -> np.ndarray:
    """Return the encoded context of each candidate: uint8 of shape (candidates, window slots, columns)."""
    indexes = [index + offset for index in candidates for offset in _CODE_BYTES_BY_OFFSET]
    forms, separators, sentence_starts, candidate_set = (
        tokens.forms,
        tokens.separators,
        tokens.is_sent_start,
        set(candidates),
    )
    padding = bytes(len(_encode_form(".", False))) + _encode_position(LINE_BREAK, True, False)
    rows = {
        index: _encode_form(forms[index], index in candidate_set)
        + _encode_position(
            separators[index] if index else LINE_BREAK, sentence_starts[index], index in lowercase_candidates
        )
        if 0 <= index < len(forms)
        else padding
        for index in set(indexes)
    }
    buffer = b"".join(map(rows.__getitem__, indexes))
    return np.frombuffer(buffer, np.uint8).reshape(len(candidates), len(_CODE_BYTES_BY_OFFSET), -1)


def compute_local_features(windows: np.ndarray, surface_codes: np.ndarray) -> np.ndarray:
    """Return the local network's input: decoded vectors, then scaled flags.

    New columns go at the end, because a model that was trained earlier reads only as many as it has weights for.

    windows, surface_codes: The results of `encode_context_windows` and `encode_surface_features`.
    """
    vectors = [decode_vectors(windows[:, slot, :size]) for slot, size in enumerate(_CODE_BYTES_BY_OFFSET.values())]
    flags = windows[:, :, SUBVECTORS:].reshape(len(windows), -1)
    features = np.concatenate([*vectors, flags, surface_codes], axis=1, dtype=np.float32)
    flag_count = flags.shape[1] + surface_codes.shape[1]
    features[:, :-flag_count] *= 0.25
    features[:, -flag_count:] *= 1 / 255
    return features
