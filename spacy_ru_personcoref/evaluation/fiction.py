"""Evaluation on passages of fiction in which both the people and the speakers are annotated."""

from collections.abc import Iterable

from spacy.language import Language

from ..corpora.gold_document import GoldDocument
from .metrics.prf import Scores
from .pronouns import PronounScorer
from .speakers import SpeakerScorer

_SPEAKER_METRICS = ("speakers", "addressees")


def evaluate_fiction(nlp: Language, corpus: Iterable[GoldDocument]) -> Scores:
    """Return the scores of speakers and addressees, then those of `PronounScorer`, from one pass over `corpus`."""
    pronoun_scorer, speaker_scorer = PronounScorer(), SpeakerScorer(include_unnamed=True)
    for gold in corpus:
        doc = nlp(gold.text)
        pronoun_scorer.add_document(gold, doc)
        speaker_scorer.add_document(gold, doc)
    speaker_scores = {
        metric: statistics
        for metric, statistics in speaker_scorer.compute_scores().items()
        if metric in _SPEAKER_METRICS
    }
    return speaker_scores | pronoun_scorer.compute_scores()
