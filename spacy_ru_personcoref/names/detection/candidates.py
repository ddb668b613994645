"""Candidate generation: selects the tokens that may belong to a name, so that only those are classified."""

import re
from itertools import compress, pairwise
from operator import ne

from ...caching import medium_lru_cache
from ...data import load_word_labels, load_word_set
from ...morphology.surnames import get_masculine_family_key, has_surname_suffix
from ...text.lexemes import Probability, get_lexeme, get_person_noun_tags
from ...text.normalization import is_cyrillic, is_latin, normalize_word
from ...text.phonetic_keys import get_stem
from ...text.tokens import LINE_BREAK, NO_SPACE, Tokens
from ...text.transliteration import transliterate_to_cyrillic
from .. import priors
from ..lexicon.lookup import SURNAME_COLUMN, get_entity_type_ratios, get_lexicon_probability, is_first_name
from ..word_analyses import analyze_name_word, expand_truncated_vocative

ROMAN_NUMERAL = re.compile("((?=[IVXХІ])[XХ]{0,3}(?:[IІ][XХ]|[IІ]V|V?[IІ]{0,3}))(?:-[а-яa-z]{1,3})?")
_LATIN_NON_NAME = re.compile(f"(?=..){ROMAN_NUMERAL.pattern}|[A-Z]'[a-zé]+")  # «XIV», «C'est»
_RUSSIAN_NAME_SUFFIX = re.compile("(?:[оеи][вн][ау]?|[сц]к(?:ий|ая)|енко|вич|вна)$")
_MODEL_NUMBER = re.compile(r"[а-я]{1,2}-\d+")
# Repeated letters or syllables: «Даааа», «Н-ну», «Ахаха»
_ELONGATED = re.compile(r"([а-я])\1\1|([аеиоуя])-\2\b|-[аеиоуя]-|^([а-я])-\3.?$|^а?(ха){2,}х?$")
_DECLINED_ABBREVIATION = re.compile("[А-Я]{2,}[а-я]{1,3}")  # «ВЦИКа»
_IDENTIFIER_MARKS = frozenset("@./\\_=")
# The entity type ratios, of 255, within which a word may be skipped as a location or an abbreviation.
_MAX_PERSON_RATIO = 60
_MIN_NON_PERSON_RATIO = 150


def find_candidates(tokens: Tokens) -> tuple[list[int], set[int]]:
    """Return the sorted indexes of all candidate tokens, and the set of the lowercase ones among them.

    Candidates are capitalized words, except unambiguous non-names, and name-like lowercase words that are in an
    uncased line or next to a capitalized candidate.
    """
    forms, norms, is_sentence_initial = tokens.forms, tokens.norms, tokens.is_capital_expected
    function_words = load_word_set("function_words")
    capitalized = {
        index
        for index in compress(range(len(forms)), map(ne, forms, norms, strict=True))
        if not forms[index].islower()
        and forms[index][0].isalpha()
        and not (is_latin(forms[index]) and _LATIN_NON_NAME.fullmatch(forms[index]))
        and not (is_sentence_initial[index] and norms[index] in function_words and not _can_start_name(tokens, index))
    }
    mid_sentence_stems = {get_stem(norms[index]) for index in capitalized if not is_sentence_initial[index]}
    stems_after_capital = {
        get_stem(norms[index])
        for index in capitalized
        if index - 1 in capitalized and not is_sentence_initial[index - 1]
    }

    def is_candidate(index: int) -> bool:
        precedes_capital = index + 1 in capitalized
        if (
            is_sentence_initial[index]
            and get_stem(norms[index]) not in mid_sentence_stems
            and _is_common_first_word(norms[index], precedes_capital)
        ):
            return tokens.get_norm(index + 1) in ",!" and expand_truncated_vocative(norms[index]) is not None
        if precedes_capital or index - 1 in capitalized:
            return True
        return not _is_location_or_abbreviation(forms[index]) or (
            get_stem(norms[index]) in stems_after_capital and forms[index].istitle()
        )

    lowercase_candidates = {
        index
        for line in _find_uncased_lines(tokens, capitalized)
        for index in line
        if forms[index].islower() and norms[index] not in function_words and _is_lowercase_candidate(tokens, index)
    }
    candidates = set(filter(is_candidate, capitalized))
    lowercase_candidates.update(
        neighbor
        for index in candidates
        for neighbor in (index - 1, index + 1)
        if 0 <= neighbor < len(forms) and _is_lowercase_name_part(forms[neighbor])
    )
    return sorted(candidates | lowercase_candidates), lowercase_candidates


