"""The spans to anonymize and the people that they refer to, as plain data."""

from dataclasses import dataclass
from typing import NamedTuple

from ..morphology.derivation import Derivation
from ..text.lexemes import NOM
from ..types import Name

# Values of `PartSpan.form_type`.
INITIAL = "initial"
IDENTIFIER = "identifier"  # a segment of an e-mail address, URL, handle or file name
SHARED_SURNAME = "shared_surname"  # the plural surname in «Анна и Олег Беловы»


@dataclass(eq=False, slots=True)
class Subject:
    """A person to anonymize in one text. A plural surname is one subject, whose gender is FAMILY."""

    name: Name
    chain_index: int | None = None
    is_unlinked: bool = False  # has no detected mention: only a recall rule or propagation found the person


class PartSpan(NamedTuple):
    """One name part in the text. `start` and `end` are character offsets."""

    start: int
    end: int
    part: str
    lemma: str  # the nominative
    case: int = NOM
    form_type: str | Derivation | None = None  # None for an ordinary case form
    confidence: float = 1.0  # the estimated probability that the text here is a name


class NameSpan(NamedTuple):
    """Consecutive name parts that refer to one subject."""

    subject: Subject
    parts: tuple[PartSpan, ...]

    @property
    def start(self) -> int:
        return self.parts[0].start

    @property
    def end(self) -> int:
        return self.parts[-1].end

    @property
    def confidence(self) -> float:
        return max(part_span.confidence for part_span in self.parts)

    @property
    def is_identifier(self) -> bool:
        return self.parts[0].form_type == IDENTIFIER


def has_only_name_forms(parts: tuple[PartSpan, ...]) -> bool:
    """Return True if each of `parts` is an ordinary case form or an initial, so that more parts may be attached."""
    return all(part_span.form_type in (None, INITIAL) for part_span in parts)
