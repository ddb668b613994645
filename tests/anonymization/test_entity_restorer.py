"""Tests of restoring the surrogates of phones, dates, documents and addresses that a new text has reformatted."""

import re
from datetime import date

import pytest

from spacy_ru_personcoref import anonymize, deanonymize
from spacy_ru_personcoref.anonymization.entity_table import make_value_id
from spacy_ru_personcoref.anonymization.key import AnonymizationKey
from spacy_ru_personcoref.anonymization.labels import normalize_value
from spacy_ru_personcoref.anonymization.recognizers.birth_date import MONTHS

ADDRESS = "170100, г. Тверь, ул. Лесная, д. 5, кв. 12"
SOURCE = f"Телефон: +7 916 123-45-67. Дата рождения: 12.03.1985. Паспорт 4506 123456. Адрес: {ADDRESS}"


@pytest.fixture(scope="module")
def result(nlp_names):
    return anonymize(nlp_names(SOURCE), "fake", seed=0)


def get_surrogate(result, label):
    return next(replacement.text for replacement in result.replacements if replacement.label == label)


@pytest.mark.parametrize("template", ["+7{}{}{}{}", "8 ({}) {}-{}-{}", "({}) {} {} {}", "+7\xa0{}\xa0{}‑{}‑{}"])
def test_reformatted_phone_is_restored(result, template):
    _, *groups = re.findall(r"\d+", get_surrogate(result, "PHONE"))
    assert deanonymize(f"Звоните: {template.format(*groups)}.", result.key) == "Звоните: +7 916 123-45-67."


def test_date_is_restored_in_new_format(result):
    fake = date.strptime(get_surrogate(result, "DATE_OF_BIRTH"), "%d.%m.%Y")
    answer = f"Родился {fake.day} {MONTHS[fake.month - 1]} {fake.year} года ({fake}), а не в {fake.year} году."
    assert deanonymize(answer, result.key) == f"Родился 12 марта 1985 года (1985-03-12), а не в {fake.year} году."


def test_series_and_number_are_restored(result):
    series, number = get_surrogate(result, "PASSPORT").split()
    assert deanonymize(f"Серия {series}, номер {number}.", result.key) == "Серия 4506 номер 123456."


@pytest.mark.parametrize(
    ("spelling", "expected"),
    [
        ("улица Мира, дом 8", "ул. Лесная, д. 5"),
        ("г.Омск, ул.Мира, д.8, кв.3", "г. Тверь, ул. Лесная, д. 5, кв. 12"),
        ("д. 8, кв. 3", "д. 8, кв. 3"),
    ],
)
def test_shortened_address_is_restored(spelling, expected):
    key, surrogate = AnonymizationKey(), "644000, г. Омск, ул. Мира, д. 8, кв. 3"
    key.entities.surrogates[surrogate] = ADDRESS
    key.entities.surrogate_owners[make_value_id("ADDRESS", normalize_value("ADDRESS", surrogate))] = "ADDRESS:real"
    assert deanonymize(f"Приходите: {spelling}.", key.to_dict()) == f"Приходите: {expected}."
