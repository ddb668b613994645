import pytest

from spacy_ru_personcoref.names.lexicon.lookup import (
    FEMALE_FIRST_NAME_COLUMN,
    MALE_FIRST_NAME_COLUMN,
    PATRONYMIC_COLUMN,
    SURNAME_COLUMN,
    get_entity_type_ratios,
    get_lexicon_probability,
    get_lexicon_row,
    is_first_name,
)


@pytest.mark.parametrize(
    ("lemma", "column"),
    [
        ("сергей", MALE_FIRST_NAME_COLUMN),
        ("ольга", FEMALE_FIRST_NAME_COLUMN),
        ("кузнецов", SURNAME_COLUMN),
        ("сергеевич", PATRONYMIC_COLUMN),
    ],
)
def test_name_is_most_probable_in_expected_column(lemma, column):
    assert 1e-4 < get_lexicon_probability(lemma, column) == max(get_lexicon_row(lemma)) < 1


def test_absent_word_has_zero_probabilities():
    assert get_lexicon_row("ъыъыъ") == (0.0, 0.0, 0.0, 0.0)
    assert get_entity_type_ratios("ъыъыъ") == bytes(3)


def test_first_name_requires_folded_nominative():
    assert list(filter(is_first_name, ["ольга", "сергей", "Ольга", "ольгой", "кузнецов"])) == ["ольга", "сергей"]


@pytest.mark.parametrize(
    ("norm", "expected"), [("кузнецова", "person"), ("москве", "location"), ("оон", "organization")]
)
def test_entity_type_ratios_identify_dominant_type(norm, expected):
    _, entity_type = max(zip(get_entity_type_ratios(norm), ("person", "location", "organization"), strict=True))
    assert entity_type == expected
