"""The per-token output of name detection."""

from typing import NamedTuple


class TokenPrediction(NamedTuple):
    person_probability: float  # P(the token belongs to a person's name)
    continuation_probability: float  # P(it continues the name of the previous token | it belongs to a name)


TokenPredictions = dict[int, TokenPrediction]  # by token index, in text order

NON_NAME_PREDICTION = TokenPrediction(0.0, 0.5)
# Set by a rule, whatever the classifier predicts
FORCED_NAME_START, FORCED_NAME_CONTINUATION = TokenPrediction(1.0, 0.1), TokenPrediction(1.0, 0.999)
# Thresholds on `TokenPrediction.person_probability`
LIKELY_THRESHOLD, PLAUSIBLE_THRESHOLD, POSSIBLE_THRESHOLD = 0.5, 0.2, 0.03


def get_name_token_probability(predictions: TokenPredictions, index: int) -> float:
    """Return the probability that the token at `index` belongs to a person's name, or 0 if it is not a candidate."""
    return predictions.get(index, NON_NAME_PREDICTION).person_probability


def reject_tokens(predictions: TokenPredictions, span: range) -> None:
    """Set the candidates in `span` to `NON_NAME_PREDICTION`."""
    predictions.update({index: NON_NAME_PREDICTION for index in span if index in predictions})
