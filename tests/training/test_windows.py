"""The labels of training windows."""

from spacy_ru_personcoref.corpora.gold_document import NOBODY, GoldDocument, GoldTurn, build_gold_doc
from spacy_ru_personcoref.training.ranker.examples import UNKNOWN_CLUSTER, TurnColumn
from spacy_ru_personcoref.training.ranker.windows import build_windows

TEXT = "— Ты где? — спросила Анна.\n— Я тут, — ответил Олег.\n— Хорошо."
CLUSTERS = [[(21, 25)], [(2, 4), (29, 30), (46, 50)]]


def get_participants(nlp, turns):
    doc = build_gold_doc(nlp.vocab, GoldDocument("", TEXT, clusters=CLUSTERS, turns=turns))
    (window,) = build_windows(nlp.get_pipe("person_coref").make_training_passage(doc))
    return window.turns[:, TurnColumn.SPEAKER :].tolist()


def test_participants_follow_from_clusters(nlp):
    assert get_participants(nlp, []) == [[1, 2], [2, UNKNOWN_CLUSTER], [UNKNOWN_CLUSTER, UNKNOWN_CLUSTER]]


def test_turn_annotation_gives_participants(nlp):
    turns = [GoldTurn(29, 34, "1", ""), GoldTurn(54, 61, "0", NOBODY)]
    assert get_participants(nlp, turns) == [[1, 2], [2, UNKNOWN_CLUSTER], [1, 0]]
