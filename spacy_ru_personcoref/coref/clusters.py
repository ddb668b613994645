"""Coreference clusters under construction, and the compatibility check for merging them."""

from bisect import bisect_left
from dataclasses import dataclass, field
from typing import NamedTuple

from ..caching import medium_lru_cache
from ..morphology.pronouns import DEICTIC, HE, SHE, WE, YOU
from ..morphology.referents import Referent
from ..text.lexemes import get_lexeme, get_person_noun_tags
from ..text.normalization import normalize_word
from ..types import ChainRecord, MentionRecord

PERSONAL_PRONOUN_LABELS = DEICTIC | {HE, SHE}


class MentionCandidate(NamedTuple):
    """A mention on token indexes."""

    head_index: int
    first_index: int
    last_index: int
    name: MentionRecord | None
    phrase_offsets: tuple[int, int] | None = None  # in characters, if the phrase may not align with tokens
    is_label: bool = False  # a speaker label that is not a name; the whole label is the mention


@dataclass(eq=False, slots=True)
class Cluster:
    """The mentions of one referent, with their aggregated features."""

    mentions: list[int] = field(default_factory=list)
    name_chain: ChainRecord | None = None
    genders: frozenset[str] = frozenset()
    pronoun_labels: frozenset[str] = frozenset()
    noun_lemmas: frozenset[str] = frozenset()  # of the person nouns
    person_noun_count: int = 0
    non_person_noun_count: int = 0
    plural_count: int = 0
    members: list[tuple[int, float]] = field(default_factory=list)  # of a plural: mentions with their logits
    is_person_by_rule: bool | None = None  # True for a speaker label; False for an organization party

    @property
    def is_person(self) -> bool:
        if self.name_chain or self.is_person_by_rule is not None:
            return bool(self.name_chain or self.is_person_by_rule)
        if self.person_noun_count or self.non_person_noun_count:
            return self.person_noun_count >= self.non_person_noun_count
        return not PERSONAL_PRONOUN_LABELS.isdisjoint(self.pronoun_labels)

    @property
    def gender(self) -> str | None:
        if self.name_chain and self.name_chain.name.gender:
            return self.name_chain.name.gender
        return next(iter(self.genders)) if len(self.genders) == 1 and self.is_person else None

    def can_merge(self, other: Cluster) -> bool:
        """Return True if the clusters are compatible.

        Two named people never are. Non-persons may mix genders («Газпром», «компания»), and people may not.
        """
        if self.name_chain or other.name_chain:
            unnamed = other if self.name_chain else self
            if unnamed.name_chain or unnamed.plural_count or unnamed.is_person_by_rule is False:
                return False
        elif (
            self.non_person_noun_count + other.non_person_noun_count > self.person_noun_count + other.person_noun_count
            or False in (self.is_person_by_rule, other.is_person_by_rule)
        ):
            return True
        return len(self.genders | other.genders) < 2

    def merge_from(self, other: Cluster) -> None:
        """Add the mentions and features of `other` to this cluster."""
        self.mentions += other.mentions
        self.members += other.members
        self.name_chain = self.name_chain or other.name_chain
        self.genders |= other.genders
        self.pronoun_labels |= other.pronoun_labels
        self.noun_lemmas |= other.noun_lemmas
        self.person_noun_count += other.person_noun_count
        self.non_person_noun_count += other.non_person_noun_count
        self.plural_count += other.plural_count
        if self.is_person_by_rule is None:
            self.is_person_by_rule = other.is_person_by_rule


@medium_lru_cache  # shares the sets, because a novel has 200,000 clusters
def _make_singleton_set(value: str | None) -> frozenset[str]:
    return frozenset([value] if value else ())


