"""One definition of a name column serves the anonymizer, the watch-list and the name lists."""

import csv
import io
import json

import docx
import pytest
from cli_helpers import invoke
from sample_files import make_xlsx, save_to_bytes, unzip_members

from spacy_ru_personcoref import People
from spacy_ru_personcoref.io.columns import classify_heading
from spacy_ru_personcoref.io.name_lists import read_phrases

SURNAMES = ["Бондарь", "Кушнир", "Цой", "Сорока", "Шило", "Голубь", "Кисель", "Повар"]
HEADINGS = [
    "Фамилия заявителя",
    "ФАМИЛИЯ, И. О.",
    "Ф.И.О. врача",
    "Работник",
    "Ответственный",
    "name",
    "clientLastName",
]


@pytest.mark.parametrize(
    ("heading", "part"),
    [
        ("Фамилия (при наличии)", "lastname"),
        ("family_name", "lastname"),
        ("Имя клиента", "firstname"),
        ("first name", "firstname"),
        ("Отчество", "patronymic"),
        ("Фамилия, имя, отчество", "full_name"),
        ("Контактное лицо", "full_name"),
        ("customer_name", "full_name"),
        ("От кого", "full_name"),
        ("Логин", "full_name"),
        ("cardholder", "full_name"),
        ("Прізвище", "lastname"),
        ("Имя файла", None),
        ("company_name", None),
        ("Дата рождения сотрудника", None),
        ("Сотрудник Бондарь", None),
        ("client_id", None),
    ],
)
def test_classify_heading(heading, part):
    assert getattr(classify_heading(heading), "part", None) == part


def write_csv(rows, delimiter=";"):
    csv.writer(buffer := io.StringIO(), delimiter=delimiter).writerows(rows)
    return buffer.getvalue().encode()


def write_docx(rows):
    document = docx.Document()
    for row, cells in zip(document.add_table(len(rows), 2).rows, rows, strict=True):
        row.cells[0].text, row.cells[1].text = cells
    return save_to_bytes(document)


def write_json(rows):
    return json.dumps({"data": {"items": [dict(zip(rows[1], row, strict=True)) for row in rows[2:]]}}).encode()


WRITERS = {
    "a.csv": write_csv,
    "a.xlsx": make_xlsx,
    "a.docx": write_docx,
    "a.json": write_json,
    "table.json": lambda rows: json.dumps(rows).encode(),
    "json.txt": write_json,
    "tabs.txt": lambda rows: write_csv(rows, "\t"),
    "semicolons.txt": write_csv,
    "a.html": lambda rows: ("<table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows)).encode(),
    "a.md": lambda rows: "\n".join(f"| {' | '.join(row)} |" for row in [rows[1], ["---", "---"], *rows[2:]]).encode(),
}


@pytest.mark.parametrize("file_name", WRITERS)
@pytest.mark.parametrize("heading", HEADINGS)
def test_anonymizer_hides_column_and_nothing_else(tmp_path, heading, file_name):
    rows = [["Отчёт", "за май"], ["Отдел", heading], *(["Склад", surname] for surname in SURNAMES[:-1])]
    (tmp_path / file_name).write_bytes(WRITERS[file_name](rows))
    output = invoke("anonymize", tmp_path / file_name).stdout_bytes
    text = (unzip_members(output)["word/document.xml"] if file_name.endswith("docx") else output).decode()
    if "json" in file_name:
        text = json.dumps(json.loads(text), ensure_ascii=False)
    assert [surname for surname in SURNAMES if surname in text] == []
    assert (text.count("[ЛИЦО"), text.count("Склад"), heading in text) == (7, 7, True)


@pytest.mark.parametrize("heading", HEADINGS)
def test_lists_read_column(tmp_path, heading):
    (path := tmp_path / "a.csv").write_bytes(
        write_csv([["Отчёт", "за май"], ["Отдел", heading], *(["Склад", name] for name in SURNAMES)])
    )
    assert list(read_phrases(path)) == [person.name for person in People(known=path).known] == SURNAMES


def test_stop_word_list_keeps_first_entry_that_could_be_heading(tmp_path):
    (tmp_path / "a.csv").write_text("Заказчик\nИсполнитель\nТовар\n", "utf-8")
    assert read_phrases(tmp_path / "a.csv") == ("Заказчик", "Исполнитель", "Товар")


@pytest.mark.parametrize(
    ("file_name", "text", "expected"),
    [
        ("a.csv", "name;price\nМолоко;5\nХлеб;3\n", None),
        ("a.csv", "Должность;Отдел\nСотрудник;Склад\nДиректор;Сбыт\nВодитель;Гараж\n", None),
        (
            "a.csv",
            "Клиент;Сумма\nООО «Вектор»;5\nЦой;3\nИтого;8\n",
            "Клиент;Сумма\nООО «Вектор»;5\n[ЛИЦО 1];3\nИтого;8\n",
        ),
        (
            "a.csv",
            "Фамилия;Должность\nПовар;Сотрудник\nШило;Кондитер\n",
            "Фамилия;Должность\n[ЛИЦО 1];Сотрудник\n[ЛИЦО 2];Кондитер\n",
        ),
        (
            "a.txt",
            "Фамилия: Шило\nИмя: Лев\nДолжность: Повар\n",
            "Фамилия: [ЛИЦО 1]\nИмя: [ЛИЦО 1]\nДолжность: Повар\n",
        ),
        (
            "a.xml",
            "<Лицо><Фамилия>Шило</Фамилия><Имя>Лев</Имя></Лицо>",
            "<Лицо><Фамилия>[ЛИЦО 1]</Фамилия><Имя>[ЛИЦО 1]</Имя></Лицо>",
        ),
        (
            "a.json",
            '{"client": {"name": {"last": "Шило", "first": "Лев"}}}\n',
            '{"client": {"name": {"last": "[ЛИЦО 1]", "first": "[ЛИЦО 1]"}}}\n',
        ),
        ("a.json", '{"from": "Котик", "text": "Это Котик"}\n', '{"from": "[ЛИЦО 1]", "text": "Это [ЛИЦО 1]"}\n'),
        ("a.json", '{"field": "Фамилия", "value": "Шило"}\n', '{"field": "Фамилия", "value": "[ЛИЦО 1]"}\n'),
        (
            "a.json",
            '{"inviter": "Пончик", "x": {"type": "mention_name", "text": "Кекс"}}\n',
            '{"inviter": "[ЛИЦО 1]", "x": {"type": "mention_name", "text": "[ЛИЦО 2]"}}\n',
        ),
    ],
)
def test_only_name_values_are_hidden(tmp_path, file_name, text, expected):
    (tmp_path / file_name).write_text(text, "utf-8")
    assert invoke("anonymize", tmp_path / file_name).stdout == (expected or text)
