import re
from pathlib import Path
from random import Random

import phonenumbers
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stdnum import iban, luhn
from stdnum.ru import inn, ogrn

from spacy_ru_personcoref.anonymization.recognizers import entity
from spacy_ru_personcoref.anonymization.recognizers.registry import (
    RECOGNIZERS,
    find_entities,
    find_field_entities,
    get_heading_label,
)

LABELS = RECOGNIZERS.keys() - {entity.ADDRESS}
MARKUP = re.compile(r"⟦(\w+) ([^⟧]*)⟧")
CASES = [
    line.replace("\\n", "\n").replace("\\t", "\t")
    for line in (Path(__file__).parents[2] / "data" / "entities.txt").read_text(encoding="utf-8").splitlines()
    if line and not line.startswith("#")
]
SPELLINGS = [
    (
        entity.PHONE,
        "+79162041873",
        ["+7 (916) 204-18-73", "8 916 2041873", "916‑204‑18‑73", "＋７９１６２０４１８７３"],
    ),
    (entity.PHONE, "+375296114208", ["+375 29 611-42-08", "375296114208"]),
    (entity.PASSPORT, "4611308214", ["46 11 308214", "4611 № 308214", "сорок шесть одиннадцать триста восемь 214"]),
    (entity.SNILS, "11223344595", ["112-233-445 95", "112.233.445.95"]),
    (entity.BIRTH_CERTIFICATE, "IVМК641207", ["IV-МК № 641207", "iv mk 641207"]),
    (entity.DRIVER_LICENSE, "50ОК418305", ["50 ОК 418305", "50OK418305"]),
    (entity.DATE_OF_BIRTH, "1984-11-07", ["07.11.1984", "7 ноября 1984", "1984-11-07", "07.11.84 г.р."]),
    (entity.LICENSE_PLATE, "К482МТ750", ["К482МТ750", "k 482 mt 750 rus"]),
    (entity.EMAIL, "somov@mail.ru", ["Somov@Mail.ru", "somov собака mail точка ru"]),
    (entity.USERNAME, "oleg_s84", ["@oleg_s84", "Oleg_S84"]),
    (entity.IP_ADDRESS, "2a02:6b8::242", ["2a02:6b8::242", "2A02:06B8:0:0:0:0:0:242"]),
    (entity.URL, "vk.com/id1", ["https://www.vk.com/id1/", "VK.com/id1"]),
]


def mark_entities(text):
    for span in reversed(find_entities(text, LABELS)):
        text = f"{text[: span.start]}⟦{span.label} {text[span.start : span.end]}⟧{text[span.end :]}"
    return text


@pytest.mark.parametrize(
    "case", [pytest.param(case[2:], marks=pytest.mark.xfail(strict=True)) if case[0] == "!" else case for case in CASES]
)
def test_entities_match_markup(case):
    assert mark_entities(MARKUP.sub(r"\2", case)) == case


def test_surrogates_differ_from_originals():
    for label, original in MARKUP.findall("".join(CASES)):
        recognizer = RECOGNIZERS[label]
        assert recognizer.normalize(recognizer.create_surrogate(original, Random(0))) != recognizer.normalize(original)


@pytest.mark.parametrize(("label", "expected", "spellings"), SPELLINGS)
def test_spellings_share_value_and_surrogate(label, expected, spellings):
    recognizer = RECOGNIZERS[label]
    assert {recognizer.normalize(spelling) for spelling in spellings} == {expected}
    assert len({recognizer.normalize(recognizer.create_surrogate(spelling, Random(1))) for spelling in spellings}) == 1


def is_valid_account(number):
    """The key digit is computed over the last three digits of the bank's BIC, and the account."""
    return sum(int(digit) * (7, 1, 3)[index % 3] for index, digit in enumerate("225" + number)) % 10 == 0


