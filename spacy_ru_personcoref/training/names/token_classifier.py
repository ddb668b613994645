"""Fits the name token classifier: an ensemble of MLPs on local context, stacked with one on document features.

The document model is trained on the local models' out-of-fold predictions, so that it does not overestimate them.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from random import Random
from typing import Any, NamedTuple

import numpy as np
from sklearn.neural_network import MLPClassifier
from spacy.tokens import Doc

from ...corpora.gold_document import IGNORE_LABEL, GoldName
from ...data import Arrays
from ...errors import PersonCorefError
from ...names.detection import classifier
from ...names.detection.candidates import find_candidates
from ...names.detection.document_features import compute_document_features
from ...names.detection.features import (
    GRAMMAR_COLUMNS,
    NAME_EVIDENCE_COLUMNS,
    compute_local_features,
    encode_context_windows,
)
from ...names.detection.surface_features import encode_surface_features
from ...pipeline.gold import PERSON, PERSON_LABELS
from ...text.analysis import analyze_text
from ...text.tokens import Tokens
from ...text.vectors import CODE_SIZE
from .augmentation import LabeledText, augment_text, collect_surnames
from .synthetic_names import NameGenerator

_CLASSES = np.arange(4)
_IGNORE_INDEX = -1
_FOLD_COUNT = 4
_MAX_INTERLEAVED_TEXTS = 50  # a larger corpus is split into contiguous folds
_BATCH_SIZE = 512
_BATCHES_PER_CHUNK = 16
_LOCAL_HIDDEN_SIZE = 80
_DOCUMENT_HIDDEN_SIZE = 32
_DOCUMENT_MODEL_COUNT = 2
_VECTOR_DROPOUT = 0.2
_LEXICON_DROPOUT = 0.06
_FEATURE_DROPOUT = 0.15
_L2_PENALTY = 3e-5
_MIN_WEIGHT_MAGNITUDE = 1e-7
# A form that is more frequent than this, and almost always or never a name, is subsampled in each epoch.
_MAX_UNSAMPLED_COUNT = 12
_MIN_UNAMBIGUOUS_RATIO = 0.98


class _Example(NamedTuple):
    """One text, with a row of `windows`, a row of `surface_codes` and a label for each candidate token."""

    tokens: Tokens
    candidates: list[int]
    windows: np.ndarray
    surface_codes: np.ndarray
    labels: np.ndarray
    fold_index: int


def fit_token_classifier(docs: Iterable[Doc], component: Any, *, epochs: int = 16, seed: int = 0) -> dict[str, Arrays]:
    """Return the classifier fitted on the entities of `docs`, by model name. Tokens marked `missing` are ignored."""
    corpus = sorted(_extract_labeled_text(doc) for doc in docs if doc.has_annotation("ENT_IOB"))
    if not any(source.has_person for source in corpus):
        raise PersonCorefError("The training corpus has no gold names. Annotate them in doc.ents with the label PER.")
    examples = _build_examples(corpus, seed)
    local_models = _fit_local_models(examples, epochs, seed)
    document_models = _fit_document_models(examples, local_models, epochs, seed)
    return {
        classifier.TOKEN_CLASSIFIER_MODEL: _export_ensemble("local", local_models)
        | _export_ensemble("document", document_models)
    }


def _extract_labeled_text(doc: Doc) -> LabeledText:
    entities = [
        GoldName(span.start_char, span.end_char, PERSON if span.label_ in PERSON_LABELS else span.label_)
        for span in doc.ents
    ]
    for is_missing, group in groupby(doc, key=lambda token: token.ent_iob == 0):
        if is_missing:
            tokens = list(group)
            entities.append(GoldName(tokens[0].idx, tokens[-1].idx + len(tokens[-1]), IGNORE_LABEL))
    return LabeledText(doc.text, sorted(entities))


def _build_examples(corpus: list[LabeledText], seed: int) -> list[_Example]:
    """Return the examples of each text of `corpus` and of its augmented variants."""
    random = Random(seed)
    generator = NameGenerator(collect_surnames(corpus), random)
    return [
        example
        for text_index, source in enumerate(corpus)
        for variant in augment_text(source, generator, random)
        if (example := _build_example(variant, _assign_fold(text_index, len(corpus))))
    ]


def _assign_fold(text_index: int, text_count: int) -> int:
    return text_index * _FOLD_COUNT // text_count if text_count > _MAX_INTERLEAVED_TEXTS else text_index % _FOLD_COUNT


def _build_example(source: LabeledText, fold_index: int) -> _Example | None:
    """Return None for a text without candidate tokens."""
    tokens = analyze_text(source.text)
    candidates, lowercase_candidates = find_candidates(tokens)
    if not candidates:
        return None
    labels = np.full(len(tokens), classifier.COMMON)
    class_by_label = {PERSON: classifier.NAME_CONTINUATION, IGNORE_LABEL: _IGNORE_INDEX}
    for entity in source.entities:
        span = tokens.get_token_range(entity.start, entity.end)
        labels[span.start : span.stop] = class_by_label.get(entity.label, classifier.OTHER_PROPER)
        if span and entity.label == PERSON:
            labels[span.start] = classifier.NAME_START
    windows, surface_codes = (
        encode_context_windows(tokens, candidates, lowercase_candidates),
        encode_surface_features(tokens, candidates),
    )
    return _Example(tokens, candidates, windows, surface_codes, labels[candidates], fold_index)


def _compute_sampling_rates(examples: list[_Example], labels: np.ndarray) -> np.ndarray:
    """Return the probability that an epoch uses each candidate: 0 if ignored, and low for «России» or «Маша»."""
    forms = [example.tokens.forms[index] for example in examples for index in example.candidates]
    _, form_ids, counts = np.unique(np.array(forms, object), return_inverse=True, return_counts=True)
    name_ratios = np.bincount(form_ids, labels >= classifier.NAME_START) / counts
    is_unambiguous = np.maximum(name_ratios, 1 - name_ratios) >= _MIN_UNAMBIGUOUS_RATIO
    rates = np.where(is_unambiguous, np.sqrt(_MAX_UNSAMPLED_COUNT / counts), 1)
    return rates[form_ids] * (labels != _IGNORE_INDEX)


def _fit_local_models(examples: list[_Example], epochs: int, seed: int) -> list[MLPClassifier]:
    """Return, for each fold, a model that is trained without it."""
    windows = np.concatenate([example.windows for example in examples])
    surface_codes = np.concatenate([example.surface_codes for example in examples])
    folds = np.concatenate([np.full(len(example.labels), example.fold_index) for example in examples])
    random = np.random.default_rng(seed)

    def extract_features_with_dropout(rows: np.ndarray) -> np.ndarray:
        """Drop the vectors and lexicon features of some tokens, to simulate out-of-vocabulary words."""
        batch = windows[rows]
        random_values = random.random(batch.shape[:2])
        batch[random_values < _VECTOR_DROPOUT, :CODE_SIZE] = 0
        batch[random_values < _LEXICON_DROPOUT, NAME_EVIDENCE_COLUMNS.start : GRAMMAR_COLUMNS.stop] = 0
        features = compute_local_features(batch, surface_codes[rows])
        features *= random.integers(256, size=features.shape, dtype=np.uint8) >= int(256 * _FEATURE_DROPOUT)
        features /= np.float32(1 - _FEATURE_DROPOUT)
        return features

    # A corpus of one text has a single fold, which no model can leave out.
    row_masks = [(folds != fold_index) | (folds == fold_index).all() for fold_index in range(_FOLD_COUNT)]
    return _fit_mlps(examples, extract_features_with_dropout, row_masks, _LOCAL_HIDDEN_SIZE, epochs, seed)


def _fit_document_models(
    examples: list[_Example], local_models: list[MLPClassifier], epochs: int, seed: int
) -> list[MLPClassifier]:
    """Return the second-level models. `local_models` has, for each fold, the model that was trained without it."""
    fold_weights = [_export_ensemble("local", [model]) for model in local_models]
    matrices = []
    for tokens, candidates, windows, surface_codes, _, fold_index in examples:
        predictions = classifier.predict_local_probabilities(fold_weights[fold_index], windows, surface_codes)
        matrices.append(compute_document_features(tokens, candidates, windows, predictions))
    features = np.concatenate(matrices)
    row_masks = [np.ones(len(features), bool)] * _DOCUMENT_MODEL_COUNT
    return _fit_mlps(examples, features.__getitem__, row_masks, _DOCUMENT_HIDDEN_SIZE, epochs, seed)


def _fit_mlps(
    examples: list[_Example],
    get_features: Callable[[np.ndarray], np.ndarray],
    row_masks: Sequence[np.ndarray],
    hidden_size: int,
    epochs: int,
    seed: int,
) -> list[MLPClassifier]:
    """Return an MLP for each of `row_masks`, with its weights averaged over the second half of training.

    get_features: Returns the feature matrix of the given rows, which count the candidates of all `examples`.
    row_masks: The rows that each model is trained on. The models share the computed features.
    """
    labels = np.concatenate([example.labels for example in examples])
    sampling_rates, random = _compute_sampling_rates(examples, labels), np.random.default_rng(seed)
    models = [
        MLPClassifier((hidden_size,), shuffle=False, random_state=seed + index) for index in range(len(row_masks))
    ]
    snapshots: list[list[list[np.ndarray]]] = [[] for _ in models]
    for epoch in range(epochs):
        rows = random.permutation(np.flatnonzero(random.random(len(labels)) < sampling_rates))
        for chunk in np.array_split(rows, max(1, len(rows) // (_BATCHES_PER_CHUNK * _BATCH_SIZE))):
            features = get_features(chunk)
            for model, row_mask, model_snapshots in zip(models, row_masks, snapshots, strict=True):
                if not (is_included := row_mask[chunk]).any():
                    continue
                _update_mlp(model, features[is_included], labels[chunk][is_included])
                if epoch >= epochs // 2:
                    model_snapshots.append([array.copy() for array in model.coefs_ + model.intercepts_])
    for model, model_snapshots in zip(models, snapshots, strict=True):
        averages = [np.mean(arrays, axis=0) for arrays in zip(*model_snapshots, strict=True)]
        layer_count = len(model.coefs_)
        model.coefs_, model.intercepts_ = averages[:layer_count], averages[layer_count:]
    return models


def _update_mlp(model: MLPClassifier, features: np.ndarray, labels: np.ndarray) -> None:
    batch_size = min(_BATCH_SIZE, len(labels))
    model.set_params(batch_size=batch_size, alpha=_L2_PENALTY * batch_size)  # scikit-learn divides by the batch size
    model.partial_fit(features, labels, classes=_CLASSES)


def _export_ensemble(prefix: str, models: list[MLPClassifier]) -> Arrays:
    """Return the weights of one wide MLP whose logits are the mean of those of `models`."""
    hidden_weights, output_weights = zip(*(model.coefs_ for model in models), strict=True)
    hidden_biases, output_biases = zip(*(model.intercepts_ for model in models), strict=True)
    arrays = {
        "w0": np.concatenate(hidden_weights, axis=1),
        "b0": np.concatenate(hidden_biases),
        "w1": np.concatenate(output_weights) / len(models),
        "b1": np.mean(output_biases, axis=0),
    }
    # Weight decay produces denormal floats, which are very slow to multiply.
    return {
        f"{prefix}_{name}": np.where(abs(array) < _MIN_WEIGHT_MAGNITUDE, 0, array).astype(np.float32)
        for name, array in arrays.items()
    }
