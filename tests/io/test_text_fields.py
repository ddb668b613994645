"""Name fields inside plain text: tables, lists, labeled values and chat senders."""

import pytest

from spacy_ru_personcoref.io.text_fields import find_name_fields

CASES = {
    "psql": " surname | city\n---------+-------\n Заяц    | Тверь\n Король  | Клин\n(2 rows)",
    "mysql": "+---------+\n| surname |\n+---------+\n| Заяц    |\n| Король  |\n+---------+",
    "aligned": "Город    Фамилия\n-----    -------\nТверь    Заяц\nКлин     Король\n\nКонец  отчёта  за  май",
    "markdown links": "| Фамилия | Город |\n|---|---|\n| [Заяц](http://a.ru) | Уфа |\n| `Король` | Уфа |",
    "html source": "<table><tr><th>Город<th>Фамилия<tr><td>Уфа</td><td><b>Заяц</b></td><tr><td></td><td> Король </td>",
    "quoted delimiter": 'Адрес;ФИО\n"Тверь; ул. Мира";Заяц\n"Клин; ""Луч""";"Король"',
    "title with delimiter": "Отчёт за май, июнь\nФамилия,Город,Долг\nЗаяц,Тверь,5\nКороль,Клин,6",
    "section row": "Фамилия\tГород\nОтдел продаж\nЗаяц\tКлин\nКороль\tУфа",
    "one column": "Фамилия\nЗаяц\nКороль\nСообщение",
    "numbered list": "Фамилии:\n1. Заяц\n2. Король\n\nМороз",
    "answers below labels": "Фамилия\nЗаяц\nГород\nТверь\nФамилия матери:\nКороль",
    "quoted yaml": "- last_name: \"Заяц\"\n  city: Тверь\n- last_name: 'Король'",
    "assignments": "last_name=Заяц\nGET /?city=Тверь&surname=Король&a=1",
    "chat": "[02.03.2024 10:05] Заяц: да\n[02.03.2024 10:06] Король пересылает сообщение.\n[02.03.2024 10:07] INFO: ok",
}


def find_values(text):
    return [text[field.start : field.end] for field in find_name_fields(text)]


@pytest.mark.parametrize("text", CASES.values(), ids=CASES)
def test_finds_exactly_name_values(text):
    assert find_values(text) == ["Заяц", "Король"]


@pytest.mark.parametrize("text", ["Имя\nСообщение\nОтправить", "Фамилия\nОна не указана в договоре.", "size=Большой"])
def test_labels_and_prose_are_not_fields(text):
    assert find_values(text) == []
