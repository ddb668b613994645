"""The token classifier: one network over each candidate's context window, then one over document-level features."""

import numpy as np

from ...data import Arrays
from ...ml.activations import softmax
from ...text.tokens import Tokens
from .document_features import compute_document_features
from .features import compute_local_features, encode_context_windows
from .predictions import TokenPrediction, TokenPredictions
from .surface_features import encode_surface_features

TOKEN_CLASSIFIER_MODEL = "name_words"
COMMON, OTHER_PROPER, NAME_START, NAME_CONTINUATION = range(4)  # the output classes
_BATCH_SIZE = 2048


def _run_network(weights: Arrays, network: str, features: np.ndarray) -> np.ndarray:
    """Return the class probabilities from the one-hidden-layer perceptron "local" or "document".

    A model that an earlier release trained has no weights for the last columns of `features`, and ignores them.
    """
    hidden_weights = weights[f"{network}_w0"]
    hidden = np.maximum(features[:, : len(hidden_weights)] @ hidden_weights + weights[f"{network}_b0"], 0)
    return softmax(hidden @ weights[f"{network}_w1"] + weights[f"{network}_b1"])


def predict_local_probabilities(weights: Arrays, windows: np.ndarray, surface_codes: np.ndarray) -> np.ndarray:
    """Return class probabilities of shape (candidates, 4) from the local features alone."""
    batches = (slice(start, start + _BATCH_SIZE) for start in range(0, len(windows), _BATCH_SIZE))
    return np.concatenate(
        [
            _run_network(weights, "local", compute_local_features(windows[batch], surface_codes[batch]))
            for batch in batches
        ]
    )


def classify_tokens(
    tokens: Tokens, candidates: list[int], lowercase_candidates: set[int], weights: Arrays
) -> TokenPredictions:
    """Return a prediction for each candidate.

    candidates, lowercase_candidates: The result of `find_candidates`.
    weights: The arrays of the model `TOKEN_CLASSIFIER_MODEL`.
    """
    windows = encode_context_windows(tokens, candidates, lowercase_candidates)
    local_probabilities = predict_local_probabilities(weights, windows, encode_surface_features(tokens, candidates))
    features = compute_document_features(tokens, candidates, windows, local_probabilities)
    probabilities = _run_network(weights, "document", features)
    person = probabilities[:, NAME_START] + probabilities[:, NAME_CONTINUATION]
    continuation = probabilities[:, NAME_CONTINUATION] / (person + 1e-9)
    return dict(zip(candidates, map(TokenPrediction, person.tolist(), continuation.tolist(), strict=True), strict=True))
