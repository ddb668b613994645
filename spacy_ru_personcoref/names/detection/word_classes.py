"""The word classes that the detection patterns refer to. data/patterns/README.md documents each class."""

import re
from collections.abc import Callable

from ...caching import medium_lru_cache
from ...data import load_word_labels, load_word_set
from ...morphology.person_nouns import get_honorific_lemma
from ...morphology.surnames import has_surname_suffix
from ...syntax.agreement import is_third_singular_predicate
from ...syntax.government import LOCATIVE_PREPOSITIONS
from ...text.lexemes import Lexeme, Probability, get_lexeme, get_person_noun_tags, is_adjective
from ...text.morph_analyzer import is_in_dictionary
from ...text.normalization import is_latin, normalize_word
from ...text.tokens import DASHES, QUOTES
from ...text.transliteration import transliterate_to_cyrillic
from ...types import FEMALE, FIRST, LAST, MALE, PATRONYMIC
from .. import priors
from ..lexicon.diminutives import is_diminutive
from ..lexicon.lookup import SURNAME_COLUMN, get_entity_type_ratios, get_lexicon_probability
from ..lexicon.name_probabilities import is_in_lexicon_as
from ..lexicon.patronymics import is_fused_patronymic
from ..word_analyses import analyze_name_word, expand_truncated_vocative, get_best_lemma
from .candidates import is_common_non_name, is_distorted_word, is_one_letter_surname

_PREFIXED = re.compile("([дДО]'|(аль|эль|а[стнршдз])-)[А-Я]")
_MAJORITY_RATIO = 140  # of 255, the scale of `get_entity_type_ratios`

_Predicate = Callable[[str, str, Lexeme], object]  # takes a token's form, norm and lexeme

