import pytest

from spacy_ru_personcoref.syntax.agreement import (
    get_subject_gender,
    infer_gender_from_predicate,
    is_modifier_of_next,
    is_third_singular_predicate,
)
from spacy_ru_personcoref.text.lexemes import get_lexeme
from spacy_ru_personcoref.text.tokenizer import tokenize_text
from spacy_ru_personcoref.types import FEMALE, MALE


@pytest.mark.parametrize(
    ("norm", "expected"),
    [("сказал", MALE), ("назначена", FEMALE), ("счастлива", FEMALE), ("говорит", None), ("актриса", None)],
)
def test_predicate_marks_subject_gender(norm, expected):
    assert get_subject_gender(get_lexeme(norm).tag) == expected


@pytest.mark.parametrize(
    ("norm", "expected"),
    [("сказал", True), ("говорит", True), ("говорю", False), ("сказали", False), ("стало", False), ("министр", False)],
)
def test_predicate_accepts_name_subject(norm, expected):
    assert is_third_singular_predicate(get_lexeme(norm).tag) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Я ждала.", FEMALE),
        ("Я давно не ждал.", MALE),
        ("Ты не виноват.", MALE),
        pytest.param(
            "Ты не прав.",
            MALE,
            marks=pytest.mark.xfail(strict=True, reason="«прав» is analyzed as a form of the noun «право»."),
        ),
        ("Я жду.", None),
        ("Я, сказал он", None),
    ],
)
def test_pronoun_gender_follows_predicate(text, expected):
    assert infer_gender_from_predicate(tokenize_text(text), 0) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("военного ведомства", True), ("круглая сирота", True), ("ведущий программы", False), ("новая дом", False)],
)
def test_adjective_modifies_agreeing_noun(text, expected):
    assert is_modifier_of_next(tokenize_text(text), 0) is expected
