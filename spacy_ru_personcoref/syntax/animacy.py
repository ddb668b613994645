"""Detect an inanimate «он» or «она» by its predicate: «он оказался бракованным», «её издали»."""

from ..data import load_word_labels, load_word_set
from ..morphology.pronouns import load_pronouns
from ..text.lexemes import ACC, NOM, is_adjective
from ..text.tokens import Tokens
from .agreement import is_predicate
from .clauses import find_governing_verb
from .pronoun_case import is_non_possessive

_MAX_PREDICATE_DISTANCE = 4


def is_inanimate_pronoun(tokens: Tokens, index: int) -> bool:
    """Return True if the pronoun at `index` is the subject or object of a predicate that selects for inanimates."""
    pronoun = load_pronouns()[tokens.norms[index]]
    if NOM in pronoun.cases:
        return _is_inanimate_subject(tokens, index)
    verb = find_governing_verb(tokens, index) if ACC in pronoun.cases else None
    if verb is None or _get_inanimate_role(tokens, verb) != "object" or "PREP" in tokens.get_lexeme(index - 1).tag:
        return False
    return is_non_possessive(tokens, index)


def _is_inanimate_subject(tokens: Tokens, pronoun_index: int) -> bool:
    is_after_copula = False
    for index in range(pronoun_index + 1, pronoun_index + 1 + _MAX_PREDICATE_DISTANCE):
        lexeme = tokens.get_lexeme(index)
        if lexeme.lemma in load_word_set("copulas"):
            is_after_copula = True
        elif "ADJS" in lexeme.tag or (is_after_copula and is_adjective(lexeme.tag)):
            role = _get_inanimate_role(tokens, index)
            return role in ("quality", "object") and "anim" not in tokens.get_lexeme(index + 1).tag
        elif is_predicate(lexeme.tag):
            return _get_inanimate_role(tokens, index) == ("object" if "pssv" in lexeme.tag else "subject")
        elif lexeme.tag.isdisjoint(("ADVB", "PRCL")):
            break
    return False


def _get_inanimate_role(tokens: Tokens, index: int) -> str | None:
    """Return the label of the token at `index` in data/lexicons/inanimate_predicates.txt.

    A participle's lemma is its verb, so it is also looked up in its masculine form: «сломанный».
    """
    roles, lexeme = load_word_labels("inanimate_predicates"), tokens.get_lexeme(index)
    return roles.get(lexeme.lemma) or (roles.get(tokens.norms[index][:-2] + "ый") if "PRTF" in lexeme.tag else None)
