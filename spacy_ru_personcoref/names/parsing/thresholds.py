"""Parameters of name disambiguation: how the other names in a document reweight a name's hypotheses."""

REPEAT_PROBABILITY = 0.05  # that a name word repeats a given earlier one
OTHER_GENDER_WEIGHT = 0.03  # of a count from the other gender; relatives have the same surname
SINGLE_WORD_WEIGHT = 0.3  # of a count from a one-word name, relative to one from a full name
MAX_EXPECTED_COUNT = 30.0
# The probability that a repeated form has a different parse, for one-word names and for full names.
SINGLE_WORD_SMOOTHING = 0.03
FULL_NAME_SMOOTHING = 0.001
MALE_PRIOR_ODDS = 2.5
MIN_GENDER_PROBABILITY = 0.86  # below it, the gender is reported as None
MIN_CASE_PROBABILITY = 0.7  # below it, the case is reported as None
SHARED_SURNAME_MARGIN = 1.0  # the log odds by which a plural surname must lead: «Анной и Иваном Петровыми»
PLURAL_SURNAME_LOG_PRIOR = -3.0
MIN_PATRONYMIC_REPEATS = 4  # after a first name, for each occurrence alone
MIN_SINGLE_WORD_REPEATS = 3  # for a one-word name to have a usual name part
CONSISTENCY_BONUS = 15.0  # the log odds added to the parse that the rest of the document shows
MIN_INITIALS_POSTERIOR = 0.3  # below it, a parse of a surname with initials is no evidence for the same initials
