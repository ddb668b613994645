"""Scores each mention's antecedents, coarse to fine, and the split antecedents of plural mentions."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ...coref.ranker.feature_schema import AGREEMENT_GRAMMEMES, Column
from .layers import MASKED_LOGIT, LockedDropout, gather_rows
from .mention_encoder import DISTANCE_BUCKET_COUNT, HEAD_VECTOR_SIZE, bucket_distances
from .pair_features import (
    COARSE_FEATURE_COUNT,
    FINE_FEATURE_COUNT,
    compute_agreement,
    compute_coarse_features,
    compute_fine_features,
)
from .sizes import get_hidden_sizes

_MAX_ANTECEDENTS = 12  # kept by coarse pruning
_MAX_MEMBERS_BEFORE, _MAX_MEMBERS_AFTER = 24, 8  # mentions around a plural that can be its split antecedents
_MEMBER_HIDDEN_SIZE = 48
_DISTANCE_TYPE_COUNT = 6
_MIN_AGREEMENT = 0.3  # above this, an intervening mention counts as a competing antecedent


class LinkScores(NamedTuple):
    """Each tensor is [batch, anaphor, candidate]."""

    antecedents: Tensor  # the mention indexes that remain after pruning
    fine_logits: Tensor  # for the null antecedent, then for each of `antecedents`
    coarse_logits: Tensor  # for every mention
    members: Tensor  # the mention indexes of the candidate split antecedents
    member_logits: Tensor


class AntecedentScorer(nn.Module):
    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.sizes = sizes = get_hidden_sizes(width)
        self.bilinear = nn.Linear(sizes.mention, sizes.mention, bias=False)
        self.coarse_weights = nn.Linear(sizes.mention, COARSE_FEATURE_COUNT)
        self.priors = nn.Linear(sizes.mention, 2)
        self.null = nn.Sequential(nn.Linear(sizes.mention, 64), nn.ReLU(), nn.Linear(64, 1))
        self.sides = nn.Linear(sizes.mention, 2 * sizes.pair)
        self.pair = nn.Linear(sizes.mention + FINE_FEATURE_COUNT, sizes.pair)
        self.distances = nn.Embedding(_DISTANCE_TYPE_COUNT * DISTANCE_BUCKET_COUNT, sizes.pair)
        self.score = nn.Sequential(
            nn.ReLU(),
            LockedDropout(dropout / 2),
            nn.Linear(sizes.pair, sizes.score),
            nn.ReLU(),
            nn.Linear(sizes.score, 1),
        )
        self.member_sides = nn.Linear(sizes.mention, 2 * _MEMBER_HIDDEN_SIZE)
        self.member_distances = nn.Embedding(2 * DISTANCE_BUCKET_COUNT, _MEMBER_HIDDEN_SIZE)
        self.member_score = nn.Linear(_MEMBER_HIDDEN_SIZE, 1)
        self.member_bilinear = nn.Linear(sizes.mention, sizes.mention, bias=False)
        for embedding in (self.distances, self.member_distances):
            nn.init.normal_(embedding.weight, std=0.1)

    def forward(self, embeddings: Tensor, match_ids: Tensor, anaphors: Tensor) -> LinkScores:
        """Return the scores of the mentions at the indexes `anaphors`, from the outputs of `MentionEncoder`."""
        states, head_vectors, agreement_features = embeddings.split(
            [self.sizes.mention, HEAD_VECTOR_SIZE, len(AGREEMENT_GRAMMEMES)], dim=-1
        )
        anaphor_states, anaphor_ids = gather_rows(states, anaphors), gather_rows(match_ids, anaphors)
        mention_distances = anaphors[..., None] - torch.arange(embeddings.shape[1], device=embeddings.device)
        agreement = compute_agreement(agreement_features, anaphors)
        coarse_features = compute_coarse_features(anaphor_ids, match_ids, mention_distances, agreement)
        is_same_text = anaphor_ids[..., Column.TEXT, None] == match_ids[:, None, :, Column.TEXT]
        is_preceding = (mention_distances > 0) & is_same_text
        is_deictic = match_ids[:, None, :, Column.DEICTIC] > 0
        coarse_logits = self._score_coarse(states, anaphor_states, anaphors, coarse_features)
        coarse_logits = coarse_logits.masked_fill(~is_preceding | is_deictic, MASKED_LOGIT)

        padded_logits = nn.functional.pad(coarse_logits, (0, _MAX_ANTECEDENTS), value=2 * MASKED_LOGIT)
        top_logits, antecedents = padded_logits.topk(_MAX_ANTECEDENTS, dim=-1)
        antecedents = antecedents.clamp(max=embeddings.shape[1] - 1)
        antecedent_ids = gather_rows(match_ids, antecedents)

        has_same_head, *_ = coarse_features
        is_agreeing = (agreement.gender * agreement.number > _MIN_AGREEMENT).float()
        preceding_mask = is_preceding.float()
        distances = [
            anaphors[..., None] - antecedents,
            *(
                anaphor_ids[..., column, None] - antecedent_ids[..., column]
                for column in (Column.POSITION, Column.SENTENCE, Column.PARAGRAPH)
            ),
            *(_count_intervening(mask * preceding_mask, antecedents) for mask in (has_same_head, is_agreeing)),
        ]
        head_similarity = gather_rows(head_vectors, anaphors) @ head_vectors.transpose(1, 2)
        real_valued_features = [feature.gather(2, antecedents) for feature in (*agreement, head_similarity)]
        real_valued_features.append(top_logits.clamp(-10, 10).detach() / 5)
        fine_features = compute_fine_features(anaphor_ids[:, :, None], antecedent_ids, real_valued_features)
        pair_logits = self._score_fine(states, anaphor_states, anaphors, antecedents, fine_features, distances)
        pair_logits = (pair_logits + 0.3 * top_logits).masked_fill(top_logits <= MASKED_LOGIT, MASKED_LOGIT)
        fine_logits = torch.cat([self.null(anaphor_states).float(), pair_logits], dim=-1)
        members, member_logits = self._score_members(states, anaphor_states, match_ids, anaphors)
        return LinkScores(antecedents, fine_logits, coarse_logits, members, member_logits)

    def _score_coarse(self, states: Tensor, anaphor_states: Tensor, anaphors: Tensor, features: list[Tensor]) -> Tensor:
        priors = self.priors(states)  # of being an antecedent, and of being an anaphor
        logits = (
            self.bilinear(anaphor_states) @ states.transpose(1, 2) / self.sizes.mention**0.5
            + priors[:, None, :, 0]
            + gather_rows(priors[..., 1:], anaphors)
        )
        for feature, weight in zip(features, self.coarse_weights(anaphor_states).split(1, dim=-1), strict=True):
            logits = logits + feature * weight
        return logits.float()

    def _score_fine(
        self,
        states: Tensor,
        anaphor_states: Tensor,
        anaphors: Tensor,
        antecedents: Tensor,
        features: Tensor,
        distances: list[Tensor],
    ) -> Tensor:
        as_anaphor, as_antecedent = self.sides(states).split(self.sizes.pair, dim=-1)
        products = anaphor_states[:, :, None] * gather_rows(states, antecedents)
        hidden = self.pair(torch.cat([products, features.to(anaphor_states.dtype)], dim=-1))
        hidden = hidden + gather_rows(as_anaphor, anaphors)[:, :, None] + gather_rows(as_antecedent, antecedents)
        for type_index, distance in enumerate(distances):
            hidden = hidden + self.distances(bucket_distances(distance) + DISTANCE_BUCKET_COUNT * type_index)
        return self.score(hidden)[..., 0].float()

    def _score_members(
        self, states: Tensor, anaphor_states: Tensor, match_ids: Tensor, anaphors: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the indexes of the mentions around each anaphor, and their logits of being its split antecedents."""
        offsets = torch.arange(-_MAX_MEMBERS_BEFORE, _MAX_MEMBERS_AFTER + 1, device=states.device)
        unclamped_members = anaphors[..., None] + offsets
        members = unclamped_members.clamp(0, states.shape[1] - 1)
        positions = match_ids[..., Column.POSITION, None]
        distances = gather_rows(positions, anaphors) - gather_rows(positions, members)[..., 0]
        as_plural, as_member = self.member_sides(states).split(_MEMBER_HIDDEN_SIZE, dim=-1)
        hidden = gather_rows(as_plural, anaphors)[:, :, None] + gather_rows(as_member, members)
        hidden = hidden + self.member_distances(bucket_distances(distances) + DISTANCE_BUCKET_COUNT * (distances < 0))
        similarities = (self.member_bilinear(anaphor_states) @ states.transpose(1, 2)).gather(2, members)
        logits = (self.member_score(hidden.relu())[..., 0] + similarities / self.sizes.mention**0.5).float() - 4
        text_ids = match_ids[..., Column.TEXT, None]
        is_other_text = gather_rows(text_ids, members)[..., 0] != gather_rows(text_ids, anaphors)
        is_invalid = (unclamped_members != members) | is_other_text | (offsets == 0)
        return members, logits.masked_fill(is_invalid, MASKED_LOGIT)


def _count_intervening(mask: Tensor, antecedents: Tensor) -> Tensor:
    """Return the sum of `mask`, which is [batch, anaphor, mention], over the mentions after each antecedent."""
    cumulative_counts = mask.cumsum(-1)
    return cumulative_counts[..., -1:] - cumulative_counts.gather(2, antecedents)