_PUNCTUATION_CLASSES = {
    "Dot": {"."},
    "Comma": {","},
    "Mark": {"!", "?", "…", "..."},
    "Quote": QUOTES,
    "Dash": DASHES,
    "Bar": {"|", ";"},
    "Slash": {"/"},
    "Colon": {":"},
}
_CAPITALIZED_CLASSES: dict[str, _Predicate] = {
    "Cap": lambda form, norm, lexeme: form[0].isupper(),
    "Caps": lambda form, norm, lexeme: form.isupper() and len(form) > 1,
    "Initial": lambda form, norm, lexeme: form.isupper() and len(form) == 1,
    "Pair": lambda form, norm, lexeme: len(form) == 2 and form.isalpha() and form.isupper() and norm[1] not in "ьъый",
    "Letter": lambda form, norm, lexeme: is_one_letter_surname(form),
    "Usual": lambda form, norm, lexeme: norm in load_word_labels("form_placeholders"),
}
_GENERAL_CLASSES: dict[str, _Predicate] = {
    "Lower": lambda form, norm, lexeme: form.islower(),
    "Latin": lambda form, norm, lexeme: is_latin(form),
    "Blank": lambda form, norm, lexeme: (
        load_word_labels("form_placeholders").get(norm) == "blank" or is_distorted_word(form)
    ),
    "Party": lambda form, norm, lexeme: (
        lexeme.lemma in load_word_labels("parties") or lexeme.lemma in load_word_set("court_roles")
    ),
    "Particle": lambda form, norm, lexeme: (
        norm in load_word_set("particles") and norm not in load_word_set("ambiguous_particles")
    ),
    "Person": lambda form, norm, lexeme: _is_person_noun(form, norm, lexeme),
    "Thing": lambda form, norm, lexeme: (
        lexeme.lemma in load_word_set("name_blockers") or norm in load_word_set("name_blockers")
    ),
    "Verb": lambda form, norm, lexeme: (
        form.islower() and lexeme.in_vocabulary and is_third_singular_predicate(lexeme.tag)
    ),
    "Says": lambda form, norm, lexeme: (
        lexeme.lemma in load_word_labels("speech_verbs") and is_third_singular_predicate(lexeme.tag)
    ),
    "Nounlike": lambda form, norm, lexeme: (
        not lexeme.in_vocabulary or "NOUN" in lexeme.tag or (is_adjective(lexeme.tag) and "Apro" not in lexeme.tag)
    ),
    "Kind": lambda form, norm, lexeme: lexeme.lemma in load_word_set("salutation_adjectives") or "Supr" in lexeme.tag,
    "Clipped": lambda form, norm, lexeme: norm in load_word_set("kinship_vocatives"),
    "Preposition": lambda form, norm, lexeme: "PREP" in lexeme.tag,
    "Locative": lambda form, norm, lexeme: norm in LOCATIVE_PREPOSITIONS,
    "And": lambda form, norm, lexeme: norm == "и",
}
# These predicates are slower, and are evaluated only for tokens that may be names.
_CANDIDATE_CLASSES: dict[str, _Predicate] = {
    "First": lambda form, norm, lexeme: _is_known_name_part(norm, FIRST) or norm in load_word_labels("latin_names"),
    "Patronymic": lambda form, norm, lexeme: _is_known_name_part(norm, PATRONYMIC) or is_fused_patronymic(norm),
    "Surname": lambda form, norm, lexeme: (
        _is_known_name_part(norm, LAST) or (lexeme.in_vocabulary and "Surn" in lexeme.tag)
    ),
    "Suffixed": lambda form, norm, lexeme: _has_suffixed_surname_lemma(norm),
    "Double": lambda form, norm, lexeme: _is_double_surname(form, norm),
    "Hyphenated": lambda form, norm, lexeme: _is_hyphenated_surname(form, norm),
    "Prefixed": lambda form, norm, lexeme: _PREFIXED.match(form),
    "Vocative": lambda form, norm, lexeme: expand_truncated_vocative(norm),
    "Familiar": lambda form, norm, lexeme: is_diminutive(norm),
    "Famous": lambda form, norm, lexeme: _is_mostly_person(norm),
    "Unknown": lambda form, norm, lexeme: not lexeme.in_vocabulary,
    "Common": lambda form, norm, lexeme: (
        lexeme.in_vocabulary and lexeme.morph.common_probability > Probability.MODERATE
    ),
    "Spoken": lambda form, norm, lexeme: "VERB" in lexeme.tag and not lexeme.tag.isdisjoint(("1per", "2per", "impr")),
    "Inanimate": lambda form, norm, lexeme: {"NOUN", "inan"} <= lexeme.tag,
    "Plain": lambda form, norm, lexeme: is_common_non_name(norm),
    "Place": lambda form, norm, lexeme: _is_location(norm, lexeme),
    "Town": lambda form, norm, lexeme: (
        lexeme.in_vocabulary
        and lexeme.morph.get_probability("Geox") > 0
        and norm[-1] not in "аеиоуыэюя"
        and "nomn" in lexeme.tag
    ),
    "Body": lambda form, norm, lexeme: _is_organization(form, norm, lexeme),
}
# These depend on the context of a token, and are set by the detector.
_POSITIONAL_CLASSES = ("Opener", "Label", "Found", "Known", "Stopped", "AlsoLower")

_CLASS_NAMES = [
    *_PUNCTUATION_CLASSES,
    *_CAPITALIZED_CLASSES,
    *_GENERAL_CLASSES,
    *_CANDIDATE_CLASSES,
    *_POSITIONAL_CLASSES,
]
CLASS_BITS = {name: 1 << bit for bit, name in enumerate(_CLASS_NAMES)}


@medium_lru_cache
def get_context_classes(form: str) -> int:
    """Return the mask of `CLASS_BITS` for the classes that are evaluated for every token, candidate or not."""
    if not form[0].isalpha() and len(form) > 3:
        return 0
    punctuation_mask = (
        0
        if form[0].isalpha()
        else sum(CLASS_BITS[name] for name, forms in _PUNCTUATION_CLASSES.items() if form in forms)
    )
    return (
        punctuation_mask
        | _compute_class_mask(form, _GENERAL_CLASSES)
        | (0 if form.islower() else _compute_class_mask(form, _CAPITALIZED_CLASSES))
    )


