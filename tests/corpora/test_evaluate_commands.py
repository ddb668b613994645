"""`personcoref evaluate` on each corpus format."""

import json
from pathlib import Path

import pytest
from cli_helpers import invoke
from tiny_corpora import write_corpora, write_passage_labels, write_rucor_split_override

from spacy_ru_personcoref.evaluation.ablation import RULE_SETS

ASSETS = Path(__file__).parents[2] / "assets"


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    root = write_corpora(tmp_path_factory.mktemp("corpora"))
    write_rucor_split_override(root)
    return root


@pytest.fixture(scope="module")
def ablation_corpora(tmp_path_factory):
    """The corpora with 2 copies of Taiga's one dev sentence, not 60: an ablation scores them once for each rule."""
    root = write_corpora(tmp_path_factory.mktemp("ablation_corpora"))
    (taiga_path,) = (root / "taiga").glob("*-dev.conllu")
    sentences = taiga_path.read_bytes().split(b"\n\n")
    taiga_path.write_bytes(b"\n\n".join(sentences[:22]))  # the first 20 are the training split
    return root


def run_evaluation(*arguments):
    return json.loads(invoke("evaluate", *arguments, "--json").stdout)


def test_evaluate_scores_each_corpus(corpora):
    assert run_evaluation("factrueval", corpora / "factrueval")["track2"]["f"] == 1
    slavner_scores = run_evaluation("slavner", corpora / "slavner")
    assert {name: score["f"] for name, score in slavner_scores.items()} == {"spans": 1, "nominative": 1, "b3": 1}
    assert run_evaluation("rucor", corpora / "rucor", "--mentions", "gold")["muc"]["f"] == 1
    strmatch_scores = run_evaluation("rucor", corpora / "rucor", "--resolver", "strmatch", "--mentions", "boundaries")
    assert strmatch_scores["mentions"]["p"] < 1
    assert run_evaluation("rucoco", corpora / "rucoco", "--split", "train")["lea"]["f"] > 0.5
    assert run_evaluation("litbank", corpora / "litbank_ru", "--split", "train")["pronouns"]["f"] > 0.7
    assert run_evaluation("speakers", corpora / "speakers")["speakers"]["f"] == 1
    assert run_evaluation("dialogues", ASSETS / "dialogues.txt")["speakers"]["r"] > 0.82
    assert run_evaluation("laws", corpora / "laws")["false_persons"] == {"count": 0, "words": 18, "per_10000_words": 0}
    assert run_evaluation("taiga", corpora / "taiga")["words"]["f"] == 1


def test_evaluate_anonymize_scores_pii_benchmarks_by_type(corpora):
    scores = run_evaluation("anonymize", corpora / "pii", "--split", "train")
    assert scores["alrosait: ADDRESS"] == {"r": 1, "spans": 4, "p": 1}
    assert scores["documents: all types"] == {"r": 1, "spans": 8, "p": 1}
    assert scores["redmadrobot: texts restored"] == {"r": 1}


def test_evaluate_fiction_scores_dev_passages(corpora, tmp_path):
    write_passage_labels(tmp_path / "labels.jsonl")
    assert run_evaluation("fiction", corpora, "--labels", tmp_path / "labels.jsonl")["pronouns"]["f"] > 0.7


@pytest.mark.parametrize("stage", ["joins", "doubts", "people_vetoes"])
def test_ablation_reports_each_rule_of_stage(ablation_corpora, stage):
    lines = invoke("evaluate", "rules", ablation_corpora, "--stage", stage).stdout.splitlines()
    assert [line.split()[0] for line in lines] == [f"{stage}.{name}" for name in RULE_SETS[stage].active]
