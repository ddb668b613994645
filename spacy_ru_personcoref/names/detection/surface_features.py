"""The local network's surface features: a candidate's spelling, and word shapes and trigger words in a wide window."""

import re
from collections.abc import Iterable
from functools import cache

import numpy as np

from ...caching import medium_lru_cache
from ...data import load_word_labels, load_word_set
from ...syntax.agreement import is_third_singular_predicate
from ...syntax.government import LOCATIVE_PREPOSITIONS
from ...text.lexemes import get_lexeme
from ...text.normalization import is_latin, normalize_word
from ...text.tokens import DASHES, LINE_BREAK, QUOTES, Tokens
from ..lexicon.diminutives import is_diminutive
from ..lexicon.eponyms import load_eponyms
from ..lexicon.patronymics import is_fused_patronymic
from ..word_analyses import expand_truncated_vocative
from .candidates import is_code, is_common_non_name, is_distorted_word

_SHAPE_RADIUS = 5  # tokens on each side; «Ф.И.О.» and «Иванов И. И.» do not fit in the window of word vectors
_TRIGGER_RADIUS = 2
_TRIGGER_LIST_COUNT = 14
_SUFFIX_LENGTH = 3
_ALPHABET = "абвгдежзийклмнопрстуфхцчшщъыьэюя"
_LETTER_FLAGS = {letter: bytes(255 * (letter == other) for other in _ALPHABET) for letter in _ALPHABET}
_NO_LETTER_FLAGS = bytes(len(_ALPHABET))
_PUNCTUATION_GROUPS = (
    {"."},
    {","},
    {":"},
    QUOTES,
    DASHES,
    set("()"),
    set("!?…"),
    set("|;/"),
    set("@#"),
    set("=<>[]{}\\"),
)
_PUNCTUATION_FLAGS = {
    mark: bytes(255 * (mark in group) for group in _PUNCTUATION_GROUPS) for mark in set().union(*_PUNCTUATION_GROUPS)
}
_NO_PUNCTUATION_FLAGS = bytes(len(_PUNCTUATION_GROUPS))
_VOWEL = re.compile("[аеиоуыэюяaeiouy]")
_CONSONANT_CLUSTER = re.compile("[бвгджзклмнпрстфхцчшщ]{4}|^[бвгджзклмнпрстфхцчшщ]{3}")
_PATRONYMIC_ENDING = re.compile("(?:[иы]ч(?:|а|у|е|[ео]м)|[вч]н(?:а|ы|е|у|ой)|v[in](?:ch|a))$")
_MAX_ENCODED_LENGTH = 16  # letters


def _encode_flags(flags: Iterable[bool]) -> bytes:
    return bytes(flags).replace(b"\1", b"\xff")


@medium_lru_cache
def _encode_shape(form: str) -> bytes:
    """Return the flags of a form's letter case, script and punctuation group."""
    is_capitalized = form[0].isupper()
    return _encode_flags(
        [
            is_capitalized and not form.isupper(),
            form.isupper() and len(form) > 1,
            is_capitalized and len(form) == 1,
            form[0].islower(),
            form[0].isdigit(),
            is_latin(form),
            form[0] == "_",
        ]
    ) + _PUNCTUATION_FLAGS.get(form, _NO_PUNCTUATION_FLAGS)


@cache
def _load_trigger_columns() -> tuple[dict[str, list[int]], dict[str, list[int]]]:
    """Return the columns that a word sets as a norm, and as a lemma. Each column is a word list."""

    def select_words(lexicon: str, label: str) -> list[str]:
        return [word for word, word_label in load_word_labels(lexicon).items() if word_label == label]

    toponym_heads = [select_words("toponym_heads", case) for case in ("genitive", "nominative")]
    products = [select_words("products", category) for category in ("goods", "brand", "namesake", "model")]
    norms_and_lemmas: list[tuple[Iterable[str], Iterable[str]]] = [
        *((words, words) for words in toponym_heads + products),
        ((), load_eponyms()),
        (set().union(*load_eponyms().values()), ()),
        *((select_words("form_placeholders", label), ()) for label in ("blank", "pair")),
        ((), [*load_word_labels("parties"), *load_word_set("court_roles")]),
        ((), load_word_labels("speech_verbs")),
        (load_word_set("kinship_vocatives"), load_word_labels("kinship")),
        ((), load_word_set("salutation_adjectives")),
    ]
    columns_by_norm: dict[str, list[int]] = {}
    columns_by_lemma: dict[str, list[int]] = {}
    for column, (norms, lemmas) in enumerate(norms_and_lemmas):
        for columns_by_word, words in ((columns_by_norm, norms), (columns_by_lemma, lemmas)):
            for word in words:
                columns_by_word.setdefault(word, []).append(column)
    return columns_by_norm, columns_by_lemma


