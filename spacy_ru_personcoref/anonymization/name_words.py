"""Look up a word in the dictionary and the name lexicon, in either alphabet and regardless of its context."""

import re

from ..caching import large_lru_cache, medium_lru_cache
from ..data import load_word_labels
from ..morphology.declension import FAMILY
from ..morphology.surnames import get_masculine_family_key, has_surname_suffix
from ..names import priors
from ..names.lexicon.diminutives import is_diminutive, load_russian_first_names
from ..names.lexicon.lookup import SURNAME_COLUMN, get_entity_type_ratios, get_lexicon_probability, is_first_name
from ..names.lexicon.name_probabilities import is_in_lexicon_as
from ..names.matching.surface_forms import FormAnalysis, analyze_form
from ..text.lexemes import Lexeme, get_lexeme
from ..text.normalization import is_cyrillic
from ..text.transliteration import transliterate_to_cyrillic
from ..types import FIRST, LAST, PATRONYMIC
from . import thresholds

_MIN_NAME_LENGTH = 3
_MIN_UNAMBIGUOUS_LENGTH = 4  # a shorter lowercase name is mostly slang or a foreign word: «ник», "den"
_MIN_ORGANIZATION_TO_PERSON_RATIO = 4
_MIN_LATIN_ORGANIZATION_RATIO = 110  # of 255; below it, the word is mostly a founder's name in a company's
# The Russian surname and patronymic endings that English words lack, unlike "-in", "-an" and "-ich".
_ROMANIZED_SUFFIX = re.compile(
    r"...(?:[oe]v(?:[au]|o[ijy]|ym)?|(?:[sc]k[iaoy]|enko|[cs]hu|shvili|dze)[aeijkouy]{0,3}m?)$|..[oe]v(?:ich|n[aeuy])"
)
_SURNAME_ENDING = re.compile("...(?:[ое]в|ин)(?:[ауе]|ой|ым)?$")
_ENGLISH_HOMOGRAPHS = frozenset("mark german roman victor robin martin alias".split())


def compute_name_ratio(lexeme: Lexeme) -> float:
    """Return the probability mass of the analyses of `lexeme` as a first name, a surname or a patronymic."""
    return sum(map(lexeme.morph.get_probability, ("Name", "Surn", "Patr")))


def is_common_lexeme(lexeme: Lexeme) -> bool:
    """Return True if the dictionary has `lexeme`, but almost never as a person's name."""
    return lexeme.in_vocabulary and compute_name_ratio(lexeme) < thresholds.MIN_NAME_RATIO


def is_common_adjective(norm: str) -> bool:
    """Return True for an adjective that is almost never a surname, though the lexicon may have it: «российской»."""
    lexeme = get_lexeme(norm)
    return is_common_lexeme(lexeme) and "ADJF" in lexeme.tag and "Poss" not in lexeme.tag


def is_organization_name(norm: str) -> bool:
    """Return True if the normalized word denotes mostly an organization in the news corpus: «ран», "google"."""
    person_ratio, _, organization_ratio = get_entity_type_ratios(norm)
    is_mostly_organization = organization_ratio > _MIN_ORGANIZATION_TO_PERSON_RATIO * person_ratio
    is_attested = is_cyrillic(norm) or organization_ratio > _MIN_LATIN_ORGANIZATION_RATIO
    return len(norm) > 1 and is_mostly_organization and is_attested and not is_first_name(norm)


def get_cyrillic_spellings(norm: str) -> tuple[str, ...]:
    """Return the probable Cyrillic spellings of a normalized word in either alphabet."""
    if is_cyrillic(norm):
        return (norm,)
    spellings = transliterate_to_cyrillic(norm)
    return (*spellings, *("э" + spelling[1:] for spelling in spellings if spelling[0] == "е"))


@medium_lru_cache
def find_lexicon_analyses(norm: str) -> tuple[FormAnalysis, ...]:
    """Return the analyses of a normalized word as a form of a name in the lexicon. Lemmas are Cyrillic."""
    if len(norm) < _MIN_NAME_LENGTH:
        return ()
    analyses = [
        analysis
        for spelling in get_cyrillic_spellings(norm)
        for analysis in analyze_form(spelling)
        if is_in_lexicon_as(analysis.lemma, analysis.part, analysis.gender)
    ]
    if gender := load_word_labels("latin_names").get(norm):
        analyses.append(FormAnalysis(get_cyrillic_spellings(norm)[0], FIRST, gender))
    return tuple(analyses)


def get_name_parts(norm: str) -> set[str]:
    """Return the name parts that a normalized word is a form of in the lexicon."""
    return {analysis.part for analysis in find_lexicon_analyses(norm)}


def is_suffixed_surname(norm: str) -> bool:
    """Return True for a form of a lexicon surname with a productive suffix: «седых», «волкову», "somov"."""
    return any(analysis.part == LAST and has_surname_suffix(analysis.lemma) for analysis in find_lexicon_analyses(norm))


def is_unknown_surname(norm: str) -> bool:
    """Return True for a word that the dictionary lacks, and that ends as a form of a Russian surname does."""
    return _SURNAME_ENDING.search(norm) is not None and not get_lexeme(norm).in_vocabulary


@medium_lru_cache
def is_unambiguous_name(norm: str) -> bool:
    """Return True if a normalized word is a name even in lower case, because no common word is spelled like it."""
    if len(norm) < _MIN_UNAMBIGUOUS_LENGTH:
        return False
    if not is_cyrillic(norm):
        return norm not in _ENGLISH_HOMOGRAPHS and _is_romanized_name(norm)
    lexeme = get_lexeme(norm)
    analyses = [analysis for analysis in find_lexicon_analyses(norm) if analysis.gender != FAMILY]
    if lexeme.in_vocabulary:
        return bool(analyses) and compute_name_ratio(lexeme) >= thresholds.UNAMBIGUOUS_NAME_RATIO
    return any(
        analysis.part == PATRONYMIC or (analysis.part == LAST and has_surname_suffix(analysis.lemma))
        for analysis in analyses
    )


def _is_romanized_name(norm: str) -> bool:
    spellings = get_cyrillic_spellings(norm)
    if _ROMANIZED_SUFFIX.search(norm):
        return any(map(is_unambiguous_name, spellings))
    return any(
        _is_frequent_name(spelling) and get_lexeme(spelling).in_vocabulary and is_unambiguous_name(spelling)
        for spelling in spellings
    )


def _is_frequent_name(lemma: str) -> bool:
    """Return True for the nominative of a Russian first name or of a suffixed surname."""
    is_surname = has_surname_suffix(lemma) and get_lexicon_probability(get_masculine_family_key(lemma), SURNAME_COLUMN)
    return bool(is_surname) or lemma in load_russian_first_names() or is_diminutive(lemma)


@large_lru_cache
def may_be_lowercase_name(norm: str) -> bool:
    """Return False if a normalized word is certainly no name. This is a fast prefilter for all words of a text."""
    if len(norm) < _MIN_NAME_LENGTH or not norm[0].isalpha():
        return False
    if not is_cyrillic(norm):
        return is_unambiguous_name(norm) or norm in load_word_labels("latin_names")
    return not is_common_lexeme(get_lexeme(norm)) or (
        get_lexicon_probability(get_masculine_family_key(norm), SURNAME_COLUMN) > priors.RARE_SURNAME
    )
