"""Knowledge distillation from a teacher's token states and the probabilities of all its decisions."""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cosine_similarity, pad

from ...coref.ranker.feature_schema import MentionMode
from .antecedent_scorer import LinkScores
from .batches import Batch, collate_windows
from .examples import GoldColumn, Window
from .layers import is_unmasked
from .losses import COARSE_LOSS_WEIGHT, NAME_LOSS_WEIGHT, PARTICIPANT_LOSS_WEIGHT, compute_member_loss, get_unnamed_mask
from .network import Network, NetworkOutput, PointerScores

_STATE_LOSS_WEIGHT, _HEAD_LOSS_WEIGHT, _LINK_LOSS_WEIGHT, _MEMBER_LOSS_WEIGHT = 2.0, 1.0, 2.0, 1.5
_BOUNDARY_LOSS_WEIGHT = 0.7


class Distiller:
    """Holds the frozen teacher, and a trained projection from the student's state space to the teacher's."""

    def __init__(self, teacher: Network, student_width: int) -> None:
        self.teacher = teacher.eval().requires_grad_(False)
        self.projection = nn.Linear(student_width, teacher.dimensions.width)
        nn.init.eye_(self.projection.weight)
        nn.init.zeros_(self.projection.bias)

    @torch.no_grad()
    def add_teacher_states(self, window: Window) -> Window:
        """Return `window` with the teacher's token states as its `context`.

        They replace the pretrained encoder's states, which are larger and which the student does not use.
        """
        (states,), _ = self.teacher.encode_tokens(collate_windows([window], self.projection.weight.device))
        return window._replace(context=states.half().cpu().numpy())

    def compute_loss(self, student: Network, batch: Batch, output: NetworkOutput) -> Tensor:
        """Return the summed loss of the student's `output` on a batch of windows from `add_teacher_states`."""
        teacher_states, heads = batch.context.float(), output.spans[..., GoldColumn.HEAD]
        mention_mask = output.cluster_ids >= 0
        with torch.no_grad():
            teacher_head_logits = self.teacher.word_reader.score_heads(teacher_states).float()
            teacher_links, teacher_pointers = self.teacher.score_mentions(
                batch, teacher_states, teacher_head_logits, output.spans, mention_mask
            )
            teacher_boundaries = self.teacher.span_finder(teacher_states, batch.match_ids, heads)
        state_losses = 1 - cosine_similarity(self.projection(output.states).float(), teacher_states, dim=-1)
        head_losses = binary_cross_entropy_with_logits(
            output.head_logits.float(), teacher_head_logits.sigmoid(), reduction="none"
        )
        token_losses = (_STATE_LOSS_WEIGHT * state_losses + _HEAD_LOSS_WEIGHT * head_losses) * batch.token_mask
        link_loss = (_compute_link_losses(output.links, teacher_links) * mention_mask).sum()
        if output.pointers and teacher_pointers:
            link_loss += _compute_pointer_loss(batch, output, output.pointers, teacher_pointers)
        member_loss = compute_member_loss(
            output, teacher_links.member_logits.sigmoid(), batch.mode == MentionMode.DETECTED
        )
        head_probabilities = teacher_head_logits.gather(1, heads).sigmoid() * mention_mask
        boundary_loss = sum(
            (_compute_cross_entropy(logits, teacher_logits.softmax(-1)) * head_probabilities).sum()
            for logits, teacher_logits in zip(
                student.span_finder(output.states, batch.match_ids, heads), teacher_boundaries, strict=True
            )
        )
        return (
            token_losses.sum()
            + _LINK_LOSS_WEIGHT * link_loss
            + _MEMBER_LOSS_WEIGHT * member_loss
            + _BOUNDARY_LOSS_WEIGHT * boundary_loss
        )


def _compute_pointer_loss(
    batch: Batch, output: NetworkOutput, student: PointerScores, teacher: PointerScores
) -> Tensor:
    name_losses = _compute_cross_entropy(student.name_logits, teacher.name_logits.softmax(-1))
    participant_losses = _compute_cross_entropy(student.participant_logits, teacher.participant_logits.softmax(-1))
    return (
        NAME_LOSS_WEIGHT * (name_losses * get_unnamed_mask(batch, output)[..., None]).sum()
        + PARTICIPANT_LOSS_WEIGHT * (participant_losses * batch.turn_mask[..., None]).sum()
    )


def _compute_link_losses(student: LinkScores, teacher: LinkScores) -> Tensor:
    """Return each anaphor's cross-entropy against the teacher's antecedent distribution."""
    probabilities = teacher.fine_logits.softmax(-1)
    null_targets = probabilities[..., :1]
    coarse_targets = torch.zeros_like(student.coarse_logits).scatter_add(2, teacher.antecedents, probabilities[..., 1:])
    fine_targets = coarse_targets.gather(2, student.antecedents)
    coarse_losses = _compute_cross_entropy(
        pad(student.coarse_logits, (1, 0)), torch.cat([null_targets, coarse_targets], dim=-1)
    )
    fine_losses = _compute_cross_entropy(student.fine_logits, torch.cat([null_targets, fine_targets], dim=-1))
    return fine_losses + COARSE_LOSS_WEIGHT * coarse_losses


def _compute_cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    return -(targets * is_unmasked(logits) * logits.log_softmax(-1)).sum(-1)
