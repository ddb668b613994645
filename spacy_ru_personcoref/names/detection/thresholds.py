"""Hand-set probabilities and thresholds of name detection."""

# The probabilities that rules assign. Only the first applies with the classifier.
LIKELY_PROBABILITY = 0.8
UNLIKELY_PROBABILITY = 0.02
DEFAULT_PROBABILITY = 0.1  # no pattern matches the candidate
DEFAULT_CONTINUATION_PROBABILITY = 0.7  # a name token continues the previous one

MIN_VOCABULARY_PROBABILITY = 0.8  # a token of a full name enters the document's vocabulary of names at this value
MIN_PATTERN_PROBABILITY = 0.01  # the patterns skip a stem whose occurrences are all below this; 0 skips none
MAX_PATTERN_PROBABILITY = 0.95  # and a name of one or two words that are above this; 1 skips none
