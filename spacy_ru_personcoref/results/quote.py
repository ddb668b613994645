"""The public view of a quote."""

from typing import TYPE_CHECKING, Any

from spacy.tokens import Span

from ..text.doc_text import get_char_span
from ..text.quote_fragments import find_fragment_endings
from ..types import QuoteRecord

if TYPE_CHECKING:
    from .chains import Chain, Chains


class Quote:
    """Direct or reported speech. Its offsets run from its first word to its last, over any reporting clause."""

    def __init__(self, chains: Chains, record: QuoteRecord) -> None:
        self._chains, self.record = chains, record
        self.start_char, self.end_char = record.spans[0][0], record.spans[-1][1]
        self.kind, self.confidence = record.kind, record.confidence

    @property
    def text(self) -> str:
        """The speaker's words, without reporting clauses."""
        text, spans = self._chains.text, self.record.spans
        endings = find_fragment_endings(text, spans)
        return " ".join(text[start:end] + ending for (start, end), ending in zip(spans, endings, strict=True))

    @property
    def spans(self) -> list[Span]:
        """A Span for each uninterrupted part of the quote."""
        return [get_char_span(self._chains.doc, start, end) for start, end in self.record.spans]

    @property
    def speaker(self) -> Chain | None:
        """The speaker's chain, or None if the speaker is unknown."""
        return self._chains.get_view(self.record.speaker)

    @property
    def addressee(self) -> Chain | None:
        """The addressee's chain, or None if the addressee is unknown."""
        return self._chains.get_view(self.record.addressee)

    def to_dict(self) -> dict[str, Any]:
        """Return the quote as JSON-serializable data. The speaker and the addressee are chain indexes."""
        speaker, addressee = self.speaker, self.addressee
        return {
            **{field: getattr(self, field) for field in ("text", "start_char", "end_char", "kind")},
            "spans": [list(span) for span in self.record.spans],
            "speaker": None if speaker is None else speaker.index,
            "addressee": None if addressee is None else addressee.index,
            "confidence": self.confidence,
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Quote) and other.record is self.record

    def __hash__(self) -> int:
        return id(self.record)

    def __repr__(self) -> str:
        speaker = self.speaker
        return f"{'?' if speaker is None else speaker.name or speaker.main.text}: {self.text}"
