"""`personcoref anonymize` and `deanonymize`: no real name in any part of the output, and nothing lost."""

import csv
import io
import json
import re
import sys
from functools import cache
from urllib.parse import unquote

import docx
import pytest
from cli_helpers import invoke
from docx.oxml import parse_xml
from sample_files import WORD_NAMESPACE, make_docx, make_pdf, make_xlsx, save_to_bytes, unzip_members, zip_members

TEXT = "Иск подал Игорь Кравцов.\r\nКравцову ответила Анна Белова."
ANONYMIZED = "Иск подал [ЛИЦО 1].\r\n[ЛИЦО 1] ответила [ЛИЦО 2]."
REAL_NAME = re.compile("кравцов|белов|игор|анна|щукин|сомов|kravtsov|belova", re.IGNORECASE)


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def invoke_command(line, stdin=None):
    return invoke(*line.split(), stdin=stdin)


@pytest.fixture
def run_round_trip(tmp_path):
    def run_round_trip(name, data, options=""):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        for line in (f"anonymize {name} -o out.{name} {options}", f"deanonymize out.{name} -o back.{name}"):
            result = invoke_command(f"{line} --key key.json")
            assert result.exit_code == 0, (result.exception, result.stderr)
        return (tmp_path / f"out.{name}").read_bytes(), (tmp_path / f"back.{name}").read_bytes()

    return run_round_trip


def test_key_is_written_on_request_with_owner_only_mode(tmp_path):
    assert invoke_command("anonymize", TEXT.encode()).stdout_bytes.decode() == ANONYMIZED
    assert not list(tmp_path.iterdir())
    invoke_command("anonymize --key key.json", TEXT.encode())
    assert sys.platform == "win32" or (tmp_path / "key.json").stat().st_mode & 0o777 == 0o600
    assert invoke_command("anonymize --key key.json", "Пришла Белова.").stdout == "Пришла [ЛИЦО 2]."
    assert invoke_command("deanonymize --key key.json", "Спросите у [ЛИЦО 2].").stdout == "Спросите у Анны Беловой."


@pytest.mark.parametrize("style", ["placeholder", "initials", "fake"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\ufeff" + TEXT),
        ("a.md", "# **Игорь Кравцов**\n\n[Кравцову](mailto:kravtsov@mail.ru) ответила _Анна Белова_.\n"),
        (
            "a.csv",
            'Дело Кравцова;;\r\n\r\nФамилия;Имя;text;sum\r\nКравцов;Игорь;"Анна Белова; ""да""\nКравцову";-5\r\n'
            "Кравцову;;=Белова;+7 999\r\nЩукин;;belova@mail.ru;1,5\r\n",
        ),
        ("a.tsv", 'Игорь Кравцов\t"Анна" Белова\n'),
        (
            "a.jsonl",
            '{"id": 1.50, "file": "kravtsov_isk.pdf", "meta": {"Анна Белова": ["с Беловой"], "author": "щукин"}}\n'
            '{"text": "Иск подал Игорь Кравцов.", "n": null}\n',
        ),
        ("a.json", '[{"text": "Пришёл Игорь Кравцов."}, "Кравцов", "Кравцову"]\n'),
    ],
    ids=lambda value: value if value.startswith("a.") else "",
)
def test_round_trip_keeps_format_and_restores_exactly(run_round_trip, name, text, style):
    anonymized, restored = run_round_trip(name, text, f"--style {style} --seed 1")
    assert REAL_NAME.findall(anonymized.decode()) == [] and restored.decode() == text


def test_table_keeps_shape_and_escapes_formulas(run_round_trip):
    text = "Фамилия;Имя;Отчество;Текст;Сумма\nКравцов;Игорь;Петрович;=1+1;-5\nЧайник;;;Кравцов пришёл, сел;2\n"
    anonymized, _ = run_round_trip("a.csv", text.encode("cp1251"))
    assert list(csv.reader(io.StringIO(anonymized.decode()), delimiter=";")) == [
        ["\ufeffФамилия", "Имя", "Отчество", "Текст", "Сумма"],
        ["[ЛИЦО 1]", "[ЛИЦО 1]", "[ЛИЦО 1]", "'=1+1", "-5"],
        ["[ЛИЦО 2]", "", "", "[ЛИЦО 1] пришёл, сел", "2"],
    ]


def test_malformed_record_is_omitted():
    result = invoke_command("anonymize --text-field body", '{"body": "Пришёл Кравцов."}\n{"body": "Анна Белова\n')
    assert (result.exit_code, json.loads(result.stdout)) == (1, {"body": "Пришёл [ЛИЦО 1]."})


