"""Run a resolver and then speaker attribution."""

from collections.abc import Iterator
from typing import NamedTuple

from ..coref.chain_clusters import build_clusters
from ..coref.document_context import DocumentContext
from ..coref.pointer_probabilities import PointerProbabilities
from ..coref.resolution import Resolution
from ..linking.resolver import Passage, Resolver
from ..quotes.attribution import SpeakerAttributor
from ..quotes.explicit_attribution import build_explicit_quotes
from ..speech.utterance_parser import parse_utterances
from ..syntax.clauses import align_names
from ..types import ChainRecord, QuoteRecord
from .resolver_registry import NAME_RESOLVERS


class LinkedText(NamedTuple):
    chains: list[ChainRecord]
    quotes: list[QuoteRecord]


def link_passages(resolver: Resolver, passages: list[Passage], *, names_only: bool) -> Iterator[LinkedText]:
    """Yield the chains and quotes of each passage, with the user's aliases applied.

    names_only: The scope is "names", so attribution is deferred until the quotes are read.
    """
    if hasattr(resolver, "resolve_clusters"):
        for passage, resolution in zip(passages, resolver.resolve_clusters(passages), strict=True):
            yield _attribute_clusters(passage, resolution) if resolution else _attribute_explicitly(passage, [])
        return
    results = resolver.pipe(passages) if hasattr(resolver, "pipe") else map(resolver, passages)
    for passage, chains in zip(passages, results, strict=True):
        chains = [chain for chain in passage.aliases.merge_chains(chains) if chain.mentions]
        if names_only:
            yield LinkedText(chains, [])
        elif resolver in NAME_RESOLVERS.values():  # implicit attribution needs nouns and pronouns
            yield _attribute_explicitly(passage, chains)
        else:
            yield _attribute_chains(passage, chains)


def _attribute_clusters(passage: Passage, resolution: Resolution) -> LinkedText:
    """Attribution links «я» and «ты» into the clusters, so the chains are built after it."""
    attributor = SpeakerAttributor(resolution.context, resolution.clusters, passage.models, resolution.pointers)
    attributor.attribute_speakers()
    chains = resolution.build_chains(attributor.get_speakers())
    quotes = list(attributor.build_quotes(lambda mention: chains.get(resolution.clusters.by_mention[mention])))
    return LinkedText(passage.aliases.merge_chains(list(chains.values())), quotes)


def _attribute_chains(passage: Passage, chains: list[ChainRecord]) -> LinkedText:
    """The resolver's chains stay as they are: attribution merges only the temporary clusters."""
    context = DocumentContext.from_names(passage.words, passage.names)
    if not context.utterances:
        return LinkedText(chains, [])
    clusters, mention_chains = build_clusters(context, chains)
    attributor = SpeakerAttributor(context, clusters, passage.models, PointerProbabilities())
    attributor.attribute_speakers()
    return LinkedText(
        chains,
        list(
            attributor.build_quotes(lambda mention: clusters.by_mention[mention].name_chain or mention_chains[mention])
        ),
    )


def _attribute_explicitly(passage: Passage, chains: list[ChainRecord]) -> LinkedText:
    tokens = passage.words
    utterances = parse_utterances(tokens, align_names(tokens, passage.names), named_only=False)
    return LinkedText(chains, build_explicit_quotes(tokens, utterances, chains))
