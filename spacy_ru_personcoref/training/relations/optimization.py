"""Fits the weights of `RelationNetwork` with PyTorch."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ...batching import batch_by_size
from ...data import Arrays
from ...ml.convolution import DILATIONS
from ...relations.candidates import PAIR_FEATURE_ID_COUNT, Candidates
from ...relations.network import HEAD_ROLES, MIN_HEAD_LOGIT, PHRASE_OFFSETS, RelationNetwork, Role
from ...relations.paths import PATH_BUCKET_COUNT
from ...relations.token_features import INPUT_SIZE, LEMMA_BUCKET_COUNT, Flag
from .examples import IGNORED, Example

_WIDTH, _LEMMA_SIZE, _PHRASE_SIZE, _PAIR_SIZE, _PATH_SIZE = 64, 16, 24, 64, 12
_BATCH_TOKENS = 1500
_GAP_TOKENS = max(DILATIONS)  # zero states between the windows of a batch, as at the ends of a text
_LEARNING_RATE, _WEIGHT_DECAY, _MAX_GRADIENT_NORM = 4e-3, 0.1, 1.0
_STATE_DROPOUT, _LEMMA_DROPOUT = 0.2, 0.4
_HEAD_LOSS_WEIGHT, _PHRASE_LOSS_WEIGHT = 0.3, 0.15
_DROPOUT_MASK_COUNT = 64
_EPSILON = 1e-6


def train_network(variants: Sequence[Sequence[Example]], epoch_count: int, report: Callable[[str], None]) -> Arrays:
    """Return the weights of a `RelationNetwork`, without its calibration.

    variants: For each window, its examples with different chains. An epoch takes a random one.
    report: Receives a line about each epoch.
    """
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    random, weights = Random(0), _create_weights()
    batches = [list(_iter_batches(variants, random)) for _ in range(epoch_count)]
    optimizer = torch.optim.AdamW(weights.values(), _LEARNING_RATE, weight_decay=_WEIGHT_DECAY, fused=True)
    scheduler = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, sum(map(len, batches)))
    for epoch, epoch_batches in enumerate(batches, start=1):
        total_loss = 0.0
        for batch in epoch_batches:
            loss = _compute_loss(RelationNetwork(weights), batch) / _BATCH_TOKENS
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), _MAX_GRADIENT_NORM)
            optimizer.step()
            scheduler.step()
            total_loss += loss.item()
        report(f"Epoch {epoch} of {epoch_count}: loss {total_loss / len(epoch_batches):.4f}")
    return {name: tensor.detach().numpy() for name, tensor in weights.items()}


def _create_weights() -> dict[str, Tensor]:
    layer_shapes = {
        "input": (INPUT_SIZE, _WIDTH),
        "head": (_WIDTH, len(HEAD_ROLES)),
        "phrase_output": (_PHRASE_SIZE, 1),
        "anchor": (_WIDTH, _PAIR_SIZE),
        "pair": (_PAIR_SIZE, _PAIR_SIZE),
        "role": (_PAIR_SIZE, len(Role)),
        "exclusivity": (_WIDTH, len(Role)),
    }
    matrix_shapes = {
        **layer_shapes,
        "lemma": (_LEMMA_SIZE, _WIDTH),
        "path": (_PATH_SIZE, _PAIR_SIZE),
        "kernels": (len(DILATIONS), 3, _WIDTH, _WIDTH),
        **dict.fromkeys(["phrase_anchor", "phrase_token"], (_WIDTH, _PHRASE_SIZE)),
        **dict.fromkeys(["first_token", "last_token"], (_WIDTH, _PAIR_SIZE)),
        "competitors": (_PAIR_SIZE, _PAIR_SIZE),
    }
    zero_shapes = {
        **{f"{name}_bias": shape[1:] for name, shape in layer_shapes.items()},
        "kernel_biases": (len(DILATIONS), _WIDTH),
        "path_embeddings": (PATH_BUCKET_COUNT, _PATH_SIZE),
        "lemma_embeddings": (LEMMA_BUCKET_COUNT, _LEMMA_SIZE),
    }
    embedding_shapes = {
        "phrase_offsets": (len(PHRASE_OFFSETS), _PHRASE_SIZE),
        "pair_embeddings": (PAIR_FEATURE_ID_COUNT, _PAIR_SIZE),
    }
    weights = {name: torch.randn(shape) / (4 * shape[-2]) ** 0.5 for name, shape in matrix_shapes.items()}
    weights |= {name: torch.zeros(shape) for name, shape in zero_shapes.items()}
    weights |= {name: 0.1 * torch.randn(shape) for name, shape in embedding_shapes.items()}
    weights["exclusivity_bias"] += 2
    weights["head_bias"] += 2 * MIN_HEAD_LOGIT
    return {name: tensor.requires_grad_() for name, tensor in weights.items()}


def _iter_batches(variants: Sequence[Sequence[Example]], random: Random) -> Iterator[list[Example]]:
    examples = [random.choice(window_variants) for window_variants in random.sample(variants, len(variants))]
    return batch_by_size(examples, len(examples), _BATCH_TOKENS, lambda example: len(example.head_labels))


def _compute_loss(network: RelationNetwork, batch: list[Example]) -> Tensor:
    """Return the summed loss of `batch`, whose windows are joined into one sequence."""

    def join_tokens(arrays: list[np.ndarray], gap_value: int = 0) -> Tensor:
        gap = np.full((_GAP_TOKENS, *arrays[0].shape[1:]), gap_value, arrays[0].dtype)
        return torch.from_numpy(np.concatenate([part for array in arrays for part in (array, gap)]))

    offsets = np.cumsum([0, *(len(example.head_labels) + _GAP_TOKENS for example in batch[:-1])])
    token_mask = join_tokens([np.ones((len(example.head_labels), 1), np.float32) for example in batch])
    lemma_ids = join_tokens([example.features.words["lemma_id"].astype(int) for example in batch])
    states = network.encode_tokens(
        join_tokens([example.features.build_inputs() for example in batch]),
        lemma_ids * (torch.rand(len(lemma_ids)) > _LEMMA_DROPOUT),
        lambda layer_output: layer_output * token_mask * _sample_dropout_mask(len(layer_output)),
    )
    head_logits, head_labels = (
        network.score_heads(states),
        join_tokens([example.head_labels for example in batch], IGNORED),
    )
    phrase_anchors = np.concatenate(
        [example.phrase_anchors + offset for example, offset in zip(batch, offsets, strict=True)]
    )
    phrase_labels = torch.from_numpy(np.concatenate([example.phrase_labels for example in batch]))
    is_anchor = ((head_logits > MIN_HEAD_LOGIT) | (head_labels > 0)).any(dim=1).numpy()
    is_anchor |= join_tokens([example.features.flags[:, Flag.KINSHIP] > 0 for example in batch]).numpy()
    return (
        _HEAD_LOSS_WEIGHT * _sum_cross_entropy(head_logits, head_labels)
        + _PHRASE_LOSS_WEIGHT * _sum_cross_entropy(network.score_phrase_tokens(states, phrase_anchors), phrase_labels)
        + _compute_role_loss(
            network, states * _sample_dropout_mask(len(states)), *_join_candidates(batch, offsets, is_anchor)
        )
    )


def _sample_dropout_mask(row_count: int) -> Tensor:
    """Return a mask whose rows are drawn from a small set, which is much cheaper than sampling every value."""
    masks = (torch.rand(_DROPOUT_MASK_COUNT, _WIDTH) > _STATE_DROPOUT) / (1 - _STATE_DROPOUT)
    return masks[torch.randint(_DROPOUT_MASK_COUNT, (row_count,))]


def _join_candidates(
    batch: list[Example], offsets: np.ndarray, is_anchor: np.ndarray
) -> tuple[Candidates, Tensor, Tensor]:
    """Return the candidates, the role labels and the pair labels of the tokens that `is_anchor` selects."""
    parts = []
    for example, offset in zip(batch, offsets, strict=True):
        rows = is_anchor[example.candidates.anchors + offset]
        anchors, mask, chains, first_tokens, last_tokens, *ids = (array[rows] for array in example.candidates)
        pair_labels = example.pair_labels[rows].astype(int)
        pair_labels[pair_labels > 0] += offset  # makes the numbers of different windows distinct
        candidates = (
            anchors + offset,
            mask,
            chains,
            first_tokens + offset,
            last_tokens + offset,
            *(array.astype(int) for array in ids),
        )
        parts.append((*candidates, example.role_labels[rows], pair_labels))
    *arrays, role_labels, pair_labels = map(np.concatenate, zip(*parts, strict=True))
    return Candidates(*arrays), torch.from_numpy(role_labels), torch.from_numpy(pair_labels)


def _compute_role_loss(
    network: RelationNetwork, states: Tensor, candidates: Candidates, role_labels: Tensor, pair_labels: Tensor
) -> Tensor:
    logits = (network.compute_role_odds(states, candidates, torch.from_numpy) + _EPSILON).log()
    probabilities = logits.sigmoid()
    pair_probabilities = probabilities[:, :, None, Role.REFERENT] * probabilities[:, None, :, Role.POSSESSOR]
    log_complements = (1 + _EPSILON - pair_probabilities).log()
    # A gold pair is stated by at least one of its kinship words: a noisy OR.
    numbers, pair_indexes = pair_labels[pair_labels > 0].unique(return_inverse=True)
    log_misses = torch.zeros(len(numbers)).index_add(0, pair_indexes, log_complements[pair_labels > 0])
    positive_loss = -(_EPSILON - log_misses.clamp(max=0).expm1()).log().sum()
    return _sum_cross_entropy(logits, role_labels) + positive_loss - log_complements[pair_labels == 0].sum()


def _sum_cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits, labels.float(), (labels != IGNORED).float(), reduction="sum")
