"""Find parentheses, whose punctuation delimits nothing outside them: «до выборов (в мае. — Ред.) продать порт»."""

from .tokens import Tokens

_CLOSING_BY_OPENING = {"(": ")", "[": "]"}
_MAX_BRACKET_DISTANCE = 30  # tokens


def find_enclosing_parenthesis(tokens: Tokens, index: int) -> range | None:
    """Return the span, with both brackets, of the short parenthesis that contains the token at `index`, or None."""
    start = max(0, index - _MAX_BRACKET_DISTANCE)
    for opening, closing in _CLOSING_BY_OPENING.items():
        preceding, following = tokens.norms[start:index][::-1], tokens.norms[index : index + _MAX_BRACKET_DISTANCE]
        if opening in preceding and closing in following:
            opening_distance, closing_distance = preceding.index(opening), following.index(closing)
            if closing not in preceding[:opening_distance] and opening not in following[:closing_distance]:
                return range(index - opening_distance - 1, index + closing_distance + 1)
    return None


def get_sentence_with_parentheses(tokens: Tokens, index: int, max_distance: int) -> range:
    """Return the sentence of the token at `index`, ignoring the sentence boundaries in its other parentheses.

    max_distance: As in `Tokens.get_sentence`.
    """
    sentence = tokens.get_sentence(index, max_distance)
    start, stop = sentence.start, sentence.stop
    while index - start < max_distance and (note := find_enclosing_parenthesis(tokens, start)) and index not in note:
        start = tokens.get_sentence(note.start, max_distance).start
    while stop - index < max_distance and (note := find_enclosing_parenthesis(tokens, stop)) and index not in note:
        stop = tokens.get_sentence(note[-1], max_distance).stop
    return range(start, stop)
