"""Pair each anchor with the nearby mentions of named people, and describe the syntax between the two.

An anchor is the head token of a job title or of an organization, or a word that states kinship.
"""

from typing import NamedTuple

import numpy as np

from ..text.lexemes import NOM
from .mentions import MENTION_KINDS, UNKNOWN_CASE, MentionColumn, Window
from .paths import hash_paths
from .token_features import Flag, TokenFeatures

# The candidates of an anchor are the mentions at these offsets from the first mention after it, and the nearest
# mention of the window's most frequent person.
_MENTION_OFFSETS = np.arange(-5, 4)
SLOT_COUNT = len(_MENTION_OFFSETS) + 1
_MAX_DISTANCE = 90  # tokens
_DISTANCE_BOUNDS = np.array([1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 50])
_COUNTED_FLAGS = [Flag.COMMA, Flag.DASH, Flag.QUOTE, Flag.FINITE_VERB, Flag.PERSON_NOUN, Flag.KINSHIP]
_MAX_COUNT = 3
_FEATURE_VALUE_COUNT = 32  # an upper bound for each feature
_FEATURE_COUNT = len(_COUNTED_FLAGS) + 13
PAIR_FEATURE_ID_COUNT = _FEATURE_COUNT * _FEATURE_VALUE_COUNT


class Candidates(NamedTuple):
    """Arrays with the axes anchor and slot. Token indexes are relative to the window."""

    anchors: np.ndarray  # the anchor's token index, without the slot axis
    mask: np.ndarray  # False for an empty slot
    chains: np.ndarray
    first_tokens: np.ndarray  # of the mention
    last_tokens: np.ndarray
    feature_ids: np.ndarray  # with a third axis for the features
    path_ids: np.ndarray

    @property
    def same_chain(self) -> np.ndarray:
        """For each anchor and each two slots, whether the second is in use and has the chain of the first."""
        return (self.chains[:, :, None] == self.chains[:, None, :]) & self.mask[:, None, :]

    @property
    def is_first_of_chain(self) -> np.ndarray:
        """A mask with one slot for each chain of each anchor."""
        return self.mask & (self.same_chain.argmax(axis=2) == np.arange(SLOT_COUNT))


def find_possible_anchors(features: TokenFeatures, window: Window) -> np.ndarray:
    """Return a mask of the tokens in `window.core` that are nominal or state kinship, and are not in a name."""
    mask = features.flags[:, [Flag.NOMINAL, Flag.KINSHIP]].any(axis=1) & ~features.is_name
    mask[: window.core.start - window.span.start] = mask[window.core.stop - window.span.start :] = False
    return mask


def build_candidates(features: TokenFeatures, window: Window, anchors: np.ndarray) -> Candidates:
    """Return the candidate mentions of `anchors`, which are token indexes relative to `window`."""
    chain_counts = np.bincount(window.mentions[:, MentionColumn.CHAIN])
    rows, mask = _select_mentions(window.mentions, anchors, int(chain_counts.argmax()))
    first, last, phrase_start, chains, kind, case, gender, confidence = window.mentions[rows].transpose(2, 0, 1)
    anchor = anchors[:, None]
    is_after, is_inside = first > anchor, (first <= anchor) & (anchor <= last)
    distance = np.maximum(first - anchor, anchor - last)
    mask[:, :-1] &= distance[:, :-1] <= _MAX_DISTANCE

    counted = np.concatenate([features.layout[:, :2], features.flags[:, _COUNTED_FLAGS]], axis=1).cumsum(0, int)
    left, right = np.where(is_after, anchor, np.minimum(last, anchor)), np.where(is_after, first, anchor)
    counts = counted[right] - counted[left]
    counts[..., 2:] = counted[np.maximum(right - 1, left), 2:] - counted[left, 2:]  # without the two ends
    counts = 2 * counts.clip(max=_MAX_COUNT) + is_after[..., None]

    word = features.words[anchor]
    case_agreement = np.where(case == UNKNOWN_CASE, 2, word["case_mask"] >> case & 1)
    gender_agreement = np.where((gender == 0) | (word["gender"] == 0), 2, gender == word["gender"])
    own_chain = np.where(is_inside & mask, chains, -1).max(axis=1, keepdims=True)
    is_name = kind == MENTION_KINDS.index("name")
    can_be_subject = np.where(case == UNKNOWN_CASE, features.words["case_mask"][last] >> NOM & 1, case == NOM) > 0
    values = (
        2 * _DISTANCE_BOUNDS.searchsorted(distance, "right") + is_after,
        np.broadcast_to(np.arange(SLOT_COUNT), rows.shape) + SLOT_COUNT * (counts[..., 0] > 1),
        6 * kind + 2 * np.where(is_inside, 2, is_after & (phrase_start <= anchor)) + is_after,
        6 * case_agreement + 2 * gender_agreement + is_after,
        4 * case + 2 * (counts[..., 0] > 1) + is_after,
        2 * np.where(own_chain < 0, 2, own_chain == chains) + is_name,
        2 * (confidence // 10) + is_name,
        (8 * chain_counts[chains] // len(window.mentions)) + 9 * min(len(window.mentions) // 4, 2),
        _rank_by_distance(mask & is_name & (case_agreement > 0) & (gender_agreement > 0), is_after),
        _rank_by_distance(mask & can_be_subject, is_after),
        2 * (chains == chains[:, -1:]) + (chains == window.mentions[0, MentionColumn.CHAIN]),
    )
    feature_ids = np.concatenate([np.stack(values, axis=-1), counts], axis=-1, dtype=np.int16)
    feature_ids += _FEATURE_VALUE_COUNT * np.arange(_FEATURE_COUNT, dtype=np.int16)
    anchor_type = 2 * word["flags"][..., Flag.KINSHIP] + word["flags"][..., Flag.PERSON_NOUN]
    path_context = 8 * anchor_type + 4 * (case_agreement > 0) + 2 * is_name + is_after
    path_ids = hash_paths(features.words["path_class"], features.is_name, left, right, path_context)
    return Candidates(anchors, mask, chains, first, last, feature_ids, path_ids)


def _rank_by_distance(is_selected: np.ndarray, is_after: np.ndarray) -> np.ndarray:
    """Return a value for each slot's side, for whether it is selected, and for the selected slots that are nearer."""
    counts = is_selected.cumsum(axis=1)
    count_before_anchor = counts[:, _MENTION_OFFSETS.searchsorted(0) - 1, None]
    nearer_counts = np.where(is_after, counts - is_selected - count_before_anchor, count_before_anchor - counts)
    return 4 * nearer_counts.clip(0, _MAX_COUNT) + 2 * is_selected + is_after


def _select_mentions(mentions: np.ndarray, anchors: np.ndarray, main_chain: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the row of `mentions` in each slot of each anchor, and a mask of the slots that are in use."""
    next_rows = mentions[:, MentionColumn.FIRST].searchsorted(anchors, "right")
    main_rows = np.flatnonzero(mentions[:, MentionColumn.CHAIN] == main_chain)
    nearest_main_rows = main_rows[(main_rows.searchsorted(next_rows) - 1).clip(min=0)]
    rows = np.column_stack([next_rows[:, None] + _MENTION_OFFSETS, nearest_main_rows])
    return rows.clip(0, len(mentions) - 1), (rows >= 0) & (rows < len(mentions))