def test_directory_file_names_are_stored_only_in_key(tmp_path):
    files = {
        "Белова/иск.txt": TEXT.encode(),
        "Кравцов.pdf": make_pdf([["Пришла Анна Белова."]]),
        "Щукин.xlsx": make_xlsx([["ФИО", "год"], ["Игорь Кравцов", 1980]]),
    }
    (tmp_path / "in" / "Белова").mkdir(parents=True)
    for name, data in files.items():
        (tmp_path / "in" / name).write_bytes(data)
    assert invoke_command("anonymize in -o out --key key.json").exit_code == 0
    assert {path.name: path.read_bytes().decode("utf-8-sig") for path in (tmp_path / "out").iterdir()} == {
        "0001.txt": ANONYMIZED,
        "0002.txt": "Пришла [ЛИЦО 2].",
        "0003.csv": "ФИО,год\r\n[ЛИЦО 1],1980\r\n",
    }
    assert invoke_command("deanonymize out -o back --key key.json").exit_code == 0
    assert (tmp_path / "back" / "Белова" / "иск.txt").read_bytes() == TEXT.encode()
    assert (tmp_path / "back" / "Кравцов.pdf.txt").read_text("utf-8") == "Пришла Анна Белова."
    assert "would be overwritten" in str(invoke_command("deanonymize out -o back --key key.json").exception)


def test_keep_stop_words_and_jobs(tmp_path):
    (tmp_path / "keep.txt").write_text("Анна Белова\n", encoding="utf-8")
    (tmp_path / "stop.txt").write_text("Иван Купала\n", encoding="utf-8")
    text = "На Ивана Купалу Анна Белова судила Игоря Кравцова и Олега Сомова."
    result = invoke_command("anonymize --keep keep.txt --keep Сомов --stop-words stop.txt --jobs 2", text)
    assert result.stdout == "На Ивана Купалу Анна Белова судила [ЛИЦО 1] и Олега Сомова."


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("in/a.txt -o in/a.txt", "also an input"),
        ("in/a.txt --key in/a.txt", "keep the key apart"),
        ("in/a.txt -o b.txt --key b.txt", "keep the key apart"),
        ("in -o . ", "would mix"),
        ("in -o in/out", "would mix"),
        ("in -o out.txt", "must be a directory"),
        ("in/a.txt -o a.docx", "comes out as a .txt"),
        ("in/a.txt --key notes.txt", "not a key"),
    ],
)
def test_invalid_options_write_nothing(tmp_path, options, cause):
    (tmp_path / "in").mkdir()
    for name in ("in/a.txt", "notes.txt"):
        (tmp_path / name).write_bytes(TEXT.encode())
    assert cause in str(invoke_command(f"anonymize {options}").exception)
    assert [path.read_bytes() for path in tmp_path.rglob("*.*")] == [TEXT.encode()] * 2


@cache
def make_contract():
    document = docx.Document()
    document.core_properties.author, document.core_properties.last_modified_by = "Игорь Кравцов", "belova_a"
    document.core_properties.title = "Договор с Кравцовым"
    paragraph = document.add_paragraph("Договор подписал Иг")
    paragraph.add_run("орь ")
    paragraph.add_run("Крав").bold = True
    paragraph.add_run("цов").bold = True
    paragraph.add_run(" вчера.").italic = True
    document.add_comment(paragraph.runs[0], "Спросить у Беловой", author="Олег Сомов", initials="ОС")
    revised_paragraph = document.add_paragraph("Свидетель: ")._p
    for xml in (
        '<w:del {} w:author="Щукин"><w:r><w:delText>Щукин</w:delText></w:r></w:del>',
        '<w:ins {} w:author="Щукин"><w:r><w:t>Сомов</w:t></w:r></w:ins>',
        '<w:bookmarkStart {} w:id="1" w:name="Кравцов_подпись"/>',
        '<w:r {}><w:instrText>HYPERLINK "mailto:krav</w:instrText><w:instrText>tsov@mail.ru"</w:instrText></w:r>',
        "<w:r {}><w:pict><w:txbxContent><w:p><w:r><w:t>Кравцову</w:t></w:r></w:p></w:txbxContent></w:pict></w:r>",
    ):
        revised_paragraph.append(parse_xml(xml.format(WORD_NAMESPACE)))
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["Анна Белова", "директор"], strict=True):
        cell.text = text
    document.sections[0].header.paragraphs[0].text = "Дело Беловой"
    document.part.relate_to(
        "file:///C:/Users/kravtsov/%D0%91%D0%B5%D0%BB%D0%BE%D0%B2%D0%B0.doc", "link", is_external=True
    )
    note = "<w:footnote><w:p><w:r><w:t>Со слов Кравцова</w:t></w:r></w:p></w:footnote>"
    notes = f"<w:footnotes {WORD_NAMESPACE}>{note}</w:footnotes>"
    return zip_members({**unzip_members(save_to_bytes(document)), "word/footnotes.xml": notes})


