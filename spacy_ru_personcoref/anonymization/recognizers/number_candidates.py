"""Join a text's digit groups into runs, and list the numbers that may start at each group."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...caching import small_lru_cache
from ...text.ranges import include_paired_brackets
from .characters import ZERO_WIDTH_SPACE
from .number_types import ROMAN_NUMERAL, SEPARATOR_WORDS, Number
from .numerals import DigitGroup, find_digit_groups

_MIN_DIGIT_COUNT, _MAX_DIGIT_COUNT = 5, 22
_MAX_GAP_LENGTH = 24
MIN_STANDALONE_LENGTH = 10  # digits that make a number even among other numbers
_MAX_PREFIX_LENGTH = 45  # characters before a number that are searched for its series or «номер»
_SHORT_PREFIX_LENGTH = 9  # the same, for a plus or a code's letters
_LENGTHS_AFTER_SERIES = range(6, 9)
_MAX_USUAL_GROUP_COUNT = 6  # a number with more groups must be delimited at both ends
_MAX_LINE_BREAKS = 2
# Penalties, which are subtracted from a candidate's score.
_UNUSUAL_SEPARATOR, _CROSSED_BOUNDARY, _CUT_EDGE = 1, 2, 2

_DATE_OR_TIME = re.compile(
    r"(?<![\d+])(?<!\d[-./:])(?<!\d [-:] )(?:"
    r"(?:[0-2]?\d|3[01])( ?[-./] ?)(?:0\d|1[0-2])\1(?:19|20)\d\d|(?:19|20)\d\d( ?[-./] ?)(?:0\d|1[0-2])\2[0-3]\d"
    r"|[0-2]?\d:[0-5]\d(?::[0-5]\d)?)(?![-./]?\d)"
)
_NUMBER_WORD = r"[\s,.;:]{0,4}(?:[аи] )?(?:номер(?:ом)?|ном\.|н\.|№|no?\.?)[\s:№-]{0,4}"
_NUMBER_WORD_GAP = re.compile(_NUMBER_WORD)
_USUAL_GAP = re.compile(rf"[\s{ZERO_WIDTH_SPACE}]*+(?:[-.()/]\s*+){{0,2}}")
_MASK_GAP = re.compile(r"[ -]?(?:[*xх•]{2,8}[ -]?){1,3}")
_UNUSUAL_GAP = re.compile(rf"[^\w\s]{{1,3}}|_|[a-zа-я]{{1,6}}| ?(?:{SEPARATOR_WORDS}) ?")
_LIST_SEPARATOR = re.compile(r"[\"']?[,;|_][\"']?\+?|/\+")
_BOUNDARY_GAP = re.compile(r"\s*+(?:[,;|]|и|(?:а )?потом)?\s*+")
_SERIES_SEPARATOR = rf"(?:[\W_]{{0,5}}| ?(?:{SEPARATOR_WORDS}) ?)"
_SERIES = re.compile(
    rf"(?<![^\W_])(?:(?P<prefix>{ROMAN_NUMERAL}|\d\d){_SERIES_SEPARATOR})?(?P<letters>[a-zа-я]{{2}})"
    rf"(?:{_NUMBER_WORD}|{_SERIES_SEPARATOR})\Z"
)
_SHORT_WORDS = frozenset("на по за до от из но не же ли то уж их ее он мы вы ты бы да ну во со ко об".split())
_ABBREVIATIONS = frozenset("ву вб рф ип no id".split())
_PLUS = re.compile(r"(?:\( ?)?(?:\+|плюс) ?(?:\( ?)?\Z")
_NUMBER_SIGN = re.compile(r"(?:номер|№|цифр)\D*\Z")
_CODE_PREFIX = re.compile(r"(?:[a-z]|\b[a-zа-я]{1,3}\d*[-/])\Z")
_UNIT = re.compile(
    r"(?:[.,]\d\d)? ?(?:\([а-я ]{3,200}\) ?)?(?:[₽$€%]|(?:руб|коп|тыс|млн|млрд|долл|евро|тонн|штук|человек|метр|байт)"
    r"|(?:минут|секунд|часов|дней|суток|баллов|[мг]б\b)"
    r"|(?:р|шт|кг|км|кв\. ?м|чел|usd|eur|rub|раз|лет)\b(?!/))"
)


class Gap(NamedTuple):
    """The text between two groups of a run."""

    penalty: int  # for a number that spans the gap
    edge_penalty: int | None  # for a number that starts or ends at the gap; None if none can


class Run(NamedTuple):
    """Groups that are close enough to be one number. `gaps[i]` follows `groups[i]`."""

    groups: list[DigitGroup]
    gaps: list[Gap]


class Candidate(NamedTuple):
    """A range of a run that may be one number. `start` and `end` are character offsets."""

    start: int
    end: int
    number: Number
    penalty: int
    is_dictated: bool
    needs_keyword: bool  # it looks like a quantity or a part of a code, unless a keyword is adjacent


def find_runs(folded: str) -> Iterator[Run]:
    """Yield the runs of a `fold_text` result that have enough digits for a number. Dates and times are skipped."""
    run = Run([], [])
    for group in find_digit_groups(_DATE_OR_TIME.sub(lambda match: "\0" * len(match[0]), folded)):
        if run.groups and (gap := _get_gap(folded, run.groups[-1], group)):
            run.gaps.append(gap)
        else:
            if _count_digits(run) >= _MIN_DIGIT_COUNT:
                yield run
            run = Run([], [])
        run.groups.append(group)
    if _count_digits(run) >= _MIN_DIGIT_COUNT:
        yield run


def _count_digits(run: Run) -> int:
    return sum(len(group.digits) for group in run.groups)


def _get_gap(folded: str, left: DigitGroup, right: DigitGroup) -> Gap | None:
    if right.start - left.end > _MAX_GAP_LENGTH:
        return None
    text = folded[left.end : right.start]
    if left.is_dictated and right.is_dictated and text.strip() in (",", ";"):
        return Gap(0, 0)
    gap = _classify_gap(text)
    if not gap or gap.edge_penalty != _CUT_EDGE:
        return gap
    if max(len(left.digits), len(right.digits)) >= MIN_STANDALONE_LENGTH or left.is_dictated != right.is_dictated:
        return gap._replace(edge_penalty=0)
    # Groups of one size are more often a table's row than a number and its neighbor.
    return gap._replace(edge_penalty=_CUT_EDGE + 1) if len(left.digits) == len(right.digits) else gap


@small_lru_cache
def _classify_gap(text: str) -> Gap | None:
    if _NUMBER_WORD_GAP.fullmatch(text):
        return Gap(0, 0)
    if "\t" not in text and text.count("\n") < 2 and _USUAL_GAP.fullmatch(text):
        if "\n" in text or "  " in text or (" " in text and text.strip() in (".", "/", "(", ")", ").")):
            return Gap(0, 0)
        return Gap(0, _CUT_EDGE if " " in text or text == "/" else None)
    if _MASK_GAP.fullmatch(text):
        return Gap(0, None)
    if _UNUSUAL_GAP.fullmatch(text):
        return Gap(_UNUSUAL_SEPARATOR, 0 if _LIST_SEPARATOR.fullmatch(text) else None)
    return Gap(_CROSSED_BOUNDARY, 0) if _BOUNDARY_GAP.fullmatch(text) else None


def iter_candidates(text: str, folded: str, run: Run, first_index: int, previous_end: int) -> Iterator[Candidate]:
    """Yield the numbers that may start at `run.groups[first_index]`, the shortest first.

    folded: The `fold_text` result for `text`.
    previous_end: The end offset of the last entity that was found before the group, or 0.
    """
    ranges = list(_iter_ranges(folded, run, first_index, previous_end))
    if not ranges:
        return
    first_start = run.groups[first_index].start
    prefix_start = max(previous_end, first_start - _MAX_PREFIX_LENGTH)
    plus = _PLUS.search(folded, max(prefix_start, first_start - _SHORT_PREFIX_LENGTH), first_start)
    has_number_sign = _NUMBER_SIGN.search(folded, prefix_start, first_start) is not None
    is_in_code = _CODE_PREFIX.search(folded, max(0, first_start - _SHORT_PREFIX_LENGTH), first_start) is not None
    for number, last, penalty in ranges:
        number = number._replace(has_plus=plus is not None, has_number_sign=has_number_sign)
        start, end = _balance_brackets(folded, plus.start() if plus else first_start, last.end)
        is_quantity = _is_quantity(folded, number, start, end)
        needs_keyword = is_quantity or is_in_code or "a" <= folded[end : end + 1] <= "z"
        candidate = Candidate(start, end, number, penalty, last.is_dictated, needs_keyword)
        if not is_quantity or len(number.digits) >= MIN_STANDALONE_LENGTH:
            yield candidate
        may_have_series = len(number.digits) in _LENGTHS_AFTER_SERIES and not is_quantity
        if may_have_series and (series := _find_series(text, folded, prefix_start, start)):
            number = number._replace(series=(series["prefix"] or "") + series["letters"])
            yield candidate._replace(start=series.start(), number=number, needs_keyword=False)


def _iter_ranges(
    folded: str, run: Run, first_index: int, previous_end: int
) -> Iterator[tuple[Number, DigitGroup, int]]:
    """Yield the number, the last group and the penalty of each range of `run` that starts at `first_index`."""
    follows_entity = first_index > 0 and run.groups[first_index - 1].end <= previous_end
    start_penalty = 0 if first_index == 0 or follows_entity else run.gaps[first_index - 1].edge_penalty
    if start_penalty is None:
        return
    digits, separators, sizes, gap_penalty = "", "", [], 0
    for index in range(first_index, len(run.groups)):
        group = run.groups[index]
        if index > first_index:
            separators += "".join(folded[run.groups[index - 1].end : group.start].split())
            is_column = folded.count("\n", run.groups[first_index].start, group.end) > _MAX_LINE_BREAKS
            gap_penalty = max(gap_penalty, run.gaps[index - 1].penalty, _CROSSED_BOUNDARY * is_column)
        digits += group.digits
        sizes.append(len(group.digits))
        is_fragmented = len(sizes) > _MAX_USUAL_GROUP_COUNT
        if len(digits) > _MAX_DIGIT_COUNT or (is_fragmented and start_penalty + gap_penalty >= _CUT_EDGE):
            return
        end_penalty = run.gaps[index].edge_penalty if index < len(run.gaps) else 0
        if end_penalty is None or (is_fragmented and end_penalty):
            continue
        penalty = start_penalty + gap_penalty + end_penalty
        if len(digits) >= (_MIN_DIGIT_COUNT if penalty < _CUT_EDGE else MIN_STANDALONE_LENGTH):
            yield Number(digits, tuple(sizes), separators), group, penalty


def _is_quantity(folded: str, number: Number, start: int, end: int) -> bool:
    """Return True if the number has a unit or a currency sign, or is grouped by thousands."""
    if _UNIT.match(folded, end) or folded.endswith(("$", "€", "$ "), 0, start):
        return True
    sizes = number.sizes[:-1] if number.separators.endswith(",") else number.sizes
    return (
        len(sizes) > 2
        and sizes[0] <= 3
        and set(sizes[1:]) == {3}
        and set(number.separators) <= {",", "."}
        and not number.has_plus
    )


def _balance_brackets(folded: str, start: int, end: int) -> tuple[int, int]:
    """Return the range with paired brackets. Those around the whole number stay outside: «(+7 916 123-45-67)»."""
    inner = folded[start:end]
    if inner.startswith("(") and inner.count("(") > inner.count(")"):
        return end - len(inner[1:].lstrip()), end
    return include_paired_brackets(folded, start, end)


def _find_series(text: str, folded: str, search_start: int, number_start: int) -> re.Match[str] | None:
    """Return the match of a series with letters that ends at `number_start`: «II-МЮ №», «77 АВ», «АВ»."""
    series = _SERIES.search(folded, search_start, number_start)
    if not series:
        return None
    letters = series["letters"]
    if text[slice(*series.span("letters"))].isupper():
        return series if series["prefix"] or letters not in _ABBREVIATIONS else None
    is_abbreviation = letters in _ABBREVIATIONS or folded.startswith(".", series.end("letters"))  # «ст. 2253»
    return None if is_abbreviation or letters.isascii() or letters in _SHORT_WORDS else series
