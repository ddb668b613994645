"""Sentences with a null subject: whose subject it is in narration, and what its gender tells in speech."""

from collections.abc import Iterator
from itertools import compress, pairwise, starmap, takewhile
from typing import NamedTuple

from ..data import load_word_set
from ..text.lexemes import ACC, NOM, Tag
from ..text.tokens import Tokens
from .agreement import get_subject_gender, is_third_singular_predicate
from .clauses import NamesByToken, find_clause_subject, is_finite_predicate, is_governed_by_preposition

_MAX_SENTENCE_TOKENS = 7
_AGREEMENT_GRAMMEMES = frozenset(["masc", "femn", "neut", "sing", "plur", "past", "3per"])


class NullSubject(NamedTuple):
    """Token indexes."""

    verb: int
    antecedent: int  # the last overt subject


def find_null_subjects(tokens: Tokens, names: NamesByToken) -> Iterator[NullSubject]:
    """Yield each main verb that has no subject and agrees with the main verb of the previous sentence."""
    antecedent, previous_tag = None, frozenset[str]()
    for sentence, verb in iter_first_predicates(tokens, names):
        tag = frozenset() if verb is None else tokens.get_lexeme(verb).tag & _AGREEMENT_GRAMMEMES
        if verb is not None and has_null_subject(tokens, sentence, verb, names):
            antecedent = antecedent if tag == previous_tag else None
            if antecedent is not None:
                yield NullSubject(verb, antecedent)
        else:
            antecedent = None if verb is None else find_clause_subject(tokens, verb, names)
        previous_tag = tag


def iter_first_predicates(tokens: Tokens, names: NamesByToken) -> Iterator[tuple[range, int | None]]:
    """Yield each sentence, and the index of its first predicate, if it has one."""
    for sentence in starmap(range, pairwise([*compress(range(len(tokens)), tokens.is_sent_start), len(tokens)])):
        yield (
            sentence,
            next((index for index in sentence if index not in names and is_finite_predicate(tokens, index)), None),
        )


def has_null_subject(tokens: Tokens, sentence: range, verb: int, names: NamesByToken) -> bool:
    """Return True if `verb`, the first predicate of `sentence`, is in the third person singular and has no subject."""
    lexeme = tokens.get_lexeme(verb)
    if "VERB" not in lexeme.tag or not is_third_singular_predicate(lexeme.tag) or lexeme.lemma == "быть":
        return False
    before = range(sentence.start, verb)
    if any(index in names or _can_be_subject(tokens, index) or not tokens.norms[index].isalpha() for index in before):
        return False
    if any(tokens.norms[index] in (*load_word_set("subordinators"), "как", "тот", "та") for index in before):
        return False
    previous = verb - 1 - (tokens.get_norm(verb - 1) == "не")
    if previous in before and NOM in tokens.get_lexeme(previous).morph.adjective_cases:
        return False  # «тот ответил», «каждый знает»
    clause = takewhile(lambda index: tokens.norms[index].isalnum(), range(verb + 1, sentence.stop))
    if any(_can_be_inverted_subject(tokens, index, lexeme.tag, names) for index in clause):
        return False
    subject = find_clause_subject(tokens, verb, names)
    return subject is None or ("tran" in lexeme.tag and ACC in tokens.get_lexeme(subject).morph.noun_cases)


def _can_be_inverted_subject(tokens: Tokens, index: int, verb_tag: Tag, names: NamesByToken) -> bool:
    """Return True for a word in the nominative or of unknown case, unless it may be a transitive verb's object."""
    lexeme = tokens.get_lexeme(index)
    if is_governed_by_preposition(tokens, index):
        return False
    if index in names:
        return names[index].mention.case in (NOM, None)
    is_object = "tran" in verb_tag and ACC in lexeme.morph.noun_cases
    return not lexeme.in_vocabulary or (_can_be_subject(tokens, index) and not is_object)


def infer_participant_genders(tokens: Tokens, speech: range, names: NamesByToken) -> tuple[str | None, str | None]:
    """Return the genders of the speaker and the addressee of `speech`, each None if unknown.

    The null subject of a short statement is taken to be the speaker, and that of a short question the addressee.
    """
    speaker_gender = addressee_gender = None
    for sentence in _iter_short_sentences(tokens, speech):
        if any(index in names or _can_be_subject(tokens, index) for index in sentence):
            continue
        predicates = (tokens.get_lexeme(index) for index in sentence if is_finite_predicate(tokens, index))
        gender = next(
            (get_subject_gender(predicate.tag) for predicate in predicates if predicate.lemma != "быть"), None
        )
        if "?" in tokens.norms[sentence.start : sentence.stop]:
            addressee_gender = addressee_gender or gender
        else:
            speaker_gender = speaker_gender or gender
    return speaker_gender, addressee_gender


def _iter_short_sentences(tokens: Tokens, span: range) -> Iterator[range]:
    starts = [span.start, *(index for index in span[1:] if tokens.is_sent_start[index])]
    sentences = map(range, starts, [*starts[1:], span.stop], strict=True)
    return (sentence for sentence in sentences if len(sentence) <= _MAX_SENTENCE_TOKENS)


def _can_be_subject(tokens: Tokens, index: int) -> bool:
    lexeme = tokens.get_lexeme(index)
    return NOM in lexeme.morph.noun_cases or {"NPRO", "nomn"} <= lexeme.tag
