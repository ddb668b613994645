"""`personcoref anonymize` hides entities in every file format, and `deanonymize` restores the files exactly."""

import csv
import io
import json
import re
from pathlib import Path
from random import Random
from urllib.parse import unquote

import docx
import pytest
from cli_helpers import invoke
from docx.oxml import parse_xml
from sample_files import WORD_NAMESPACE, make_xlsx, save_to_bytes, unzip_members, zip_members

from spacy_ru_personcoref.anonymization.recognizers.registry import RECOGNIZERS

STYLES = ("placeholder", "initials", "fake")


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_round_trip(name, data, style="placeholder"):
    """Return the anonymized and the restored contents of the file `name`, under a new key."""
    Path(name).write_bytes(data if isinstance(data, bytes) else data.encode())
    Path("key.json").unlink(missing_ok=True)
    output = Path(f"out.{name}".replace(".xlsx", ".csv"))
    for arguments in (
        ("anonymize", name, "-o", output, "--style", style, "--seed", 1),
        ("deanonymize", output, "-o", f"back.{output}"),
    ):
        result = invoke(*arguments, "--key", "key.json")
        assert result.exit_code == 0, (result.exception, result.stderr)
    contents = output.read_bytes(), Path(f"back.{output}").read_bytes()
    return contents if name.endswith(".docx") else tuple(content.decode("utf-8-sig") for content in contents)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "a.csv",
            "Товар;Телефон;Паспорт;Адрес;Сумма\nтелефон;2-34-56, 2-34-57;4510123456;Выселки;123456\n"
            'чайник;нет;;ЖК "Липки" 5;4510\n\nКод;Тираж\n1;55555\n',
            "Товар;Телефон;Паспорт;Адрес;Сумма\nтелефон;[ТЕЛЕФОН 1], [ТЕЛЕФОН 2];[ПАСПОРТ 1];[АДРЕС 1];123456\n"
            "чайник;нет;;[АДРЕС 2];4510\n\nКод;Тираж\n1;55555\n",
        ),
        (
            "form.csv",
            "Адрес;Выселки\nДолжность;кассир\nДата рождения;1980-03-12\nОклад;55000\n",
            "Адрес;[АДРЕС 1]\nДолжность;кассир\nДата рождения;[ДАТА РОЖДЕНИЯ 1]\nОклад;55000\n",
        ),
        (
            "a.md",
            "| Логин | Дата рождения | Принят |\n|---|---|---|\n| kot77 | 12.03.1980 | 01.02.2020 |\n",
            "| Логин | Дата рождения | Принят |\n|---|---|---|\n| [ЛОГИН 1] | [ДАТА РОЖДЕНИЯ 1] | 01.02.2020 |\n",
        ),
        (
            "a.jsonl",
            '{"id": 7707083893, "snils": 11223344595, "phones": [79161234567, "8 916 123-45-67"], "sum": 1.50}\n'
            '{"passport": {"series": "4510", "pages": 2000}, "address": {"type": "home", "city": "Тверь"}}\n'
            '{"field": "Телефон", "value": 234567, "ref": 11223344595}\n',
            '{"id": 7707083893, "snils": "[СНИЛС 1]", "phones": ["[ТЕЛЕФОН 1]", "[ТЕЛЕФОН 1]"], "sum": 1.50}\n'
            '{"passport": {"series": "[ПАСПОРТ 1]", "pages": 2000}, '
            '"address": {"type": "home", "city": "[АДРЕС 1]"}}\n'
            '{"field": "Телефон", "value": "[ТЕЛЕФОН 2]", "ref": "[СНИЛС 1]"}\n',
        ),
        (
            "a.json",
            '{"columns": ["year", "phone"], "data": [[2020, 234567]]}\n',
            '{"columns": ["year", "phone"], "data": [[2020, "[ТЕЛЕФОН 1]"]]}\n',
        ),
        (
            "a.srt",
            "1\n00:00:01,000 --> 00:00:02,000\nМой телефон 8 916\n123-45-67\n\n2\n00:00:03,000 --> 00:00:04,000\nДа.\n",
            "1\n00:00:01,000 --> 00:00:02,000\nМой телефон [ТЕЛЕФОН 1]\n\n2\n00:00:03,000 --> 00:00:04,000\nДа.\n",
        ),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_fields_are_hidden_by_heading_and_restored(name, text, expected):
    assert run_round_trip(name, text) == (expected, text)
    anonymized, restored = run_round_trip(name, text, "fake")
    assert restored == text != anonymized


def test_json_surrogate_stays_number():
    anonymized, _ = run_round_trip("a.json", '{"phone": 79161234567}\n', "fake")
    assert json.loads(anonymized)["phone"] in range(70_000_000_000, 80_000_000_000) and "1234567" not in anonymized


