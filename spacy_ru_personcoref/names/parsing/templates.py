"""Match the name templates of data/patterns/full_names.txt against sequences of component classes."""

from functools import cache
from typing import NamedTuple

from spacy.matcher import Matcher
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...caching import small_lru_cache
from ...data import read_data_table

MAX_TEMPLATE_LENGTH = 5  # in components
_VOCAB = Vocab()


class NameTemplate(NamedTuple):
    """One order of name parts, such as first name and surname."""

    cost: float  # the negative log of its relative frequency
    slots: tuple[str, ...]


@cache
def _build_matcher() -> tuple[Matcher, dict[int, NameTemplate]]:
    """Return the Matcher, and the template of each match id."""
    matcher = Matcher(_VOCAB)
    templates = {}
    for row_index, (cost, *elements) in enumerate(read_data_table("patterns/full_names.txt")):
        classes, slots = zip(*(element.split(":") for element in elements), strict=True)
        label = f"template {row_index}"
        matcher.add(label, [[{"TEXT": {"REGEX": code}} for code in classes]])
        templates[_VOCAB.strings[label]] = NameTemplate(float(cost), slots)
    return matcher, templates


@small_lru_cache
def match_templates(classes: tuple[str, ...]) -> list[NameTemplate]:
    """Return the templates that match the whole sequence, lowest cost first.

    Few distinct sequences occur, so nearly every call is a cache hit.

    classes: `NameComponent.classes` of each component.
    """
    matcher, templates = _build_matcher()
    matches = matcher(Doc(_VOCAB, list(classes)))
    return sorted(templates[match_id] for match_id, start, end in matches if end - start == len(classes))
