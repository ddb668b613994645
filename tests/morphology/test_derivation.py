import pytest

from spacy_ru_personcoref.morphology.derivation import (
    NOUN,
    POSSESSIVE,
    RELATIONAL,
    Derivation,
    derive_patronymic,
    derive_word,
    find_source_names,
)
from spacy_ru_personcoref.types import FEMALE, FIRST, LAST, MALE

DERIVED_WORDS = [
    ("маша", FIRST, Derivation(POSSESSIVE, "а"), "машина"),
    ("иван", FIRST, Derivation(POSSESSIVE, "у"), "иванову"),
    ("павел", FIRST, Derivation(POSSESSIVE, "о"), "павлово"),
    ("петр", FIRST, Derivation(RELATIONAL, "ий"), "петровский"),
    ("пушкин", LAST, Derivation(RELATIONAL, "ая"), "пушкинская"),
    ("гоголь", LAST, Derivation(RELATIONAL, "ого"), "гоголевского"),
    ("ельцин", LAST, Derivation(NOUN, "изм"), "ельцинизм"),
]


@pytest.mark.parametrize(("name", "part", "derivation", "word"), DERIVED_WORDS)
def test_word_is_derived_from_name(name, part, derivation, word):
    assert derive_word(name, part, derivation) == word


@pytest.mark.parametrize(("name", "part", "derivation", "word"), DERIVED_WORDS)
def test_source_name_is_recovered(name, part, derivation, word):
    assert (name, part, derivation) in find_source_names(word)


def test_underived_word_has_no_source():
    assert list(find_source_names("стол")) == []


@pytest.mark.parametrize(
    ("father_name", "male_form", "female_form"),
    [
        ("Иван", "Иванович", "Ивановна"),
        ("Пётр", "Петрович", "Петровна"),
        ("Лев", "Львович", "Львовна"),
        ("Сергей", "Сергеевич", "Сергеевна"),
        ("Игорь", "Игоревич", "Игоревна"),
        ("Юрий", "Юрьевич", "Юрьевна"),
        ("Дмитрий", "Дмитриевич", "Дмитриевна"),
        ("Леонтий", "Леонтьевич", "Леонтьевна"),
        ("Михаил", "Михайлович", "Михайловна"),
        ("Яков", "Яковлевич", "Яковлевна"),
        ("Илья", "Ильич", "Ильинична"),
        ("Никита", "Никитич", "Никитична"),
        ("Кузьма", "Кузьмич", "Кузьминична"),
    ],
)
def test_patronymic_is_derived_from_first_name(father_name, male_form, female_form):
    assert (derive_patronymic(father_name, MALE), derive_patronymic(father_name, FEMALE)) == (male_form, female_form)
