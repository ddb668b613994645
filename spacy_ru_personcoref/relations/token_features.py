"""The classifier's input for each token: its word vector, grammemes, word classes and mention."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..caching import large_lru_cache
from ..morphology.kinship import KINSHIP_LABELS, get_kinship_label
from ..morphology.person_nouns import get_honorific_lemma, get_noun_gender, is_job_title
from ..text.hash_table import hash_word
from ..text.lexemes import GRAMMEMES, get_lexeme, get_person_noun_tags, make_case_mask
from ..text.normalization import normalize_word
from ..text.tokens import DASHES, LINE_BREAK, QUOTES, Tokens
from ..text.vectors import SUBVECTOR_SIZE, decode_vectors, get_vector_code
from .mentions import GENDERS, MENTION_KINDS, UNKNOWN_CASE, MentionColumn, Window
from .paths import get_path_class

LEMMA_BUCKET_COUNT = 2**14
_SUBVECTOR_COUNT = 32  # the leading principal components
_VECTOR_SCALE = 0.25  # brings the norm of a word vector close to that of the other features


class Flag(IntEnum):
    """The columns of `TokenFeatures.flags`. The kinship labels, the layout and the mention follow."""

    PERSON_NOUN, JOB_TITLE, HONORIFIC, KINSHIP, CAPITALIZED, UPPER_CASE, IN_VOCABULARY = range(7)
    COMMA, DASH, QUOTE, FINITE_VERB, NOMINAL = range(7, 12)


_WORD_FLAG_COUNT = len(Flag) + len(KINSHIP_LABELS)
_WORD_TYPE = np.dtype(
    [
        ("lemma_id", "<u2"),
        ("case_mask", "u1"),
        ("gender", "u1"),
        ("path_class", "u1"),
        ("flags", "u1", _WORD_FLAG_COUNT),
        ("grammemes", "u1", len(GRAMMEMES)),
        ("vector_code", "u1", _SUBVECTOR_COUNT),
    ]
)
_LAYOUT_SIZE = 3
# The first column of the one-hot encoding of each property of a mention.
_MENTION_OFFSETS = {
    MentionColumn.KIND: 0,
    MentionColumn.GENDER: len(MENTION_KINDS),
    MentionColumn.CASE: len(MENTION_KINDS) + len(GENDERS),
}
_MENTION_SIZE = _MENTION_OFFSETS[MentionColumn.CASE] + UNKNOWN_CASE + 1
INPUT_SIZE = _WORD_FLAG_COUNT + _LAYOUT_SIZE + _MENTION_SIZE + len(GRAMMEMES) + _SUBVECTOR_COUNT * SUBVECTOR_SIZE


class TokenFeatures(NamedTuple):
    """Arrays with a row for each token of a window."""

    words: np.ndarray  # with the fields of `_WORD_TYPE`
    layout: np.ndarray  # whether the token starts a sentence, starts a line, and follows whitespace
    mentions: np.ndarray  # the one-hot kind, gender and case of the mention that contains the token

    @property
    def flags(self) -> np.ndarray:
        return self.words["flags"]

    @property
    def is_name(self) -> np.ndarray:
        return self.mentions[:, MENTION_KINDS.index("name")]

    def build_inputs(self) -> np.ndarray:
        """Return a matrix with `INPUT_SIZE` columns."""
        grammemes = self.words["grammemes"] * np.float32(1 / 255)
        vectors = decode_vectors(self.words["vector_code"]) * np.float32(_VECTOR_SCALE)
        return np.concatenate([self.flags, self.layout, self.mentions, grammemes, vectors], axis=1, dtype=np.float32)


def extract_token_features(tokens: Tokens, window: Window) -> TokenFeatures:
    """Return the features of the tokens in `window.span`."""
    rows = slice(window.span.start, window.span.stop)
    words = np.frombuffer(b"".join(map(_describe_word, tokens.forms[rows])), _WORD_TYPE)
    separators = np.array(tokens.separators[rows])
    layout = np.array([tokens.is_sent_start[rows], separators >= LINE_BREAK, separators], bool).T
    first, last = window.mentions[:, MentionColumn.FIRST], window.mentions[:, MentionColumn.LAST]
    mention_rows = np.repeat(np.arange(len(first)), last - first + 1)
    token_indexes = first[mention_rows] + np.arange(len(mention_rows)) - mention_rows.searchsorted(mention_rows)
    mentions = np.zeros((len(words), _MENTION_SIZE), bool)
    for column, offset in _MENTION_OFFSETS.items():
        mentions[token_indexes, offset + window.mentions[mention_rows, column]] = True
    return TokenFeatures(words, layout, mentions)


@large_lru_cache
def _describe_word(form: str) -> bytes:
    """Return one item of `_WORD_TYPE`."""
    norm = normalize_word(form)
    lemma, tag, morph, in_vocabulary = get_lexeme(norm)
    is_person_noun, kinship_label = bool(get_person_noun_tags(norm)), get_kinship_label(norm)
    has_case = bool(morph.noun_cases or morph.adjective_cases)
    is_nominal = form[0].isalpha() and (has_case or not in_vocabulary or not form.islower())
    fields = (
        make_case_mask(morph.noun_cases),
        GENDERS.index(get_noun_gender(norm)) if is_person_noun else 0,
        get_path_class(norm, get_lexeme(norm), ("kinship" if kinship_label else "title") if is_person_noun else None),
        is_person_noun,
        (is_person_noun or not in_vocabulary) and is_job_title(lemma),
        is_person_noun and get_honorific_lemma(norm) is not None,
        kinship_label is not None,
        form[0].isupper(),
        form.isupper(),
        in_vocabulary,
        form == ",",
        form in DASHES,
        form in QUOTES,
        "VERB" in tag,
        is_nominal,
        *[kinship_label == label for label in KINSHIP_LABELS],
    )
    lemma_id = hash_word("0" if form.isdigit() else lemma) % LEMMA_BUCKET_COUNT
    return (
        lemma_id.to_bytes(2, "little")
        + bytes(fields)
        + morph.quantized_probabilities
        + get_vector_code(norm)[:_SUBVECTOR_COUNT]
    )
