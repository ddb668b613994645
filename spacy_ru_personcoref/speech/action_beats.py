"""Attribute an untagged turn in quotation marks by the narration in its paragraph: «Зоя обернулась. «Зачем?»»."""

from collections.abc import Iterator

from ..syntax.appositions import find_apposed_name
from ..syntax.clauses import NamesByToken, find_clause_subject, is_finite_predicate
from ..text.tokens import DASHES, QUOTES, Tokens
from ..text.turns import Turn, is_perception_verb, starts_paragraph
from .characters import is_animate
from .indirect_sources import find_possessor
from .utterance import Utterance

_MAX_NARRATION_TOKENS = 60  # on each side of the turn


def annotate_action_beats(tokens: Tokens, utterances: list[Utterance], names: NamesByToken) -> None:
    """Set the implied source of each quoted dialogue turn that has no reporting clause, if its paragraph gives one."""
    dialogue = [utterance for utterance in utterances if utterance.turn.is_dialogue]
    for turn_index, utterance in enumerate(dialogue):
        turn = utterance.turn
        if turn.reporting_clauses or turn.label or tokens.get_form(turn.start - 1) not in QUOTES:
            continue
        previous = dialogue[turn_index - 1] if turn_index else None
        following = dialogue[turn_index + 1].turn if turn_index + 1 < len(dialogue) else None
        start = max(_get_outer_stop(previous.turn) if previous else 0, turn.start - _MAX_NARRATION_TOKENS)
        stop = min(_get_outer_start(following) if following else len(tokens), turn.stop + _MAX_NARRATION_TOKENS)
        before = tokens.split_paragraphs(range(min(start, turn.start - 1), turn.start))[-1][:-1]
        after = tokens.split_paragraphs(range(turn.stop - 1, max(stop, turn.stop)))[0][2:]
        sentences = [*reversed(list(_split_sentences(tokens, before))), *list(_split_sentences(tokens, after))[:2]]
        actors = (_find_actor(tokens, names, sentence) for sentence in sentences)
        source = next((actor for actor in actors if actor is not None), None)
        if source is None and previous and _is_continuation(tokens, previous.turn, turn, following):
            source = previous.source
        utterance.source, utterance.has_implied_source = source, source is not None


def _get_outer_start(turn: Turn) -> int:
    """Return the first index of `turn`, including its opening mark and its reporting clauses."""
    return min([turn.start - 1, *(clause.start for clause in turn.reporting_clauses)])


def _get_outer_stop(turn: Turn) -> int:
    """Return the index after `turn`, including its closing mark and its reporting clauses."""
    return max([turn.stop + 1, *(clause.stop for clause in turn.reporting_clauses)])


def _split_sentences(tokens: Tokens, span: range) -> Iterator[range]:
    start = span.start
    while start < span.stop:
        stop = min(span.stop, tokens.get_sentence(start).stop)
        yield range(start, stop)
        start = stop


def _find_actor(tokens: Tokens, names: NamesByToken, sentence: range) -> int | None:
    """Return the person whom `sentence` is about: its subject, or the possessor in «Рука Зои дрогнула»."""
    verb = next((index for index in sentence if is_finite_predicate(tokens, index)), None)
    if verb is None or is_perception_verb(tokens, verb):
        return None
    subject = find_clause_subject(tokens, verb, names, sentence)
    if subject is not None and is_animate(tokens, names, subject):
        return find_apposed_name(tokens, names, subject, sentence.stop)
    return find_possessor(tokens, names, sentence)


def _is_continuation(tokens: Tokens, previous: Turn, turn: Turn, following: Turn | None) -> bool:
    """Return True if `turn` is the second and last quotation of a paragraph: «Сядь», — сказал он. «Поговорим»."""
    return (
        not tokens.has_line_break(previous.stop, turn.start)
        and tokens.get_norm(turn.start - 2) not in DASHES
        and (following is None or tokens.has_line_break(turn.stop, following.start))
        and bool(previous.reporting_clauses)
        and starts_paragraph(tokens, previous)
    )
