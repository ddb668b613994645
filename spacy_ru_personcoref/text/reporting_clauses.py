"""Find reporting clauses (speech tags): the narration before, inside or after direct speech that attributes it."""

from itertools import pairwise

from ..data import load_word_set
from .clause_patterns import parse_action_clause, parse_inverted_clause, parse_speech_tag
from .parentheses import find_enclosing_parenthesis
from .tokens import DASHES, QUESTION_AND_EXCLAMATION_MARKS, QUOTES, SENTENCE_ENDS, Tokens
from .turns import Turn, get_speech_verb_type, has_speech_markers

_PUNCTUATION_BEFORE_CLAUSE = SENTENCE_ENDS | {","}
_PUNCTUATION_AFTER_CLAUSE = _PUNCTUATION_BEFORE_CLAUSE | {":", ";"}
_VERB_WINDOW_TOKENS = 8
_MAX_CLAUSE_TOKENS = 60


def split_turn(tokens: Tokens, span: range, dashes: list[int], *, is_quoted: bool = False) -> Turn:
    """Split `span` into speech and reporting clauses: «Я уйду, — сказал он, — и не вернусь».

    dashes: The token indexes of the dashes in `span`.
    is_quoted: Whether `span` is enclosed in quotation marks.
    """
    turn, start, in_speech = Turn("direct", []), span.start, True
    for dash, next_dash in pairwise([*dashes, span.stop]):
        previous = tokens.forms[dash - 1 - (tokens.forms[dash - 1] in QUOTES)]
        if not span.start < dash < span.stop - 1 or dash == start or _is_in_note(tokens, dash, start):
            continue
        if (
            in_speech
            and _is_clause_start(tokens, range(dash + 1, span.stop), previous, is_quoted)
            and not _is_resumed_speech(tokens, range(dash + 1, next_dash), span.stop)
        ):
            turn.speech_spans.append(range(start, dash))
        elif not in_speech and (
            previous in _PUNCTUATION_AFTER_CLAUSE or (tokens.forms[dash + 1].istitle() and previous[0].isalpha())
        ):
            turn.reporting_clauses.append(range(start, dash))
        else:
            continue
        start, in_speech = dash + 1, not in_speech
    (turn.speech_spans if in_speech else turn.reporting_clauses).append(range(start, span.stop))
    return turn


def _is_in_note(tokens: Tokens, dash: int, start: int) -> bool:
    """Return True if `dash` is in a parenthesis that opens at or after `start`: «(в мае. — Ред.)»."""
    parenthesis = find_enclosing_parenthesis(tokens, dash)
    return parenthesis is not None and parenthesis.start >= start


def _is_resumed_speech(tokens: Tokens, segment: range, stop: int) -> bool:
    """Return True if `segment`, which follows a dash, is speech after a pause: «Я… — потеряла ключи, — сказала Зоя».

    stop: The end of the turn.
    """
    if parse_speech_tag(tokens, segment):
        return False
    if _repeats_final_punctuation(tokens, segment):
        return True
    remainder = range(segment.stop + 1, stop)
    ends_like_speech = tokens.norms[segment[-1]] in _PUNCTUATION_BEFORE_CLAUSE - {"."}
    if not (ends_like_speech and remainder and tokens.forms[remainder.start].islower()):
        return False
    if parse_speech_tag(tokens, remainder):
        return True
    following = parse_inverted_clause(tokens, remainder)
    if following is None or following.verb - remainder.start > 1 or "past" not in tokens.get_lexeme(following.verb).tag:
        return False
    if any(get_speech_verb_type(tokens, index) for index in segment):
        return False
    clause = parse_inverted_clause(tokens, segment)
    return clause is None or (tokens.forms[following.subject].istitle() and not tokens.forms[clause.subject].istitle())


def _repeats_final_punctuation(tokens: Tokens, segment: range) -> bool:
    """Return True if one sentence in lower case ends like the speech before its dash: «Что? — снова сломался?»."""
    last = tokens.norms[segment[-1]]
    return (
        last in SENTENCE_ENDS - {"."}
        and last == tokens.get_norm(segment.start - 2)
        and tokens.forms[segment.start].islower()
        and tokens.get_sentence(segment.start).stop >= segment.stop
        and not any(get_speech_verb_type(tokens, index) for index in segment)
        and not parse_inverted_clause(tokens, segment)
    )


def _is_clause_start(tokens: Tokens, remainder: range, previous: str, is_quoted: bool) -> bool:
    """Return True if a reporting clause starts `remainder`, the span after a dash.

    previous: The form of the token before the dash.
    """
    return _has_initial_verb(tokens, remainder, previous, is_quoted) or (
        previous in _PUNCTUATION_BEFORE_CLAUSE and _has_verb_after_phrase(tokens, remainder, is_quoted)
    )


def _has_verb_after_phrase(tokens: Tokens, span: range, is_quoted: bool) -> bool:
    """Return True if `span` is a reporting clause that opens with a phrase: «словно оправдываясь, ответила Нина»."""
    clause = parse_inverted_clause(tokens, span)
    if clause is None:
        return not is_quoted and _has_action_after_gerund(tokens, span)
    is_past, is_lowercase = "past" in tokens.get_lexeme(clause.verb).tag, tokens.forms[span.start].islower()
    is_named = tokens.forms[clause.subject].istitle() or tokens.norms[clause.subject] in ("он", "она", "я")
    is_closed = not tokens.get_form(clause.subject + 1).islower()
    if get_speech_verb_type(tokens, clause.verb):
        return (is_lowercase and (is_past or is_named)) or (is_past and is_named and is_closed)
    return is_lowercase and is_past and is_named and is_closed and not is_quoted


