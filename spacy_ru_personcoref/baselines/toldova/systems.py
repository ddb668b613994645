"""The configurations of the ten systems, by resolver name."""

from typing import NamedTuple

_BASELINE = ("baseline",)
_UPDATED = (*_BASELINE, "distance", "morphological", "lexical", "syntactic")


class System(NamedTuple):
    """A rule-based system sets `rules`, and a decision tree sets `groups`."""

    rules: tuple[str, ...] = ()  # feature names; a pair is accepted if any of them is true
    groups: tuple[str, ...] = ()  # the feature groups that are the tree's input
    resources: tuple[str, ...] = ()  # any of "aliases", "vectors" and "thesaurus"


SYSTEMS = {
    "strmatch": System(rules=("noun_strings", "deictic_strings")),
    "strmatch_pro": System(rules=("noun_heads", "deictic_strings", "nearest_agreeing")),
    "headmatch": System(rules=("noun_heads", "deictic_heads")),
    "headmatch_pro": System(rules=("noun_heads", "deictic_heads", "nearest_agreeing")),
    "ml_mention_pair": System(groups=_BASELINE),
    "ml_updated": System(groups=_UPDATED),
    "named_entities": System(groups=(*_UPDATED, "semantic"), resources=("aliases",)),
    "word2vec": System(groups=(*_UPDATED, "semantic"), resources=("vectors",)),
    "thesaurus": System(groups=(*_UPDATED, "semantic"), resources=("thesaurus",)),
    "all_semantic": System(groups=(*_UPDATED, "semantic"), resources=("aliases", "vectors", "thesaurus")),
}
