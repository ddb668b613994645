"""Thresholds and weights of name clustering. Distances are in characters unless a comment says otherwise."""

FREQUENT_NAME_COUNT = 20  # from this many mentions, a name is frequent and has a default referent

# Cannot-link constraints
MAX_WEAK_MATCH_DISTANCE = 10_000  # between the nearest mentions of two weakly matching names
MAX_FIRST_NAME_REPEAT_DISTANCE = 40_000  # the same, between a bare first name and a fuller name
MAX_RARE_VARIANT_DISTANCE = 2500  # the median, from a rare name to a frequent one
MIN_UNTITLED_MENTIONS = 5  # for the absence of a title to be evidence
MAX_MISSPELLED_MENTIONS = 4

# The canonical name
OUTLIER_RATIO = 50  # a name part this many times rarer than the chain's mentions needs more evidence
MIN_SURNAME_PROBABILITY = 1e-6  # in the lexicon, of a surname that is used once and has no surname suffix

# Disambiguation by salience
VARIANT_PRIOR = 0.2  # of a candidate who has the name in another spelling
FOLLOWING_MENTION_WEIGHT = 0.1  # relative to a preceding mention
DISTANCE_OFFSET = 200.0
DECAY_EXPONENT = 1.3
SALIENCE_DISTANCE = 600  # a candidate nearer than this outweighs a surname's default referent
NEW_PERSON_DISTANCE = 10_000  # if every candidate is farther than this, a first name refers to a new person
FREQUENCY_DISCOUNT = 0.4  # the power of its mention count by which a default referent's score is divided
SAME_ROLE_FACTOR = 20.0
MIN_NO_HONORIFIC_PROBABILITY = 0.08
MIN_HONORIFIC_PROBABILITY = 0.008
HONORIFIC_SMOOTHING = 0.3
VARIANT_FREQUENCY_RATIO = 10  # a person this many times more frequent than a name may have it in another spelling

# Must-link: a shared title
MAX_TITLE_DISTANCE = 3000
MIN_TITLED_RATIO = 0.1  # of a surname's mentions
FREQUENT_ALTERNATION_COUNT = 3

# Must-link: a vocative, and the speaker of an adjacent turn
MIN_REPLY_COUNT = 2
MIN_REPLY_RATIO = 0.5
MIN_PET_NAME_REPLY_COUNT = 4
MIN_PET_NAME_REPLY_RATIO = 0.15  # of the pet name's mentions

# Must-link: two names in complementary distribution
COOCCURRENCE_WINDOW = 250  # tokens
MIN_COOCCURRENCES = 8
MIN_MAIN_COOCCURRENCES = 20  # if direct speech is counted too
MIN_FOREIGN_FORM_MENTIONS = 4
MAX_FAR_RATIO = 0.25  # of the rarer name's mentions, to have no mention of the other in their window
MAX_SHARED_SENTENCE_RATIO = 0.15  # of the co-occurrences
MIN_MAIN_CHARACTER_MENTIONS = 50
MAX_FREQUENCY_RATIO = 20  # between the mention counts of the two names
MIN_ASSOCIATION_RATIO = 1.5  # between the co-occurrences of the best partner and of the next
MAX_COMPARED_CHAINS = 80  # the most frequent, so that time stays linear
MIN_COOCCURRENCES_PER_SHARED_SENTENCE = 15  # two different people who co-occur share a sentence more often

# A full name that may be a relative's
MAX_DOUBTFUL_FULL_NAMES = 3  # mentions that join a frequent part of a name to the rest
MIN_DOUBTFUL_POLITE_NAMES = 10
SAME_SENTENCE_DISTANCE = 60  # two names this near are rarely one person
MIN_NAMESAKE_NEIGHBORS = 3  # mentions of a first name directly beside the surname, which show two people

# A change of surname
MAX_FAMILY_SIZE = 24  # the chains with the other surname that are compared, so that time stays linear
