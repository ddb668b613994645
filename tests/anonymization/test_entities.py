"""`anonymize` with entities other than people: labels, overlaps, known values, surrogates and the user's spans."""

import copy
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stdnum import luhn

from spacy_ru_personcoref import anonymize, deanonymize
from spacy_ru_personcoref.anonymization.recognizers.registry import RECOGNIZERS
from spacy_ru_personcoref.errors import PersonCorefError

STYLES = ("placeholder", "initials", "fake")
TEXT = "Анна Белова, тел. +7 916 123-45-67, СНИЛС 112-233-445 95, почта a.belova@mail.ru."


def list_digits(text):
    return re.sub(r"\D", "", text)


def test_every_label_is_hidden_by_default(nlp_names):
    result = anonymize(nlp_names(TEXT))
    assert result.text == "[ЛИЦО 1], тел. [ТЕЛЕФОН 1], СНИЛС [СНИЛС 1], почта [ПОЧТА 1]."
    assert [replacement.label for replacement in result.replacements] == ["PERSON", "PHONE", "SNILS", "EMAIL"]
    assert all(0.5 <= replacement.confidence <= 1 for replacement in result.replacements)
    assert anonymize(nlp_names(TEXT), "initials").text == result.text.replace("[ЛИЦО 1]", "Б.А.")


@pytest.mark.parametrize(
    ("entities", "expected"),
    [
        (["PERSON"], "[ЛИЦО 1], тел. +7 916 123-45-67, СНИЛС 112-233-445 95, почта [ЛИЦО 1]@mail.ru."),
        ("phone", TEXT.replace("+7 916 123-45-67", "[ТЕЛЕФОН 1]")),
        ([], TEXT),
    ],
)
def test_entities_limits_labels_even_if_key_knows_others(nlp_names, entities, expected):
    for key in (None, anonymize(nlp_names(TEXT)).key):
        assert anonymize(nlp_names(TEXT), key=key, entities=entities).text == expected


def test_spellings_of_one_value_share_placeholder(nlp_names):
    text = "Тел. +7 916 123-45-67, тел. 8 (916) 1234567, тел. 8 903 765-43-21."
    assert anonymize(nlp_names(text)).text == "Тел. [ТЕЛЕФОН 1], тел. [ТЕЛЕФОН 1], тел. [ТЕЛЕФОН 2]."


def test_known_value_is_hidden_without_context(nlp_names):
    result = anonymize(nlp_names("Заказ 4510123456 готов. Паспорт 45 10 123456. Дата рождения 21.02.1999."))
    assert result.text.startswith("Заказ [ПАСПОРТ 1] готов. Паспорт [ПАСПОРТ 1].")
    stored_key = copy.deepcopy(result.key)
    later = anonymize(nlp_names("Метки: 4510-123456, 21/02/1999, 22.02.1999, 74510123456000."), key=result.key)
    assert later.text == "Метки: [ПАСПОРТ 1], [ДАТА РОЖДЕНИЯ 1], 22.02.1999, 74510123456000."
    assert result.key == stored_key


def test_short_value_does_not_hide_sum_or_year(nlp_names):
    text = "Коды 770-001 и 1980. Цена 770 001 руб., завод основан в 1980 году. Повторяю: 770-001."
    assert anonymize(nlp_names(text), spans=[(5, 12, "PASSPORT"), (15, 19, "DATE_OF_BIRTH")]).text == (
        "Коды [ПАСПОРТ 1] и [ДАТА РОЖДЕНИЯ 1]. Цена 770 001 руб., завод основан в 1980 году. Повторяю: [ПАСПОРТ 1]."
    )


def test_name_inside_address_is_not_a_person(nlp_names):
    result = anonymize(nlp_names("Олег Гущин живёт по адресу: г. Тверь, ул. Софьи Перовской, д. 5, кв. 12."))
    assert result.text == "[ЛИЦО 1] живёт по адресу: [АДРЕС 1]."
    assert list(result.key["followed"]) == ["гущина"]


def test_name_that_crosses_entity_leaves_nothing_visible(nlp_names):
    doc = nlp_names("Пришёл Олег Ильич Гущин, файл Гущин_4471_акт.pdf")
    assert anonymize(doc, spans=[(12, 17, "X"), (36, 40, "X")]).text == (
        "Пришёл [ЛИЦО 1] [X 1] [ЛИЦО 1], файл [ЛИЦО 1]_[X 2]_[ЛИЦО 1].pdf"
    )


