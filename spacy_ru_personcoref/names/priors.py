"""Hand-set priors for the analysis of a word or a full name."""

# Log probabilities
UNDECLINED_PREFIX = -1.5  # the first half of a hyphenated name is not inflected: «Жан-Поля»
PREFIX_IN_OTHER_ROLE = -5.0  # that half is known only as another name part or gender
UNKNOWN_PREFIX = -25.0  # the lower bound on that half's score
TRANSLITERATED = 3.0  # a bonus for a Latin word that spells a known Russian name
OTHER_GENDER = -1.0  # a unisex first name that the lexicon has only for the other gender
INITIAL = -3.0
PATRONYMIC_MARKER_PRIOR = -8.0  # a patronymic marker: «Рафик оглы»
ASIAN_SYLLABLE = -5.0
ASIAN_IRREGULAR_ENDING = -4.0
ASIAN_INFLECTED = -3.0
ASIAN_UNDECLINED = -4.0
SAME_SURNAME_AND_INITIALS = -11.0  # the same surname and initials recur by coincidence
MIN_LOWERCASE_NAME_SCORE = -17.0  # an out-of-vocabulary lowercase word above this score is a candidate
HYPOTHESIS_PRUNING_MARGIN = 13.0  # hypotheses this far below the best one are pruned

# Probabilities and factors that combine the lexicon with the spelling model
UNSEEN_FIRST_NAME_WEIGHT = 0.04
UNSEEN_SURNAME_WEIGHT = 0.25
UNSEEN_LATIN_NAME = 1e-7
LATIN_FIRST_NAME = 1e-3
OTHER_ROLE = 1e-3  # a foreign first name is often a surname too, and vice versa
UNUSUAL_STRESS = 0.02  # «-ской» where «-ский» is the family's usual ending, or vice versa
FEMININE_FORM_AS_MALE = 0.02
FIRST_NAME_AS_SURNAME = 0.2
ADJECTIVE_AS_FIRST_NAME = 0.001
DERIVED_FEMALE_NAME = 0.05  # «Борислава», from «Борислав»
DERIVED_FIRST_NAME = 0.003  # «Лидинька», from «Лидия»
COLLOQUIAL_PATRONYMIC = 0.02  # «Иваныч»
UNSEEN_PATRONYMIC = 1e-7
IRREGULAR_PATRONYMIC = 1e-10
PATRONYMIC_AS_NAME = 1e-12

# Thresholds on lexicon probabilities
KNOWN_FIRST_NAME = 2e-5
FREQUENT_FIRST_NAME = 2e-3
FREQUENT_SURNAME = 1.5e-5
RARE_SURNAME = 1e-6
