from spacy_ru_personcoref.corpora.gold_document import GoldDocument, GoldName
from spacy_ru_personcoref.evaluation.names import evaluate_false_persons


def test_false_persons_are_names_outside_gold_spans(nlp_names):
    gold = GoldDocument("", "Олег Зуев встретил Анну Котову в 9:00 у входа.", [GoldName(0, 4, "PER")])
    assert evaluate_false_persons(nlp_names, [gold]) == {
        "false_persons": {"count": 1, "words": 8, "per_10000_words": 1250}
    }
