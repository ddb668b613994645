import pytest

from spacy_ru_personcoref.names.matching.comparison import MatchLevel
from spacy_ru_personcoref.names.matching.normalized_name import normalize_name_across_documents
from spacy_ru_personcoref.names.matching.similarity import (
    NameSimilarity,
    are_names_compatible,
    compute_name_similarity,
    is_inflected_form_of,
)
from spacy_ru_personcoref.types import Name

SAME, VARIANT, MISSING, CONFLICT = MatchLevel.SAME, MatchLevel.VARIANT, MatchLevel.MISSING, MatchLevel.CONFLICT


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        (Name("Аня", "Белова"), Name("Анна", "Белова"), NameSimilarity(VARIANT, SAME, MISSING)),
        (Name("Саша", "Гор", gender="male"), Name("Саша", "Гор", gender="female"), NameSimilarity(SAME, SAME, MISSING)),
        (
            Name("Anna", "Belova"),
            Name("Анна", "Белова"),
            NameSimilarity(VARIANT, VARIANT, MISSING, is_transliterated=True),
        ),
        (Name("Асия", "Биби"), Name("Биби", "Асия"), NameSimilarity(MISSING, MISSING, MISSING, is_reordered=True)),
        (Name("Тереза", "Мэй"), Name("Тереза", "Мэем"), NameSimilarity(SAME, CONFLICT, MISSING, is_case_variant=True)),
        (Name("Бенедикт", "Камбер"), Name("Бенедикт", "Камбербэтч"), NameSimilarity(SAME, CONFLICT, MISSING)),
    ],
)
def test_similar_names_report_match_type(left, right, expected):
    assert (
        compute_name_similarity(normalize_name_across_documents(left), normalize_name_across_documents(right))
        == expected
    )
    assert (
        compute_name_similarity(normalize_name_across_documents(right), normalize_name_across_documents(left))
        == expected
    )


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (Name("Иван", "Лосев", "Петрович"), Name("Иван", "Лосев", "Иванович")),
        (Name("Пётр", numeral="I"), Name("Пётр", numeral="III")),
        (Name("Олег", "Мороз"), Name("Олег", "Морозов")),
        (Name("Марина", "Белова"), Name("Карина", "Белова")),
        (Name("Anna", "Belova"), Name("Инна", "Белова")),
        (Name("Oleg", "Zaev"), Name("Олег", "Зуев")),
    ],
)
def test_distinct_names_have_no_similarity(left, right):
    assert (
        compute_name_similarity(normalize_name_across_documents(left), normalize_name_across_documents(right)) is None
    )
    assert (
        compute_name_similarity(normalize_name_across_documents(right), normalize_name_across_documents(left)) is None
    )


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (Name(lastname="Зуев"), True),
        (Name("Oleg", "Zuev"), True),
        (Name("Oleg", "Zaev"), False),
        (Name("Иван", "Зуев"), False),
        (Name(lastname="Зуева", gender="female"), False),
    ],
)
def test_compatibility_requires_no_conflict(other, expected):
    assert are_names_compatible(Name("Олег", "Зуев", gender="male"), other) is expected


@pytest.mark.parametrize(
    ("text", "expected"), [("Евгения Медведева", True), ("Медведеву", True), ("Евгению Медведева", False)]
)
def test_inflected_form_needs_all_words_in_one_case(text, expected):
    assert is_inflected_form_of(text, Name("Евгений", "Медведев", gender="male")) is expected
