"""Evaluation of relation extraction against NEREL. A fact counts once for each person, however often it is stated."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from spacy.language import Language

from ..corpora.gold_document import GoldDocument, GoldRelation, Offsets
from ..pipeline.storage.doc_storage import read_chains
from ..syntax.title_phrases import find_phrase_head
from ..text.lexemes import get_lexeme
from ..text.tokenizer import tokenize_text
from ..types import ChainRecord, RelationRecord
from .metrics.calibration import Outcome, score_calibration
from .metrics.prf import PRFCounts, Scores

type Fact = tuple[str, Hashable, Hashable]  # the type, the subject, and the object or the value

_METRICS = {"position": "position", "employer": "employer"} | dict.fromkeys(
    ("spouse", "parent", "sibling", "relative"), "kinship"
)
_ENDING = re.compile(r"(?<=\w{3})(?:ом|ой|[аеиоуыья])$")


class AlignedRelation(NamedTuple):
    """A gold relation with the index of the chain at its subject and at its object, or their offsets if none is."""

    relation: GoldRelation
    subject: int | Offsets
    object: int | Offsets


def align_gold_relations(gold: GoldDocument, chains: Sequence[ChainRecord]) -> Iterator[AlignedRelation]:
    """Yield the relations of `gold`, aligned to the predicted `chains` by the last name that each span overlaps."""
    chain_by_offset = {
        offset: index
        for index, chain in enumerate(chains)
        for mention in chain.mentions
        if mention.kind == "name"
        for offset in range(mention.start_char, mention.end_char)
    }

    def find_chain(offsets: Offsets) -> int | Offsets:
        return next(
            (chain_by_offset[offset] for offset in reversed(range(*offsets)) if offset in chain_by_offset), offsets
        )

    return (
        AlignedRelation(relation, find_chain(relation.subject), find_chain(relation.object))
        for relation in gold.relations
    )


def make_kinship_fact(relation_type: str, subject: Hashable, relative: Hashable) -> Fact:
    """Return a value that is equal for both orders of the two people, except for the type "parent"."""
    return (
        (relation_type, subject, relative)
        if relation_type == "parent"
        else (relation_type, frozenset([subject, relative]), None)
    )


class RelationScorer:
    """Accumulates the scores of positions, employers and kinship over documents.

    Positions match by their head noun. Organizations match if the words of one include those of the other. A gold
    relation of a person who was not detected is a miss.
    """

    def __init__(self) -> None:
        self._totals = dict.fromkeys(_METRICS.values(), PRFCounts())
        self.outcomes: list[Outcome] = []

    def add_document(
        self, gold: GoldDocument, chains: Sequence[ChainRecord], relations: Iterable[RelationRecord]
    ) -> None:
        """Score the `relations` that were predicted for the text of `gold`, which refer to `chains`."""
        gold_facts = {
            _make_fact(relation.type, subject, relative, gold.text[slice(*relation.object)])
            for relation, subject, relative in align_gold_relations(gold, chains)
            if relation.type in _METRICS
        }
        indexes = {id(chain): index for index, chain in enumerate(chains)}
        confidences = {
            _make_fact(
                relation.type, indexes[id(relation.subject)], indexes.get(id(relation.object)), relation.value
            ): relation.confidence
            for relation in sorted(relations, key=lambda relation: relation.confidence)
        }
        for fact, confidence in confidences.items():
            is_correct = any(_are_facts_equal(fact, gold_fact) for gold_fact in gold_facts)
            self._totals[_METRICS[fact[0]]] += PRFCounts(precision_credit=is_correct, predicted_count=1)
            self.outcomes.append(Outcome(confidence, is_correct))
        for gold_fact in gold_facts:
            is_found = any(_are_facts_equal(fact, gold_fact) for fact in confidences)
            self._totals[_METRICS[gold_fact[0]]] += PRFCounts(recall_credit=is_found, gold_count=1)

    def compute_scores(self) -> Scores:
        """Return the scores of "position", "employer" and "kinship", with gold counts, and the confidence bins."""
        scores = {metric: total.to_dict() | {"count": int(total.gold_count)} for metric, total in self._totals.items()}
        return scores | score_calibration(self.outcomes)


def evaluate_relations(nlp: Language, corpus: Iterable[GoldDocument]) -> Scores:
    """Return the `RelationScorer` scores of `nlp` on `corpus`."""
    scorer = RelationScorer()
    for gold in corpus:
        chains = read_chains(nlp(gold.text))
        scorer.add_document(
            gold, [chain.record for chain in chains], [relation.record for relation in chains.relations]
        )
    return scorer.compute_scores()


def _make_fact(relation_type: str, subject: Hashable, relative: Hashable, value: str) -> Fact:
    tokens = tokenize_text(value)
    if relation_type == "position":
        return relation_type, subject, _get_stem(tokens.norms[find_phrase_head(tokens, range(len(tokens)))])
    if relation_type == "employer":
        return relation_type, subject, frozenset(_get_stem(norm) for norm in tokens.norms if norm[0].isalnum())
    return make_kinship_fact(relation_type, subject, relative)


def _get_stem(norm: str) -> str:
    """Return the lemma without its final vowel, as the dictionary reads «премьера» and «критики» as feminine nouns."""
    return _ENDING.sub("", get_lexeme(norm).lemma)


def _are_facts_equal(fact: Fact, other: Fact) -> bool:
    match fact, other:
        case ("employer", subject, frozenset() as words), ("employer", other_subject, frozenset() as other_words):
            return subject == other_subject and (words <= other_words or other_words <= words)
    return fact == other
