"""Run the classifier on one window, and decode its output into anchors with their phrases and people."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..text.tokens import Tokens
from ..types import ChainRecord
from .candidates import Candidates, build_candidates, find_possible_anchors
from .mentions import Window
from .network import MAX_MODIFIER_COUNT, MIN_HEAD_LOGIT, RelationNetwork, Role
from .token_features import Flag, TokenFeatures, extract_token_features
from .values import adjust_phrase

MIN_PROBABILITY = 0.35  # before calibration


class Argument(NamedTuple):
    """A person who has a role for an anchor."""

    chain: ChainRecord
    probability: float
    mention: range  # the tokens of the person's nearest mention


class Anchor(NamedTuple):
    """The head of a job title or an organization, or a kinship word."""

    token_index: int
    phrase: range
    arguments: dict[Role, list[Argument]]


def find_anchors(
    network: RelationNetwork, tokens: Tokens, chains: Sequence[ChainRecord], window: Window
) -> Iterator[Anchor]:
    """Yield the anchors of `window` for which one of `chains` has a role with at least `MIN_PROBABILITY`."""
    features = extract_token_features(tokens, window)
    states = network.encode_tokens(features.build_inputs(), features.words["lemma_id"])
    is_kinship = features.flags[:, [Flag.KINSHIP, Flag.KINSHIP]] > 0
    has_role = np.concatenate([network.score_heads(states) > MIN_HEAD_LOGIT, is_kinship], axis=1)
    anchors = np.flatnonzero(has_role.any(axis=1) & find_possible_anchors(features, window))
    if not len(anchors):
        return
    candidates = build_candidates(features, window, anchors)
    odds = network.compute_role_odds(states, candidates)
    probabilities = odds / (1 + odds) * has_role[anchors, None] * candidates.is_first_of_chain[..., None]
    rows = np.flatnonzero(probabilities.max(axis=(1, 2)) >= MIN_PROBABILITY)
    phrase_sizes = _decode_phrase_sizes(network.score_phrase_tokens(states, anchors[rows]))
    nearest_slots, offset = _find_nearest_slots(features, candidates), window.span.start
    name_indexes = offset + np.append(np.flatnonzero(features.is_name), len(window.span))
    for row, (modifier_count, complement_count) in zip(rows.tolist(), phrase_sizes, strict=True):
        arguments: dict[Role, list[Argument]] = {role: [] for role in Role}
        for slot, role in np.argwhere(probabilities[row] >= MIN_PROBABILITY).tolist():
            nearest = row, nearest_slots[row, slot]
            mention = range(offset + candidates.first_tokens[nearest], offset + candidates.last_tokens[nearest] + 1)
            arguments[Role(role)].append(
                Argument(chains[candidates.chains[nearest]], float(probabilities[row, slot, role]), mention)
            )
        index = offset + int(anchors[row])
        sentence = tokens.get_sentence(index)
        stop = min(sentence.stop, window.span.stop)
        phrase = range(max(index - modifier_count, sentence.start, offset), min(index + complement_count + 1, stop))
        next_name_index = int(name_indexes[name_indexes.searchsorted(phrase.stop)])
        yield Anchor(index, adjust_phrase(tokens, phrase, index, min(next_name_index, stop)), arguments)


def _find_nearest_slots(features: TokenFeatures, candidates: Candidates) -> np.ndarray:
    """Return the slot of the nearest mention in each candidate's chain, in the anchor's sentence if possible."""
    sentence_numbers, anchors = features.layout[:, 0].cumsum(), candidates.anchors[:, None]
    is_in_other_sentence = sentence_numbers[candidates.first_tokens] != sentence_numbers[anchors]
    distances = abs(candidates.first_tokens - anchors) + len(sentence_numbers) * is_in_other_sentence
    return np.where(candidates.same_chain, distances[:, None], np.inf).argmin(axis=2)


def _decode_phrase_sizes(logits: np.ndarray) -> list[list[int]]:
    """Return how many tokens before and after each anchor give the highest sum of `logits`."""
    logits[:, MAX_MODIFIER_COUNT] = 0
    sides = logits[:, MAX_MODIFIER_COUNT::-1], logits[:, MAX_MODIFIER_COUNT:]
    return np.column_stack([side.cumsum(axis=1).argmax(axis=1) for side in sides]).tolist()
