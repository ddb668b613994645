"""The gender, number and animacy that a noun or pronoun implies for its referent."""

from typing import NamedTuple

from ..caching import medium_lru_cache
from ..text.lexemes import Probability, get_lexeme, get_person_noun_tags
from ..types import MentionKind
from .person_nouns import get_noun_gender
from .pronouns import WE, load_pronouns


class Referent(NamedTuple):
    """The features of a referent that follow from the head word of a mention."""

    kind: MentionKind
    gender: str | None  # natural gender, for a person
    is_plural: bool
    is_person: bool | None  # None for a pronoun, which may refer to anything
    pronoun_label: str | None = None  # a label of data/lexicons/pronouns.txt
    noun_lemma: str | None = None  # the lemma of a person noun


@medium_lru_cache
def get_referent_features(norm: str) -> Referent:
    """Return the features of the referent of a normalized noun or pronoun."""
    if pronoun := load_pronouns().get(norm):
        return Referent("pronoun", pronoun.gender, pronoun.is_plural and pronoun.label != WE, None, pronoun.label)
    lexeme = get_lexeme(norm)
    if "NPRO" in lexeme.tag or "Apro" in lexeme.tag:
        return Referent("pronoun", None, False, None)
    person_tags = get_person_noun_tags(norm) if lexeme.morph.common_probability > Probability.HALF else ()
    is_plural = all("plur" in tag for tag in person_tags or lexeme.morph.tags)
    if not person_tags:
        return Referent("noun", None, is_plural, False)
    return Referent("noun", None if is_plural else get_noun_gender(norm), is_plural, True, None, lexeme.lemma)
