"""Decide whether a source is a character without a name or a person noun: «спросил один», «сказала ворона»."""

from ..data import load_word_set
from ..morphology.pronouns import ME, get_pronoun_label, load_pronouns
from ..syntax.agreement import is_modifier_of_next
from ..syntax.appositions import is_person_token
from ..syntax.clauses import NamesByToken, is_governed_by_preposition
from ..text.clause_patterns import parse_lowercase_inverted_clause
from ..text.lexemes import Probability, is_adjective
from ..text.tokens import Tokens
from ..text.turns import get_speech_verb_type, is_addressed
from .utterance import Utterance

_INDEFINITE_LEMMAS = ("один", "другой", "кто-то", "некто", "первый", "второй", "третий", "четвертый")
_AGREEMENT_GRAMMEMES = frozenset(["masc", "femn", "neut", "sing", "plur"])
_SPEECH_NOUN_LEXICONS = ("speech_nouns", "inscriptions", "written_work_nouns", "expression_nouns")
_MAX_VERB_DISTANCE, _MAX_GROUP_DISTANCE = 3, 150  # tokens


def is_animate(tokens: Tokens, names: NamesByToken, index: int) -> bool:
    """Return True if the token at `index` denotes a person, including the narrator, or a creature."""
    return (
        is_person_token(tokens, names, index)
        or get_pronoun_label(tokens.norms[index]) == ME
        or _is_creature(tokens, index)
    )


def _is_creature(tokens: Tokens, index: int) -> bool:
    lexeme = tokens.get_lexeme(index)
    return any(lexeme.lemma in load_word_set(lexicon) for lexicon in ("not_persons", "talking_devices")) or (
        "NOUN" in lexeme.tag and lexeme.in_vocabulary and lexeme.morph.get_probability("anim") > Probability.HALF
    )


def _is_indefinite(tokens: Tokens, index: int) -> bool:
    """Return True for a word that picks someone from an unnamed group: «один», «другая», «второй», «кто-то»."""
    return tokens.get_lexeme(index).lemma in _INDEFINITE_LEMMAS or tokens.norms[index] in _INDEFINITE_LEMMAS


def is_group_member(tokens: Tokens, index: int) -> bool:
    """Return True for an indefinite word, or a noun whose plural was a subject just before: «Пираты… Пират встал»."""
    if _is_indefinite(tokens, index):
        return True
    lemma = tokens.get_lexeme(index).lemma
    preceding = map(tokens.get_lexeme, range(max(0, index - _MAX_GROUP_DISTANCE), index))
    return any(lexeme.lemma == lemma and {"NOUN", "nomn", "plur"} <= lexeme.tag for lexeme in preceding)


def find_nounless_subject(tokens: Tokens, verb: int, clause: range) -> int | None:
    """Return an adjective or an indefinite word next to `verb` that is its subject: «худощавый вытер лоб», or None."""
    features = tokens.get_lexeme(verb).tag & _AGREEMENT_GRAMMEMES
    if "neut" in features:
        return None
    following = range(verb + 1, min(clause.stop, verb + 1 + _MAX_VERB_DISTANCE))
    preceding = range(max(clause.start, verb - _MAX_VERB_DISTANCE), verb)
    for index in (*following, *preceding):
        tags = [tag for tag in tokens.get_lexeme(index).morph.tags if "nomn" in tag and features <= tag]
        is_head = not is_modifier_of_next(tokens, index) and not is_governed_by_preposition(tokens, index)
        is_adjacent = all(norm.isalpha() for norm in tokens.norms[min(index, verb) : max(index, verb)])
        if tags and is_head and is_adjacent:
            is_substantivized = is_adjective(tags[0]) and "Apro" not in tags[0]
            if is_substantivized or _is_indefinite(tokens, index):
                return index
    return None


def has_character_source(tokens: Tokens, names: NamesByToken, utterance: Utterance) -> bool:
    """Return True if the source of direct speech is a character, whatever its other mentions denote.

    That is a creature, an adjective, an indefinite word, an inanimate noun that addresses someone, or in dialogue
    a pronoun.
    """
    source, turn = utterance.source, utterance.turn
    if source is None or turn.kind != "direct":
        return False
    lexeme = tokens.get_lexeme(source)
    if is_person_token(tokens, names, source) or tokens.norms[source] in load_pronouns():
        return turn.is_dialogue and not utterance.has_implied_source
    if _is_creature(tokens, source) or _is_indefinite(tokens, source) or is_adjective(lexeme.tag):
        return "sing" in lexeme.tag or turn.is_dialogue
    is_speech_noun = any(lexeme.lemma in load_word_set(lexicon) for lexicon in _SPEECH_NOUN_LEXICONS)
    if is_speech_noun or not (turn.is_dialogue or (tokens.forms[source].islower() and is_addressed(tokens, turn))):
        return False
    return any(is_speaking_subject(tokens, clause, source) for clause in turn.reporting_clauses if source in clause)


def is_speaking_subject(tokens: Tokens, clause: range, subject: int) -> bool:
    """Return True if `subject` has a speech verb, or follows an intransitive verb: «…, — засвистел чайник»."""
    inverted = parse_lowercase_inverted_clause(tokens, clause)
    nearby = range(max(clause.start, subject - _MAX_VERB_DISTANCE), min(clause.stop, subject + 1 + _MAX_VERB_DISTANCE))
    verbs = [index for index in nearby if get_speech_verb_type(tokens, index)]
    if inverted and "intr" in tokens.get_lexeme(inverted.verb).tag:  # after a transitive verb, it may be the object
        verbs.append(inverted.verb)
    return any(
        tokens.get_lexeme(verb).lemma not in load_word_set("sound_verbs")
        and get_speech_verb_type(tokens, verb) != "thinks"
        for verb in verbs
    )
