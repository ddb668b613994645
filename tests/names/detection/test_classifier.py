"""The bundled classifier on whole documents, where the other occurrences of a word are evidence."""

import pytest

from spacy_ru_personcoref.data import load_bundled_model
from spacy_ru_personcoref.names.detection.candidates import find_candidates
from spacy_ru_personcoref.names.detection.classifier import TOKEN_CLASSIFIER_MODEL, classify_tokens
from spacy_ru_personcoref.text.analysis import analyze_text


def get_name_texts(doc):
    return [mention.text for mention in doc._.person_mentions]


def test_defined_term_is_not_person(nlp_names):
    text = (
        "ООО «Луч» в лице Зуева Олега Ильича сдаёт в прокат катер (далее – Ладья).\n"
        "Ладья передаётся исправной. Прокатчик осматривает Ладью при возврате. Ремонт Ладьи оплачивает Прокатчик."
    )
    assert get_name_texts(nlp_names(text)) == ["Зуева Олега Ильича"]


def test_undeclined_capitals_are_not_person(nlp_names):
    text = "Сведения поступают в ЕАС ОЛИМ. Доступ к ЕАС ОЛИМ даёт администратор. ЕАС ОЛИМ формирует выписку.\n" * 10
    assert get_name_texts(nlp_names(text)) == []


def test_doubtful_occurrence_does_not_spread(nlp_names):
    text = "Поставщик отгружает Товар со склада. Цена Товара указана в счёте.\n" * 30 + "Принял: Товар А.А."
    assert set(get_name_texts(nlp_names(text))) <= {"Товар А.А."}


def test_surname_of_full_name_is_found_alone(nlp_names):
    text = "Матч судил Игорь Чайник. После игры Чайник ответил на вопросы. Тренеры остались недовольны Чайником."
    assert get_name_texts(nlp_names(text)) == ["Игорь Чайник", "Чайник", "Чайником"]


def test_model_without_last_columns_ignores_them():
    weights = load_bundled_model(TOKEN_CLASSIFIER_MODEL)
    truncated, zeroed = dict(weights), dict(weights)
    for name in ("local_w0", "document_w0"):
        truncated[name], zeroed[name] = weights[name][:-20], weights[name].copy()
        zeroed[name][-20:] = 0
    tokens = analyze_text("Анна Белова уехала в Тулу.")
    actual, expected = (classify_tokens(tokens, *find_candidates(tokens), model) for model in (truncated, zeroed))
    assert list(actual) == [0, 1]
    assert list(actual.values()) == [pytest.approx(prediction, abs=1e-4) for prediction in expected.values()]
