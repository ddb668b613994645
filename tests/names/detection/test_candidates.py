import pytest

from spacy_ru_personcoref.names.detection.candidates import find_candidates
from spacy_ru_personcoref.text.tokenizer import tokenize_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Заказ получит григорий Лапшин.", ["григорий"]),
        ("Заказ получит Лапшин утром.", []),
        ("zvonil sergey voronin", ["sergey", "voronin"]),
        ("пиши на sergey.voronin@example.com", []),
    ],
)
def test_lowercase_candidates(text, expected):
    tokens = tokenize_text(text)
    candidates, lowercase_candidates = find_candidates(tokens)
    assert [tokens.forms[index] for index in candidates if index in lowercase_candidates] == expected
