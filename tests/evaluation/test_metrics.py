import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scorch import scores as reference

from spacy_ru_personcoref.corpora.factrueval import FactRuEvalDocument, GoldEntity, GoldMention, GoldSpan, GoldToken
from spacy_ru_personcoref.corpora.gold_document import GoldDocument
from spacy_ru_personcoref.evaluation.metrics import coreference
from spacy_ru_personcoref.evaluation.metrics.calibration import Outcome, score_calibration
from spacy_ru_personcoref.evaluation.metrics.factrueval import score_mentions, score_persons
from spacy_ru_personcoref.evaluation.metrics.prf import PRFCounts, score_counts, summarize_annotated_metrics
from spacy_ru_personcoref.evaluation.metrics.rucoco import ClusterHierarchy, score_official_lea
from spacy_ru_personcoref.evaluation.pronouns import evaluate_pronouns

clusterings = (
    st.dictionaries(st.integers(0, 15), st.integers(0, 4), min_size=2)
    .map(lambda labels: [set(cluster) for cluster in coreference.group_by_label(labels)])
    .filter(lambda clusters: any(len(cluster) > 1 for cluster in clusters))
)


@pytest.mark.parametrize("metric", ["muc", "b_cubed", "ceaf_e"])
@given(gold=clusterings, predicted=clusterings)
@example(gold=[{0, 1}], predicted=[{2, 3}])
def test_metrics_match_scorch(metric, gold, predicted):
    scores = getattr(coreference, f"score_{metric}")(gold, predicted).to_dict()
    # scorch's ceaf_e raises StatisticsError on the harmonic mean of zero precision and zero recall.
    is_disjoint = set().union(*gold).isdisjoint(set().union(*predicted))
    expected = (0, 0, 0) if is_disjoint else getattr(reference, metric)(gold, predicted)
    assert (scores["r"], scores["p"], scores["f"]) == pytest.approx(expected)


def test_lea_matches_worked_example():
    scores = coreference.score_lea([set("abc"), set("defg")], [set("ab"), set("cd"), set("fghi")]).to_dict()
    assert (scores["r"], scores["p"]) == pytest.approx(((3 / 3 + 4 / 6) / 7, (2 + 0 + 4 / 6) / 8))


def test_corpus_scores_are_micro_averaged():
    scores = coreference.score_corpus([([set("ab")], [set("ab")]), ([set("abcd")], [])])
    assert scores["muc"]["r"] == 1 / 4
    assert scores["mentions"] == {"p": 1.0, "r": 1 / 3, "f": 0.5}


def test_official_lea_scores_split_antecedents():
    clusters = [["Иван", "он"], ["Анна"], ["они"]]
    gold = ClusterHierarchy(clusters, [[], [], [0, 1]])
    assert score_official_lea(gold, gold).to_dict()["f"] == 1
    assert score_official_lea(gold, ClusterHierarchy(clusters, [[], [], []])).to_dict()["r"] == 2 / 5


def test_pronoun_without_gold_cluster_lowers_precision(nlp):
    doc = nlp("Иван Петров ушёл. Он устал.")
    gold = GoldDocument("", doc.text, clusters=[[(0, 11), (18, 20)]])
    assert evaluate_pronouns(nlp, [gold])["pronouns"] == {"p": 1, "r": 1, "f": 1}
    assert evaluate_pronouns(nlp, [gold, GoldDocument("", doc.text)])["pronouns"]["p"] == 0.5


@pytest.fixture
def document():
    tokens = [GoldToken(0, 4, "мэра"), GoldToken(5, 9, "Юрия"), GoldToken(10, 17, "Лужкова")]
    mention = GoldMention("1", "Person", [GoldSpan("name", 5, 9, tokens[1:2]), GoldSpan("surname", 10, 17, tokens[2:])])
    entity = GoldEntity("1", [mention], [("firstname", "Юрий"), ("lastname", "Лужков")])
    return FactRuEvalDocument("book", "мэра Юрия Лужкова", tokens, [mention], [entity])


def test_factrueval_allows_one_edit_and_extra_fields_if_simplified(document):
    response = [("firstname", "юрий"), ("lastname", "Лужкова"), ("patronymic", "Михайлович")]
    assert score_persons(document, [response], simplified=False).recall_credit == 2 / 3
    assert score_persons(document, [response], simplified=True).recall_credit == 1


def test_person_inside_location_name_is_optional(document):
    document.mentions.append(GoldMention("2", "Location", [GoldSpan("loc_name", 0, 17, document.tokens)]))
    assert score_mentions(document, [(5, 17)]) == score_mentions(document, []) == PRFCounts()


def test_nested_plural_includes_direct_members_and_leaves():
    hierarchy = ClusterHierarchy([["all"], ["most"], ["some"], ["one"], ["two"]], [[1], [2], [3, 4], [], []])
    assert hierarchy.get_member_mentions(0) == {"most", "one", "two"}


def test_summary_omits_metrics_without_gold_items():
    totals = {
        "annotated": score_counts(correct_count=1, predicted_count=2, gold_count=4),
        "unannotated": score_counts(correct_count=0, predicted_count=3, gold_count=0),
    }
    assert summarize_annotated_metrics(totals) == {"annotated": pytest.approx({"p": 1 / 2, "r": 1 / 4, "f": 1 / 3})}


def test_calibration_bins_include_lower_bound():
    outcomes = [Outcome(0.5, True), Outcome(0.6, False), Outcome(0.95, True), Outcome(1.0, True)]
    assert score_calibration(outcomes) == {
        "confidence from 0.5": pytest.approx({"mean": 0.55, "right": 0.5, "share": 0.5}),
        "confidence from 0.95": pytest.approx({"mean": 0.975, "right": 1.0, "share": 0.5}),
    }
