"""Find dates of birth. Other dates stay, so a date needs a trigger such as «родился», «г.р.» or a name before it."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice
from random import Random
from typing import NamedTuple

from ...text.edits import Edit, apply_edits
from .characters import fold_text
from .entity import DATE_OF_BIRTH, EntitySpan
from .numerals import CARDINALS, TEENS, TENS, create_digits, extract_digits, replace_digits

MONTHS = "января февраля марта апреля мая июня июля августа сентября октября ноября декабря".split()
_ENGLISH_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH_NUMBERS = {
    **{name[:3]: number for names in (MONTHS, _ENGLISH_MONTHS) for number, name in enumerate(names, start=1)},
    **{"май": 5, "мае": 5},
}
_ORDINAL_STEMS = {
    **dict(zip("перв втор трет четверт пят шест седьм восьм девят".split(), range(1, 10), strict=True)),
    **{word[:-1]: CARDINALS[word] for word in (*TEENS, "двадцать", "тридцать", "девяносто")},
    **{"сороков": 40, "пятидесят": 50, "шестидесят": 60, "семидесят": 70, "восьмидесят": 80, "двухтысячн": 2000},
}
_ORDINAL_ENDING = "(?:ого|ое|ом|ый|ой|ьего|ье|ьем|ий)"
_ORDINAL = rf"(?:(?:{'|'.join(TENS)})\s+)?(?:{'|'.join(_ORDINAL_STEMS)}){_ORDINAL_ENDING}\b"
_MONTH_NAME = (
    r"(?:(?:январ|феврал|апрел|июн|июл|сентябр|октябр|ноябр|декабр)[ьяе]|ма[йяе]|(?:март|август)[ае]?"
    rf"|янв|февр?|мар|апр|июн|июл|авг|сент?|окт|нояб?|дек|(?:{'|'.join(_ENGLISH_MONTHS)})[a-z]{{0,6}})(?![a-zа-я])"
)
_YEAR = r"(?:1[89]|20)\d\d(?!\d)"
_SPELLED_YEAR = rf"(?:(?:одна\s+)?тысяча\s+девятьсот\s+|две\s+тысячи\s+)?{_ORDINAL}"
_SEPARATOR = r"(?:\s{0,2}[-./,\\_]\s{0,2}|\s{1,2})"
_DATE_FORMATS = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<day>[0-3]?\d){_SEPARATOR}(?P<month>[0-3]?\d){_SEPARATOR}(?P<year>{_YEAR}|\d\d(?!\d))",
        rf"(?P<year>{_YEAR}){_SEPARATOR}(?P<month>[01]?\d){_SEPARATOR}(?P<day>[0-3]?\d)(?!\d)",
        rf"(?P<day>[0-3]\d)(?P<month>[01]\d)(?P<year>{_YEAR})",
        rf"(?:(?:[«\"] ?)?(?P<day>[0-3]?\d|{_ORDINAL})(?: ?[»\"]|-?(?:го|е|ое))?[\s.-]{{0,3}})?(?P<month>{_MONTH_NAME})"
        rf"(?:[\s.,-]{{0,3}}(?P<year>{_YEAR}|\d\d(?= ?г)|(?<=-)\d\d\b|{_SPELLED_YEAR}))?",
        rf"(?P<year>{_YEAR}|\d\d(?=(?:-?(?:го|м))? ?г)|{_SPELLED_YEAR}(?=\s+год))",
        r"(?P<day>[0-3]\d)[./](?P<month>[01]\d)(?![./]?\d)",
    )
]
_DATE_START = re.compile(r"(?<![^\W_])(?<!\d[./-])[\w«\"]")
_PRECEDING_TRIGGER = re.compile(
    r"(?<![a-zа-я])(?=[дгчрпdb])(?:(?:дат[аыуе]|датой|год[ау]?|день|дн[яе]м?|число)"
    r"(?: и место|, месяц(?: и|,) год)?[\s_]{0,2}рожд[а-я]*"
    r"|родил(?:ся|ась)|рожден(?:а|н(?:ый|ая|ого|ой))?|родивш(?:ийся|аяся|егося|ейся)|появил(?:ся|ась) на свет"
    r"|(?:род|рожд)\.|д ?[./] ?р|(?<!и )др|г\. ?р"
    r"|date[ _]?of[ _]?birth|birth[ _]?(?:date|day)|dob|born)(?![a-zа-я])"
)
_FOLLOWING_TRIGGER = re.compile(
    r"(?<=[\dом])(?:(?<=\d)-?го)?\s{0,2}"
    r"(?:(?P<abbreviation>г ?[./]? ?р\b(?: ?\.)?)|(?:г ?\.?|года?)\s{0,2}рожд|д\. ?р\b)"
    r"(?![а-я]*,? и (?:моложе|старше|младше))"
)
# A date with no trigger, after a name or an age: «Сомов Олег Ильич, 07.11.1984». A recent one is usually an event's.
_DATE_AFTER_NAME = re.compile(
    r"(?:(?:[ео]вич|[ео]вна|ична|ьич) ?[,(]?|\d (?:года?|лет) \("
    r"|[А-ЯЁ]\. ?[А-ЯЁ]\. ?[,(]|[А-ЯЁ][а-яё]++ [А-ЯЁ][а-яё]++(?:,| \())"
    r" ?(?=\d\d\.\d\d\.(?:19\d\d|200\d)\b(?:[,;)\n]| ?[пП]аспорт|\Z))"
)
# Text after a trigger that starts another statement, or makes the date a bound and not a birth.
_TRIGGER_BREAK = re.compile(
    r"[!?;]|[а-я]{4}\.\s|\n.*\n|\b(?:выда|умер|сконча|погиб|зарегистр|дата|(?:после|до|с|от|по|ранее|позднее|а|но)\b)"
)
_MAX_TRIGGER_DISTANCE = 70  # characters between a trigger and the date after it
_MAX_DATE_LENGTH = 90
_SURROGATE_SHIFT_RANGE = (-1_500, -400)  # days: the approximate age stays, and no surrogate is in the future
_TWO_DIGIT_YEAR_PIVOT = 30  # «29» is 2029, and «30» is 1930
_CONFIDENCE, _NO_TRIGGER_CONFIDENCE = 0.95, 0.6


class _Date(NamedTuple):
    """A date's match and its fields, of which a missing one is 0."""

    match: re.Match[str]
    year: int
    month: int
    day: int

    @property
    def value(self) -> str:
        """The ISO 8601 form: "1985-03-12", "1985-03", "1985" or "--03-12"."""
        return "-".join([str(self.year or "-"), *(f"{field:02}" for field in (self.month, self.day) if field)])


