"""Build data/models/cases.npz: collect the passages, train the networks and calibrate their nominative bias."""

from collections.abc import Callable, Iterable
from pathlib import Path
from random import Random

import numpy as np
from scipy.special import expit

from ...anonymization.case_model import LINE_END, CaseModel
from ...corpora.gold_document import GoldDocument
from ...corpora.splits import read_corpora
from ...data import Arrays
from ...errors import make_missing_extra_error
from ...text.lexemes import CASES, NOM
from .grammar import Grammar
from .passages import CLASS_COUNT, Nominal, Passage, extract_passages, read_treebank_passages

_GENERATED_PASSAGE_RATIO = 0.2  # to the passages from the corpora
_NOMINATIVE_ERROR_COST = 3  # of the rate of inflected nominatives, against that of uninflected oblique cases
_BIASES = np.linspace(-1, 3, 41)
_SHARPNESS = 3


def fit_case_model(corpora: Path, assets: Path, epoch_count: int, report: Callable[[str], None]) -> Arrays:
    """Return the arrays of `CaseModel`.

    corpora, assets: The directories of all corpora and of case_grammar.txt.
    report: Receives the progress messages.
    """
    try:
        from .network import train_ensemble
    except ImportError as error:
        raise make_missing_extra_error("Training the case model", "train") from error
    training_passages, held_out_passages = collect_passages(corpora, assets)
    arrays = train_ensemble(training_passages, epoch_count, report)
    return {**arrays, "nominative_bias": np.array(calibrate_nominative_bias(arrays, held_out_passages))}


def collect_passages(corpora: Path, assets: Path) -> tuple[list[Passage], list[Passage]]:
    """Return the passages for training, and the held-out ones from the dev splits of NEREL and Taiga."""
    random = Random(0)

    def read_passages(treebank_pattern: str, documents: list[GoldDocument]) -> list[Passage]:
        passages = [passage for gold in documents for passage in extract_passages(gold.text, random)]
        return [*passages, *read_treebank_passages(corpora / "taiga", treebank_pattern, random)]

    held_out = read_passages("*-dev.conllu", read_corpora(corpora, "nerel/dev"))
    duplicates = set(map(tuple, held_out))
    news = read_corpora(corpora, "nerel/train", "news_ng", "news_rt")
    passages = read_passages("*-train-*.conllu*", news)
    grammar = Grammar(assets / "case_grammar.txt", random)
    generated = [grammar.generate_passage() for _ in range(int(_GENERATED_PASSAGE_RATIO * len(passages)))]
    return [*(passage for passage in passages if tuple(passage) not in duplicates), *generated], held_out


def calibrate_nominative_bias(arrays: Arrays, passages: Iterable[Passage]) -> float:
    """Return the logit bias of the nominative that minimizes the weighted error rates on the names in `passages`."""
    model = CaseModel({**arrays, "nominative_bias": np.array(0.0)})
    nominative_margins, oblique_margins = [], []  # the log odds of an oblique case against the nominative
    for passage in passages:
        texts = [*(word.text for word in passage), LINE_END]
        for index, word in enumerate(passage):
            if word.classes and word.nominal is Nominal.NAME:
                is_possible = (word.classes >> np.arange(CLASS_COUNT) & 1).reshape(-1, len(CASES)).astype(bool)
                cases = is_possible.any(axis=0)
                probabilities = model.predict(texts, index)[is_possible.any(axis=1)].sum(axis=0)
                if not cases[NOM]:
                    oblique_margins.append(np.log(probabilities[cases].sum() / probabilities[NOM]))
                elif cases.sum() == 1:
                    nominative_margins.append(np.log(probabilities[~cases].max() / probabilities[NOM]))
    # Soft counts of the errors make the minimum stable on a small sample.
    nominative_errors = expit(_SHARPNESS * (np.array(nominative_margins) - _BIASES[:, None])).sum(axis=1)
    oblique_errors = expit(_SHARPNESS * (_BIASES[:, None] - np.array(oblique_margins))).sum(axis=1)
    costs = _NOMINATIVE_ERROR_COST * nominative_errors / max(len(nominative_margins), 1)
    return float(_BIASES[np.argmin(costs + oblique_errors / max(len(oblique_margins), 1))])
