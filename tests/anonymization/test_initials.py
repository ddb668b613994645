"""Tests that initials are masked together with a surname that was found without them."""

import pytest

from spacy_ru_personcoref import anonymize, deanonymize

NAMES_WITH_INITIALS = [
    ("Открылся театр имени {} в центре.", "В. Маяковского"),
    ("Это ГМИИ им. {} в Москве.", "А.С. Пушкина"),
    ("Это ГМИИ им. {} в Москве.", "А. С. Пушкина"),
    ("Это академия имени {} в Монине.", "Ю.А.Гагарина"),
    ("Это академия имени {} в Монине.", "Гагарина Ю.А."),
    ("Завод им. {} закрыт.", "М.Горького"),
    ("Библиотека имени {} закрыта.", "В.В Маяковского"),
    ("Открылся театр имени {} в центре.", "Вл. Маяковского"),
    ("Это театр им. {} в Москве.", "Евг. Вахтангова"),
    ("Это улица имени {} в Калуге.", "Конст. Циолковского"),
]


@pytest.mark.parametrize(("template", "name"), NAMES_WITH_INITIALS)
def test_initials_share_label_with_surname(nlp_names, template, name):
    assert anonymize(nlp_names(template.format(name))).text == template.format("[ЛИЦО 1]")


@pytest.mark.parametrize("name", ["В. Маяковского", "А.С. Пушкина", "Ю.А.Гагарина"])
def test_surrogate_initials_differ_and_are_restored(nlp_names, name):
    text = f"Открылся театр имени {name} в центре."
    result = anonymize(nlp_names(text), "fake", seed=0)
    (replacement,) = result.replacements
    *initials, _ = name.split(".")
    *surrogate_initials, _ = replacement.text.split(".")
    assert replacement.original == name
    assert all(surrogate != initial for surrogate, initial in zip(surrogate_initials, initials, strict=True))
    assert deanonymize(f"Итак. {result.text}", result.key) == f"Итак. {text}"


def test_initials_of_key_surname_are_masked(nlp_names):
    key = anonymize(nlp_names("Пришёл Олег Чайник.")).key
    assert anonymize(nlp_names("Это завод имени О. Чайника."), key=key).text == "Это завод имени [ЛИЦО 1]."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Это улица Пушкина, д. 5.", "Это улица [ЛИЦО 1], д. 5."),
        ("Он жил в г. Пушкина не читал.", "Он жил в г. [ЛИЦО 1] не читал."),
        ("Укажите Ф.И.О. Маяковского.", "Укажите Ф.И.О. [ЛИЦО 1]."),
    ],
)
def test_abbreviation_near_surname_is_unchanged(nlp_names, text, expected):
    assert anonymize(nlp_names(text), entities=["PERSON"]).text == expected


def test_initial_is_not_attached_across_line_break(nlp_names):
    result = anonymize(nlp_names("Это корпус Б.\nМаяковского там нет."))
    assert result.replacements[-1].original == "Маяковского"
