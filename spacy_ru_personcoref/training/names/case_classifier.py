"""Fit the case features without labels: a name's ending shows which cases it may be in."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from ...data import load_bundled_model
from ...ml.linear import fit_conditional_logit
from ...morphology.declension import FAMILY
from ...names.detection.classifier import TOKEN_CLASSIFIER_MODEL
from ...names.detection.detector import detect_name_tokens
from ...names.parsing.case_features.masks import LABEL_COUNT
from ...names.parsing.case_features.scores import CASE_FEATURES, extract_label_masks
from ...names.parsing.disambiguation import Occurrence
from ...names.parsing.parser import find_occurrences
from ...text.analysis import analyze_text
from ...text.lexemes import CASES
from ...types import FEMALE

_NOISE_PROBABILITY = 1e-4  # the probability that a form is uninformative, as when it is not a name
_L2_PENALTY, _DEVIATION_PENALTY = 0.05, 1.0  # on each weight, and on its distance from its feature's mean


def fit_cases(texts: Iterable[str]) -> dict[str, list[float]]:
    """Return the weights that maximize the likelihood of the names' forms in `texts`, given their contexts."""
    label_masks, form_likelihoods = [], []
    for text in texts:
        tokens = analyze_text(text)
        for occurrence in find_occurrences(
            tokens, detect_name_tokens(tokens, load_bundled_model(TOKEN_CLASSIFIER_MODEL))
        ):
            if occurrence.get_best_hypothesis().gender != FAMILY:
                label_masks.append(extract_label_masks(occurrence.context))
                form_likelihoods.append(_compute_form_likelihoods(occurrence))
    groups = np.repeat(np.arange(len(form_likelihoods)), LABEL_COUNT)
    likelihoods = np.ravel(form_likelihoods) + _NOISE_PROBABILITY
    weights = fit_conditional_logit(
        _build_design_matrix(np.array(label_masks)), groups, likelihoods, _compute_penalty, max_iterations=250
    )
    # The last weight is a gender bias. It absorbs the corpus's gender imbalance, and is dropped.
    return dict(zip(CASE_FEATURES.active, weights[:-1].reshape(-1, len(CASES)).tolist(), strict=True))


def _compute_form_likelihoods(occurrence: Occurrence) -> np.ndarray:
    """Return the likelihood of the form in each gender and case, by the lexicon and by the rest of the text."""
    likelihoods = np.zeros(LABEL_COUNT)
    for hypothesis, bonus in zip(
        occurrence.hypotheses, occurrence.bonuses or [0.0] * len(occurrence.hypotheses), strict=True
    ):
        cases = [case for case in range(len(CASES)) if hypothesis.cases >> case & 1 and hypothesis.gender != FAMILY]
        likelihoods[[case + len(CASES) * (hypothesis.gender == FEMALE) for case in cases]] += np.exp(
            hypothesis.score + bonus
        )
    return likelihoods / likelihoods.max()


def _build_design_matrix(label_masks: np.ndarray) -> sparse.csr_matrix:
    """Return a matrix with a row for each label of each name, and a column for each case of each feature."""
    names, features, labels = np.nonzero(label_masks[..., None] >> np.arange(LABEL_COUNT) & 1)
    cells = names * LABEL_COUNT + labels, features * len(CASES) + labels % len(CASES)
    matrix = sparse.csr_matrix(
        (np.ones(len(names)), cells), (len(label_masks) * LABEL_COUNT, label_masks.shape[1] * len(CASES))
    )
    is_female = np.tile(np.arange(LABEL_COUNT) >= len(CASES), len(label_masks))
    return sparse.hstack([matrix, is_female[:, None].astype(float)]).tocsr()


def _compute_penalty(weights: np.ndarray) -> tuple[float, np.ndarray]:
    rows = weights[:-1].reshape(-1, len(CASES))
    deviations = np.append(rows - rows.mean(axis=1, keepdims=True), 0)
    penalty = _L2_PENALTY * weights @ weights + _DEVIATION_PENALTY * deviations @ deviations
    return float(penalty), 2 * (_L2_PENALTY * weights + _DEVIATION_PENALTY * deviations)
