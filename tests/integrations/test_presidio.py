"""The recognizer inside Presidio's real AnalyzerEngine."""

import pytest
import spacy

from spacy_ru_personcoref.errors import PersonCorefError

pytestmark = pytest.mark.presidio

TEXT = (
    "Заявитель Игорь Кравцов, дата рождения 12.03.1985, паспорт 4509 123456, СНИЛС 112-233-445 95. "
    "Адрес: г. Тверь, ул. Мира, д. 5, кв. 12. Кравцову звонить по телефону +7 912 345-67-89 или писать на ik@mail.ru."
)


@pytest.fixture(scope="module")
def adapter():
    from spacy_ru_personcoref.integrations import presidio

    return presidio


@pytest.fixture(scope="module")
def engine(adapter):
    return adapter.create_analyzer_engine()


def find_entities(engine, text, **options):
    results = sorted(engine.analyze(text, "ru", **options), key=lambda result: result.start)
    assert all(0 < result.score <= 1 for result in results)
    return [(result.entity_type, text[result.start : result.end]) for result in results]


def test_engine_returns_presidio_entity_types(engine):
    assert find_entities(engine, TEXT) == [
        ("PERSON", "Игорь Кравцов"),
        ("DATE_TIME", "12.03.1985"),
        ("RU_PASSPORT", "4509 123456"),
        ("RU_SNILS", "112-233-445 95"),
        ("LOCATION", "г. Тверь, ул. Мира, д. 5, кв. 12"),
        ("PERSON", "Кравцову"),
        ("PHONE_NUMBER", "+7 912 345-67-89"),
        ("EMAIL_ADDRESS", "ik@mail.ru"),
    ]
    assert find_entities(engine, "") == []


def test_engine_options_apply(engine):
    options = {"entities": ["RU_PASSPORT", "RU_SNILS"], "allow_list": ["4509 123456"], "return_decision_process": True}
    assert find_entities(engine, TEXT, **options) == [("RU_SNILS", "112-233-445 95")]


def test_offsets_refer_to_text_with_escapes(engine):
    assert find_entities(engine, "😀 &laquo;Привет&raquo;,\r\n  Анна Белова") == [("PERSON", "Анна Белова")]


def test_recognizer_works_beside_other_recognizers(adapter):
    from presidio_analyzer import PatternRecognizer

    engine = adapter.create_analyzer_engine()
    engine.registry.add_recognizer(PatternRecognizer("TITLE", supported_language="ru", deny_list=["Заявитель"]))
    assert find_entities(engine, TEXT)[:2] == [("TITLE", "Заявитель"), ("PERSON", "Игорь Кравцов")]


def test_settings_of_given_pipeline_apply(adapter):
    nlp = spacy.blank("ru")
    nlp.add_pipe("person_mentions", config={"stop_words": ["Анна Белова"]})
    text = "Анна Белова позвонила Игорю Кравцову."
    assert find_entities(adapter.create_analyzer_engine(nlp), text) == [("PERSON", "Игорю Кравцову")]


def test_supported_entities_limit_results(adapter):
    recognizer = adapter.PersonCorefRecognizer(supported_entities=["PHONE_NUMBER"])
    assert [result.entity_type for result in recognizer.analyze(TEXT, ["PERSON", "PHONE_NUMBER"])] == ["PHONE_NUMBER"]
    with pytest.raises(PersonCorefError, match="'PHONE' in supported_entities"):
        adapter.PersonCorefRecognizer(supported_entities=["PHONE"])
