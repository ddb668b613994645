"""A table as people save it gives the same rows as a clean one."""

import io
from datetime import datetime

import pytest
from openpyxl import Workbook

from spacy_ru_personcoref.errors import PersonCorefError
from spacy_ru_personcoref.io.input_file import open_bytes
from spacy_ru_personcoref.io.tables import match_headings, read_tables

ROWS = [["1", "Белова, Анна Сергеевна"], ["2", "Игорь Петрович Кравец"]]


def read_cells(data, headings=("name", "ФИО")):
    file = open_bytes(data if isinstance(data, bytes) else data.encode())
    return [(table.header, [row.cells for row in table.rows]) for table in read_tables(file, match_headings(headings))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
@pytest.mark.parametrize(
    "text",
    [
        'id,ФИО\n1,"Белова, Анна Сергеевна"\n2,Игорь Петрович Кравец',
        "id;ФИО\r\n1;Белова, Анна Сергеевна\r\n2;Игорь Петрович Кравец\r\n",
        "id\tФИО\r1\tБелова, Анна Сергеевна\r2\tИгорь Петрович Кравец\r",
        "sep=;\nid;ФИО\n1;Белова, Анна Сергеевна\n2;Игорь Петрович Кравец\n",
        "Список, март;;\n;;\nid; ФИО ;\n\n1;Белова, Анна Сергеевна;\n;;\n2;Игорь Петрович Кравец;\n\n",
        'ФИО\nid, ФИО\n1, "Белова, Анна Сергеевна" \n2, Игорь Петрович Кравец\n',
    ],
)
def test_delimited_text(text, encoding):
    assert read_cells(text.encode(encoding)) == [(["id", "ФИО"], ROWS)]


def test_single_column_is_not_split_at_commas():
    assert read_cells("Ф.И.О.\nБелова, Анна\nКравец, Игорь") == [(["Ф.И.О."], [["Белова, Анна"], ["Кравец, Игорь"]])]


def test_every_row_is_data_without_header():
    assert read_cells("1;Белова, Анна Сергеевна\n2;Игорь Петрович Кравец") == [([], ROWS)]
    assert read_cells('Анна Белова\n\n"Гоша" Кравец') == [([], [["Анна Белова"], ['"Гоша" Кравец']])]
    assert read_cells("") == [([], [])]


def test_unclosed_quote_error_gives_line_number():
    with pytest.raises(PersonCorefError, match="line 2"):
        read_cells('id,name\n1,"Анна Белова\n2,Игорь Кравец\n')


def test_workbook_yields_each_sheet():
    workbook = Workbook()
    workbook.active.append(["Примечания"])
    sheet = workbook.create_sheet("Люди")
    for row in [["Список"], [], [None, "id", "ФИО", "дата"], [None, 1.0, "Анна Белова", datetime(2024, 3, 2)], []]:
        sheet.append(row)
    workbook.save(buffer := io.BytesIO())
    assert read_cells(buffer.getvalue()) == [
        ([], [["Примечания"]]),
        (["", "id", "ФИО", "дата"], [["", "1", "Анна Белова", "2024-03-02"]]),
    ]
    with pytest.raises(PersonCorefError, match="truncated or damaged"):
        read_cells(buffer.getvalue()[:500])
