import pytest

from spacy_ru_personcoref.morphology.declension import FAMILY, analyze_name_form, decline_name_part, restore_spelling
from spacy_ru_personcoref.text.lexemes import ACC, DAT, GEN, INS, LOC, NOM, make_case_mask
from spacy_ru_personcoref.types import FEMALE, FIRST, LAST, MALE, PATRONYMIC

ALL_CASES = (NOM, GEN, DAT, ACC, INS, LOC)


@pytest.mark.parametrize(
    ("part", "gender", "paradigm"),
    [
        (FIRST, MALE, "Иван Ивана Ивану Ивана Иваном Иване"),
        (FIRST, MALE, "Пётр Петра Петру Петра Петром Петре"),
        (FIRST, MALE, "Лев Льва Льву Льва Львом Льве"),
        (FIRST, MALE, "Павел Павла Павлу Павла Павлом Павле"),
        (FIRST, MALE, "Игорь Игоря Игорю Игоря Игорем Игоре"),
        (FIRST, MALE, "Юрий Юрия Юрию Юрия Юрием Юрии"),
        (FIRST, MALE, "Никита Никиты Никите Никиту Никитой Никите"),
        (FIRST, MALE, "Жан-Поль Жан-Поля Жан-Полю Жан-Поля Жан-Полем Жан-Поле"),
        (FIRST, FEMALE, "Ольга Ольги Ольге Ольгу Ольгой Ольге"),
        (FIRST, FEMALE, "Маша Маши Маше Машу Машей Маше"),
        (FIRST, FEMALE, "Мария Марии Марии Марию Марией Марии"),
        (FIRST, FEMALE, "Зульфия Зульфии Зульфие Зульфию Зульфией Зульфие"),
        (FIRST, FEMALE, "Любовь Любови Любови Любовь Любовью Любови"),
        (FIRST, FEMALE, "Анна-Мария Анны-Марии Анне-Марии Анну-Марию Анной-Марией Анне-Марии"),
        (PATRONYMIC, MALE, "Петрович Петровича Петровичу Петровича Петровичем Петровиче"),
        (PATRONYMIC, MALE, "Ильич Ильича Ильичу Ильича Ильичом Ильиче"),
        (PATRONYMIC, FEMALE, "Петровна Петровны Петровне Петровну Петровной Петровне"),
        (LAST, MALE, "Пушкин Пушкина Пушкину Пушкина Пушкиным Пушкине"),
        (LAST, MALE, "Дарвин Дарвина Дарвину Дарвина Дарвином Дарвине"),
        (LAST, MALE, "Соловьёв Соловьёва Соловьёву Соловьёва Соловьёвым Соловьёве"),
        (LAST, MALE, "Толстой Толстого Толстому Толстого Толстым Толстом"),
        (LAST, MALE, "Горький Горького Горькому Горького Горьким Горьком"),
        (LAST, MALE, "Кравец Кравца Кравцу Кравца Кравцом Кравце"),
        (LAST, MALE, "Петров-Водкин Петрова-Водкина Петрову-Водкину Петрова-Водкина Петровым-Водкиным Петрове-Водкине"),
        (LAST, FEMALE, "Иванова Ивановой Ивановой Иванову Ивановой Ивановой"),
        (LAST, FEMALE, "Толстая Толстой Толстой Толстую Толстой Толстой"),
        (LAST, FEMALE, "Окуджава Окуджавы Окуджаве Окуджаву Окуджавой Окуджаве"),
    ],
)
def test_name_declines_in_all_cases(part, gender, paradigm):
    expected = paradigm.split()
    assert [decline_name_part(expected[NOM], part, gender, case) for case in ALL_CASES] == expected


def test_surname_declines_in_plural():
    forms = [decline_name_part("Иванов", LAST, FAMILY, case) for case in ALL_CASES]
    assert forms == ["Ивановы", "Ивановых", "Ивановым", "Ивановых", "Ивановыми", "Ивановых"]


@pytest.mark.parametrize(
    ("name", "part", "gender"),
    [
        ("Шевченко", LAST, MALE),
        ("Черных", LAST, MALE),
        ("Дюма", LAST, MALE),
        ("Шмидт", LAST, FEMALE),
        ("Ковальчук", LAST, FEMALE),
        ("Кармен", FIRST, FEMALE),
        ("Smith", LAST, MALE),
        ("Али оглы", PATRONYMIC, MALE),
    ],
)
def test_indeclinable_name_is_unchanged(name, part, gender):
    assert {decline_name_part(name, part, gender, case) for case in ALL_CASES} == {name}


@pytest.mark.parametrize(
    ("surname", "expected"),
    [("ван Бетховен", "ван Бетховену"), ("Бонч-Бруевич", "Бонч-Бруевичу"), ("Буш-младший", "Бушу-младшему")],
)
def test_compound_surname_declines_by_component(surname, expected):
    assert decline_name_part(surname, LAST, MALE, DAT) == expected


@pytest.mark.parametrize(
    ("norm", "lemma", "part", "gender", "cases"),
    [
        ("иванова", "иванов", LAST, MALE, [GEN, ACC]),
        ("иванова", "иванова", LAST, FEMALE, [NOM]),
        ("ивановым", "иванов", LAST, FAMILY, [DAT]),
        ("львом", "лев", FIRST, MALE, [INS]),
        ("анне", "анна", FIRST, FEMALE, [DAT, LOC]),
        ("анною", "анна", FIRST, FEMALE, [INS]),
    ],
)
def test_analysis_recovers_lemma_and_cases(norm, lemma, part, gender, cases):
    assert (lemma, part, gender, make_case_mask(cases)) in [tuple(fields) for *fields, _cost in analyze_name_form(norm)]


@pytest.mark.parametrize(
    ("form", "norm", "expected"),
    [("Фёдора", "федор", "Фёдор"), ("Петра", "петр", "Пётр"), ("МакКейну", "маккейн", "МакКейн")],
)
def test_spelling_is_restored_from_another_form(form, norm, expected):
    assert restore_spelling(form, norm) == expected


@pytest.mark.parametrize(
    ("surname", "gender", "case", "expected"),
    [
        ("Стрелец", MALE, INS, "Стрельцом"),
        ("Боец", MALE, ACC, "Бойца"),
        ("Волчок", MALE, DAT, "Волчку"),
        ("Ручей", MALE, GEN, "Ручья"),
        ("Козодой", MALE, GEN, "Козодоя"),
        ("Саранча", FEMALE, INS, "Саранчой"),
        ("Синица", MALE, INS, "Синицей"),
        ("Стрелец", FEMALE, INS, "Стрелец"),
        ("Буш", MALE, INS, "Бушем"),
        ("Щербина", MALE, DAT, "Щербине"),
        ("Сова", FEMALE, DAT, "Сове"),
        ("Большая", FEMALE, GEN, "Большой"),
        ("Гусь-Петров", MALE, GEN, "Гуся-Петрова"),
        ("Тулуз-Лотрек", MALE, GEN, "Тулуз-Лотрека"),
        pytest.param(
            *("Калина", FEMALE, GEN, "Калины"),
            marks=pytest.mark.xfail(strict=True, reason="it is also the feminine form of «Калин»"),
        ),
    ],
)
def test_surname_follows_stress_and_fleeting_vowel(surname, gender, case, expected):
    assert decline_name_part(surname, LAST, gender, case) == expected
