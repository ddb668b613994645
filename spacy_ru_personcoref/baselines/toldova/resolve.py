"""The decoder of all ten systems: links each phrase to the nearest accepted antecedent that has no anaphor yet."""

from bisect import bisect_right
from collections.abc import Callable
from typing import Any

import numpy as np

from ...coref.chain_builder import build_chain_records
from ...coref.clusters import Clusters, MentionCandidate
from ...linking.resolver import Passage
from ...morphology.referents import get_referent_features
from ...names.clustering.canonical_name import build_canonical_name, make_chain
from ...text.tokens import Tokens
from ...types import ChainRecord, MentionRecord
from .features import PhraseTable, get_feature_names
from .noun_phrases import NounPhrase, build_given_phrases, find_noun_phrases
from .resources import AliasIndex, ResourceConfig
from .systems import SYSTEMS

# The paper searches back to the start. No RuCor text exceeds this limit, which keeps the time linear on books.
_MAX_ANTECEDENTS = 1500


class PairResolver:
    """A mention-pair resolver for one of `SYSTEMS`."""

    def __init__(self, name: str, alias_table: str | None = None, thesaurus_table: str | None = None) -> None:
        """Load the resources of the system `name`.

        alias_table: The path of a tab-separated file that replaces the bundled alias list and GeoNames.
        thesaurus_table: The path of a tab-separated file that replaces WikiWordnet.
        """
        self.name, self.system = name, SYSTEMS[name]
        self.feature_names = list(self.system.rules) or get_feature_names(self.system.groups)
        self.resource_config = ResourceConfig(self.system.resources, alias_table, thesaurus_table)
        self.resource_config.load()

    def build_phrase_table(self, passage: Passage, phrases: list[NounPhrase]) -> PhraseTable:
        """Return the property table on which the features of `phrases` are evaluated."""
        return PhraseTable(phrases, AliasIndex(phrases, self.resource_config, passage.doc.vocab))

    def __call__(self, passage: Passage) -> list[ChainRecord]:
        """Return the chains of `passage`, over its given mentions if it has any, otherwise over all noun phrases."""
        tokens, given_mentions = passage.words, passage.given
        phrases = (
            find_noun_phrases(passage.doc)
            if given_mentions is None
            else build_given_phrases(passage.doc, given_mentions)
        )
        phrases = [phrase for phrase in phrases if tokens.get_token_range(phrase.head.start_char, phrase.head.end_char)]
        table, classify_pairs = self.build_phrase_table(passage, phrases), self._build_pair_classifier(passage)
        singleton_chains = [make_chain([name]) for name in passage.names]
        clusters = Clusters(singleton_chains)
        open_antecedents: list[int] = []
        for anaphor, candidate in enumerate(_build_candidates(tokens, phrases, passage.names)):
            clusters.add_mention(candidate, get_referent_features(tokens.norms[candidate.head_index]))
            del open_antecedents[:-_MAX_ANTECEDENTS]
            accepted = np.flatnonzero(
                classify_pairs(table.compute_features(self.feature_names, anaphor, np.array(open_antecedents, int)))
            )
            if len(accepted):
                clusters.merge(clusters.by_mention[anaphor], clusters.by_mention[open_antecedents.pop(accepted[-1])])
            open_antecedents.append(anaphor)
        chains = list(build_chain_records(tokens, clusters, keep_singletons=given_mentions is not None).values())
        for chain in chains:
            if names := [mention.name for mention in chain.mentions if mention.kind == "name"]:
                chain.name = build_canonical_name(names)
        linked_name_ids = {id(candidate.name) for candidate in clusters.candidates}
        return chains + [
            chain
            for chain in singleton_chains
            if given_mentions is None and id(chain.mentions[0]) not in linked_name_ids
        ]

    def _build_pair_classifier(self, passage: Passage) -> Callable[[np.ndarray], Any]:
        if self.system.rules:
            return lambda values: values.any(axis=0)
        # A tree is stored as its accepting leaves: 1 where a feature must be true, -1 where it must be false.
        leaves = passage.models[self.name]["leaves"].astype(np.float32)
        required_counts = (leaves > 0).sum(axis=1, keepdims=True)
        return lambda values: (leaves @ values == required_counts).any(axis=0)


def _build_candidates(tokens: Tokens, phrases: list[NounPhrase], names: list[MentionRecord]) -> list[MentionCandidate]:
    """Return a candidate for each phrase.

    A name is attached to the first phrase whose head is one of its tokens, or else to the phrase of its descriptor.
    """
    head_end_chars = [phrase.head.end_char for phrase in phrases]
    name_by_phrase: dict[int, MentionRecord] = {}
    for name in names:
        for start in (name.start_char, name.phrase_start):
            index = bisect_right(head_end_chars, start)
            if index == len(phrases) or index in name_by_phrase:
                continue
            if phrases[index].head.start_char < name.end_char and phrases[index].tokens[-1].end_char > name.start_char:
                name_by_phrase[index] = name
                break
    candidates = []
    for index, phrase in enumerate(phrases):
        start, end, _ = phrase.to_given_mention()
        span = tokens.get_token_range(start, end)
        head_index = tokens.get_token_range(phrase.head.start_char, phrase.head.end_char)[0]
        candidates.append(MentionCandidate(head_index, span[0], span[-1], name_by_phrase.get(index), (start, end)))
    return candidates
