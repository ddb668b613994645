"""Tests of restoring labels in a new text: the name's case, and the spellings that language models use."""

import re
import warnings
from pathlib import Path

import pytest

from spacy_ru_personcoref import UnknownLabelWarning, anonymize, deanonymize
from spacy_ru_personcoref.text.lexemes import SHORT_CASES

SOURCE = "Пришли Илья Олегович Трунов, Анна Белова и Олег Исаев. Телефон: +7 916 123-45-67. Дата рождения: 12.03.1985."
NAMES = {
    "m": "Илья Олегович Трунов,Ильи Олеговича Трунова,Илье Олеговичу Трунову,Илью Олеговича Трунова,"
    "Ильей Олеговичем Труновым,Илье Олеговиче Трунове",
    "f": "Анна Белова,Анны Беловой,Анне Беловой,Анну Белову,Анной Беловой,Анне Беловой",
}
SLOT = re.compile(r"\{([mf]):(\w+)\}")


def read_cases():
    for line in (Path(__file__).parents[1] / "data" / "restoration_cases.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            marks = [pytest.mark.xfail(strict=True, reason="the model prefers another case")] * line.startswith("!")
            yield pytest.param(line.removeprefix("!").replace(r"\n", "\n"), marks=marks)


@pytest.fixture(scope="module")
def key(nlp_names):
    return anonymize(nlp_names(SOURCE)).key


@pytest.mark.parametrize("template", list(read_cases()))
def test_name_takes_governed_case(key, template):
    answer = SLOT.sub(lambda slot: "[ЛИЦО 1]" if slot[1] == "m" else "[ЛИЦО 2]", template)
    expected = SLOT.sub(lambda slot: NAMES[slot[1]].split(",")[SHORT_CASES.index(slot[2])], template)
    assert deanonymize(answer, key) == expected.replace(" о Анне", " об Анне")


@pytest.mark.parametrize(
    "label",
    [
        *["Лицо 2", "ЛИЦО №2", "ЛИЦО № 2", "ЛИЦО2", "ЛИЦО_2", r"ЛИЦО\_2", "лицо 2", "Лицу 2", "лицу №2", "ЛИЦО-2"],
        *["[лицо 2]", "[Лицу #2]", r"\[ЛИЦО 2\]", "[ ЛИЦО 2 ]", "[**ЛИЦО 2**]", "[ЛИЦО\xa02]", "[ЛИЦО 02]"],
    ],
)
def test_rewritten_label_is_restored(key, label):
    assert deanonymize(f"Позвоните {label} завтра.", key) == "Позвоните Анне Беловой завтра."


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("[ЛИЦА 2 и 3] подписали акт.", "Анна Белова и Олег Исаев подписали акт."),
        ("Напишите [ЛИЦО 2 и ЛИЦО 3].", "Напишите Анне Беловой и Олегу Исаеву."),
        ("Спор с ЛИЦАМИ 2 и 3 решён.", "Спор с Анной Беловой и Олегом Исаевым решён."),
        ("Пришли [ЛИЦА 1–3].", "Пришли Илья Олегович Трунов, Анна Белова и Олег Исаев."),
        ("Пришла ЛИЦО 2, 3 года не работавшая.", "Пришла Анна Белова, 3 года не работавшая."),
        ("Речь о **[ЛИЦО 2]**.", "Речь об **Анне Беловой**."),
        ("Автор: [ЛИЦО 2](mailto:a@example.com)", "Автор: [Анна Белова](mailto:a@example.com)"),
        ("[ЛИЦО 2]", "Анна Белова"),
        ("[ЛИЦОМ 2]", "Анной Беловой"),
        (r'{"text": "Спросите у [\u041b\u0418\u0426\u041e 2]"}', '{"text": "Спросите у Анны Беловой"}'),
        ("Звоните: [телефон 1].", "Звоните: +7 916 123-45-67."),
        (r"Звоните по \[ТЕЛЕФОНУ №1\] или на ТЕЛЕФОН_1.", "Звоните по +7 916 123-45-67 или на +7 916 123-45-67."),
        ("Он родился [ДАТА_РОЖДЕНИЯ_1], то есть [даты рождения 1].", "Он родился 12.03.1985, то есть 12.03.1985."),
    ],
)
def test_groups_markup_and_entities_are_restored(key, answer, expected):
    assert deanonymize(answer, key) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Это лицо 18 лет.",
        "Лицо 2 группы инвалидности имеет льготы.",
        "ЛИЦО 18 ЛЕТ И СТАРШЕ",
        "Это лица 1 и 2 категории.",
        "Ударил в лицо 2 раза.",
        "Общество в лице 2 директоров.",
        "Глагол стоит в лице 1-м, а налицо 2 ошибки.",
        "Физическое лицо 1 января подало заявление.",
        "Укажите адрес 2-го корпуса и телефон 1 отдела.",
        "Телефон 1: не указан. ТЕЛЕФОН 1 234 567.",
        "Оплатите счёт № 1. См. [таблица 1] и [1].",
    ],
)
def test_ordinary_prose_is_unchanged(key, text):
    with warnings.catch_warnings(action="error"):
        assert deanonymize(text, key) == text


@pytest.mark.parametrize(("answer", "label"), [("[ЛИЦА 2 и 9]", "ЛИЦО 9"), ("См. [паспорт 4].", "ПАСПОРТ 4")])
def test_unknown_label_stays_with_warning(key, answer, label):
    with pytest.warns(UnknownLabelWarning, match=label):
        assert deanonymize(answer, key) == answer


def test_initials_label_takes_governed_case(nlp_names):
    key = anonymize(nlp_names(SOURCE), "initials").key
    assert deanonymize("Направьте Б.А. претензию и позвоните И.О.", key) == (
        "Направьте Анне Беловой претензию и позвоните Олегу Исаеву."
    )


@pytest.mark.parametrize(
    ("header", "row", "footer"),
    [
        ("| № | Имя | Фамилия |\n|---|---|---|\n", "| 1 | {} | {} |\n", ""),
        ("Имя;Фамилия;Сумма\n", "{};{};10\n", ""),
        (
            "<table>\n<tr>\n<th>Имя</th>\n<th>Фамилия</th>\n</tr>\n",
            "<tr>\n<td>{}</td>\n<td>{}</td>\n</tr>\n",
            "</table>",
        ),
        ("[", '{{"first_name": "{}", "last_name": "{}"}}, ', "]"),
        ("", "Имя: {}\nФамилия: {}\n", ""),
    ],
)
def test_name_part_is_restored_far_below_heading(key, header, row, footer):
    answer = header + row.format("[ЛИЦО 2]", "[ЛИЦО 2]") * 15 + footer + "\n[ЛИЦО 2]"
    assert deanonymize(answer, key) == header + row.format("Анна", "Белова") * 15 + footer + "\nАнна Белова"
