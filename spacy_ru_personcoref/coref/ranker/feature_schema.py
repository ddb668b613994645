"""The schema of the arrays that feature extraction fills and the network takes."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

RANKERS = RANKER, OPEN_RANKER, TRANSFORMER = "ranker", "ranker_open", "transformer"
LEMMA_ROWS, AFFIX_ROWS = 12_000, 6_000
WINDOW_SIZE = 1200  # the maximum number of tokens in one network call
MIN_HEAD_LOGIT = -3.5  # a token with a lower logit heads no mention


def get_weight_names(model_name: str) -> tuple[str, str]:
    """Return the names of the cluster merging weights and the confidence weights of the network `model_name`."""
    return f"{model_name}_cluster_merging", f"{model_name}_confidence"


class MentionMode(IntEnum):
    """Tells the network how the mentions were chosen."""

    DETECTED = 0
    DETECTED_IN_OTHER_SCHEME = 1  # a training corpus with other annotation guidelines
    GIVEN = 2


class Column(IntEnum):
    """The match id columns, which the network compares or subtracts instead of embedding. 0 means none.

    Append new columns and flags at the end: a model takes as many as it was trained with.
    """

    LEMMA = 0
    STEM = 1
    FORM = 2
    CONTENT = 3  # the stem of a noun, adjective or number
    CONSONANT_KEY = 4  # of a proper name, in either alphabet
    INITIAL = 5
    ACRONYM = 6  # the sum of its letters' INITIAL
    NUMBER = 7
    PERSON_NOUN = 8
    PROPER = 9  # the stem of a proper name
    NAME_CHAIN = 10  # at the first token of a person's name
    POSITION = 11
    SENTENCE = 12
    PARAGRAPH = 13
    TURN = 14  # of direct speech
    DEICTIC = 15  # «я», «ты» or «вы», which is never an antecedent
    TEXT = 16  # distinguishes the texts that are packed into one batch
    TURN_COUNT = 17  # of the turns that start at or before the token


def mask_non_person_words(match_ids: np.ndarray) -> np.ndarray:
    """Return True for each row of a common content word that is no noun for a person."""
    return (
        (match_ids[:, Column.CONTENT] != 0)
        & (match_ids[:, Column.PERSON_NOUN] == 0)
        & (match_ids[:, Column.PROPER] == 0)
    )


# The first flags are the probabilities of these grammemes, which the network checks for agreement.
AGREEMENT_GRAMMEMES = ("masc", "femn", "neut", "sing", "plur", "anim", "inan", "1per", "2per", "3per")


class Features(NamedTuple):
    """The network's input, with a row for each token."""

    ids: np.ndarray  # embedding rows: two for the lemma, then affixes and shape
    codes: np.ndarray  # of the word vector
    flags: np.ndarray  # from 0 to 255
    match_ids: np.ndarray
    bias: np.ndarray  # 1 where a name starts, -1 where no mention can be headed

    def slice_tokens(self, start: int, end: int) -> Features:
        """Return the rows from `start` to `end`."""
        return Features(*(array[start:end] for array in self))
