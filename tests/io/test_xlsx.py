"""A workbook gives the values that Excel shows, and what it can't give is reported."""

import re

import pytest
from cli_helpers import invoke, invoke_run, parse_records
from openpyxl import Workbook
from sample_files import make_xlsx, save_to_bytes, unzip_members, zip_members

from spacy_ru_personcoref.errors import PersonCorefError
from spacy_ru_personcoref.io.name_lists import read_phrases
from spacy_ru_personcoref.io.xlsx import format_number, read_sheets

ROWS = [["ФИО"], ["Ирина Яшина"]]


def read_rows(data):
    return [row for sheet in read_sheets(data) for row in sheet.rows]


def test_strict_workbook_is_read(tmp_path):
    def make_strict(xml):
        xml = xml.replace(
            b"schemas.openxmlformats.org/spreadsheetml/2006/main", b"purl.oclc.org/ooxml/spreadsheetml/main"
        )
        return xml.replace(b"schemas.openxmlformats.org/officeDocument/2006/", b"purl.oclc.org/ooxml/officeDocument/")

    (tmp_path / "a.xlsx").write_bytes(
        zip_members({name: make_strict(xml) for name, xml in unzip_members(make_xlsx(ROWS)).items()})
    )
    assert read_phrases(tmp_path / "a.xlsx") == ("Ирина Яшина",)


def test_part_names_ignore_letter_case():
    assert read_rows(zip_members({name.upper(): xml for name, xml in unzip_members(make_xlsx(ROWS)).items()})) == ROWS


def test_missing_sheet_is_refused():
    with pytest.raises(PersonCorefError, match="sheet is missing"):
        read_rows(
            zip_members({name: xml for name, xml in unzip_members(make_xlsx(ROWS)).items() if "sheet1" not in name})
        )


def test_character_escapes_and_out_of_range_dates():
    workbook = Workbook()
    workbook.active.append(["а_x000A_б_x0009_в", 79_161_234_567, 45_000])
    workbook.active["B1"].number_format = workbook.active["C1"].number_format = "dd.mm.yyyy"
    assert read_rows(save_to_bytes(workbook)) == [["а\nб\tв", "79161234567", "2023-03-15"]]


@pytest.mark.parametrize(
    ("value", "number_format", "expected"),
    [
        (7, "0000", "0007"),
        (12345, "000", "12345"),
        (1234567890, r"000\-000\-000\ 00", "012-345-678 90"),
        (9161234567, r"[<=9999999]###\-####;\(###\)\ ###\-####", "(916) 123-4567"),
        (0.075, "0.0%", "7.5%"),
        (1234.567, "#,##0.00", "1234.567"),
        (1500, '#,##0 "₽"', "1500"),
        (0.1 + 0.2, "General", "0.3"),
        (0, "#", "0"),
    ],
)
def test_number_formats(value, number_format, expected):
    assert format_number(value, number_format) == expected


def test_uncached_formula_and_skipped_sheet_are_reported(tmp_path):
    workbook = Workbook()
    for row in [["text"], ["Пришла Ирина Яшина."], ['=A2&"!"']]:
        workbook.active.append(row)
    workbook.create_sheet("Март").append(["отзыв"])
    workbook.create_sheet("Пустой")
    workbook.save(tmp_path / "a.xlsx")
    result = invoke_run(tmp_path / "a.xlsx", "--scope", "names", "-f", "jsonl")
    assert (result.exit_code, len(parse_records(result))) == (1, 1)
    assert re.search(r"no saved value \(A3\).*\n.*Март: no column 'text'.*\n.*2 skipped", result.stderr)


def test_hidden_cells_are_omitted_from_anonymized_output(tmp_path):
    workbook = Workbook()
    for row in [["ФИО", "Оклад", "Отдел"], ["Ирина Яшина", 100, "сбыт"], ["Олег Гущин", 200, "склад"]]:
        workbook.active.append(row)
    workbook.active.column_dimensions["B"].hidden = workbook.active.row_dimensions[3].hidden = True
    workbook.create_sheet("Дронов").append(["тайна"])
    workbook["Дронов"].sheet_state = "hidden"
    workbook.save(tmp_path / "a.xlsx")
    result = invoke("anonymize", tmp_path / "a.xlsx")
    assert (result.exit_code, result.stdout) == (1, "\ufeffФИО,Отдел\n[ЛИЦО 1],сбыт\n")
    assert result.stderr.count("omitted") == 3 and "Дронов" not in result.stderr


def test_omitted_text_box_is_reported(tmp_path):
    drawing = {"xl/drawings/drawing1.xml": '<shape xmlns:a="a"><a:t>Олег Гущин</a:t></shape>'}
    (tmp_path / "a.xlsx").write_bytes(zip_members(unzip_members(make_xlsx(ROWS)) | drawing))
    result = invoke("anonymize", tmp_path / "a.xlsx")
    assert result.exit_code == 1 and "text boxes were omitted" in result.stderr
