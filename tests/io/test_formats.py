"""Each format gives the same text, gzipped or not; and what can't be read gets a message that names the cause."""

import gzip
import json
import sys

import docx
import pytest
from cli_helpers import get_chain_names, invoke_run, parse_records
from docx.oxml import parse_xml
from sample_files import (
    WORD_NAMESPACE,
    make_docx,
    make_epub,
    make_fb2,
    make_pdf,
    make_xlsx,
    save_to_bytes,
    unzip_members,
    zip_members,
)

from spacy_ru_personcoref.errors import PersonCorefError
from spacy_ru_personcoref.io import archives
from spacy_ru_personcoref.io import encoding as encoding_module
from spacy_ru_personcoref.io.name_lists import read_aliases, read_phrases
from spacy_ru_personcoref.io.readers import read_records
from spacy_ru_personcoref.io.records import RecordError

LINES = ["Министр Анна Белова открыла школу.", "Её поздравил Игорь Кравец."]
FILES = {
    "a.txt": "\n".join(LINES).encode(),
    "a.csv": ("id,text\n" + "".join(f"{index},{line}\n" for index, line in enumerate(LINES))).encode(),
    "a.TSV": ("Отчёт\n\nТекст \tid\n" + "".join(f"{line}\t1\n\t\n" for line in LINES)).encode("utf-16"),
    "a.xlsx": make_xlsx([["Отчёт"], [], ["id", "text"], *enumerate(LINES)]),
    "a.json": json.dumps([{"text": line} for line in LINES]).encode(),
    "a.jsonl": "\n".join(json.dumps({"text": line}) for line in LINES).encode(),
    "a.html": "".join(f"<p>{line}</p>" for line in LINES).encode(),
    "a.md": "# Министр **А**нна [Белова](http://a.ru) открыла школу.\n\n> Её поздравил <b>Игорь</b> `Кравец`.".encode(),
    "a.docx": make_docx(LINES),
    "a.pdf": make_pdf([LINES[:1], LINES[1:]]),
    "open.pdf": make_pdf([LINES], password=""),
    "a.fb2": make_fb2(LINES, "windows-1251"),
    "a.fb2.zip": zip_members({"a.fb2": make_fb2(LINES)}),
    "a.epub": make_epub(LINES),
    "no_extension": make_docx(LINES),
}


@pytest.fixture
def read_data(tmp_path):
    def read_data(name, data, text_field=None):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return list(read_records([tmp_path / name], text_field, None))

    return read_data


@pytest.mark.parametrize("suffix", ["", ".gz"])
@pytest.mark.parametrize("name", FILES)
def test_every_format_yields_same_text(read_data, name, suffix):
    records = read_data(name + suffix, gzip.compress(FILES[name]) if suffix else FILES[name])
    assert [line for record in records for line in record.text.splitlines() if line] == LINES


def test_row_keeps_number_and_other_cells(read_data):
    first, error = read_data("a.csv", 'Отчёт\n№;Отзыв;;№\n7;"Анна; ""да""\nнет";;8\n9;раз;два;три;четыре\n', "отзыв")
    assert (first.source[-7:], first.text) == ("a.csv:3", 'Анна; "да"\nнет')
    assert first.other_fields == {"№": "7", "№ 4": "8"}
    assert error.source.endswith(":4") and "needs quotation marks" in error.message


def test_markdown_keeps_dialogue_and_tables(read_data):
    (record,) = read_data(
        "a.md", "- Привет, *Анна*!\n- Да.\n\n| a | b |\n|---|---|\n| Белова | Анна |\n\n[Олег]: привет"
    )
    assert record.text == "- Привет, Анна!\n- Да.\na\tb\nБелова\tАнна\n\n[Олег]: привет"


def test_fb2_with_html_entities_and_bare_ampersand(read_data):
    assert read_data("a.fb2", make_fb2(["Анна&nbsp;Белова & <emphasis>К</emphasis>о"]))[0].text == "Анна Белова & Ко"


def test_docx_is_read_fully_with_changes_accepted(read_data):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Шапка"
    paragraph = document.add_paragraph("Пришёл ")._p
    paragraph.append(parse_xml(f"<w:del {WORD_NAMESPACE}><w:r><w:delText>Петров</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {WORD_NAMESPACE}><w:r><w:t>Кра</w:t></w:r><w:r><w:t>вец</w:t></w:r></w:ins>"))
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["Белова", "Анна"], strict=True):
        cell.text = text
    notes = (
        f"<w:footnotes {WORD_NAMESPACE}><w:footnote><w:p><w:r><w:t>Сноска</w:t></w:r></w:p></w:footnote></w:footnotes>"
    )
    (record,) = read_data(
        "a.docx", zip_members({**unzip_members(save_to_bytes(document)), "word/footnotes.xml": notes})
    )
    assert record.text == "Шапка\n\nПришёл Кравец\nБелова\tАнна\n\nСноска"


