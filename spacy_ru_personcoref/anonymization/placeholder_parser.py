"""Find placeholders as language models rewrite them: «Лицо 1», «ЛИЦУ №2», «[ЛИЦА 1 и 2]», «\\[телефон 1\\]»."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ..data import load_word_set
from ..text.lexemes import ACC, CASES, DAT, GEN, INS, LOC, get_lexeme
from ..text.normalization import is_cyrillic, normalize_word
from .labels import PERSON_WORD

_ALL_CASES = tuple(range(len(CASES)))
_CASES_BY_FORM = {
    **dict.fromkeys(["лица", "лиц"], (GEN, ACC)),
    **dict.fromkeys(["лицу", "лицам"], (DAT,)),
    **dict.fromkeys(["лицом", "лицами"], (INS,)),
    **dict.fromkeys(["лице", "лицах"], (LOC,)),
}
_PLURAL_FORMS = ("лица", "лиц", "лицам", "лицами", "лицах")
_MAX_GROUP_SIZE = 20
_MIN_INFLECTED_LENGTH = 4
_ENDING = "и?(?:[ое]го|[ое]му|[аяыи]ми|[ое][вмй]|[ая][мхя]|[ыи][еймх]|ое|ую|[аеиоуыьюя])?"
_SEPARATOR = r"[\s_\\-]{0,3}+"
_NUMBER = rf"{_SEPARATOR}(?:(?:№№?|#|No?\.?|номер)\s?)?\d{{1,9}}+"
_CONNECTOR = r"(?:,?\s(?:и|или)\s|\s?[,/–—-]\s?)"
_PADDING = r"[\s*_]{0,3}+"
_GROUP_MEMBER = re.compile(rf"(?i)(?P<connector>{_CONNECTOR})\D*+(?P<number>\d+)")
_RANGE_CONNECTORS = ("-", "–", "—")
# What makes a number part of a longer one, a percentage or an ordinal: «1,5», «1%», «2-го».
_NUMBER_CONTINUATION = re.compile(r"[^\W_]|[-‐‑–.,:/]\d|\s?%|[-‐‑][а-я]")
_NEXT_NUMBER = re.compile(r"\s\(?\d|:")  # «ТЕЛЕФОН 8 (495)…» is a value, and «ТЕЛЕФОН 2:» is a heading
_NEXT_WORD = re.compile(r"[^\S\t\n]([^\W\d_]+)")
_LINK_TARGET = re.compile(r"\((?:[a-z]+:|[#/])")


class Placeholder(NamedTuple):
    """A placeholder, or a group of them that share one term.

    term: As in the key: «ЛИЦО», «ТЕЛЕФОН».
    connectors: The text before each of `numbers`; "" for the first.
    cases: The cases that the form of the term allows.
    """

    start: int
    end: int
    term: str
    numbers: tuple[int, ...]
    connectors: tuple[str, ...]
    cases: tuple[int, ...]


class PlaceholderParser:
    """Finds the placeholders of `terms`. Those without brackets are told from prose such as «лицо 18 лет»."""

    def __init__(self, terms: Iterable[str], is_known: Callable[[str, int], bool]) -> None:
        """is_known: Returns True if the key has the placeholder of a term and a number."""
        self._is_known = is_known
        sorted_terms = sorted(set(terms), key=lambda term: (-len(term), term))
        self._term_patterns = {term: re.compile(_build_term_regex(term), re.IGNORECASE) for term in sorted_terms}
        any_term = "|".join(pattern.pattern for pattern in self._term_patterns.values())
        self._pattern = re.compile(
            rf"(?P<opening>\\{{0,2}}\[{_PADDING})?(?<![^\W_])(?P<term>{any_term})(?P<number>{_NUMBER})"
            rf"(?P<group>(?:{_CONNECTOR}(?:(?(opening)(?P=term)|(?!)))?{_NUMBER}){{0,{_MAX_GROUP_SIZE}}})"
            rf"(?(opening)(?P<closing>{_PADDING}\\{{0,2}}\]))",
            re.IGNORECASE,
        )
        first_words = "|".join(_build_term_regex(re.split("[ _-]", term)[0]) for term in sorted_terms)
        self._start_pattern = re.compile(rf"\[|(?<![^\W_])(?:{first_words})(?![а-я])", re.IGNORECASE)

    def may_start_placeholder(self, word: str) -> bool:
        """Return False if no placeholder starts in `word`."""
        return self._start_pattern.search(word) is not None

    def find_placeholders(self, text: str) -> Iterator[Placeholder]:
        """Yield the placeholders in text order. One that the key lacks is included only if it is surely no prose."""
        for match in self._pattern.finditer(text):
            placeholder = self._parse_match(match)
            if not match["opening"]:
                yield from self._select_bare_placeholder(match, placeholder)
            elif _LINK_TARGET.match(text, match.end()) and match["opening"].startswith("["):
                yield placeholder._replace(start=match.start("term"), end=match.start("closing"))
            else:
                yield placeholder

    def _parse_match(self, match: re.Match[str]) -> Placeholder:
        form = normalize_word(match["term"])
        terms = (term for term, pattern in self._term_patterns.items() if pattern.fullmatch(match["term"]))
        term = match["term"].upper() if match["term"].upper() in self._term_patterns else next(terms)
        numbers, connectors = [int(re.sub(r"\D", "", match["number"]))], [""]
        for member in _GROUP_MEMBER.finditer(match["group"]):
            number, connector = int(member["number"]), member["connector"]
            if connector.strip() in _RANGE_CONNECTORS and 0 < number - numbers[-1] <= _MAX_GROUP_SIZE:
                connectors += [", "] * (number - numbers[-1] - 1)
                numbers += range(numbers[-1] + 1, number)
                connector = " и "
            numbers.append(number)
            connectors.append(", " if connector.strip() == "," else connector)
        cases = _ALL_CASES if form == "лица" and len(numbers) > 1 else _CASES_BY_FORM.get(form, _ALL_CASES)
        return Placeholder(*match.span(), term, tuple(numbers), tuple(connectors), cases)

    def _select_bare_placeholder(self, match: re.Match[str], group: Placeholder) -> Iterator[Placeholder]:
        """Yield `group`, its first member or nothing: «ЛИЦА 1 и 2», «ЛИЦО 1, 45 лет», «лица 1 и 2 группы»."""
        form, text = match["term"], match.string
        if len(group.numbers) > 1 and form.lower() in _PLURAL_FORMS:
            is_known = all(self._is_known(group.term, number) for number in group.numbers)
            if is_known and not _is_quantity(text, group.end, is_strict=form.islower()):
                yield group
                return
            if not form.isupper():
                return
        first = group._replace(
            end=match.end("number"),
            numbers=group.numbers[:1],
            connectors=("",),
            cases=_CASES_BY_FORM.get(form.lower(), _ALL_CASES),
        )
        if self._is_person_placeholder(match, first) or self._is_entity_placeholder(match, first):
            yield first

    def _is_person_placeholder(self, match: re.Match[str], placeholder: Placeholder) -> bool:
        form, text, end = match["term"], match.string, placeholder.end
        if placeholder.term != PERSON_WORD or _NUMBER_CONTINUATION.match(text, end):
            return False
        if form.isupper():
            next_word = _NEXT_WORD.match(text, end)
            return not (next_word and next_word[1].isupper() and _is_quantity(text, end, is_strict=False))
        has_marker = not match["number"].strip().isdecimal()  # «лицо № 1», «лицо_1»
        is_quantity = not has_marker and _is_quantity(text, end, is_strict=form.islower())
        return self._is_known(PERSON_WORD, *placeholder.numbers) and not is_quantity

    def _is_entity_placeholder(self, match: re.Match[str], placeholder: Placeholder) -> bool:
        """The terms are frequent before a number («счёт № 1», «Телефон 2»), so a capital must mark the placeholder."""
        form, text, end = match["term"], match.string, placeholder.end
        is_mid_sentence = re.search(r"[а-яё,] \**$", text[max(0, match.start() - 4) : match.start()]) is not None
        return (
            placeholder.term != PERSON_WORD
            and (form.isupper() or (form[0].isupper() and is_mid_sentence))
            and "№" not in match["number"]
            and self._is_known(placeholder.term, *placeholder.numbers)
            and not (_NEXT_NUMBER.match(text, end) or _is_quantity(text, end, is_strict=False))
        )


def _build_term_regex(term: str) -> str:
    """Return a regex for `term` in any case and number, with any separators between its words."""
    words = (
        re.escape(normalize_word(word).rstrip("аеиоуыьяй")).replace("е", "[её]") + _ENDING
        if is_cyrillic(word) and len(word) >= _MIN_INFLECTED_LENGTH
        else re.escape(word)
        for word in re.split("[ _-]", term)
    )
    return _SEPARATOR.join(words)


def _is_quantity(text: str, end: int, *, is_strict: bool) -> bool:
    """Return True if the number before the offset `end` is a count or an ordinal: «18 лет», «2-го», «1 группы».

    is_strict: Any noun or adjective in the genitive makes it one, and not only a unit of measure.
    """
    if _NUMBER_CONTINUATION.match(text, end):
        return True
    if not (next_word := _NEXT_WORD.match(text, end)):
        return False
    lexeme = get_lexeme(norm := normalize_word(next_word[1]))
    is_genitive = GEN in lexeme.morph.noun_cases | lexeme.morph.adjective_cases
    is_common_nominal = lexeme.tag.isdisjoint(("NPRO", "Apro", "PREP", "CONJ", "PRCL", "VERB"))
    is_unit = lexeme.lemma in load_word_set("measure_nouns") or norm in load_word_set("measure_nouns")
    return is_genitive and (is_unit or (is_strict and is_common_nominal))
