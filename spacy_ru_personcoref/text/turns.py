"""A turn: one speaker's contiguous speech, as delimited by punctuation and layout."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..data import load_word_labels, load_word_set
from ..types import QuoteKind
from .lexemes import Lexeme, Probability
from .tokens import LINE_BREAK, QUESTION_AND_EXCLAMATION_MARKS, Tokens

SPEECH_SAMPLE_TOKENS = 40  # the length of the prefix that is examined to decide whether a span is speech
_DEICTIC_GRAMMEMES = frozenset(["1per", "2per", "impr"])


@dataclass(eq=False, slots=True)
class Turn:
    """The token spans of a turn."""

    kind: QuoteKind | None  # None for a title or a term in quotation marks
    speech_spans: list[range]  # the speech itself
    reporting_clauses: list[range] = field(default_factory=list)  # the narration before, inside or after the speech
    label: range | None = None  # the speaker label
    is_dialogue: bool = False  # marked by a dash or a speaker label, or one of a conversation in quotation marks

    @property
    def start(self) -> int:
        """The index of the first token of the speech."""
        return self.speech_spans[0].start

    @property
    def stop(self) -> int:
        """The index after the last token of the speech."""
        return self.speech_spans[-1].stop


def get_speech_verb_type(tokens: Tokens, index: int) -> str | None:
    """Return the label that data/lexicons/speech_verbs.txt gives the token at `index`, or None if it has none."""
    lemma = tokens.get_lexeme(index).lemma
    if lemma in ("обратить", "обращать") and "внимание" in tokens.norms[index + 1 : index + 3]:
        return "reports"
    return load_word_labels("speech_verbs").get(lemma)


def is_past_verb(tokens: Tokens, index: int) -> bool:
    """Return True if the token at `index` is a finite verb in the past tense."""
    return {"VERB", "past"} <= tokens.get_lexeme(index).tag


def is_perception_verb(tokens: Tokens, index: int) -> bool:
    """Return True if the token at `index` is a verb whose subject perceives the speech: «услышала»."""
    return tokens.get_lexeme(index).lemma in load_word_set("perception_verbs")


def starts_paragraph(tokens: Tokens, turn: Turn) -> bool:
    """Return True if the dash or quotation mark that opens `turn` is the first token of a paragraph."""
    return turn.start == 1 or tokens.separators[turn.start - 1] >= LINE_BREAK


def follows_colon(tokens: Tokens, turn: Turn) -> bool:
    """Return True if a colon precedes the dash or quotation mark that opens `turn`."""
    return tokens.get_norm(turn.start - 2) == ":"


def has_speech_markers(tokens: Tokens, indexes: Iterable[int]) -> bool:
    """Return True if a token is a question or exclamation mark, an imperative, or a first- or second-person form."""
    return any(
        tokens.norms[index] in QUESTION_AND_EXCLAMATION_MARKS or _is_deictic(tokens.get_lexeme(index))
        for index in indexes
    )


def is_addressed(tokens: Tokens, turn: Turn) -> bool:
    """Return True if `turn` starts with a question, or has an imperative or a second-person form."""
    sample = turn.speech_spans[0][:SPEECH_SAMPLE_TOKENS]
    second_person = [index for index in sample if not tokens.get_lexeme(index).tag.isdisjoint(("2per", "impr"))]
    return tokens.norms[sample[-1]] == "?" or has_speech_markers(tokens, second_person)


def _is_deictic(lexeme: Lexeme) -> bool:
    return (
        lexeme.in_vocabulary
        and lexeme.morph.common_probability > Probability.VERY_HIGH
        and not _DEICTIC_GRAMMEMES.isdisjoint(lexeme.tag)
    )
