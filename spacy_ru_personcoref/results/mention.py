"""The public view of a mention."""

from typing import Any

from spacy.tokens import Doc, Span

from ..text.doc_text import get_char_span
from ..text.lexemes import SHORT_CASES
from ..types import NAME_PARTS, MentionKind, MentionRecord, Name


class NameParts:
    """The parts of a name, each in the nominative or None."""

    _name: Name

    @property
    def firstname(self) -> str | None:
        return self._name.firstname

    @property
    def lastname(self) -> str | None:
        return self._name.lastname

    @property
    def patronymic(self) -> str | None:
        return self._name.patronymic

    @property
    def nickname(self) -> str | None:
        return self._name.nickname

    @property
    def gender(self) -> str | None:
        return self._name.gender

    def _get_name_fields(self) -> dict[str, str | None]:
        return {field: getattr(self._name, field) for field in (*NAME_PARTS, "gender")}


class Mention(NameParts):
    """A name, noun or pronoun. Offsets are character indexes in the original text."""

    def __init__(self, doc: Doc, text: str, record: MentionRecord, gender: str | None = None) -> None:
        self.doc, self.record = doc, record
        self._name = record.name._replace(gender=gender) if gender else record.name
        self.start_char, self.end_char = record.start_char, record.end_char
        self.text = text[record.start_char : record.end_char]
        self.kind: MentionKind = record.kind
        self.address, self.descriptor = record.address, record.descriptor
        self.confidence = record.confidence
        self.case = None if record.case is None else SHORT_CASES[record.case]

    @property
    def span(self) -> Span:
        """The tokens of the mention itself."""
        return get_char_span(self.doc, self.start_char, self.end_char)

    @property
    def phrase(self) -> Span:
        """The tokens of the mention's whole noun phrase."""
        return get_char_span(self.doc, self.record.phrase_start, self.record.phrase_end)

    def to_dict(self) -> dict[str, Any]:
        """Return the mention as JSON-serializable data."""
        return {
            **{field: getattr(self, field) for field in ("text", "start_char", "end_char", "kind")},
            "phrase_start_char": self.record.phrase_start,
            "phrase_end_char": self.record.phrase_end,
            **self._get_name_fields(),
            **{field: getattr(self, field) for field in ("address", "descriptor", "confidence", "case")},
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mention) and other.doc is self.doc and other.record == self.record

    def __hash__(self) -> int:
        return hash((self.start_char, self.end_char))

    def __repr__(self) -> str:
        return self.text
