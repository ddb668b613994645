"""With the scope "names", quotes and relations are extracted only if they are read."""

from bisect import bisect_left

from spacy.tokens import Doc

from ..quotes.explicit_attribution import build_explicit_quotes
from ..relations.extraction import extract_relations
from ..speech.utterance_parser import parse_utterances
from ..syntax.clauses import align_names
from ..text.ranges import RangeSet
from ..types import Annotations, ChainRecord
from .analysis_cache import get_analyzed_text


def run_deferred_stages(doc: Doc, annotations: Annotations) -> None:
    """Add the quotes and relations of `annotations.deferred_spans` to `annotations`, which are those of `doc`."""
    if not annotations.deferred_spans:
        return
    tokens, chains, deferred = get_analyzed_text(doc), annotations.chains, RangeSet(annotations.deferred_spans)
    utterances = parse_utterances(tokens, align_names(tokens, annotations.get_names()), named_only=True)
    quotes = [quote for quote in build_explicit_quotes(tokens, utterances, chains) if deferred.covers(*quote.spans[0])]
    annotations.quotes = sorted(annotations.quotes + quotes, key=lambda quote: quote.spans[0][0])
    for offsets in annotations.deferred_spans:  # several, if the Doc was concatenated
        first_chain, stop_chain = (bisect_left(chains, offset, key=_get_start_char) for offset in offsets)
        annotations.relations += extract_relations(
            tokens, chains[first_chain:stop_chain], tokens.get_token_range(*offsets)
        )
    annotations.relations.sort(key=lambda relation: relation.start_char)
    annotations.deferred_spans = []


def _get_start_char(chain: ChainRecord) -> int:
    return chain.mentions[0].start_char
