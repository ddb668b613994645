"""Name components. A component fills one slot of a name template: «де Голля», «А.», «Рафик оглы»."""

import re
from typing import NamedTuple

from ...caching import small_lru_cache
from ...data import load_word_labels, load_word_set
from ...text.lexemes import get_lexeme
from ...text.normalization import is_cyrillic, normalize_word, replace_latin_homoglyphs
from ...types import FEMALE, FIRST, MALE, PATRONYMIC
from ..lexicon.lookup import is_first_name
from ..lexicon.patronymics import is_fused_patronymic, is_plausible_patronymic
from ..lexicon.ukrainian import get_russian_first_name
from ..word_analyses import analyze_name_word

_ROMAN_NUMERALS = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII")
_CHINESE_SYLLABLES = re.compile(
    "((цз|чж|[бпмфдтнлгкхцсчшжвз])?(уа|уэ|уй|[аоэеиуыюя])(нь|ну|не|на|[нйо]|ю|я|ем|ом|ня|у|а|е)?){1,2}"
)


class ComponentClass:
    """The one-letter class codes of data/patterns/full_names.txt."""

    WORD = "W"
    PATRONYMIC = "P"
    PATRONYMIC_SUFFIX = "U"  # has a patronymic's ending, even if it derives from no known name
    TAKES_PATRONYMIC = "R"
    EPITHET = "E"  # of a ruler
    FIRST_NAME = "K"  # in the lexicon
    ASIAN_SURNAME = "A"
    ASIAN_SYLLABLE = "Y"
    INITIAL = "I"
    JOINED_INITIALS = "J"
    NUMERAL = "N"
    GENERATION = "G"
    QUOTED_NICKNAME = "Q"
    TRUNCATED_VOCATIVE = "V"


class NameComponent(NamedTuple):
    """A component without its token offsets, so that it can be a cache key."""

    classes: str  # concatenated `ComponentClass` codes; only WORD combines with others
    form: str
    particles: str = ""  # before `form`
    suffix: str = ""  # «оглы», or the «младший» of «Буш-младший»


@small_lru_cache
def classify_word(form: str) -> NameComponent:
    """Return the component for the single token `form`, with every class that it may have."""
    norm = normalize_word(form)
    prefix, _, last_segment = norm.rpartition("-")
    if prefix and last_segment in load_word_set("patronymic_markers"):
        return NameComponent(ComponentClass.PATRONYMIC, form[: len(prefix)], suffix=f"-{last_segment}")
    if is_fused_patronymic(norm):
        return NameComponent(ComponentClass.PATRONYMIC, form)
    if prefix and (last_segment == "мл" or last_segment.startswith(("младш", "старш"))):
        generation = "младший" if last_segment.startswith("м") else "старший"
        return classify_word(form[: len(prefix)])._replace(suffix=generation)
    analyses_by_role = analyze_name_word(norm)
    lemmas = {lemma for analyses in analyses_by_role.values() for _, lemma, _ in analyses[:1]}
    epithets = {load_word_labels("epithets").get(lemma, "") for lemma in lemmas}
    if ordinals := [int(epithet) for epithet in epithets if epithet.isdigit()]:
        return NameComponent(ComponentClass.NUMERAL, _ROMAN_NUMERALS[min(ordinals) - 1])
    syllables = load_word_set("asian_syllables")
    is_patronymic = (PATRONYMIC, MALE) in analyses_by_role or (PATRONYMIC, FEMALE) in analyses_by_role
    first_names = [lemma for gender in (MALE, FEMALE) for _, lemma, _ in analyses_by_role.get((FIRST, gender), ())[:1]]
    is_syllable = not lemmas.isdisjoint(syllables) or last_segment in syllables or _is_chinese_given_name(norm)
    class_matches = {
        ComponentClass.WORD: True,
        ComponentClass.PATRONYMIC: is_patronymic and is_plausible_patronymic(norm),
        ComponentClass.PATRONYMIC_SUFFIX: is_patronymic,
        ComponentClass.TAKES_PATRONYMIC: lemmas.isdisjoint(load_word_set("balkan_names")),
        ComponentClass.EPITHET: "byname" in epithets,
        ComponentClass.FIRST_NAME: any(is_first_name(get_russian_first_name(lemma)) for lemma in first_names),
        ComponentClass.ASIAN_SURNAME: norm in load_word_set("asian_surnames") or ("ким" in lemmas and len(norm) < 6),
        ComponentClass.ASIAN_SYLLABLE: is_syllable,
    }
    return NameComponent("".join(code for code, is_match in class_matches.items() if is_match), form)


def _is_chinese_given_name(norm: str) -> bool:
    return len(norm) < 14 and _CHINESE_SYLLABLES.fullmatch(norm) is not None and not _is_dictionary_first_name(norm)


def _is_dictionary_first_name(norm: str) -> bool:
    lexeme = get_lexeme(norm)
    return lexeme.in_vocabulary and len(norm) > 3 and "Name" in lexeme.tag


def normalize_initial(initial: str, name_word: str) -> str:
    """Return `initial` with its Latin homoglyphs converted to Cyrillic if `name_word` is Cyrillic."""
    return replace_latin_homoglyphs(initial) if is_cyrillic(name_word) else initial
