"""Fit the feature weights of cross-document entity resolution, on the decisions that the resolver itself makes."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from ..corpora.splits import READERS
from ..evaluation.cross_document import GoldCollection, build_gold_collection, read_collections
from ..ml.linear import fit_conditional_logit, make_gaussian_penalty, stack_decisions
from ..pipeline.loading import PipelineOptions, load_pipeline
from ..registry.blocking import PersonCandidate
from ..registry.document_entities import DocumentEntity
from ..registry.entity_resolution import CROSS_DOCUMENT_WEIGHTS_NAME, CrossDocumentResolver, ScoredCandidate
from ..registry.features import PERSON_CONTEXT_FEATURES, PERSON_NAME_FEATURES
from ..registry.profile import EntityFeatures
from ..rule_set import load_weights
from .weight_files import write_weights

_ROUND_COUNT = 2
_IDENTIFYING_ENTITY_COUNT = 3  # a person's gold identity comes from the first entities, not from later wrong merges
_PENALTY_STRENGTH = 2.0  # strong, because the samples repeat a few hundred people
_SAMPLE_COUNT, _SAMPLE_SIZES = 4, (10, 40)  # small collections, in which nobody is frequent yet

_Example = tuple[str, list[list[float]], list[bool]]  # the identity, and the candidates' features and labels


class _RecordingResolver(CrossDocumentResolver):
    """Records each decision with its gold labels."""

    def __init__(self, collection: GoldCollection, weights: Mapping[str, float]) -> None:
        super().__init__(weights=weights)
        self._identities = collection.identities
        self.examples: list[_Example] = []

    def _get_gold_identity(self, entities: Iterable[DocumentEntity]) -> str | None:
        counts = sum(
            (self._identities.get(entity.chain_id, Counter()) for entity in entities),
            Counter[str](),
        )
        return max(counts, key=counts.__getitem__, default=None)

    def select_candidate(
        self, query: EntityFeatures, scored_candidates: list[ScoredCandidate]
    ) -> PersonCandidate | None:
        """NEREL has no id for little-known people, so they are never a correct candidate and give no example."""
        if scored_candidates and (identity := self._get_gold_identity([query.entity])):
            feature_values = [
                [*scored.candidate.name_features, *scored.context_features] for scored in scored_candidates
            ]
            identities = [
                self._get_gold_identity(scored.candidate.person.document_entities[:_IDENTIFYING_ENTITY_COUNT])
                for scored in scored_candidates
            ]
            self.examples.append((identity, feature_values, [other == identity for other in identities]))
        return super().select_candidate(query, scored_candidates)


def fit_people(collections: Sequence[GoldCollection]) -> dict[str, float]:
    """Return the weights of a conditional logit over each entity's candidates, with a Gaussian prior."""
    features = [*PERSON_NAME_FEATURES.active, *PERSON_CONTEXT_FEATURES.active]
    priors = np.array([load_weights(CROSS_DOCUMENT_WEIGHTS_NAME)[feature][1] for feature in features])
    weights = dict(zip(features, priors.tolist(), strict=True))
    for _ in range(_ROUND_COUNT):
        examples = []
        for collection in collections:
            for entities in _sample_collections(collection.document_entities):
                recorder = _RecordingResolver(collection, weights)
                recorder.identify(entities)
                examples += recorder.examples
        counts = Counter(identity for identity, _, _ in examples)
        fitted = fit_conditional_logit(
            *stack_decisions([(rows, labels) for _, rows, labels in examples], len(features)),
            make_gaussian_penalty(priors, _PENALTY_STRENGTH),
            initial_weights=priors,
            # Down-weights the people who occur in many texts.
            group_weights=np.array([counts[identity] ** -0.5 for identity, _, _ in examples]),
        )
        weights = dict(zip(features, fitted.tolist(), strict=True))
    return weights


def _sample_collections(entities: list[DocumentEntity]) -> Iterator[list[DocumentEntity]]:
    yield entities
    sources, rng = sorted({entity.source for entity in entities}), random.Random(0)
    for size in _SAMPLE_SIZES * _SAMPLE_COUNT:
        sampled_sources = set(rng.sample(sources, min(size, len(sources))))
        yield [entity for entity in entities if entity.source in sampled_sources]


def fit_cross_document_weights(corpora: Path, output_directory: Path) -> Path:
    """Fit on NEREL's train split and on Slav-NER, and return the path of the written weights."""
    nlp = load_pipeline(PipelineOptions("names"))
    corpus = [READERS["nerel/train"](corpora), *(texts for _, texts in read_collections(corpora / "slavner", ""))]
    fitted = fit_people([build_gold_collection(nlp, texts) for texts in corpus])
    return write_weights(
        CROSS_DOCUMENT_WEIGHTS_NAME,
        {
            feature: (weight, load_weights(CROSS_DOCUMENT_WEIGHTS_NAME)[feature][1])
            for feature, weight in fitted.items()
        },
        output_directory,
    )
