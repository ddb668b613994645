"""Read and write the groups of a number, typed in digits or dictated in Russian words."""

import re
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from ...text.edits import Edit, apply_edits
from .characters import fold_text

UNITS = "ноль один два три четыре пять шесть семь восемь девять".split()
TEENS = (
    "десять одиннадцать двенадцать тринадцать четырнадцать пятнадцать шестнадцать семнадцать восемнадцать девятнадцать"
).split()
TENS = "двадцать тридцать сорок пятьдесят шестьдесят семьдесят восемьдесят девяносто".split()
HUNDREDS = "сто двести триста четыреста пятьсот шестьсот семьсот восемьсот девятьсот".split()
CARDINALS = {
    **dict(zip([*UNITS, *TEENS], range(20), strict=True)),
    **dict(zip(TENS, range(20, 100, 10), strict=True)),
    **dict(zip(HUNDREDS, range(100, 1000, 100), strict=True)),
    "нуль": 0,
}

_BELOW_TEN = f"(?:{'|'.join(UNITS[1:])})\\b"
_BELOW_HUNDRED = rf"(?:(?:{'|'.join(TENS)})\b(?:\s{{1,3}}{_BELOW_TEN})?|(?:{'|'.join(TEENS)})\b|{_BELOW_TEN})"
# The letter О stands for zero in scanned and mistyped numbers.
_GROUP = re.compile(
    r"(?P<typed>[0-9]++(?:[oо]{1,3}+(?:[0-9]++|\b))*+)"
    r"|\b(?=[ндотчпшсвo])(?:(?P<zero_first>[oо][0-9]{2,}+)|(?P<zeros>(?:два|три|четыре) н[оу]ля\b)|н[оу]ль\b"
    rf"|(?:{'|'.join(HUNDREDS)})\b(?:\s{{1,3}}{_BELOW_HUNDRED})?|{_BELOW_HUNDRED})"
)
_LETTER_O_TO_ZERO = str.maketrans("oо", "00")


class DigitGroup(NamedTuple):
    """Adjacent digits, or the words of one number below 1,000. `start` and `end` are character offsets."""

    start: int
    end: int
    digits: str
    is_dictated: bool


def find_digit_groups(folded: str) -> Iterator[DigitGroup]:
    """Yield the groups of a `fold_text` result, in text order: «девятьсот шестнадцать, 12» has "916" and "12"."""
    for match in _GROUP.finditer(folded):
        if match["typed"] or match["zero_first"]:
            yield DigitGroup(*match.span(), match[0].translate(_LETTER_O_TO_ZERO), False)
        elif match["zeros"]:
            yield DigitGroup(*match.span(), "0" * CARDINALS[match[0].split()[0]], True)
        else:
            yield DigitGroup(*match.span(), str(sum(CARDINALS[word] for word in match[0].split())), True)


def extract_digits(text: str) -> str:
    """Return all typed and dictated digits of `text`."""
    return "".join(group.digits for group in find_digit_groups(fold_text(text)))


def replace_digits(text: str, digits: str) -> str:
    """Return `text` with its last digits replaced by `digits`. A dictated group is written one word to a digit."""
    edits = []
    for group in reversed(list(find_digit_groups(fold_text(text)))):
        size = len(group.digits)
        tail, digits = digits[-size:], digits[:-size]
        new_digits = group.digits[: size - len(tail)] + tail
        if new_digits != group.digits:
            new_text = " ".join(UNITS[int(digit)] for digit in new_digits) if group.is_dictated else new_digits
            edits.append(Edit(group.start, group.end, new_text))
    return apply_edits(text, edits[::-1])


def create_digits(length: int, random: Random) -> str:
    """Return `length` random digits."""
    return "".join(random.choices("0123456789", k=length))
