"""Encodes each mention as a dense embedding, and as integer ids that are compared between mentions."""

from enum import IntEnum

import torch
from torch import Tensor, nn

from ...coref.ranker.feature_schema import AGREEMENT_GRAMMEMES, Column
from .layers import gather_rows
from .sizes import get_hidden_sizes

HEAD_VECTOR_SIZE = 96  # the leading components of the head's word vector
DISTANCE_BUCKET_COUNT = 24
_MAX_PHRASE_TOKENS = 8  # the phrase features cover only the first tokens of a mention
_LENGTH_EMBEDDING_SIZE = 16


class MentionColumn(IntEnum):
    """The columns of a mention's match ids that follow the `Column` values of its head token."""

    HEAD_LEMMA = len(Column)
    PHRASE = len(Column) + 1
    INITIALS = len(Column) + 2
    START = len(Column) + 3
    END = len(Column) + 4
    FIRST_PROPER = len(Column) + 5
    FIRST_CONSONANT_KEY = len(Column) + 6
    FIRST_NUMBER = len(Column) + 7
    CONTENT = len(Column) + 8  # this and the remaining columns: one for each token of the phrase


def bucket_distances(distances: Tensor) -> Tensor:
    """Return the logarithmic bucket of each absolute distance."""
    return (2 * torch.log2(distances.abs().float() + 1) + 0.01).long().clamp(max=DISTANCE_BUCKET_COUNT - 1)


def _select_first_nonzero(values: Tensor) -> Tensor:
    nonzero_counts = (values != 0).int().cumsum(-1)
    return (values * (nonzero_counts == 1)).sum(-1)


class MentionEncoder(nn.Module):
    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        mention_size = get_hidden_sizes(width).mention
        self.embedding_size = mention_size + HEAD_VECTOR_SIZE + len(AGREEMENT_GRAMMEMES)
        self.lengths = nn.Embedding(DISTANCE_BUCKET_COUNT, _LENGTH_EMBEDDING_SIZE)
        self.project = nn.Sequential(
            nn.Linear(4 * width + _LENGTH_EMBEDDING_SIZE + 1, mention_size),
            nn.LayerNorm(mention_size),
            nn.Dropout(dropout),
        )

    def forward(
        self, states: Tensor, head_logits: Tensor, vectors: Tensor, flags: Tensor, match_ids: Tensor, spans: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the embedding and the match ids of each mention.

        An embedding concatenates the learned state, the head's word vector and the head's agreement features.

        spans: The token indexes of each mention's head, first token and last token.
        """
        heads, starts, ends = spans.unbind(-1)
        phrase_indexes = starts[..., None] + torch.arange(_MAX_PHRASE_TOKENS, device=states.device)
        is_in_phrase = phrase_indexes <= ends[..., None]
        match_ids = match_ids.long()
        head_ids = gather_rows(match_ids, heads)
        phrase_ids = gather_rows(match_ids, phrase_indexes.clamp(max=states.shape[1] - 1)) * is_in_phrase[..., None]
        # A name heads its mention, but the syntactic head of «министр Иванов» is «министр».
        one_based_title_indexes = _select_first_nonzero(
            (phrase_indexes + 1) * phrase_ids[..., Column.PERSON_NOUN] * (phrase_indexes < heads[..., None])
        )
        has_title = (one_based_title_indexes > 0) & (head_ids[..., Column.NAME_CHAIN] > 0)
        syntactic_heads = torch.where(has_title, one_based_title_indexes - 1, heads)
        window_offsets = head_ids[..., Column.POSITION] - heads
        mention_ids = [  # in the order of MentionColumn
            gather_rows(match_ids, syntactic_heads)[..., Column.LEMMA],
            phrase_ids[..., Column.CONTENT].sum(-1),
            phrase_ids[..., Column.INITIAL].sum(-1),
            starts + window_offsets,
            ends + window_offsets,
            *(
                _select_first_nonzero(phrase_ids[..., column])
                for column in (Column.PROPER, Column.CONSONANT_KEY, Column.NUMBER)
            ),
        ]
        token_states = [gather_rows(states, indexes) for indexes in (heads, starts, ends, syntactic_heads)]
        head_scores = gather_rows(head_logits[..., None], heads).clamp(-6, 6).detach() / 3
        length_embeddings = self.lengths(bucket_distances(ends - starts))
        mention_states = self.project(torch.cat([*token_states, length_embeddings, head_scores], dim=-1))
        head_vectors = gather_rows(vectors, syntactic_heads)[..., :HEAD_VECTOR_SIZE]
        head_vectors = nn.functional.normalize(head_vectors, dim=-1, eps=1e-3)
        agreement_features = gather_rows(flags[..., : len(AGREEMENT_GRAMMEMES)].float(), heads) / 255
        embeddings = torch.cat([mention_states.float(), head_vectors, agreement_features], dim=-1)
        return embeddings, torch.cat([head_ids, torch.stack(mention_ids, -1), phrase_ids[..., Column.CONTENT]], dim=-1)
