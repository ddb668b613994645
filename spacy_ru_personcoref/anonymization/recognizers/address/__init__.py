"""The recognizer of postal addresses."""

from collections.abc import Iterator
from random import Random

from ....text.edits import Edit, apply_edits
from ..characters import fold_text
from ..entity import ADDRESS, EntitySpan
from ..numerals import find_digit_groups
from .parsing import get_canonical_value, parse_address
from .surrogates import create_fake_address
from .tagger import load_bundled_tagger


class AddressRecognizer:
    """Finds addresses that have a house number, and places that are given as someone's address or birthplace.

    A country, city or street that is merely mentioned is no address.
    """

    placeholder = "АДРЕС"

    def find(self, text: str) -> Iterator[EntitySpan]:
        """Yield the addresses in `text`, in order."""
        for start, end, probability in load_bundled_tagger().find_spans(text):
            yield EntitySpan(start, end, ADDRESS, self.normalize(text[start:end]), probability)

    def normalize(self, original: str) -> str:
        """Return the canonical form of `original`: «садов тул 7 кв15» for «г. Тула, ул. Садовая, д. 7, кв. 15»."""
        return get_canonical_value(parse_address(_write_digits(original))) or original.casefold()

    def create_surrogate(self, original: str, random: Random) -> str:
        """Return a fake address in the layout of `original`."""
        return create_fake_address(_write_digits(original), random)


def _write_digits(address: str) -> str:
    """Return `address` with its dictated numbers in digits: «дом двадцать три» becomes «дом 23»."""
    groups = find_digit_groups(fold_text(address))
    return apply_edits(address, [Edit(group.start, group.end, group.digits) for group in groups if group.is_dictated])
