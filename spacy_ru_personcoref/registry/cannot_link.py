"""Cannot-link constraints: each returns True to keep a document entity from a person, however similar their names."""

from collections.abc import Callable

from ..names.lexicon.diminutives import load_russian_first_names
from ..names.matching.comparison import MatchLevel
from ..names.matching.normalized_name import is_identifying_name
from ..names.matching.similarity import is_inflected_form_of
from ..rule_set import RuleSet
from .features import (
    ContextMatch,
    NameMatch,
    has_different_gender,
    has_disjoint_cooccurrences,
    has_rare_cooccurrence,
    has_same_job,
    has_same_patronymic,
    is_bare_common_first_name,
    is_same_short_name,
    is_same_text,
)
from .occupations import are_occupations_incompatible

_DOMINANCE_RATIO = 3  # between the text counts of a frequent name and of another
_MIN_PROMINENT_TEXT_COUNT = 5


def has_gender_conflict(name_match: NameMatch, context: ContextMatch) -> bool:
    """Return True for different genders, unless the entity's only form may be a case form of the person's name.

    «Визит Путина» may be parsed as a woman's name. Only a far more frequent man in his usual context overrides that.
    """
    if not has_different_gender(context):
        return False
    form, person = context.query.entity.ambiguous_form, context.person
    if not form or not _has_strong_cooccurrence(context):
        return True
    is_dominant = len(person.sources) >= _DOMINANCE_RATIO * name_match.query_count
    return not is_dominant or not is_inflected_form_of(form, person.document_entities[0].name)


def has_occupation_conflict(name_match: NameMatch, context: ContextMatch) -> bool:
    """Return True for incompatible positions, unless the same people co-occur with both: a boxer may become a mayor."""
    query = context.query
    if not query.entity.positions or not are_occupations_incompatible(query.occupation, context.person.occupation):
        return False
    return not _has_strong_cooccurrence(context)


def is_unsupported_first_name_match(name_match: NameMatch, context: ContextMatch) -> bool:
    """Return True if only a common first name matches, and neither the co-occurring people nor the job supports it."""
    if not is_bare_common_first_name(name_match):
        return False
    if has_same_patronymic(name_match) and _is_polite_name_sufficient(name_match, context):
        return False
    if is_same_short_name(name_match) and load_russian_first_names().isdisjoint(name_match.query_name.first):
        return False  # «Франциск», «Мухаммед»
    text_count = max(1, len(context.person.sources))
    if is_identifying_name(name_match.candidate_name) and name_match.query_count > _DOMINANCE_RATIO * text_count:
        return True
    return not (_has_strong_cooccurrence(context) or has_same_job(context))


def _is_polite_name_sufficient(name_match: NameMatch, context: ContextMatch) -> bool:
    """Return True if a first name and patronymic, which many people share, identify the person without other evidence.

    They do for a person who is in many texts, and for the same bare name in a text with no different cast.
    """
    if is_same_short_name(name_match):
        return not has_disjoint_cooccurrences(context)
    person = context.person
    return bool(context.shared_surnames or person.watch_list_entry) or len(person.sources) >= _MIN_PROMINENT_TEXT_COUNT


def _has_strong_cooccurrence(context: ContextMatch) -> bool:
    return len(context.shared_surnames) > 1 or bool(has_rare_cooccurrence(context))


def is_separate_chain_in_same_text(name_match: NameMatch, context: ContextMatch) -> bool:
    """Return True for two chains of one text, which its resolver has already compared.

    They are reconsidered only for a watch-list entry, or for an unusual spelling of a person who is in other texts.
    """
    if not is_same_text(context) or context.person.watch_list_entry:
        return False
    similarity = name_match.similarity
    is_unusual = (
        MatchLevel.CONFLICT in (similarity.first, similarity.last)
        or similarity.is_reordered
        or similarity.is_transliterated
    )
    return not is_unusual or len(context.person.sources) == 1


PERSON_CANNOT_LINK_RULES: RuleSet[Callable[[NameMatch, ContextMatch], bool]] = RuleSet.from_functions(
    "people_vetoes",
    has_gender_conflict,
    has_occupation_conflict,
    is_unsupported_first_name_match,
    is_separate_chain_in_same_text,
)
