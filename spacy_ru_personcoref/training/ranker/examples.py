"""A training example: a window of tokens with its features and labels."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ...coref.ranker.feature_schema import Features, MentionMode
from ...coref.ranker.subwords import Subwords

UNKNOWN_CLUSTER = -1


class GoldColumn(IntEnum):
    """The columns of a gold mention's row: three token indexes in the window, and a cluster id."""

    HEAD = 0
    FIRST = 1
    LAST = 2
    CLUSTER = 3  # from 1; 0 is padding


SPAN_COLUMNS = slice(GoldColumn.CLUSTER)


class TurnColumn(IntEnum):
    """The columns of a turn's row: two token indexes in the window, and two cluster ids."""

    FIRST = 0
    LAST = 1
    SPEAKER = 2  # 0 for nobody, or `UNKNOWN_CLUSTER`
    ADDRESSEE = 3


class Window(NamedTuple):
    features: Features
    mentions: np.ndarray  # `GoldColumn` rows, sorted by head
    includes: np.ndarray  # rows of a plural's cluster id and the cluster id of one split antecedent
    turns: np.ndarray  # `TurnColumn` rows
    tags: np.ndarray | None  # the class ids of the auxiliary tasks
    mode: MentionMode
    context: np.ndarray  # the pretrained encoder's states; in distillation, the teacher's token states
    is_partial: bool = False  # True if only people are annotated
    subwords: Subwords | None = None  # instead of `context`, for an encoder that is being fine-tuned

    @property
    def token_count(self) -> int:
        return len(self.features.ids)
