"""The view model of one text in the HTML report. It is plain data, so a worker can build it and a file can store it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ...errors import PersonCorefError
from ...registry.document_entities import StoredRelation, parse_relations

# Values of `ChainView.group`. The template selects rows by them.
NAMED, UNNAMED, NON_PERSON = "named", "unnamed", "non_person"

type _Fields = Mapping[str, Any]


class ChainView(NamedTuple):
    group: str
    label: str
    descriptors: list[str]  # descriptors and honorifics, the most frequent first
    search_terms: list[str]
    member_indexes: list[int]  # the chains that a plural chain includes
    mention_count: int
    relations: list[StoredRelation]


class MentionView(NamedTuple):
    start: int
    end: int
    chain_index: int
    is_name: bool


class QuoteView(NamedTuple):
    spans: list[list[int]]  # [start, end] of each fragment
    speaker_index: int | None
    addressee_index: int | None


class DocumentView(NamedTuple):
    """One text with its chains by index, and its mentions and quotes in text order."""

    source: str
    title: str
    text: str
    chain_views: dict[int, ChainView]
    mention_views: list[MentionView]
    quote_views: list[QuoteView]


def build_document_view(
    source: str, title: str, text: str, chains: Sequence[_Fields], quotes: Sequence[_Fields] | None
) -> DocumentView:
    """Return the view of `text`. Raises PersonCorefError if `chains` or `quotes` are malformed or do not match it.

    chains, quotes: The fields of `doc._.coref_chains.to_dict()`. Without `quotes`, as in a Spark column, the quotes
        of the chains are used.
    """
    try:
        chain_by_index = {int(chain.get("index", position)): chain for position, chain in enumerate(chains)}
        mention_views = [
            MentionView(mention["start_char"], mention["end_char"], chain_index, mention["kind"] == "name")
            for chain_index, chain in chain_by_index.items()
            for mention in chain["mentions"]
        ]
        for mention in (mention for chain in chains for mention in chain["mentions"]):
            start, end = mention["start_char"], mention["end_char"]
            if text[start:end] != mention["text"]:
                raise ValueError(f"the mention at characters {start}-{end} does not match the record's text")
        quotes = quotes or [quote for chain in chains for quote in chain.get("quotes") or ()]
        quote_views = [_build_quote_view(quote) for quote in sorted(quotes, key=lambda quote: quote["start_char"])]
        chain_views = {chain_index: _build_chain_view(chain) for chain_index, chain in chain_by_index.items()}
        return DocumentView(source, title, text, chain_views, sorted(mention_views), quote_views)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise PersonCorefError(f"the result is damaged: {type(error).__name__}: {error}") from error


def _build_quote_view(quote: _Fields) -> QuoteView:
    speaker, addressee = (None if quote.get(role) is None else int(quote[role]) for role in ("speaker", "addressee"))
    return QuoteView([[int(start), int(end)] for start, end in quote["spans"]], speaker, addressee)


def _build_chain_view(chain: _Fields) -> ChainView:
    mentions, name = chain["mentions"], chain.get("name")
    nominal_texts = [mention["text"] for mention in mentions if mention["kind"] != "pronoun"]
    ((most_frequent_text, _),) = Counter(mention["text"].lower() for mention in mentions).most_common(1)
    label = str(name or " ".join((nominal_texts[0] if nominal_texts else most_frequent_text).split()))
    descriptor_counts = Counter(_collect_values(mentions, ("descriptor", "address")))
    descriptors = [descriptor for descriptor, _ in descriptor_counts.most_common()]
    search_terms = _collect_values(mentions, ("firstname", "lastname", "nickname"))
    search_terms += _collect_values(mentions, ("address", "patronymic"))
    search_terms += [mention["text"] for mention in mentions if mention["kind"] == "name"] if name else nominal_texts
    group = NON_PERSON if not chain.get("is_person", True) else NAMED if name else UNNAMED
    member_indexes = list(map(int, chain.get("includes") or ()))
    return ChainView(
        group,
        label,
        descriptors,
        list(dict.fromkeys(search_terms)),
        member_indexes,
        len(mentions),
        parse_relations(chain),
    )


def _collect_values(mentions: Sequence[_Fields], fields: Sequence[str]) -> list[str]:
    return [str(mention[field]) for mention in mentions for field in fields if mention.get(field)]
