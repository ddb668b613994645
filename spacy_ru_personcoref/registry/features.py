"""Features for linking a document entity to a person. Each has a row in data/weights/cross_document.txt."""

from collections.abc import Callable, Mapping
from math import log
from typing import NamedTuple

from ..morphology.surnames import has_surname_suffix
from ..names.lexicon.lookup import is_first_name
from ..names.matching.comparison import MatchLevel
from ..names.matching.normalized_name import NormalizedName, is_identifying_name
from ..names.matching.similarity import NameSimilarity
from ..rule_set import RuleSet
from .occupations import are_domains_unrelated
from .profile import EntityFeatures, Profile

_MAX_TEXT_COUNT = 30  # a person in more texts than this is no more probable
_RARE_SURNAME_FREQUENCY = 0.03  # as a fraction of the texts
_INEXACT_MATCHES = frozenset([MatchLevel.VARIANT, MatchLevel.CONFLICT])


class NameMatch(NamedTuple):
    """The input of the name features: an entity's name, compared with one name of a person."""

    query_name: NormalizedName
    candidate_name: NormalizedName
    similarity: NameSimilarity
    person: Profile
    query_count: int  # the number of document entities that have `query_name`


class ContextMatch(NamedTuple):
    """The input of the context features: an entity, compared with a person."""

    query: EntityFeatures
    person: Profile
    shared_surnames: set[str]  # those that co-occur with both
    surname_frequencies: Mapping[str, float]  # the fraction of the texts that each surname occurs in


def are_both_full_names(match: NameMatch) -> float:
    return is_identifying_name(match.query_name) and is_identifying_name(match.candidate_name)


def is_initial_match(match: NameMatch) -> float:
    return match.similarity.first is MatchLevel.INITIAL


def is_bare_surname(match: NameMatch) -> float:
    """Both names have a surname, and at least one has no first name."""
    have_surnames = bool(match.query_name.last and match.candidate_name.last)
    return have_surnames and match.similarity.first is MatchLevel.MISSING and not are_both_full_names(match)


def is_bare_russian_surname(match: NameMatch) -> float:
    """A Russian surname is weaker evidence: Russian news has many people named Иванов, and one Меркель."""
    if not is_bare_surname(match):
        return False
    return has_surname_suffix(min(match.query_name.last, match.candidate_name.last, key=len)[-1])


def is_bare_first_name(match: NameMatch) -> float:
    return not (match.query_name.last and match.candidate_name.last) and not are_both_full_names(match)


def is_bare_common_first_name(match: NameMatch) -> float:
    """The shorter name has no surname or numeral, and the lexicon has its first name."""
    shorter = min(match.query_name, match.candidate_name, key=lambda name: len(name.first + name.last))
    return not shorter.last and not shorter.numeral and any(map(is_first_name, shorter.first))


def is_same_short_name(match: NameMatch) -> float:
    """Both names are the same incomplete name: «Гитлер» and «Гитлер»."""
    left, right = match.query_name, match.candidate_name
    return (
        left.first == right.first
        and left.last == right.last
        and left.patronymic == right.patronymic
        and not is_identifying_name(left)
    )


def has_same_patronymic(match: NameMatch) -> float:
    """Both names have a patronymic, and they match at least in the initial."""
    return match.similarity.patronymic <= MatchLevel.INITIAL


def count_partial_matches(match: NameMatch) -> float:
    return (match.similarity.first, match.similarity.last).count(MatchLevel.PART)


def is_first_name_variant(match: NameMatch) -> float:
    return match.similarity.first is MatchLevel.VARIANT and not match.similarity.is_transliterated


def is_surname_variant(match: NameMatch) -> float:
    return match.similarity.last is MatchLevel.VARIANT and not match.similarity.is_transliterated


def is_transliteration(match: NameMatch) -> float:
    return match.similarity.is_transliterated


def is_fuzzy_first_name(match: NameMatch) -> float:
    return match.similarity.first is MatchLevel.CONFLICT and not match.similarity.is_case_variant


def is_fuzzy_surname(match: NameMatch) -> float:
    return match.similarity.last is MatchLevel.CONFLICT and not match.similarity.is_case_variant


def is_case_form_match(match: NameMatch) -> float:
    return match.similarity.is_case_variant


def has_reordered_words(match: NameMatch) -> float:
    return match.similarity.is_reordered


