"""Parse job titles into sets of lemmas, and compare the occupations of two people."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from ..data import load_word_labels, load_word_set, read_data_table
from ..text.lexemes import get_lexeme, get_person_noun_tags
from ..text.normalization import normalize_word
from ..text.phonetic_keys import get_consonant_key

_WORD = re.compile(r"[^\W\d_]{2,}")
_MIN_TOPIC_LENGTH = 3  # characters


class Occupation(NamedTuple):
    """The features of one or more job titles."""

    jobs: frozenset[str] = frozenset()  # person nouns: «министр»
    topics: frozenset[str] = frozenset()  # other common words: «оборона»
    proper_nouns: frozenset[str] = frozenset()  # locations and organizations: «Тверь», «Газпром»
    domains: frozenset[str] = frozenset()  # such as politics or sport
    jurisdictions: frozenset[tuple[str, str]] = frozenset()  # a local office, and the consonant key of its location

    def union(self, other: Occupation) -> Occupation:
        """Return the field-by-field union with `other`."""
        if not any(self) or self == other:
            return other
        return Occupation(*map(frozenset.union, self, other, strict=True))  # type: ignore[arg-type]


@lru_cache(maxsize=50_000)
def parse_occupation(positions: tuple[str, ...]) -> Occupation:
    """Return the combined features of `positions`, which are job titles such as «министр обороны»."""
    occupation = Occupation()
    for position in positions:
        occupation = occupation.union(_parse_position(position))
    return occupation


def _parse_position(position: str) -> Occupation:
    words = _WORD.findall(position[:1].lower() + position[1:])  # a watch-list may capitalize the first word
    lemmas = {word: normalize_word(get_lexeme(normalize_word(word)).lemma) for word in words}
    jobs = frozenset(lemmas[word] for word in words if word.islower() and get_person_noun_tags(normalize_word(word)))
    proper_nouns = frozenset(lemmas[word] for word in words if not word.islower())
    topics = frozenset(lemma for lemma in lemmas.values() if len(lemma) >= _MIN_TOPIC_LENGTH) - jobs - proper_nouns
    topics -= load_word_set("job_title_adjectives") | load_word_set("job_title_stop_words")
    domains = frozenset(filter(None, map(load_word_labels("occupation_domains").get, lemmas.values())))
    # «Московской области» and «Подмосковья» may be one location, so only offices with the same wording are compared.
    office = " ".join(lemma for lemma in lemmas.values() if lemma in load_word_set("local_offices"))
    jurisdictions = frozenset(
        (office, get_consonant_key(noun)) for noun in proper_nouns if jobs & load_word_set("local_offices")
    )
    return Occupation(jobs, topics, proper_nouns, domains, jurisdictions)


@cache
def _load_related_domains() -> frozenset[frozenset[str]]:
    return frozenset(frozenset(row) for row in read_data_table("lexicons/related_occupation_domains.txt"))


def are_domains_unrelated(left: Occupation, right: Occupation) -> bool:
    """Return True if both have domains and none are equal or related, as politics is to business but not to sport."""
    if not left.domains or not right.domains or left.domains & right.domains:
        return False
    related = _load_related_domains()
    return all(frozenset((first, second)) not in related for first in left.domains for second in right.domains)


def _have_different_jurisdictions(left: Occupation, right: Occupation) -> bool:
    """Return True for one local office in different locations, such as the mayors of Tver and of Omsk."""
    offices = {office for office, _ in left.jurisdictions} & {office for office, _ in right.jurisdictions}
    return bool(offices) and left.jurisdictions.isdisjoint(right.jurisdictions)


def is_same_office(left: Occupation, right: Occupation) -> bool:
    """Return True if the two have a job in common, and also a topic or a proper noun: «министр труда»."""
    return bool(left.jobs & right.jobs) and bool(left.topics & right.topics or left.proper_nouns & right.proper_nouns)


def are_occupations_incompatible(left: Occupation, right: Occupation) -> bool:
    """Return True for different jurisdictions, or for different jobs in unrelated domains."""
    if _have_different_jurisdictions(left, right):
        return True
    return are_domains_unrelated(left, right) and left.jobs.isdisjoint(right.jobs)