@medium_lru_cache
def get_candidate_classes(form: str) -> int:
    """Return the mask of `CLASS_BITS` for all classes that depend on the word form alone."""
    return get_context_classes(form) | (
        _compute_class_mask(form, _CANDIDATE_CLASSES) if len(form) > 1 and form[0].isalpha() else 0
    )


def _compute_class_mask(form: str, predicates: dict[str, _Predicate]) -> int:
    norm = normalize_word(form)
    lexeme = get_lexeme(norm)
    return sum([CLASS_BITS[name] for name, predicate in predicates.items() if predicate(form, norm, lexeme)])


def _is_person_noun(form: str, norm: str, lexeme: Lexeme) -> bool:
    _, hyphen, last_segment = form.rpartition("-")
    if hyphen and last_segment.istitle():  # «Лапин-Уралец»
        return False
    if get_honorific_lemma(norm):
        return form.islower() or lexeme.morph.common_probability > Probability.HALF
    if form.islower() or not get_person_noun_tags(norm):
        return bool(get_person_noun_tags(norm))
    is_also_name = (  # «Мельник», «Рыбаков», «Юрка»
        get_lexicon_probability(lexeme.lemma, SURNAME_COLUMN) > priors.FREQUENT_SURNAME
        or has_surname_suffix(norm)
        or _is_known_name_part(norm, FIRST)
    )
    return (
        lexeme.in_vocabulary
        and lexeme.morph.common_probability > Probability.HALF
        and not (is_also_name and lexeme.lemma not in load_word_labels("parties"))
    )


def _is_known_name_part(norm: str, part: str) -> bool:
    if norm.isascii():
        return any(
            is_in_lexicon_as(spelling, part, gender)
            for spelling in transliterate_to_cyrillic(norm)
            for role_part, gender in analyze_name_word(spelling)
            if role_part == part
        )
    if "-" in norm:
        return any(_is_known_name_part(half, part) for half in norm.split("-")[:3] if half)
    analyses_by_role = analyze_name_word(norm)
    for gender in (MALE, FEMALE):
        if (analyses := analyses_by_role.get((part, gender))) and is_in_lexicon_as(
            get_best_lemma(analyses), part, gender
        ):
            return True
    return False


def _has_suffixed_surname_lemma(norm: str) -> bool:
    if norm.isascii():
        return has_surname_suffix(transliterate_to_cyrillic(norm)[0])
    analyses_by_role = analyze_name_word(norm)
    for gender in (MALE, FEMALE):
        if (analyses := analyses_by_role.get((LAST, gender))) and has_surname_suffix(get_best_lemma(analyses)):
            return True
    return False


def _is_double_surname(form: str, norm: str) -> bool:
    halves = norm.split("-")
    return len(halves) == 2 and form.istitle() and all(map(_has_suffixed_surname_lemma, halves))


def _is_hyphenated_surname(form: str, norm: str) -> bool:
    halves = norm.split("-")
    if len(halves) != 2 or not form.istitle() or is_in_dictionary(norm):
        return False
    return any(_has_suffixed_surname_lemma(half) and _is_known_name_part(half, LAST) for half in halves)


def _is_mostly_person(norm: str) -> bool:
    person_ratio, _, _ = get_entity_type_ratios(norm)
    return person_ratio > _MAJORITY_RATIO


def _is_location(norm: str, lexeme: Lexeme) -> bool:
    person_ratio, location_ratio, _ = get_entity_type_ratios(norm)
    return location_ratio > max(_MAJORITY_RATIO, person_ratio) or (
        lexeme.in_vocabulary
        and lexeme.morph.get_probability("Geox") > Probability.HIGH
        and person_ratio < _MAJORITY_RATIO
    )


def _is_organization(form: str, norm: str, lexeme: Lexeme) -> bool:
    if form.isupper() and len(form) < 5 and lexeme.tag.isdisjoint(("Name", "Surn")):
        return True
    _, _, organization_ratio = get_entity_type_ratios(norm)
    return organization_ratio > _MAJORITY_RATIO or (
        lexeme.in_vocabulary and lexeme.morph.get_probability("Orgn") > Probability.HIGH
    )
