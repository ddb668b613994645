"""Splits an address into its parts, and derives its canonical value from them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from ....text.lexemes import Probability, get_lexeme
from .terms import NUMBER_ROLES, TOKEN, Role, Term, get_word

_SETTLEMENT_ROLES = (Role.CITY, Role.VILLAGE)
_POSTAL_CODE_LENGTH = 6
_MAX_NUMBER_PARTS = 6  # from the house number to the end of an address
_PART_SEPARATORS = frozenset(",;\n\t")
# What may follow a number in a street's name: «8 Марта», «40 лет Победы».
_NUMBERED_NAME_WORD = re.compile("лет|года$|январ|феврал|март|ма[яй]$|октябр|ноябр")
_INFLECTION = re.compile("(?<=...)(?:[ое]го|[ое]му|[оеиы][йем]|[ая]я|[ую]ю|[аяуюеиыоь])$")
_CITY_NICKNAMES = {"спб": "петербург", "питер": "петербург", "санкт": "", "мск": "москв", "екб": "екатеринбург"}


@dataclass
class AddressPart:
    """A name or a number of an address. `start` and `end` are its character offsets, without its generic term."""

    role: Role = Role.UNKNOWN
    term: Term | None = None
    tokens: list[re.Match[str]] = field(default_factory=list)

    @property
    def start(self) -> int:
        return self.tokens[0].start()

    @property
    def end(self) -> int:
        return self.tokens[-1].end()

    @property
    def norms(self) -> list[str]:
        return [get_word(token[0]).norm for token in self.tokens]


class _Parser:
    """Reads the tokens from left to right. A generic term belongs to the name or number after it, or else before it."""

    def __init__(self, address: str) -> None:
        self._tokens = [
            token for token in TOKEN.finditer(address) if token[0][0].isalnum() or token[0] in _PART_SEPARATORS
        ]
        self._words = [get_word(token[0]) for token in self._tokens]
        self._parts = [AddressPart()]

    def parse_parts(self) -> list[AddressPart]:
        for index, token in enumerate(self._tokens):
            if token[0] in _PART_SEPARATORS:
                if self._parts[-1].tokens:
                    self._parts.append(AddressPart())
            elif token[0][0].isdecimal():
                self._read_number(index)
            else:
                self._read_word(index)
        return [part for part in self._parts if part.tokens]

    def _read_number(self, index: int) -> None:
        token, part = self._tokens[index], self._parts[-1]
        if part.role in NUMBER_ROLES and (not part.tokens or token.string[part.end : token.start()].strip() == "/"):
            part.tokens.append(token)
        elif len(token[0]) == _POSTAL_CODE_LENGTH and token[0].isdecimal():
            self._parts += [AddressPart(Role.POSTAL_CODE, None, [token]), AddressPart()]
        elif self._is_number_in_name(index):
            self._append_name_token(token)
        else:
            self._parts.append(AddressPart(Role.HOUSE, None, [token]))

    def _is_number_in_name(self, index: int) -> bool:
        token, part = self._tokens[index], self._parts[-1]
        if part.term and not part.tokens:
            return True
        if part.tokens and part.role not in NUMBER_ROLES and token.string[part.end : token.start()] == "-":
            return True  # «Горки-2»
        if index + 1 == len(self._tokens) or self._words[index + 1].number_term:
            return False
        next_word = self._words[index + 1]
        is_ordinal = not token[0].isdecimal()
        is_numbered_area = next_word.name_term is not None and next_word.name_term.role == Role.NEIGHBORHOOD
        return is_ordinal or is_numbered_area or _NUMBERED_NAME_WORD.match(next_word.norm) is not None

    def _read_word(self, index: int) -> None:
        token, word, part = self._tokens[index], self._words[index], self._parts[-1]
        is_after_unmarked_number = part.role == Role.HOUSE and part.term is None
        if word.number_term and (self._precedes_number(index) or word.number_term.role == Role.LETTER):
            self._read_number_term(word.number_term, index)
        elif part.role in NUMBER_ROLES and self._is_house_letter(index):
            part.tokens.append(token)
        elif word.number_term and is_after_unmarked_number and not word.name_term:
            part.role, part.term = word.number_term.role, word.number_term  # «15 квартира»
        elif word.name_term is None or self._is_term_used_as_name(index):
            self._append_name_token(token)
        elif word.name_term.role != Role.FILLER:
            self._read_name_term(word.name_term, index)
        elif part.tokens and "PREP" in get_lexeme(word.norm).tag:
            self._parts.append(AddressPart())

    def _is_term_used_as_name(self, index: int) -> bool:
        """Return True for the initial in «ул. К. Маркса», and for «Набережная» in «Набережная ул.»."""
        form, part = self._tokens[index][0], self._parts[-1]
        if len(form) == 1:
            return part.role == Role.STREET and not part.tokens
        next_term = self._words[index + 1].name_term if index + 1 < len(self._words) else None
        return next_term is not None and next_term.lemma == "улица" and self._words[index].norm.endswith("ая")

    def _read_number_term(self, term: Term, index: int) -> None:
        part = self._parts[-1]
        if term.role == Role.ACCESS and part.role == Role.HOUSE and not part.term and self._has_earlier_house():
            part.role, part.term = term.role, term  # «2 подъезд 5 этаж»
        else:
            self._parts.append(AddressPart(term.role, term))

    def _read_name_term(self, term: Term, index: int) -> None:
        token, part = self._tokens[index], self._parts[-1]
        precedes_name = self._precedes_name(index)
        if term.role == Role.COUNTRY:
            self._parts += [AddressPart(Role.COUNTRY, term, [token]), AddressPart()]
        elif part.role == Role.STREET and not precedes_name and (not part.tokens or token[0].istitle()):
            part.tokens.append(token)  # «ул. Набережная»
        elif len(part.tokens) > 1 and not precedes_name and _is_postposed(term, part):
            self._parts += [AddressPart(term.role, term, [part.tokens.pop()]), AddressPart()]
        elif part.role == Role.UNKNOWN and part.tokens and (not precedes_name or _is_postposed(term, part)):
            part.role, part.term = term.role, term
            self._parts.append(AddressPart())
        else:
            self._parts.append(AddressPart(term.role, term))

    def _append_name_token(self, token: re.Match[str]) -> None:
        if self._parts[-1].role in NUMBER_ROLES and self._parts[-1].tokens:
            self._parts.append(AddressPart())
        self._parts[-1].tokens.append(token)

    def _has_earlier_house(self) -> bool:
        return sum(part.role == Role.HOUSE for part in self._parts[-_MAX_NUMBER_PARTS:]) > 1

    def _is_house_letter(self, index: int) -> bool:
        """Return True for the letter of «7а» or «7 А», but not for the term in «7 г. Тула»."""
        part, token, word = self._parts[-1], self._tokens[index], self._words[index]
        if len(token[0]) > 1:
            return False
        return not part.tokens or part.end == token.start() or not (word.name_term and self._has_next_word(index))

    def _has_next_word(self, index: int) -> bool:
        return index + 1 < len(self._tokens) and self._tokens[index + 1][0][0].isalpha()

    def _precedes_number(self, index: int) -> bool:
        following = [word.norm for word in self._words[index + 1 : index + 3] if word.norm not in ("номер", "n")]
        return bool(following) and (following[0][0].isdecimal() or self._tokens[index + 1][0].strip("IVX") == "")

    def _precedes_name(self, index: int) -> bool:
        if index + 1 == len(self._tokens) or self._tokens[index + 1][0] in _PART_SEPARATORS:
            return False
        word = self._words[index + 1]
        if word.norm[0].isdecimal():
            return index + 2 < len(self._tokens) and _NUMBERED_NAME_WORD.match(self._words[index + 2].norm) is not None
        return not word.number_term and (not word.name_term or word.norm in ("им", "имени"))


def _is_postposed(term: Term, part: AddressPart) -> bool:
    """Return True if `term` is that of the adjective that ends `part`: «Щёкино Тульской области»."""
    return term.role in (Role.REGION, Role.DISTRICT) and "ADJF" in get_lexeme(part.norms[-1]).tag


def parse_address(address: str) -> list[AddressPart]:
    """Return the parts of `address` in text order, none with the role UNKNOWN. Any string is accepted."""
    parts = _Parser(address).parse_parts()
    # Of several numbers without a term, the first is the house's: «Садовая, 7-15».
    for part in [part for part in parts if part.role == Role.HOUSE][1:]:
        part.role = part.role if part.term else Role.APARTMENT
    _assign_street_role(parts)
    for part in parts:
        if part.role == Role.UNKNOWN:
            part.role = Role.CITY
    return parts


def _assign_street_role(parts: list[AddressPart]) -> None:
    """Find the street before the first number, and split it from its city: «Тула, Садовая 7», «Тула Садовая ул. 7»."""
    index = next((index for index, part in enumerate(parts) if part.role in NUMBER_ROLES), 0) - 1
    if index < 0 or any(part.role == Role.STREET for part in parts[:index] + parts[index + 1 :]):
        return
    part, number_term = parts[index], parts[index + 1].term
    is_marked_street = part.role == Role.STREET and part.tokens[0].start() == 0
    if not (is_marked_street or part.role in (Role.UNKNOWN, *_SETTLEMENT_ROLES)) or number_term == (Role.HOUSE, "а/я"):
        return
    toponym_count = len(list(takewhile(_is_city_name, part.norms)))
    if 0 < toponym_count < len(part.tokens):
        city = AddressPart(Role.CITY if is_marked_street else part.role, None, part.tokens[:toponym_count])
        street = AddressPart(Role.STREET, part.term if is_marked_street else None, part.tokens[toponym_count:])
        parts[index : index + 1] = [city, street]
    elif part.role == Role.UNKNOWN:
        part.role = Role.STREET


def _is_city_name(norm: str) -> bool:
    return norm in _CITY_NICKNAMES or get_lexeme(norm).morph.get_probability("Geox") > Probability.HALF


def get_canonical_value(parts: Sequence[AddressPart]) -> str:
    """Return a string that is equal for addresses that differ only in abbreviation, order, case or redundant parts.

    The postal code, the country, the entrance and the floor are redundant, and so are the region and district of a
    city. An address of redundant parts only is represented by those.
    """
    redundant_roles = {Role.POSTAL_CODE, Role.COUNTRY, Role.ACCESS}
    if any(part.role == Role.CITY for part in parts):
        redundant_roles |= {Role.REGION, Role.DISTRICT}
    parts = [part for part in parts if part.role not in redundant_roles] or parts
    names = sorted({stem for part in parts if part.role not in NUMBER_ROLES for stem in _get_name_stems(part)})
    house = "".join(_get_number(part) for part in parts if part.role in (Role.HOUSE, Role.LETTER))
    buildings = [part.term.lemma + _get_number(part) for part in parts if part.role == Role.BUILDING and part.term]
    apartments = [f"кв{_get_number(part)}" for part in parts if part.role == Role.APARTMENT]
    return " ".join(filter(None, [*names, house, *buildings, *apartments]))


def _get_number(part: AddressPart) -> str:
    """Return a number without spaces and hyphens: «7а», «7/2»."""
    first_norm, *other_norms = part.norms
    return first_norm.replace("-", "") + "".join(f"/{norm}" if norm.isdecimal() else norm for norm in other_norms)


def _get_name_stems(part: AddressPart) -> list[str]:
    stems = []
    for norm in part.norms:
        fragments = norm.split("-")[:1] if norm[0].isdecimal() else norm.split("-")
        stems += [_INFLECTION.sub("", fragment) for fragment in fragments if len(fragment) > 1 or fragment.isdecimal()]
    if part.role == Role.STREET and part.term and part.term.lemma != "улица":
        stems.append(part.term.lemma)
    return [_CITY_NICKNAMES.get(stem, stem) for stem in stems]
