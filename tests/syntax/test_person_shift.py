import pytest

from spacy_ru_personcoref.syntax.person_shift import analyze_deictic_pronoun, shift_predicates_to_third_person
from spacy_ru_personcoref.syntax.pronoun_case import PronounUsage
from spacy_ru_personcoref.text.lexemes import ACC, DAT, GEN, INS, LOC, NOM
from spacy_ru_personcoref.text.tokenizer import tokenize_text
from spacy_ru_personcoref.types import FEMALE, MALE


@pytest.mark.parametrize(
    ("text", "pronoun", "expected"),
    [
        ("Я знаю.", "Я", PronounUsage(NOM)),
        ("Позвони мне.", "мне", PronounUsage(DAT)),
        ("Вспомни обо мне.", "мне", PronounUsage(LOC)),
        ("Поговорим с вами.", "вами", PronounUsage(INS)),
        ("Он видел тебя.", "тебя", PronounUsage(ACC)),
        ("Там меня не было.", "меня", PronounUsage(GEN)),
        ("Это мой новый дом.", "мой", PronounUsage(GEN, possessed_end=4)),
        pytest.param(
            "Это мой старший брат.",
            "мой",
            PronounUsage(GEN, possessed_end=4),
            marks=pytest.mark.xfail(strict=True, reason="«старший» is analyzed as the head noun."),
        ),
        ("Это моё.", "моё", None),
        ("Вы все знаете.", "Вы", None),
        ("Я, Зуева, согласна.", "Я", None),
    ],
)
def test_deictic_pronoun_usage(text, pronoun, expected):
    tokens = tokenize_text(text)
    assert analyze_deictic_pronoun(tokens, tokens.forms.index(pronoun)) == expected


@pytest.mark.parametrize(
    ("text", "pronoun", "gender", "expected"),
    [
        ("Я читаю и пишу.", "Я", MALE, {"читаю": "читает", "пишу": "пишет"}),
        ("Я уже еду.", "Я", MALE, {"еду": "едет"}),
        ("Знаешь ты это?", "ты", MALE, {"Знаешь": "Знает"}),
        ("Вы обещали.", "Вы", FEMALE, {"обещали": "обещала"}),
        ("Вы согласны?", "Вы", MALE, {"согласны": "согласен"}),
        ("Вы знаете, что они уехали.", "Вы", MALE, {"знаете": "знает"}),
        ("Я ушла.", "Я", FEMALE, {}),
    ],
)
def test_predicates_shift_to_third_person(text, pronoun, gender, expected):
    tokens = tokenize_text(text)
    shifted = shift_predicates_to_third_person(tokens, tokens.forms.index(pronoun), gender)
    assert {tokens.forms[index]: form for index, form in shifted} == expected
