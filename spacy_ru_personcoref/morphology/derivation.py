"""Derive words from a name, and invert that: «Петрович», «Машина сумка», «петровский», «ельцинизм»."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..caching import small_lru_cache
from ..text.lexemes import INS
from ..text.normalization import normalize_word
from ..types import FEMALE, FIRST, LAST, MALE
from .declension import decline_name_part

# The kinds of derived word: possessive adjective, relational adjective and noun.
POSSESSIVE, RELATIONAL, NOUN = "possessive", "relative", "noun"
# The groups are the base and the ending. The ending carries over to the same kind of word from another name.
_PATTERNS_BY_KIND = {
    POSSESSIVE: re.compile("(.{2,}(?:ин|ын|ов|ев))(|[аоыуе]|ой|ою|ого|ому|ым|ом|ых|ыми)"),
    RELATIONAL: re.compile("(.{3,}[сц]к)(и|ий|ая|ое|ие|ой|ою|ую|ого|ому|им|ом|их|ими)"),
    NOUN: re.compile("(.{4,}?)((?:щин|изм|истк?|ец|ц)(?:|[аыуеи]|[оеа]м|ой|[ое]в|ами|ах))"),
}
_POSSESSIVE_SUFFIX = re.compile("(ов|ев|ин|ын)$")
_IRREGULAR_PATRONYMICS = {"Яков": ("Яковлевич", "Яковлевна")}
_END_STRESSED_NAMES = frozenset(["Илья", "Кузьма", "Косьма", "Лука", "Фома"])  # they take -инична


class Derivation(NamedTuple):
    """How a word is formed from a name."""

    kind: str  # POSSESSIVE, RELATIONAL or NOUN
    ending: str


def derive_word(name: str, part: str, derivation: Derivation) -> str:
    """Return the word that `derivation` forms from a first name or a masculine surname in the nominative."""
    return _build_base(name, part, derivation.kind) + derivation.ending


@small_lru_cache
def _build_base(name: str, part: str, kind: str) -> str:
    if kind == NOUN:
        return re.sub("([аяо]|[иоы]й)$", "", name)
    if part == LAST and name.endswith(("ский", "цкий", "ской", "цкой")):
        return name[:-2]
    return _build_possessive(name, part) + ("ск" if kind == RELATIONAL else "")


def _build_possessive(name: str, part: str) -> str:
    if part == LAST and _POSSESSIVE_SUFFIX.search(name):
        return name
    if name.endswith(("а", "я")):
        return name[:-1] + ("ын" if name.endswith("ца") else "ин")
    instrumental = decline_name_part(name, part, MALE, INS)
    return instrumental[:-1] + "в" if instrumental.endswith(("ом", "ем")) else re.sub("(о|[иоы]й)$", "", name) + "ов"


def find_source_names(
    norm: str, is_candidate: Callable[[str, str], bool] = lambda name, part: True
) -> Iterator[tuple[str, str, Derivation]]:
    """Yield each normalized name from which the word `norm` can be derived, with its name part and the derivation.

    is_candidate: Filters the names and their parts before they are declined, which is the slow step.
    """
    for kind, pattern in _PATTERNS_BY_KIND.items():
        if match := pattern.fullmatch(norm):
            base, ending = match.groups()
            possessive = base.removesuffix("ск")
            stem = _POSSESSIVE_SUFFIX.sub("", possessive)
            with_fleeting_vowel = stem[:-1] + "е" + stem[-1:]
            candidates = [possessive, base + "ий", base + "ой", with_fleeting_vowel]
            candidates += [stem + lemma_ending for lemma_ending in ("", "а", "я", "й", "ь", "о", "ий", "ой")]
            for name in dict.fromkeys(candidates):
                for part in (FIRST, LAST):
                    if (
                        len(name) > 2
                        and is_candidate(name, part)
                        and normalize_word(_build_base(name, part, kind)) == base
                    ):
                        yield name, part, Derivation(kind, ending)


@small_lru_cache
def derive_patronymic(father_name: str, gender: str) -> str:
    """Return the patronymic of a child of `gender`, given the father's capitalized first name."""
    if father_name in _IRREGULAR_PATRONYMICS:
        male_form, female_form = _IRREGULAR_PATRONYMICS[father_name]
        return female_form if gender == FEMALE else male_form
    if father_name.endswith(("а", "я")):
        female_suffix = "инична" if father_name in _END_STRESSED_NAMES else "ична"
        return father_name[:-1] + (female_suffix if gender == FEMALE else "ич")
    stem = "Михайлов" if father_name == "Михаил" else _build_possessive(father_name, FIRST)
    stem = re.sub("(?i)(?<=[аеиоуэюя][^аеиоуэюякхц])иев$|(?<=нт)иев$", "ьев", stem)  # «Юрьевич», but «Дмитриевич»
    return stem + ("на" if gender == FEMALE else "ич")
