"""Find the source of a turn of direct speech in its speaker label or its reporting clauses."""

from typing import NamedTuple

from ..data import load_word_set
from ..morphology.pronouns import load_pronouns
from ..syntax.agreement import is_third_singular_predicate
from ..syntax.appositions import find_apposed_name, is_person_token
from ..syntax.clauses import NamesByToken, find_clause_subject, is_finite_predicate
from ..text.clause_patterns import parse_lowercase_inverted_clause
from ..text.lexemes import GEN, INS, NOM
from ..text.normalization import is_latin
from ..text.tokens import DASHES, QUOTES, Tokens
from ..text.turns import Turn, get_speech_verb_type, is_perception_verb
from ..types import MentionRecord
from .addressees import find_addressee
from .characters import find_nounless_subject, is_animate, is_speaking_subject
from .indirect_sources import find_possessor, find_quoted_person, find_speech_noun_author, resolve_expression_noun
from .reported_speech import find_according_to_source
from .utterance import Utterance

_CLAUSE_WINDOW = 25  # tokens of a reporting clause that are searched for its verb, and then for its addressee
_INSCRIPTION_WINDOW = 3  # tokens before the colon


class _ReportingClause(NamedTuple):
    span: range
    verb: int | None
    is_preposed: bool  # it comes before the speech


def annotate_source(tokens: Tokens, utterance: Utterance, names: NamesByToken) -> None:
    """Set the source and the addressee of `utterance`, and the flags that describe its reporting clause."""
    turn = utterance.turn
    if turn.label:
        utterance.source = _find_label_head(tokens, turn.label, names)
        return
    clauses = [
        _parse_clause(tokens, span, is_preposed=span.start < turn.start) for span in turn.reporting_clauses if span
    ]
    # A clause with a speech verb takes priority over one of action, whose subject may be the addressee.
    clauses.sort(key=lambda clause: clause.verb is None or not get_speech_verb_type(tokens, clause.verb))
    for clause in clauses:
        utterance.source = _find_indirect_source(tokens, names, clause)
        if utterance.source is None and clause.verb is not None:
            _annotate_from_verb(tokens, utterance, names, clause.span, clause.verb)
        elif utterance.source is None and clause.is_preposed:
            _annotate_from_introduction(tokens, utterance, names, clause.span)
        if utterance.source is not None or utterance.is_from_document:
            return


def find_named_speaker(tokens: Tokens, turn: Turn, names: NamesByToken) -> MentionRecord | None:
    """Return the name that is the source of `turn`, or None if the source is absent, a pronoun or a noun."""
    utterance = Utterance(turn)
    annotate_source(tokens, utterance, names)
    return names[utterance.source].mention if utterance.source in names else None


def _find_label_head(tokens: Tokens, label: range, names: NamesByToken) -> int:
    """Return the head token of a speaker label: its name, or else its first token.

    In «Оля (работа)» the name is shared with another sender, so the head is the word in the parenthesis.
    """
    norms = tokens.norms[label.start : label.stop]
    if norms[-1] == ")" and "(" in norms and (qualifier := label.start + norms.index("(") + 1) not in names:
        return qualifier
    return next((names[index].name_start for index in label if index in names), label.start)


def _parse_clause(tokens: Tokens, span: range, *, is_preposed: bool) -> _ReportingClause:
    if is_preposed:
        return _ReportingClause(span, _find_last_reporting_verb(tokens, span), is_preposed)
    inverted = parse_lowercase_inverted_clause(tokens, span)
    return _ReportingClause(span, inverted.verb if inverted else _find_first_finite_verb(tokens, span), is_preposed)


def _find_first_finite_verb(tokens: Tokens, clause: range) -> int | None:
    verbs = (index for index in clause[:_CLAUSE_WINDOW] if is_finite_predicate(tokens, index))
    return next((index for index in verbs if tokens.norms[index] not in load_pronouns()), None)


def _find_last_reporting_verb(tokens: Tokens, clause: range) -> int | None:
    """Return the last speech verb of `clause`, or else its last finite verb if that introduces speech."""
    verbs = [index for index in reversed(clause) if is_finite_predicate(tokens, index)]
    fallback = verbs[0] if verbs and _is_speech_introduction(tokens, clause, verbs[0]) else None
    return next((index for index in verbs if get_speech_verb_type(tokens, index)), fallback)


