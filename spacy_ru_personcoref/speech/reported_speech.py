"""Find reported speech and its source: «по словам X», «X заявил, что», «…, считает X»."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from itertools import compress
from typing import NamedTuple

from ..data import load_word_labels, load_word_set
from ..morphology.pronouns import WHICH, get_pronoun_label, load_pronouns
from ..rule_set import RuleSet
from ..syntax.appositions import find_apposed_name, find_person_phrase_head, is_person_token
from ..syntax.clauses import NamesByToken, find_clause_subject, is_finite_predicate
from ..text.lexemes import CASES, GEN, NOM
from ..text.parentheses import get_sentence_with_parentheses
from ..text.tokens import DASHES, QUOTES, SENTENCE_ENDS, Tokens
from ..text.turns import Turn, get_speech_verb_type
from .utterance import Utterance

_COMPLEMENTIZERS = ("что", "будто")
_REPORTING_VERB_TYPES = ("reports", "notes")  # labels in data/lexicons/speech_verbs.txt
_CONNECTIVE_TAGS = frozenset(["CONJ", "PRCL", "PREP", "ADVB", "COMP", "Apro", "PNCT"])
_PREFIX_LENGTH = 4  # characters
# In tokens:
_MAX_COMPLEMENTIZER_DISTANCE = 14
_MAX_SENTENCE_RADIUS = 120
_MIN_CONTENT_LENGTH = 2


class _Trigger(NamedTuple):
    """A token that may attribute a statement to someone, in its sentence."""

    tokens: Tokens
    names: NamesByToken
    token_index: int
    sentence: range  # without its final punctuation


class _Attribution(NamedTuple):
    source: int | None
    content_spans: list[range]


@cache
def _get_trigger_prefixes() -> frozenset[str]:
    """Return the prefixes of the trigger words: a filter that avoids a dictionary lookup for most tokens."""
    verb_types = load_word_labels("speech_verbs")
    verbs = [lemma for lemma, verb_type in verb_types.items() if verb_type in _REPORTING_VERB_TYPES]
    words = [*verbs, *load_word_set("attribution_nouns"), "пише", "пишу", "обра"]
    return frozenset(word[:_PREFIX_LENGTH] for word in words)


def find_reported_speech(
    tokens: Tokens, names: NamesByToken, direct_speech: list[Utterance], *, named_only: bool
) -> Iterator[Utterance]:
    """Yield the reported speech whose source is a person, at most one utterance per sentence.

    direct_speech: Utterances whose spans and reporting clauses are not searched.
    named_only: Skip sentences that have no name.
    """
    excluded = sorted(
        (span.start, span.stop)
        for utterance in direct_speech
        if utterance.turn.kind and not utterance.outer
        for span in (*utterance.turn.speech_spans, *utterance.turn.reporting_clauses)
    )
    prefixes, resume_index = _get_trigger_prefixes(), 0
    for index in compress(range(len(tokens)), [norm[:_PREFIX_LENGTH] in prefixes for norm in tokens.norms]):
        following = bisect_right(excluded, (index, len(tokens)))
        _, previous_stop = excluded[following - 1] if following else (0, 0)
        if index < resume_index or index < previous_stop:
            continue
        sentence = get_sentence_with_parentheses(tokens, index, _MAX_SENTENCE_RADIUS)
        if named_only and not any(token_index in names for token_index in sentence):
            continue
        next_start, _ = excluded[following] if following < len(excluded) else (len(tokens) + 1, 0)
        stop = min(sentence.stop - (tokens.norms[sentence[-1]] in SENTENCE_ENDS), next_start - 1)
        trigger = _Trigger(tokens, names, index, range(max(sentence.start, previous_stop), stop))
        attribution = next(filter(None, (rule(trigger) for rule in REPORTED_SPEECH_RULES)), None)
        if attribution and attribution.source is not None and is_person_token(tokens, names, attribution.source):
            spans = [span for span in attribution.content_spans if span]
            if sum(map(len, spans)) >= _MIN_CONTENT_LENGTH:
                resume_index = sentence.stop
                yield Utterance(Turn("reported", spans), attribution.source)


def _split_around_parenthetical(trigger: _Trigger, start: int, source: int) -> list[range]:
    """Return the content before and after the parenthetical that opens at `start` and contains `source`."""
    tokens, sentence = trigger.tokens, trigger.sentence
    last = max(trigger.token_index, trigger.names[source].last_index if source in trigger.names else source)
    end = _find_next_comma(tokens, range(last, sentence.stop))
    has_verb = any(
        tokens.forms[index].islower() and is_finite_predicate(tokens, index) for index in range(last + 1, end)
    )
    if has_verb and not is_finite_predicate(tokens, trigger.token_index):
        # The comma is missing: «По словам врача всё обошлось».
        end = next(index for index in range(last, end) if not _is_source_continuation(tokens, index + 1))
    elif _is_source_modifier_clause(trigger, end + 1):
        end = _find_next_comma(tokens, range(end + 1, sentence.stop))
    preceding = range(sentence.start, start)
    return [preceding if _is_reported_content(tokens, preceding) else range(0), range(end + 1, sentence.stop)]


def _is_source_modifier_clause(trigger: _Trigger, start: int) -> bool:
    """Return True if a relative or participial clause on the source opens at `start`.

    True in «по словам Сомова, возглавляющего фонд, …», but not in «по словам Сомова, полученные деньги…».
    """
    tokens = trigger.tokens
    end = _find_next_comma(tokens, range(start, trigger.sentence.stop))
    if end == trigger.sentence.stop:
        return False
    if get_pronoun_label(tokens.get_norm(start)) == WHICH:
        return True
    case = CASES[NOM if is_finite_predicate(tokens, trigger.token_index) else GEN]
    is_participle = any({"PRTF", case} <= tag for tag in tokens.get_lexeme(start).morph.tags)
    return is_participle and not any(is_finite_predicate(tokens, index) for index in range(start, end))


def _find_next_comma(tokens: Tokens, span: range) -> int:
    """Return the index of the first comma or semicolon outside brackets, or else `span.stop`."""
    depth = 0
    for index in span:
        depth += (tokens.norms[index] == "(") - (tokens.norms[index] == ")")
        if depth <= 0 and tokens.norms[index] in (",", ";"):
            return index
    return span.stop


def _is_reported_content(tokens: Tokens, span: range) -> bool:
    """Return True if `span`, which precedes a parenthetical, belongs to the reported statement.

    False for a connective («Тем не менее») and for the author's main clause («Открылся форум, который, по словам…»).
    """
    if len(span) <= _MIN_CONTENT_LENGTH:
        return False
    if tokens.norms[span[-2]] in load_word_set("subordinators") and "," in map(tokens.get_norm, span[-4:-2]):
        return False
    return any(tokens.get_lexeme(index).tag.isdisjoint(_CONNECTIVE_TAGS) for index in span)


def _is_source_continuation(tokens: Tokens, index: int) -> bool:
    """Return True if the token at `index` extends the source's phrase: a genitive, an acronym or a quotation mark."""
    morphology = tokens.get_lexeme(index).morph
    cases = morphology.noun_cases | morphology.adjective_cases
    is_genitive = GEN in cases and NOM not in cases and not is_finite_predicate(tokens, index)
    return is_genitive or tokens.forms[index].isupper() or tokens.norms[index] in QUOTES


