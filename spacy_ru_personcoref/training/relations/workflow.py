"""Trains the relation classifier on NEREL, the model-labeled passages and generated sentences."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from spacy.language import Language

from ...coref.ranker.feature_schema import OPEN_RANKER
from ...corpora.gold_document import GoldDocument
from ...corpora.relation_labels import RELATION_LABELS_FILE_NAME, read_relation_labels
from ...corpora.splits import read_corpora
from ...data import Arrays
from ...evaluation.relations import RelationScorer
from ...ml.activations import compute_logit
from ...ml.linear import fit_conditional_logit, make_gaussian_penalty, stack_decisions
from ...ml.quantization import quantize_arrays
from ...pipeline.analysis_cache import get_analyzed_text
from ...pipeline.loading import PipelineOptions, load_pipeline
from ...pipeline.storage.doc_storage import read_annotations
from ...relations.extraction import extract_relations
from ...relations.network import RelationNetwork
from ..names.augmentation import LabeledText, collect_surnames
from .examples import build_examples
from .optimization import train_network
from .templates import generate_relation_texts


def fit_relation_classifier(corpora: Path, assets: Path, epoch_count: int, report: Callable[[str], None]) -> Arrays:
    """Return the quantized weights of a `RelationNetwork`.

    It is trained on the chains of `ranker_open`, so no non-commercial data affects it, and in a third of the steps on
    their names alone, as with the scope "names".

    corpora: The directory of all corpora.
    assets: The directory that holds the model-labeled relations.
    report: Receives a line about each epoch.
    """
    news = read_corpora(corpora, "nerel/train")
    surnames = collect_surnames([LabeledText(gold.text, gold.entities or []) for gold in news])
    passages = read_relation_labels(corpora, assets / RELATION_LABELS_FILE_NAME)
    corpus = [*news, *passages, *generate_relation_texts(assets, surnames)]
    nlp, variants = load_pipeline(PipelineOptions("persons", OPEN_RANKER)), []
    for gold, doc in zip(corpus, nlp.pipe(gold.text for gold in corpus), strict=True):
        tokens, chains = get_analyzed_text(doc), read_annotations(doc).chains
        name_chains = [
            replace(chain, mentions=[mention for mention in chain.mentions if mention.kind == "name"])
            for chain in chains
        ]
        # A window that has only nouns and pronouns has no variant with names alone.
        name_examples = dict(build_examples(gold, tokens, name_chains))
        variants += [
            [example, example, name_examples.get(span, example)]
            for span, example in build_examples(gold, tokens, chains)
        ]
    weights = train_network(variants, epoch_count, report)
    return quantize_arrays(
        weights | {"calibration": _fit_calibration(weights, nlp, read_corpora(corpora, "nerel/dev"))}
    )


def _fit_calibration(weights: Arrays, nlp: Language, corpus: list[GoldDocument]) -> np.ndarray:
    """Return the scale and the bias of the logit that fit the accuracy of the relations in `corpus` (Platt scaling)."""
    identity = np.array([1.0, 0.0])
    network, scorer = RelationNetwork(weights | {"calibration": identity}), RelationScorer()
    for gold, doc in zip(corpus, nlp.pipe(gold.text for gold in corpus), strict=True):
        chains = read_annotations(doc).chains
        scorer.add_document(gold, chains, extract_relations(get_analyzed_text(doc), chains, network=network))
    decisions = [([[compute_logit(confidence), 1.0]], [is_correct]) for confidence, is_correct in scorer.outcomes]
    penalty = make_gaussian_penalty(identity, strength=1.0)
    return fit_conditional_logit(*stack_decisions(decisions, len(identity)), penalty) if decisions else identity
