"""Thresholds of the anonymizer. A missed name is a leak, so they are far lower than those of name detection."""

# The detector's P(person) at which a token is masked.
MIN_PROBABILITY = 0.04
MIN_COMMON_WORD_PROBABILITY = 0.1  # a lowercase token, or one that the dictionary has, but not as a name
MIN_TITLE_PROBABILITY = 0.2  # an acronym, or a word of a quoted or Latin title, that the lexicon lacks
MIN_INANIMATE_PROBABILITY = 0.15  # an inanimate noun before a surname
MIN_ADJACENT_PROBABILITY = 0.04  # a token next to a masked one
MIN_INITIAL_PROBABILITY = 0.3  # a single letter before a period

# The confidence of a span: an estimate of the probability that it is a name.
RULE_CONFIDENCE = 0.5  # of a name in an identifier or in a distorted spelling, which has no P(person)
MIN_STRONG_CONFIDENCE = 0.9  # below it, a name that is also a common word does not propagate to lower case
MIN_PROPAGATED_COMMON_WORD_CONFIDENCE = 0.3  # below it, such a name does not propagate at all
MIN_GLOBAL_CONFIDENCE = 0.9  # below it, a surname does not propagate to the other texts of a key

# A capitalized word is a term if it has the minimum count of occurrences, and their mean P(person) is below the
# maximum. A frequent word is one even if the lexicon has it as a name.
MIN_TERM_COUNT = 3
MAX_TERM_PROBABILITY = 0.15
MIN_FREQUENT_TERM_COUNT = 10
MAX_FREQUENT_TERM_PROBABILITY = 0.4

# The probability mass of a word's dictionary analyses that are names, or that are common words.
MIN_NAME_RATIO = 0.05  # a word with a lower name ratio is a common word
MIN_SURNAME_RATIO = 0.4  # a word with this surname ratio is masked if the name lexicon has it as a surname too
UNAMBIGUOUS_NAME_RATIO = 0.9  # a word with this name ratio is masked in any context
MIN_COMMON_RATIO = 0.5  # a word with this common ratio matches a name only if it is capitalized
MIN_UNSEPARATED_SURNAME_PROBABILITY = 1e-4  # in the lexicon, of a lowercase common word right after a person noun
# A surrogate with a higher common ratio is restored only if it is capitalized.
MAX_SURROGATE_COMMON_RATIO = 0.05
MAX_UNCASED_SURROGATE_COMMON_RATIO = 0.9  # in a sentence that starts in lower case

SECOND_OBJECT_LOG_ODDS = -6.0  # of the accusative, if the verb already has a direct object
UNSEEN_RELATIVE_LOG_ODDS = -3.0  # that a known surname refers to a new person, of another gender
