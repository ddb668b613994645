"""Shift «я», «ты» and «вы» to the third person: the case of the replacing name, and the new predicate forms."""

from collections.abc import Iterator

from ..morphology.declension import restore_spelling
from ..morphology.pronouns import ME, load_pronouns
from ..text.lexemes import ACC, GEN, NOM, Tag
from ..text.morph_analyzer import get_morph_analyzer
from ..text.tokens import Tokens
from ..types import FEMALE
from .agreement import is_predicate
from .pronoun_case import PronounUsage, analyze_object, analyze_possessive, find_prepositional_case

_CLAUSE_WINDOW_TOKENS = 12
_COORDINATORS = ("и", "но", "а", "или", "да", ",")


def analyze_deictic_pronoun(tokens: Tokens, index: int) -> PronounUsage | None:
    """Return the usage of the first- or second-person pronoun at `index`.

    RETURNS: None if a name cannot replace the pronoun: «это моё», «вы все», «я, Зуева».
    """
    pronoun = load_pronouns()[tokens.norms[index]]
    if not pronoun.cases:
        return analyze_possessive(tokens, index)
    if pronoun.is_polite and tokens.get_norm(index + 1) in ("все", "оба", "обе", "всех", "всем"):
        return None
    if pronoun.label == ME and tokens.get_norm(index + 1) == "," and tokens.get_form(index + 2).istitle():
        return None
    if (case := find_prepositional_case(tokens, index, pronoun)) is not None:
        return PronounUsage(case)
    return analyze_object(tokens, index) if {GEN, ACC} <= set(pronoun.cases) else PronounUsage(pronoun.cases[0])


def shift_predicates_to_third_person(
    tokens: Tokens, pronoun_index: int, gender: str | None
) -> Iterator[tuple[int, str]]:
    """Yield the index and the third-person singular form of each predicate whose subject is the pronoun.

    gender: The referent's gender, for the predicates of «вы». None gives the masculine.
    """
    pronoun = load_pronouns()[tokens.norms[pronoun_index]]
    if pronoun.cases != (NOM,):
        return
    person, number = "1per" if pronoun.label == ME else "2per", "plur" if pronoun.is_polite else "sing"
    for index in _iter_clause_tokens(tokens, pronoun_index):
        parses = get_morph_analyzer().parse(tokens.norms[index])
        agreeing = next((parse for parse in parses if {person, number, "indc"} <= parse.tag.grammemes), None)
        # Near the pronoun, a less probable verb analysis is accepted: «еду» in «я уже еду» is not the noun «еда».
        if agreeing and (agreeing is parses[0] or abs(index - pronoun_index) <= 2):
            inflected = agreeing.inflect({"3per", "sing"})
        elif (
            number == "plur"
            and "plur" in tokens.get_lexeme(index).tag
            and _can_mark_gender(tokens.get_lexeme(index).tag)
        ):
            inflected = parses[0].inflect({"sing", "femn" if gender == FEMALE else "masc"})
        else:
            continue
        if inflected:
            yield index, restore_spelling(tokens.forms[index], inflected.word)


def _can_mark_gender(tag: Tag) -> bool:
    return is_predicate(tag) and ("past" in tag or "VERB" not in tag)


def _iter_clause_tokens(tokens: Tokens, pronoun_index: int) -> Iterator[int]:
    """Yield up to two token indexes before the pronoun, and those after it until another subject may start."""
    for index in (pronoun_index - 1, pronoun_index - 2):
        if tokens.is_sent_start[index + 1] or not tokens.get_norm(index).isalpha():
            break
        yield index
    for index in range(pronoun_index + 1, min(pronoun_index + _CLAUSE_WINDOW_TOKENS, len(tokens))):
        norm, tag = tokens.norms[index], tokens.get_lexeme(index).tag
        is_subject = "nomn" in tag and ("NPRO" in tag or ("NOUN" in tag and tokens.norms[index - 1] in _COORDINATORS))
        if tokens.is_sent_start[index] or is_subject or not (norm[0].isalnum() or norm == ","):
            return
        if "CONJ" in tag and norm not in _COORDINATORS and tokens.norms[index - 1] == ",":
            return
        yield index
