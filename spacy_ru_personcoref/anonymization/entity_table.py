"""The key's table of entities other than people: their values, placeholders and surrogates."""

import re
from collections.abc import Container, Iterator
from typing import Any, NamedTuple

from .labels import format_placeholder, get_placeholder_word
from .recognizers.entity import PHONE, EntitySpan
from .recognizers.registry import RECOGNIZERS
from .value_index import ValueIndex, compute_signature, is_short_number

_TABLES = (
    *("values", "signatures", "signature_lengths"),
    *("placeholders", "placeholder_owners", "last_numbers"),
    *("seeds", "surrogates", "surrogate_owners"),
)
_MIN_SEARCHED_LENGTH = 6  # of the signature of a value that a recognizer found
_MIN_SEARCHED_WORDS = 3  # of a Russian value without digits
_NATIONAL_NUMBER_LENGTH = 10
_LOGIN_WITH_DIGITS = re.compile(r"[a-z]{2,}\d+")


class EntityEntry(NamedTuple):
    """A distinct value, as it was first found."""

    label: str
    value: str
    original: str
    confidence: float


def make_value_id(label: str, value: str) -> str:
    """Return the string under which the tables store the canonical `value` of `label`."""
    return f"{label}:{value}"


class EntityTable:
    """A copy of the stored tables. Their rows are replaced and never modified, so a shallow copy is enough."""

    def __init__(self, stored: dict[str, Any] | None = None) -> None:
        """Load `stored`, a result of `to_dict`, or create empty tables if it is None."""
        self._tables = {name: {} if stored is None else dict(stored[name]) for name in _TABLES}
        self._values: dict[str, list] = self._tables["values"]  # [original, confidence] by value id
        self._signatures: dict[str, str] = self._tables["signatures"]  # the value id of each spelling to search for
        self._index = ValueIndex.from_tables(self._signatures, self._tables["signature_lengths"])
        self._placeholders: dict[str, str] = self._tables["placeholders"]  # by value id
        self._ids_by_placeholder: dict[str, str] = self._tables["placeholder_owners"]
        self.last_numbers: dict[str, int] = self._tables["last_numbers"]  # by placeholder word
        self.seeds: dict[str, list[int]] = self._tables["seeds"]  # of the surrogates, by value id
        self.surrogates: dict[str, str] = self._tables["surrogates"]  # the original of each spelling of a surrogate
        self.surrogate_owners: dict[str, str] = self._tables["surrogate_owners"]  # from value id to value id
        self._added_spellings: set[tuple[str, str]] = set()

    def to_dict(self) -> dict[str, Any]:
        """Return the tables in the stored format, which is JSON-serializable."""
        return self._tables

    def add_value(self, entity: EntitySpan, original: str) -> None:
        """Record the value of `entity`, whose text is `original`, so that `find_known_values` finds it."""
        value_id = make_value_id(entity.label, entity.value)
        if (value_id, original) in self._added_spellings:
            return
        self._added_spellings.add((value_id, original))
        self._values.setdefault(value_id, [original, entity.confidence])
        for signature in _list_signatures(entity, original):
            self._index.add_signature(signature, value_id)

    def is_real_value(self, label: str, value: str, spelling: str) -> bool:
        """Return True if the canonical `value` of `label` has been recorded, or `spelling` under any label."""
        return make_value_id(label, value) in self._values or compute_signature(spelling) in self._signatures

    def find_entry(self, spelling: str) -> EntityEntry | None:
        """Return the recorded value that has the letters and digits of `spelling`, or None."""
        signature = compute_signature(spelling)
        if (value_id := self._signatures.get(signature)) is None:
            return None
        label, _, value = value_id.partition(":")
        entry = EntityEntry(label, value, *self._values[value_id])
        return None if is_short_number(signature) and spelling not in entry.original else entry

    def find_known_values(self, text: str) -> Iterator[EntitySpan]:
        """Yield the occurrences of the recorded values in `text`. They may overlap."""
        for start, end, _ in self._index.find_matches(text):
            if entry := self.find_entry(text[start:end]):
                yield EntitySpan(start, end, entry.label, entry.value, entry.confidence)

    def assign_placeholder(self, entity: EntitySpan, original: str, existing_labels: Container[str]) -> str:
        """Return the placeholder of the value of `entity`, whose text is `original`, allocating it on first use.

        existing_labels: The placeholders of the original texts. A new placeholder differs from them.
        """
        value_id = make_value_id(entity.label, entity.value)
        if value_id not in self._placeholders:
            self.add_value(entity, original)
            placeholder = self._placeholders[value_id] = self.allocate_placeholder(entity.label, existing_labels)
            self._ids_by_placeholder[placeholder] = value_id
        return self._placeholders[value_id]

    def allocate_placeholder(self, label: str, existing_labels: Container[str]) -> str:
        """Return the next unused placeholder of `label` that is not in `existing_labels`."""
        word = get_placeholder_word(label)
        while True:
            number = self.last_numbers[word] = self.last_numbers.get(word, 0) + 1
            if (placeholder := format_placeholder(word, number)) not in existing_labels:
                return placeholder

    def get_original(self, word: str, number: int) -> str | None:
        """Return the value of the placeholder «[`word` `number`]» as it was first written, or None."""
        value_id = self._ids_by_placeholder.get(format_placeholder(word, number))
        return None if value_id is None else self._values[value_id][0]


def _list_signatures(entity: EntitySpan, original: str) -> list[str]:
    """Return the signatures that identify the value of `entity` in any context. «1980» and «Тверь» have none."""
    signature = compute_signature(original)
    if entity.label not in RECOGNIZERS:
        return [signature] if signature else []
    is_phrase = signature.isalpha() and not signature.isascii()
    is_short = len(signature) < _MIN_SEARCHED_LENGTH and not _LOGIN_WITH_DIGITS.fullmatch(signature)
    if is_short or (is_phrase and len(original.split()) < _MIN_SEARCHED_WORDS):
        return []
    digits = compute_signature(entity.value)  # `original` may be in words, or have another prefix
    if not digits.isdecimal() or is_short_number(digits):
        return [signature]
    if entity.label == PHONE and len(national_number := digits.removeprefix("7")) == _NATIONAL_NUMBER_LENGTH:
        return [signature, *(prefix + national_number for prefix in ("7", "8", ""))]
    return [signature, digits]
