"""Find Russian license plates, typed with Cyrillic letters or their Latin homoglyphs."""

import re
from collections.abc import Iterator
from random import Random

from ...text.normalization import replace_latin_homoglyphs
from .characters import fold_text, replace_characters
from .entity import LICENSE_PLATE, EntitySpan
from .keywords import expand_keywords

_PLATE_LETTERS = "АВЕКМНОРСТУХ"
_LETTER = "[авекмнорстухabekmhopctyx]"
_SPACE = r"[\s-]{0,3}"
_REGION = r"[\s|/-]{0,3}(?P<region>[1-9]\d\d|\d\d)(?: ?(?:rus|рус))?"
_CAR_PLATE = re.compile(rf"\b{_LETTER}{_SPACE}\d{{3}}{_SPACE}{_LETTER} ?{_LETTER}(?:{_REGION})?(?!\w)")
# Of trailers, taxis, motorcycles and the police; and a car's plate with a letter that plates don't have.
_OTHER_PLATE = re.compile(
    rf"\b(?:{_LETTER}{{1,2}}{_SPACE}\d{{3,4}}|\d{{4}}{_SPACE}{_LETTER}{{2}}"
    rf"|[a-zа-я] ?\d{{3}} ?[a-zа-я]{{2}}){_REGION}(?!\w)"
)
_KEYWORD = re.compile(
    r"\b"
    + expand_keywords(
        "гос ?(?:номер|знак|рег)*|г н|г р з|грз|(?:регистрационн|номерн)* знак*|рег (?:знак|номер)*|номерами"
        "|авто|автомобил*|машин*|а м|тс|мотоцикл*|прицеп*|plate"
    )
)
_UNIT = re.compile(r"(?<=\d )(?:км|см|мм|ма|на|от|не|во|со|ко|то|но)\b")
_KEYWORD_WINDOW = 50  # characters
_CONFIDENCE, _PARTIAL_CONFIDENCE = 0.95, 0.7


class LicensePlateRecognizer:
    placeholder = "ГОСНОМЕР"

    def find(self, text: str) -> Iterator[EntitySpan]:
        folded = fold_text(text)
        for pattern in (_CAR_PLATE, _OTHER_PLATE):
            for match in pattern.finditer(folded):
                original = text[match.start() : match.end()]
                is_distinct = original.isupper() or " " not in match[0]
                if not is_distinct and _UNIT.search(match[0]):  # «в 300 км 20 июня»
                    continue
                is_complete = pattern is _CAR_PLATE and match["region"]
                if (is_complete and is_distinct) or (
                    (is_distinct or pattern is _CAR_PLATE)
                    and _KEYWORD.search(folded, max(0, match.start() - _KEYWORD_WINDOW), match.start())
                ):
                    confidence = _CONFIDENCE if is_complete else _PARTIAL_CONFIDENCE
                    yield EntitySpan(*match.span(), LICENSE_PLATE, self.normalize(original), confidence)

    def normalize(self, original: str) -> str:
        folded = fold_text(original)
        return replace_latin_homoglyphs("".join(folded[index] for index in _find_symbol_indexes(folded)).upper())

    def create_surrogate(self, original: str, random: Random) -> str:
        """Return a plate with other letters and digits. The region of a car's plate is a Moscow one."""
        value = self.normalize(original)
        fake = "".join(random.choice("123456789" if symbol.isdecimal() else _PLATE_LETTERS) for symbol in value)
        if (plate := _CAR_PLATE.fullmatch(value.lower())) and (region := plate["region"]):
            fake = fake[: -len(region)] + random.choice(
                ["77", "97", "99"] if len(region) == 2 else ["177", "197", "799"]
            )
        return replace_characters(original, _find_symbol_indexes(fold_text(original)), fake)


def _find_symbol_indexes(folded: str) -> list[int]:
    return [index for index, symbol in enumerate(re.sub(r"(?:rus|рус)\W*\Z", "", folded)) if symbol.isalnum()]
