import pytest

from spacy_ru_personcoref.syntax.government import get_object_case, load_preposition_cases
from spacy_ru_personcoref.text.lexemes import ACC, DAT, GEN, INS, LOC, get_lexeme


@pytest.mark.parametrize(
    ("preposition", "expected"), [("у", GEN), ("к", DAT), ("про", ACC), ("с", INS), ("над", INS), ("о", LOC)]
)
def test_most_probable_prepositional_case_is_first(preposition, expected):
    assert load_preposition_cases()[preposition][0] == expected


@pytest.mark.parametrize(("norm", "expected"), [("боялся", GEN), ("помогла", DAT), ("гордится", INS), ("видел", None)])
def test_verb_governs_object_case(norm, expected):
    assert get_object_case(get_lexeme(norm)) == expected
