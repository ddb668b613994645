"""The thresholds and priors that turn probabilities into links."""

MAX_NULL_PROBABILITY = 0.6  # a mention with this probability of having no antecedent gets none
MIN_LINK_PROBABILITY = 0.02
MIN_NOUN_TO_NAME_PROBABILITY = 0.5  # a less probable link from a noun to a named person is left to cluster merging
MIN_NOUN_TO_NAME_PROBABILITY_IN_FICTION = 0.8
FICTION_DIALOGUE_DENSITY = 1.0  # in fiction, a link from a name to a noun is also left to cluster merging
MIN_OBJECT_PROBABILITY_RATIO = 0.5  # if an object pronoun is this likely a person, a new noun subject is someone else
REDISTRIBUTION_RATIO = 0.7  # the part of the excluded clusters' probability that passes to the others
LAST_SOURCE_PRIOR = 0.5  # added to the last quoted source for «добавил он»
LAST_TITLE_HOLDER_PRIOR = 0.5  # added to the last person named with the title for an unmodified «министр»
GLOSS_PRIOR = 2.0  # added to the name in parentheses: «он (Сомов)»
MIN_BEST_MEMBER_LOGIT = 0.3  # a mention whose best member has a lower logit has no members
COORDINATED_NAMES_LOGIT = 3.0  # of «Иван и Мария» as the members of the next «они»
MIN_MEAN_MEMBER_LOGIT = -0.9  # over the mentions of a member

# The confidences of rule-based links
PARTY_CONFIDENCE = 0.95
CATAPHORA_CONFIDENCE = 0.8
IMPLICIT_PARTICIPANT_CONFIDENCE = 0.85  # an interviewee, a letter's reader, or the source of a continued quotation
SELF_INTRODUCTION_CONFIDENCE = 0.97

# Below these probabilities, a linear ranker's choice is rejected
MIN_SPEAKER_PROBABILITY = 0.3
MIN_ADDRESSEE_PROBABILITY = 0.3
MIN_MERGE_PROBABILITY = 0.5
