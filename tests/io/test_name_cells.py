"""Table layouts: the anonymizer hides the cells that hold names, and no others."""

import pytest
from cli_helpers import invoke

from spacy_ru_personcoref.io.columns import classify_heading
from spacy_ru_personcoref.io.name_cells import find_name_cells


def find_values(text, **options):
    rows = [line.split(";") for line in text.split("\n")]
    return [rows[cell.row_index][cell.column_index] for cell in find_name_cells(rows, **options)]


@pytest.mark.parametrize("heading", ["Лечащий врач", "Материально ответственное лицо", "Фам.", "FAM", "Отв."])
def test_abbreviated_and_modified_headings(heading):
    assert classify_heading(heading) is not None
    assert find_values(f"№;{heading}\n1;Заяц\n2;Шило") == ["Заяц", "Шило"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Фамилия;Заяц;Король;Мороз;Гончар\nОклад;1;2;3;4", ["Заяц", "Король", "Мороз", "Гончар"]),
        ("1;Фамилия;;Шило\n2;Город;;Тверь", ["Шило"]),
        ("Король;Лев;Тверь\n(фамилия);(имя);(город)", ["Король", "Лев"]),
        ("Фамилия;Город\nОтдел продаж;\nЗаяц;Тверь\nИтого по отделу;", ["Заяц"]),
        ("Имя;Значение\nТаймаут;5\nПорт;6", []),
        ("Имя;Тип\nЛев;гость\nВера;свой", ["Лев", "Вера"]),
        ("from;to\nМосква;Казань\nКотик;Казань", ["Котик"]),
    ],
    ids=["transposed", "empty cell after label", "captions", "section and total", "settings", "typed people", "route"],
)
def test_layouts(text, expected):
    assert find_values(text) == expected


@pytest.mark.parametrize(("file_name", "delimiter"), [("a.csv", ";"), ("a.txt", "\t")])
@pytest.mark.parametrize(
    ("rows", "expected_rows"),
    [
        ("Товар;Цена\nМолоко;5\nХлеб;6", "Товар;Цена\nМолоко;5\nХлеб;6"),
        ("Повар;Уфа\nГончар;Уфа\nМороз;Уфа", "[ЛИЦО 2];Уфа\n[ЛИЦО 3];Уфа\n[ЛИЦО 4];Уфа"),
    ],
    ids=["other table", "same table"],
)
def test_empty_row_ends_column_only_before_other_table(tmp_path, file_name, delimiter, rows, expected_rows):
    (tmp_path / file_name).write_text(f"Фамилия;Город\nЗаяц;Тверь\n\n{rows}".replace(";", delimiter), "utf-8")
    expected = f"Фамилия;Город\n[ЛИЦО 1];Тверь\n\n{expected_rows}".replace(";", delimiter)
    assert invoke("anonymize", tmp_path / file_name).stdout == expected


def test_heading_homonym_in_data_row_keeps_explicit_columns():
    rows = [["Фамилия", "Имя"], ["Белка", "Ник"], ["Логин", "Олег"], ["Король", "Анна"], ["Шило", "Вера"]]
    cells = {(cell.row_index, cell.column_index): cell.column.part for cell in find_name_cells(rows)}
    assert cells == {
        (row, column): part for row in range(1, 5) for column, part in enumerate(["lastname", "firstname"])
    }
