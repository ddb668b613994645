"""The types of personal numbers: how each one looks, and how to write a valid fake."""

import re
from abc import ABC, abstractmethod
from enum import IntEnum
from random import Random
from typing import NamedTuple

from stdnum import iban, luhn
from stdnum.ru import inn

from ...text.normalization import replace_latin_homoglyphs
from . import entity
from .characters import fold_text, replace_characters
from .numerals import create_digits, extract_digits, find_digit_groups, replace_digits

ROMAN_NUMERAL = "[ivxlхі1]{1,5}"
SEPARATOR_WORDS = "пробел|тире|дефис|точка|слэш"

_NON_SERIES_WORD = re.compile(rf"{SEPARATOR_WORDS}|номер[а-я]*|сери[а-я]*|потом|\b(?:[аинn]|no|nr)\b")
_SERIES_LETTERS = "АВЕКМРСТ"  # each has a Latin homoglyph
_REGION_COUNT = 79  # the codes from 01 to 79 are all in use


class Evidence(IntEnum):
    """How strongly a number's own form points to a type."""

    MISTYPED = 0  # about the right length
    PARTIAL = 1  # a document's number without its series
    LENGTH = 2
    PLAUSIBLE = 3  # an unformatted number with a valid checksum or prefix
    FORMAT = 4  # the type's usual grouping
    CERTAIN = 7  # the usual grouping, and a valid checksum or prefix


class Number(NamedTuple):
    """A candidate number, as the types see it."""

    digits: str
    sizes: tuple[int, ...]  # the number of digits in each group
    separators: str  # the text between the groups, without whitespace
    series: str = ""  # the folded letters before the digits, with their Roman numeral or region: "iiаб", "77ав"
    has_plus: bool = False
    has_number_sign: bool = False  # «номер» or № is shortly before it


class NumberType(ABC):
    """One type of number. The defaults suit a string of digits without a checksum."""

    label: str
    placeholder: str

    @abstractmethod
    def rate(self, number: Number) -> Evidence | None:
        """Return the evidence that `number` has this type, or None if it can't."""

    def normalize(self, original: str) -> str:
        """Return the canonical form of `original`, or "" if it has no digit."""
        return extract_digits(original)

    def create_surrogate(self, original: str, random: Random) -> str:
        """Return `original` with fake digits."""
        return replace_digits(original, self.create_fake_digits(extract_digits(original), random))

    def create_fake_digits(self, digits: str, random: Random) -> str:
        """Return as many digits as `digits` has. They are valid if that is a valid length."""
        return create_digits(len(digits), random)


def _rate_mistyped(number: Number, min_length: int, max_length: int) -> Evidence | None:
    return Evidence.MISTYPED if min_length <= len(number.digits) <= max_length else None


def _rate_checksum(*, has_format: bool, is_valid: bool) -> Evidence:
    if has_format:
        return Evidence.CERTAIN if is_valid else Evidence.FORMAT
    return Evidence.PLAUSIBLE if is_valid else Evidence.LENGTH


def _create_region(random: Random) -> str:
    return f"{random.randint(1, _REGION_COUNT):02}"


