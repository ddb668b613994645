import pytest
from annotated_cases import parse_case_markup

from spacy_ru_personcoref.relations.values import adjust_phrase, format_organization
from spacy_ru_personcoref.syntax.title_phrases import find_phrase_head
from spacy_ru_personcoref.text.tokenizer import tokenize_text


def parse_phrase(markup):
    text, ((offsets,),) = parse_case_markup(markup)
    tokens = tokenize_text(text)
    span = tokens.get_token_range(*offsets)
    return tokens, span, find_phrase_head(tokens, span)


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("ректор [Высшей школы экономики]", "Высшая школа экономики"),
        ("служил в [Счётной палате РФ]", "Счётная палата РФ"),
        ("глава [Роскомнадзора]", "Роскомнадзор"),
        ("лидер «[Единой России]»", "Единая Россия"),
        ("редактор «[Известий]»", "Известия"),
        ("редактор газеты «[Ведомости]»", "Ведомости"),
        ("глава [МИД РФ]", "МИД РФ"),
        ("тренер [сборной Франции]", "сборная Франции"),
        ("депутат [Тверской городской думы]", "Тверская городская дума"),
        ("депутат [Тверской городской Думы]", "Тверская городская Дума"),
        ("член [приёмной комиссии МГУ]", "приёмная комиссия МГУ"),
        ("возглавил [Санкт-Петербургское отделение]", "Санкт-Петербургское отделение"),
    ],
)
def test_organization_is_put_in_nominative(markup, expected):
    assert format_organization(*parse_phrase(markup)) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("[министр энергетики и] Сомов", "министр энергетики"),
        ("[глава клуба «Красная] звезда» ушёл", "глава клуба «Красная звезда»"),
        ("[совет при государственном] агентстве заседал", "совет при государственном агентстве"),
        ("[министр культуры] Тульской области ушёл", "министр культуры Тульской области"),
    ],
)
def test_phrase_is_completed_or_trimmed(markup, expected):
    tokens, span, head = parse_phrase(markup)
    adjusted = adjust_phrase(tokens, span, head, len(tokens))
    assert tokens.join_forms(adjusted.start, adjusted.stop) == expected
