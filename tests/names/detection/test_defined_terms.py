import pytest

from spacy_ru_personcoref.names.detection.defined_terms import find_defined_terms
from spacy_ru_personcoref.text.tokenizer import tokenize_text


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Склад (далее – Объект) сдан.", ["Объект"]),
        ("Реестр (далее по тексту - АИС РП) создан.", ["АИС", "РП"]),
        ("ООО «Луч», именуемое в дальнейшем «Агент», платит.", ["Агент"]),
        ("Зуев, именуемый далее Даритель, дарит дом.", ["Даритель"]),
        ("Далее Олег пошёл пешком.", []),
        ("В дальнейшем Анна жила одна, и так далее", []),
    ],
)
def test_definition_clause_introduces_term(text, terms):
    tokens = tokenize_text(text)
    assert [tokens.forms[index] for index in sorted(find_defined_terms(tokens))] == terms
