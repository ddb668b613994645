"""Inflect and lemmatize the words of a name, using the paradigms in data/declension.txt."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from ..caching import small_lru_cache
from ..data import load_word_set, read_data_table
from ..text.lexemes import ACC, GEN, INS, NOM, make_case_mask
from ..text.normalization import normalize_word
from ..types import FEMALE, FIRST, LAST, MALE, PATRONYMIC
from .noun_inflection import decline_common_noun
from .surnames import has_surname_suffix

FAMILY = "family"  # the gender value of a surname in the plural: «Ивановы»
_PARTS_BY_CODE = {"f": FIRST, "l": LAST, "p": PATRONYMIC}
_GENDERS_BY_CODE = {"m": MALE, "f": FEMALE, "p": FAMILY}
_MAX_ENDING_LENGTH = 5
_ARCHAIC_INSTRUMENTAL_COST = 1.5
# After these endings, declension depends on stress or on a fleeting vowel, which spelling does not show.
_AMBIGUOUS_ENDING = re.compile("([жшчщц]а?|[ое]к|ень|е[лрй]|ой|^лев)$")
_UKRAINIAN_LETTERS = str.maketrans("іїєґ", "ииег")
_DECLINABLE_COMPONENT = re.compile("..(ов|ев|ин|ын|ич|[кхжшн]ий|ый|ой|а|ая)$")

# A lemma, its name part, its gender, a bit mask of cases and a cost. It is a plain tuple, which is faster to build.
NameFormAnalysis = tuple[str, str, str, int, float]


class Paradigm(NamedTuple):
    """A row of data/declension.txt, for one name part and one gender."""

    part: str
    gender: str
    cost: float
    stem_pattern: re.Pattern[str]
    lemma_ending: str
    endings: tuple[str, ...]  # indexed by case

    def match_stem(self, lemma: str) -> str:
        """Return the stem of a normalized `lemma`, or "" if this paradigm does not apply to it."""
        stem = lemma.removesuffix(self.lemma_ending)
        is_match = lemma.endswith(self.lemma_ending) and self.stem_pattern.search(fold_ukrainian_letters(stem))
        return stem if is_match else ""

    def inflect(self, lemma: str, case: int) -> str:
        """Return the form in `case` of a normalized `lemma` to which this paradigm applies."""
        return self.match_stem(lemma) + self.endings[case]


def fold_ukrainian_letters(norm: str) -> str:
    """Return `norm` with each letter that only Ukrainian has replaced by the nearest Russian one."""
    return norm.translate(_UKRAINIAN_LETTERS)


@cache
def _load_paradigms() -> list[Paradigm]:
    """Return all paradigms in order of increasing cost."""
    paradigms = []
    for part_codes, gender_codes, cost, stem_regex, *columns in read_data_table("declension.txt"):
        stem_regex = stem_regex.replace("V", "[аеиоуыэюя]").replace("C", "[бвгджзклмнпрстфхцчшщ]")
        lemma_ending, *endings = [column.strip("-") for column in columns]
        pattern = re.compile(f"(?:{stem_regex})$")
        paradigms += [
            Paradigm(_PARTS_BY_CODE[part], _GENDERS_BY_CODE[gender], float(cost), pattern, lemma_ending, tuple(endings))
            for part in part_codes
            for gender in gender_codes
        ]
    return sorted(paradigms, key=lambda paradigm: paradigm.cost)


@cache
def _build_ending_index() -> dict[str, dict[re.Pattern[str], list[NameFormAnalysis]]]:
    """Return the analyses by ending and stem pattern. Each holds the lemma's ending instead of the lemma."""
    index: dict = defaultdict(lambda: defaultdict(list))
    for part, gender, cost, stem_pattern, lemma_ending, endings in _load_paradigms():
        for ending in dict.fromkeys(endings):
            case_mask = make_case_mask(case for case, case_ending in enumerate(endings) if case_ending == ending)
            index[ending][stem_pattern].append((lemma_ending, part, gender, case_mask, max(cost, 0.0)))
    return dict(index)