@medium_lru_cache
def _is_lowercase_name_part(form: str) -> bool:
    """Return True for a lowercase word that is far more probable as a name than as a common word."""
    norm = normalize_word(form)
    if not form.islower() or len(norm) < 3 or norm in load_word_set("particles"):
        return False
    if not is_cyrillic(norm):
        return _is_latin_name(norm)
    lexeme = get_lexeme(norm)
    if not lexeme.in_vocabulary:
        return _has_name_spelling(norm)
    return sum(map(lexeme.morph.get_probability, ("Name", "Surn", "Patr"))) > Probability.HALF


def _has_name_spelling(norm: str) -> bool:
    scores = (score for analyses in analyze_name_word(norm).values() for score, _, _ in analyses)
    return any(score > priors.MIN_LOWERCASE_NAME_SCORE for score in scores)


@medium_lru_cache
def _is_latin_name(norm: str) -> bool:
    """Return True for a common first name in Latin script, or a transliterated Russian first name or suffixed name."""
    return norm in load_word_labels("latin_names") or any(
        (len(spelling) > 3 and is_first_name(spelling))
        or (_RUSSIAN_NAME_SUFFIX.search(spelling) is not None and _has_name_spelling(spelling))
        for spelling in transliterate_to_cyrillic(norm)
    )


def _can_start_name(tokens: Tokens, index: int) -> bool:
    """Return True if a sentence-initial function word may be an initial or a surname: «Ли», «Ни Я.Л.»."""
    norm = tokens.norms[index]
    precedes_initials = (
        tokens.get_norm(index + 2) == tokens.get_norm(index + 4) == "." and not tokens.get_form(index + 5).istitle()
    )
    is_surname = norm in load_word_set("asian_surnames") and len(norm) > 1 and precedes_initials
    return is_surname or tokens.forms[index] == "Ли" or tokens.get_norm(index + 1) == "."


def is_one_letter_surname(form: str) -> bool:
    """Return True for a capital that is an East Asian surname: «Ю», «Е», but not «У», which is mostly a preposition."""
    norm = normalize_word(form)
    return (
        len(form) == 1
        and form != norm
        and norm in load_word_set("asian_surnames")
        and "PREP" not in get_lexeme(norm).tag
    )


@medium_lru_cache
def _is_location_or_abbreviation(form: str) -> bool:
    """Return True for a location or an abbreviation that rarely denotes a person in the news corpus."""
    norm = normalize_word(form)
    person_ratio, *non_person_ratios = get_entity_type_ratios(norm)
    if person_ratio > _MAX_PERSON_RATIO or max(non_person_ratios) < _MIN_NON_PERSON_RATIO or not is_cyrillic(norm):
        return False
    return (form.isupper() and 1 < len(form) < 5) or get_lexeme(norm).morph.get_probability(
        "Geox"
    ) > Probability.NEAR_CERTAIN


def _is_common_first_word(norm: str, precedes_capital: bool) -> bool:
    """Return True if a sentence-initial word is no name. A noun before a capital may be one: «Огурец Иван Ильич»."""
    tag = get_lexeme(norm).tag
    is_nominal = "NOUN" in tag or ("ADJF" in tag and "Apro" not in tag)
    return is_common_non_name(norm) and not (precedes_capital and is_nominal and not get_person_noun_tags(norm))


@medium_lru_cache
def is_common_non_name(norm: str) -> bool:
    """Return True if the dictionary has `norm` only as a common word and the lexicon does not have it as a name."""
    lexeme = get_lexeme(norm)
    if not lexeme.in_vocabulary or lexeme.morph.common_probability < Probability.NEAR_CERTAIN or len(norm) < 2:
        return False
    if norm in load_word_set("asian_surnames") or norm in load_word_set("particles"):
        return False
    forms = {norm, lexeme.lemma, *filter(has_surname_suffix, norm.split("-") if "-" in norm else ())}
    return not any(
        is_first_name(form)
        or get_lexicon_probability(get_masculine_family_key(form), SURNAME_COLUMN) > priors.RARE_SURNAME
        for form in forms
    )


