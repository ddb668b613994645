"""Tests of what the anonymizer hides and keeps beyond the detected names.

In a case, every letter inside {braces} must be hidden, and every letter inside ‹guillemets› kept.
"""

import re

import pytest

from spacy_ru_personcoref import anonymize, deanonymize

MARKED_SPAN = re.compile(r"\{(?P<hidden>[^{}]*)\}|‹(?P<kept>[^‹›]*)›")
CUE = "1\n00:00:03,000 --> 00:00:04,500\n"

LEAK_CASES = [
    "Фамилия;{Kowalczyk};Телефон;нет",
    "Долг {МКРТЧЯНА} не погашен.",
    # Lowercase surnames that are also common words
    "наш ‹участковый› — {долгих}, номер его не знаю",
    "спроси у бухгалтера, её ‹фамилия› {рыжих}",
    "Заявку принял мастер: {воробьев}, перезвонит ‹завтра›.",
    "Договор заключён, ‹арендатор› {белявская т.н.}",
    "оплату внёс {зайцев а.с} ‹вчера›",
    # One part in another casing or alphabet
    "Здравствуйте, {прохор Игнатьевич}! ‹Заказ› готов.",
    "Курьер передал ‹пакет› {Нине степановне}.",
    "Ответственная за ‹кассу› {роза Маратовна}.",
    "Договор ‹подписал› {Connor Игоревич Блинов}.",
    "Карта выпущена на {HAROLD FINCH} вчера.",
    "Отправитель {brenda Whitmore}, посылка ‹ждёт›.",
    # Transliteration and logins
    "‹privet, menya zovut› {irina belkina}, ‹gde moy zakaz›",
    "‹perevod dlya› {dmitriya orlova} ‹otpravlen›",
    "Учётка {gladkov}.ts заблокирована.",
    "Доступ выдан пользователю {ekuznetsova}.",
    "Войти под {belkina88} не выходит.",
    "Заблокируйте {morozov-av} до ‹понедельника›.",
    # A common noun as the surname of a full name
    "Карта заведена. {Самовар Игнат Петрович}, 1975 г. р.",
    "Осмотр проведён. {Рыбак Захар Ильич}, 44 года.",
    # Distorted spellings
    "{Белкина}СНИЛС11223344595 ‹не найдена› в базе.",
    "{Гладков}тел.89001234567 ‹просил› перезвонить.",
    "Плательщик{Орлова} ‹внесла› сумму.",
    "Заявитель: {Гл0тов Семён}, ‹паспорт› утерян.",
    "Выдано {Во6ровой Анне} на руки.",
    "Справку получил {КУ3НЕЦОВ} лично.",
    "Свидетель {Ш И Л О В} не явился.",
    "Подсудимый {З У Е В} {О Л Е Г} ‹вину› не признал.",
    CUE + "Позови <i>{Ната}</i>{шу} ‹сюда›.\n",
    CUE + '<‹font› color="red">{Игорь}</‹font›> {Перец} уехал.\n',
    # Initials without periods
    "{Рогов П. С} ‹оплатил› штраф.",
    "Протокол составил {Шилов К. И}, инспектор.",
    "Иск подал {В А Шилов}, житель Твери.",
    "Пришёл {Шилов В}. ‹А› потом ушёл.",
    # Nicknames of senders
    "12/03/24, 09:15 - {мышка}: ‹ты где›?",
    "[5.11.2023, 21:03:44] {лысый}: ‹буду в семь›",
]

