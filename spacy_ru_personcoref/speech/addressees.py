"""Find the addressee that a reporting clause names."""

from ..morphology.pronouns import HE_OR_SHE, ME, load_pronouns
from ..syntax.clauses import NamesByToken
from ..syntax.government import get_object_case
from ..text.lexemes import ACC, DAT, GEN, get_person_noun_tags
from ..text.tokens import Tokens
from ..text.turns import get_speech_verb_type

_TURNING_VERB_PREFIXES = ("обрат", "обращ", "оберн", "поверн", "наклон")
_MAX_VERB_DISTANCE = 5  # tokens


def find_addressee(tokens: Tokens, verb_phrase: range, source: int, names: NamesByToken) -> int | None:
    """Return the addressee's head token, or None: «сказал он Анне», «спросила она Пьера», «обращаясь к нему».

    verb_phrase: The tokens to search, starting with the reporting verb.
    source: The speaker's head token, which is never returned.
    """
    for index in verb_phrase[1:]:
        if tokens.is_sent_start[index]:
            break
        case = _get_addressee_case(tokens, names[index].phrase_start if index in names else index, verb_phrase.start)
        if case is not None and (head := _match_person_in_case(tokens, index, case, names)) not in (None, source):
            return head
    return None


def _get_addressee_case(tokens: Tokens, index: int, verb: int) -> int | None:
    """Return the case of an addressee whose phrase starts at `index`, or None if no addressee can start there."""
    previous_norm, lemma = tokens.norms[index - 1], tokens.get_lexeme(verb).lemma
    if previous_norm in ("к", "ко") and tokens.get_lexeme(index - 2).lemma.startswith(_TURNING_VERB_PREFIXES):
        return DAT
    if index - verb > _MAX_VERB_DISTANCE or any(not norm.isalpha() for norm in tokens.norms[verb:index]):
        return None
    follows_preposition = "PREP" in tokens.get_lexeme(index - 1).tag
    if "спр" in lemma[:7]:  # «спросить», «переспросить»
        if previous_norm == "у":
            return GEN
        return None if follows_preposition else ACC
    if previous_norm in ("к", "ко") or not follows_preposition:
        return DAT if get_object_case(tokens.get_lexeme(verb)) == DAT or get_speech_verb_type(tokens, verb) else None
    return None


def _match_person_in_case(tokens: Tokens, index: int, case: int, names: NamesByToken) -> int | None:
    """Return the head of the name, pronoun or singular person noun at `index`, if it is in `case`."""
    if index in names:
        return names[index].name_start if names[index].mention.case == case else None
    if pronoun := load_pronouns().get(tokens.norms[index]):
        return index if case in pronoun.cases and pronoun.label in (*HE_OR_SHE, ME) else None
    is_singular_person = any("sing" in tag for tag in get_person_noun_tags(tokens.norms[index]))
    return index if is_singular_person and case in tokens.get_lexeme(index).morph.noun_cases else None