class BirthDateRecognizer:
    placeholder = "ДАТА РОЖДЕНИЯ"

    def find(self, text: str) -> Iterator[EntitySpan]:
        folded = fold_text(text)
        used_trigger_offsets: set[int] = set()  # «года рождения» after one date is no trigger for the next one
        for trigger in _FOLLOWING_TRIGGER.finditer(folded):
            for parsed in _iter_dates(folded, max(0, trigger.start() - _MAX_DATE_LENGTH), trigger.start()):
                if parsed.match.end() == trigger.start():
                    used_trigger_offsets.update(range(*trigger.span()))
                    yield _create_span(folded, parsed, _CONFIDENCE)
        for trigger in _PRECEDING_TRIGGER.finditer(folded):
            if trigger.start() not in used_trigger_offsets:
                for parsed in islice(_iter_dates(folded, trigger.end(), trigger.end() + _MAX_TRIGGER_DISTANCE), 1):
                    if not _TRIGGER_BREAK.search(folded, trigger.end() + 1, parsed.match.start()):
                        yield _create_span(folded, parsed, _CONFIDENCE)
        for name in _DATE_AFTER_NAME.finditer(text):
            if bare_date := _match_date(folded, name.end()):
                yield _create_span(folded, bare_date, _NO_TRIGGER_CONFIDENCE)

    def normalize(self, original: str) -> str:
        folded = fold_text(original)
        parsed = next(_iter_dates(folded, 0, len(folded)), None)
        return parsed.value if parsed else folded.strip()

    def create_surrogate(self, original: str, random: Random) -> str:
        """Return a date within a few years of `original`. A day or a year in words is written in digits."""
        parsed = next(_iter_dates(fold_text(original), 0, len(original)), None)
        if not parsed:
            return replace_digits(original, create_digits(len(extract_digits(original)), random))
        shift = timedelta(parsed.day + random.randint(*_SURROGATE_SHIFT_RANGE))
        fake = date(parsed.year or 2000, parsed.month or 7, 1) + shift
        edits = []
        for name, field in parsed.match.groupdict().items():
            if field:
                start, end = parsed.match.span(name)
                edits.append(Edit(start, end, _format_field(name, getattr(fake, name), original[start:end], parsed)))
        return apply_edits(original, sorted(edits))


