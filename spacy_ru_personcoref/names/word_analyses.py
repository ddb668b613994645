"""Scored morphological analyses of one word as a name part."""

from collections.abc import Callable
from math import inf, log

from ..caching import medium_lru_cache
from ..data import load_word_labels, load_word_set
from ..morphology.declension import FAMILY, analyze_name_form, fold_ukrainian_letters
from ..text.lexemes import NOM
from ..text.normalization import is_cyrillic
from ..text.transliteration import transliterate_to_cyrillic
from ..types import FEMALE, FIRST, LAST, MALE, PATRONYMIC
from . import priors
from .lexicon.diminutives import get_full_first_names, is_diminutive
from .lexicon.lookup import FEMALE_FIRST_NAME_COLUMN, MALE_FIRST_NAME_COLUMN, get_lexicon_probability, is_first_name
from .lexicon.name_probabilities import compute_name_probability, is_in_lexicon_as
from .lexicon.ukrainian import get_russian_first_name, get_russian_surname, has_ukrainian_spelling

ALL_CASES_MASK = 0b111111
_MAX_NAME_CHARS = 40
_MAX_ANALYSES_PER_ROLE = 3
_RUSSIAN_SPELLING_BY_PART: dict[str, Callable[[str], str]] = {
    FIRST: get_russian_first_name,
    LAST: get_russian_surname,
    PATRONYMIC: fold_ukrainian_letters,
}

# Plain tuples, which the garbage collector stops tracking: as objects, the cached ones cost a sixth of the run time.
NameWordAnalysis = tuple[float, str, int]  # the log probability, the nominative, and a mask with a bit for each case
# By role, which is (name part, gender); the best first
AnalysesByRole = dict[tuple[str, str], tuple[NameWordAnalysis, ...]]


@medium_lru_cache
def analyze_name_word(norm: str) -> AnalysesByRole:
    """Return the best analyses of a normalized word form in each role. The result is cached, so do not modify it."""
    if len(norm) > _MAX_NAME_CHARS:
        return {}
    prefix, hyphen, head = norm.rpartition("-")
    if hyphen and head.isalpha():
        return _analyze_compound(prefix, analyze_name_word(head))
    analyses_by_role: dict[tuple[str, str], list[NameWordAnalysis]] = {}
    is_ukrainian = has_ukrainian_spelling(norm)
    for lemma, part, gender, case_mask, cost in analyze_name_form(norm):
        spelling = _RUSSIAN_SPELLING_BY_PART[part](lemma) if is_ukrainian else lemma
        probability = compute_name_probability(spelling, part, MALE if gender == FAMILY else gender)
        if part == FIRST:
            probability += _compute_derived_name_probability(spelling, gender)
        if probability:
            analyses_by_role.setdefault((part, gender), []).append((log(probability) - cost, lemma, case_mask))
    if norm.isascii():
        _add_transliterated_analyses(norm, analyses_by_role)
    return {role: _select_best_analyses(analyses) for role, analyses in analyses_by_role.items()}


def _compute_derived_name_probability(lemma: str, gender: str) -> float:
    """Return the probability that a diminutive or a variant inherits from its full name. News has few of them."""
    column = FEMALE_FIRST_NAME_COLUMN if gender == FEMALE else MALE_FIRST_NAME_COLUMN
    full_names = get_full_first_names(load_word_labels("foreign_first_names").get(lemma, lemma)) - {lemma}
    return priors.DERIVED_FIRST_NAME * max((get_lexicon_probability(name, column) for name in full_names), default=0.0)


def _add_transliterated_analyses(norm: str, analyses_by_role: dict[tuple[str, str], list[NameWordAnalysis]]) -> None:
    """Give a Latin word the roles of its Cyrillic spellings: «Gromova» is a female surname, as «Громова» is."""
    for spelling in transliterate_to_cyrillic(norm):
        if is_cyrillic(spelling):
            for role, analyses in analyze_name_word(spelling).items():
                scores = [score for score, lemma, _ in analyses if lemma == spelling and is_in_lexicon_as(lemma, *role)]
                if scores:
                    analyses_by_role.setdefault(role, []).append(
                        (scores[0] + priors.TRANSLITERATED, norm, ALL_CASES_MASK)
                    )