def _find_uncased_lines(tokens: Tokens, capitalized: set[int]) -> list[range]:
    """Return the lines without a mid-sentence capital.

    If another line has one, the line must also start in lowercase or lack a final period or colon.
    """
    forms = tokens.forms
    mid_sentence_capitals = {
        index for index in capitalized if not tokens.is_capital_expected[index] and not forms[index].isupper()
    }
    boundaries = [0, *compress(range(len(forms)), map(LINE_BREAK.__le__, tokens.separators)), len(forms)]
    lines = [range(start, end) for start, end in pairwise(boundaries) if start < end]
    return [
        line
        for line in lines
        if mid_sentence_capitals.isdisjoint(line)
        and (not mid_sentence_capitals or forms[line.start].islower() or forms[line.stop - 1] not in ".:")
    ]


def _is_lowercase_candidate(tokens: Tokens, index: int) -> bool:
    norm = tokens.norms[index]
    lexeme = get_lexeme(norm)
    if len(norm) < 3:
        return False
    if not is_cyrillic(norm):
        return not _is_in_identifier(tokens, index) and _is_latin_name(norm)
    if tokens.get_norm(index + 1) in ",!?" and expand_truncated_vocative(norm):
        return True
    if not lexeme.in_vocabulary:
        return _has_name_spelling(norm)
    morph = lexeme.morph
    if (
        morph.common_probability > Probability.MODERATE
        and "inan" in lexeme.tag
        and _is_in_edited_sentence(tokens, index)
    ):
        return False  # «Критики хвалят его роман.»
    if morph.common_probability < Probability.NEAR_CERTAIN:
        return (
            morph.get_probability("Name") + morph.get_probability("Surn") + morph.get_probability("Patr")
            > Probability.MINIMAL
        )
    return (
        get_lexicon_probability(norm, SURNAME_COLUMN) > 0 and index > 0 and "Name" in tokens.get_lexeme(index - 1).tag
    )


def _is_in_identifier(tokens: Tokens, index: int) -> bool:
    """Return True if the token is a part of an email address, a URL or a login: «ivan.petrov@example.com»."""
    is_after_mark = tokens.get_norm(index - 1) in _IDENTIFIER_MARKS and tokens.separators[index] == NO_SPACE
    return is_after_mark or (
        tokens.get_norm(index + 1) in _IDENTIFIER_MARKS and tokens.separators[index + 2 : index + 3] == [NO_SPACE]
    )


def _is_in_edited_sentence(tokens: Tokens, index: int) -> bool:
    """Return True if the sentence is cased and ends with a period, so a name in it would be capitalized."""
    return not tokens.is_in_uncased_sentence(index) and tokens.forms[tokens.get_sentence(index).stop - 1] == "."


def is_distorted_word(form: str) -> bool:
    """Return True for an elongated or split word («Даааа», «По-ла-гаю», «Так-с») or a declined abbreviation."""
    norm = normalize_word(form)
    if _ELONGATED.search(norm) or (not form.islower() and _DECLINED_ABBREVIATION.fullmatch(form)):
        return True
    _, *later_segments = form.split("-")
    if not later_segments or not all(segment.islower() for segment in later_segments):
        return False
    joined = get_lexeme(norm.replace("-", ""))
    return later_segments[-1] in ("с", "да", "ко") or (
        joined.in_vocabulary and joined.morph.common_probability > Probability.VERY_HIGH
    )


def is_model_number(tokens: Tokens, index: int) -> bool:
    """Return True if the token is a model number («Ту-154») or its letter suffix («СМ» in «Су-30СМ»)."""
    is_suffix = len(tokens.norms[index]) <= 2 and tokens.separators[index] == NO_SPACE
    return _MODEL_NUMBER.fullmatch(tokens.get_norm(index - is_suffix)) is not None


def is_code(tokens: Tokens, index: int) -> bool:
    """Return True if the token is in a code («В2», «Як-42», «ФИО1») or «Ф.И.О.», or is a field label («Тема: …»)."""
    if is_model_number(tokens, index):
        return True
    if (
        tokens.get_norm(index + 1) == ":"
        and load_word_labels("speaker_label_words").get(tokens.norms[index]) == "field"
    ):
        return True
    if tokens.get_norm(index + 1)[:1].isdigit() and tokens.separators[index + 1] == NO_SPACE:
        return tokens.forms[index].isupper()
    if len(tokens.norms[index]) > 1:
        return False
    return any(
        tokens.norms[max(0, start) : start + 5] == ["ф", ".", "и", ".", "о"] for start in (index, index - 2, index - 4)
    )