@pytest.mark.parametrize("style", ["placeholder", "initials", "fake"])
def test_docx_is_anonymized_in_every_part(run_round_trip, style):
    anonymized, restored = run_round_trip("a.docx", make_contract(), f"--style {style} --seed 1")
    parts, original = unzip_members(anonymized), unzip_members(make_contract())
    assert original.keys() - parts.keys() == {"docProps/thumbnail.jpeg"}
    content = unquote(b"".join(parts.values()).decode())
    assert REAL_NAME.findall(content + re.sub("<[^>]*>", "", content)) == []
    assert '"ОС"' not in content and "thumbnail" not in content
    original_docx, anonymized_docx, restored_docx = (
        docx.Document(io.BytesIO(data)) for data in (make_contract(), anonymized, restored)
    )
    assert [(run.bold, run.italic) for run in anonymized_docx.paragraphs[0].runs] == [
        (run.bold, run.italic) for run in original_docx.paragraphs[0].runs
    ]
    assert [docx_style.name for docx_style in anonymized_docx.styles] == [
        docx_style.name for docx_style in original_docx.styles
    ]
    assert [paragraph.text for paragraph in restored_docx.paragraphs] == [
        paragraph.text for paragraph in original_docx.paragraphs
    ]
    assert (restored_docx.tables[0].cell(0, 0).text, restored_docx.core_properties.author) == (
        "Анна Белова",
        "Игорь Кравцов",
    )
    assert ">Щукин</w:delText>" in unzip_members(restored)["word/document.xml"].decode()


def test_surrogate_surname_stays_bold(run_round_trip):
    anonymized, _ = run_round_trip("a.docx", make_contract(), "--style fake")
    runs = docx.Document(io.BytesIO(anonymized)).paragraphs[0].runs
    assert re.fullmatch(r"[А-Я]\w+", "".join(run.text for run in runs if run.bold))


@pytest.mark.parametrize("part", ["word/embeddings/a.xlsx", "word/vbaProject.bin", "word/a.mht", "word/media/a.png"])
def test_opaque_docx_part_is_refused(tmp_path, part):
    (tmp_path / "a.docx").write_bytes(zip_members({**unzip_members(make_docx([TEXT])), part: "Кравцов"}))
    result = invoke_command("anonymize a.docx -o b.docx --key key.json")
    assert result.exit_code == 1 and part in result.stderr and [path.name for path in tmp_path.iterdir()] == ["a.docx"]
    assert (invoke_command("anonymize a.docx -o b.docx --keep-pictures").exit_code == 0) == part.endswith(".png")


def test_table_typed_as_tabbed_docx_paragraphs_is_anonymized(run_round_trip):
    lines = ["Список:", "№\tФамилия\tГород", "1\tЗаяц\tТверь", "2\tКороль\tКлин"]
    anonymized, restored = (
        [paragraph.text for paragraph in docx.Document(io.BytesIO(data)).paragraphs]
        for data in run_round_trip("a.docx", make_docx(lines))
    )
    assert anonymized == [*lines[:2], "1\t[ЛИЦО 1]\tТверь", "2\t[ЛИЦО 2]\tКлин"]
    assert restored == lines


def test_default_author_is_not_hidden_in_body_text(run_round_trip):
    document = docx.Document()
    document.core_properties.author = "Пользователь"
    document.add_paragraph("Пользователь обязуется платить. Права Пользователя защищены.")
    anonymized = docx.Document(io.BytesIO(run_round_trip("a.docx", save_to_bytes(document))[0]))
    assert (anonymized.paragraphs[0].text, anonymized.core_properties.author) == (
        document.paragraphs[0].text,
        "[ЛИЦО 1]",
    )


def test_files_with_identical_anonymized_text_are_restored_separately(tmp_path):
    texts = {"a.txt": "Пришёл Игорь Кравцов.", "b.txt": "Пришёл Кравцов."}
    for name, text in texts.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    invoke_command("anonymize a.txt b.txt -o out --key key.json")
    assert {path.read_text("utf-8") for path in (tmp_path / "out").iterdir()} == {"Пришёл [ЛИЦО 1]."}
    invoke_command("deanonymize out -o back --key key.json")
    assert {path.name: path.read_text("utf-8") for path in (tmp_path / "back").iterdir()} == texts
