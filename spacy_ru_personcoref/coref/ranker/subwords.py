"""Split a window of tokens into the subword chunks that a transformer takes, and pool their states by token."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from ...text.tokens import LINE_BREAK, Tokens

_MAX_CHUNK_SUBWORDS = 510
_TARGET_CHUNK_SUBWORDS = 470  # leaves room to move a chunk's end to a sentence boundary
_MAX_BOUNDARY_SHIFT = 120


class Subwords(NamedTuple):
    """The transformer's input for one window."""

    chunks: list[np.ndarray]  # subword ids, without the special tokens that open and close a chunk
    starts: np.ndarray  # for each token, the index of its first subword in the concatenated chunks
    stops: np.ndarray


def split_subwords(tokenizer: Any, tokens: Tokens, window: range, *, mark_lines: bool) -> Subwords:
    """Return the subwords of the tokens in `window`. A token that the tokenizer drops gets a neighboring subword.

    mark_lines: Insert a separator token at each line break, which the tokenizer treats as a space.
    """
    text_start, text_end = tokens.get_char_offsets(window)
    encoding = tokenizer(
        tokens.text[text_start:text_end], add_special_tokens=False, return_offsets_mapping=True, verbose=False
    )
    ids = np.array(encoding["input_ids"] or [tokenizer.unk_token_id], np.int32)
    subword_starts, subword_ends = (np.array(encoding["offset_mapping"] or [(0, 0)]) + text_start).T
    rows = slice(window.start, window.stop)
    starts = np.searchsorted(subword_ends, tokens.starts[rows], side="right").clip(max=len(ids) - 1)
    stops = np.maximum(np.searchsorted(subword_starts, tokens.ends[rows]), starts + 1)
    if mark_lines:
        line_starts = np.unique(starts[np.array(tokens.separators[rows]) >= LINE_BREAK])
        ids = np.insert(ids, line_starts, tokenizer.sep_token_id)
        starts, stops = starts + line_starts.searchsorted(starts, "right"), stops + line_starts.searchsorted(stops)
    sentence_starts = np.append(0, stops[:-1])[np.array(tokens.is_sent_start[rows], bool)]
    return Subwords(np.split(ids, list(_choose_chunk_starts(len(ids), sentence_starts))), starts, stops)


def _choose_chunk_starts(subword_count: int, sentence_starts: np.ndarray) -> Iterator[int]:
    """Yield the start of each chunk but the first. Chunks have similar lengths, and start a sentence if possible."""
    start = 0
    while (remaining := subword_count - start) > _MAX_CHUNK_SUBWORDS:
        target = start + remaining // ceil(remaining / _TARGET_CHUNK_SUBWORDS)
        allowed = sentence_starts[
            (abs(sentence_starts - target) <= _MAX_BOUNDARY_SHIFT) & (sentence_starts <= start + _MAX_CHUNK_SUBWORDS)
        ]
        start = int(allowed[abs(allowed - target).argmin()]) if len(allowed) else target
        yield start


def encode_subwords(model: Any, windows: Sequence[Subwords]) -> Any:
    """Run the transformer `model`, and return the result of `pool_subword_states`."""
    return pool_subword_states(_encode_chunks(model, get_chunks(windows)), windows)


def get_chunks(windows: Sequence[Subwords]) -> list[np.ndarray]:
    """Return the chunks of all `windows`, in order."""
    return [chunk for window in windows for chunk in window.chunks]


def add_special_tokens(model: Any, chunk: np.ndarray) -> np.ndarray:
    """Return `chunk` between the ids with which `model` expects an input to open and close."""
    return np.concatenate([[model.config.bos_token_id], chunk, [model.config.eos_token_id]])


def pool_subword_states(states: Any, windows: Sequence[Subwords]) -> Any:
    """Return a tensor with a row for each token of `windows`: the mean of its subwords' rows in `states`."""
    import torch

    window_offsets = np.cumsum([0, *(sum(map(len, window.chunks)) for window in windows[:-1])])
    starts = np.concatenate([window.starts + offset for window, offset in zip(windows, window_offsets, strict=True)])
    sizes = np.concatenate([window.stops - window.starts for window in windows])
    bag_offsets = sizes.cumsum() - sizes
    subword_indexes = np.arange(sizes.sum()) + np.repeat(starts - bag_offsets, sizes)
    indexes, offsets = (torch.from_numpy(array).to(states.device) for array in (subword_indexes, bag_offsets))
    return torch.nn.functional.embedding_bag(indexes, states.float(), offsets, mode="mean")


def _encode_chunks(model: Any, chunks: list[np.ndarray]) -> Any:
    """Return the states of the subwords of `chunks`, concatenated."""
    import torch

    lengths = np.array(list(map(len, chunks)))
    ids = np.full((len(chunks), lengths.max() + 2), model.config.pad_token_id)
    for row, chunk in zip(ids, chunks, strict=True):
        row[: len(chunk) + 2] = add_special_tokens(model, chunk)
    positions = np.arange(ids.shape[1])
    attention_mask = positions < lengths[:, None] + 2
    subword_indexes = np.flatnonzero((positions > 0) & (positions <= lengths[:, None]))
    inputs = (torch.from_numpy(array).to(model.device) for array in (ids, attention_mask))
    return model(*inputs).last_hidden_state.flatten(0, 1)[torch.from_numpy(subword_indexes).to(model.device)]
