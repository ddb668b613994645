"""Predicts the boundaries of a mention from its head token."""

import torch
from torch import Tensor, nn

from ...coref.ranker.feature_schema import Column
from .layers import MASKED_LOGIT, gather_rows
from .sizes import get_hidden_sizes

# The number of boundary positions that are scored on each side of a head, the head included.
LEFT_WINDOW_SIZE, RIGHT_WINDOW_SIZE = 20, 28


class _BoundaryScorer(nn.Module):
    """Scores the tokens on one side of a head as the mention's boundary. `direction` is -1 for left, 1 for right."""

    def __init__(self, width: int, direction: int, window_size: int) -> None:
        super().__init__()
        self.direction, self.window_size, self.hidden_size = direction, window_size, get_hidden_sizes(width).boundary
        self.anchor = nn.Linear(width, self.hidden_size)
        self.words = nn.Linear(width, 2 * self.hidden_size)
        self.distances = nn.Parameter(torch.zeros(window_size, self.hidden_size))
        self.score = nn.Linear(self.hidden_size, 2)

    def forward(self, states: Tensor, text_ids: Tensor, head_indexes: Tensor) -> Tensor:
        """Return a logit for each distance from each head. Tokens outside the head's text are masked."""
        indexes = head_indexes[..., None] + self.direction * torch.arange(self.window_size, device=states.device)
        as_boundary, as_neighbor = self.words(states).split(self.hidden_size, dim=-1)
        padded_text_ids = nn.functional.pad(text_ids, (0, 0, 1, 1))
        has_neighbor = (padded_text_ids[:, 2:] if self.direction > 0 else padded_text_ids[:, :-2]) == text_ids
        boundary_states = as_boundary + as_neighbor.roll(-self.direction, 1) * has_neighbor
        clamped_indexes = indexes.clamp(0, states.shape[1] - 1)
        head_states = self.anchor(gather_rows(states, head_indexes))[:, :, None]
        hidden = gather_rows(boundary_states, clamped_indexes) + head_states + self.distances
        stop_logits, continue_logits = self.score(hidden.relu()).float().unbind(-1)
        is_other_text = gather_rows(text_ids, clamped_indexes)[..., 0] != gather_rows(text_ids, head_indexes)
        # A mention that ends at a token must include every token between it and the head.
        logits = stop_logits + nn.functional.logsigmoid(continue_logits + 3).cumsum(-1)
        return logits.masked_fill((indexes != clamped_indexes) | is_other_text, MASKED_LOGIT)


class SpanFinder(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.left = _BoundaryScorer(width, -1, LEFT_WINDOW_SIZE)
        self.right = _BoundaryScorer(width, 1, RIGHT_WINDOW_SIZE)

    def forward(self, states: Tensor, match_ids: Tensor, head_indexes: Tensor) -> tuple[Tensor, Tensor]:
        """Return the logits of the distance from each head to the mention's first token, and to its last."""
        text_ids = match_ids[..., Column.TEXT, None].long()
        return self.left(states, text_ids, head_indexes), self.right(states, text_ids, head_indexes)
