"""Find direct speech: dialogue lines that start with a dash, and quotations."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import compress, groupby

from .clause_patterns import parse_speech_tag
from .reporting_clauses import find_following_clause, find_preceding_clause, split_turn
from .run_in_dialogue import find_run_in_opening, split_run_in_turns
from .tokens import DASHES, QUESTION_AND_EXCLAMATION_MARKS, SENTENCE_ENDS, Tokens
from .turns import SPEECH_SAMPLE_TOKENS, Turn, get_speech_verb_type, has_speech_markers

_MIN_QUOTED_SENTENCE_TOKENS = 4  # for a quotation without a reporting clause
_TAG_VERB_WINDOW_TOKENS = 4


def find_dash_turns(tokens: Tokens, paragraphs: list[range], quotations: list[tuple[int, int]]) -> Iterator[Turn]:
    """Yield the turns that a dash introduces: at the start of a paragraph, after a colon, or after narration.

    paragraphs: The spans to search. Those that are list items are skipped.
    quotations: The result of `find_quotations`.
    """
    all_dashes = list(compress(range(len(tokens)), map(DASHES.__contains__, tokens.forms)))
    quoted_dashes = {
        dash
        for opening, closing in quotations
        for dash in all_dashes[bisect_left(all_dashes, opening) : bisect_left(all_dashes, closing)]
    }
    for starts_with_dash, group in groupby(paragraphs, lambda paragraph: tokens.forms[paragraph.start] in DASHES):
        block, turns = list(group), []
        for paragraph in block:
            if dashes := all_dashes[bisect_left(all_dashes, paragraph.start) : bisect_left(all_dashes, paragraph.stop)]:
                is_isolated = not starts_with_dash or len(block) == 1
                turns += _parse_paragraph(tokens, paragraph, dashes, quoted_dashes, is_isolated=is_isolated)
        if not _is_list(tokens, turns):
            yield from turns


def _parse_paragraph(
    tokens: Tokens, paragraph: range, dashes: list[int], quoted_dashes: set[int], *, is_isolated: bool
) -> list[Turn]:
    """Return the dash turns of `paragraph`. If `is_isolated`, it is not one of several dash-initial paragraphs."""
    opening: int | None = paragraph.start
    is_run_in = False
    if dashes[0] != paragraph.start:
        opening = _find_dash_after_colon(tokens, dashes)
        run_in_opening = find_run_in_opening(tokens, paragraph, [dash for dash in dashes if dash not in quoted_dashes])
        if run_in_opening is not None and (opening is None or run_in_opening < opening):
            opening, is_run_in = run_in_opening, True
    if opening is None or opening + 1 == paragraph.stop:
        return []
    whole_turn = split_turn(tokens, range(opening + 1, paragraph.stop), [dash for dash in dashes if dash > opening])
    turns = split_run_in_turns(tokens, whole_turn, quoted_dashes, is_run_in=is_run_in, is_isolated=is_isolated)
    for turn in turns:
        turn.reporting_clauses += find_preceding_clause(tokens, turn.start - 1)
        turn.is_dialogue = True
    return turns


def _find_dash_after_colon(tokens: Tokens, dashes: list[int]) -> int | None:
    return next(
        (dash for dash in dashes if tokens.norms[dash - 1] == ":" and tokens.get_form(dash + 1)[:1].isupper()), None
    )


def _is_list(tokens: Tokens, turns: list[Turn]) -> bool:
    """Return True if consecutive dash-initial paragraphs are list items, which lack speech verbs and markers."""
    if any(_is_speech_tag(tokens, turn, clause) for turn in turns for clause in turn.reporting_clauses):
        return False
    if 2 * sum(_is_list_item(tokens, turn) for turn in turns) >= len(turns):
        return True
    if any(has_speech_markers(tokens, turn.speech_spans[0][:SPEECH_SAMPLE_TOKENS]) for turn in turns):
        return False
    return not all(tokens.norms[turn.stop - 1] in SENTENCE_ENDS or turn.reporting_clauses for turn in turns)


def _is_speech_tag(tokens: Tokens, turn: Turn, clause: range) -> bool:
    """Return True if `clause` has a speech verb: before its subject, or near its start if it follows `turn`."""
    opening_indexes = clause[:_TAG_VERB_WINDOW_TOKENS] if clause.start > turn.start else ()
    has_initial_verb = any(get_speech_verb_type(tokens, index) for index in opening_indexes)
    return has_initial_verb or parse_speech_tag(tokens, clause) is not None


def _is_list_item(tokens: Tokens, turn: Turn) -> bool:
    """Return True for a list item or a bibliographic imprint: «– М.: Наука, 2018»."""
    first_form = tokens.forms[turn.start]
    is_imprint = (
        len(first_form) < 4 and tokens.get_norm(turn.start + 1) == "." and tokens.get_norm(turn.start + 2) in (":", ",")
    )
    return is_imprint or first_form.islower() or first_form[0].isdigit() or tokens.norms[turn.stop - 1] == ";"


def find_quoted_turns(tokens: Tokens, quotations: list[tuple[int, int]]) -> Iterator[Turn]:
    """Yield a turn for each of `quotations`, including nested ones. Its `kind` is None if it is not speech."""
    for opening, closing in quotations:
        if closing > opening + 1:
            content = range(opening + 1, closing)
            dashes = [index for index in content if tokens.forms[index] in DASHES]
            turn = split_turn(tokens, content, dashes, is_quoted=True)
            turn.reporting_clauses += find_following_clause(tokens, closing) + find_preceding_clause(tokens, opening)
            if not _is_speech(tokens, turn, opening, closing):
                turn = Turn(None, [content])
            yield turn


def _is_speech(tokens: Tokens, turn: Turn, opening: int, closing: int) -> bool:
    """Return True if the quotation between the marks at `opening` and `closing` is speech, not a title or a term."""
    previous = tokens.get_norm(opening - 1)
    starts_clause = tokens.is_sent_start[opening] or previous in (":", ",", ";", ".") or previous in DASHES
    if not starts_clause or _is_clause_initial_title(tokens, opening, closing):
        return False
    first_span = turn.speech_spans[0]
    if any(get_speech_verb_type(tokens, index) for clause in turn.reporting_clauses for index in clause):
        return previous != "," or tokens.forms[opening + 1][0].isupper() or has_speech_markers(tokens, first_span)
    last, following = tokens.norms[closing - 1], tokens.get_norm(closing + 1)
    ends_sentence = last in SENTENCE_ENDS or following in SENTENCE_ENDS or not following
    if not (ends_sentence or turn.reporting_clauses) or not (tokens.is_sent_start[opening] or previous == ":"):
        return False
    if turn.reporting_clauses and following == "," and tokens.get_norm(closing + 2) in DASHES:
        return True  # only speech is followed by a comma and a dash
    sample = first_span[:SPEECH_SAMPLE_TOKENS]
    has_predicate = any(
        not tokens.get_lexeme(index).tag.isdisjoint(("VERB", "PRED", "PRTS", "ADJS")) for index in sample
    )
    is_long = sum(map(len, turn.speech_spans)) + (previous == ":") >= _MIN_QUOTED_SENTENCE_TOKENS
    is_sentence_like = is_long or bool(turn.reporting_clauses) or last in QUESTION_AND_EXCLAMATION_MARKS
    return (is_long and has_predicate) or (is_sentence_like and has_speech_markers(tokens, sample))


def _is_clause_initial_title(tokens: Tokens, opening: int, closing: int) -> bool:
    """Return True for a short quoted title after which the clause continues: «Он пояснил: «Южный поток» строят»."""
    is_short = closing - opening <= _MIN_QUOTED_SENTENCE_TOKENS
    continues = tokens.get_form(closing + 1).islower() and tokens.get_norm(closing + 1) not in ("и", "или")
    return (
        is_short
        and continues
        and not has_speech_markers(tokens, range(opening, closing))
        and tokens.norms[closing - 1] not in SENTENCE_ENDS
        and not get_speech_verb_type(tokens, closing + 1)
    )
