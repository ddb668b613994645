"""Fits the L1-regularized logistic regressions that score name pairs, for the resolvers `bodrova` and `names`."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import SGDClassifier
from spacy.tokens import Doc

from ...baselines import bodrova
from ...data import Arrays
from ...errors import PersonCorefError
from ...names.clustering import pairs as name_pairs
from ...names.clustering.clusterer import NAME_PAIR_MODEL
from ...names.parsing.parser import parse_names_in_spans
from ...pipeline.gold import get_person_identities
from ...text.analysis import analyze_text
from ...types import MentionRecord


class _PairExample(NamedTuple):
    features: tuple[int, ...]  # categorical
    is_coreferent: bool


def fit_name_pairs(docs: Iterable[Doc], component: Any) -> dict[str, Arrays]:
    """Return the pair scorers fitted on `docs`, by model name.

    A scorer whose examples are all of one class, as in a small corpus without namesakes, is left out, so that the
    component keeps the bundled one.
    """
    bodrova_examples: list[_PairExample] = []
    default_examples: list[_PairExample] = []
    has_identities = False
    for doc in docs:
        mentions, entity_ids = _parse_gold_names(doc)
        has_identities |= bool(mentions)
        bodrova_examples += _extract_bodrova_examples(mentions, entity_ids)
        default_examples += _extract_default_examples(mentions, entity_ids)
    if not has_identities:
        raise PersonCorefError(
            "The training corpus does not annotate which names are coreferent. Give each PER entity a kb_id, "
            'or add doc.spans["coref_clusters_N"].'
        )
    tasks = (
        (bodrova.MODEL, bodrova_examples, bodrova.VALUES_PER_FEATURE),
        (NAME_PAIR_MODEL, default_examples, name_pairs.VALUES_PER_FEATURE),
    )
    return {
        model_name: _fit_scorer(examples, values_per_feature)
        for model_name, examples, values_per_feature in tasks
        if len({example.is_coreferent for example in examples}) == 2
    }


def _parse_gold_names(doc: Doc) -> tuple[list[MentionRecord], list[str]]:
    """Return the parsed gold names that have an entity id, and those ids."""
    tokens = analyze_text(doc.text)
    entity_ids = {(start, end): entity_id for start, end, entity_id in get_person_identities(doc) if entity_id}
    parsed = parse_names_in_spans(tokens, [tokens.get_token_range(*offsets) for offsets in entity_ids])
    mentions = [mention for mention in parsed if (mention.start_char, mention.end_char) in entity_ids]
    return mentions, [entity_ids[mention.start_char, mention.end_char] for mention in mentions]


def _extract_bodrova_examples(mentions: list[MentionRecord], entity_ids: list[str]) -> Iterator[_PairExample]:
    attributes = [bodrova.get_mention_attributes(mention) for mention in mentions]
    for left, right in bodrova.iter_nearby_pairs(len(mentions)):
        features = bodrova.compute_attribute_pair_features(attributes[left], attributes[right])
        yield _PairExample(features, entity_ids[left] == entity_ids[right])


def _extract_default_examples(mentions: list[MentionRecord], entity_ids: list[str]) -> Iterator[_PairExample]:
    """Yield pairs of unambiguous names. The resolver disambiguates the other names mention by mention."""
    entity_id_by_mention = dict(zip(map(id, mentions), entity_ids, strict=True))
    groups = name_pairs.group_mentions_by_name(mentions)
    referents = [{entity_id_by_mention[id(mention)] for mention in group.mentions} for group in groups]
    for pair in name_pairs.generate_name_pairs(mentions, groups):
        if len(referents[pair.left]) == len(referents[pair.right]) == 1:
            yield _PairExample(
                name_pairs.extract_name_pair_features(pair, groups), referents[pair.left] == referents[pair.right]
            )


def _fit_scorer(examples: list[_PairExample], values_per_feature: int) -> Arrays:
    features = np.array([example.features for example in examples])
    one_hot = np.eye(values_per_feature)[features].reshape(len(features), -1)
    model = SGDClassifier(
        "log_loss", penalty="l1", alpha=0.3 / len(examples), learning_rate="adaptive", eta0=0.1, random_state=0
    )
    model.fit(one_hot, [example.is_coreferent for example in examples])
    return {"weights": model.coef_.reshape(-1, values_per_feature), "bias": np.array(model.intercept_[0])}
