"""Agreement in gender, number, person and case between predicates and subjects, and adjectives and nouns."""

from ..text.lexemes import CASES, Probability, Tag, is_adjective
from ..text.tokens import Tokens
from ..types import FEMALE, MALE

_PREDICATE_PARTS_OF_SPEECH = frozenset(["VERB", "PRTS", "ADJS"])
_AGREEMENT_GRAMMEMES = frozenset([*CASES, "masc", "femn", "neut", "sing", "plur"])
_NON_NAME_SUBJECT_GRAMMEMES = frozenset(["1per", "2per", "impr", "neut"])
_MAX_PREDICATE_DISTANCE = 3


def get_tag_gender(tag: Tag) -> str | None:
    """Return MALE for a masculine tag, FEMALE for a feminine one, and None otherwise."""
    return MALE if "masc" in tag else FEMALE if "femn" in tag else None


def get_opposite_gender(gender: str) -> str:
    """Return FEMALE for MALE, and MALE otherwise."""
    return FEMALE if gender == MALE else MALE


def is_predicate(tag: Tag) -> bool:
    """Return True for a finite verb, short participle or short adjective: «сказал», «назначена», «рад»."""
    return not _PREDICATE_PARTS_OF_SPEECH.isdisjoint(tag)


def is_third_singular_predicate(tag: Tag) -> bool:
    """Return True if one name can be the subject: «сказал» and «говорит», but not «говорю», «сказали» or «стало»."""
    return is_predicate(tag) and "sing" in tag and _NON_NAME_SUBJECT_GRAMMEMES.isdisjoint(tag)


def get_subject_gender(tag: Tag) -> str | None:
    """Return the gender that a predicate requires of its subject, or None if it requires none or is no predicate."""
    return get_tag_gender(tag) if is_predicate(tag) else None


def infer_gender_from_predicate(tokens: Tokens, pronoun_index: int) -> str | None:
    """Return the gender of the predicate that follows a subject pronoun, if any: «я ждала», «ты не виноват»."""
    for index in range(pronoun_index + 1, pronoun_index + 1 + _MAX_PREDICATE_DISTANCE):
        lexeme = tokens.get_lexeme(index)
        if lexeme.in_vocabulary and is_predicate(lexeme.tag) and lexeme.morph.common_probability > Probability.HALF:
            return get_subject_gender(lexeme.tag)
        if lexeme.tag.isdisjoint(("PRCL", "ADVB", "NPRO")) or "nomn" in lexeme.tag:
            break
    return None


def _is_in_agreement(adjective_tag: Tag, noun_tag: Tag) -> bool:
    """Return True if the tags agree in case and number, and in the singular also in gender."""
    required = adjective_tag & _AGREEMENT_GRAMMEMES
    return required <= noun_tag or ("ms-f" in noun_tag and required - {"masc", "femn"} <= noun_tag)


def is_modifier_of_next(tokens: Tokens, index: int) -> bool:
    """Return True for an adjective that agrees with the next noun: «военного ведомства», but not «ведущий ток-шоу»."""
    return are_in_agreement(tokens, index, index + 1)


def are_in_agreement(tokens: Tokens, adjective: int, noun: int) -> bool:
    """Return True if the token at `adjective` has an adjectival analysis that agrees with the token at `noun`."""
    adjective_tags = filter(is_adjective, tokens.get_lexeme(adjective).morph.tags)
    noun_tags = [tag for tag in tokens.get_lexeme(noun).morph.tags if "NOUN" in tag]
    return any(_is_in_agreement(adjective_tag, noun_tag) for adjective_tag in adjective_tags for noun_tag in noun_tags)