class Phone(NumberType):
    """`phonenumbers` is imported on first use, because most texts have no phone."""

    label, placeholder = entity.PHONE, "ТЕЛЕФОН"

    _NATIONAL_SIZES = frozenset(
        {(3, 3, 2, 2), (3, 3, 4), (3, 7), (3, 2, 2, 3), (3, 2, 3, 2), (4, 2, 2, 2), (5, 1, 2, 2)}
    )
    _LOCAL_SIZES = frozenset({(3, 2, 2), (2, 2, 2), (1, 2, 2), (3, 4)})
    _MAX_ATTEMPTS = 50

    def rate(self, number: Number) -> Evidence | None:
        digits, sizes = number.digits, number.sizes
        is_russian = len(digits) == 11 and digits[0] == "7"
        if number.has_plus and len(digits) >= 9 and (is_russian or self._parse(f"+{digits}")):
            return Evidence.CERTAIN
        if len(digits) == 11 and digits[0] in "78":
            if digits[1] in "0125":
                return Evidence.LENGTH
            has_format = sizes[1:] in self._NATIONAL_SIZES or sizes in ((4, 3, 2, 2), (4, 3, 4))
            return Evidence.CERTAIN if has_format else Evidence.FORMAT if digits[1] == "9" else Evidence.PLAUSIBLE
        if len(digits) == 10:
            if sizes in self._NATIONAL_SIZES and digits[0] in "3489":
                return Evidence.FORMAT
            return Evidence.PLAUSIBLE if digits[0] == "9" and sizes not in ((4, 6), (2, 2, 6)) else Evidence.LENGTH
        if sizes in self._LOCAL_SIZES and set(number.separators) == {"-"}:
            return Evidence.PLAUSIBLE if sizes == (3, 2, 2) else Evidence.LENGTH
        if 11 <= len(digits) <= 13 and digits.startswith(("37", "38", "99")) and self._parse(f"+{digits}"):
            return Evidence.LENGTH  # a neighboring country's, without the plus
        return _rate_mistyped(number, 5, 15)

    def normalize(self, original: str) -> str:
        """Return the number in E.164 format, or its digits if it lacks an area code."""
        digits = extract_digits(original)
        has_plus = fold_text(original).lstrip("( ").startswith(("+", "плюс"))
        if (
            len(digits) == 11
            and digits[0] in "78"
            and not (has_plus and digits[0] == "8" and self._parse(f"+{digits}"))
        ):
            return f"+7{digits[1:]}"
        if len(digits) == 10 and not has_plus:
            return f"+7{digits}"
        return f"+{digits}" if len(digits) >= 9 and self._parse(f"+{digits}") else digits

    def create_surrogate(self, original: str, random: Random) -> str:
        """Return a number of the same country, mobile if `original` is."""
        import phonenumbers

        value = self.normalize(original)
        if not (parsed := self._parse(value)):
            return replace_digits(original, str(random.randint(2, 7)) + create_digits(len(value) - 1, random))
        country_code, national = parsed
        prefix = national[:2] if country_code != 7 else national[:3] if national[0] in "34678" else "9"
        for attempt in range(self._MAX_ATTEMPTS):
            # An area code that does not exist has no valid numbers.
            kept = prefix if attempt < self._MAX_ATTEMPTS // 2 else "9" if country_code == 7 else national[0]
            fake = kept + create_digits(len(national) - len(kept), random)
            if phonenumbers.is_valid_number(phonenumbers.PhoneNumber(country_code, int(fake))):
                break
        return replace_digits(original, fake)

    @staticmethod
    def _parse(international: str) -> tuple[int, str] | None:
        """Return the country code and the national digits, or None if the length is impossible for the country."""
        import phonenumbers

        try:
            parsed = phonenumbers.parse(international)
        except phonenumbers.NumberParseException:
            return None
        if phonenumbers.is_possible_number_with_reason(parsed) != phonenumbers.ValidationResult.IS_POSSIBLE:
            return None
        return parsed.country_code or 0, phonenumbers.national_significant_number(parsed)


class Snils(NumberType):
    label, placeholder = entity.SNILS, "СНИЛС"

    def rate(self, number: Number) -> Evidence | None:
        if len(number.digits) != 11:
            return _rate_mistyped(number, 8, 13)
        is_valid = number.digits[9:] == self._get_check_digits(number.digits[:9])
        is_decimal = number.separators == ","  # the sum «123 456 789,01»
        return _rate_checksum(has_format=number.sizes == (3, 3, 3, 2) and not is_decimal, is_valid=is_valid)

    def create_fake_digits(self, digits: str, random: Random) -> str:
        if len(digits) != 11:
            return super().create_fake_digits(digits, random)
        body = str(random.randrange(10**8, 10**9))
        return body + self._get_check_digits(body)

    @staticmethod
    def _get_check_digits(body: str) -> str:
        return f"{sum(int(digit) * (9 - index) for index, digit in enumerate(body)) % 101 % 100:02}"


class Inn(NumberType):
    """A person's has 12 digits, and an organization's 10."""

    label, placeholder = entity.INN, "ИНН"

    def rate(self, number: Number) -> Evidence | None:
        if len(number.digits) not in (10, 12):
            return _rate_mistyped(number, 8, 14)
        return _rate_checksum(has_format=False, is_valid=len(number.sizes) == 1 and inn.is_valid(number.digits))

    def create_fake_digits(self, digits: str, random: Random) -> str:
        if len(digits) == 10:
            body = _create_region(random) + create_digits(7, random)
            return body + inn.calc_company_check_digit(body)
        if len(digits) == 12:
            body = _create_region(random) + create_digits(8, random)
            return body + inn.calc_personal_check_digits(body)
        return super().create_fake_digits(digits, random)


class Ogrnip(NumberType):
    """The check digit is the last digit of a remainder. `stdnum` rejects the valid remainders from 10 to 12."""

    label, placeholder = entity.OGRNIP, "ОГРНИП"

    def rate(self, number: Number) -> Evidence | None:
        if len(number.digits) != 15:
            return _rate_mistyped(number, 12, 17)
        digits = number.digits
        is_valid = digits[0] == "3" and number.sizes == (15,) and digits[14] == str(int(digits[:14]) % 13 % 10)
        return Evidence.CERTAIN if is_valid else Evidence.PLAUSIBLE if digits[0] == "3" else Evidence.LENGTH

    def create_fake_digits(self, digits: str, random: Random) -> str:
        if len(digits) != 15:
            return super().create_fake_digits(digits, random)
        body = int(f"3{random.randint(4, 25):02}{_create_region(random)}{random.randrange(10**8, 9 * 10**8)}")
        remainder = random.randrange(10)
        return f"{body - body % 13 + remainder}{remainder}"