OVER_HIDING_CASES = [
    "Заявитель {Рогова Анна Ильинична}. Адрес: ‹Г. КУРСК›, УЛ. МИРА, ‹Д›. 7",
    "Заказчик ______ {И.Л. Шилов}\n‹М.П.›",
    pytest.param(
        "Поле ‹OrderDate› в таблице ‹Invoices› пустое.",
        marks=pytest.mark.xfail(strict=True, reason="a lone Latin word is hidden at a low probability"),
    ),
    pytest.param(
        "меня можно найти по ‹нику› на форуме",
        marks=pytest.mark.xfail(strict=True, reason="«нику» is also a form of the first names Ник and Ника"),
    ),
    "ФИО,Телефон,Адрес,Почта,‹Remarks›\n{Анна Рогова},нет,нет,нет,нет",
    "Арендодатель ________ /{В.Э. Тыщук}/ ‹М.П.›    Арендатор ________ /{И.Ф. Зуев}/ ‹М.П.›",
    "Склад опечатали работники ‹УФСКН›.",
    "‹Speaker› 3: Начнём.\n‹Speaker› 4: Ждём {Анну}.",
    "‹Вера› в успех помогает команде.",
    "‹Надежда› на скидку не оправдалась.",
    "Выявлен симптом ‹Пастернацкого›, в позе ‹Ромберга› устойчив.",
    "Назначен ‹Лизиноприл› 10 мг и ‹Кеторол› 1 мл.",
    "‹Взыскать› с {Шилова И.Л.} долг. ‹Обязать› {Рогову А.И.} освободить дом.",
    "Имя,‹Логин›,Город\n{Анна},{arogova},‹Курск›",
    "ФИО\tТелефон\t‹Заметка›\t‹Логин›\tСумма",
    "Пациент {Шилов Игорь Львович} ‹Пол›: мужской",
    "‹Лизингодатель› передаёт автомобиль, а ‹Субподрядчик› его чинит.",
    "‹Покупатель›;Товар\n‹Лента›;мука\n‹Метро›;сахар",
    "Министр ‹финансов› сказал, что лидер ‹здоров›.",
    "Пакет ‹plugin2› ‹removed›, вызовите classList.‹remove›().",
    "02.03.2024 10:05 - ‹Статус›: принят\n02.03.2024 10:06 - ‹worker› - ‹ERROR›: сбой",
    "Явился {Шилов}, ‹Р Е Ш Е Н И Е› оглашено.",
]


def parse_case(case):
    """Return the text of `case`, and the offsets of the letters that must be hidden and kept."""
    text, position, offsets = "", 0, {"hidden": set(), "kept": set()}
    for match in MARKED_SPAN.finditer(case):
        text += case[position : match.start()]
        content = match[match.lastgroup]
        offsets[match.lastgroup].update(len(text) + index for index, letter in enumerate(content) if letter.isalpha())
        text, position = text + content, match.end()
    return text + case[position:], offsets["hidden"], offsets["kept"]


def anonymize_names(nlp, text, style="placeholder", **options):
    return anonymize(nlp(text), style, entities=["PERSON"], seed=0, **options)


@pytest.mark.parametrize("case", [*LEAK_CASES, *OVER_HIDING_CASES])
def test_marked_words_are_hidden_or_kept(nlp_names, case):
    text, expected_hidden, expected_kept = parse_case(case)
    result = anonymize_names(nlp_names, text)
    hidden = {offset for edit in result.replacements for offset in range(edit.start_char, edit.end_char)}
    assert expected_hidden <= hidden and hidden.isdisjoint(expected_kept), result.text


@pytest.mark.parametrize("name", ["Гл0тов", "З У Е В", "Ши<b>лов", "gladkov_pa"])
def test_surrogate_of_distorted_name_is_restored(nlp_names, name):
    text = f"Заявку подал {name} вчера."
    result = anonymize_names(nlp_names, text, "fake")
    assert name not in result.text and deanonymize(result.text, result.key) == text


def test_confidence_is_lower_for_undetected_name(nlp_names):
    detected, propagated, undetected = anonymize_names(
        nlp_names, "Иск подал Олег Петрович Сомов. Передай это сомову, логин gladkov_pa."
    ).replacements
    assert detected.confidence == propagated.confidence > 0.9 > undetected.confidence > 0
