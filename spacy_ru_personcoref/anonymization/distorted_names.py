"""Find names that the tokenizer cannot see as words: «С0колов», «З У Е В», «Со<b>мов</b>», «СоколовИНН»."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..text.lexemes import get_lexeme
from ..text.normalization import normalize_word
from ..text.subtitles import INLINE_TAG
from .name_words import is_common_lexeme

_LETTER = "[А-Яа-яЁё]"
_LETTER_BY_DIGIT = str.maketrans("03468", "озчбв")
_MAX_DIGITS = 2
_MIN_NAME_LENGTH, _MAX_NAME_LENGTH = 3, 16
_INNER_CAPITAL = re.compile("(?<=[а-яё])[А-ЯЁ](?=[а-яё]{2})")
_DIGIT_HINT = re.compile(rf"[03468]{_LETTER}{{2}}|{_LETTER}{{2}}[03468]")
_WORD_WITH_DIGITS = re.compile(rf"(?<!\w)(?=\w{{4}})(?:{_LETTER}|[03468]){{4,30}}+(?!\w)")
_SPACED_WORD = re.compile(rf"(?<!\w){_LETTER}(?:[ \xa0]{_LETTER}(?!\w)){{2,60}}+")
_TAGGED_WORD = re.compile(rf"(?<!\w){_LETTER}{{1,30}}+(?:(?:{INLINE_TAG}){{1,4}}+{_LETTER}{{1,30}}+){{1,30}}+")
_GLUE_LABELS = "инн|снилс|омс|огрнип|паспорт|полис|телефон|тел"
_GLUE_HINT = re.compile(rf"[а-яё][А-ЯЁ]|{_LETTER}(?:{_GLUE_LABELS}|{_GLUE_LABELS.upper()})[.:№ ]?[+\d]")
_GLUED_WORD = re.compile(
    rf"(?<!{_LETTER})(?:{_LETTER}{{2,40}}?[а-яё][А-ЯЁ]{_LETTER}{{0,40}}+"
    rf"|{_LETTER}{{3,30}}?(?i:{_GLUE_LABELS})(?=[.:№ ]?[+\d]))"
)
_GLUED_COMPONENT = re.compile(
    rf"(?i:{_GLUE_LABELS})$|[А-ЯЁ]?[а-яё]+?(?=[А-ЯЁ]|(?:{_GLUE_LABELS})?$)|[А-ЯЁ]+?(?=[А-ЯЁ][а-яё]|(?i:{_GLUE_LABELS})?$)"
)


class Word(NamedTuple):
    """A word with its character offsets. `form` is its standard spelling, which the text need not have."""

    start: int
    end: int
    form: str


def find_distorted_names(text: str, is_name: Callable[[str], bool]) -> Iterator[Word]:
    """Yield the words of `text` that are names once their spelling is repaired.

    is_name: Tests a repaired form.
    """
    yield from _find_spaced_names(text, is_name)
    for word in (*_repair_digits(text), *_remove_tags(text), *_split_glued_words(text)):
        if is_name(word.form):
            yield word


def _repair_digits(text: str) -> Iterator[Word]:
    """Yield the words in which character recognition put a digit for a similar letter."""
    for match in _WORD_WITH_DIGITS.finditer(text) if _DIGIT_HINT.search(text) else ():
        if 0 < sum(map(str.isdigit, match[0])) <= min(_MAX_DIGITS, len(match[0]) // 4):
            form = match[0].translate(_LETTER_BY_DIGIT)
            yield Word(*match.span(), form if match[0][0].islower() else form.title())


def _remove_tags(text: str) -> Iterator[Word]:
    for match in _TAGGED_WORD.finditer(text) if "<" in text or "{\\" in text else ():
        yield Word(*match.span(), re.sub(INLINE_TAG, "", match[0]))


def _split_glued_words(text: str) -> Iterator[Word]:
    """Yield the components of a word that changes case inside, or that ends with the label of a following number."""
    for match in _GLUED_WORD.finditer(text) if _GLUE_HINT.search(text) else ():
        for component in _GLUED_COMPONENT.finditer(text, *match.span()):
            yield Word(*component.span(), component[0])


def _find_spaced_names(text: str, is_name: Callable[[str], bool]) -> Iterator[Word]:
    """Yield the names in each run of spaced letters. One space may also separate the words of a run."""
    for match in _SPACED_WORD.finditer(text):
        letters = match[0][::2]
        if is_common_lexeme(get_lexeme(normalize_word(letters))) and not is_name(letters):
            continue  # «Р Е Ш Е Н И Е»
        # A name starts the run, or follows a preposition, a lowercase word or another name.
        starts = {0, 1, *(capital.start() for capital in _INNER_CAPITAL.finditer(letters))}
        offset = 0
        while offset < len(letters):
            stops = range(min(len(letters), offset + _MAX_NAME_LENGTH), offset + _MIN_NAME_LENGTH - 1, -1)
            stop = next((stop for stop in stops if is_name(letters[offset:stop].title())), 0) if offset in starts else 0
            if stop:
                yield Word(match.start() + 2 * offset, match.start() + 2 * stop - 1, letters[offset:stop])
                starts.add(stop)
            offset = stop or offset + 1
