"""Evaluation of named entity recognition and name normalization on factRuEval-2016."""

from pathlib import Path

from spacy.language import Language

from ..corpora.factrueval import Fields, read_factrueval_documents
from ..results import Chain
from ..types import NAME_PARTS
from .metrics.factrueval import score_mentions, score_persons
from .metrics.prf import PRFCounts, Scores


def evaluate_factrueval(nlp: Language, directory: Path, split: str = "test") -> Scores:
    """Return the PER scores of `nlp` for "track1", "track2" and "track2_simplified".

    directory: The corpus, or its `devset` or `testset` subdirectory.
    split: "dev" or "test". It is ignored if `directory` has no such subdirectory.
    """
    split_directory = directory / f"{split}set"
    totals = dict.fromkeys(("track1", "track2", "track2_simplified"), PRFCounts())
    for document in read_factrueval_documents(split_directory if split_directory.is_dir() else directory):
        doc = nlp(document.text)
        persons = [_get_person_fields(chain) for chain in doc._.coref_chains if chain.name]
        totals["track1"] += score_mentions(
            document, [(name.start_char, name.end_char) for name in doc._.person_mentions]
        )
        totals["track2"] += score_persons(document, persons, simplified=False)
        totals["track2_simplified"] += score_persons(document, persons, simplified=True)
    return {track: counts.to_dict(zero_division=1.0) for track, counts in totals.items()}


def _get_person_fields(chain: Chain) -> Fields:
    """Return the chain's track 2 response: one field for each given name, and one for each other name part."""
    given_names = [("firstname", name) for name in (chain.firstname or "").split()]
    return given_names + [
        (part, value) for part in NAME_PARTS if part != "firstname" and (value := getattr(chain, part))
    ]
