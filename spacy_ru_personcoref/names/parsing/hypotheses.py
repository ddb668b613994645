"""List the parses of a name: each is a template, a gender and a lemma per component, all agreeing in case."""

import re
from collections.abc import Sequence
from math import inf
from operator import itemgetter
from typing import NamedTuple

from ...caching import small_lru_cache
from ...data import load_word_set
from ...morphology.declension import FAMILY, analyze_name_form
from ...morphology.surnames import get_feminine_form, get_masculine_family_key
from ...text.lexemes import NOM
from ...text.normalization import normalize_word
from ...types import FEMALE, FIRST, LAST, MALE, NICKNAME, NUMERAL, PATRONYMIC
from .. import priors
from ..lexicon.patronymics import get_patronymic_stem
from ..word_analyses import ALL_CASES_MASK, NameWordAnalysis, analyze_name_word, expand_truncated_vocative
from .components import ComponentClass, NameComponent
from .templates import match_templates

# The name part of a template slot. A slot that is not listed has the name of its part.
SLOT_PARTS = {"first": FIRST, "given": FIRST, "last": LAST, "family": LAST}
WORD_WITH_INITIALS = "word with initials"  # a pseudo-part in `NameHypothesis.evidence`
_MAX_HYPOTHESES = 12
_UNINFLECTED_CLASSES = (
    ComponentClass.INITIAL,
    ComponentClass.JOINED_INITIALS,
    ComponentClass.NUMERAL,
    ComponentClass.GENERATION,
    ComponentClass.QUOTED_NICKNAME,
)

# The score, the case mask, and an analysis per component
_PartialParse = tuple[float, int, tuple[NameWordAnalysis, ...]]
# The arguments of `_build_hypothesis`
_Candidate = tuple[float, str, int, tuple[str, ...], tuple[NameWordAnalysis, ...]]
_get_score = itemgetter(0)  # of a `_Candidate`


class NameHypothesis(NamedTuple):
    """One parse of a name."""

    score: float  # a log probability, without the context
    gender: str  # FAMILY for a plural surname
    cases: int  # a bit mask of the cases that every component allows
    slots: tuple[str, ...]
    lemmas: tuple[str, ...]
    evidence: tuple[tuple[str, str, float], ...]  # (part, lemma, score) of each word, for document-level counts


@small_lru_cache
def generate_hypotheses(
    components: tuple[NameComponent, ...], *, shared_surname: bool = False
) -> tuple[NameHypothesis, ...]:
    """Return the parses of `components` as one name, best first. The result is empty if there is none.

    shared_surname: Parse the last word as a plural surname: «Сергею Максимовым».
    """
    norms = [normalize_word(component.form) for component in components]
    # A single word is not pruned, because a full name elsewhere in the document may disambiguate it.
    margin, max_count = (inf, None) if len(components) == 1 else (priors.HYPOTHESIS_PRUNING_MARGIN, _MAX_HYPOTHESES)
    candidates: list[_Candidate] = []
    min_score = -inf
    for cost, slots in match_templates(tuple([component.classes for component in components])):
        if shared_surname and slots[-1] != "last":
            continue
        for gender in (MALE, FEMALE, FAMILY) if slots == ("last",) else (MALE, FEMALE):
            parses = _combine_analyses(components, norms, slots, gender, shared_surname, min_score + cost)
            for score, cases, analyses in parses:
                candidates.append((score - cost, gender, cases, slots, analyses))
                min_score = max(min_score, score - cost - margin)
    candidates.sort(key=_get_score, reverse=True)
    return tuple([_build_hypothesis(*parse) for parse in candidates[:max_count] if _get_score(parse) > min_score])


def _combine_analyses(
    components: tuple[NameComponent, ...],
    norms: list[str],
    slots: tuple[str, ...],
    gender: str,
    shared_surname: bool,
    min_score: float,
) -> list[_PartialParse]:
    """Return every combination of word analyses that agrees in case and scores above `min_score`."""
    parses: list[_PartialParse] = [(0.0, ALL_CASES_MASK, ())]
    for index, slot in enumerate(slots):
        is_last = index == len(slots) - 1
        word_gender = FAMILY if shared_surname and is_last else gender
        analyses = _get_slot_analyses(components[index], norms[index], slot, word_gender, is_last)
        parses = [
            (score + word_score, cases & word_cases, (*previous_analyses, (word_score, lemma, word_cases)))
            for score, cases, previous_analyses in parses
            for word_score, lemma, word_cases in analyses
            if cases & word_cases and score + word_score > min_score
        ]
        if not parses:
            break
    return parses


def _build_hypothesis(
    score: float, gender: str, cases: int, slots: tuple[str, ...], analyses: tuple[NameWordAnalysis, ...]
) -> NameHypothesis:
    evidence, initials, last_lemma = [], "", ""
    for slot, (word_score, lemma, _) in zip(slots, analyses, strict=True):
        part = SLOT_PARTS.get(slot, slot)
        if len(lemma) == 1 or slot == "initials":
            initials += lemma
        elif lemma and part != NUMERAL:
            last_lemma = _get_evidence_key(lemma, part, gender)
            evidence.append((part, last_lemma, word_score))
    # «Тарасенкова В.П.» is more likely an inflected «Тарасенков В.П.» than a woman with the same initials.
    if initials and evidence:
        evidence.append((WORD_WITH_INITIALS, f"{last_lemma} {initials}", priors.SAME_SURNAME_AND_INITIALS))
    return NameHypothesis(score, gender, cases, slots, tuple([lemma for _, lemma, _ in analyses]), tuple(evidence))


