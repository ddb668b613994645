"""Creates a fake address in the layout of the original: its terms stay, and its names and numbers change."""

from collections import Counter, defaultdict
from functools import cache
from random import Random
from typing import NamedTuple

from ....data import read_data_table
from ....text.edits import Edit, apply_edits
from ....text.lexemes import CASES, get_lexeme
from ....text.morph_analyzer import get_morph_analyzer
from ....text.normalization import is_latin, normalize_word
from ....text.transliteration import transliterate_to_latin
from .parsing import AddressPart, parse_address
from .terms import NUMBER_ROLES, Role

_MAX_NUMBERS = {Role.HOUSE: 120, Role.BUILDING: 5, Role.APARTMENT: 250, Role.ACCESS: 9}
_CANDIDATE_COUNT = 4  # the fakes that are drawn for each role
# A term that is not «область» needs a name of its own.
_REGIONS = {
    "край": ("Алтайский", "Пермский", "Приморский", "Хабаровский"),
    "республика": ("Карелия", "Бурятия", "Хакасия", "Мордовия"),
    "ао": ("Ненецкий", "Чукотский"),
}


class _City(NamedTuple):
    name: str
    postal_prefix: str
    oblast: str


@cache
def _load_names() -> dict[str, list[list[str]]]:
    rows = defaultdict(list)
    for role, *fields in read_data_table("lexicons/surrogate_addresses.txt"):
        rows[role].append(fields)
    return rows


def create_fake_address(original: str, random: Random) -> str:
    """Return a fake for the address `original`. The fake of each part depends on `random` and its role only."""
    parts = parse_address(original)
    candidates = _draw_candidates(parts, random)
    parts = [fragment for part in parts if part.role != Role.COUNTRY for fragment in _split_number(part)]
    # A short number alone could not be told from other numbers when a text is restored.
    if not parts or not (any(map(str.isalpha, original)) or parts[0].role == Role.POSTAL_CODE):
        return f"г. {candidates[Role.CITY][0]}, ул. {candidates[Role.STREET][0]}, д. {candidates[Role.HOUSE][0]}"
    role_counts: Counter[Role] = Counter()
    edits = []
    for part in parts:
        fakes = candidates[part.role]
        if part.role == Role.REGION and part.term:
            fakes = [name for name in _REGIONS.get(part.term.lemma, fakes) if name[:5] not in original] or fakes
        fake = _match_form(fakes[role_counts[part.role] % len(fakes)], part, original[part.start : part.end])
        edits.append(Edit(part.start, part.end, fake))
        role_counts[part.role] += 1
    return apply_edits(original, edits)


def _split_number(part: AddressPart) -> list[AddressPart]:
    """Return a name unchanged, and a part for each token of a number such as «7а» or «7/2»."""
    if part.role not in NUMBER_ROLES:
        return [part]
    return [
        AddressPart(Role.LETTER if token[0].isalpha() else Role.BUILDING if index else part.role, None, [token])
        for index, token in enumerate(part.tokens)
    ]


def _draw_candidates(parts: list[AddressPart], random: Random) -> dict[Role, list[str]]:
    """Return the fakes for the successive parts of each role, without the names of `parts`."""
    real_prefixes = {norm[:4] for part in parts if part.role not in (Role.REGION, Role.DISTRICT) for norm in part.norms}

    def draw_rows(rows: list[list[str]]) -> list[list[str]]:
        sample = random.sample(rows, _CANDIDATE_COUNT)
        return [row for row in sample if normalize_word(row[0])[:4] not in real_prefixes] or sample

    names = _load_names()
    cities = [_City(*row) for row in draw_rows(names[Role.CITY])]
    candidates = {
        Role.CITY: [city.name for city in cities],
        Role.REGION: [city.oblast for city in cities],
        Role.POSTAL_CODE: [f"{cities[0].postal_prefix}0{random.randint(1, 40):02}"],
        Role.LETTER: [random.choice("АБВ")],
    }
    for role in (Role.VILLAGE, Role.DISTRICT, Role.NEIGHBORHOOD, Role.STREET):
        candidates[role] = [name for [name] in draw_rows([[name] for row in names[role] for name in row])]
    for role, max_number in _MAX_NUMBERS.items():
        candidates[role] = list(map(str, random.sample(range(1, max_number + 1), _CANDIDATE_COUNT)))
    return candidates


def _match_form(fake: str, part: AddressPart, original: str) -> str:
    """Return `fake` in the grammatical case, script and letter case of `original`, the text of `part`."""
    if part.role in (Role.CITY, Role.VILLAGE, Role.REGION, Role.DISTRICT):
        fake = _inflect_like(fake, part.norms[-1])
    letters = "".join(filter(str.isalpha, original))
    if is_latin(letters):
        fake = transliterate_to_latin(fake)
    if letters.islower() and not original[0].isdecimal():
        return fake.lower()
    return fake.upper() if len(letters) > 3 and letters.isupper() else fake


def _inflect_like(fake: str, norm: str) -> str:
    lexeme = get_lexeme(norm)
    cases = lexeme.tag.intersection(CASES)
    if not cases or not lexeme.in_vocabulary or any("nomn" in tag for tag in lexeme.morph.tags):
        return fake
    parse = next((parse for parse in get_morph_analyzer().parse(fake) if "nomn" in parse.tag), None)
    inflected = parse and parse.inflect(set(cases))
    return inflected.word.title() if inflected else fake
