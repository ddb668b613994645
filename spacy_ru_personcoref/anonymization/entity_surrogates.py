"""Assign surrogates to entities other than people."""

import re
from collections.abc import Container, Iterator
from itertools import islice
from random import Random

from ..morphology.surnames import get_feminine_family_key
from .entity_table import make_value_id
from .key import AnonymizationKey
from .labels import normalize_value
from .recognizers.entity import EntitySpan
from .recognizers.registry import RECOGNIZERS
from .value_index import compute_signature

_MAX_ATTEMPTS = 30
_SEED_BITS = 48  # JSON readers keep such an integer exact
_NUMBER = re.compile(r"\d++(?:[ ./()-]{1,2}+\d++)*+")
_DIGITS = re.compile(r"\d+")
_CAPITALIZED_WORD = re.compile(r"[А-ЯЁ][а-яё]{3,}")
NAME_WORD = re.compile(r"[^\W\d_]{3,}")
_DELIMITERS = ',;"'


class EntitySurrogateGenerator:
    """Assigns each value a random seed, from which its recognizer writes one surrogate in any layout."""

    def __init__(self, key: AnonymizationKey, seed: int | None = None) -> None:
        self._key, self._table = key, key.entities
        self._seed = Random(seed).getrandbits(_SEED_BITS)
        self._reserved_numbers: set[str] = set()

    def reserve_numbers(self, text: str) -> None:
        """Keep surrogates from coinciding with any number or date of `text`, even one that is not hidden."""
        self._reserved_numbers.update(map(compute_signature, _NUMBER.findall(text)), _DIGITS.findall(text))

    def assign_surrogate(self, entity: EntitySpan, original: str, name_words: Container[str]) -> str | None:
        """Return the surrogate of `entity` in the layout of `original`, its text, and store it in the key.

        A value gets another surrogate only if its earlier ones have turned out to be real. The result is None if the
        label has no recognizer, or if no unused surrogate was found.

        name_words: The words of the text's names. A recognizer may copy one from `original` as a part of its layout.
        """
        if entity.label not in RECOGNIZERS:
            return None
        table, value_id = self._table, make_value_id(entity.label, entity.value)
        known_seeds = table.seeds.get(value_id, [])
        for seed in self._iter_seeds(known_seeds):
            surrogate = _create_surrogate(entity.label, original, seed)
            value = normalize_value(entity.label, surrogate)
            surrogate_id = make_value_id(entity.label, value)
            if (
                table.is_real_value(entity.label, value, surrogate)
                or compute_signature(surrogate) in self._reserved_numbers
                or table.surrogate_owners.get(surrogate_id, value_id) != value_id
                or any(word in name_words and word in original for word in NAME_WORD.findall(surrogate))
                or (seed not in known_seeds and self._has_reserved_name(surrogate))
            ):
                continue
            if seed not in known_seeds:
                table.seeds[value_id] = [*known_seeds, seed]
            table.surrogate_owners[surrogate_id] = value_id
            table.surrogates.setdefault(surrogate, original)
            return surrogate
        return None

    def _iter_seeds(self, known_seeds: list[int]) -> Iterator[int]:
        """Yield `known_seeds` and then new ones. Those depend on the key's size, as each text may get the same seed."""
        yield from known_seeds
        random = Random(f"{self._seed} {len(self._table.surrogate_owners)}")
        yield from islice(iter(lambda: random.getrandbits(_SEED_BITS), None), _MAX_ATTEMPTS)

    def _has_reserved_name(self, surrogate: str) -> bool:
        """Return True if `surrogate` has the surname of a hidden person, which would look like a leak: «ул. Сомова»."""
        words = _CAPITALIZED_WORD.findall(surrogate)
        return any(get_feminine_family_key(word) in self._key.global_surnames for word in words)


def _create_surrogate(label: str, original: str, seed: int) -> str:
    """Return a surrogate without the delimiters that `original` lacks, because it may be in a table cell."""
    surrogate = RECOGNIZERS[label].create_surrogate(original, Random(seed))
    return surrogate.translate({ord(delimiter): None for delimiter in _DELIMITERS if delimiter not in original})
