"""The syntactic context of a name, computed once for all case features."""

from dataclasses import dataclass

from ...syntax.agreement import is_predicate
from ...syntax.appositions import TitleHead
from ...syntax.clauses import CLAUSE_PUNCTUATION, is_governed_by_preposition
from ...syntax.government import load_preposition_cases
from ...syntax.possessed_phrases import VERBAL_PARTS_OF_SPEECH
from ...text.lexemes import ACC, Lexeme, Tag
from ...text.tokens import QUOTES, Tokens

_ADVERBIAL_POS = frozenset(["ADVB", "PRCL"])
_NOMINAL_POS = frozenset(["NOUN", "NPRO"])
# Both in tokens.
_MAX_VERB_DISTANCE = 4
_MAX_CLAUSE_DISTANCE = 10
_MIN_SIGNATURE_GAP = 6  # spaces; justified text has fewer


@dataclass(slots=True, init=False, eq=False)
class NameContext:
    """The tokens around one name."""

    tokens: Tokens
    start: int
    end: int
    heads: list[TitleHead]
    previous_cases: int
    is_speaker_label: bool
    has_indeclinable_title: bool
    previous_norm: str  # "" at the start of a sentence
    previous_lexeme: Lexeme  # that of punctuation at the start of a sentence or after a declinable title
    next_norm: str  # "" at the end of a sentence
    governed_cases: tuple[int, ...]  # allowed by the preposition before the name, most frequent first
    preceding_verb_index: int | None  # the nearest verb before the name
    is_verb_adjacent: bool  # that verb directly precedes the name
    has_direct_object: bool  # that verb has one other than the name
    following_verb: Lexeme | None
    distant_verb_tag: Tag | None  # of the clause's verb, if no verb is near and the clause has no other subject

    def __init__(
        self, tokens: Tokens, start: int, end: int, heads: list[TitleHead], previous_cases: int, is_speaker_label: bool
    ) -> None:
        """Analyze the context of the name from token `start` to the exclusive `end`.

        heads: The result of `find_title_heads` for the name.
        previous_cases: A bit mask of the likely cases of a coordinated name that ends one token earlier, or 0.
        is_speaker_label: Whether the name is in a speaker label.
        """
        self.tokens, self.start, self.end, self.heads = tokens, start, end, heads
        self.previous_cases, self.is_speaker_label = previous_cases, is_speaker_label
        # An indeclinable title («мисс») marks no case, so the left context starts before it.
        self.has_indeclinable_title = (
            bool(heads) and heads[0].is_adjacent and any("Fixd" in tag for tag in heads[0].tags)
        )
        phrase_start = heads[0].token_index if self.has_indeclinable_title else start
        has_title = bool(heads) and not self.has_indeclinable_title
        is_sentence_start = (
            tokens.is_sent_start[phrase_start]
            or (tokens.norms[phrase_start - 1] in QUOTES and tokens.is_sent_start[phrase_start - 1])
            or _follows_signature_field(tokens, phrase_start)
        )
        self.previous_norm = "" if is_sentence_start else tokens.norms[phrase_start - 1]
        self.previous_lexeme = tokens.get_lexeme(-1 if is_sentence_start or has_title else phrase_start - 1)
        self.next_norm = "" if end == len(tokens) or tokens.is_sent_start[end] else tokens.norms[end]
        self.governed_cases = load_preposition_cases().get(self.previous_norm, ())
        self.preceding_verb_index = None
        self.is_verb_adjacent = self.has_direct_object = False
        if not (is_sentence_start or has_title or self.governed_cases):
            self._set_preceding_verb(phrase_start)
        self.following_verb = None if self.governed_cases else self._find_following_verb()
        has_local_evidence = self.governed_cases or self.is_verb_adjacent or self.following_verb or previous_cases
        self.distant_verb_tag = None if has_local_evidence else self._find_subjectless_verb()

    def _set_preceding_verb(self, phrase_start: int) -> None:
        tokens, index = self.tokens, phrase_start - 1
        lexeme, min_index = tokens.get_lexeme(index), max(0, phrase_start - _MAX_VERB_DISTANCE)
        while index > min_index and not tokens.is_sent_start[index] and _is_skippable(lexeme.tag):
            self.has_direct_object = "PREP" not in lexeme.tag and (
                self.has_direct_object or ACC in lexeme.morph.noun_cases
            )
            index -= 1
            lexeme = tokens.get_lexeme(index)
        if lexeme.in_vocabulary and not VERBAL_PARTS_OF_SPEECH.isdisjoint(lexeme.tag):
            self.preceding_verb_index, self.is_verb_adjacent = index, index == phrase_start - 1
            noun = tokens.get_lexeme(index - 1)
            if {"VERB", "plur"} <= lexeme.tag and {"NOUN", "sing"} <= noun.tag and not tokens.is_sent_start[index]:
                self.has_direct_object |= ACC in noun.morph.noun_cases  # a fronted object: «Письмо отправили…»

    def _find_following_verb(self) -> Lexeme | None:
        tokens = self.tokens
        for index in range(self.end, min(self.end + _MAX_VERB_DISTANCE, len(tokens))):
            lexeme, norm = tokens.get_lexeme(index), tokens.norms[index]
            if tokens.is_sent_start[index] or not tokens.forms[index].isalpha():
                break
            if lexeme.in_vocabulary and (is_predicate(lexeme.tag) or "PRED" in lexeme.tag) and len(norm) > 2:
                return lexeme
            if _ADVERBIAL_POS.isdisjoint(lexeme.tag) and norm not in ("также", "же") and "NPRO" not in lexeme.tag:
                break
        return None

    def _find_subjectless_verb(self) -> Tag | None:
        """Return the tag of the clause's verb if it has no other subject: «На днях Харпер в ходе визита заявил»."""
        tokens, verb_tag = self.tokens, None
        phrase_start = self.heads[-1].token_index if self.heads else self.start
        left_window = range(phrase_start - 1, max(-1, phrase_start - _MAX_CLAUSE_DISTANCE), -1)
        right_window = range(self.end, min(len(tokens), self.end + _MAX_CLAUSE_DISTANCE))
        for window, boundary_offset in ((left_window, 1), (right_window, 0)):
            for index in window:
                if tokens.is_sent_start[index + boundary_offset] or tokens.norms[index] in CLAUSE_PUNCTUATION:
                    break
                tag = tokens.get_lexeme(index).tag
                if "VERB" in tag:
                    if verb_tag is not None:
                        break
                    verb_tag = tag
                elif (
                    "nomn" in tag and not _NOMINAL_POS.isdisjoint(tag) and not is_governed_by_preposition(tokens, index)
                ):
                    return None
        return verb_tag


def _follows_signature_field(tokens: Tokens, index: int) -> bool:
    """Return True if the space for a signature precedes the token, so that no earlier word governs it."""
    previous_norm = tokens.norms[index - 1]
    if previous_norm[0] in "_/" or (previous_norm == ")" and tokens.get_norm(index - 2) == "подпись"):
        return True
    gap = tokens.text[tokens.ends[index - 1] : tokens.starts[index]]
    return "\n" not in gap and ("\t" in gap or len(gap) >= _MIN_SIGNATURE_GAP)


def _is_skippable(tag: Tag) -> bool:
    """Return True if a token with `tag` may separate a name from the verb before it."""
    return not _ADVERBIAL_POS.isdisjoint(tag) or "NOUN" in tag or "PREP" in tag or ("NPRO" in tag and "nomn" not in tag)
