"""Encodes tokens with a BiLSTM, and scores each token as a mention head."""

import torch
from torch import Tensor, nn

from ...coref.ranker.feature_schema import AFFIX_ROWS, LEMMA_ROWS, MentionMode
from ...text.vectors import VECTOR_SIZE
from .layers import LockedDropout

LEMMA_ID_COUNT, AFFIX_ID_COUNT = 2, 4  # per token
_LEMMA_SIZE, _AFFIX_SIZE = 48, 20
# The probability of dropping each whole input of a token, as a multiple of the dropout rate.
_LEMMA_DROPOUT_FACTOR, _AFFIX_DROPOUT_FACTOR, _VECTOR_DROPOUT_FACTOR = 1.4, 0.5, 0.25


class TokenEncoder(nn.Module):
    """The attribute names of this and all other modules of the network are keys in the saved weights."""

    def __init__(self, flag_count: int, context_size: int, width: int, depth: int, dropout: float) -> None:
        super().__init__()
        self.flag_count = flag_count
        self.lemmas = nn.Embedding(LEMMA_ROWS, _LEMMA_SIZE)
        self.affixes = nn.Embedding(AFFIX_ROWS, _AFFIX_SIZE)
        self.modes = nn.Embedding(len(MentionMode), width)
        for embedding in (self.lemmas, self.affixes, self.modes):
            nn.init.normal_(embedding.weight, std=0.1)
        input_size = _LEMMA_SIZE + AFFIX_ID_COUNT * _AFFIX_SIZE + VECTOR_SIZE + flag_count + context_size
        self.project = nn.Linear(input_size, width)
        # These standardize each dimension of the pretrained encoder's states.
        self.context_mean: Tensor
        self.context_scale: Tensor
        self.register_buffer("context_mean", torch.zeros(context_size))
        self.register_buffer("context_scale", torch.ones(context_size))
        self.layers = nn.ModuleList(
            nn.LSTM(width, width // 2, bidirectional=True, batch_first=True) for _ in range(depth)
        )
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(depth + 1))
        self.anchor = nn.Sequential(nn.Linear(width, 96), nn.ReLU(), nn.Linear(96, 1))
        self.dropout = LockedDropout(dropout)

    def forward(
        self, ids: Tensor, vectors: Tensor, flags: Tensor, mode: Tensor, context: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return each token's state, and its logit of being a mention head.

        context: The pretrained encoder's states. They are ignored by a network without one.
        """
        ids = ids.long()
        lemmas = self.lemmas(ids[..., :LEMMA_ID_COUNT]).sum(2)
        affixes = self.affixes(ids[..., LEMMA_ID_COUNT:]).flatten(2)
        if self.training:  # word dropout prevents memorization of rare words
            noise = torch.rand_like(lemmas[..., :1]) / self.dropout.probability
            lemmas = lemmas * (noise > _LEMMA_DROPOUT_FACTOR)
            affixes = affixes * (noise > _AFFIX_DROPOUT_FACTOR)
            vectors = vectors * (noise > _VECTOR_DROPOUT_FACTOR)
        inputs = [lemmas, affixes, vectors * 0.4, flags[..., : self.flag_count].float() / 255]
        if len(self.context_mean):
            inputs.append(self.dropout(((context - self.context_mean) * self.context_scale).clamp(-3, 3)))
        input_norm, *layer_norms = self.norms
        states = input_norm(self.project(torch.cat(inputs, dim=-1)) + self.modes(mode)[:, None])
        for lstm, layer_norm in zip(self.layers, layer_norms, strict=True):
            states = self.dropout(states)
            lstm_states, _ = lstm(states)
            states = layer_norm(0.5 * states + 2 * lstm_states)
        states = self.dropout(states)
        return states, self.score_heads(states)

    def score_heads(self, states: Tensor) -> Tensor:
        """Return each token's logit of being a mention head."""
        return self.anchor(states)[..., 0]