def _find_trigger_subject(trigger: _Trigger, span: range, *, inverted: bool = False) -> int | None:
    subject = find_clause_subject(trigger.tokens, trigger.token_index, trigger.names, span, inverted=inverted)
    return None if subject is None else find_apposed_name(trigger.tokens, trigger.names, subject, span.stop)


def find_according_to_source(tokens: Tokens, names: NamesByToken, noun: int, stop: int) -> int | None:
    """Return the source's head token if `noun` heads a phrase such as «по словам министра» or «по его мнению».

    stop: No token from this index on is read.
    """
    if tokens.norms[noun] not in load_word_set("attribution_nouns"):
        return None
    if tokens.get_norm(noun - 2) == "по" and tokens.norms[noun - 1] in load_pronouns():
        return noun - 1
    return find_person_phrase_head(tokens, names, noun + 1, stop) if tokens.get_norm(noun - 1) == "по" else None


def match_according_to(trigger: _Trigger) -> _Attribution | None:
    """Match an attribution noun after «по»: «По словам министра, …»."""
    source = find_according_to_source(trigger.tokens, trigger.names, trigger.token_index, trigger.sentence.stop)
    if source is None:
        return None
    return _Attribution(source, _split_around_parenthetical(trigger, min(source, trigger.token_index) - 1, source))


