"""Find the noun phrase that a possessive pronoun modifies: «большие, тёмные глаза» after «его»."""

from ..morphology.pronouns import is_object_or_possessive, load_pronouns
from ..text.lexemes import CASES, GEN, Lexeme, Probability, is_adjective
from ..text.tokens import QUOTES, Tokens
from .agreement import are_in_agreement, is_predicate
from .clauses import is_finite_predicate, is_governed_by_preposition

VERBAL_PARTS_OF_SPEECH = frozenset(["VERB", "INFN", "GRND", "PRTF", "PRTS"])
_ALL_CASES = frozenset(range(len(CASES)))
_MAX_MODIFIER_TOKENS = 5
_MAX_EXTENDED_MODIFIER_TOKENS = 14
_MAX_COMPLEMENT_TOKENS = 4


def find_possessed_noun(tokens: Tokens, pronoun_index: int) -> int | None:
    """Return the index of the head of the noun phrase that starts directly after `pronoun_index`, or None."""
    return _find_noun_after_adjectives(tokens, pronoun_index) or _find_noun_after_extended_modifiers(
        tokens, pronoun_index
    )


def _find_noun_after_extended_modifiers(tokens: Tokens, pronoun_index: int) -> int | None:
    """Return the first noun that agrees with the first modifier: «его вечно покрытое пылью, не знающее улыбки лицо»."""
    start = pronoun_index + 1
    start += not tokens.get_lexeme(start).tag.isdisjoint(("ADVB", "PRCL"))
    if not is_adjective(tag := tokens.get_lexeme(start).tag) or "Apro" in tag:
        return None
    for index in range(start + 1, min(start + _MAX_EXTENDED_MODIFIER_TOKENS, tokens.get_sentence(pronoun_index).stop)):
        if is_finite_predicate(tokens, index) or not (tokens.norms[index][0].isalnum() or tokens.norms[index] == ","):
            break
        is_noun = "NOUN" in tokens.get_lexeme(index).tag and not is_governed_by_preposition(tokens, index)
        if is_noun and are_in_agreement(tokens, start, index):
            return index
    return None


def _find_noun_after_adjectives(tokens: Tokens, pronoun_index: int) -> int | None:
    allowed_cases = _ALL_CASES
    for index in range(pronoun_index + 1, min(pronoun_index + 2 + _MAX_MODIFIER_TOKENS, len(tokens))):
        norm, lexeme = tokens.norms[index], tokens.get_lexeme(index)
        if tokens.is_sent_start[index] or norm in load_pronouns():
            return None
        following = tokens.get_lexeme(index + 1)
        following_cases = following.morph.noun_cases | following.morph.adjective_cases
        is_modifier = not lexeme.morph.adjective_cases.isdisjoint(following_cases)
        if "NOUN" in lexeme.tag or (not is_modifier and ("LATN" in lexeme.tag or _can_be_noun(lexeme))):
            return index if not allowed_cases.isdisjoint(lexeme.morph.noun_cases or allowed_cases) else None
        if is_adjective(lexeme.tag):
            allowed_cases &= lexeme.morph.adjective_cases
        elif "NUMR" in lexeme.tag or norm[0].isdigit() or norm in QUOTES or norm == "же":
            allowed_cases = _ALL_CASES
        elif not (
            _is_adjective_coordinator(tokens, index)
            or (index == pronoun_index + 1 and "ADVB" in lexeme.tag and is_adjective(following.tag))
        ):
            return None
    return None


def _can_be_noun(lexeme: Lexeme) -> bool:
    return (
        lexeme.morph.get_probability("NOUN") > Probability.LOW
        and VERBAL_PARTS_OF_SPEECH.isdisjoint(lexeme.tag - {"PRTF"})
        and "PREP" not in lexeme.tag
    )


def _is_adjective_coordinator(tokens: Tokens, index: int) -> bool:
    return tokens.norms[index] in ("и", ",") and all(
        is_adjective(tokens.get_lexeme(index + step).tag) for step in (-1, 1)
    )


def find_possessed_phrase_end(tokens: Tokens, noun: int) -> int:
    """Return the index after the noun's conjunct, its genitives («сборник стихов») and any closing quotation mark."""
    noun += 2 * _has_conjunct(tokens, noun)
    end = noun + 1
    for index in range(noun + 1, min(noun + 1 + _MAX_COMPLEMENT_TOKENS, len(tokens))):
        lexeme = tokens.get_lexeme(index)
        if not tokens.forms[index].islower() or tokens.norms[index] in load_pronouns():
            break
        if {"NOUN", "gent"} <= lexeme.tag and "anim" not in tokens.get_lexeme(noun).tag | lexeme.tag:
            end = index + 1
        elif not (is_adjective(lexeme.tag) and GEN in lexeme.morph.adjective_cases):
            break
    has_open_quote = sum(norm in QUOTES for norm in tokens.norms[max(0, noun - 2) : noun]) == 1
    return end + (
        has_open_quote and tokens.get_norm(end) in QUOTES and not is_object_or_possessive(tokens.get_norm(noun - 1))
    )


def _has_conjunct(tokens: Tokens, noun: int) -> bool:
    """Return True for a second possessed noun: «его дом и сад», but not «взял его руку и дверь открылась»."""
    first, second, following = (tokens.get_lexeme(noun + offset) for offset in (0, 2, 3))
    if tokens.get_norm(noun + 1) != "и" or "NOUN" not in second.tag or not tokens.forms[noun + 2].islower():
        return False
    has_own_predicate = is_predicate(following.tag) and not (
        "plur" in following.tag and tokens.get_sentence(noun).start >= noun - 2
    )
    has_own_complement = GEN in following.morph.noun_cases | following.morph.adjective_cases
    is_parallel = ("anim" in first.tag) == ("anim" in second.tag) and bool(
        first.morph.noun_cases & second.morph.noun_cases
    )
    return is_parallel and not has_own_predicate and not has_own_complement
