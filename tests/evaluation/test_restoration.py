from spacy_ru_personcoref.corpora.gold_document import GoldDocument, GoldName
from spacy_ru_personcoref.evaluation.restoration import evaluate_restoration, iter_outcomes
from spacy_ru_personcoref.pipeline.gold import PERSON

# «Анной Беловой» is in a case that its context rules out.
TEXT = "Анна Белова пришла к Олегу Сомову. С ней говорил Шевченко. Всё это случилось без Анной Беловой. Это не Пушкин."
GOLD = GoldDocument("a", TEXT, [GoldName(0, TEXT.index(" Это не"), PERSON)])


def test_indeclinable_and_unannotated_names_are_not_scored(nlp_names):
    assert [outcome.original for outcome in iter_outcomes(nlp_names, GOLD)] == [
        "Анна Белова",
        "Олегу Сомову",
        "Анной Беловой",
    ]


def test_scores_separate_nominatives_from_oblique_cases(nlp_names):
    assert evaluate_restoration(nlp_names, [GOLD]) == {
        "oblique cases restored": {"r": 0.5},
        "nominatives left": {"r": 1.0},
    }
