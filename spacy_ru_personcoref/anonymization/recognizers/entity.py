"""The entity labels, the span that a recognizer returns, and the interface of a recognizer."""

from collections.abc import Iterable
from random import Random
from typing import NamedTuple, Protocol

PERSON = "PERSON"
PHONE = "PHONE"
EMAIL = "EMAIL"
ADDRESS = "ADDRESS"
DATE_OF_BIRTH = "DATE_OF_BIRTH"
PASSPORT = "PASSPORT"
SNILS = "SNILS"
INN = "INN"
OGRNIP = "OGRNIP"
OMS = "OMS"
DRIVER_LICENSE = "DRIVER_LICENSE"
BIRTH_CERTIFICATE = "BIRTH_CERTIFICATE"
MILITARY_ID = "MILITARY_ID"
BANK_CARD = "BANK_CARD"
BANK_ACCOUNT = "BANK_ACCOUNT"
LICENSE_PLATE = "LICENSE_PLATE"
IP_ADDRESS = "IP_ADDRESS"
USERNAME = "USERNAME"
URL = "URL"


class EntitySpan(NamedTuple):
    """One occurrence of an entity. `start` and `end` are character offsets."""

    start: int
    end: int
    label: str
    value: str  # the canonical form, which is equal for all spellings of one value
    confidence: float


class Recognizer(Protocol):
    """Finds, normalizes and fakes the values of one entity label."""

    @property
    def placeholder(self) -> str:
        """The upper-case Russian term in a placeholder: «ТЕЛЕФОН» in «[ТЕЛЕФОН 1]»."""

    def find(self, text: str) -> Iterable[EntitySpan]:
        """Return the entities in `text`, in any order. They may overlap; `find_entities` selects among them."""

    def normalize(self, original: str) -> str:
        """Return the canonical form of `original`, which may be any string."""

    def create_surrogate(self, original: str, random: Random) -> str:
        """Return a fake value with a valid format and checksum, in the layout of `original`.

        Equally seeded `random` generators give the same value for all spellings of one value.
        """
