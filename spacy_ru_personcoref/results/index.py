"""Lookup tables over the annotations of one text."""

from collections import defaultdict
from functools import cached_property

from ..text.normalization import is_cyrillic
from ..types import NAME_PARTS, Annotations, MentionRecord


class ChainIndex:
    """A Doc's chains with their lookup tables. It does not reference the Doc, so it can be cached by Doc."""

    def __init__(self, text: str, annotations: Annotations) -> None:
        self.text, self.annotations, self.chains = text, annotations, annotations.chains

    @cached_property
    def index_by_id(self) -> dict[int, int]:
        """The index of each chain, by the id of its record."""
        return {id(chain): index for index, chain in enumerate(self.chains)}

    @cached_property
    def index_by_offset(self) -> dict[int, int]:
        """The chain index at each character of a mention. Of nested mentions, the shortest is used."""
        indexes = [index for index, chain in enumerate(self.chains) for _ in chain.mentions]
        spans = [range(mention.start_char, mention.end_char) for chain in self.chains for mention in chain.mentions]
        longest_first = sorted(range(len(spans)), key=lambda row: -len(spans[row]))
        return {offset: indexes[row] for row in longest_first for offset in spans[row]}

    @cached_property
    def index_by_phrase(self) -> dict[tuple[int, int], int]:
        """The chain index of each mention, by the character offsets of its phrase."""
        return {
            (mention.phrase_start, mention.phrase_end): index
            for index, chain in enumerate(self.chains)
            for mention in chain.mentions
        }

    @cached_property
    def quotes_by_speaker(self) -> dict[int, list[int]]:
        """The indexes of each speaker's quotes, by the id of the chain's record."""
        indexes = defaultdict(list)
        for index, quote in enumerate(self.annotations.quotes):
            indexes[id(quote.speaker)].append(index)
        return indexes

    @cached_property
    def relations_by_chain(self) -> dict[int, list[int]]:
        """The indexes of the relations of each subject and object, by the id of the chain's record."""
        indexes = defaultdict(list)
        for index, relation in enumerate(self.annotations.relations):
            indexes[id(relation.subject)].append(index)
            indexes[id(relation.object)].append(index)
        return indexes

    @cached_property
    def main_mentions(self) -> list[int]:
        """The index of the most informative mention of each chain."""
        return [
            max(range(len(chain.mentions)), key=lambda index: _score_informativeness(chain.mentions[index]))
            for chain in self.chains
        ]


def _score_informativeness(mention: MentionRecord) -> tuple[int, int]:
    parts = [getattr(mention.name, part) or "" for part in NAME_PARTS]
    completeness = sum(min(len(part), 2) + is_cyrillic(part) for part in parts)
    return ("pronoun", "noun", "name").index(mention.kind), completeness