def test_telegram_json_export(read_data):
    date = {"date": "2024-03-02T10:05:33"}
    messages = [
        {**date, "type": "service", "actor": "Анна", "action": "pin_message", "text": ""},
        {**date, "from": "Анна Белова", "text": ["Привет, ", {"type": "bold", "text": "Игорь"}, "!"]},
        {**date, "from": None, "text": "Да"},
    ]
    chat = {"name": "Чат", "messages": messages}
    text = "[02.03.2024 10:05] Анна Белова: Привет, Игорь!\n[02.03.2024 10:05] Аноним: Да"
    assert [record.text for record in read_data("result.json", json.dumps(chat, indent=1))] == [text]
    account_export = json.dumps({"chats": {"list": [chat, chat]}})
    assert [record.text for record in read_data("result.json", account_export)] == [text] * 2


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", make_pdf([None, None]), "OCR"),
        ("a.pdf", make_pdf([LINES], password="secret"), "password"),
        ("a.pdf", FILES["a.pdf"][:300], "can't be read"),
        ("a.docx", FILES["a.docx"][:300], "damaged"),
        ("a.docx", b"", "no DOCX file inside"),
        ("a.docx", zip_members({"word/document.xml": "<w"}), "damaged"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1", "save it as plain DOCX"),
        ("a.zip", zip_members({"a.txt": "", "b.txt": ""}), "unpack it"),
        ("a.txt.gz", gzip.compress(FILES["a.txt"])[:-20], "truncated"),
        (
            "a.epub",
            zip_members({name: data for name, data in unzip_members(FILES["a.epub"]).items() if "г1" not in name}),
            "chapter",
        ),
        ("a.fb2", b"<html/>", "no FB2"),
        ("a.csv", "id;отзыв\n1;Анна", "among 'id', 'отзыв': name the right one with --text-field"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isascii() else "",
)
def test_unreadable_file_error_names_cause(read_data, name, data, cause):
    (error,) = read_data(name, data)
    assert cause in error.message


def test_scanned_pages_are_reported(read_data):
    record, error = read_data("a.pdf", make_pdf([LINES, None]))
    assert record.text.splitlines() == LINES and "(2)" in error.message


@pytest.mark.parametrize("name", ["a.txt.gz", "a.docx", "a.xlsx", "a.epub"])
def test_oversized_archive_is_refused(read_data, monkeypatch, name):
    for module in (archives, encoding_module):
        monkeypatch.setattr(module, "MAX_BYTES", 100_000)
    filler = bytes(200_000)
    (error,) = read_data(
        name, zip_members({**unzip_members(FILES[name]), "x": filler}) if name in FILES else gzip.compress(filler)
    )
    assert isinstance(error, RecordError) and "over the limit" in error.message


@pytest.mark.parametrize(("name", "library"), [("a.pdf", "pypdf"), ("a.xlsx", "openpyxl")])
def test_missing_library_error_names_extra(read_data, monkeypatch, name, library):
    monkeypatch.setitem(sys.modules, library, None)
    assert "'.[files]'" in read_data(name, FILES[name])[0].message


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.txt", "# список\r\nАнна Белова\r\n\r\n Тыква \r\n".encode("utf-16")),
        ("a.csv", "Список\n№;Фамилия;Имя;Город\n1;Белова;Анна;Тверь\n2;Тыква;;Клин\n".encode()),
        ("a.xlsx", make_xlsx([[1, "Анна Белова"], [2, "Тыква"]])),
        ("a.json", json.dumps(["Анна Белова", "Тыква"]).encode()),
    ],
    ids=range(4),
)
def test_lists_of_names(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert read_phrases(tmp_path / name) == ("Анна Белова", "Тыква")


def test_lists_of_aliases(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("Ульянов, Владимир; Ленин\nПешков, Горький\n", encoding="utf-8")
    assert read_aliases(path) == (("Ульянов, Владимир", "Ленин"), ("Пешков", "Горький"))
    path.write_text("Ленин\nГорький\n", encoding="utf-8")
    with pytest.raises(PersonCorefError, match="no line has two names"):
        read_aliases(path)


def test_lists_apply_to_new_and_saved_pipelines(tmp_path, nlp_names):
    options = []
    for option, text in {"known-names": "Тыква", "stop-words": "Иван Купала", "aliases": "Олег Сомов; Ленин"}.items():
        (tmp_path / option).write_text(text, encoding="utf-8")
        options += [f"--{option}", tmp_path / option]
    nlp_names.to_disk(tmp_path / "model")
    text = "В ночь на Ивана Купалу мы позвонили Тыкве. Потом выступил Ленин."
    for pipeline in (["--scope", "names"], ["--model", tmp_path / "model"]):
        (record,) = parse_records(invoke_run("-f", "jsonl", *options, *pipeline, stdin=text))
        assert get_chain_names(record) == ["Тыква", "Олег Сомов"]
