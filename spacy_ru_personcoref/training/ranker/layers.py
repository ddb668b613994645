"""Tensor operations and layers that the network's modules share."""

import torch
from torch import Tensor, nn

MASKED_LOGIT = -1e4  # finite, so that a softmax over only masked logits is defined


def is_unmasked(logits: Tensor) -> Tensor:
    return logits > MASKED_LOGIT / 2


def gather_rows(rows: Tensor, indexes: Tensor) -> Tensor:
    """Return `rows[b, indexes[b]]` for each batch item b. It exports as a flat Gather, which is fast in onnxruntime."""
    offsets = torch.arange(rows.shape[0], device=rows.device) * rows.shape[1]
    flat_indexes = indexes + offsets.view([-1] + [1] * (indexes.dim() - 1))
    return nn.functional.embedding(flat_indexes, rows.flatten(0, 1).contiguous())


class LockedDropout(nn.Module):
    """Dropout with one mask for all positions of a window. It regularizes more, and is much cheaper to sample."""

    def __init__(self, probability: float) -> None:
        super().__init__()
        self.probability = probability

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        mask_shape = [len(values)] + [1] * (values.dim() - 2) + [values.shape[-1]]
        return values * nn.functional.dropout(values.new_ones(mask_shape), self.probability)
