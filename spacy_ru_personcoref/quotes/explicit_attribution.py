"""Attribute only the quotes whose speakers the text states explicitly."""

from ..speech.utterance import Utterance
from ..text.tokens import Tokens
from ..types import ChainRecord, QuoteRecord


def build_explicit_quotes(tokens: Tokens, utterances: list[Utterance], chains: list[ChainRecord]) -> list[QuoteRecord]:
    """Return a quote for each of `utterances`, with the one of `chains` that its label or reporting clause names."""
    chain_by_offset = (
        {mention.start_char: chain for chain in chains for mention in chain.mentions} if utterances else {}
    )

    def get_chain(index: int | None) -> ChainRecord | None:
        return None if index is None else chain_by_offset.get(tokens.starts[index])

    quotes = []
    for utterance in utterances:
        speaker = get_chain(utterance.source)
        if (quote := utterance.to_quote_record(tokens)) and (speaker or quote.kind != "reported"):
            addressees = [
                chain
                for chain in map(get_chain, [utterance.addressee, *utterance.vocatives])
                if chain and chain is not speaker
            ]
            quote.speaker, quote.addressee = speaker, addressees[0] if addressees else None
            quote.confidence = utterance.confidence if speaker else 0.0
            quotes.append(quote)
    return quotes