def _get_evidence_key(lemma: str, part: str, gender: str) -> str:
    """Return a key that is equal for all forms of a patronymic, and for both genders of a surname.

    A woman whose surname keeps the masculine form (Субботин, not Субботина) gets a separate key.
    """
    if part == PATRONYMIC:
        return f"{get_patronymic_stem(lemma)}-"  # the hyphen keeps it apart from the father's first name
    if part != LAST or gender != FEMALE:
        return lemma
    return get_masculine_family_key(lemma) if get_feminine_form(lemma) == lemma else f"{lemma}?"


def _get_slot_analyses(
    component: NameComponent, norm: str, slot: str, gender: str, is_last: bool
) -> Sequence[NameWordAnalysis]:
    """Return the analyses of `component` in `slot`. `is_last` is True for the last component of the name."""
    if component.classes in _UNINFLECTED_CLASSES:
        return [(priors.INITIAL, norm, ALL_CASES_MASK)]
    if component.classes == ComponentClass.PATRONYMIC:  # marked by «оглы» or «кызы»
        is_feminine = (component.suffix or norm).endswith(("зы", "зи", "ыз"))
        return [(priors.PATRONYMIC_MARKER_PRIOR, norm, ALL_CASES_MASK)] if is_feminine == (gender == FEMALE) else []
    if component.classes == ComponentClass.TRUNCATED_VOCATIVE:
        full_form = expand_truncated_vocative(norm) or norm
        return [
            (score, lemma, 1 << NOM)
            for score, lemma, _ in analyze_name_word(full_form).get((FIRST, gender), ())
            if lemma == full_form
        ]
    if slot == "family" and norm not in load_word_set("asian_surnames"):  # an inflected surname: «Кима Чен Ира»
        return analyze_name_word(norm).get((LAST, gender), [])
    if slot == "family" or (slot == "given" and not is_last):
        return [(priors.ASIAN_SYLLABLE, norm, ALL_CASES_MASK)]
    if component.particles and slot != "last":
        return []
    analyses = analyze_name_word(norm).get((LAST if slot == NICKNAME else SLOT_PARTS.get(slot, slot), gender), ())
    if slot == "first" and not is_last and norm in load_word_set("unisex_names"):
        return _analyze_unisex_name(norm, gender) or analyses
    return _analyze_asian_given_name(norm, gender) if slot == "given" else analyses


def _analyze_unisex_name(norm: str, gender: str) -> list[NameWordAnalysis]:
    """Return analyses in which `norm` is nearly as likely for `gender` as for its gender in the lexicon: «Андреа»."""
    scores = [
        score + (0 if lexicon_gender == gender else priors.OTHER_GENDER)
        for lexicon_gender in (MALE, FEMALE)
        for score, lemma, _ in analyze_name_word(norm).get((FIRST, lexicon_gender), ())
        if lemma == norm
    ]
    case_masks = [
        cases
        for lemma, part, form_gender, cases, _ in analyze_name_form(norm)
        if (lemma, part, form_gender) == (norm, FIRST, gender)
    ]
    if not (scores and case_masks):
        return []
    analyses = analyze_name_word(norm).get((FIRST, gender), ())
    inflected_analyses = [(score, lemma, cases) for score, lemma, cases in analyses if lemma != norm]
    return [(max(scores), norm, case_masks[0]), *inflected_analyses]


def _analyze_asian_given_name(norm: str, gender: str) -> list[NameWordAnalysis]:
    """Return analyses scored by ending: the lemma ends in -н, -нь, -й or a vowel, and -на and -ну are cases of -н."""
    analyses = [*analyze_name_word(norm).get((FIRST, gender), []), *analyze_name_word(norm).get((LAST, gender), [])]
    syllables = load_word_set("asian_syllables")
    rescored = {}
    for _, lemma, cases in analyses:
        _, _, last_segment = lemma.rpartition("-")
        has_typical_ending = last_segment in syllables or re.search("(нь?|[аэу]й|[иуоюэе]|[хуж]а|[сз]я)$", lemma)
        has_case_ending = lemma == norm and re.search("(?<=..)(н[ауеяю]|[аэу][яюе])$", lemma)
        is_undeclined = lemma == norm and cases == ALL_CASES_MASK and gender == MALE and lemma[-1] in "нрьйлпкм"
        score = priors.ASIAN_SYLLABLE + (0 if has_typical_ending else priors.ASIAN_IRREGULAR_ENDING)
        score += (priors.ASIAN_INFLECTED if has_case_ending else 0) + (priors.ASIAN_UNDECLINED if is_undeclined else 0)
        rescored[lemma, cases] = (score, lemma, cases)
    return list(rescored.values())
