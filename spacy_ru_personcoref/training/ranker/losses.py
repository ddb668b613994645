"""The supervised losses: antecedents, split antecedents, pointers, heads, boundaries and auxiliary tasks."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, pad

from ...coref.ranker.feature_schema import Column, MentionMode
from .auxiliary_tasks import IGNORE_INDEX, TAG_CLASS_COUNTS
from .batches import Batch
from .examples import UNKNOWN_CLUSTER, GoldColumn, TurnColumn
from .layers import MASKED_LOGIT, gather_rows, is_unmasked
from .network import Network, NetworkOutput, PointerScores, get_token_cluster_ids
from .span_finder import LEFT_WINDOW_SIZE, RIGHT_WINDOW_SIZE

COARSE_LOSS_WEIGHT = 0.5  # relative to the loss on the fine logits
NAME_LOSS_WEIGHT, PARTICIPANT_LOSS_WEIGHT = 0.7, 1.5  # relative to the antecedent loss
_MEMBER_LOSS_WEIGHT, _HEAD_LOSS_WEIGHT, _BOUNDARY_LOSS_WEIGHT = 0.5, 0.5, 0.7
_OTHER_SCHEME_WEIGHT = 0.5


def compute_supervised_loss(network: Network, batch: Batch, output: NetworkOutput, tag_weight: float) -> Tensor:
    """Return the summed loss of `output`.

    In a partially annotated window, an unannotated mention may refer to anything but the annotated mentions. So a
    window without annotation has no loss. Boundaries are not trained there, because such corpora mark them differently.

    tag_weight: The weight of each auxiliary task.
    """
    window_weights = torch.where(batch.mode == MentionMode.DETECTED_IN_OTHER_SCHEME, _OTHER_SCHEME_WEIGHT, 1.0)[:, None]
    is_fully_annotated = ~batch.is_partial[:, None]
    # Rules, not the network, resolve first- and second-person pronouns.
    is_deictic = batch.match_ids[..., Column.DEICTIC].gather(1, output.spans[..., GoldColumn.HEAD]) > 0
    link_loss = (_compute_link_losses(batch, output) * window_weights * ~is_deictic).sum()
    has_members = (batch.mode == MentionMode.DETECTED) & ~batch.is_partial  # no other scheme annotates them
    loss = link_loss + _MEMBER_LOSS_WEIGHT * compute_member_loss(
        output, _get_member_targets(batch, output), has_members
    )
    if output.pointers:
        loss += NAME_LOSS_WEIGHT * (_compute_name_losses(batch, output, output.pointers) * window_weights).sum()
        loss += PARTICIPANT_LOSS_WEIGHT * _compute_participant_losses(batch, output, output.pointers).sum()
    if not batch.uses_gold_mentions:
        is_head = get_token_cluster_ids(batch) > 0
        head_losses = binary_cross_entropy_with_logits(output.head_logits.float(), is_head.float(), reduction="none")
        head_losses = head_losses * window_weights * batch.token_mask * (is_fully_annotated | is_head)
        loss += _HEAD_LOSS_WEIGHT * head_losses.sum()
        boundary_losses = _compute_boundary_losses(network, batch, output) * window_weights * is_fully_annotated
        loss += _BOUNDARY_LOSS_WEIGHT * boundary_losses.sum()
    if batch.has_tags:
        logits_by_task = network.tagger(output.states).float().flatten(0, 1).split(TAG_CLASS_COUNTS, dim=-1)
        for logits, targets in zip(logits_by_task, batch.tags.flatten(0, 1).T, strict=True):
            loss += tag_weight * cross_entropy(logits, targets, ignore_index=IGNORE_INDEX, reduction="sum")
    return loss


def _compute_boundary_losses(network: Network, batch: Batch, output: NetworkOutput) -> Tensor:
    heads, firsts, lasts, cluster_ids = batch.mentions.unbind(-1)
    left_logits, right_logits = network.span_finder(output.states, batch.match_ids, heads)
    losses = torch.zeros_like(left_logits[..., 0])
    for logits, distances, window_size in (
        (left_logits, heads - firsts, LEFT_WINDOW_SIZE),
        (right_logits, lasts - heads, RIGHT_WINDOW_SIZE),
    ):
        targets = distances.masked_fill((distances >= window_size) | (cluster_ids == 0), IGNORE_INDEX)
        losses = losses + cross_entropy(logits.transpose(1, 2), targets, ignore_index=IGNORE_INDEX, reduction="none")
    return losses


def _compare_mentions(batch: Batch, output: NetworkOutput) -> tuple[Tensor, Tensor]:
    """Return whether each pair of mentions may corefer, and whether each mention's referent is unknown."""
    cluster_ids = output.cluster_ids
    is_unknown = batch.is_partial[:, None] & (cluster_ids == 0)
    return (cluster_ids[..., None] == cluster_ids[:, None]) & ((cluster_ids > 0) | is_unknown)[..., None], is_unknown