@pytest.mark.parametrize(
    ("label", "original", "is_valid"),
    [
        (entity.PHONE, "+7 (916) 204-18-73", lambda value: phonenumbers.is_valid_number(phonenumbers.parse(value))),
        (entity.PHONE, "8 (4822) 34-18-73", lambda value: phonenumbers.is_valid_number(phonenumbers.parse(value))),
        (entity.INN, "7736207543", inn.is_valid),
        (entity.INN, "5027 1830 4611", inn.is_valid),
        (entity.OGRNIP, "304500116000157", ogrn.is_valid),
        (entity.BANK_CARD, "2202-2011-3344-5566", luhn.is_valid),
        (entity.OMS, "5091 2008 3100 0427", luhn.is_valid),
        (entity.BANK_ACCOUNT, "40702 810 7 3800 0000007", is_valid_account),
        (entity.SNILS, "112-233-445 00", lambda value: find_entities(value, [entity.SNILS])),  # needs the checksum
    ],
)
def test_surrogate_is_valid_and_keeps_layout(label, original, is_valid):
    for seed in range(20):
        surrogate = RECOGNIZERS[label].create_surrogate(original, Random(seed))
        assert is_valid(RECOGNIZERS[label].normalize(surrogate))
        assert re.sub(r"\d", "0", surrogate) == re.sub(r"\d", "0", original)


def test_iban_surrogate_is_valid():
    surrogate = RECOGNIZERS[entity.BANK_ACCOUNT].create_surrogate("GB82 WEST 1234 5698 7654 32", Random(0))
    assert iban.is_valid(surrogate) and re.fullmatch(r"GB\d\d WEST( \d{4}){3} \d\d", surrogate)


def test_unselected_type_is_not_taken_for_another():
    text = "Паспорт 9162041873, телефон 9037712045."
    assert [span.value for span in find_entities(text, [entity.PERSON, entity.PHONE])] == ["+79037712045"]
    assert [span.value for span in RECOGNIZERS[entity.PASSPORT].find(text)] == ["9162041873"]


def test_keyword_and_checksum_raise_confidence():
    named, unnamed, mistyped = (
        find_entities(text)[0].confidence for text in ("СНИЛС 112-233-445 95", "112-233-445 95", "112-233-445 96")
    )
    assert named > unnamed > mistyped


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("Моб. телефон", entity.PHONE),
        ("customerPhoneNumber", entity.PHONE),
        ("snils", entity.SNILS),
        ("Серия и номер паспорта", entity.PASSPORT),
        ("Код подразделения", entity.PASSPORT),
        ("Адрес электронной почты", entity.EMAIL),
        ("IP-адрес", entity.IP_ADDRESS),
        ("Адрес регистрации", entity.ADDRESS),
        ("date_of_birth", entity.DATE_OF_BIRTH),
        ("Модель телефона", None),
        ("Дата выдачи паспорта", None),
        ("Номер", None),
    ],
)
def test_heading_label(heading, expected):
    assert get_heading_label(heading) == expected


def test_field_entities_exclude_other_text():
    assert find_field_entities("нет", entity.PHONE) == []
    assert [span[:2] for span in find_field_entities("2-14-60, 2-14-61 (дом.)", entity.PHONE)] == [(0, 7), (9, 16)]


FRAGMENTS = [
    *"0189 \n-.,()+@/:İ²",
    "паспорт ",
    "серия ",
    "родился ",
    "мая ",
    "г.р.",
    "сорок ",
    "АВ",
    "916",
    "1984",
    "ru",
]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join))
def test_any_text_gives_disjoint_spans_and_surrogates(text):
    offsets = [0]
    for span in find_entities(text, LABELS):
        assert offsets[-1] <= span.start < span.end <= len(text)
        assert span.value == RECOGNIZERS[span.label].normalize(text[span.start : span.end])
        offsets.append(span.end)
    for label in LABELS:
        assert isinstance(RECOGNIZERS[label].create_surrogate(text, Random(0)), str)
