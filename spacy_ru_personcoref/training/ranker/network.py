"""The mention-ranking network: token encoder, span finder, mention encoder, antecedent scorer and pointers."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ...coref.ranker.feature_schema import MIN_HEAD_LOGIT, Column
from .antecedent_scorer import AntecedentScorer, LinkScores
from .auxiliary_tasks import TAG_CLASS_COUNTS
from .batches import Batch
from .examples import SPAN_COLUMNS, GoldColumn, TurnColumn
from .layers import MASKED_LOGIT, gather_rows
from .mention_encoder import MentionEncoder
from .pointers import Pointer, TurnPointer
from .span_finder import SpanFinder
from .token_encoder import TokenEncoder

_MAX_MENTIONS_PER_TOKEN = 0.4
_RULE_LOGIT_BIAS = 100  # scales the rule-based head bias, so that it overrides gold forcing and the network
_GOLD_LOGIT_BIAS = 50


class Dimensions(NamedTuple):
    """The sizes that determine the shapes of all weights. They are saved in this order."""

    flag_count: int
    context_size: int  # of the pretrained encoder's states; 0 without an encoder
    width: int
    depth: int
    has_pointers: bool = False


class PointerScores(NamedTuple):
    """Logits as [batch, query, role, candidate]. The first candidate is none."""

    name_mentions: Tensor  # the mention indexes of the other candidates of `name_logits`
    name_logits: Tensor  # for each mention
    participant_logits: Tensor  # for each turn, of every mention


class NetworkOutput(NamedTuple):
    states: Tensor
    head_logits: Tensor
    spans: Tensor  # the head, first and last token index of each candidate mention
    cluster_ids: Tensor  # the gold cluster of each candidate mention: 0 for none, -1 for padding
    links: LinkScores
    pointers: PointerScores | None


class Network(nn.Module):
    def __init__(self, dimensions: Dimensions, dropout: float) -> None:
        super().__init__()
        self.dimensions = dimensions
        # The attribute names are keys in the saved weights.
        self.word_reader = TokenEncoder(
            dimensions.flag_count, dimensions.context_size, dimensions.width, dimensions.depth, dropout
        )
        self.span_finder = SpanFinder(dimensions.width)
        self.describer = MentionEncoder(dimensions.width, dropout)
        self.linker = AntecedentScorer(dimensions.width, dropout)
        self.tagger = nn.Linear(dimensions.width, sum(TAG_CLASS_COUNTS))
        if dimensions.has_pointers:
            embedding_size = self.describer.embedding_size
            self.name_pointer = Pointer(embedding_size, embedding_size, role_count=1)
            self.turn_pointer = TurnPointer(dimensions.width, embedding_size)

    def forward(self, batch: Batch, *, force_gold: bool = False) -> NetworkOutput:
        """Detect and link mentions. With `force_gold`, every gold head is a candidate."""
        states, head_logits = self.encode_tokens(batch)
        if batch.uses_gold_mentions:
            spans, cluster_ids = batch.mentions[..., SPAN_COLUMNS], batch.mentions[..., GoldColumn.CLUSTER]
            cluster_ids = cluster_ids.masked_fill(cluster_ids == 0, -1)
        else:
            spans, cluster_ids = self._select_candidates(batch, states, head_logits, force_gold)
        links, pointers = self.score_mentions(batch, states, head_logits, spans, cluster_ids >= 0)
        return NetworkOutput(states, head_logits, spans, cluster_ids, links, pointers)

    def encode_tokens(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return each token's state and head logit."""
        return self.word_reader(batch.ids, batch.vectors, batch.flags, batch.mode, batch.context.float())

    def score_mentions(
        self, batch: Batch, states: Tensor, head_logits: Tensor, spans: Tensor, mention_mask: Tensor
    ) -> tuple[LinkScores, PointerScores | None]:
        """Return the antecedent and pointer scores of all mentions in `spans`. `mention_mask` is False for padding."""
        embeddings, match_ids = self.describer(states, head_logits, batch.vectors, batch.flags, batch.match_ids, spans)
        anaphors = torch.arange(spans.shape[1], device=spans.device).expand(spans.shape[:2])
        links = self.linker(embeddings, match_ids, anaphors)
        if not self.dimensions.has_pointers:
            return links, None
        is_name = mention_mask & (match_ids[..., Column.NAME_CHAIN] > 0)
        name_mask, name_mentions = is_name.int().topk(max(1, int(is_name.sum(1).max())), dim=1)
        name_logits = self.name_pointer(
            embeddings, match_ids, gather_rows(embeddings, name_mentions), gather_rows(match_ids, name_mentions)
        )
        turn_spans = batch.turns[..., : TurnColumn.SPEAKER]
        participant_logits = self.turn_pointer(states, batch.match_ids, turn_spans, embeddings, match_ids)
        return links, PointerScores(
            name_mentions, _mask_keys(name_logits, name_mask > 0), _mask_keys(participant_logits, mention_mask)
        )

    @torch.no_grad()
    def _select_candidates(
        self, batch: Batch, states: Tensor, head_logits: Tensor, force_gold: bool
    ) -> tuple[Tensor, Tensor]:
        """Return the spans of the top-scoring heads in text order, and their gold cluster ids."""
        gold_cluster_ids = get_token_cluster_ids(batch)
        is_forced = (gold_cluster_ids > 0) & (batch.is_partial[:, None] | force_gold)
        scores = head_logits.float() + _RULE_LOGIT_BIAS * batch.head_bias + _GOLD_LOGIT_BIAS * is_forced
        token_count = scores.shape[1]
        max_candidates = int(_MAX_MENTIONS_PER_TOKEN * token_count) + 4
        candidate_count = max(1, min(max_candidates, int((scores > MIN_HEAD_LOGIT).sum(1).max())))
        top_scores, heads = scores.topk(candidate_count, dim=1)
        heads = heads.masked_fill(top_scores <= MIN_HEAD_LOGIT, token_count).sort(dim=1).values
        is_padding = heads == token_count
        heads = heads.clamp(max=token_count - 1)
        left_logits, right_logits = self.span_finder(states, batch.match_ids, heads)
        spans = torch.stack([heads, heads - left_logits.argmax(-1), heads + right_logits.argmax(-1)], dim=-1)
        return spans, gold_cluster_ids.gather(1, heads).masked_fill(is_padding, -1)


def _mask_keys(logits: Tensor, key_mask: Tensor) -> Tensor:
    return logits.masked_fill(~nn.functional.pad(key_mask, (1, 0), value=True)[:, None, None], MASKED_LOGIT)


def get_token_cluster_ids(batch: Batch) -> Tensor:
    """Return the id of the gold cluster whose mention each token heads, or 0."""
    heads, cluster_ids = batch.mentions[..., GoldColumn.HEAD], batch.mentions[..., GoldColumn.CLUSTER]
    return torch.zeros_like(batch.head_bias, dtype=torch.long).scatter_reduce(1, heads, cluster_ids, "amax")