def _compute_link_losses(batch: Batch, output: NetworkOutput) -> Tensor:
    links, (is_coreferent, is_unknown) = output.links, _compare_mentions(batch, output)
    fine_losses = _compute_marginal_losses(links.fine_logits, is_coreferent.gather(2, links.antecedents), is_unknown)
    coarse_losses = _compute_marginal_losses(pad(links.coarse_logits, (1, 0)), is_coreferent, is_unknown)
    return (fine_losses + COARSE_LOSS_WEIGHT * coarse_losses) * (output.cluster_ids >= 0)


def _compute_name_losses(batch: Batch, output: NetworkOutput, pointers: PointerScores) -> Tensor:
    is_coreferent, is_unknown = _compare_mentions(batch, output)
    is_gold = is_coreferent.gather(2, pointers.name_mentions[:, None].expand(-1, is_coreferent.shape[1], -1))
    losses = _compute_marginal_losses(pointers.name_logits[:, :, 0], is_gold, is_unknown)
    return losses * get_unnamed_mask(batch, output)


def get_unnamed_mask(batch: Batch, output: NetworkOutput) -> Tensor:
    """Return True for each candidate mention that is neither a name nor padding."""
    name_chains = batch.match_ids[..., Column.NAME_CHAIN].gather(1, output.spans[..., GoldColumn.HEAD])
    return (name_chains == 0) & (output.cluster_ids >= 0)


def _compute_participant_losses(batch: Batch, output: NetworkOutput, pointers: PointerScores) -> Tensor:
    participants = batch.turns[..., TurnColumn.SPEAKER :]
    is_gold = (participants[..., None] == output.cluster_ids[:, None, None]) & (participants[..., None] > 0)
    losses = _compute_marginal_losses(pointers.participant_logits, is_gold, participants == 0)
    return losses * (participants != UNKNOWN_CLUSTER) * batch.turn_mask[..., None]


def _compute_marginal_losses(logits: Tensor, is_gold: Tensor, allows_null: Tensor) -> Tensor:
    """Return the negative marginal log-likelihood of the gold candidates.

    logits: The first is for the null candidate, which is correct where `allows_null` or no unmasked candidate is gold.
    """
    is_gold = is_gold & is_unmasked(logits[..., 1:])
    is_gold = torch.cat([(allows_null | ~is_gold.any(-1))[..., None], is_gold], dim=-1)
    return logits.logsumexp(-1) - logits.masked_fill(~is_gold, MASKED_LOGIT).logsumexp(-1)


def _get_member_targets(batch: Batch, output: NetworkOutput) -> Tensor:
    cluster_ids = output.cluster_ids.clamp(min=0)
    member_cluster_ids = gather_rows(cluster_ids[..., None], output.links.members)[..., 0]
    return gather_rows(batch.includes, cluster_ids).gather(2, member_cluster_ids).float()


def compute_member_loss(output: NetworkOutput, targets: Tensor, window_mask: Tensor) -> Tensor:
    """Return the summed binary cross-entropy of the split antecedent logits against the probabilities `targets`.

    window_mask: The windows that count.
    """
    cluster_ids, logits = output.cluster_ids, output.links.member_logits
    member_cluster_ids = gather_rows(cluster_ids[..., None], output.links.members)[..., 0]
    mask = (cluster_ids[..., None] >= 0) & (member_cluster_ids >= 0) & window_mask[:, None, None] & is_unmasked(logits)
    return (binary_cross_entropy_with_logits(logits, targets, reduction="none") * mask).sum()
