"""Groups training windows into padded batches of tensors."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...coref.ranker.feature_schema import MentionMode
from ...text.vectors import decode_vectors
from .auxiliary_tasks import IGNORE_INDEX, create_ignored_tags
from .examples import GoldColumn, Window

_MIN_COUNTED_LENGTH = 30  # a shorter window counts as this many tokens toward the batch size


class Batch(NamedTuple):
    """The padded fields of `Window` and of its features, with the window as the first dimension."""

    ids: Tensor
    vectors: Tensor
    flags: Tensor
    match_ids: Tensor
    head_bias: Tensor
    mode: Tensor
    mentions: Tensor
    includes: Tensor  # boolean, [window, cluster id of a plural, cluster id of a split antecedent]
    turns: Tensor
    turn_mask: Tensor  # False for padding
    tags: Tensor
    token_mask: Tensor  # False for padding
    context: Tensor
    is_partial: Tensor
    uses_gold_mentions: bool
    has_tags: bool


def batch_by_length(windows: list[Window], max_tokens: int, random: Random) -> Iterator[list[Window]]:
    """Yield groups of windows of similar length, to minimize padding. `max_tokens` includes the padding."""
    batch: list[Window] = []
    for window in sorted(windows, key=lambda window: window.token_count * random.uniform(0.9, 1.1)):
        if batch and (len(batch) + 1) * max(window.token_count, _MIN_COUNTED_LENGTH) > max_tokens:
            yield batch
            batch = []
        batch.append(window)
    if batch:
        yield batch


def collate_windows(windows: list[Window], device: torch.device) -> Batch:
    """Return `windows` as a padded batch on `device`. Either all or none of them have `MentionMode.GIVEN`."""

    def to_tensor(array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(device, non_blocking=True)

    ids, vector_codes, flags, match_ids, head_bias = zip(*(window.features for window in windows), strict=True)
    mentions = _pad_arrays([window.mentions for window in windows])
    cluster_count = int(mentions[..., GoldColumn.CLUSTER].max()) + 1
    includes = np.zeros((len(windows), cluster_count, cluster_count), bool)
    for matrix, window in zip(includes, windows, strict=True):
        plural_ids, member_ids = window.includes.T
        matrix[plural_ids, member_ids] = True
    tags = [create_ignored_tags(window.token_count) if window.tags is None else window.tags for window in windows]
    return Batch(
        ids=to_tensor(_pad_arrays(ids).astype(np.int32)),
        vectors=to_tensor(decode_vectors(_pad_arrays(vector_codes))),
        flags=to_tensor(_pad_arrays(flags)),
        match_ids=to_tensor(_pad_arrays(match_ids)),
        head_bias=to_tensor(_pad_arrays(head_bias, -1)),
        mode=to_tensor(np.array([window.mode for window in windows])),
        mentions=to_tensor(mentions),
        includes=to_tensor(includes),
        turns=to_tensor(_pad_arrays([window.turns for window in windows])),
        turn_mask=to_tensor(_pad_arrays([np.ones(len(window.turns), bool) for window in windows])),
        tags=to_tensor(_pad_arrays(tags, IGNORE_INDEX).astype(np.int64)),
        token_mask=to_tensor(_pad_arrays([np.ones(window.token_count, bool) for window in windows])),
        context=to_tensor(_pad_arrays([window.context for window in windows])),
        is_partial=to_tensor(np.array([window.is_partial for window in windows])),
        uses_gold_mentions=windows[0].mode == MentionMode.GIVEN,
        has_tags=any(window.tags is not None for window in windows),
    )


def _pad_arrays(arrays: Sequence[np.ndarray], fill_value: int = 0) -> np.ndarray:
    """Stack `arrays`, padded along their first axis to a common length of at least 1."""
    padded = np.full((len(arrays), max(1, *map(len, arrays)), *arrays[0].shape[1:]), fill_value, arrays[0].dtype)
    for row, array in zip(padded, arrays, strict=True):
        row[: len(array)] = array
    return padded
