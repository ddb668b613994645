"""The published scores of Toldova and Ionov (2017), compared with this package's implementations of their systems."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..corpora.rucor import read_rucor
from ..pipeline.loading import PipelineOptions, load_pipeline
from .coreference import GIVEN_MENTIONS_KEY, MentionSource, evaluate_chains


class _F1Percentages(NamedTuple):
    muc: float
    b3: float

    def __str__(self) -> str:
        return f"{self.muc:.1f} / {self.b3:.1f}"


_MENTION_SOURCES: tuple[MentionSource, ...] = ("gold", "boundaries")
# For each system, its scores with each of _MENTION_SOURCES, from the paper's tables 1 to 6.
_PUBLISHED_SCORES = {
    "strmatch": (_F1Percentages(53.52, 54.82), _F1Percentages(40.09, 33.79)),
    "strmatch_pro": (_F1Percentages(64.82, 58.37), _F1Percentages(39.16, 32.02)),
    "headmatch": (_F1Percentages(61.27, 59.22), _F1Percentages(38.07, 33.59)),
    "headmatch_pro": (_F1Percentages(64.87, 58.40), _F1Percentages(39.18, 32.02)),
    "ml_mention_pair": (_F1Percentages(67.61, 58.36), _F1Percentages(45.16, 29.22)),
    "ml_updated": (_F1Percentages(70.51, 60.29), _F1Percentages(44.52, 31.51)),
    "named_entities": (_F1Percentages(70.71, 60.48), _F1Percentages(44.65, 31.56)),
    "word2vec": (_F1Percentages(70.52, 60.28), _F1Percentages(44.37, 31.49)),
    "thesaurus": (_F1Percentages(70.66, 60.29), _F1Percentages(43.46, 31.28)),
    "all_semantic": (_F1Percentages(70.77, 60.39), _F1Percentages(43.36, 31.28)),
}


def generate_baseline_table(rucor_directory: Path) -> Iterator[str]:
    """Evaluate each system on RuCor's test split, and yield the lines of a Markdown table of MUC / B³ F1."""
    corpus = list(read_rucor(rucor_directory, "test"))
    yield "| system | gold mentions: paper | this package | gold boundaries: paper | this package |"
    yield "|---|---|---|---|---|"
    for system, published_scores in _PUBLISHED_SCORES.items():
        nlp = load_pipeline(PipelineOptions("all", system, mentions_key=GIVEN_MENTIONS_KEY))
        cells = [f"`{system}`"]
        for mention_source, published in zip(_MENTION_SOURCES, published_scores, strict=True):
            scores = evaluate_chains(nlp, corpus, mention_source, use_tags=True)
            cells += [str(published), str(_F1Percentages(100 * scores["muc"]["f"], 100 * scores["b3"]["f"]))]
        yield f"| {' | '.join(cells)} |"
