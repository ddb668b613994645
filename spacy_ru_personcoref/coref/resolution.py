"""The ranker's result before it becomes chains. Speaker attribution may still merge its clusters."""

from collections.abc import Collection
from dataclasses import dataclass

from ..ml.linear import FeatureWeights
from ..types import ChainRecord
from .antecedent_probabilities import AntecedentProbabilities
from .calibration import calibrate
from .chain_builder import build_chain_records
from .clusters import Cluster, Clusters
from .document_context import DocumentContext
from .pointer_probabilities import PointerProbabilities


@dataclass
class Resolution:
    context: DocumentContext
    clusters: Clusters
    antecedents: AntecedentProbabilities
    pointers: PointerProbabilities
    confidence_weights: FeatureWeights
    keeps_singletons: bool  # the mentions were given, so each is in a chain

    def build_chains(self, speakers: Collection[Cluster] = ()) -> dict[Cluster, ChainRecord]:
        """Calibrate the confidences and return each cluster's chain. `speakers` are kept even with one mention."""
        calibrate(self.context, self.clusters, self.antecedents, self.pointers, self.confidence_weights)
        return build_chain_records(
            self.context.tokens, self.clusters, keep_singletons=self.keeps_singletons, speakers=speakers
        )
