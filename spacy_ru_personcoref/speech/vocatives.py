"""Find the names and nouns by which a turn addresses someone."""

from bisect import bisect_left
from collections.abc import Iterator

from ..data import load_word_set
from ..syntax.clauses import NamesByToken
from ..text.lexemes import NOM, get_person_noun_tags, is_adjective
from ..text.tokens import QUOTES, SENTENCE_ENDS, Tokens
from ..text.turns import Turn

_VOCATIVE_TERMINATORS = SENTENCE_ENDS | QUOTES | {",", ""}
_INTERJECTIONS = ("а", "ах", "ну", "эй")


def get_name_heads(names: NamesByToken) -> list[int]:
    """Return the head token of each name, in text order."""
    return sorted({name.name_start for name in names.values()})


def find_vocatives(
    tokens: Tokens, turn: Turn, names: NamesByToken, name_heads: list[int], *, named_only: bool
) -> Iterator[int]:
    """Yield the head tokens of the vocatives in `turn`: for each of its spans, the names and then the nouns.

    name_heads: The result of `get_name_heads`, computed once for the text.
    named_only: Skip the nouns.
    """
    for span in turn.speech_spans:
        for head in name_heads[bisect_left(name_heads, span.start) : bisect_left(name_heads, span.stop)]:
            name = names[head]
            may_be_nominative = name.mention.case in (NOM, None)
            if may_be_nominative and _is_in_vocative_position(tokens, name.phrase_start, name.last_index, span):
                yield head
        if not named_only:
            for index in span:
                is_terminated = tokens.get_norm(index + 1) in _VOCATIVE_TERMINATORS
                if is_terminated and index not in names and _is_vocative_noun(tokens, index, span):
                    yield index


def _is_vocative_noun(tokens: Tokens, index: int, span: range) -> bool:
    is_nominative = any("nomn" in tag for tag in get_person_noun_tags(tokens.norms[index]))
    return is_nominative and _is_in_vocative_position(tokens, index, index, span)


def _is_in_vocative_position(tokens: Tokens, first: int, last: int, span: range) -> bool:
    """Return True if punctuation sets off the tokens from `first` to `last`, with any modifiers: «…, милая Анна, …».

    An item of a list and an appositive are not vocatives.
    """
    while first > span.start and not tokens.is_sent_start[first] and _is_vocative_modifier(tokens, first - 1):
        first -= 1
    is_initial = first == span.start or tokens.is_sent_start[first]
    is_terminated = last + 1 == span.stop or tokens.get_norm(last + 1) in _VOCATIVE_TERMINATORS
    if not is_terminated or not (is_initial or tokens.norms[first - 1] == ","):
        return False
    if is_initial:  # a relative or participial clause marks a third person: «Анна, которая ушла, …»
        is_relative = tokens.get_norm(last + 2).startswith("котор")
        is_participial = not tokens.get_lexeme(last + 2).tag.isdisjoint(("PRTF", "GRND"))
        return not (tokens.get_norm(last + 1) == "," and (is_relative or is_participial))
    if tokens.forms[first - 2].istitle() and not tokens.is_sent_start[first - 2]:
        return False
    return not (
        NOM in tokens.get_lexeme(first - 2).morph.noun_cases
        and get_person_noun_tags(tokens.norms[first - 2])
        and tokens.norms[first - 3] != ","
    )


def _is_vocative_modifier(tokens: Tokens, index: int) -> bool:
    tag = tokens.get_lexeme(index).tag
    is_interjection = tokens.norms[index] in _INTERJECTIONS or tokens.norms[index] in load_word_set("greetings")
    return is_interjection or (is_adjective(tag) and "nomn" in tag)
