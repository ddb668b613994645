"""Selects the passages that may hold an address, so that the tagger reads a small part of an ordinary text."""

import re
from collections.abc import Iterator

from ....caching import medium_lru_cache
from ....text.lexemes import Probability, get_lexeme
from .terms import TOKEN, Role, get_word

_CONTEXT_LENGTH = 110  # characters on each side of a trigger
_MAX_WORD_LENGTH = 30
_KEYWORD = re.compile(
    r"\b(?=[аулпбшнмокржгдсaupos])(?:адрес|улиц|проспект|переул|бульвар|шоссе|набережн|проезд|микрорайон|прожива|пропис"
    r"|жительств|уроже|мест\w{1,2} рожд|жив[уёе][тм]? (?:на|по)|зарегистрирован\w{0,4}(?::| в г| в с| по)|ad+res|ulit"
    r"|prospe[kc]t|street|avenue|а/я|(?:област[ьи]|край|район) ?,|(?:дом|квартира) (?:номер|№)"
    r"|(?:ул|пр|просп|пр-т|пр-кт|пер|б-р|бул|наб|мкр|мкрн|обл|р-н|респ|пос|пгт|дер|снт|кв|ul|obl)\b)",
    re.IGNORECASE,
)
# A number that may be a house's. The excluded ones are longer numbers, decimals, times and quantities.
_NUMBER = re.compile(
    r"\d(?<!\d\d)\d{0,3}+(?!\d|[.,:]\d{1,2}[.,:]\d| ?%"
    r"| (?:январ|феврал|март|апрел|ма[яй]\b|ию[нл]|август|сентябр|октябр|ноябр|декабр|год|тыс|млн|млрд|процент|руб))"
)
_PRECEDING_WORD = re.compile(r"(?<![^\W\d_])(?P<word>[^\W\d_]++)[\s.,№]{0,6}+\Z")
_SPACE = re.compile(r"\s")


def find_windows(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end offsets of the passages around the triggers in `text`, in order and disjoint."""
    keyword_offsets = [match.start() for match in _KEYWORD.finditer(text)]
    number_offsets = [match.start() for match in _NUMBER.finditer(text) if _may_be_house_number(text, match)]
    start = end = 0
    for offset in sorted(keyword_offsets + number_offsets):
        if offset - _CONTEXT_LENGTH > end:
            if end:
                yield start, end
            start = _find_word_boundary(text, offset - _CONTEXT_LENGTH)
        end = _find_word_boundary(text, offset + _CONTEXT_LENGTH)
    if end:
        yield start, end


def find_window_tokens(text: str) -> Iterator[list[re.Match[str]]]:
    """Yield the tokens of each window of `text`."""
    for start, end in find_windows(text):
        yield list(TOKEN.finditer(text, start, end))


def _find_word_boundary(text: str, offset: int) -> int:
    space = _SPACE.search(text, offset, offset + _MAX_WORD_LENGTH)
    return space.start() if space else min(offset + _MAX_WORD_LENGTH, len(text))


def _may_be_house_number(text: str, number: re.Match[str]) -> bool:
    match = _PRECEDING_WORD.search(text, max(0, number.start() - _MAX_WORD_LENGTH), number.start())
    if match is None:
        return False
    if len(number[0]) > 3:  # mostly a year, but Zelenograd has «корп. 1824»
        return get_word(match["word"]).number_term is not None
    return _may_precede_house_number(match["word"])


@medium_lru_cache
def _may_precede_house_number(form: str) -> bool:
    """Return True for a term of an address, and for a word that may end a street's name: «Чехова», «полевая»."""
    word = get_word(form)
    if word.number_term and form not in ("с", "С", "к", "К", "п", "под"):
        return True
    if len(word.norm) < 3:
        return word.name_term is not None and word.name_term.role == Role.STREET
    lexeme = get_lexeme(word.norm)
    if form[0].isupper() or word.name_term or not lexeme.in_vocabulary:
        return lexeme.tag.isdisjoint(("PREP", "CONJ", "PRCL"))
    morph = lexeme.morph
    return morph.common_probability < Probability.VERY_HIGH or any(
        ("ADJF" in tag and "Apro" not in tag and "plur" not in tag) or ("NOUN" in tag and "gent" in tag)
        for tag in morph.tags
    )
