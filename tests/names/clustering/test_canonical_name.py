"""The canonical name of a chain."""

import pytest

from spacy_ru_personcoref.names.clustering.canonical_name import build_canonical_name
from spacy_ru_personcoref.types import Name


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ([Name("А", "Белова"), Name("Анна", None, "Сергеевна")], Name("Анна", "Белова", "Сергеевна")),
        ([Name("Петя"), Name("Петя"), Name("Петр"), Name("Пётр")], Name("Пётр")),
        ([Name("Виктор", "Миронович"), Name(patronymic="Мироныч")], Name("Виктор", None, "Мироныч")),
    ],
    ids=["complementary_parts", "formal_spelling", "misparsed_patronymic"],
)
def test_best_value_of_each_field_is_selected(names, expected):
    assert build_canonical_name(names) == expected


@pytest.mark.parametrize(
    ("frequent", "rare", "expected"),
    [
        (Name(None, "Зорин"), Name("Матвей", "Зорин"), Name("Матвей", "Зорин")),
        (Name(None, "Зорин"), Name("Г", "Зорин"), Name(None, "Зорин")),
        (Name("Матвей"), Name("Матвей", None, "Ильич"), Name("Матвей")),
        (Name("Петя"), Name("Пётр", "Зорин"), Name("Петя")),
    ],
    ids=["added_first_name", "honorific_initial", "single_patronymic", "unsupported_name"],
)
def test_rare_name_needs_support_from_frequent_name(frequent, rare, expected):
    assert build_canonical_name([frequent] * 100 + [rare]) == expected
