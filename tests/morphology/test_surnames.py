import pytest

from spacy_ru_personcoref.morphology.surnames import (
    get_feminine_family_key,
    get_feminine_form,
    get_masculine_family_key,
    get_masculine_forms,
    has_stressed_ending,
    has_surname_suffix,
    is_masculine_only_surname,
)

SURNAME_PAIRS = [
    ("иванов", "иванова"),
    ("пушкин", "пушкина"),
    ("вишневский", "вишневская"),
    ("трубецкой", "трубецкая"),
    ("толстой", "толстая"),
    ("белый", "белая"),
]


@pytest.mark.parametrize(("masculine_form", "feminine_form"), SURNAME_PAIRS)
def test_gender_forms_convert_both_ways(masculine_form, feminine_form):
    assert get_feminine_form(masculine_form) == feminine_form
    assert masculine_form in get_masculine_forms(feminine_form)


@pytest.mark.parametrize("surname", ["шевченко", "шмидт", "черных", "цой", "окуджава"])
def test_unisex_surname_has_one_form(surname):
    assert get_feminine_form(surname) == surname
    assert get_masculine_forms(surname) == []


@pytest.mark.parametrize(
    ("surname", "masculine_key", "feminine_key"),
    [
        ("иванов", "иванов", "иванова"),
        ("иванова", "иванов", "иванова"),
        ("трубецкой", "трубецкий", "трубецкая"),
        ("трубецкая", "трубецкий", "трубецкая"),
        ("толстой", "толстой", "толстая"),
        ("толстая", "толстая", "толстая"),
        ("шевченко", "шевченко", "шевченко"),
    ],
)
def test_family_keys_match_stored_spellings(surname, masculine_key, feminine_key):
    assert (get_masculine_family_key(surname), get_feminine_family_key(surname)) == (masculine_key, feminine_key)


@pytest.mark.parametrize(("surname", "expected"), [("zueva", "zuev"), ("zuev", "zuev"), ("pushkina", "pushkin")])
def test_masculine_family_key_accepts_romanized_surname(surname, expected):
    assert get_masculine_family_key(surname) == expected


def test_feminine_family_key_normalizes_each_component():
    assert get_feminine_family_key("Соловьёв-Седой") == "соловьева-седая"


@pytest.mark.parametrize(
    ("surname", "expected"), [("иванов", True), ("вишневский", True), ("мартин", False), ("цой", False)]
)
def test_masculine_only_surname(surname, expected):
    assert is_masculine_only_surname(surname) is expected


@pytest.mark.parametrize(("stem", "expected"), [("морск", True), ("русск", False)])
def test_stressed_ending(stem, expected):
    assert has_stressed_ending(stem) is expected


@pytest.mark.parametrize(
    ("lemma", "expected"), [("зуева", True), ("петренко", True), ("думбадзе", True), ("смит", False), ("лев", False)]
)
def test_surname_suffix(lemma, expected):
    assert has_surname_suffix(lemma) is expected