def _create_span(folded: str, parsed: _Date, confidence: float) -> EntitySpan:
    """The span includes «г.р.», which the placeholder repeats."""
    start, end = parsed.match.span()
    trigger = _FOLLOWING_TRIGGER.match(folded, end)
    return EntitySpan(
        start, trigger.end() if trigger and trigger["abbreviation"] else end, DATE_OF_BIRTH, parsed.value, confidence
    )


def _iter_dates(folded: str, start: int, last_start: int) -> Iterator[_Date]:
    """Yield the disjoint dates that start from the offset `start` to `last_start`."""
    while word := _DATE_START.search(folded, start, last_start):
        parsed = _match_date(folded, word.start())
        if parsed:
            yield parsed
        start = parsed.match.end() if parsed else word.end()


def _match_date(folded: str, start: int) -> _Date | None:
    for date_format in _DATE_FORMATS:
        if match := date_format.match(folded, start):
            fields = match.groupdict()
            year, month, day = (_parse_field(fields.get(name) or "0") for name in ("year", "month", "day"))
            if fields.get("year") and year < 100:
                year += 2000 if year < _TWO_DIGIT_YEAR_PIVOT else 1900
            if month > 12 >= day:  # the US order
                month, day = day, month
            if month <= 12 and day <= 31 and (year or (day and month)):
                return _Date(match, year, month, day)
    return None


def _parse_field(field: str) -> int:
    """Return the number in digits, in a month's name, or in words that end with an ordinal."""
    if field.isdecimal():
        return int(field)
    if re.fullmatch(_MONTH_NAME, field):
        return _MONTH_NUMBERS[field[:3]]
    *cardinals, ordinal = field.split()
    thousands = {"тысяча": 1000, "тысячи": 2000}
    stem = re.sub(f"{_ORDINAL_ENDING}$", "", ordinal)
    return _ORDINAL_STEMS[stem] + sum(CARDINALS.get(word, thousands.get(word, 0)) for word in cardinals)


def _format_field(name: str, number: int, original: str, parsed: _Date) -> str:
    if name == "year":
        return str(number)[-2:] if len(original) == 2 and number >= 1900 + _TWO_DIGIT_YEAR_PIVOT else str(number)
    is_numeric_date = parsed.match["month"].isdecimal()
    if name == "day" or is_numeric_date:
        return f"{number:02}" if is_numeric_date or original.startswith("0") else str(number)
    month = _ENGLISH_MONTHS[number - 1] if original.isascii() else MONTHS[number - 1]
    if not parsed.day and not original.isascii():  # «в мае 1985 года», «май 1985»
        month = month[:-1] + (
            "е" if original.lower().endswith("е") else "й" if number == 5 else "ь" * (month[-1] == "я")
        )
    return month.upper() if original.isupper() else month.title() if original.istitle() else month
