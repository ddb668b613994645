"""Pointer heads, which select a mention in either direction: a mention's name, and a turn's speaker and addressee."""

import torch
from torch import Tensor, nn

from ...coref.ranker.feature_schema import Column
from .layers import gather_rows
from .mention_encoder import DISTANCE_BUCKET_COUNT, MentionColumn, bucket_distances

_HIDDEN_SIZE, _BILINEAR_SIZE = 32, 64
_MAX_OFFSET = 10  # paragraphs or turns; exact up to this, because the parity of a turn matters
_OFFSET_COUNT = 2 * _MAX_OFFSET + 1
_MATCH_TYPE_COUNT = 4


class Pointer(nn.Module):
    """Scores each key mention for each query, in each of `role_count` roles."""

    def __init__(self, query_size: int, key_size: int, role_count: int) -> None:
        super().__init__()
        self.query_sizes = [_HIDDEN_SIZE, role_count * _BILINEAR_SIZE, role_count]
        self.queries = nn.Linear(query_size, sum(self.query_sizes))
        self.keys = nn.Linear(key_size, _HIDDEN_SIZE + _BILINEAR_SIZE)
        self.distances = nn.Embedding(_MATCH_TYPE_COUNT * 2 * DISTANCE_BUCKET_COUNT, _HIDDEN_SIZE)
        self.paragraph_offsets = nn.Embedding(_OFFSET_COUNT, _HIDDEN_SIZE)
        self.turn_offsets = nn.Embedding(_OFFSET_COUNT, _HIDDEN_SIZE)
        self.score = nn.Linear(_HIDDEN_SIZE, role_count)
        for embedding in (self.distances, self.paragraph_offsets, self.turn_offsets):
            nn.init.normal_(embedding.weight, std=0.3)

    def forward(self, queries: Tensor, query_ids: Tensor, keys: Tensor, key_ids: Tensor) -> Tensor:
        """Return logits as [batch, query, role, candidate]. The first candidate is none, and the others are the keys.

        query_ids: The `Column` values of each query's token.
        key_ids: The match ids that `MentionEncoder` gives each key.
        """
        query_hidden, query_vectors, null_logits = self.queries(queries).split(self.query_sizes, dim=-1)
        key_hidden, key_vectors = self.keys(keys).split([_HIDDEN_SIZE, _BILINEAR_SIZE], dim=-1)

        def subtract_columns(column: Column) -> Tensor:
            return query_ids[..., column, None] - key_ids[:, None, :, column]

        distances = subtract_columns(Column.POSITION)
        has_same_title = query_ids[..., Column.LEMMA, None] == key_ids[:, None, :, MentionColumn.HEAD_LEMMA]
        match_types = 2 * has_same_title.long() + (subtract_columns(Column.SENTENCE) == 0).long()
        distance_ids = (2 * match_types + (distances < 0).long()) * DISTANCE_BUCKET_COUNT + bucket_distances(distances)
        hidden = query_hidden[:, :, None] + key_hidden[:, None] + self.distances(distance_ids)
        for offsets, column in ((self.paragraph_offsets, Column.PARAGRAPH), (self.turn_offsets, Column.TURN_COUNT)):
            hidden = hidden + offsets(subtract_columns(column).clamp(-_MAX_OFFSET, _MAX_OFFSET) + _MAX_OFFSET)
        similarities = torch.stack(
            [vectors @ key_vectors.transpose(1, 2) for vectors in query_vectors.split(_BILINEAR_SIZE, dim=-1)], dim=2
        )
        logits = self.score(hidden.relu()).transpose(2, 3) + similarities / _BILINEAR_SIZE**0.5
        return torch.cat([null_logits[..., None], logits], dim=-1).float()


class TurnPointer(nn.Module):
    """Scores each mention as the speaker and as the addressee of each turn."""

    def __init__(self, width: int, key_size: int) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.Linear(2 * width, width // 2), nn.ReLU())
        self.pointer = Pointer(width // 2, key_size, role_count=2)

    def forward(self, states: Tensor, match_ids: Tensor, turns: Tensor, keys: Tensor, key_ids: Tensor) -> Tensor:
        """Return the logits of `Pointer`. `turns` has the index of each turn's first and last token."""
        queries = self.project(gather_rows(states, turns).flatten(2))
        return self.pointer(queries, gather_rows(match_ids.long(), turns[..., 0]), keys, key_ids)