def _is_speech_introduction(tokens: Tokens, clause: range, verb: int) -> bool:
    """Return True if `verb` is in the past tense before a dash, ends `clause`, or `clause` ends with a speech noun.

    For example: «Она обернулась: — …», «Но Баттон хандрит: «…»», «Он выступил с заявлением: «…»».
    """
    is_before_dialogue = "past" in tokens.get_lexeme(verb).tag and tokens.get_norm(clause.stop + 1) in DASHES
    ends_with_speech_noun = tokens.get_lexeme(clause[-1]).lemma in load_word_set("speech_nouns")
    return is_before_dialogue or verb == clause[-1] or ends_with_speech_noun


def _find_indirect_source(tokens: Tokens, names: NamesByToken, clause: _ReportingClause) -> int | None:
    """Return a source other than the subject: «Он вспомнил слова Анны: «…»», ««…», — цитирует агентство министра»."""
    if clause.verb is not None and get_speech_verb_type(tokens, clause.verb) == "quotes":
        sentence = _clip_to_sentence(tokens, clause.span, clause.verb)
        author = find_speech_noun_author(tokens, names, sentence)
        return find_quoted_person(tokens, names, range(clause.verb + 1, sentence.stop)) if author is None else author
    if clause.is_preposed and not _has_speaking_subject(tokens, names, clause.span):
        return find_speech_noun_author(tokens, names, clause.span)
    return None


def _has_speaking_subject(tokens: Tokens, names: NamesByToken, clause: range) -> bool:
    """Return True if `clause` has a speech verb or a person who does more than perceive: «Сомов оценил слова Анны»."""
    for verb in _find_finite_verbs(tokens, clause):
        subject = find_clause_subject(tokens, verb, names, clause)
        is_speech_verb = get_speech_verb_type(tokens, verb) not in (None, "cites")
        has_person_subject = subject is not None and is_person_token(tokens, names, subject)
        if (is_speech_verb or has_person_subject) and not is_perception_verb(tokens, verb):
            return True
    return False


def _find_finite_verbs(tokens: Tokens, clause: range) -> list[int]:
    return [index for index in clause if is_finite_predicate(tokens, index) and "VERB" in tokens.get_lexeme(index).tag]


def _annotate_from_verb(tokens: Tokens, utterance: Utterance, names: NamesByToken, clause: range, verb: int) -> None:
    """Annotate `utterance` from the subject and the objects of `verb`, the reporting verb of `clause`."""
    verb_type, sentence = get_speech_verb_type(tokens, verb), _clip_to_sentence(tokens, clause, verb)
    is_impersonal_passive = {"PRTS", "neut"} <= tokens.get_lexeme(verb).tag
    if verb_type == "cites" or (verb_type and is_impersonal_passive):  # «говорится», «сказано»
        utterance.source = find_speech_noun_author(tokens, names, sentence)  # «в письме Сомова»
        utterance.is_from_document = utterance.source is None
        return
    is_inverted = clause.start > utterance.turn.start and not any(
        index in names or tokens.norms[index] in load_pronouns() for index in range(clause.start, verb)
    )
    utterance.is_thought = utterance.is_thought or verb_type == "thinks"
    subject = find_clause_subject(tokens, verb, names, sentence, inverted=is_inverted)
    if utterance.turn.is_dialogue or verb_type:
        subject = _prefer_nounless_subject(tokens, names, subject, verb, sentence)
    if utterance.turn.is_dialogue and not verb_type and not _is_actor(tokens, names, subject, verb, sentence):
        subject = find_possessor(tokens, names, sentence)  # «— Нет. — Рука Зои дрогнула»
    if subject is None:  # the subject may still be a publication's title, in Latin letters or quotation marks
        has_title = any(is_latin(norm) or norm in QUOTES for norm in tokens.norms[sentence.start : sentence.stop])
        utterance.has_null_subject = is_third_singular_predicate(tokens.get_lexeme(verb).tag) and not has_title
        return
    subject = find_apposed_name(tokens, names, subject, sentence.stop)
    if is_perception_verb(tokens, verb) and not verb_type:  # «…, — услышала Анна»
        utterance.addressee = subject
        return
    utterance.source = resolve_expression_noun(tokens, names, subject, sentence.stop)
    # The subject of an action verb may be the addressee: «— Едете? — Олег помолчал».
    utterance.has_implied_source = verb_type is None
    verb_phrase = range(verb, min(clause.stop, verb + _CLAUSE_WINDOW))
    utterance.addressee = find_addressee(tokens, verb_phrase, utterance.source, names)


