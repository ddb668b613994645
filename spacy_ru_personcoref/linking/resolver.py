"""The interface of a resolver: a function from a `Passage` to a list of `ChainRecord`s."""

from collections.abc import Callable
from dataclasses import dataclass, field

from spacy.tokens import Doc

from ..data import Arrays, load_bundled_model
from ..ml.linear import FeatureWeights, load_feature_weights
from ..names.clustering.aliases import Aliases
from ..names.clustering.clusterer import NAME_PAIR_MODEL, cluster_names
from ..text.analysis import AnalyzedText
from ..types import ChainRecord, GivenMention, MentionRecord

__all__ = ["ChainRecord", "GivenMention", "MentionRecord", "Models", "Passage", "Resolver", "link_names"]


@dataclass
class Models:
    """A component's weights by name: those that the user trained, and otherwise the bundled ones."""

    fitted: dict[str, Arrays] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Arrays:
        return self.fitted[name] if name in self.fitted else load_bundled_model(name)

    def get_feature_weights(self, name: str) -> FeatureWeights:
        """Return the weights of the linear model `name`. A feature that was not fitted has its bundled weight."""
        fitted = {feature: float(weight) for feature, weight in self.fitted.get(name, {}).items()}
        return load_feature_weights(name) | fitted


@dataclass
class Passage:
    """The input of a resolver."""

    doc: Doc
    words: AnalyzedText
    names: list[MentionRecord]
    models: Models
    aliases: Aliases = field(default_factory=Aliases)
    given: list[GivenMention] | None = None  # if set, link these instead of detecting mentions
    needs_things: bool = True  # if False, the resolver may omit entities that are not people


# A resolver that gains from batches also has a method `pipe`, from a list of passages to the chains of each.
Resolver = Callable[[Passage], list[ChainRecord]]


def link_names(passage: Passage) -> list[ChainRecord]:
    """Return the chains of the passage's names. This is the resolver `names`, on which the ranker builds."""
    return passage.aliases.merge_chains(cluster_names(passage.words, passage.names, passage.models[NAME_PAIR_MODEL]))
