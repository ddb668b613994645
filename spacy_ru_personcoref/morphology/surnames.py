"""Masculine and feminine forms of surnames. Arguments are normalized nominatives unless stated otherwise.

A family key is one spelling for both forms of a surname. There are two, because each is stored and so is fixed:

- The masculine key is hashed in the bundled name lexicon, and is used to compare names.
- The feminine key indexes the tables of an anonymization key.

Neither can be derived from the other: the feminine key merges «Толстой», «Толстый» and «Толстая», and the masculine
key keeps them apart.
"""

import re

from ..caching import medium_lru_cache, small_lru_cache
from ..text.morph_analyzer import is_in_dictionary
from ..text.normalization import normalize_word

_POSSESSIVE_ENDING = re.compile(".(ов|ев|ин|ын)$")
_ADJECTIVAL_ENDING = re.compile("(?<=...)([кхжшчщ]и|ы|о)й$")
_SURNAME_SUFFIX = re.compile("..((ов|ев|ин|ын)а?|[сц]к(ий|ой|ая)|[еи]нко|[уюч]к|дзе|швили|[яа]н|ич|[иы]х)$")
_FEMININE_ENDING = re.compile("(?<=.[ое]в|.[иы]н)а$|(?<=..)[ая]я$")


def get_feminine_form(surname: str) -> str:
    """Return the feminine form of a masculine surname, which may be the same: «иванова», «толстая», «шевченко»."""
    if _POSSESSIVE_ENDING.search(surname):
        return surname + "а"
    return _ADJECTIVAL_ENDING.sub(lambda match: match[1][:-1] + "ая", surname)


def get_masculine_forms(surname: str) -> list[str]:
    """Return the possible masculine forms of a feminine surname, or an empty list if it has no feminine ending."""
    ending = _FEMININE_ENDING.search(surname)
    if ending is None:
        return []
    stem = surname[: ending.start()]
    return [stem] if ending[0] == "а" else [stem + "ий", stem + "ый", stem + "ой"]


def get_masculine_family_key(surname: str) -> str:
    """Return the masculine form of a Cyrillic or romanized surname if it is unambiguous, and else `surname`.

    The endings -ской and -цкой become -ский and -цкий, because the feminine form does not distinguish them.
    """
    if surname.endswith(("ova", "eva", "ina")):
        return surname[:-1]
    if surname.endswith(("ской", "цкой", "ская", "цкая")):
        return surname[:-2] + "ий"
    forms = get_masculine_forms(surname)
    return forms[0] if len(forms) == 1 else surname


@medium_lru_cache
def get_feminine_family_key(surname: str) -> str:
    """Return the normalized feminine form of each hyphenated component of a surname, which need not be normalized."""
    return "-".join(map(get_feminine_form, normalize_word(surname).split("-")))


def is_masculine_only_surname(surname: str) -> bool:
    """Return True if a woman is unlikely to have this form: «иванов» and «вишневский», but not «мартин» or «цой»."""
    return get_feminine_form(surname) != surname and surname.endswith(("ов", "ев", "ий"))


@small_lru_cache
def has_stressed_ending(stem: str) -> bool:
    """Return True if the dictionary has the adjectival `stem` with -ой and not with -ий: «трубецк», «заводск»."""
    return is_in_dictionary(stem + "ой") and not is_in_dictionary(stem + "ий")


def has_surname_suffix(lemma: str) -> bool:
    """Return True if `lemma` ends with a productive surname suffix, such as -ов, -ский, -енко or -дзе."""
    return _SURNAME_SUFFIX.search(lemma) is not None
