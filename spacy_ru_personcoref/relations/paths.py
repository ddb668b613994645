"""The path between two tokens: the sequence of coarse word classes that separates them, such as "comma, title"."""

import numpy as np

from ..data import load_word_set
from ..text.hash_table import hash_word
from ..text.lexemes import Lexeme, is_adjective
from ..text.tokens import DASHES, QUOTES

PATH_BUCKET_COUNT = 2**13
_MAX_PATH_LENGTH = 5
_CLASS_COUNT = 255
_OMITTED, _NAME = 0, 1
_POSITION_FACTORS = 257 ** np.arange(_MAX_PATH_LENGTH)
_HASH_MODULUS = 2**31 - 1
_PATH_FACTOR, _CONTEXT_FACTOR = 7_919, 104_729  # primes


def get_path_class(norm: str, lexeme: Lexeme, noun_class: str | None) -> int:
    """Return the class of a word, in one byte. Function words are their own classes, and modifiers are omitted.

    noun_class: The class of a person noun.
    """
    if noun_class:
        label = noun_class
    elif norm in QUOTES or is_adjective(lexeme.tag) or not lexeme.tag.isdisjoint(("ADVB", "PRCL", "NUMR", "NUMB")):
        return _OMITTED
    elif not lexeme.tag.isdisjoint(("PREP", "CONJ", "PNCT", "NPRO")):
        label = "—" if norm in DASHES else lexeme.lemma
    elif lexeme.tag.isdisjoint(("VERB", "INFN", "GRND", "PRTS", "ADJS")):
        label = "noun"
    else:
        label = "copula" if lexeme.lemma in load_word_set("appointment_verbs") else "verb"
    return 2 + hash_word(label) % (_CLASS_COUNT - 2)


def hash_paths(
    classes: np.ndarray, is_name: np.ndarray, left: np.ndarray, right: np.ndarray, context: np.ndarray
) -> np.ndarray:
    """Return a bucket for the path between each token index of `left` and that of `right`. Long paths share one.

    classes, is_name: The result of `get_path_class` for each token, and whether it is in a name.
    context: A small integer for each pair, which is hashed with the path.
    """
    classes = np.where(is_name, _NAME, classes)
    indexes = np.flatnonzero(classes)
    indexes = indexes[np.diff(classes[indexes], prepend=_OMITTED) != 0]  # a run of one class is one step
    first, stop = indexes.searchsorted(left, "right"), indexes.searchsorted(right)
    steps = np.append(classes[indexes], [_OMITTED] * (_MAX_PATH_LENGTH + 1)).astype(int)
    prefix_hashes = np.zeros((len(indexes) + 1, _MAX_PATH_LENGTH + 2), int)
    windows = steps[np.arange(len(indexes) + 1)[:, None] + np.arange(_MAX_PATH_LENGTH)]
    prefix_hashes[:, 1:-1], prefix_hashes[:, -1] = (windows * _POSITION_FACTORS).cumsum(axis=1), -1
    path_hashes = prefix_hashes[first, (stop - first).clip(0, _MAX_PATH_LENGTH + 1)]
    return (path_hashes * _PATH_FACTOR + context * _CONTEXT_FACTOR) % _HASH_MODULUS % PATH_BUCKET_COUNT
