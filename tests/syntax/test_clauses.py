import pytest

from spacy_ru_personcoref.syntax.clauses import (
    align_names,
    find_clause_subject,
    find_governing_verb,
    is_governed_by_preposition,
)
from spacy_ru_personcoref.text.lexemes import DAT, NOM
from spacy_ru_personcoref.text.tokenizer import tokenize_text
from spacy_ru_personcoref.types import FEMALE, MALE, MentionRecord, Name

NAME_FEATURES = {"Серов": (MALE, NOM), "Анна": (FEMALE, NOM), "Пьер": (MALE, NOM), "Ивану": (MALE, DAT)}


def build_mentions(text):
    mentions = []
    for form, (gender, case) in NAME_FEATURES.items():
        if (start := text.find(form)) >= 0:
            end = start + len(form)
            mentions.append(MentionRecord(start, end, "name", start, end, Name(gender=gender), case=case))
    return mentions


def find_subject_form(text, verb, **options):
    tokens = tokenize_text(text)
    index = find_clause_subject(tokens, tokens.forms.index(verb), align_names(tokens, build_mentions(text)), **options)
    return None if index is None else tokens.forms[index]


@pytest.mark.parametrize(
    ("text", "verb", "expected"),
    [
        ("Анна тихо сказала это.", "сказала", "Анна"),
        ("Ивану ответил Серов.", "ответил", "Серов"),
        ("Серов вошёл, и Анна встала.", "встала", "Анна"),
        ("Серов, военный аналитик, заявил об этом.", "заявил", "Серов"),
        ("Министр, которого ждал Серов, опоздал.", "опоздал", "Министр"),
        ("Так сказал, смеясь, Пьер.", "сказал", "Пьер"),
        ("Об этом спросил высокий, худой старик.", "спросил", "старик"),
        ("Доклад прочитал министр.", "прочитал", "министр"),
        ("Это сказала врач.", "сказала", "врач"),
        ("Об этом сообщил один из бывших коллег.", "сообщил", "один"),
        ("Потом она ушла.", "ушла", "она"),
        ("Поезд ушёл.", "ушёл", "Поезд"),
        ("Ивану позвонили.", "позвонили", None),
    ],
)
def test_subject_is_found(text, verb, expected):
    assert find_subject_form(text, verb) == expected


def test_inverted_search_prefers_postverbal_subject():
    text = "Пьер уехал, сообщил Серов."
    assert find_subject_form(text, "сообщил", inverted=True) == "Серов"


def test_name_is_aligned_with_its_phrase():
    mention = MentionRecord(15, 25, "name", 7, 25)
    names = align_names(tokenize_text("Пришёл министр Олег Серов."), [mention])
    assert names == dict.fromkeys([1, 2, 3], (1, 2, 3, mention))


@pytest.mark.parametrize(
    ("text", "pronoun", "expected"),
    [
        ("Мы вчера видели его.", "его", "видели"),
        ("Его мы давно знаем.", "Его", "знаем"),
        ("Мы говорили о нём.", "нём", "говорили"),
        ("Мы ушли. Его нет.", "Его", None),
    ],
)
def test_governing_verb_is_found(text, pronoun, expected):
    tokens = tokenize_text(text)
    index = find_governing_verb(tokens, tokens.forms.index(pronoun))
    assert (None if index is None else tokens.forms[index]) == expected


@pytest.mark.parametrize(("text", "expected"), [("Шли в большой новый дом", True), ("Стоял большой дом", False)])
def test_preposition_governs_across_adjectives(text, expected):
    tokens = tokenize_text(text)
    assert is_governed_by_preposition(tokens, tokens.forms.index("дом")) is expected
