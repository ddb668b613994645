"""Evaluation of pronominal anaphora resolution to named persons, and of the resolved text."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from spacy.language import Language
from spacy.scorer import PRFScore
from spacy.tokens import Doc

from ..corpora.gold_document import GoldDocument, Offsets
from ..morphology.pronouns import HE_OR_SHE, ME, YOU, get_pronoun_label
from ..output.resolved_text import resolve_text
from ..pipeline.analysis_cache import get_analyzed_text
from ..results import Chains
from ..text.normalization import normalize_word
from ..types import ChainRecord, MentionRecord
from .gold_alignment import GoldIdentities
from .metrics.calibration import Outcome, score_calibration
from .metrics.prf import Scores, score_counts, summarize_annotated_metrics


class _PronounLink(NamedTuple):
    """A pronoun in a chain that has a name."""

    pronoun: MentionRecord
    is_correct: bool
    has_preceding_name: bool

    @property
    def span(self) -> Offsets:
        return self.pronoun.start_char, self.pronoun.end_char


class PronounScorer:
    """Accumulates pronoun scores over documents.

    A pronoun is correct if the nearest preceding name in its chain lies in a mention of the pronoun's gold cluster.
    Precision is over the pronouns that are linked to such a name. Recall is over the pronouns whose gold cluster has
    a detected name. For first- and second-person pronouns, and for the resolved text, a following name also counts.
    """

    def __init__(self) -> None:
        self._totals = {metric: PRFScore() for metric in ("pronouns", "first_and_second_person", "resolved_text")}
        self._outcomes: list[Outcome] = []

    def add_document(self, gold: GoldDocument, doc: Doc) -> None:
        """Score the chains of the processed `doc` against `gold`."""
        chains: Chains = doc._.coref_chains
        identities = GoldIdentities(gold)
        named_identities = {identities.get_identity_at_offset(name.end_char - 1) for name in chains.get_names()}
        named_identities.discard(None)
        gold_spans = [span for cluster in gold.clusters for span in cluster]
        gold_spans = gold_spans or [(name.start, name.end) for name in gold.persons]
        resolvable_spans = [span for span in gold_spans if identities.get_identity_by_span(span) in named_identities]
        links = [link for chain in chains for link in _iter_pronoun_links(chain.record, identities)]

        def has_pronoun_type(span: Offsets, pronoun_types: Collection[str]) -> bool:
            start, end = span
            return get_pronoun_label(normalize_word(gold.text[start:end])) in pronoun_types

        def score_links(scored_links: Iterable[_PronounLink], pronoun_types: Collection[str]) -> PRFScore:
            correctness = [link.is_correct for link in scored_links if has_pronoun_type(link.span, pronoun_types)]
            gold_count = sum(has_pronoun_type(span, pronoun_types) for span in resolvable_spans)
            return score_counts(correct_count=sum(correctness), predicted_count=len(correctness), gold_count=gold_count)

        replaced_offsets = {
            offset
            for replacement in resolve_text(chains, get_analyzed_text(doc)).replacements
            for offset in range(replacement.start_char, replacement.end_char)
        }
        replaced_links = [link for link in links if link.pronoun.start_char in replaced_offsets]
        self._totals["pronouns"] += score_links((link for link in links if link.has_preceding_name), HE_OR_SHE)
        self._totals["first_and_second_person"] += score_links(links, (ME, YOU))
        self._totals["resolved_text"] += score_links(replaced_links, HE_OR_SHE)
        self._outcomes += [
            Outcome(link.pronoun.confidence, link.is_correct)
            for link in links
            if has_pronoun_type(link.span, (*HE_OR_SHE, ME, YOU))
        ]

    def compute_scores(self) -> Scores:
        """Return the scores of the documents added so far, followed by the confidence bins.

        For "resolved_text", precision is over the replaced pronouns, and recall is the fraction replaced correctly.
        """
        return summarize_annotated_metrics(self._totals) | score_calibration(self._outcomes)


def evaluate_pronouns(nlp: Language, corpus: Iterable[GoldDocument]) -> Scores:
    """Return the `PronounScorer` scores of `nlp` on `corpus`."""
    scorer = PronounScorer()
    for gold in corpus:
        scorer.add_document(gold, nlp(gold.text))
    return scorer.compute_scores()


def _iter_pronoun_links(chain: ChainRecord, identities: GoldIdentities) -> Iterator[_PronounLink]:
    """Yield each pronoun of `chain`, checked against the nearest preceding name or else the chain's first name."""
    name = next((mention for mention in chain.mentions if mention.kind == "name"), None)
    if name is None:
        return
    has_preceding_name = False
    for mention in chain.mentions:
        if mention.kind == "name":
            name, has_preceding_name = mention, True
        elif mention.kind == "pronoun":
            identity = identities.get_identity_by_span((mention.start_char, mention.end_char))
            is_correct = identity is not None and identity == identities.get_identity_at_offset(name.end_char - 1)
            yield _PronounLink(mention, is_correct, has_preceding_name)