def test_existing_placeholders_are_skipped(nlp_names):
    text = "ЛИЦО1 дал [ТЕЛЕФОН 1] и [Телефон №2], а Олег Гущин дал тел. 8 916 123-45-67."
    assert anonymize(nlp_names(text)).text.endswith("а [ЛИЦО 2] дал тел. [ТЕЛЕФОН 3].")


def test_keep_exempts_value_in_any_spelling(nlp_names):
    text = "Офис: 8 (495) 123-45-67, gushchin@firma.ru. Олег Гущин: тел. 8 916 123-45-67."
    key = anonymize(nlp_names(text)).key
    assert anonymize(nlp_names(text), key=key, keep=["+74951234567", "Gushchin@firma.ru"]).text == (
        "Офис: 8 (495) 123-45-67, gushchin@firma.ru. [ЛИЦО 1]: тел. [ТЕЛЕФОН 2]."
    )


def test_surrogate_is_valid_and_equal_in_every_layout(nlp_names):
    text = "Карта 4276 3800 1234 5679, она же 4276380012345679."
    result = anonymize(nlp_names(text), "fake", seed=0)
    spaced, compact = (replacement.text for replacement in result.replacements)
    assert re.fullmatch(r"\d{4}( \d{4}){3}", spaced) and list_digits(spaced) == compact != "4276380012345679"
    assert luhn.is_valid(compact)
    answer = f"Платите на {spaced} или на {spaced.replace(' ', '-')}."
    assert deanonymize(answer, result.key) == "Платите на 4276 3800 1234 5679 или на 4276 3800 1234 5679."


def test_surrogate_is_never_a_real_value(nlp_names):
    first = anonymize(nlp_names("Карта 4276380012345679."), "fake", seed=0)
    surrogate = first.replacements[0].text
    for text in (f"Карта 4276380012345679 и карта {surrogate}.", f"Карта 4276380012345679. Карта: {surrogate}"):
        for key in (None, first.key):
            result = anonymize(nlp_names(text), "fake", key=key, seed=0)
            assert len({replacement.text for replacement in result.replacements} - {surrogate}) == 2


def test_equal_seed_gives_distinct_surrogates_across_texts(nlp_names):
    key, surrogates = None, set()
    for index in range(40):
        result = anonymize(nlp_names(f"Тел. 8 916 123-45-{index:02}"), "fake", key=key, seed=0)
        key = result.key
        surrogates.add(list_digits(result.text))
    assert len(surrogates) == 40 and {len(digits) for digits in surrogates} == {11}


def test_placeholder_is_used_if_no_surrogate_is_free(nlp_names, monkeypatch):
    monkeypatch.setattr(type(RECOGNIZERS["PHONE"]), "create_surrogate", lambda self, original, random: original)
    assert anonymize(nlp_names("Тел. 8 916 123-45-67"), "fake").text == "Тел. [ТЕЛЕФОН 1]"


def test_surrogate_keeps_no_name_of_original(nlp_names):
    result = anonymize(nlp_names("Звонил 2-34-56 Олег Гущин вчера."), "fake", spans=[(7, 25, "PHONE")])
    assert result.text == "Звонил [ТЕЛЕФОН 1] вчера."


def test_placeholder_is_restored_in_new_text(nlp_names):
    key = anonymize(nlp_names(TEXT)).key
    assert deanonymize("Звоните: [ТЕЛЕФОН 1].", key) == "Звоните: +7 916 123-45-67."


@pytest.mark.parametrize("style", STYLES)
def test_user_span_is_hidden_at_every_occurrence(nlp_names, style):
    doc = nlp_names("Дело 2-145/24 ведёт ООО «Ромашка». В деле 2-145/24 ооо «РОМАШКА» право.")
    spans = [(5, 13, "case"), doc.char_span(20, 33, "ORG")]
    result = anonymize(doc, style, spans=spans, entities=["PHONE"])
    assert result.text == "Дело [CASE 1] ведёт [ORG 1]. В деле [CASE 1] [ORG 1] право."
    assert [(replacement.label, replacement.confidence) for replacement in result.replacements[:2]] == [
        ("case", 1),
        ("ORG", 1),
    ]
    assert deanonymize("Это [ORG 1].", result.key) == "Это ООО «Ромашка»."


def test_user_span_joins_built_in_label(nlp_names):
    doc = nlp_names("Тел. 8 916 123-45-67, то есть 916/123/45/67. Это рыжик-7, а не Олег Гущин.")
    result = anonymize(doc, spans=[(30, 43, "телефон"), (49, 56, "PER"), doc[-3:-1]], keep=["Олег Гущин"])
    assert result.text == "Тел. [ТЕЛЕФОН 1], то есть [ТЕЛЕФОН 1]. Это [ЛИЦО 1], а не [ДАННЫЕ 1]."