@medium_lru_cache
def _encode_triggers(norm: str) -> bytes:
    """Return a flag for each class of words that tell what kind of name is next to them."""
    lexeme, (columns_by_norm, columns_by_lemma) = get_lexeme(norm), _load_trigger_columns()
    list_flags = bytearray(_TRIGGER_LIST_COUNT)
    for column in (*columns_by_norm.get(norm, ()), *columns_by_lemma.get(lexeme.lemma, ())):
        list_flags[column] = 255
    flags = [
        lexeme.in_vocabulary and is_third_singular_predicate(lexeme.tag),
        norm in LOCATIVE_PREPOSITIONS,
        _PATRONYMIC_ENDING.search(norm) is not None or (norm.endswith(("ы", "у")) and is_fused_patronymic(norm)),
    ]
    return bytes(list_flags) + _encode_flags(flags)


@medium_lru_cache
def _encode_spelling(form: str) -> bytes:
    """Return a candidate's last letters, its length, its vowel ratio, and flags for its word formation."""
    norm = normalize_word(form)
    suffix = b"".join(
        _LETTER_FLAGS.get(letter, _NO_LETTER_FLAGS) for letter in norm[-_SUFFIX_LENGTH:].rjust(_SUFFIX_LENGTH)
    )
    length, vowel_count = min(len(norm), _MAX_ENCODED_LENGTH), len(_VOWEL.findall(norm))
    flags = [
        vowel_count == 0,
        _CONSONANT_CLUSTER.search(norm) is not None,
        norm[-1].isdigit(),
        is_distorted_word(form),
        is_common_non_name(norm),
        is_diminutive(norm),
        is_diminutive(get_lexeme(norm).lemma),
        expand_truncated_vocative(norm) is not None,
    ]
    return suffix + bytes([255 * length // _MAX_ENCODED_LENGTH, 255 * vowel_count // len(norm)]) + _encode_flags(flags)


def encode_surface_features(tokens: Tokens, candidates: list[int]) -> np.ndarray:
    """Return the surface features of each of `candidates`: uint8 of shape (candidates, columns)."""
    forms, norms, separators, token_count = tokens.forms, tokens.norms, tokens.separators, len(tokens)
    shape_padding, trigger_padding = bytes(len(_encode_shape("."))), _encode_triggers(".")
    segments: list[bytes] = []
    for index in candidates:
        start, stop = index - _SHAPE_RADIUS, index + _SHAPE_RADIUS + 1
        segments += [
            _encode_spelling(forms[index]),
            _encode_flags([tokens.is_capital_expected[index], is_code(tokens, index)]),
            shape_padding * -start,
            *map(_encode_shape, forms[max(start, 0) : stop]),
            shape_padding * (stop - token_count),
            trigger_padding * (_TRIGGER_RADIUS - index),
            *map(_encode_triggers, norms[max(index - _TRIGGER_RADIUS, 0) : index + _TRIGGER_RADIUS + 1]),
            trigger_padding * (index + _TRIGGER_RADIUS + 1 - token_count),
            # Whether a line starts or ends among the tokens that only the shapes cover.
            _encode_flags(
                [
                    start < 0 or max(separators[start + 1 : index - _TRIGGER_RADIUS]) >= LINE_BREAK,
                    stop > token_count or max(separators[index + _TRIGGER_RADIUS + 1 : stop]) >= LINE_BREAK,
                ]
            ),
        ]
    return np.frombuffer(b"".join(segments), np.uint8).reshape(len(candidates), -1)
