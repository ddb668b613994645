"""The public view of a relation."""

from typing import TYPE_CHECKING, Any, cast

from ..types import RelationRecord

if TYPE_CHECKING:
    from .chains import Chain, Chains


class Relation:
    """A position, an employer or a kinship of a named person. Its offsets are those of the evidence."""

    def __init__(self, chains: Chains, record: RelationRecord) -> None:
        self._chains, self.record = chains, record
        self.type, self.value, self.confidence = record.type, record.value, record.confidence
        self.start_char, self.end_char = record.start_char, record.end_char

    @property
    def subject(self) -> Chain:
        """The person's chain. For the type "parent", it is the parent's."""
        return cast("Chain", self._chains.get_view(self.record.subject))

    @property
    def object(self) -> Chain | None:
        """The relative's chain, or None for a position or an employer."""
        return self._chains.get_view(self.record.object)

    @property
    def text(self) -> str:
        """The evidence."""
        return self._chains.text[self.start_char : self.end_char]

    def to_dict(self) -> dict[str, Any]:
        """Return the relation as JSON-serializable data. The subject and the object are chain indexes."""
        return {
            "type": self.type,
            "subject": self.subject.index,
            "object": None if self.object is None else self.object.index,
            **{field: getattr(self, field) for field in ("value", "start_char", "end_char", "confidence")},
        }

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Relation) and other.record is self.record

    def __hash__(self) -> int:
        return id(self.record)

    def __repr__(self) -> str:
        return f"{self.type}({self.subject.name}, {self.value if self.object is None else self.object.name})"