def _prefer_nounless_subject(
    tokens: Tokens, names: NamesByToken, subject: int | None, verb: int, sentence: range
) -> int | None:
    """Return `subject` if it is animate, and else an adjective or an indefinite word next to `verb`, if any."""
    if subject is not None and (is_animate(tokens, names, subject) or tokens.norms[subject] in load_pronouns()):
        return subject
    nounless_subject = find_nounless_subject(tokens, verb, sentence)
    if nounless_subject is None or (subject is not None and verb < nounless_subject < subject):  # «тихий, глухой голос»
        return subject
    return nounless_subject


def _is_actor(tokens: Tokens, names: NamesByToken, subject: int | None, verb: int, sentence: range) -> bool:
    """Return False if the subject of an action verb is inanimate: «Рука Зои дрогнула», «Стемнело»."""
    if subject is None:
        return "neut" not in tokens.get_lexeme(verb).tag
    lexeme = tokens.get_lexeme(subject)
    if is_animate(tokens, names, subject) or "NOUN" not in lexeme.tag:
        return True
    has_possessor = find_possessor(tokens, names, sentence) is not None
    return not has_possessor and (
        lexeme.lemma in load_word_set("expression_nouns") or is_speaking_subject(tokens, sentence, subject)
    )


def _clip_to_sentence(tokens: Tokens, clause: range, verb: int) -> range:
    """Return the part of `clause` that is in the sentence of `verb`."""
    sentence = tokens.get_sentence(verb)
    return range(max(clause.start, sentence.start), min(clause.stop, sentence.stop))


def _annotate_from_introduction(tokens: Tokens, utterance: Utterance, names: NamesByToken, clause: range) -> None:
    """Annotate `utterance` from a clause before a colon that has no reporting verb."""
    verbs = _find_finite_verbs(tokens, clause)
    candidates = (find_according_to_source(tokens, names, index, clause.stop) for index in clause)
    final_name = names.get(clause[-1])
    if (source := next((candidate for candidate in candidates if candidate is not None), None)) is not None:
        utterance.source = source  # «Это, по словам Сомова, провал: «…»»
    elif final_name and not verbs and final_name.mention.case in (NOM, None):  # «Например, художник Олег Сомов: «…»»
        utterance.source = final_name.name_start
    elif _ends_with_inscription_noun(tokens, clause):
        utterance.is_from_document = True
    elif not utterance.turn.is_dialogue:
        utterance.source, utterance.has_implied_source = _find_implied_source(tokens, names, clause, verbs), True


def _ends_with_inscription_noun(tokens: Tokens, clause: range) -> bool:
    """Return True for a clause such as «На двери висело объявление»."""
    inscription_nouns = load_word_set("inscriptions")
    return any(tokens.get_lexeme(index).lemma in inscription_nouns for index in clause[-_INSCRIPTION_WINDOW:])


def _find_implied_source(tokens: Tokens, names: NamesByToken, clause: range, verbs: list[int]) -> int | None:
    """Return the subject of the last verb if it is a person, or else a possessor or a person who is agreed with.

    For example: «Сомов предсказывал крах: «…»», «У Сомова своя версия: «…»», «Трудно не согласиться с Сомовым: «…»».
    """
    subject = find_clause_subject(tokens, verbs[-1], names, clause) if verbs else None
    if subject is not None and is_person_token(tokens, names, subject):
        if is_perception_verb(tokens, verbs[-1]):
            return None
        return find_apposed_name(tokens, names, subject, clause.stop)
    for name in (names[index] for index in reversed(clause) if index in names):
        start, case = name.phrase_start, name.mention.case
        is_possessor = tokens.get_norm(start - 1) == "у" and case in (GEN, None)
        is_agreed_with = tokens.get_norm(start - 2).startswith("соглас") and case in (INS, None)
        if is_possessor or is_agreed_with:
            return name.name_start
    return None
