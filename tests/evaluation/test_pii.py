"""The scores of the PII benchmarks."""

from spacy_ru_personcoref.corpora.gold_document import GoldDocument, GoldName
from spacy_ru_personcoref.evaluation.pii import score_hidden_spans

TEXT = "Олег Зуев, тел. 555-01-23, Тула, заказ 77."
GOLD = GoldDocument("1", TEXT, [GoldName(0, 9, "PERSON"), GoldName(16, 25, "PHONE"), GoldName(27, 31, "CITY")])


def test_partly_hidden_span_is_missed_and_unlabeled_word_lowers_precision():
    scores = score_hidden_spans([GOLD], [[(0, 8, "PERSON"), (16, 25, "PHONE"), (39, 41, "PHONE")]])
    assert scores == {
        "all types": {"r": 1 / 3, "spans": 3, "p": 5 / 6},
        "supported types": {"r": 1 / 2, "spans": 2},
        "CITY": {"r": 0, "spans": 1},
        "PERSON": {"r": 0, "spans": 1, "p": 1},
        "PHONE": {"r": 1, "spans": 1, "p": 3 / 4},
    }


def test_span_is_hidden_by_several_replacements_with_any_label():
    scores = score_hidden_spans([GOLD], [[(0, 4, "ADDRESS"), (5, 9, "ADDRESS")]])
    assert (scores["PERSON"], scores["ADDRESS"]) == ({"r": 1, "spans": 1}, {"p": 1})
