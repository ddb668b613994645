"""Finds the spans of addresses with a small dilated convolutional network, run in NumPy."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from statistics import fmean

import numpy as np

from ....caching import medium_lru_cache
from ....data import Arrays, read_model
from ....ml.activations import softmax
from ....ml.convolution import apply_convolutions
from ....text.lexemes import Probability
from ....text.ranges import include_paired_brackets
from .features import extract_features
from .terms import Role, get_word
from .windows import find_window_tokens

MODEL_NAME = "addresses"
OUTSIDE, BEGIN, INSIDE = range(3)

# The first two are under a half, since a leak is the worse error.
_MIN_TOKEN_PROBABILITY = 0.15
_MIN_SPAN_PROBABILITY = 0.45
_MIN_ATYPICAL_SPAN_PROBABILITY = 0.8  # without a number; or all in ASCII, as code and logs are
_MAX_GAP_LENGTH = 2  # tokens between two runs of one address

type _ScoredToken = tuple[re.Match[str], float]  # with its probability of being in an address


def follows_space(token: re.Match[str]) -> bool:
    """Return True if whitespace or the start of the text precedes `token`."""
    return token.start() == 0 or token.string[token.start() - 1].isspace()


class AddressTagger:
    """Labels each token of a window as OUTSIDE, BEGIN or INSIDE, and decodes the labels into spans."""

    def __init__(self, arrays: Arrays) -> None:
        """arrays: The result of `training.addresses.tagger.fit_address_tagger`."""
        feature_ids = {feature: index for index, feature in enumerate(arrays["features"].tolist(), start=1)}
        self._weights = {name: array.astype(np.float32) for name, array in arrays.items() if name != "features"}

        @medium_lru_cache
        def embed_token(form: str, is_after_space: bool) -> np.ndarray:
            ids = [feature_ids.get(feature, 0) for feature in extract_features(form, is_after_space)]
            return self._weights["embeddings"][ids].sum(axis=0)

        self._embed_token = embed_token

    def find_spans(self, text: str) -> Iterator[tuple[int, int, float]]:
        """Yield the start offset, end offset and probability of each address in `text`, in order."""
        for tokens in find_window_tokens(text):
            probabilities = self.predict_labels(tokens)
            address_probabilities = (1 - probabilities[:, OUTSIDE]).tolist()
            for run in _find_runs(probabilities):
                words = [
                    (tokens[index], address_probabilities[index]) for index in run if tokens[index][0][0].isalnum()
                ]
                if span := _select_span(words):
                    yield span

    def predict_labels(self, tokens: Sequence[re.Match[str]]) -> np.ndarray:
        """Return the probabilities of the three labels, with a row for each of `tokens`."""
        states = np.array([self._embed_token(token[0], follows_space(token)) for token in tokens])
        states = apply_convolutions(states, self._weights["kernels"], self._weights["biases"])
        return softmax(states @ self._weights["output"] + self._weights["output_bias"])


def _find_runs(probabilities: np.ndarray) -> list[range]:
    """Return the token indexes of each candidate address. A short gap does not end one, unless BEGIN follows it."""
    runs: list[range] = []
    for index in np.flatnonzero(probabilities[:, OUTSIDE] <= 1 - _MIN_TOKEN_PROBABILITY).tolist():
        gap_length = index - runs[-1].stop if runs else _MAX_GAP_LENGTH + 1
        is_begin = probabilities[index, BEGIN] > probabilities[index, INSIDE]
        if gap_length > _MAX_GAP_LENGTH or (is_begin and probabilities[index - 1, OUTSIDE] > Probability.HALF):
            runs.append(range(index, index + 1))
        else:
            runs[-1] = range(runs[-1].start, index + 1)
    return runs


def _select_span(words: list[_ScoredToken]) -> tuple[int, int, float] | None:
    """Return the offsets and the probability of the address in the `words` of a run, or None if it is improbable."""
    boundaries = [index for index, word in enumerate(words) if _can_be_boundary(*word)]
    if not boundaries:
        return None
    tokens, probabilities = zip(*words[boundaries[0] : boundaries[-1] + 1], strict=True)
    number_count = sum(token[0][0].isdecimal() for token in tokens)
    probability = fmean(probabilities)
    is_typical = number_count > 0 and not all(token[0].isascii() for token in tokens)
    min_probability = _MIN_SPAN_PROBABILITY if is_typical else _MIN_ATYPICAL_SPAN_PROBABILITY
    if number_count == len(tokens) or probability < min_probability:
        return None
    return *include_paired_brackets(tokens[0].string, tokens[0].start(), tokens[-1].end()), probability


def _can_be_boundary(token: re.Match[str], probability: float) -> bool:
    """Return False for a lower-case filler such as «по», and for an improbable lower-case word that is no term."""
    word = get_word(token[0])
    if word.name_term and word.name_term.role == Role.FILLER and follows_space(token) and token[0].islower():
        return False
    is_term = len(word.norm) > 1 and bool(word.name_term or word.number_term)
    is_abbreviation = len(word.norm) == 1 and token.string.startswith(".", token.end())
    return (
        probability > Probability.HALF
        or is_term
        or is_abbreviation
        or not (token[0].islower() and follows_space(token))
    )


@cache
def load_bundled_tagger() -> AddressTagger:
    """Return the shared tagger with the bundled weights."""
    return AddressTagger(read_model(MODEL_NAME))