def test_person_span_overrides_entities_and_keep(nlp_names):
    doc = nlp_names("Олег Гущин и Анна Белова. Гущин ушёл.")
    result = anonymize(doc, entities=[], spans=[(0, 10, "PERSON")], keep=["Олег Гущин"])
    assert result.text == "[ЛИЦО 1] и Анна Белова. [ЛИЦО 1] ушёл."


def test_offsets_refer_to_text_with_escapes(nlp_names):
    text = r"\u0422\u0435\u043b. 8&nbsp;916&nbsp;123-45-67, шифр Ж-17"
    result = anonymize(nlp_names(text), spans=[(len(text) - 4, len(text), "CODE")])
    assert result.text == r"\u0422\u0435\u043b. [ТЕЛЕФОН 1], шифр [CODE 1]"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"entities": ["PHONES"]}, "Unknown label 'PHONES' in entities. Use any of: PERSON, .*PHONE"),
        ({"entities": [1]}, "Unknown label 1"),
        ({"spans": [(0, 4, "A"), (5, 99, "A")]}, r"spans\[1\]: Invalid offsets \(5, 99\).* <= 11"),
        ({"spans": [(4, 4, "A")]}, "Invalid offsets"),
        ({"spans": [(-3, 4, "A")]}, "Invalid offsets"),
        ({"spans": [("0", 4, "A")]}, "Invalid offsets"),
        ({"spans": (0, 4, "A")}, "Invalid item of type int"),
        ({"spans": ["Анна"]}, "Invalid item of type str"),
        ({"spans": [(0, 4, "[A]")]}, r"Invalid label '\[A\]'"),
        ({"spans": [(0, 4, None)]}, "Invalid label None"),
    ],
)
def test_invalid_argument_raises(nlp_names, arguments, message):
    with pytest.raises(PersonCorefError, match=message):
        anonymize(nlp_names("Анна Белова"), **arguments)


def test_span_of_other_text_raises(nlp_names):
    with pytest.raises(PersonCorefError, match="another text"):
        anonymize(nlp_names("Анна Белова"), spans=[nlp_names("Олег Гущин")[:1]])


FRAGMENTS = (
    "Гущин|Олегу Гущину|И.И.|тел.|8 916 123-45-67|+7(916)1234567|паспорт|45 10|№ 123456|СНИЛС 112-233-445 95|"
    "дата рождения 21.02.1999 г.|г. Тверь, ул. Гущина, д. 5|кв. 7|gushchin@mail.ru|@oleg_g|карта 4276380012345679|"
    "[ТЕЛЕФОН 1]|[ЛИЦО 1]|о|.|,|-|_|\n|\n\n|\t|%20|&nbsp;|İ|²"
)
TEXTS = st.lists(
    st.tuples(st.sampled_from(FRAGMENTS.split("|")), st.sampled_from(["", " ", " "])).map("".join),
    min_size=3,
    max_size=14,
).map("".join)
RANGES = st.lists(
    st.tuples(st.integers(0, 99), st.integers(1, 15), st.sampled_from(["PERSON", "PHONE", "ADDRESS", "CODE"])),
    max_size=2,
)


def list_hidden_offsets(result):
    return {offset for start, end, *_ in result.replacements for offset in range(start, end)}


@pytest.mark.parametrize("style", STYLES)
@settings(max_examples=15)
@given(TEXTS, RANGES)
def test_round_trip_is_exact_and_user_spans_are_covered(nlp_names, style, text, ranges):
    spans = [(start, min(start + length, len(text)), label) for start, length, label in ranges if start < len(text)]
    result = anonymize(nlp_names(text), style, seed=0, spans=spans)
    assert deanonymize(result.text, json.loads(json.dumps(result.key))) == text
    rebuilt, position = "", 0
    for start, end, original, new_text, *_ in result.replacements:
        assert position <= start and text[start:end] == original
        rebuilt, position = rebuilt + text[position:start] + new_text, end
    assert rebuilt + text[position:] == result.text
    escapes = {offset for match in re.finditer("%20|&nbsp;", text) for offset in range(*match.span())}
    marked = {offset for start, end, _ in spans for offset in range(start, end) if text[offset].isalnum()}
    assert marked - escapes <= list_hidden_offsets(result)


@settings(max_examples=15)
@given(TEXTS)
def test_default_hides_every_letter_that_person_hides(nlp_names, text):
    doc = nlp_names(text)
    uncovered = list_hidden_offsets(anonymize(doc, entities=["PERSON"])) - list_hidden_offsets(anonymize(doc))
    assert [text[offset] for offset in uncovered if text[offset].isalpha() and not text[offset].isascii()] == []
