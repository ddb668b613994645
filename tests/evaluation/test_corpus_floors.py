"""Lower bounds on the dev scores, and checks against external references.

They run where PERSONCOREF_DATA names a directory with `corpora` (as project.yml lays it out) and `checks`.
"""

import csv
import json
import os
from itertools import islice
from pathlib import Path

import pytest
import spacy
from pipelines import make_pipeline

from spacy_ru_personcoref.corpora.factrueval import read_factrueval_documents
from spacy_ru_personcoref.corpora.splits import READERS
from spacy_ru_personcoref.corpora.tei import read_speakers, read_volumes
from spacy_ru_personcoref.evaluation.coreference import GIVEN_MENTIONS_KEY, evaluate_chains
from spacy_ru_personcoref.evaluation.factrueval import evaluate_factrueval
from spacy_ru_personcoref.evaluation.metrics.factrueval import score_mentions, score_persons
from spacy_ru_personcoref.evaluation.metrics.prf import PRFCounts
from spacy_ru_personcoref.evaluation.names import evaluate_characters, evaluate_name_words, evaluate_names
from spacy_ru_personcoref.evaluation.pronouns import evaluate_pronouns
from spacy_ru_personcoref.evaluation.regression_cases import evaluate_cases
from spacy_ru_personcoref.evaluation.relations import evaluate_relations
from spacy_ru_personcoref.evaluation.speakers import evaluate_speakers
from spacy_ru_personcoref.morphology.declension import decline_name_part
from spacy_ru_personcoref.text.normalization import normalize_word
from spacy_ru_personcoref.types import FEMALE, FIRST, LAST, MALE, PATRONYMIC

pytestmark = pytest.mark.skipif("PERSONCOREF_DATA" not in os.environ, reason="needs the public corpora")
CORPORA, CHECKS = (Path(os.environ.get("PERSONCOREF_DATA", "")) / name for name in ("corpora", "checks"))


def assert_floors(scores, **floors):
    assert {metric: scores[metric]["f"] for metric, floor in floors.items() if scores[metric]["f"] < floor} == {}


@pytest.mark.parametrize("tool", ["natasha", "pullenti"])
def test_factrueval_scorer_reproduces_official_scores(tool):
    response = json.loads((CHECKS / f"factrueval-response-{tool}.json").read_text(encoding="utf-8"))
    totals = dict.fromkeys(response["official"], PRFCounts())
    for document in read_factrueval_documents(CORPORA / "factrueval" / "devset"):
        ranges = [map(int, line.split()[1:]) for line in response["track1"][document.name].splitlines()]
        blocks = filter(str.strip, response["track2"][document.name].split("\n\n"))
        persons = [[line.split(":", 1) for line in block.strip().split("\n")[1:]] for block in blocks]
        totals["track1"] += score_mentions(document, [(start, start + length) for start, length in ranges])
        totals["track2"] += score_persons(document, persons, simplified=False)
        totals["track2_simplified"] += score_persons(document, persons, simplified=True)
    for track, official in response["official"].items():
        assert list(totals[track].to_dict().values()) == pytest.approx(list(official.values()))


def test_factrueval_dev_meets_floors(nlp_names, nlp):
    scores = evaluate_factrueval(nlp_names, CORPORA / "factrueval", "dev")
    assert_floors(scores, track1=0.965, track2=0.895, track2_simplified=0.9)
    assert evaluate_factrueval(nlp, CORPORA / "factrueval", "dev") == scores


def test_slavner_dev_meets_floors(nlp_names):
    assert_floors(evaluate_names(nlp_names, READERS["slavner/dev"](CORPORA)), spans=0.91, nominative=0.97, b3=0.975)


def test_rucoco_dev_meets_floors(nlp_all):
    scores = evaluate_chains(nlp_all, READERS["rucoco/dev"](CORPORA), "predicted", use_tags=False)
    assert_floors(scores, lea=0.645, pronouns=0.91)


def test_names_in_social_media_and_fiction_meet_floors(nlp_names):
    assert_floors(evaluate_name_words(nlp_names, READERS["taiga/dev"](CORPORA)), words=0.9, case=0.95)
    assert_floors(evaluate_characters(nlp_names, read_volumes(CORPORA / "speakers" / "war_and_peace"), 30), b3=0.95)
    assert evaluate_cases(nlp_names, CHECKS / "reported-names.jsonl")["fully_right"]["accuracy"] > 0.8


def test_patterns_without_model_reach_published_score():
    nlp = spacy.blank("ru")
    nlp.add_pipe("person_mentions", config={"use_model": False})
    nlp.add_pipe("person_coref", config={"scope": "names"})
    assert_floors(evaluate_factrueval(nlp, CORPORA / "factrueval", "dev"), track1=0.905)


def test_fiction_pronouns_and_speakers_meet_floors(nlp):
    assert_floors(evaluate_pronouns(nlp, READERS["litbank/dev"](CORPORA)), pronouns=0.76, first_and_second_person=0.62)
    assert_floors(evaluate_speakers(nlp, READERS["speakers/dev"](CORPORA)), speakers=0.8)


def test_relations_meet_floors(nlp):
    assert_floors(evaluate_relations(nlp, READERS["nerel/dev"](CORPORA)), position=0.7, employer=0.55, kinship=0.45)


def test_first_person_in_labeled_turns_meets_floor(nlp):
    for corpus_name in ("plays", "transcripts"):
        assert_floors(evaluate_speakers(nlp, islice(read_speakers(CORPORA / corpus_name), 3)), first_person=0.93)


def test_decision_tree_baseline_meets_floors_on_held_out_texts():
    nlp = make_pipeline(scope="all", resolver="ml_updated", mentions_key=GIVEN_MENTIONS_KEY)
    assert_floors(evaluate_chains(nlp, READERS["rucor/test"](CORPORA), "gold", use_tags=True), muc=0.7, b3=0.56)


def test_hard_cases_meet_floors(nlp):
    scores = evaluate_cases(nlp, CHECKS / "hard-cases.jsonl")
    assert scores["fully_right"]["accuracy"] > 0.95 and scores["links"]["accuracy"] > 0.9


def test_declension_matches_petrovich():
    outcomes = []
    for table, part in (("firstnames", FIRST), ("midnames", PATRONYMIC), ("surnames", LAST)):
        with (CORPORA / "petrovich_eval" / f"{table}.misc.tsv").open(encoding="utf-8-sig") as file:
            for row in csv.DictReader(file, delimiter="\t"):
                gender, *_, case = row["grammemes"].split(",")
                declined = decline_name_part(
                    row["lemma"], part, MALE if gender == "мр" else FEMALE, "им рд дт вн тв пр".split().index(case)
                )
                outcomes.append(normalize_word(declined) == normalize_word(row["word"]))
    assert sum(outcomes) / len(outcomes) > 0.98