@pytest.mark.parametrize("surrogate", ["35", "0035"])
def test_json_number_with_unusual_surrogate_is_restored(monkeypatch, surrogate):
    monkeypatch.setattr(type(RECOGNIZERS["PHONE"]), "create_surrogate", lambda self, original, random: surrogate)
    text = '{"phone": 79161234567}\n'
    assert run_round_trip("a.json", text, "fake") == (f'{{"phone": "{surrogate}"}}\n', text)


def test_json_number_converted_to_csv_is_restored_as_text():
    run_round_trip("a.json", '{"phone": 79161234567}\n')
    Path("b.csv").write_text("phone\n[ТЕЛЕФОН 1]\n", "utf-8")
    assert invoke("deanonymize", "b.csv", "--key", "key.json").stdout == "phone\n79161234567\n"


def test_workbook_numbers_are_hidden_by_heading():
    anonymized, _ = run_round_trip("a.xlsx", make_xlsx([["Паспорт", "Оклад"], [4510123456, 123456]]))
    assert anonymized == "Паспорт,Оклад\r\n[ПАСПОРТ 1],123456\r\n"


def test_value_of_later_file_is_hidden_in_earlier_file():
    Path("a.txt").write_text("Метка 4510123456.", "utf-8")
    Path("b.txt").write_text("Паспорт 45 10 123456, а не [ПАСПОРТ 1].", "utf-8")
    assert (
        invoke("anonymize", "a.txt", "b.txt").stdout == "Метка [ПАСПОРТ 2].\nПаспорт [ПАСПОРТ 2], а не [ПАСПОРТ 1].\n"
    )


@pytest.mark.parametrize("style", ["placeholder", "fake"])
def test_docx_entities_are_hidden_in_runs_links_fields_and_custom_xml(style):
    document = docx.Document()
    paragraph = document.add_paragraph("Тел. +7 916 ")
    paragraph.add_run("123\n45").bold = True
    paragraph.add_run("-67, звоните.")
    field = '<w:r {}><w:instrText>HYPERLINK "tel:+7916</w:instrText><w:instrText>1234567"</w:instrText></w:r>'
    paragraph._p.append(parse_xml(field.format(WORD_NAMESPACE)))
    paragraph._p.append(parse_xml(f'<w:bookmarkStart {WORD_NAMESPACE} w:id="1" w:name="_Toc7707083893"/>'))
    document.part.relate_to("mailto:kot77@mail.ru", "link", is_external=True)
    table = document.add_table(2, 2)
    for cell, text in zip(table._cells, ["Отдел", "Дата рождения", "Сбыт", "12.03.1980"], strict=True):
        cell.text = text
    custom_part = {"customXml/item9.xml": "<client><snils>11223344595</snils></client>"}
    empty_styles = {f"word/{name}.xml": f"<w:styles {WORD_NAMESPACE}/>" for name in ("styles", "stylesWithEffects")}
    data = zip_members(unzip_members(save_to_bytes(document)) | custom_part | empty_styles)

    anonymized, restored = run_round_trip("a.docx", data, style)
    content = unquote(b"".join(unzip_members(anonymized).values()).decode())
    assert re.findall(r"1234567|45-67|kot77|12\.03\.1980|11223344595", re.sub("</?w:[^>]*>", "", content)) == []
    assert "_Toc7707083893" in content
    assert docx.Document(io.BytesIO(restored)).paragraphs[0].text == paragraph.text
    restored_content = b"".join(unzip_members(restored).values()).decode()
    assert all(value in restored_content for value in ("<w:br/>", "mailto:kot77@mail.ru", ">11223344595<"))


CELLS = [
    *("", "нет", "Олег Гущин", "+7 916 123-45-67", "89161234567", "4510", "123456", "12.03.1980", "@oleg_g"),
    *("г. Тверь, ул. Гущина, д. 5", 'ЖК "Липки"\nдом 5', "kot77@mail.ru", "[ТЕЛЕФОН 1]", "паспорт 45 10"),
]
HEADER = ["ФИО", "Телефон", "Адрес", "Заметка"]


@pytest.mark.parametrize("style", STYLES)
def test_random_table_round_trip_is_exact(style):
    random = Random(style)
    rows = [random.choices(CELLS, k=len(HEADER)) for _ in range(10)]
    csv.writer(buffer := io.StringIO()).writerows([HEADER, *rows])
    anonymized, restored = run_round_trip("a.csv", buffer.getvalue(), style)
    assert restored == buffer.getvalue()
    assert [len(row) for row in csv.reader(io.StringIO(anonymized))] == [len(HEADER)] * (len(rows) + 1)
    records = [
        dict(zip(HEADER, (int(cell) if cell.isdecimal() else cell for cell in row), strict=True)) for row in rows
    ]
    text = json.dumps(records, ensure_ascii=False) + "\n"
    assert run_round_trip("a.json", text, style)[1] == text