def _is_factual_speech_verb(trigger: _Trigger, *verb_types: str) -> bool:
    """Return True for a third-person verb of `verb_types` that is not negated, conditional, future or neuter."""
    tokens, verb = trigger.tokens, trigger.token_index
    return (
        get_speech_verb_type(tokens, verb) in verb_types
        and is_finite_predicate(tokens, verb)
        and tokens.get_lexeme(verb).tag.isdisjoint(("futr", "neut", "1per", "2per", "impr"))
        and tokens.get_norm(verb - 1) not in ("не", "бы")
        and tokens.get_norm(verb + 1) != "бы"
    )


def match_complement_clause(trigger: _Trigger) -> _Attribution | None:
    """Match a speech verb before a complement clause or a colon: «Министр заявил журналистам, что …»."""
    tokens, verb, sentence = trigger.tokens, trigger.token_index, trigger.sentence
    # After a topic, «что» opens a relative clause: «заявил об уходе, что всех удивило».
    has_topic = tokens.get_norm(verb + 1) in ("о", "об") and tokens.get_norm(verb + 2) != "том"
    if has_topic or not _is_factual_speech_verb(trigger, "reports"):
        return None
    for index in range(verb + 1, min(verb + _MAX_COMPLEMENTIZER_DISTANCE, sentence.stop - 1)):
        norm = tokens.norms[index]
        if norm == ":" or (norm == "," and tokens.norms[index + 1] in _COMPLEMENTIZERS):
            start = index + 1 + (norm == ",")
            source = _find_trigger_subject(trigger, range(sentence.start, index))
            return _Attribution(source, [range(start, _find_complement_end(trigger, start))])
        if norm == "," or is_finite_predicate(tokens, index):
            break
    return None


def _find_complement_end(trigger: _Trigger, start: int) -> int:
    """Return the index at which the narration resumes: «заявил, что уйдёт, и хлопнул дверью», «…, добавив, что»."""
    tokens = trigger.tokens
    grammemes = tokens.get_lexeme(trigger.token_index).tag & {"past", "pres", "masc", "femn", "sing", "plur"}
    for comma in range(start + _MIN_CONTENT_LENGTH, trigger.sentence.stop - 2):
        if tokens.norms[comma] != ",":
            continue
        conjunct_tag = tokens.get_lexeme(comma + 2).tag
        if tokens.norms[comma + 1] == "и" and "VERB" in conjunct_tag and grammemes <= conjunct_tag:
            return comma
        if (
            "GRND" in tokens.get_lexeme(comma + 1).tag
            and get_speech_verb_type(tokens, comma + 1) in _REPORTING_VERB_TYPES
        ):
            return comma
    return trigger.sentence.stop


def match_parenthetical_clause(trigger: _Trigger) -> _Attribution | None:
    """Match a parenthetical clause with an inverted subject: «Как сообщил министр, …», «…, считает министр»."""
    tokens, start = trigger.tokens, trigger.token_index
    while "ADVB" in tokens.get_lexeme(start - 1).tag and not tokens.is_sent_start[start]:
        start -= 1
    if tokens.get_norm(start) in load_word_set("subordinators"):  # «кружок, где говорил аббат»
        return None
    has_conjunction = tokens.get_norm(start - 1) == "как"
    is_parenthetical = has_conjunction or tokens.get_norm(start - 1) in (",", *DASHES)
    if not is_parenthetical or not _is_factual_speech_verb(trigger, *_REPORTING_VERB_TYPES):
        return None
    source = _find_trigger_subject(trigger, range(trigger.token_index, trigger.sentence.stop), inverted=True)
    if source is None:
        return None
    return _Attribution(source, _split_around_parenthetical(trigger, start - has_conjunction, source))


def match_anaphoric_attribution(trigger: _Trigger) -> _Attribution | None:
    """Match a sentence that attributes the previous one: «Завод закроют. Об этом заявил министр»."""
    tokens, start = trigger.tokens, trigger.sentence.start
    has_anaphor = start > 0 and tokens.norms[start : start + 2] == ["об", "этом"]
    if not has_anaphor or not _is_factual_speech_verb(trigger, "reports"):
        return None
    previous_sentence = get_sentence_with_parentheses(tokens, start - 1, _MAX_SENTENCE_RADIUS)
    if tokens.forms[previous_sentence.start] in QUOTES or tokens.norms[start - 1] != ".":
        return None
    return _Attribution(_find_trigger_subject(trigger, trigger.sentence, inverted=True), [previous_sentence[:-1]])


REPORTED_SPEECH_RULES: RuleSet[Callable[[_Trigger], _Attribution | None]] = RuleSet.from_functions(
    "reports", match_according_to, match_complement_clause, match_anaphoric_attribution, match_parenthetical_clause
)
