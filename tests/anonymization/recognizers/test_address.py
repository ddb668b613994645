"""The address recognizer: its spans, canonical values and surrogates."""

import re
from random import Random

import pytest
from annotated_cases import parse_case_markup, read_case_parameters
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ru_personcoref.anonymization.recognizers.address import AddressRecognizer
from spacy_ru_personcoref.anonymization.recognizers.address.windows import find_windows

RECOGNIZER = AddressRecognizer()
# Each row has the spellings of one address. No two rows are one address.
SPELLINGS = [
    [
        "г. Тула, ул. Садовая, д. 7, кв. 15",
        "300041, Россия, Тульская обл., город Тула, улица Садовая, дом № 7, квартира 15",
        "Тула, Садовая ул., 7-15",
        "Г.ТУЛА,УЛ.САДОВАЯ,Д.7,КВ.15",
        "тула садовая 7 кв 15",
        "ул. Садовая, д. 7, подъезд 2, кв. 15,\nТула",
        "квартире 15 дома 7 по улице Садовой в Туле",
        "Тула, улица Садовая дом семь квартира пятнадцать",
        "g. Tula, ul. Sadovaya, d. 7, kv. 15",
    ],
    ["г. Тула, ул. Садовая, д. 7, кв. 16"],
    ["г. Тула, ул. Садовая, д. 71, кв. 5"],
    ["г. Тула, ул. Садовая, д. 15, кв. 7"],
    ["г. Тула, ул. Садовая, д. 7/15"],
    ["г. Тула, ул. Садовая, д. 7, корп. 15", "Тула, Садовая 7к15"],
    ["г. Тула, ул. Садовая, д. 7, стр. 15", "Тула, Садовая, 7 с15"],
    ["г. Тула, ул. Садовая, д. 7а", "Тула, Садовая, 7 «А»", "Тула, Садовая ул., д. 7, лит. А"],
    ["г. Тула, ул. Садовая, д. 7"],
    ["г. Тула, пер. Садовый, д. 7", "Тула, Садовый переулок, 7"],
    ["г. Омск, ул. Садовая, д. 7, кв. 15"],
    ["Санкт-Петербург, Невский пр-т, д. 28", "СПб, Невский проспект 28"],
    ["ул. 8 Марта, д. 12", "улица 8-го Марта, 12"],
    ["ул. 1 Марта, д. 12"],
    ["ул. Набережная, д. 3", "Набережная ул., 3"],
    ["Тверская обл., д. Горки, д. 3", "Тверская область, деревня Горки, дом 3"],
    ["Псковская обл., д. Горки, д. 3"],
]


@pytest.mark.parametrize("case", read_case_parameters("addresses.txt"))
def test_finds_exact_spans(case):
    text, spans_by_label = parse_case_markup(case)
    expected = [text[start:end] for spans in spans_by_label for start, end in spans]
    assert [text[span.start : span.end] for span in RECOGNIZER.find(text)] == expected


def test_finds_each_address_of_long_text():
    text = ("Стороны обсудили условия поставки. " * 12 + "Адрес: г. Тула, ул. Садовая, д. 7, кв. 15.\n") * 20
    spans = list(RECOGNIZER.find(text))
    assert [text[span.start : span.end] for span in spans] == [SPELLINGS[0][0]] * 20
    assert all(0.9 < span.confidence <= 1 for span in spans)


@pytest.mark.parametrize("text", ["", "12 345 67, 8-9 " * 500, "Он пришёл 5 мая 2020 года и остался на 3 дня."])
def test_text_without_trigger_has_no_windows(text):
    assert list(find_windows(text)) == []


@pytest.mark.parametrize("spellings", SPELLINGS, ids=lambda spellings: spellings[0])
def test_spellings_share_value_and_surrogate_value(spellings):
    assert len(set(map(RECOGNIZER.normalize, spellings))) == 1
    for seed in range(5):
        surrogates = [RECOGNIZER.create_surrogate(spelling, Random(seed)) for spelling in spellings]
        [surrogate_value] = set(map(RECOGNIZER.normalize, surrogates))
        assert surrogate_value != RECOGNIZER.normalize(spellings[0])


def test_different_addresses_have_different_values():
    assert len({RECOGNIZER.normalize(spellings[0]) for spellings in SPELLINGS}) == len(SPELLINGS)


@pytest.mark.parametrize(
    ("original", "layout"),
    [
        (
            "300041, Россия, Тульская обл., г. Тула, ул. Садовая, д. 7, кв. 15",
            r"\d{6}, Россия, \w+ая обл\., г\. \w+, ул\. \w+, д\. \d+, кв\. \d+",
        ),
        ("Краснодарский край, ст. Динская, ул. Красная, 78", r"\w+ий край, ст\. \w+, ул\. \w+, \d+"),
        ("доме 7 по улице Садовой в Туле", r"доме \d+ по улице \w+ в \w+[еи]"),
        ("тула садовая 7", r"[а-яё]+ [а-яё]+ \d+"),
        ("Tula, ul. Sadovaya 7", r"[A-Za-z]+, ul\. [A-Za-z]+ \d+"),
    ],
)
def test_surrogate_keeps_layout_and_replaces_names(original, layout):
    for seed in range(10):
        surrogate = RECOGNIZER.create_surrogate(original, Random(seed))
        assert re.fullmatch(layout, surrogate)
        assert not re.search("(?i)тул|садов[ао][яй]|300041|краснодар|динск|красная|tula|sadovaya", surrogate)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*"ул д г кв лит Тула в 7 2-я 300041 а/я область Россия ² , / . ( \u0301".split(), " "]))
)
def test_arbitrary_string_has_value_and_surrogate(pieces):
    for original in (" ".join(pieces), "".join(pieces)):
        assert RECOGNIZER.normalize(original) or not original
        assert RECOGNIZER.create_surrogate(original, Random(0)).strip()