class Clusters:
    """Each mention's cluster, and the probability that it refers to that cluster's person.

    A mention is identified by its index in text order. Names start in the clusters of their name chains.
    """

    def __init__(self, name_chains: list[ChainRecord]) -> None:
        self.candidates: list[MentionCandidate] = []  # sorted by head index
        self.referents: list[Referent] = []
        self.head_indexes: list[int] = []
        self.by_mention: list[Cluster] = []
        self.confidences: list[float] = []
        self._name_chains = {id(mention): chain for chain in name_chains for mention in chain.mentions}
        self._first_mentions: dict[int, int] = {}  # by the id of a name chain

    def add_mention(self, candidate: MentionCandidate, referent: Referent) -> None:
        """Append a mention, in a new cluster or in the cluster of its name chain."""
        mention = len(self.by_mention)
        if candidate.name is None:
            is_person = referent.is_person
            genders = _make_singleton_set(referent.gender)
            pronouns = _make_singleton_set(referent.pronoun_label)
            nouns = _make_singleton_set(referent.noun_lemma)
            cluster = Cluster(
                [], None, genders, pronouns, nouns, is_person is True, is_person is False, referent.is_plural
            )
        else:
            chain = self._name_chains[id(candidate.name)]
            first_mention = self._first_mentions.setdefault(id(chain), mention)
            cluster = (
                self.by_mention[first_mention]
                if first_mention < mention
                else Cluster([], chain, _make_singleton_set(chain.name.gender))
            )
            if candidate.name.address or candidate.name.descriptor:
                cluster.noun_lemmas |= get_title_lemmas(candidate.name)
        cluster.mentions.append(mention)
        self.candidates.append(candidate)
        self.referents.append(referent)
        self.head_indexes.append(candidate.head_index)
        self.by_mention.append(cluster)
        self.confidences.append(1.0)

    def find_mention(self, head_index: int | None) -> int | None:
        """Return the mention whose head token is `head_index`, or None."""
        mention = len(self.head_indexes) if head_index is None else bisect_left(self.head_indexes, head_index)
        return mention if mention < len(self.head_indexes) and self.head_indexes[mention] == head_index else None

    def find_mentions(self, start: int, stop: int) -> range:
        """Return the mentions whose head tokens are in `range(start, stop)`."""
        return range(bisect_left(self.head_indexes, start), bisect_left(self.head_indexes, stop))

    def merge(self, left: Cluster, right: Cluster) -> None:
        """Merge two clusters without a compatibility check."""
        if left is right:
            return
        smaller, larger = (left, right) if len(left.mentions) <= len(right.mentions) else (right, left)
        larger.merge_from(smaller)
        for mention in smaller.mentions:
            self.by_mention[mention] = larger

    def link_mention(self, mention: int, target: int, confidence: float, *, force: bool = False) -> bool:
        """Merge the clusters of `mention` and `target` if they are compatible, and return True if they are now one.

        confidence: Multiplies the confidences of the unnamed side.
        force: Skip the compatibility check, except that two named clusters are never merged.
        """
        cluster, target_cluster = self.by_mention[mention], self.by_mention[target]
        if cluster is target_cluster:
            return True
        if (cluster.name_chain and target_cluster.name_chain) or not (force or cluster.can_merge(target_cluster)):
            return False
        for linked_mention in target_cluster.mentions if cluster.name_chain else cluster.mentions:
            self.confidences[linked_mention] *= confidence
        self.merge(cluster, target_cluster)
        return True


def get_title_lemmas(name: MentionRecord) -> frozenset[str]:
    """Return the lemmas of the person nouns in the honorific and the descriptor of `name`."""
    norms = normalize_word(f"{name.address or ''} {name.descriptor or ''}").split()
    return frozenset(
        get_lexeme(norm).lemma for norm in norms if any("nomn" in tag for tag in get_person_noun_tags(norm))
    )


def is_single_person(cluster: Cluster) -> bool:
    """Return True if `cluster` refers to one person: not to a group, a non-person or a generic «ты»."""
    if cluster.name_chain or cluster.is_person_by_rule:
        return True
    return (
        cluster.is_person
        and not cluster.plural_count
        and WE not in cluster.pronoun_labels
        and (bool(cluster.noun_lemmas) or cluster.pronoun_labels != {YOU})
    )
