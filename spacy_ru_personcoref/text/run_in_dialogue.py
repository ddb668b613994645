"""Split a dialogue whose turns share a paragraph: «Зоя вошла. — Ты дома? — спросила она. — Дома, — ответил Фёдор»."""

from itertools import chain, pairwise

from ..data import load_word_labels, load_word_set
from .clause_patterns import (
    NarrativeClause,
    parse_action_clause,
    parse_inverted_clause,
    parse_lowercase_inverted_clause,
    parse_speech_tag,
)
from .parentheses import find_enclosing_parenthesis
from .reporting_clauses import split_turn
from .tokens import DASHES, SENTENCE_ENDS, Tokens
from .turns import SPEECH_SAMPLE_TOKENS, Turn, follows_colon, get_speech_verb_type, has_speech_markers, is_past_verb

_SUBJECT_GRAMMEMES = frozenset(["masc", "femn", "plur"])
_MAX_SUBJECT_TOKENS = 3
_MIN_UNTAGGED_BOUNDARIES = 2


def find_run_in_opening(tokens: Tokens, paragraph: range, dashes: list[int]) -> int | None:
    """Return the dash that opens a dialogue after a sentence of narration in `paragraph`, or None.

    dashes: The token indexes of the paragraph's dashes that are outside quotations.
    """
    candidates = [dash for dash in dashes if _is_turn_boundary(tokens, dash)]
    if not candidates:
        return None
    segments = {dash: range(dash + 1, stop) for dash, stop in pairwise([*dashes, paragraph.stop])}
    tag_dashes = {
        dash
        for dash in dashes
        if dash > candidates[0] and tokens.get_form(dash + 1).islower() and _is_tag_start(tokens, segments[dash])
    }
    if not tag_dashes and not _has_untagged_exchange(tokens, candidates):
        return None
    for dash in candidates:
        sentence = tokens.get_sentence(dash + 1, SPEECH_SAMPLE_TOKENS)
        following = segments.get(segments[dash].stop)
        is_tagged = segments[dash].stop in tag_dashes or (following and _is_action_beat(tokens, following))
        if is_tagged or has_speech_markers(tokens, sentence):
            return dash
    return None


def _is_tag_start(tokens: Tokens, segment: range) -> bool:
    """Return True if `segment`, which follows a dash, starts with an inverted reporting clause."""
    clause = parse_inverted_clause(tokens, segment)
    if clause is None or tokens.norms[segment.start - 2] not in (*SENTENCE_ENDS, ","):
        return False
    is_named = tokens.forms[clause.subject].istitle() or "NPRO" in tokens.get_lexeme(clause.subject).tag
    return bool(get_speech_verb_type(tokens, clause.verb)) or (clause.verb - segment.start < 2 and is_named)


def _is_action_beat(tokens: Tokens, segment: range) -> bool:
    """Return True if `segment` starts with the subject of an action: «Вера встала»."""
    clause = parse_action_clause(tokens, segment)
    return clause is not None and clause.subject == segment.start


def _is_turn_boundary(tokens: Tokens, index: int) -> bool:
    """Return True for a dash between two sentences, outside parentheses."""
    return (
        tokens.is_sent_start[index]
        and tokens.forms[index] in DASHES
        and tokens.get_norm(index - 1) in SENTENCE_ENDS
        and tokens.get_form(index + 1)[:1].isupper()
        and not find_enclosing_parenthesis(tokens, index)
    )


def _has_untagged_exchange(tokens: Tokens, boundaries: list[int]) -> bool:
    """Return True if a short question lies between two of `boundaries`."""
    return any(
        tokens.norms[stop - 1] == "?" and stop - start < SPEECH_SAMPLE_TOKENS for start, stop in pairwise(boundaries)
    )


