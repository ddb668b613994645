"""The name spans that have been found in a text so far, indexed by token."""

from collections.abc import Iterable

from ..text.tokens import Tokens
from ..types import Name
from .spans import NameSpan, PartSpan, Subject, has_only_name_forms


class SpanIndex:
    """A growing list of spans. They may overlap until `merge_spans` resolves that."""

    def __init__(self, tokens: Tokens, spans: Iterable[NameSpan]) -> None:
        self.tokens = tokens
        self.spans: list[NameSpan] = []
        self.masked: dict[int, int] = {}  # from a token's index to its span's index in `spans`
        self._unlinked_subjects: dict[Name, Subject] = {}
        for span in spans:
            self.add_span(span)

    def add_span(self, span: NameSpan) -> None:
        """Append `span`, and map its tokens to it in `masked`."""
        self.masked.update(dict.fromkeys(self.tokens.get_token_range(span.start, span.end), len(self.spans)))
        self.spans.append(span)

    def extend_span(self, token_index: int, new_part: PartSpan) -> None:
        """Add `new_part` to the span that covers the token at `token_index`."""
        span_index = self.masked[token_index]
        subject, parts = self.spans[span_index]
        sorted_parts = sorted([*parts, new_part], key=lambda part_span: part_span.start)
        self.spans[span_index] = NameSpan(subject, tuple(sorted_parts))
        self.masked.update(dict.fromkeys(self.tokens.get_token_range(new_part.start, new_part.end), span_index))

    def get_span(self, token_index: int) -> NameSpan | None:
        """Return the span that covers the token at `token_index`, or None."""
        return self.spans[self.masked[token_index]] if token_index in self.masked else None

    def get_unlinked_subject(self, name: Name) -> Subject:
        """Return the subject for a `name` that has no detected mention. Equal names share one subject."""
        return self._unlinked_subjects.setdefault(name, Subject(name, is_unlinked=True))

    def merge_spans(self) -> list[NameSpan]:
        """Return the spans in text order and without overlaps.

        An identifier replaces the names inside it. Unlike `merge_edits`, this extends the earlier of two crossing
        spans instead of dropping the later one, whose remainder would leak.
        """
        merged: list[NameSpan] = []
        for span in sorted(self.spans, key=lambda span: (span.start, -span.end, not span.is_identifier)):
            if merged and self._is_continuation(merged[-1], span):
                merged[-1] = NameSpan(span.subject, merged[-1].parts + span.parts)
            elif not merged or merged[-1].end <= span.start:
                merged.append(span)
            elif merged[-1].end < span.end:
                subject, (*leading_parts, last_part) = merged[-1]
                merged[-1] = NameSpan(subject, (*leading_parts, last_part._replace(end=span.end)))
        return merged

    def _is_continuation(self, previous: NameSpan, span: NameSpan) -> bool:
        """Return True if two spans form one name. Propagation finds the words of «SHCHUKINA MARIIA» separately."""
        if span.subject is not previous.subject or self.tokens.text[previous.end : span.start] != " ":
            return False
        parts = previous.parts + span.parts
        return len({part_span.part for part_span in parts}) == len(parts) and has_only_name_forms(parts)
