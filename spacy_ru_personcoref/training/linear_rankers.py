"""Fit the linear rankers: the speaker, the addressee, cluster merging and the confidence of a link."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.training import Corpus

from ..coref.calibration import CALIBRATION
from ..coref.cluster_merging import CLUSTER_MERGING
from ..coref.clusters import Cluster, Clusters
from ..coref.ranker.feature_schema import get_weight_names
from ..coref.ranker.runtime import get_runtime
from ..corpora.gold_document import GoldDocument
from ..evaluation.gold_alignment import GoldIdentities, find_most_frequent_identity
from ..linking.resolver import Models
from ..ml.linear import (
    Decision,
    FeatureWeights,
    LinearRanker,
    fit_conditional_logit,
    make_gaussian_penalty,
    stack_decisions,
)
from ..morphology.pronouns import HE_OR_SHE, ME, YOU
from ..pipeline.analysis_cache import get_analyzed_text
from ..pipeline.gold import find_gold_turn, get_gold_clusters
from ..pipeline.person_coref import PersonCoref
from ..quotes.features import ADDRESSEE, POINTER_FEATURES, SPEAKER, get_participant_weights_name
from ..text.tokens import Tokens

_PENALTY_STRENGTH = 0.25
_ADAPTATION_PENALTY_STRENGTH = 2.0  # toward the bundled weights, as a user's dev set may be small
_MAX_SAMPLED_MENTIONS = 30

type _Labels = Sequence[bool | None]  # whether each candidate is correct; None excludes it


class GoldLabeler:
    """Labels the candidates of the decisions that were made in one gold document."""

    def __init__(self, gold: GoldDocument, tokens: Tokens) -> None:
        self.gold, self.tokens, self.identities = gold, tokens, GoldIdentities(gold)

    def label_speakers(self, decision: Decision) -> _Labels | None:
        return self._label_turn(decision, "speaker", decision.context.turn.first_person)

    def label_addressees(self, decision: Decision) -> _Labels | None:
        return self._label_turn(decision, "addressee", decision.context.turn.second_person)

    def label_merges(self, decision: Decision) -> _Labels | None:
        clusters = decision.context.clusters
        expected = find_most_frequent_identity(
            self._identify_mention(clusters, mention) for mention in decision.context.mentions
        )
        # An unannotated mention is a negative example only in a corpus that annotates chains.
        return self._label_clusters(decision, expected or "nobody") if expected or self.gold.clusters else None

    def label_link(self, decision: Decision) -> _Labels | None:
        link = decision.context
        if link.referent.kind != "noun" and link.referent.pronoun_label not in (*HE_OR_SHE, ME, YOU):
            return None
        expected = self._identify_mention(link.clusters, link.mention)
        return [
            expected is not None
            and expected == self._identify_cluster(link.clusters, link.clusters.by_mention[link.mention])
        ]

    def _identify_mention(self, clusters: Clusters, mention: int) -> str | None:
        candidate = clusters.candidates[mention]
        if candidate.name:
            return self.identities.get_identity_at_offset(candidate.name.end_char - 1)
        start, end = self.tokens.starts[candidate.head_index], self.tokens.ends[candidate.head_index]
        is_pronoun = clusters.referents[mention].kind == "pronoun"
        return (
            self.identities.get_identity_by_span((start, end))
            if is_pronoun
            else self.identities.get_identity_at_offset(start)
        )

    def _identify_cluster(self, clusters: Clusters, cluster: Cluster) -> str | None:
        if cluster.name_chain:
            return self.identities.get_majority_name_identity(cluster.name_chain.mentions[:_MAX_SAMPLED_MENTIONS])
        return find_most_frequent_identity(
            self._identify_mention(clusters, mention) for mention in cluster.mentions[:_MAX_SAMPLED_MENTIONS]
        )

    def _label_clusters(self, decision: Decision, expected: str) -> list[bool]:
        """A novel's markup may give an unnamed speaker as a noun, such as «офицер»."""
        return [
            self._identify_cluster(decision.context.clusters, cluster) == expected
            or (not cluster.name_chain and expected in cluster.noun_lemmas)
            for cluster in decision.candidates
        ]

    def _label_turn(self, decision: Decision, role: str, pronouns: list[int]) -> _Labels | None:
        """Use the gold markup of speech, or else the gold chain of the turn's «я» or «ты» in `pronouns`."""
        context = decision.context
        start = self.tokens.starts[context.turn.utterance.turn.start]
        if self.gold.turns:
            gold_turn = find_gold_turn(self.gold.turns, start)
            expected = getattr(gold_turn, role) if gold_turn else None
        else:
            expected = find_most_frequent_identity(
                self._identify_mention(context.clusters, mention) for mention in pronouns
            )
        if not expected:
            return None
        # A participant whom the markup does not identify may be the correct one.
        even_speakers, odd_speakers = context.speakers_by_parity
        participants = {*context.speakers.values(), *even_speakers, *odd_speakers, *context.subjects_before[-1:]}
        labels = self._label_clusters(decision, expected)
        unidentified = [
            cluster in participants and not self._identify_cluster(context.clusters, cluster)
            for cluster in decision.candidates
        ]
        if not any(labels):
            return None if any(unidentified) else list(labels)
        return [
            None if is_unidentified and not label else label
            for label, is_unidentified in zip(labels, unidentified, strict=True)
        ]


