"""A turn of speech, with the tokens that explicitly give its speaker and addressee."""

from dataclasses import dataclass, field

from ..text.tokens import Tokens
from ..text.turns import Turn
from ..types import QuoteRecord
from . import confidences

MAX_ADJACENT_TURN_GAP = 3  # the maximum number of narration tokens between two turns that count as adjacent
_EDGE_PUNCTUATION = frozenset(",:;—–-")
_WORD_SEARCH_WINDOW = 9  # tokens


@dataclass(eq=False, slots=True)
class Utterance:
    """A turn with its explicit participants. Every `int` field is the index of a head token."""

    turn: Turn
    source: int | None = None  # the speaker: a label, or the subject of a reporting clause
    addressee: int | None = None  # the addressee in a reporting clause: «сказал он Анне»
    vocatives: list[int] = field(default_factory=list)  # names and nouns in the vocative
    has_implied_source: bool = False  # the source is not the subject of a speech verb: «Сомов предрекал беду: «…»»
    has_null_subject: bool = False  # the reporting verb has a null subject: «И сразу спросил: «…»»
    is_thought: bool = False
    is_from_document: bool = False  # the source is a document with no named author: «…», — говорится в письме
    is_answer: bool = False  # in an interview
    outer: Utterance | None = None  # the utterance in which this one is quoted

    def get_narration_length(self, following: Utterance) -> int:
        """Return the number of tokens up to `following`, without this turn's reporting clauses; 0 if it has a label."""
        end = max([self.turn.stop, *(clause.stop for clause in self.turn.reporting_clauses)])
        return 0 if following.turn.label else max(0, following.turn.start - end)

    @property
    def confidence(self) -> float:
        """The probability that `source` is the speaker."""
        if self.turn.label:
            return confidences.SPEAKER_LABEL
        return confidences.IMPLIED_SOURCE if self.has_implied_source else confidences.REPORTING_CLAUSE

    def to_quote_record(self, tokens: Tokens) -> QuoteRecord | None:
        """Return a QuoteRecord with no speaker, or None if the turn is a title or has no words."""
        trimmed = (_trim_punctuation(tokens, span) for span in self.turn.speech_spans)
        offsets = [tokens.get_char_offsets(span) for span in trimmed if span]
        return QuoteRecord(offsets, self.turn.kind) if offsets and self.turn.kind else None


def _trim_punctuation(tokens: Tokens, span: range) -> range:
    """Return `span` without the punctuation that joins it to a reporting clause; empty if it has no words."""
    start, stop = span.start, span.stop
    while start < stop and tokens.norms[start] in _EDGE_PUNCTUATION:
        start += 1
    while start < stop and tokens.norms[stop - 1] in _EDGE_PUNCTUATION:
        stop -= 1
    norms = tokens.norms[start : min(stop, start + _WORD_SEARCH_WINDOW)]
    return range(start, stop) if any(norm[0].isalnum() or not norm.isascii() for norm in norms) else range(0)
