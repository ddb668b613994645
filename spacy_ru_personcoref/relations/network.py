"""The relation classifier's network. It runs on NumPy arrays for prediction, and on PyTorch tensors for training."""

import math
from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import Any

import numpy as np

from ..ml.activations import compute_logit
from ..ml.convolution import apply_convolutions
from .candidates import Candidates

RELATION_MODEL = "relations"
MIN_HEAD_LOGIT = -2.5  # of an anchor
_MAX_LOGIT = 12
MAX_MODIFIER_COUNT = 4
PHRASE_OFFSETS = np.arange(-MAX_MODIFIER_COUNT, 20)  # from an anchor to the tokens that its phrase may include


class Role(IntEnum):
    """What a person is to an anchor. In «жена Олега Анна», Анна is the REFERENT of «жена» and Олег its POSSESSOR."""

    POSITION, EMPLOYER, REFERENT, POSSESSOR = range(4)


HEAD_ROLES = (Role.POSITION, Role.EMPLOYER)  # their anchors head a phrase, and are found by the network


class RelationNetwork:
    """A convolutional token encoder, with outputs for anchors, for their phrases, and for their people."""

    def __init__(self, weights: Mapping[str, Any]) -> None:
        self.weights = weights

    def encode_tokens(self, inputs: Any, lemma_ids: Any, regularize: Callable[[Any], Any] | None = None) -> Any:
        """Return a state for each row of `inputs`. In training, `regularize` is applied to each layer's output."""
        states = (
            self._apply_layer("input", inputs) + self.weights["lemma_embeddings"][lemma_ids] @ self.weights["lemma"]
        )
        states = regularize(states) if regularize else states
        return apply_convolutions(states, self.weights["kernels"], self.weights["kernel_biases"], regularize)

    def score_heads(self, states: Any) -> Any:
        """Return the logits that each token heads a job title and an organization, in the order of `HEAD_ROLES`."""
        return self._apply_layer("head", states)

    def score_phrase_tokens(self, states: Any, anchors: np.ndarray) -> Any:
        """Return the logit that the token at each of `PHRASE_OFFSETS` from each anchor is in the anchor's phrase."""
        indexes = (anchors[:, None] + PHRASE_OFFSETS).clip(0, len(states) - 1)
        hidden = (states[anchors] @ self.weights["phrase_anchor"])[:, None] + self.weights["phrase_offsets"]
        hidden = hidden + (states @ self.weights["phrase_token"])[indexes]
        return self._apply_layer("phrase_output", hidden.clip(min=0))[..., 0]

    def compute_role_odds(self, states: Any, candidates: Candidates, convert: Callable = np.asarray) -> Any:
        """Return the odds of each slot's chain, summed over its mentions, with the axes anchor, slot and `Role`.

        convert: Makes a NumPy array into the type of `states`.
        """
        same_chain = candidates.same_chain
        mask, own_slots, other_slots = (
            convert(array.astype(np.float32))
            for array in (candidates.mask, same_chain, ~same_chain & candidates.mask[:, None])
        )
        anchors, first_tokens, last_tokens = candidates.anchors, candidates.first_tokens, candidates.last_tokens
        path_embeddings = self.weights["path_embeddings"][candidates.path_ids]
        hidden = (
            self._apply_layer("anchor", states[anchors])[:, None]
            + (states @ self.weights["first_token"])[first_tokens]
            + (states @ self.weights["last_token"])[last_tokens]
            + self.weights["pair_embeddings"][candidates.feature_ids].sum(2)
            + path_embeddings @ self.weights["path"]
        ).clip(min=0)
        # Each candidate is compared with its competitors.
        competitors = (hidden * mask[..., None]).sum(1) @ self.weights["competitors"] / mask.shape[1]
        logits = self._apply_layer("role", (self._apply_layer("pair", hidden) + competitors[:, None]).clip(min=0))
        logits = logits + path_embeddings[..., : len(Role)]
        odds = _exponentiate(logits)
        # People compete for a singular noun, as in a softmax, but may share a plural one.
        exclusivity = 1 / (1 + _exponentiate(-self._apply_layer("exclusivity", states[anchors])))
        return own_slots @ odds / (1 + exclusivity[:, None] * (other_slots @ odds))

    def calibrate_probability(self, probability: float) -> float:
        """Return the probability that a relation with this uncalibrated `probability` is right."""
        scale, bias = self.weights["calibration"].tolist()
        return 1 / (1 + math.exp(-scale * compute_logit(probability) - bias))

    def _apply_layer(self, name: str, inputs: Any) -> Any:
        return inputs @ self.weights[name] + self.weights[f"{name}_bias"]


def _exponentiate(logits: Any) -> Any:
    return math.e ** logits.clip(-_MAX_LOGIT, _MAX_LOGIT)