class BankCard(NumberType):
    label, placeholder = entity.BANK_CARD, "КАРТА"

    _SIZES = frozenset({(4, 4, 4, 4), (4, 6, 5), (4, 4, 4, 4, 2), (4, 4, 4, 4, 3), (8, 10)})
    _PREFIX = re.compile("2[2-7]|[3-6]")

    def rate(self, number: Number) -> Evidence | None:
        digits = number.digits
        if len(digits) in (8, 10) and len(number.separators) >= 4 and set(number.separators) <= set("*xх•-"):
            return Evidence.CERTAIN  # «4276 **** **** 1234»
        if len(digits) != 16 and number.sizes not in self._SIZES:
            return _rate_mistyped(number, 12, 20)
        if not self._PREFIX.match(digits):
            return Evidence.LENGTH
        if number.sizes == (16,):
            return Evidence.FORMAT if luhn.is_valid(digits) else Evidence.PLAUSIBLE
        if number.sizes not in self._SIZES:
            return Evidence.LENGTH
        if luhn.is_valid(digits):
            return Evidence.CERTAIN
        is_round = set(digits[3::4]) == {"0"} and not number.separators  # a table's row «4500 5200 4800 5100»
        return Evidence.FORMAT if len(digits) == 16 and not is_round else Evidence.LENGTH

    def create_fake_digits(self, digits: str, random: Random) -> str:
        """Keep the payment system, which the first digit tells."""
        if len(digits) < 12:
            return super().create_fake_digits(digits, random)
        prefix = {"3": "37", "4": "4", "5": "53", "6": "62"}.get(digits[0], "2200")
        body = prefix + create_digits(len(digits) - len(prefix) - 1, random)
        return body + luhn.calc_check_digit(body)


class Oms(NumberType):
    """The unified policy number has 16 digits, of which the last is a Luhn check digit."""

    label, placeholder = entity.OMS, "ПОЛИС"

    def rate(self, number: Number) -> Evidence | None:
        if len(number.digits) != 16:
            return _rate_mistyped(number, 6, 18)
        return _rate_checksum(
            has_format=False, is_valid=number.sizes in ((16,), (6, 10)) and luhn.is_valid(number.digits)
        )

    def create_fake_digits(self, digits: str, random: Random) -> str:
        if len(digits) != 16:
            return super().create_fake_digits(digits, random)
        body = _create_region(random) + create_digits(13, random)
        return body + luhn.calc_check_digit(body)


class BankAccount(NumberType):
    """A client's account of 20 digits. A bank's correspondent account, which starts with 301, is public."""

    label, placeholder = entity.BANK_ACCOUNT, "СЧЁТ"

    _PREFIX = re.compile(r"4\d{4}(?:810|643|840|978|156)")  # the balance account and the currency
    _KEY_WEIGHTS = (7, 1, 3) * 7

    def rate(self, number: Number) -> Evidence | None:
        digits = number.digits
        if digits.startswith("301"):
            return None
        if len(digits) != 20:
            return _rate_mistyped(number, 8, 22)
        if self._PREFIX.match(digits):
            return Evidence.CERTAIN
        return Evidence.PLAUSIBLE if digits[0] == "4" and number.sizes == (20,) else Evidence.LENGTH

    def create_surrogate(self, original: str, random: Random) -> str:
        """An IBAN keeps its letters, and gets new check digits."""
        fake = super().create_surrogate(original, random)
        if not iban.is_valid(original, check_country=False):
            return fake
        return fake[:2] + iban.calc_check_digits(fake) + fake[4:]

    def create_fake_digits(self, digits: str, random: Random) -> str:
        """Keep the kind of account, the currency and the weighted sum, so the key digit fits the same bank's BIC."""
        if len(digits) != 20:
            return super().create_fake_digits(digits, random)
        tail = create_digits(11, random)
        candidates = (f"{digits[:8]}{key}{tail}" for key in range(10))
        return next(fake for fake in candidates if self._get_checksum(fake) == self._get_checksum(digits))

    def _get_checksum(self, digits: str) -> int:
        return sum(int(digit) * weight for digit, weight in zip(digits, self._KEY_WEIGHTS, strict=False)) % 10


