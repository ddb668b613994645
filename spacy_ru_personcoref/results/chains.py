"""The public views of chains."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, overload

from spacy.tokens import Doc, Span, Token

from ..morphology.name_formatting import format_full_name, parse_case
from ..types import Annotations, ChainRecord
from .index import ChainIndex
from .mention import Mention, NameParts
from .quote import Quote
from .relation import Relation

JSON_FORMAT = 1


class Chain(NameParts, Sequence[Mention]):
    """The mentions of one referent, in text order."""

    def __init__(self, chains: Chains, index: int) -> None:
        self._chains = chains
        self.index: int = index  # type: ignore[assignment]
        self.record = chains._index.chains[index]
        self._name = self.record.name
        self.is_person = self.record.is_person

    def _make_mention(self, index: int) -> Mention:
        return Mention(self._chains.doc, self._chains._index.text, self.record.mentions[index], self.gender)

    @cached_property
    def mentions(self) -> list[Mention]:
        return [self._make_mention(index) for index in range(len(self))]

    @property
    def name(self) -> str | None:
        """The full name in the nominative, or None if the chain has no name."""
        return format_full_name(self._name)

    @property
    def main(self) -> Mention:
        """The fullest name, or else the first noun, or else the first pronoun."""
        return self._make_mention(self._chains._index.main_mentions[self.index])

    @property
    def descriptors(self) -> list[str]:
        """The distinct honorifics and descriptors that accompany the name."""
        texts = (text for mention in self.record.mentions for text in (mention.descriptor, mention.address))
        return list(dict.fromkeys(filter(None, texts)))

    @property
    def positions(self) -> list[str]:
        """The job titles that the text gives for the person, in the nominative."""
        return [relation.value for relation in self.relations if relation.type == "position"]

    @property
    def relations(self) -> list[Relation]:
        """The relations whose subject or object is this person, in text order."""
        return self._select(self._chains.relations, self._chains._index.relations_by_chain)

    @property
    def includes(self) -> list[Chain]:
        """For a plural chain («Иван и Мария… они»), the chains of its members."""
        return [self._chains[self._chains._index.index_by_id[id(member)]] for member in self.record.includes]

    @property
    def quotes(self) -> list[Quote]:
        """The quotes of this speaker, in text order."""
        return self._select(self._chains.quotes, self._chains._index.quotes_by_speaker)

    def _select[View](self, views: list[View], indexes_by_chain: dict[int, list[int]]) -> list[View]:
        return [views[index] for index in indexes_by_chain.get(id(self.record), ())]

    def inflect(self, case: str) -> str | None:
        """Inflect the full name.

        case (str): The case, spelled as "dat", "datv" or "dative".
        RETURNS (str | None): The inflected name, or None if the chain has no name.
        """
        return format_full_name(self._name, parse_case(case))

    def to_dict(self) -> dict[str, Any]:
        """Return the chain, with its mentions, quotes and relations, as JSON-serializable data."""
        return {
            "index": self.index,
            "name": self.name,
            **self._get_name_fields(),
            "is_person": self.is_person,
            "positions": self.positions,
            "includes": [chain.index for chain in self.includes],
            "mentions": [mention.to_dict() for mention in self.mentions],
            "quotes": [quote.to_dict() for quote in self.quotes],
            "relations": [relation.to_dict() for relation in self.relations],
        }

    def __len__(self) -> int:
        return len(self.record.mentions)

    def __getitem__(self, index: Any) -> Any:
        return self.mentions[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Chain) and other.record is self.record

    def __hash__(self) -> int:
        return id(self.record)

    def __repr__(self) -> str:
        return f"{self.name or self.main.text}: {self.mentions}"


class Chains(Sequence[Chain]):
    """A Doc's chains, in order of first mention."""

    def __init__(self, doc: Doc, index: ChainIndex, run_deferred_stages: Callable[[Doc, Annotations], None]) -> None:
        """run_deferred_stages: Adds the quotes and relations of `Annotations.deferred_spans`, when they are read."""
        self.doc, self._index, self._run_deferred_stages = doc, index, run_deferred_stages
        self._views: dict[int, Chain] = {}

    @property
    def text(self) -> str:
        return self._index.text

    @cached_property
    def quotes(self) -> list[Quote]:
        self._run_deferred_stages(self.doc, self._index.annotations)
        return [Quote(self, record) for record in self._index.annotations.quotes]

    @cached_property
    def relations(self) -> list[Relation]:
        self._run_deferred_stages(self.doc, self._index.annotations)
        return [Relation(self, record) for record in self._index.annotations.relations]

    def get_view(self, record: ChainRecord | None) -> Chain | None:
        """Return the chain that wraps `record`, or None if it is None."""
        return None if record is None else self[self._index.index_by_id[id(record)]]

    def get_names(self) -> list[Mention]:
        """Return every name mention in text order, including those that are in no chain."""
        mentions = [Mention(self.doc, self.text, record) for record in self._index.annotations.unlinked_names]
        mentions += [mention for chain in self for mention in chain if mention.kind == "name"]
        return sorted(mentions, key=lambda mention: mention.start_char)

    def chain_of(self, token_or_span: Token | Span | Mention) -> Chain | None:
        """Find the chain at a position.

        token_or_span (Token | Span | Mention): The position.
        RETURNS (Chain | None): The chain of the mention with exactly this phrase, or else of the first mention that
            it overlaps.
        """
        if isinstance(token_or_span, Token):
            start, end = token_or_span.idx, token_or_span.idx + len(token_or_span)
        else:
            start, end = token_or_span.start_char, token_or_span.end_char
        if isinstance(token_or_span, Span) and (start, end) in self._index.index_by_phrase:
            return self[self._index.index_by_phrase[start, end]]
        chain_by_offset = self._index.index_by_offset
        return next((self[chain_by_offset[offset]] for offset in range(start, end) if offset in chain_by_offset), None)

    def resolve(self, token: Token) -> list[Token] | None:
        """Find what a token refers to, as coreferee does.

        token (Token): A token of the Doc.
        RETURNS (list[Token] | None): The last token of the main mention of each referent. None if the token is in no
            chain, or is in the main mention.
        """
        chain = self.chain_of(token)
        if chain is None:
            return None
        spans = [member.main.span for member in chain.includes or [chain]]
        if any(span.start <= token.i < span.end for span in spans):
            return None
        return [
            next((main_token for main_token in reversed(span) if not main_token.is_punct), span[-1]) for span in spans
        ]

    def to_dict(self) -> dict[str, Any]:
        """Return the format version, the chains, the quotes and the relations as JSON-serializable data."""
        return {
            "format": JSON_FORMAT,
            "chains": [chain.to_dict() for chain in self],
            "quotes": [quote.to_dict() for quote in self.quotes],
            "relations": [relation.to_dict() for relation in self.relations],
        }

    def __len__(self) -> int:
        return len(self._index.chains)

    @overload
    def __getitem__(self, index: int) -> Chain: ...
    @overload
    def __getitem__(self, index: slice) -> list[Chain]: ...
    def __getitem__(self, index: int | slice) -> Chain | list[Chain]:
        selected = range(len(self))[index]
        if isinstance(selected, range):
            return [self[chain_index] for chain_index in selected]
        if selected not in self._views:
            self._views[selected] = Chain(self, selected)
        return self._views[selected]

    def __iter__(self) -> Iterator[Chain]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return repr(list(self))