_LABELERS: dict[LinearRanker[Any, Any], Callable[[GoldLabeler, Decision], _Labels | None]] = {
    SPEAKER: GoldLabeler.label_speakers,
    ADDRESSEE: GoldLabeler.label_addressees,
    CLUSTER_MERGING: GoldLabeler.label_merges,
    CALIBRATION: GoldLabeler.label_link,
}


def fit_linear_rankers(
    rankers: Sequence[LinearRanker[Any, Any]], nlp: Language, corpus: Iterable[GoldDocument], *, adapt: bool = False
) -> dict[str, FeatureWeights]:
    """Run `nlp` over `corpus`, and return weights that fit the decisions of `rankers`, by their name in `Models`.

    adapt: Stay near the bundled weights, instead of fitting from zero.
    """
    examples: dict[LinearRanker[Any, Any], list[tuple[list[list[float]], list[bool]]]] = {
        ranker: [] for ranker in rankers
    }
    for gold in corpus:
        with ExitStack() as stack:
            decisions = {ranker: stack.enter_context(ranker.record_decisions()) for ranker in rankers}
            labeler = GoldLabeler(gold, get_analyzed_text(nlp(gold.text)))
        for ranker in rankers:
            for decision in decisions[ranker]:
                if labels := _LABELERS[ranker](labeler, decision):
                    is_labeled = [label is not None for label in labels]
                    rows = list(compress(decision.feature_values, is_labeled))
                    examples[ranker].append((rows, [label for label in labels if label is not None]))
    component = _find_component(nlp)
    model_name = component.resolver.model
    merging_name, confidence_name = get_weight_names(model_name)
    fitted = {}
    for ranker in filter(examples.get, rankers):
        if ranker in (SPEAKER, ADDRESSEE):
            for has_pointer in {False, get_runtime(component.models[model_name]).has_pointers}:
                name = get_participant_weights_name(ranker.features.stage, has_pointer=has_pointer)
                ignored = [] if has_pointer else [feature.__name__ for feature in POINTER_FEATURES]
                fitted[name] = _fit_ranker(ranker, name, examples[ranker], adapt, ignored)
        else:
            name = merging_name if ranker is CLUSTER_MERGING else confidence_name
            fitted[name] = _fit_ranker(ranker, name, examples[ranker], adapt)
    return fitted


def _fit_ranker(
    ranker: LinearRanker[Any, Any],
    name: str,
    examples: Sequence[Any],
    adapt: bool,
    ignored_features: Sequence[str] = (),
) -> FeatureWeights:
    features, bundled = list(ranker.features.active), Models().get_feature_weights(name)
    prior = np.array([bundled[feature] if adapt else 0.0 for feature in features])
    penalty = make_gaussian_penalty(prior, _ADAPTATION_PENALTY_STRENGTH if adapt else _PENALTY_STRENGTH)
    feature_values, groups, labels = stack_decisions(examples, len(features))
    feature_values[:, np.isin(features, ignored_features)] = 0
    weights = fit_conditional_logit(feature_values, groups, labels, penalty, initial_weights=prior)
    return dict(zip(features, weights.tolist(), strict=True))


def _find_component(nlp: Language) -> Any:
    return next(component for _, component in nlp.pipeline if isinstance(component, PersonCoref))


def calibrate_pipeline(nlp: Language, dev_path: Path) -> Language:
    """Fit the confidence of the pipeline's ranker on the DocBins in `dev_path`, and store it in the model."""
    gold_docs = (example.reference for example in Corpus(dev_path)(nlp))
    corpus = (
        GoldDocument("", doc.text, clusters=clusters) for doc in gold_docs if (clusters := get_gold_clusters(doc))
    )
    for name, weights in fit_linear_rankers([CALIBRATION], nlp, corpus, adapt=True).items():
        _find_component(nlp).models.fitted[name] = {feature: np.array(weight) for feature, weight in weights.items()}
    return nlp