def split_run_in_turns(
    tokens: Tokens, turn: Turn, quoted_dashes: set[int], *, is_run_in: bool, is_isolated: bool
) -> list[Turn]:
    """Return the turns of the paragraph that was parsed as the single `turn`, or `[turn]` if it has one speaker.

    quoted_dashes: The token indexes of the dashes inside quotations, at which no turn starts.
    is_run_in: The paragraph is known to hold a whole dialogue, so an untagged turn may start at any dash.
    is_isolated: Neither adjacent paragraph starts with a dash.
    """
    clauses = turn.reporting_clauses
    is_run_in = (
        is_run_in
        or any(_have_different_subjects(tokens, *pair) for pair in pairwise(clauses) if _are_tags(tokens, pair))
        or any(_introduces_other_speaker(tokens, clause) for clause in clauses)
    )
    if not (is_run_in or is_isolated):
        return [turn]
    span_boundaries = [
        [index for index in span[1:] if index not in quoted_dashes and _is_turn_boundary(tokens, index)]
        for span in turn.speech_spans
    ]
    boundaries = list(chain.from_iterable(span_boundaries))
    introduced_dashes = _find_introduced_dashes(tokens, turn) if is_run_in or follows_colon(tokens, turn) else []
    if not (is_run_in or introduced_dashes or _has_inner_exchange(tokens, turn, boundaries)):
        return [turn]
    boundaries += [dash for dash in introduced_dashes if dash not in quoted_dashes]
    boundaries += [
        clause.stop
        for clause_index, clause in enumerate(clauses[: len(turn.speech_spans) - 1])
        if clause.stop not in quoted_dashes
        and _changes_speaker(tokens, turn, clause_index, span_boundaries[clause_index + 1])
    ]
    stop = max(span.stop for span in (*turn.speech_spans, *clauses))
    return [
        _build_turn(tokens, range(dash + 1, end), is_last=end == stop)
        for dash, end in pairwise([turn.start - 1, *sorted(boundaries), stop])
    ]


def _are_tags(tokens: Tokens, clauses: tuple[range, ...]) -> bool:
    """Return True if `clauses` are inverted and in lower case. The subject of an action beat may be the addressee."""
    return all(parse_lowercase_inverted_clause(tokens, clause) for clause in clauses)


def _find_introduced_dashes(tokens: Tokens, turn: Turn) -> list[int]:
    """Return the dashes in the speech of `turn` that follow a new introduction: «— Ты где? Вера ответила: — Дома»."""
    return [
        index
        for span in turn.speech_spans
        for index in span[1:-1]
        if tokens.norms[index - 1] == ":" and tokens.forms[index] in DASHES and tokens.forms[index + 1][0].isupper()
        if (sentence := tokens.get_sentence(index - 1)).start > span.start
        if (clause := parse_action_clause(tokens, sentence)) and get_speech_verb_type(tokens, clause.verb)
    ]


def _has_inner_exchange(tokens: Tokens, turn: Turn, boundaries: list[int]) -> bool:
    """Return True if the dashes at `boundaries` separate speakers, by the questions and the reporting clauses."""
    if not boundaries:
        return False
    tags = [tag for clause in turn.reporting_clauses if (tag := parse_speech_tag(tokens, clause))]
    if follows_colon(tokens, turn) and any(tag.verb > boundaries[0] for tag in tags):
        return True  # the first turn has its clause before the colon
    has_question = any(tokens.norms[stop - 1] == "?" for stop in (turn.speech_spans[0].stop, *boundaries))
    has_reply = any(tag.verb > boundaries[0] and _get_turn_taking_role(tokens, tag.verb) == "replies" for tag in tags)
    return has_question and (has_reply or len(boundaries) >= _MIN_UNTAGGED_BOUNDARIES)


def _changes_speaker(tokens: Tokens, turn: Turn, clause_index: int, boundaries: list[int]) -> bool:
    """Return True if another speaker starts after the reporting clause of `turn` at `clause_index`.

    If a later turn is tagged, two speakers are assumed to alternate up to it. Otherwise, a question is followed by
    its answer, and an answer by the next question.

    boundaries: The dashes that separate turns in the speech after that clause.
    """
    clause, speech = turn.reporting_clauses[clause_index], turn.speech_spans[clause_index + 1]
    if tokens.norms[clause[-1]] not in SENTENCE_ENDS:
        return _introduces_other_speaker(tokens, clause)
    if following := turn.reporting_clauses[clause_index + 1 : clause_index + 2]:
        return _have_different_subjects(tokens, clause, following[0]) == (len(boundaries) % 2 == 0)
    follows_question = tokens.norms[turn.speech_spans[clause_index][-1]] == "?"
    is_question = "?" in tokens.norms[speech.start : tokens.get_sentence(speech.start).stop]
    return follows_question != is_question and (follows_question or bool(boundaries))


