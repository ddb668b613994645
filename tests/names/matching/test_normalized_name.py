import pytest

from spacy_ru_personcoref.names.matching.normalized_name import (
    NormalizedName,
    get_name_rank,
    is_identifying_name,
    is_latin_name,
    normalize_name,
    normalize_name_across_documents,
)
from spacy_ru_personcoref.types import Name


def test_normalization_folds_words_and_strips_suffixes():
    name = Name("Алёна", "Белова", "Сергеевна", gender="female")
    assert normalize_name(name) == NormalizedName(("алена",), ("белов",), ("серге",), None, "female", None)


@pytest.mark.parametrize(
    ("surname", "expected"),
    [("де Голль", ("голль",)), ("аль-Хадж", ("хадж",)), ("Петрова-Водкина", ("петров", "водкин")), ("Де", ("де",))],
)
def test_surname_is_split_without_particles(surname, expected):
    assert normalize_name(Name(lastname=surname)).last == expected


@pytest.mark.parametrize(
    ("name", "expected_first", "expected_last"),
    [
        (Name(patronymic="Чапутович"), (), ("чапутович",)),
        (Name(nickname="Кабан"), (), ("кабан",)),
        (Name("Борис Джонсон"), ("борис",), ("джонсон",)),
        (Name("Иоанн Павел", numeral="II"), ("иоанн", "павел"), ()),
    ],
)
def test_cross_document_form_fills_missing_surname(name, expected_first, expected_last):
    normalized = normalize_name_across_documents(name)
    assert (normalized.first, normalized.last) == (expected_first, expected_last)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (Name("Анна", "Белова"), True),
        (Name("Елизавета", numeral="II"), True),
        (Name("А", "Белова"), False),
        (Name("Анна", patronymic="Сергеевна"), False),
    ],
)
def test_full_name_needs_first_name_and_surname_or_numeral(name, expected):
    assert is_identifying_name(normalize_name_across_documents(name)) is expected


def test_rank_increases_with_completeness_and_formality():
    names = [
        Name("Анна"),
        Name(lastname="Белова"),
        Name("А", "Белова"),
        Name("Аня", "Белова"),
        Name("Анна", "Белова"),
        Name("Анна", "Белова", "Сергеевна"),
    ]
    ranks = [get_name_rank(normalize_name_across_documents(name)) for name in names]
    assert ranks == sorted(set(ranks))


def test_script_is_taken_from_surname_then_first_name():
    names = [Name("Анна", "Belova"), Name("Anna", "Белова"), Name("Anna")]
    assert [is_latin_name(normalize_name_across_documents(name)) for name in names] == [True, False, True]