def is_inexact_short_name(match: NameMatch) -> float:
    """An incomplete name in another spelling has no second word that confirms the match."""
    is_inexact = match.similarity.first in _INEXACT_MATCHES or match.similarity.last in _INEXACT_MATCHES
    return is_inexact and not are_both_full_names(match)


def get_short_name_log_ratio(match: NameMatch) -> float:
    """An incomplete name that is more frequent than the person probably refers to someone else: «Мухаммед»."""
    if is_identifying_name(match.query_name) or is_same_short_name(match):
        return 0.0
    return max(0.0, log(match.query_count / _count_texts(match.person)))


def is_on_watch_list(match: NameMatch) -> float:
    return match.person.watch_list_entry is not None


def _count_texts(person: Profile) -> int:
    return max(1, len(person.sources))


def get_log_text_count(context: ContextMatch) -> float:
    return log(min(_count_texts(context.person), _MAX_TEXT_COUNT))


def has_same_job(context: ContextMatch) -> float:
    """The job titles of the entity and of the person have a person noun in common."""
    return not context.query.occupation.jobs.isdisjoint(context.person.occupation.jobs)


def has_same_topic(context: ContextMatch) -> float:
    return not context.query.occupation.topics.isdisjoint(context.person.occupation.topics)


def has_different_topic(context: ContextMatch) -> float:
    return bool(context.query.occupation.topics and context.person.occupation.topics) and not has_same_topic(context)


def has_same_proper_noun(context: ContextMatch) -> float:
    return not context.query.occupation.proper_nouns.isdisjoint(context.person.occupation.proper_nouns)


def has_same_domain(context: ContextMatch) -> float:
    return not context.query.occupation.domains.isdisjoint(context.person.occupation.domains)


def has_different_job(context: ContextMatch) -> float:
    return bool(context.query.occupation.jobs and context.person.occupation.jobs) and not has_same_job(context)


def has_unrelated_domain(context: ContextMatch) -> float:
    return are_domains_unrelated(context.query.occupation, context.person.occupation)


def get_log_cooccurrence_count(context: ContextMatch) -> float:
    return log(1 + len(context.shared_surnames))


def has_rare_cooccurrence(context: ContextMatch) -> float:
    """A shared surname is rare in the collection. A frequent one, such as the president's, is weak evidence."""
    return any(context.surname_frequencies[surname] < _RARE_SURNAME_FREQUENCY for surname in context.shared_surnames)


def has_disjoint_cooccurrences(context: ContextMatch) -> float:
    have_cooccurrences = bool(context.query.cooccurring_surnames and context.person.cooccurring_surnames)
    return have_cooccurrences and not context.shared_surnames


def is_surname_without_context(context: ContextMatch) -> float:
    """A text that gives no first name, no position and no other surname probably refers to a well-known person."""
    query = context.query
    return not (query.name.first or query.cooccurring_surnames or query.entity.positions)


def has_different_gender(context: ContextMatch) -> float:
    """Both genders are known, and they differ."""
    query_gender, person_gender = context.query.name.gender, context.person.name.gender
    return bool(query_gender and person_gender) and query_gender != person_gender


def is_same_text(context: ContextMatch) -> float:
    """The person already has a chain in the entity's text."""
    return context.query.entity.source in context.person.sources


PERSON_NAME_FEATURES: RuleSet[Callable[[NameMatch], float]] = RuleSet.from_functions(
    "people_names",
    are_both_full_names,
    is_initial_match,
    is_bare_surname,
    is_bare_russian_surname,
    is_bare_first_name,
    is_bare_common_first_name,
    is_same_short_name,
    has_same_patronymic,
    count_partial_matches,
    is_first_name_variant,
    is_surname_variant,
    is_transliteration,
    is_fuzzy_first_name,
    is_fuzzy_surname,
    is_case_form_match,
    has_reordered_words,
    is_inexact_short_name,
    get_short_name_log_ratio,
    is_on_watch_list,
)
PERSON_CONTEXT_FEATURES: RuleSet[Callable[[ContextMatch], float]] = RuleSet.from_functions(
    "people_context",
    get_log_text_count,
    has_same_job,
    has_same_topic,
    has_different_topic,
    has_same_proper_noun,
    has_same_domain,
    has_different_job,
    has_unrelated_domain,
    get_log_cooccurrence_count,
    has_rare_cooccurrence,
    has_disjoint_cooccurrences,
    is_surname_without_context,
    has_different_gender,
    is_same_text,
)
