"""Convert clusters on token indexes to chains on character offsets."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from statistics import fmean

from ..morphology.pronouns import is_object_or_possessive
from ..morphology.referents import get_referent_features
from ..text.lexemes import is_adjective
from ..text.tokens import LINE_BREAK, Tokens
from ..types import ChainRecord, MentionRecord, Name
from . import thresholds
from .clusters import Cluster, Clusters, MentionCandidate


def build_chain_records(
    tokens: Tokens, clusters: Clusters, *, keep_singletons: bool, speakers: Collection[Cluster] = ()
) -> dict[Cluster, ChainRecord]:
    """Return the chain of each cluster.

    keep_singletons: Keep unnamed clusters of one mention. Members of a plural are always kept.
    speakers: Clusters that are kept even with one mention.
    """
    distinct = list(dict.fromkeys(clusters.by_mention))
    members = {cluster: _select_members(clusters, cluster) for cluster in distinct if cluster.members}
    included = {member for cluster_members in members.values() for member in cluster_members}.union(speakers)
    kept = [
        cluster
        for cluster in distinct
        if keep_singletons
        or len(cluster.mentions) > 1
        or cluster.name_chain
        or members.get(cluster)
        or cluster in included
    ]
    occupied_indexes = {clusters.candidates[mention].head_index for cluster in kept for mention in cluster.mentions}
    occupied_indexes.update(
        index
        for candidate in clusters.candidates
        if candidate.name
        for index in tokens.get_token_range(candidate.name.start_char, candidate.name.end_char)
    )
    chains = {}
    for cluster in kept:
        name = (cluster.name_chain.name if cluster.name_chain else Name())._replace(gender=cluster.gender)
        mentions = [
            _make_mention_record(tokens, clusters.candidates[mention], clusters.confidences[mention], occupied_indexes)
            for mention in sorted(cluster.mentions)
        ]
        chains[cluster] = ChainRecord(mentions, name, cluster.is_person)
    for cluster, cluster_members in members.items():
        if cluster_members:
            chains[cluster].includes = [chains[member] for member in cluster_members]
            if not cluster.person_noun_count and not cluster.non_person_noun_count:
                chains[cluster].is_person = all(member.is_person for member in cluster_members)
    return chains


def _select_members(clusters: Clusters, cluster: Cluster) -> list[Cluster]:
    """Return the members of a plural: two or more other clusters that have no members themselves, or else none."""
    logits: dict[Cluster, list[float]] = defaultdict(list)
    for mention, logit in sorted(cluster.members):
        logits[clusters.by_mention[mention]].append(logit)
    probable_members = [
        member
        for member, member_logits in logits.items()
        if member is not cluster and fmean(member_logits) > thresholds.MIN_MEAN_MEMBER_LOGIT
    ]
    members = [member for member in probable_members if not member.members]
    return members if len(members) > 1 and not cluster.name_chain else []


def _make_mention_record(
    tokens: Tokens, candidate: MentionCandidate, confidence: float, occupied_indexes: set[int]
) -> MentionRecord:
    phrase_start, phrase_end = candidate.phrase_offsets or (
        tokens.starts[candidate.first_index],
        tokens.ends[candidate.last_index],
    )
    if name := candidate.name:
        is_same = (phrase_start, phrase_end) == (name.phrase_start, name.phrase_end)
        return name if is_same else replace(name, phrase_start=phrase_start, phrase_end=phrase_end)
    if candidate.is_label:
        return MentionRecord(
            phrase_start, phrase_end, "noun", phrase_start, phrase_end, confidence=round(confidence, 3)
        )
    kind = get_referent_features(tokens.norms[candidate.head_index]).kind
    first, last = (
        _find_minimal_span(tokens, candidate, occupied_indexes)
        if kind == "noun"
        else (candidate.head_index, candidate.head_index)
    )
    start, end = tokens.starts[first], tokens.ends[last]
    return MentionRecord(start, end, kind, phrase_start, phrase_end, confidence=round(confidence, 3))


def _find_minimal_span(tokens: Tokens, candidate: MentionCandidate, occupied_indexes: set[int]) -> tuple[int, int]:
    """Return the first and last index of the head with its adjectives and the rest of its proper name.

    occupied_indexes: The tokens of other mentions, which the span never includes. The span is added to it.
    """
    first = last = candidate.head_index
    while first > candidate.first_index and first - 1 not in occupied_indexes and tokens.separators[first] < LINE_BREAK:
        tag = tokens.get_lexeme(first - 1).tag
        if not is_adjective(tag) or is_object_or_possessive(tokens.norms[first - 1]):
            break
        first -= 1
    while last < candidate.last_index and last + 1 not in occupied_indexes and tokens.forms[last][0].isupper():
        if not tokens.forms[last + 1][0].isupper() or tokens.separators[last + 1] >= LINE_BREAK:
            break
        last += 1
    occupied_indexes.update(range(first, last + 1))
    return first, last
