"""Inflect common nouns and adjectives with pymorphy3."""

from ..caching import small_lru_cache
from ..text.lexemes import CASES, MAX_WORD_LENGTH, PROPER_GRAMMEMES, Tag, get_person_noun_tags, is_adjective, parse_tag
from ..text.morph_analyzer import get_morph_analyzer, is_in_dictionary
from ..text.normalization import normalize_word


@small_lru_cache
def inflect_to_nominative(norm: str, case: int, *, prefer_adjective: bool = False) -> str:
    """Return the nominative singular of a person noun or its modifier, or `norm` if it has no analysis in `case`.

    Each component of a hyphenated compound that is a person noun is inflected.

    prefer_adjective: Analyze a word that is both a noun and an adjective as the adjective.
    """
    if "-" in norm and not is_in_dictionary(norm):
        *prefixes, head = norm.split("-")
        prefixes = [
            inflect_to_nominative(prefix, case) if get_person_noun_tags(prefix) else prefix for prefix in prefixes
        ]
        return "-".join([*prefixes, inflect_to_nominative(head, case, prefer_adjective=prefer_adjective)])
    parses_by_tag: dict = {}
    for parse in get_morph_analyzer().parse(norm[-MAX_WORD_LENGTH:]):
        if CASES[case] in (tag := parse_tag(str(parse.tag))) and tag.isdisjoint(PROPER_GRAMMEMES):
            parses_by_tag.setdefault(tag, parse)
    if not parses_by_tag:
        return norm

    def rank_tag(tag: Tag) -> tuple[bool, ...]:
        return "sing" in tag, "neut" not in tag, is_adjective(tag) == prefer_adjective, "anim" in tag

    best_tag = max(parses_by_tag, key=rank_tag)
    inflected = None if {"nomn", "sing"} <= best_tag else parses_by_tag[best_tag].inflect({"nomn", "sing"})
    return inflected.word if inflected else norm


def decline_common_noun(lemma: str, case: int) -> str | None:
    """Return the normalized singular of `lemma` in `case`, or None if the dictionary has no such declinable noun."""
    for parse in get_morph_analyzer().parse(lemma) if is_in_dictionary(lemma) else ():
        tag = parse_tag(str(parse.tag))
        if {"NOUN", "nomn", "sing"} <= tag and tag.isdisjoint((*PROPER_GRAMMEMES, "Fixd")):
            inflected = parse.inflect({CASES[case], "sing"})
            return normalize_word(inflected.word) if inflected else None
    return None
