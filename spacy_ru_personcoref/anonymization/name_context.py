"""The evidence for a name in the tokens around a word: adjacent words, initials and triggers."""

import re

from ..data import load_word_labels, load_word_set
from ..morphology.surnames import get_masculine_family_key, has_surname_suffix
from ..names.lexicon.lookup import SURNAME_COLUMN, get_lexicon_probability
from ..syntax.agreement import is_modifier_of_next
from ..text.lexemes import NOM, get_person_noun_tags
from ..text.subtitles import INLINE_TAG
from ..text.tokens import DASHES, LINE_BREAK, NO_SPACE, SPACE, Tokens
from . import thresholds
from .name_words import find_lexicon_analyses

_TAGGED_GAP = re.compile(rf"(?<=\w) ?(?:(?:{INLINE_TAG}) ?){{1,6}}+(?=\w)")
_DOTTED_ABBREVIATIONS = frozenset("те тк тд тп тч гр нэ мп рп уе ио рф".split())  # «т.е.», «г.р.»


class WordNeighbors:
    """Finds the words that only a space and formatting tags separate from a token."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._across_tags: dict[int, list[int]] = {}
        for match in _TAGGED_GAP.finditer(tokens.text) if "<" in tokens.text or "{\\" in tokens.text else ():
            gap = tokens.get_token_range(*match.span())
            self._across_tags.setdefault(gap.start - 1, []).append(gap.stop)
            self._across_tags.setdefault(gap.stop, []).append(gap.start - 1)
        self.has_tags = bool(self._across_tags)

    def get_indexes(self, index: int) -> list[int]:
        """Return the indexes of the neighbors of the token at `index`."""
        tokens = self._tokens
        return self._across_tags.get(index, []) + [
            neighbor
            for neighbor in (index - 1, index + 1)
            if 0 <= neighbor < len(tokens) and tokens.separators[max(index, neighbor)] == SPACE
        ]


def get_trigger_type(tokens: Tokens, index: int) -> str | None:
    """Return the label of the token at `index` in the lexicon of name triggers, or None."""
    triggers = load_word_labels("name_triggers")
    return triggers.get(tokens.get_norm(index)) or triggers.get(tokens.get_lexeme(index).lemma)


def find_initial_pair(tokens: Tokens, index: int) -> tuple[int, ...]:
    """Return the indexes of two initials in any casing after or before the token at `index`, or an empty tuple."""
    for first, second in ((index + 1, index + 3), (index - 4, index - 2)):
        if tokens.get_norm(first + 1) != ".":
            continue
        letters = tokens.get_norm(first), tokens.get_norm(second)
        if (
            all(len(letter) == 1 and letter.isalpha() for letter in letters)
            and (tokens.get_norm(second + 1) == "." or (first > index and tokens.separators[second] == NO_SPACE))
            and ("".join(letters) not in _DOTTED_ABBREVIATIONS or tokens.forms[first].isupper())
            and max(tokens.separators[min(index, first) + 1 : max(index, second) + 1]) < LINE_BREAK
        ):
            return first, second
    return ()


def is_after_name_trigger(tokens: Tokens, index: int) -> bool:
    """Return True for the nominative of a lexicon name that follows «зовут» or «фамилия», or a person noun.

    After a person noun, it must be a suffixed surname that modifies no noun: «врач — седых». Without a dash or a
    colon it must be frequent too: «водитель волков», but not «министр финансов».
    """
    norm = tokens.norms[index]
    has_separator = tokens.get_norm(index - 1) in DASHES or tokens.get_norm(index - 1) == ":"
    trigger_index = index - 1 - has_separator
    is_naming_word = get_trigger_type(tokens, trigger_index) == "name"
    if not is_naming_word and not any(
        {"nomn", "sing"} <= tag for tag in get_person_noun_tags(tokens.get_norm(trigger_index))
    ):
        return False
    analyses = [analysis for analysis in find_lexicon_analyses(norm) if analysis.cases >> NOM & 1]
    if not analyses or norm in load_word_set("function_words") or is_modifier_of_next(tokens, index):
        return False
    if is_naming_word:
        return not get_person_noun_tags(norm) or not tokens.get_norm(index + 1).isalpha()
    min_probability = 0.0 if has_separator else thresholds.MIN_UNSEPARATED_SURNAME_PROBABILITY
    is_surname = get_lexicon_probability(get_masculine_family_key(norm), SURNAME_COLUMN) > min_probability
    return is_surname and has_surname_suffix(norm)
