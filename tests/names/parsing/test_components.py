import pytest

from spacy_ru_personcoref.names.parsing.components import ComponentClass, classify_word, normalize_initial


@pytest.mark.parametrize(
    ("form", "expected_class"),
    [
        ("Ивану", ComponentClass.FIRST_NAME),
        ("Петровной", ComponentClass.PATRONYMIC),
        ("Ким", ComponentClass.ASIAN_SURNAME),
        ("Грозного", ComponentClass.EPITHET),
    ],
)
def test_word_has_lexicon_class(form, expected_class):
    assert expected_class in classify_word(form).classes


def test_ordinal_becomes_roman_numeral():
    component = classify_word("Второго")
    assert (component.classes, component.form) == (ComponentClass.NUMERAL, "II")


@pytest.mark.parametrize(
    ("form", "expected"), [("Буша-младшего", ("Буша", "младший")), ("Рафик-оглы", ("Рафик", "-оглы"))]
)
def test_hyphenated_suffix_is_split_off(form, expected):
    component = classify_word(form)
    assert (component.form, component.suffix) == expected


def test_latin_initial_takes_script_of_name():
    assert normalize_initial("\N{LATIN CAPITAL LETTER A}", "Сомов") == "\N{CYRILLIC CAPITAL LETTER A}"
    assert normalize_initial("\N{LATIN CAPITAL LETTER A}", "Smith") == "\N{LATIN CAPITAL LETTER A}"
