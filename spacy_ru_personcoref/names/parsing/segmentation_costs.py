"""Parameters for splitting a run of name components into names. Costs, bonuses and scores are log probabilities."""

SPLIT_COST = 3.0  # of two adjacent names
ARGUMENT_SPLIT_COST = 2.0  # of two adjacent names that are the subject and the object of the verb beside them
DISTANT_SUBJECT_COST = 2.0  # of one name beside a verb whose subject it cannot be
LINE_BREAK_COST = 2.0  # of one name that crosses a line break or a table cell boundary
SKIPPED_WORD_COST = 60.0  # of leaving a name word out of every name
SKIPPED_MARKER_COST = 12.0  # of leaving an initial or a numeral out of every name
CASE_MISMATCH_COST = 8.0  # of a case that the preposition or the noun before the run does not allow
KNOWN_POSSESSOR_BONUS = 9.0  # the possessor is also named elsewhere: Ельцин in «вдова Ельцина Наина»
INITIALS_ORDER_BONUS = 2.0  # the initials are on the side of the surname that the document prefers
ANALYSIS_MARGIN = 2.0  # an analysis whose score is within this margin of the best counts as equally good
MIN_FAST_PATH_WORD_SCORE = -16.0  # a run is one name, without a search, if its mean score per word exceeds this

# Join probabilities: that a component belongs to the same name as the previous one.
MARKER_JOIN_PROBABILITY = 0.9  # of an initial, a numeral or any other component that is not an ordinary word
SURNAME_JOIN_PROBABILITY = 0.8
MIN_FAST_PATH_JOIN_PROBABILITY = 0.85
MIN_JOIN_PROBABILITY = 0.05
MAX_JOIN_PROBABILITY = 0.98
NEUTRAL_JOIN_PROBABILITY = 0.5
DISTINCT_PERSON_JOIN_PROBABILITY = 1e-5

MIN_PROBABILITY_AFTER_INITIAL = 0.9  # the person probability that a word needs to confirm an uncertain initial
