"""Recognize a conversation that is written in quotation marks, so that its untagged replies are turns of dialogue."""

from collections.abc import Iterator
from statistics import median

from ..data import load_word_labels
from .clause_patterns import parse_inverted_clause
from .tokens import DASHES, LINE_BREAK, SENTENCE_ENDS, Tokens
from .turns import (
    Turn,
    follows_colon,
    get_speech_verb_type,
    has_speech_markers,
    is_addressed,
    is_past_verb,
    starts_paragraph,
)

_MAX_NARRATION_TOKENS = 40  # between two turns of one conversation
_MAX_MEDIAN_TURN_TOKENS = 14  # the quotations of news are longer
_MAX_SHORT_TURN_TOKENS = 6  # a median up to this is a conversation even if no turn addresses anyone


def mark_quoted_dialogue(tokens: Tokens, quotations: list[Turn], dialogue: list[Turn]) -> None:
    """Set `is_dialogue` and `kind`, in place, on those of `quotations` that form a conversation.

    quotations: The turns in quotation marks, in text order.
    dialogue: The turns that a dash or a label marks. If they are many, quotations are mostly thoughts and citations.
    """
    if not quotations:
        return
    has_dash_dialogue = len(dialogue) > sum(turn.kind is not None for turn in quotations)
    dialogue_indexes = set().union(*(span for turn in dialogue for span in turn.speech_spans))
    candidates = [turn for turn in quotations if turn.start not in dialogue_indexes]
    for group in _group_adjacent_quotations(tokens, candidates):
        if group and _is_conversation(tokens, group, has_dash_dialogue):
            for turn in group:
                turn.kind, turn.is_dialogue = "direct", True


def _group_adjacent_quotations(tokens: Tokens, quotations: list[Turn]) -> Iterator[list[Turn]]:
    """Yield the runs of outermost quotations that can be turns of a conversation, with little narration between."""
    group: list[Turn] = []
    outer_stop = 0
    for turn in quotations:
        if turn.start < outer_stop:
            continue
        outer_stop = turn.stop
        if _can_be_turn(tokens, turn):
            if group and turn.start - group[-1].stop > _MAX_NARRATION_TOKENS:
                yield group
                group = []
            group.append(turn)
    yield group


def _can_be_turn(tokens: Tokens, turn: Turn) -> bool:
    """Return False for a thought, a title, a term, and a citation after a colon: «Пословица гласит: «…»»."""
    if turn.kind is None:
        return _is_whole_sentence(tokens, turn)
    verb_types = {get_speech_verb_type(tokens, verb) for verb in _find_speech_verbs(tokens, turn)}
    if not verb_types.isdisjoint(("thinks", "cites", "quotes")):
        return False
    return not follows_colon(tokens, turn) or _has_past_speech_verb(tokens, turn)


def _is_whole_sentence(tokens: Tokens, turn: Turn) -> bool:
    """Return True if the quotation `turn` is a paragraph or a sentence, and not a phrase inside one."""
    opening, closing = turn.start - 1, turn.stop
    if not (tokens.is_sent_start[opening] or _follows_dash(tokens, turn)) or tokens.forms[turn.start].islower():
        return False
    is_whole_paragraph = starts_paragraph(tokens, turn) and (
        closing + 1 >= len(tokens) or tokens.separators[closing + 1] >= LINE_BREAK
    )
    return is_whole_paragraph or (_has_final_punctuation(tokens, turn) and not tokens.get_form(closing + 1).islower())


def _has_final_punctuation(tokens: Tokens, turn: Turn) -> bool:
    return tokens.norms[turn.stop - 1] in SENTENCE_ENDS or tokens.get_norm(turn.stop + 1) in SENTENCE_ENDS


def _follows_dash(tokens: Tokens, turn: Turn) -> bool:
    """Return True for the second quotation in «Кто там?» — «Я»."""
    return tokens.get_norm(turn.start - 2) in DASHES and tokens.is_sent_start[turn.start - 2]


def _find_speech_verbs(tokens: Tokens, turn: Turn) -> list[int]:
    return [
        index
        for clause in turn.reporting_clauses
        for index in clause
        if "VERB" in tokens.get_lexeme(index).tag and get_speech_verb_type(tokens, index)
    ]


