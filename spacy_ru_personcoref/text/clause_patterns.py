"""Find the verb and the subject of a clause of narration by word order alone, before names are recognized."""

from collections.abc import Iterator
from typing import NamedTuple

from ..data import load_word_set
from .lexemes import NOM, Tag, is_adjective
from .tokens import DASHES, SENTENCE_ENDS, Tokens
from .turns import get_speech_verb_type

_MAX_OPENING_PHRASE_TOKENS = 24
_MAX_SUBJECT_DISTANCE = 5  # tokens after the verb
_PHRASE_TERMINATORS = SENTENCE_ENDS | DASHES | {":", ";"}
_COMPARATIVE_CONJUNCTIONS = ("будто", "словно")  # usually open a phrase without a finite verb: «словно эхо»
_GENDERS = frozenset(["masc", "femn", "neut"])


class NarrativeClause(NamedTuple):
    """The token indexes of a reporting verb and of the first word of its subject."""

    verb: int
    subject: int


def parse_inverted_clause(tokens: Tokens, span: range) -> NarrativeClause | None:
    """Return the main verb of `span` and its subject, or None unless it is a narrative verb that precedes the subject.

    Adverbial phrases and subordinate clauses may come first: «когда все ушли, устало сказал он».
    """
    for verb in _find_main_verbs(tokens, span):
        tag = tokens.get_lexeme(verb).tag
        is_narrative = "past" in tag or {"pres", "3per"} <= tag
        if is_narrative and (subject := _find_postposed_subject(tokens, verb, span.stop)) is not None:
            return NarrativeClause(verb, subject)
        if get_speech_verb_type(tokens, verb) or not _is_comparison(tokens, range(span.start, verb)):
            break
    return None


def parse_lowercase_inverted_clause(tokens: Tokens, span: range) -> NarrativeClause | None:
    """Return the inverted clause in `span` if it starts in lower case, so continues the speech's sentence, or None."""
    return parse_inverted_clause(tokens, span) if tokens.forms[span.start].islower() else None


def parse_action_clause(tokens: Tokens, span: range) -> NarrativeClause | None:
    """Return the main verb of `span` and its subject, or None unless a name, «он» or «она» precedes a past tense.

    For example: «Вера встала», «не глядя на мужа, она отвернулась».
    """
    verb = next(_find_main_verbs(tokens, span), None)
    if verb is None or not {"past", "sing"} <= tokens.get_lexeme(verb).tag:
        return None
    subject = verb - 1
    while subject > span.start and not tokens.get_lexeme(subject).tag.isdisjoint(("ADVB", "PRCL")):
        subject -= 1
    lexeme = tokens.get_lexeme(subject)
    is_name = tokens.get_form(subject).istitle() and (
        not lexeme.in_vocabulary or (NOM in lexeme.morph.noun_cases and any("anim" in tag for tag in lexeme.morph.tags))
    )
    return NarrativeClause(verb, subject) if subject in span and (is_name or lexeme.lemma in ("он", "она")) else None


def _find_main_verbs(tokens: Tokens, span: range) -> Iterator[int]:
    """Yield the finite verbs at the start of `span`, outside subordinate clauses, up to a second-person form."""
    subordinator: int | None = None
    for index in span[:_MAX_OPENING_PHRASE_TOKENS]:
        lexeme = tokens.get_lexeme(index)
        if tokens.norms[index] in _PHRASE_TERMINATORS or "2per" in lexeme.tag:
            return
        if index == span.start or tokens.norms[index - 1] == ",":
            subordinator = index if _starts_subordinate_clause(tokens, index) else None
        is_verb = "VERB" in lexeme.tag and lexeme.in_vocabulary
        if is_verb and (subordinator is None or _follows_adverbial(tokens, span, subordinator, index)):
            yield index


def _follows_adverbial(tokens: Tokens, span: range, subordinator: int, verb: int) -> bool:
    """Return True if `subordinator` only opens an adverbial of a speech verb: «что есть силы крикнул Глеб.»."""
    return (
        subordinator == span.start
        and tokens.forms[subordinator].islower()
        and (verb > subordinator + 1 or tokens.norms[subordinator] == "это")
        and get_speech_verb_type(tokens, verb) is not None
        and tokens.get_form(verb + 1).istitle()
        and tokens.get_norm(verb + 2) == "."
    )


def parse_speech_tag(tokens: Tokens, span: range) -> NarrativeClause | None:
    """Return the inverted clause in `span` if its verb is a speech verb, and else None."""
    clause = parse_inverted_clause(tokens, span)
    return clause if clause and get_speech_verb_type(tokens, clause.verb) else None


def _starts_subordinate_clause(tokens: Tokens, index: int) -> bool:
    """Return True for «когда…» and «о котором…», but not for «словно эхо» and «в который раз»."""
    if not {"раз", "разом"}.isdisjoint(tokens.norms[index + 1 : index + 3]):
        return False
    if "PREP" in tokens.get_lexeme(index).tag:
        return tokens.get_lexeme(index + 1).lemma in ("который", "что", "кто")
    return (
        tokens.norms[index] in load_word_set("subordinators") and tokens.norms[index] not in _COMPARATIVE_CONJUNCTIONS
    )


def _is_comparison(tokens: Tokens, span: range) -> bool:
    """Return True if `span` has a comparative conjunction, so that a verb after it may not be the main one."""
    return any(tokens.norms[index] in (*_COMPARATIVE_CONJUNCTIONS, "как", "точно") for index in span)


def _find_postposed_subject(tokens: Tokens, verb: int, stop: int) -> int | None:
    """Return the first nominative after `verb` that agrees with it, or None."""
    verb_tag = tokens.get_lexeme(verb).tag
    for index in range(verb + 1, min(stop, verb + 1 + _MAX_SUBJECT_DISTANCE)):
        lexeme = tokens.get_lexeme(index)
        if not tokens.norms[index][0].isalpha() or (tokens.forms[index].islower() and "VERB" in lexeme.tag):
            return None
        if "PREP" in tokens.get_lexeme(index - 1).tag:
            continue
        if tokens.forms[index].istitle() and (not lexeme.in_vocabulary or NOM in lexeme.morph.noun_cases):
            return index
        is_last_word = not tokens.get_norm(index + 1).isalpha()
        if any(_can_be_subject(tag, verb_tag, is_last_word=is_last_word) for tag in lexeme.morph.tags):
            return index
    return None


def _can_be_subject(tag: Tag, verb_tag: Tag, *, is_last_word: bool) -> bool:
    """Return True for an agreeing nominative. An adjective must be the last word of its phrase: «сказал рыжий»."""
    is_nominal = "NOUN" in tag or "NPRO" in tag or (is_last_word and is_adjective(tag))
    if not is_nominal or "nomn" not in tag or ("plur" in tag) != ("plur" in verb_tag):
        return False
    has_free_gender = tag.isdisjoint(_GENDERS) or ("anim" in tag and "neut" not in verb_tag)  # «сказала врач»
    return has_free_gender or verb_tag & _GENDERS <= tag