def analyze_name_form(norm: str) -> list[NameFormAnalysis]:
    """Return every analysis of a normalized word without hyphens as a form of a first name, surname or patronymic."""
    analyses: list[NameFormAnalysis] = []
    folded_norm = fold_ukrainian_letters(norm)
    for stem_length in range(len(norm), max(0, len(norm) - _MAX_ENDING_LENGTH - 1), -1):
        stem, folded_stem = norm[:stem_length], folded_norm[:stem_length]
        for stem_pattern, templates in _build_ending_index().get(norm[stem_length:], {}).items():
            if stem_pattern.search(folded_stem):
                analyses += [
                    (stem + lemma_ending, part, gender, case_mask, cost)
                    for lemma_ending, part, gender, case_mask, cost in templates
                ]
    if norm.endswith(("ою", "ею")):  # the archaic instrumental: «Анною», «Машею»
        analyses += [
            (lemma, part, gender, 1 << INS, cost + _ARCHAIC_INSTRUMENTAL_COST)
            for lemma, part, gender, case_mask, cost in analyze_name_form(norm[:-1] + "й")
            if lemma[-1] in "ая" and case_mask >> INS & 1
        ]
    return analyses


def restore_spelling(form: str, norm: str) -> str:
    """Return `norm` with the capitals and ё of `form`, another form of the same word, on their common prefix."""
    prefix_length = 0
    for form_letter, norm_letter in zip(normalize_word(form), norm, strict=False):
        if form_letter != norm_letter:
            break
        prefix_length += 1
    spelling = form[:prefix_length] + norm[prefix_length:]
    return "Пётр" if spelling == "Петр" and form != spelling else spelling


@small_lru_cache
def decline_name_part(name: str, part: str, gender: str, case: int) -> str:
    """Return one part of a name in `case`, or unchanged if it is indeclinable.

    name: The nominative. It may consist of several words, joined by spaces or hyphens.
    part: FIRST, LAST or PATRONYMIC.
    gender: MALE, FEMALE, or FAMILY for the plural of a masculine surname.
    """
    if (case == NOM and gender != FAMILY) or name.endswith(
        tuple(f" {marker}" for marker in load_word_set("patronymic_markers"))
    ):
        return name
    segments = re.split("([ -])", name)  # words and separators alternate
    for index in range(0, len(segments), 2):
        word = segments[index]
        is_last = index == len(segments) - 1
        if is_last or _is_declinable_component(
            normalize_word(word), segments[index + 1], normalize_word(segments[-1]), part, gender
        ):
            segments[index] = _decline_word(word, part, gender, case)
    return "".join(segments)


def _is_declinable_component(norm: str, separator: str, last_norm: str, part: str, gender: str) -> bool:
    """Return True if a non-final word of a compound name declines, given the separator after it and the final word."""
    if norm in load_word_set("particles") or norm in load_word_set("indeclinable_surname_prefixes"):
        return False
    if last_norm in load_word_set("generational_suffixes"):
        return True
    if part == FIRST:  # «Анну-Марию» and «Джорджа Уокера», but «Жан-Поля» and «Чен Ына»
        return gender == FEMALE or (separator == " " and norm not in load_word_set("asian_syllables"))
    if separator == " " or _DECLINABLE_COMPONENT.search(norm):
        return True
    # A noun declines in a Russian double surname («Коваля-Петрова»), but not in a foreign one («Тулуз-Лотрека»).
    return has_surname_suffix(last_norm) and decline_common_noun(norm, NOM) is not None


def _decline_word(word: str, part: str, gender: str, case: int) -> str:
    norm = normalize_word(word)
    if norm in load_word_set("generational_suffixes"):
        part = LAST
    candidates = [
        paradigm
        for paradigm in _load_paradigms()
        if paradigm.part == part and paradigm.gender == gender and paradigm.match_stem(norm)
    ]
    if len(norm) < 2 or not candidates:
        return word
    form = _decline_as_common_noun(norm, gender, case) if part == LAST else None
    if form is None:
        has_fleeting_vowel = word.endswith("ёк")
        paradigms = (paradigm for paradigm in candidates if has_fleeting_vowel and paradigm.lemma_ending == "ек")
        form = next(paradigms, candidates[0]).inflect(norm, case)
    return restore_spelling(word, form).replace("Пётр", "Петр")


def _decline_as_common_noun(surname: str, gender: str, case: int) -> str | None:
    """Return the form of a homonymous common noun, which shows the stress and any fleeting vowel, or None."""
    ends_in_vowel = surname.endswith("а")
    is_ambiguous = _AMBIGUOUS_ENDING.search(surname) or (gender == MALE and surname.endswith(("ва", "на")))  # «Щербина»
    if not is_ambiguous or not (gender == MALE or (gender == FEMALE and ends_in_vowel)):
        return None
    return decline_common_noun(surname, GEN if case == ACC and not ends_in_vowel else case)