def _has_past_speech_verb(tokens: Tokens, turn: Turn) -> bool:
    return any({"past", "sing"} <= tokens.get_lexeme(verb).tag for verb in _find_speech_verbs(tokens, turn))


def _is_conversation(tokens: Tokens, group: list[Turn], has_dash_dialogue: bool) -> bool:
    """Return True if the turns of `group` are short and address someone, unlike titles or statements to the press."""
    if not has_dash_dialogue and any(_is_beside_action(tokens, turn) for turn in group):
        return True
    median_length = median(sum(map(len, turn.speech_spans)) for turn in group)
    if len(group) == 1 or median_length > _MAX_MEDIAN_TURN_TOKENS:
        return False
    has_question = any(tokens.norms[turn.speech_spans[0][-1]] == "?" for turn in group[:-1])
    is_tagged = any(_has_past_speech_verb(tokens, turn) for turn in group)
    if has_dash_dialogue:
        return is_tagged and has_question and _has_two_speakers(tokens, group)
    if any(_has_fiction_tag(tokens, turn) for turn in group):
        return True
    has_dialogue_layout = sum(starts_paragraph(tokens, turn) or _follows_dash(tokens, turn) for turn in group) > 1
    has_addressee = has_question or any(is_addressed(tokens, turn) for turn in group)
    if is_tagged:
        is_short = has_dialogue_layout and median_length <= _MAX_SHORT_TURN_TOKENS
        return has_addressee or (is_short and (len(group) > 2 or _has_two_speakers(tokens, group)))
    is_personal = len(group) > 2 or any(has_speech_markers(tokens, turn.speech_spans[0][:-1]) for turn in group)
    are_sentences = all(turn.kind or _has_final_punctuation(tokens, turn) for turn in group)
    return has_addressee and has_dialogue_layout and is_personal and are_sentences


def _has_two_speakers(tokens: Tokens, group: list[Turn]) -> bool:
    """Return True if a dash joins two of the quotations, or the reporting clauses have different subjects."""
    clauses = (parse_inverted_clause(tokens, span) for turn in group for span in turn.reporting_clauses)
    subjects = {tokens.norms[clause.subject] for clause in clauses if clause}
    return len(subjects) > 1 or any(_follows_dash(tokens, turn) for turn in group[1:])


def _is_beside_action(tokens: Tokens, turn: Turn) -> bool:
    """Return True if a short untagged turn shares its paragraph with an action: «Зоя нахмурилась. «Неправда»»."""
    if turn.reporting_clauses or len(turn.speech_spans[0]) > _MAX_MEDIAN_TURN_TOKENS:
        return False
    following = turn.stop + 1 + (tokens.get_norm(turn.stop + 1) == ".")
    starts = [] if starts_paragraph(tokens, turn) else [tokens.get_sentence(turn.start - 2).start]
    if following < len(tokens) and tokens.separators[following] < LINE_BREAK:
        starts.append(following)
    return any(
        "Name" in tokens.get_lexeme(start).tag
        and is_past_verb(tokens, start + 1)
        and get_speech_verb_type(tokens, start + 1) in (None, "says")
        for start in starts
    )


def _has_fiction_tag(tokens: Tokens, turn: Turn) -> bool:
    """Return True if a short turn has a clause that news would not use: «Ладно», — вздохнула Зоя."""
    if len(turn.speech_spans[0]) > _MAX_MEDIAN_TURN_TOKENS:
        return False
    for span in turn.reporting_clauses:
        clause = parse_inverted_clause(tokens, span)
        if clause and "past" in (verb := tokens.get_lexeme(clause.verb)).tag:
            is_one_word = not tokens.get_form(clause.subject + 1).istitle()
            subject = tokens.get_lexeme(clause.subject)
            is_familiar = "Name" in subject.tag or subject.lemma == "я" or subject.lemma in load_word_labels("kinship")
            is_expressive = get_speech_verb_type(tokens, clause.verb) == "says"
            is_neutral = verb.lemma in ("сказать", "ответить")
            is_fiction = (is_familiar and is_neutral) or (is_expressive and (is_familiar or "NPRO" in subject.tag))
            if is_one_word and is_fiction:
                return True
    return False