def _has_action_after_gerund(tokens: Tokens, span: range) -> bool:
    """Return True for a clause in lower case such as «не глядя на мужа, Вера отвернулась»."""
    clause = parse_action_clause(tokens, span) if tokens.forms[span.start].islower() else None
    phrase = range(span.start, clause.subject if clause else span.start)
    return any("GRND" in tokens.get_lexeme(index).tag for index in phrase) and not has_speech_markers(tokens, phrase)


def _has_initial_verb(tokens: Tokens, remainder: range, previous: str, is_quoted: bool) -> bool:
    """Return True if the first verb of `remainder` is near its start and belongs to the narration."""
    verb = _find_reporting_verb(tokens, remainder)
    if verb is None:
        return False
    start = remainder.start
    is_speech_verb = get_speech_verb_type(tokens, verb) is not None
    if previous not in _PUNCTUATION_BEFORE_CLAUSE:  # the comma is missing
        return is_speech_verb and verb == start and "past" in tokens.get_lexeme(verb).tag and not is_quoted
    is_narrative = _is_narrative_verb(tokens, verb)
    if tokens.forms[start].islower():
        return is_speech_verb or (is_narrative and verb - start < 3 and not (is_quoted and previous == ","))
    if previous == "," and not is_quoted and _is_capitalized_content_word(tokens, start):
        return is_narrative and verb - start < 4 and "," not in tokens.norms[start:verb]  # «— Нет, — Лидия встала.»
    sentence = range(start, min(remainder.stop, tokens.get_sentence(verb).stop))
    if (
        previous == ","
        or not is_narrative
        or any(tokens.norms[index] in QUESTION_AND_EXCLAMATION_MARKS for index in sentence)
    ):
        return False
    if is_speech_verb and verb < start + 3:
        return True
    indexes = (index for index in sentence if tokens.norms[index] != "я")  # «я» may be the narrator
    return not is_quoted and not has_speech_markers(tokens, indexes)


def _is_capitalized_content_word(tokens: Tokens, index: int) -> bool:
    return tokens.forms[index].istitle() and tokens.norms[index] not in load_word_set("function_words")


def _find_reporting_verb(tokens: Tokens, span: range) -> int | None:
    """Return the index of the first finite verb in `span`, or None if there is none or the speech continues.

    A subordinator («…, — если он придёт») or a first- or second-person verb shows that the speech continues.
    """
    subordinators = load_word_set("subordinators")
    if tokens.norms[span.start] in subordinators:
        return None
    for index in span[:_VERB_WINDOW_TOKENS]:
        norm, lexeme = tokens.norms[index], tokens.get_lexeme(index)
        if norm in SENTENCE_ENDS or norm in DASHES or (norm in subordinators and norm != "раз"):  # «ещё раз»
            return None
        tag = lexeme.tag
        if lexeme.in_vocabulary and (
            "VERB" in tag
            or (get_speech_verb_type(tokens, index) and "sing" in tag and not tag.isdisjoint(("PRTS", "ADJS")))
        ):
            is_deictic = not tag.isdisjoint(("2per", "impr")) or ("1per" in tag and tokens.get_norm(index + 1) != "я")
            return None if is_deictic else index
    return None


def _is_narrative_verb(tokens: Tokens, verb: int) -> bool:
    tag = tokens.get_lexeme(verb).tag
    return "past" in tag or ("3per" in tag and "sing" in tag)


def find_following_clause(tokens: Tokens, closing: int) -> list[range]:
    """Return the reporting clause, if any, after the closing quotation mark at `closing`: «…», — сказал он."""
    following = tokens.get_norm(closing + 1)
    start = closing + 1 + (following in (",", "."))
    has_dash = tokens.get_norm(start) in DASHES
    start += has_dash
    if start >= len(tokens) or tokens.has_line_break(closing + 1, start + 1):
        return []
    if not tokens.forms[start].islower():
        return []
    span = range(start, tokens.get_sentence(start, _MAX_CLAUSE_TOKENS).stop)
    span = range(start, next((index for index in span[1:] if _is_clause_end(tokens, index)), span.stop))
    has_punctuation = following == "," or tokens.norms[closing - 1] in SENTENCE_ENDS
    if has_dash and has_punctuation and _has_verb_after_phrase(tokens, span, is_quoted=False):
        return [span]
    verb = _find_reporting_verb(tokens, span)
    if verb is None:
        return []
    has_speech_verb = get_speech_verb_type(tokens, verb) and verb - start < (_VERB_WINDOW_TOKENS if has_dash else 2)
    is_inverted = has_dash and verb - start < 2 and following in (",", *DASHES) and has_punctuation
    return [span] if (has_dash or has_punctuation) and (has_speech_verb or is_inverted) else []


def _is_clause_end(tokens: Tokens, index: int) -> bool:
    return tokens.norms[index] in DASHES and tokens.norms[index - 1] in _PUNCTUATION_AFTER_CLAUSE


def find_preceding_clause(tokens: Tokens, opening: int) -> list[range]:
    """Return the reporting clause, if any, before the dash or quotation mark at `opening`: «Он сказал: …»."""
    if tokens.get_norm(opening - 1) != ":":
        return []
    return [range(tokens.get_sentence(opening - 1, _MAX_CLAUSE_TOKENS).start, opening - 1)]
