"""Alignment of predicted mentions and chains with the gold identities of a document."""

from collections import Counter
from collections.abc import Iterable

from ..corpora.gold_document import GoldDocument, Offsets
from ..types import MentionRecord


class GoldIdentities:
    """An index of gold identities by character offset. Its methods return None where no gold mention applies.

    An identity is the index of a gold cluster or, in a document without clusters, the entity id of a gold name.
    """

    def __init__(self, gold: GoldDocument) -> None:
        gold_mentions = [(span, str(index)) for index, cluster in enumerate(gold.clusters) for span in cluster]
        gold_mentions = gold_mentions or [((name.start, name.end), name.identity) for name in gold.persons]
        self._identity_by_span = dict(gold_mentions)
        self._identity_by_offset: dict[int, str] = {}
        for (start, end), identity in sorted(gold_mentions, key=_get_span_length, reverse=True):
            self._identity_by_offset.update(dict.fromkeys(range(start, end), identity))
        self.all_identities = set(self._identity_by_span.values())

    def get_identity_by_span(self, span: Offsets) -> str | None:
        """Return the identity of the gold mention with exactly these offsets. Pronouns are aligned this way."""
        return self._identity_by_span.get(span)

    def get_identity_at_offset(self, offset: int) -> str | None:
        """Return the identity of the shortest gold mention that contains `offset`, for a name or a noun."""
        return self._identity_by_offset.get(offset)

    def get_majority_name_identity(self, mentions: Iterable[MentionRecord]) -> str | None:
        """Return the most frequent identity of the names among `mentions`."""
        return self.get_majority_identity(mention for mention in mentions if mention.kind == "name")

    def get_majority_identity(self, mentions: Iterable[MentionRecord]) -> str | None:
        """Return the most frequent identity of `mentions`, each aligned by its last character."""
        return find_most_frequent_identity(self.get_identity_at_offset(mention.end_char - 1) for mention in mentions)


def find_most_frequent_identity(identities: Iterable[str | None]) -> str | None:
    """Return the most frequent non-empty identity (the first one in a tie), or None if there is none."""
    counts = Counter(filter(None, identities))
    return max(counts, key=counts.__getitem__, default=None)


def _get_span_length(gold_mention: tuple[Offsets, str]) -> int:
    (start, end), _ = gold_mention
    return end - start
