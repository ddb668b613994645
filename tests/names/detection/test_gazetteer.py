import pytest

from spacy_ru_personcoref.names.detection.gazetteer import Gazetteer
from spacy_ru_personcoref.text.tokenizer import tokenize_text


@pytest.mark.parametrize(
    ("phrases", "text", "expected"),
    [
        pytest.param(["Анна Белова"], "Мы ждали Анну Белову.", ["Анну Белову"], id="inflected"),
        pytest.param(["Зорунцев"], "Письмо Зорунцеву, от Зорунцева.", ["Зорунцеву", "Зорунцева"], id="unknown_word"),
        pytest.param(["Пётр"], "Звонил ПЕТР.", ["ПЕТР"], id="folded"),
        pytest.param(["Роман"], "Роман прочёл роман.", ["Роман"], id="capitalized_phrase"),
        pytest.param(["роман"], "Роман прочёл роман.", ["Роман", "роман"], id="lowercase_phrase"),
        pytest.param(["Анна Белова", "Анна", "Белова"], "Анна Белова", ["Анна", "Анна Белова", "Белова"], id="overlap"),
        pytest.param(["Анна Белова", "Анна Котова"], "Анна Котова и Анна Зуева", ["Анна Котова"], id="common_prefix"),
        pytest.param(["Анна Белова"], "Пришла Анна", [], id="text_ends_inside_phrase"),
        pytest.param(["", " "], "Пришла Анна.", [], id="blank_phrases"),
        pytest.param(["Анна"], "", [], id="empty_text"),
    ],
)
def test_gazetteer_returns_matches_in_text_order(phrases, text, expected):
    tokens = tokenize_text(text)
    assert [text[slice(*tokens.get_char_offsets(span))] for span in Gazetteer(phrases).find_matches(tokens)] == expected