class DocumentType(NumberType):
    """A document with a series and a number. The canonical form has the series' letters in upper-case Cyrillic."""

    def normalize(self, original: str) -> str:
        folded = fold_text(original)
        parts = [(group.start, group.digits) for group in find_digit_groups(folded)]
        parts += [(index, folded[index].upper()) for index in self._find_letter_indexes(folded)]
        return replace_latin_homoglyphs("".join(part for _, part in sorted(parts))).replace("І", "I")

    def create_surrogate(self, original: str, random: Random) -> str:
        """Return `original` with fake digits and series letters. A Roman numeral stays."""
        indexes = self._find_letter_indexes(fold_text(original))[-2:]
        with_fake_letters = replace_characters(original, indexes, random.choices(_SERIES_LETTERS, k=2))
        return super().create_surrogate(with_fake_letters, random)

    def create_fake_digits(self, digits: str, random: Random) -> str:
        """A series of four digits is a region's code and a year."""
        if len(digits) not in (4, 10):
            return super().create_fake_digits(digits, random)
        return f"{_create_region(random)}{random.randint(1, 25):02}{random.randrange(10**5, 10**6)}"[: len(digits)]

    @staticmethod
    def _find_letter_indexes(folded: str) -> list[int]:
        excluded = [(group.start, group.end) for group in find_digit_groups(folded)]
        excluded += [match.span() for match in _NON_SERIES_WORD.finditer(folded)]
        excluded_indexes = {index for start, end in excluded for index in range(start, end)}
        return [
            index for index, character in enumerate(folded) if character.isalpha() and index not in excluded_indexes
        ]

    @staticmethod
    def _rate_without_series(number: Number, length: int) -> Evidence | None:
        if len(number.digits) == length and number.has_number_sign:
            return Evidence.PARTIAL
        return _rate_mistyped(number, 6, 12)

    @staticmethod
    def _rate_ten_digits(number: Number) -> Evidence:
        is_reference = number.separators in ("-", "/") and number.digits.startswith("20")  # «2024-001234»
        has_format = number.sizes in ((4, 6), (2, 2, 6)) and not number.digits.endswith("000") and not is_reference
        return Evidence.FORMAT if has_format else Evidence.LENGTH


class Passport(DocumentType):
    """An internal passport, «45 03 123456», its issuer's code, «770-001», or a travel passport, «75 1234567»."""

    label, placeholder = entity.PASSPORT, "ПАСПОРТ"

    def rate(self, number: Number) -> Evidence | None:
        if number.series:  # a foreign or a Soviet passport
            return Evidence.LENGTH if len(number.series) == 2 and number.series.isascii() else Evidence.MISTYPED
        if len(number.digits) == 10:
            return self._rate_ten_digits(number)
        if number.sizes == (2, 7) or (number.sizes == (3, 3) and number.separators == "-"):
            return Evidence.LENGTH
        return self._rate_without_series(number, 6)


class DriverLicense(DocumentType):
    """«77 14 123456», or the older «77 АВ 123456»."""

    label, placeholder = entity.DRIVER_LICENSE, "ВОДИТЕЛЬСКОЕ УДОСТОВЕРЕНИЕ"

    def rate(self, number: Number) -> Evidence | None:
        if number.series:
            return Evidence.LENGTH if number.series[:2].isdigit() and len(number.digits) == 6 else Evidence.MISTYPED
        return self._rate_ten_digits(number) if len(number.digits) == 10 else self._rate_without_series(number, 6)


class BirthCertificate(DocumentType):
    """«II-МЮ 123456»."""

    label, placeholder = entity.BIRTH_CERTIFICATE, "СВИДЕТЕЛЬСТВО О РОЖДЕНИИ"

    def rate(self, number: Number) -> Evidence | None:
        if not number.series:
            return self._rate_without_series(number, 6)
        if not re.fullmatch(ROMAN_NUMERAL, number.series[:-2]):
            return Evidence.MISTYPED
        return Evidence.LENGTH if number.series[0].isdigit() else Evidence.FORMAT


class MilitaryId(DocumentType):
    """«АВ 1234567»."""

    label, placeholder = entity.MILITARY_ID, "ВОЕННЫЙ БИЛЕТ"

    def rate(self, number: Number) -> Evidence | None:
        if not number.series:
            return self._rate_without_series(number, 7)
        return Evidence.LENGTH if len(number.series) == 2 else Evidence.MISTYPED


# Of two types with equal scores and no keyword, the earlier one is chosen.
NUMBER_TYPES: dict[str, NumberType] = {
    number_type.label: number_type
    for number_type in (
        Passport(),
        Inn(),
        Snils(),
        Phone(),
        BankCard(),
        Oms(),
        BankAccount(),
        Ogrnip(),
        DriverLicense(),
        BirthCertificate(),
        MilitaryId(),
    )
}
