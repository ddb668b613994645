import pytest

from spacy_ru_personcoref.names.lexicon.ukrainian import get_russian_first_name, get_russian_surname


@pytest.mark.parametrize(
    ("lemma", "expected"),
    [("олексій", "алексей"), ("володымыр", "владимир"), ("ірина", "ирина"), ("дар'я", "дарья"), ("павел", "павел")],
)
def test_first_name_is_converted(lemma, expected):
    assert get_russian_first_name(lemma) == expected


@pytest.mark.parametrize(
    ("lemma", "expected"),
    [("ковальська", "ковальская"), ("зеленський", "зеленский"), ("білоус", "белоус"), ("ильин", "ильин")],
)
def test_surname_is_converted(lemma, expected):
    assert get_russian_surname(lemma) == expected


def test_surname_with_many_vowels_is_converted_by_letter():
    assert get_russian_surname("кі" * 20) == "ки" * 20
