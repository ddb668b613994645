"""Aligns gold relations with the predicted chains of a text, and turns them into labels for the classifier."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...corpora.gold_document import GoldDocument, Offsets
from ...evaluation.relations import Fact, align_gold_relations, make_kinship_fact
from ...morphology.kinship import CHILD, get_kinship_label
from ...relations.candidates import Candidates, build_candidates, find_possible_anchors
from ...relations.mentions import Window, split_windows
from ...relations.network import HEAD_ROLES, PHRASE_OFFSETS, Role
from ...relations.token_features import Flag, TokenFeatures, extract_token_features
from ...syntax.title_phrases import find_phrase_head
from ...text.tokens import Tokens
from ...types import ChainRecord

IGNORED = -1  # a label without a loss


class Example(NamedTuple):
    """One window. Labels are 1, 0 or `IGNORED`."""

    features: TokenFeatures
    head_labels: np.ndarray  # [token, head role]
    phrase_anchors: np.ndarray
    phrase_labels: np.ndarray  # [phrase anchor, offset]
    candidates: Candidates  # of every possible anchor
    role_labels: np.ndarray  # [anchor, slot, role]
    # For a corpus without the roles of kinship words: [anchor, referent slot, possessor slot]. The label of a gold
    # pair is its number, from 1, as any one of the words that may state it suffices.
    pair_labels: np.ndarray


def build_examples(
    gold: GoldDocument, tokens: Tokens, chains: Sequence[ChainRecord]
) -> Iterator[tuple[range, Example]]:
    """Yield the tokens and the example of each window of `gold`, for which the pipeline has predicted `chains`."""
    for window in split_windows(tokens, chains, range(len(tokens))):
        yield window.span, _Labeler(gold, tokens, chains, window).build_example()


class _Labeler:
    def __init__(self, gold: GoldDocument, tokens: Tokens, chains: Sequence[ChainRecord], window: Window) -> None:
        self._gold, self._tokens, self._window = gold, tokens, window
        self._features = extract_token_features(tokens, window)
        anchors = np.flatnonzero(find_possible_anchors(self._features, window))
        self._candidates = build_candidates(self._features, window, anchors)
        self._relations = list(align_gold_relations(gold, chains))
        self._is_nerel = gold.entities is not None  # it has all titles and organizations, but no kinship words

    def build_example(self) -> Example:
        head_labels = np.full((len(self._window.span), len(HEAD_ROLES)), 0 if self._is_nerel else IGNORED)
        phrases = {}
        for role, offsets in self._iter_phrases():
            if (span := self._tokens.get_token_range(*offsets)) and (head := self._find_head(offsets)) is not None:
                head_labels[head, role] = 1
                indexes = self._window.span.start + head + PHRASE_OFFSETS
                phrases[head] = (span.start <= indexes) & (indexes < span.stop)
        phrase_labels = np.array(list(phrases.values()), int).reshape(-1, len(PHRASE_OFFSETS))
        labels = self._label_roles(), self._label_pairs()
        return Example(
            self._features, head_labels, np.array(list(phrases), int), phrase_labels, self._candidates, *labels
        )

    def _iter_phrases(self) -> Iterator[tuple[Role, Offsets]]:
        """Yield each job title and organization. Of those with one head, the last has the preferred extent."""
        yield from ((Role.POSITION, offsets) for offsets in sorted(self._gold.professions, key=lambda span: span[1]))
        yield from ((Role.EMPLOYER, entity.offsets) for entity in self._gold.entities or [] if entity.label == "ORG")
        for relation in self._gold.relations:
            if relation.type in ("position", "employer"):
                yield Role[relation.type.upper()], relation.object

    def _find_head(self, offsets: Offsets) -> int | None:
        """Return the index of the phrase's head in the window, or None if it is outside."""
        span = self._tokens.get_token_range(*offsets)
        head = find_phrase_head(self._tokens, span) if span else -1
        return head - self._window.span.start if head in self._window.span else None

    def _label_roles(self) -> np.ndarray:
        anchors, chains = self._candidates.anchors, self._candidates.chains
        labels = np.zeros((*chains.shape, len(Role)), np.int8)
        lemma_ids = self._features.words["lemma_id"]
        for relation, chain_index, _ in self._relations:
            head = self._find_head(relation.object)
            if relation.type.upper() in Role.__members__ and isinstance(chain_index, int) and head is not None:
                role_labels = labels[..., Role[relation.type.upper()]]
                if relation.type in ("position", "employer"):  # a fact is labeled once, however often it is stated
                    is_repeat = (lemma_ids[anchors, None] == lemma_ids[head]) & (chains == chain_index)
                    role_labels[is_repeat & (role_labels == 0)] = IGNORED
                role_labels[(anchors[:, None] == head) & (chains == chain_index)] = 1
        if self._gold.genre == "fiction":  # there, a person in another sentence takes a reader's inference
            sentence_ids = self._features.layout[:, 0].cumsum()
            is_near = sentence_ids[self._candidates.first_tokens] == sentence_ids[anchors, None]
            labels[~(self._candidates.same_chain & is_near[:, None]).any(axis=2)] = 0
        is_labeled_kinship = (self._features.flags[anchors, Flag.KINSHIP] > 0) & (not self._is_nerel)
        labels[~is_labeled_kinship, :, Role.REFERENT :] = labels[~self._candidates.is_first_of_chain] = IGNORED
        return labels

    def _label_pairs(self) -> np.ndarray:
        anchors, chains = self._candidates.anchors, self._candidates.chains
        labels = np.full((*chains.shape, chains.shape[1]), IGNORED, np.int16)
        facts = [make_kinship_fact(relation.type, first, second) for relation, first, second in self._relations]
        numbers: dict[Fact, int] = {fact: number for number, fact in enumerate(facts, start=1)}
        is_used = self._candidates.is_first_of_chain
        for row in np.flatnonzero(self._features.flags[anchors, Flag.KINSHIP] * self._is_nerel):
            label = get_kinship_label(self._tokens.norms[self._window.span.start + anchors[row]]) or ""
            for slots in np.argwhere(is_used[row, :, None] & is_used[row] & (chains[row, :, None] != chains[row])):
                referent, possessor = chains[row, slots].tolist()
                fact = ("parent", possessor, referent) if label == CHILD else (label, referent, possessor)
                labels[row, *slots] = numbers.get(make_kinship_fact(*fact), 0)
        return labels