@medium_lru_cache
def expand_truncated_vocative(norm: str) -> str | None:
    """Return the first name of which `norm` is a truncated vocative, or None: «кать» gives «катя»."""
    name = norm[:-1] + "я" if norm.endswith("ь") else norm + "а"
    can_truncate = is_diminutive(name) or (
        get_lexicon_probability(name, FEMALE_FIRST_NAME_COLUMN) > priors.FREQUENT_FIRST_NAME and len(norm) > 3
    )
    return name if can_truncate and len(norm) > 2 and not is_first_name(norm) else None


def get_name_lemmas(norm: str) -> set[str]:
    """Return the nominatives of a normalized word form over all of its analyses as a name."""
    return {lemma for analyses in analyze_name_word(norm).values() for _, lemma, _ in analyses}


def get_best_lemma(analyses: tuple[NameWordAnalysis, ...]) -> str:
    """Return the nominative of the best of one role's analyses, which must not be empty."""
    _, lemma, _ = analyses[0]
    return lemma


def _select_best_analyses(analyses: list[NameWordAnalysis]) -> tuple[NameWordAnalysis, ...]:
    """Return the top distinct analyses, and the best nominative one whatever its rank.

    A word that is improbable as a name may still be a nominative: «Каприле» need not be a case of «Каприль».
    """
    if len(analyses) == 1:
        return tuple(analyses)
    best_scores = {(lemma, case_mask): score for score, lemma, case_mask in sorted(analyses)}
    ranked = sorted([(score, lemma, case_mask) for (lemma, case_mask), score in best_scores.items()], reverse=True)
    nominative_rank = next((rank for rank, (_, _, case_mask) in enumerate(ranked) if case_mask >> NOM & 1), 0)
    if nominative_rank < _MAX_ANALYSES_PER_ROLE:
        return tuple(ranked[:_MAX_ANALYSES_PER_ROLE])
    return *ranked[:_MAX_ANALYSES_PER_ROLE], ranked[nominative_rank]


def _analyze_compound(prefix: str, head_analyses: AnalysesByRole) -> AnalysesByRole:
    """Combine the analyses of the word after the last hyphen with the `prefix` before it.

    The prefix agrees with that word («Римского-Корсакова») or is not inflected («Жан-Поля»).
    """
    if prefix in load_word_set("particles"):
        return {
            (part, gender): tuple((score, f"{prefix}-{lemma}", case_mask) for score, lemma, case_mask in analyses)
            for (part, gender), analyses in head_analyses.items()
            if part == LAST or prefix == "абу"
        }
    prefix_analyses = analyze_name_word(prefix)
    uninflected_scores = {
        role: max((score for score, lemma, _ in analyses if lemma == prefix), default=-inf)
        for role, analyses in prefix_analyses.items()
    }
    other_role_score = max([priors.UNKNOWN_PREFIX, *uninflected_scores.values()]) + priors.PREFIX_IN_OTHER_ROLE
    compound_analyses = {}
    for role, analyses in head_analyses.items():
        uninflected_score = max(uninflected_scores.get(role, -inf), other_role_score) + priors.UNDECLINED_PREFIX
        prefixes = [(uninflected_score, prefix, ALL_CASES_MASK), *prefix_analyses.get(role, ())]
        compound_analyses[role] = _select_best_analyses(
            [
                (prefix_score + score, f"{prefix_lemma}-{lemma}", prefix_mask & case_mask)
                for prefix_score, prefix_lemma, prefix_mask in prefixes
                for score, lemma, case_mask in analyses
                if prefix_mask & case_mask
            ]
        )
    return compound_analyses
