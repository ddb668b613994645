"""Convert any resolver's chains to clusters, on which speaker attribution works."""

from ..morphology.referents import get_referent_features
from ..text.lexemes import is_adjective
from ..types import ChainRecord, MentionRecord
from .clusters import Clusters, MentionCandidate
from .document_context import DocumentContext


def build_clusters(context: DocumentContext, chains: list[ChainRecord]) -> tuple[Clusters, list[ChainRecord]]:
    """Return a cluster for each of `chains`, and the chain of each mention in them.

    Of several mentions with one head token, only the first is kept.
    """
    by_head: dict[int, tuple[MentionCandidate, ChainRecord]] = {}
    for chain in chains:
        for mention in chain.mentions:
            if candidate := _make_candidate(context, mention):
                by_head.setdefault(candidate.head_index, (candidate, chain))
    clusters, mention_chains = Clusters(chains), []
    first_mentions: dict[int, int] = {}  # by the id of a chain
    for mention_index, head_index in enumerate(sorted(by_head)):
        candidate, chain = by_head[head_index]
        clusters.add_mention(candidate, get_referent_features(context.tokens.norms[head_index]))
        clusters.merge(
            clusters.by_mention[mention_index], clusters.by_mention[first_mentions.setdefault(id(chain), mention_index)]
        )
        mention_chains.append(chain)
    return clusters, mention_chains


def _make_candidate(context: DocumentContext, mention: MentionRecord) -> MentionCandidate | None:
    tokens = context.tokens
    span = tokens.get_token_range(mention.start_char, mention.end_char)
    phrase = tokens.get_token_range(mention.phrase_start, mention.phrase_end)
    if not span or not phrase:
        return None
    if mention.kind == "name":
        name_span = context.names.get(span.start)
        return MentionCandidate(
            name_span.name_start if name_span else span.start, phrase.start, phrase.stop - 1, mention
        )
    head_index = next((index for index in span if not is_adjective(tokens.get_lexeme(index).tag)), span.stop - 1)
    return MentionCandidate(head_index, phrase.start, phrase.stop - 1, None)
