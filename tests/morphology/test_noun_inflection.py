import pytest

from spacy_ru_personcoref.morphology.noun_inflection import inflect_to_nominative
from spacy_ru_personcoref.text.lexemes import DAT, GEN, INS


@pytest.mark.parametrize(
    ("norm", "case", "expected"),
    [
        ("министра", GEN, "министр"),
        ("актрисой", INS, "актриса"),
        ("главному", DAT, "главный"),
        ("инженеру-химику", DAT, "инженер-химик"),
        ("экс-министра", GEN, "экс-министр"),
        ("министру", GEN, "министру"),
    ],
)
def test_word_is_inflected_from_given_case(norm, case, expected):
    assert inflect_to_nominative(norm, case) == expected
