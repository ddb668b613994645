import pytest

from spacy_ru_personcoref.names.matching.comparison import (
    MatchLevel,
    NameComparison,
    are_names_conflicting,
    compare_names,
)
from spacy_ru_personcoref.names.matching.normalized_name import normalize_name
from spacy_ru_personcoref.types import Name


def compare_symmetrically(left, right):
    """Return the comparison of two names, after checking that their order does not matter."""
    comparison = compare_names(normalize_name(left), normalize_name(right))
    assert compare_names(normalize_name(right), normalize_name(left)) == comparison
    return comparison


def test_comparison_reports_each_component():
    left = Name("Аня", "Белова", "С", gender="female")
    right = Name("Анна", "Белова", "Сергеевна", "Белка", "female")
    comparison = compare_symmetrically(left, right)
    assert comparison == NameComparison(
        first=MatchLevel.VARIANT,
        last=MatchLevel.SAME,
        patronymic=MatchLevel.INITIAL,
        nickname=MatchLevel.MISSING,
        gender=MatchLevel.SAME,
        numeral=MatchLevel.MISSING,
    )
    assert not comparison.has_conflict


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("Пётр", "Петр", MatchLevel.SAME),
        ("Анна", "Анна Мария", MatchLevel.PART),
        ("Саша", "Александр", MatchLevel.VARIANT),
        ("Anna", "Анна", MatchLevel.VARIANT),
        ("А", "Анна", MatchLevel.INITIAL),
        ("А", "А", MatchLevel.INITIAL),
        ("А", "Саша", MatchLevel.INITIAL),
        (None, "Анна", MatchLevel.MISSING),
        ("Б", "Анна", MatchLevel.CONFLICT),
        ("Марина", "Мария", MatchLevel.CONFLICT),
    ],
)
def test_first_name_match_level(left, right, expected):
    assert compare_symmetrically(Name(left), Name(right)).first is expected


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("Белова", "Белов", MatchLevel.SAME),
        ("де Голль", "Голль", MatchLevel.SAME),
        ("Петров-Водкин", "Водкин", MatchLevel.PART),
        ("Кузнецов", "Кузнцеов", MatchLevel.VARIANT),
        ("Gromov", "Громов", MatchLevel.VARIANT),
        ("Петров", "Ветров", MatchLevel.CONFLICT),
        ("Белов", "Бедов", MatchLevel.CONFLICT),
    ],
)
def test_surname_match_level(left, right, expected):
    assert compare_symmetrically(Name(lastname=left), Name(lastname=right)).last is expected


def test_colloquial_patronymic_equals_full_form():
    assert compare_symmetrically(Name(patronymic="Иваныч"), Name(patronymic="Иванович")).patronymic is MatchLevel.SAME


@pytest.mark.parametrize(("nickname", "expected"), [("кабан", MatchLevel.SAME), ("Лис", MatchLevel.MISSING)])
def test_nicknames_never_conflict(nickname, expected):
    assert compare_symmetrically(Name(nickname="Кабан"), Name(nickname=nickname)).nickname is expected


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (Name("Пётр", numeral="I"), MatchLevel.SAME),
        (Name("Пётр"), MatchLevel.MISSING),
        (Name("Пётр", "Романов"), MatchLevel.MISSING),
        (Name("Пётр", numeral="III"), MatchLevel.CONFLICT),
        (Name("Пётр", "Иванов"), MatchLevel.CONFLICT),
    ],
)
def test_regnal_name_allows_only_dynasty_surname(other, expected):
    assert compare_symmetrically(Name("Пётр", numeral="I"), other).numeral is expected


def test_gender_alone_can_conflict():
    male, female = Name(lastname="Белов", gender="male"), Name(lastname="Белова", gender="female")
    assert compare_symmetrically(male, female).has_conflict
    assert are_names_conflicting(normalize_name(male), normalize_name(female))
    assert not are_names_conflicting(normalize_name(male), normalize_name(Name(lastname="Белов")))
