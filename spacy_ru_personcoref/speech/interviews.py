"""Detect an interview in dash dialogue: alternating questions and long answers, with few reporting clauses."""

from itertools import pairwise
from statistics import median
from typing import NamedTuple

from ..syntax.clauses import is_finite_predicate
from ..text.tokens import Tokens
from .utterance import Utterance

_MIN_QUESTIONS, _MIN_ANSWERS = 2, 3
_LONG_ANSWER_LENGTH = 12  # tokens


class _Exchange(NamedTuple):
    question: Utterance
    answer: Utterance


def mark_interview(tokens: Tokens, utterances: list[Utterance]) -> None:
    """Set `is_answer` on the answers of an interview, and extend long answers over the paragraphs that follow them."""
    dialogue = [utterance for utterance in utterances if utterance.turn.is_dialogue and not utterance.turn.label]
    answers = _find_paired_answers(tokens, dialogue) or _find_unpaired_answers(tokens, dialogue)
    next_dashes = {current: following.turn.start - 1 for current, following in pairwise(dialogue)}
    are_answers_long = sum(map(_count_tokens, answers)) > _LONG_ANSWER_LENGTH * 2 * len(answers)
    for answer in answers:
        answer.is_answer = True
        last_span = answer.turn.speech_spans[-1]
        if are_answers_long and answer in next_dashes and not answer.turn.reporting_clauses:
            answer.turn.speech_spans[-1] = range(last_span.start, next_dashes[answer])


def _count_tokens(utterance: Utterance) -> int:
    return utterance.turn.stop - utterance.turn.start


def _find_paired_answers(tokens: Tokens, dialogue: list[Utterance]) -> list[Utterance]:
    exchanges = _find_exchanges(tokens, dialogue)
    if len(exchanges) < _MIN_QUESTIONS or 5 * len(exchanges) < 2 * len(dialogue):
        return []
    has_attributed_question = any(exchange.question.source is not None for exchange in exchanges)
    if has_attributed_question or not _has_interview_style(tokens, dialogue, exchanges):
        return []
    return [exchange.answer for exchange in exchanges]


def _find_unpaired_answers(tokens: Tokens, dialogue: list[Utterance]) -> list[Utterance]:
    """Return `dialogue` if its turns are long and unattributed. A page saved as text often loses its bold questions."""
    if len(dialogue) < _MIN_ANSWERS or any(utterance.source is not None for utterance in dialogue):
        return []
    question_count = sum(tokens.norms[utterance.turn.stop - 1] == "?" for utterance in dialogue)
    are_turns_long = median(map(_count_tokens, dialogue)) > 3 * _LONG_ANSWER_LENGTH
    return dialogue if are_turns_long and 4 * question_count < len(dialogue) else []


def _find_exchanges(tokens: Tokens, dialogue: list[Utterance]) -> list[_Exchange]:
    """Pair adjacent turns. A question has a question mark or, after the first, is under half its answer's length."""
    exchanges: list[_Exchange] = []
    index = 0
    while index + 1 < len(dialogue):
        question, answer = dialogue[index], dialogue[index + 1]
        has_question_mark = "?" in tokens.norms[question.turn.start : question.turn.stop]
        is_shorter = 2 * _count_tokens(question) < _count_tokens(answer)
        if answer.turn.start - question.turn.stop < 3 and (has_question_mark or (exchanges and is_shorter)):
            exchanges.append(_Exchange(question, answer))
            index += 1
        index += 1
    return exchanges


def _has_interview_style(tokens: Tokens, dialogue: list[Utterance], exchanges: list[_Exchange]) -> bool:
    """Return True if the answers are far longer than the questions, or have reporting clauses and no turn has «ты».

    A reporting clause in the past tense indicates fiction, and rules out both.
    """
    clauses = [clause for exchange in exchanges for clause in exchange.answer.turn.reporting_clauses]
    verbs = [next((index for index in clause if is_finite_predicate(tokens, index)), None) for clause in clauses]
    if any(verb is not None and "past" in tokens.get_lexeme(verb).tag for verb in verbs):
        return False
    question_length = sum(_count_tokens(exchange.question) for exchange in exchanges)
    answer_length = sum(_count_tokens(exchange.answer) for exchange in exchanges)
    is_informal = any("ты" in tokens.norms[utterance.turn.start : utterance.turn.stop] for utterance in dialogue)
    are_answers_longer = answer_length > max(2 * question_length, _LONG_ANSWER_LENGTH * len(exchanges))
    return are_answers_longer or (bool(clauses) and not is_informal)
