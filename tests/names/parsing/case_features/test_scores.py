import pytest

from spacy_ru_personcoref.names.parsing.case_features.scores import CASE_FEATURES, compute_case_scores, select_case
from spacy_ru_personcoref.names.parsing.context import NameContext
from spacy_ru_personcoref.rule_set import load_weights
from spacy_ru_personcoref.syntax.appositions import find_title_heads
from spacy_ru_personcoref.text.analysis import analyze_text
from spacy_ru_personcoref.text.lexemes import ACC, DAT, GEN, INS, LOC, NOM
from spacy_ru_personcoref.types import FEMALE, MALE

SCORES = (5.0, 1.0, 2.0, 2.0, 0.0, -1.0, 0.0, 3.0, 1.0, -2.0, 4.0, 6.0)


@pytest.mark.parametrize(
    ("gender", "allowed_cases", "expected"),
    [
        (MALE, 0, (NOM, 5.0)),
        (None, 0, (NOM, 5.0)),
        (FEMALE, 0, (LOC, 6.0)),
        (MALE, 1 << GEN | 1 << ACC, (ACC, 2.0)),
        (FEMALE, 1 << GEN | 1 << ACC, (GEN, 3.0)),
        (MALE, 1 << DAT | 1 << ACC, (DAT, 2.0)),
    ],
)
def test_select_case_returns_best_allowed_case(gender, allowed_cases, expected):
    assert select_case(SCORES, gender, allowed_cases) == expected


def test_weight_rows_match_feature_names():
    assert list(load_weights("case_features")) == list(CASE_FEATURES.active)


@pytest.mark.parametrize(
    ("text", "expected_case"),
    [
        ("Ким сказала правду.", NOM),
        ("Мы ушли без Ким.", GEN),
        ("Мы пришли к Ким.", DAT),
        ("Вчера вызвали Ким.", ACC),
        ("Мы говорили с министром Ким.", INS),
        ("Мы говорили о Ким.", LOC),
    ],
)
def test_context_determines_case_of_indeclinable_name(text, expected_case):
    tokens = analyze_text(text)
    index = tokens.forms.index("Ким")
    context = NameContext(tokens, index, index + 1, find_title_heads(tokens, index, 0), 0, False)
    case, _ = select_case(compute_case_scores(context), FEMALE, 0)
    assert case == expected_case