def _introduces_other_speaker(tokens: Tokens, clause: range) -> bool:
    """Return True if a later sentence of `clause` has another subject: «— спросила Зоя. Фёдор ответил:»."""
    if tokens.norms[clause[-1]] != ":":
        return False
    tag, sentence = parse_speech_tag(tokens, clause), tokens.get_sentence(clause[-1])
    if tag is None or sentence.start <= tag.verb:
        return False
    verb = next((index for index in reversed(sentence) if index in clause and is_past_verb(tokens, index)), None)
    if verb is None:
        return False
    is_reply = _get_turn_taking_role(tokens, verb) == "replies"
    return is_reply or (bool(get_speech_verb_type(tokens, verb)) and _have_different_genders(tokens, tag.verb, verb))


def _have_different_genders(tokens: Tokens, first_verb: int, second_verb: int) -> bool:
    first, second = (tokens.get_lexeme(verb).tag & _SUBJECT_GRAMMEMES for verb in (first_verb, second_verb))
    return bool(first and second) and first != second


def _have_different_subjects(tokens: Tokens, first_span: range, second_span: range) -> bool:
    """Return True if two reporting clauses have different speakers, by their subjects and their verbs."""
    first, second = _parse_speaker_clause(tokens, first_span), _parse_speaker_clause(tokens, second_span)
    if first is None or second is None:
        return False
    first_words, second_words = _get_subject_words(tokens, first), _get_subject_words(tokens, second)
    if not first_words.isdisjoint(second_words):
        return False
    if _have_different_genders(tokens, first.verb, second.verb) or "я" in first_words | second_words:
        return True
    role = _get_turn_taking_role(tokens, second.verb)
    has_pronoun = any("NPRO" in tokens.get_lexeme(clause.subject).tag for clause in (first, second))
    return role == "replies" or (role != "continues" and not has_pronoun and is_past_verb(tokens, second.verb))


def _parse_speaker_clause(tokens: Tokens, span: range) -> NarrativeClause | None:
    """Return the clause in `span` if its subject is the speaker, and not a thinker, a voice or a sound."""
    clause = parse_lowercase_inverted_clause(tokens, span) or parse_action_clause(tokens, span)
    if clause is None or get_speech_verb_type(tokens, clause.verb) == "thinks":
        return None
    is_sound = tokens.get_lexeme(clause.verb).lemma in load_word_set("sound_verbs")
    return None if is_sound or tokens.get_lexeme(clause.subject).lemma in load_word_set("expression_nouns") else clause


def _get_subject_words(tokens: Tokens, clause: NarrativeClause) -> set[str]:
    """Return the subject and the capitalized words after it: «князь Андрей»."""
    following = range(clause.subject + 1, min(len(tokens), clause.subject + _MAX_SUBJECT_TOKENS))
    stop = next((index for index in following if not tokens.forms[index].istitle()), following.stop)
    return set(tokens.norms[clause.subject : stop])


def _get_turn_taking_role(tokens: Tokens, verb: int) -> str | None:
    """Return the label that data/lexicons/turn_taking_verbs.txt gives `verb`, or None if it has none."""
    return load_word_labels("turn_taking_verbs").get(tokens.get_lexeme(verb).lemma)


def _build_turn(tokens: Tokens, span: range, *, is_last: bool) -> Turn:
    """Parse `span`. Unless it is the paragraph's last turn, narration after its clause's sentence is omitted."""
    if not is_last and tokens.norms[span[-1]] == ":":  # the introduction of the next turn
        span = range(span.start, max(span.start + 1, tokens.get_sentence(span[-1]).start))
    turn = split_turn(tokens, span, [index for index in span if tokens.forms[index] in DASHES])
    if not is_last and turn.reporting_clauses and (clause := turn.reporting_clauses[-1]).stop == span.stop:
        turn.reporting_clauses[-1] = range(clause.start, min(clause.stop, tokens.get_sentence(clause.start).stop))
    return turn
