"""Tests that a table is restored by cell content, after its rows and columns have been edited."""

import csv
import io

import pytest
from cli_helpers import invoke

HEADER = ["Фамилия", "Имя", "Отчество", "Заметка", "Сумма"]
ROWS = [
    ["Гущин", "Олег", "Ильич", "звонил Гущину", "30"],
    ["Венгров", "Лев", "Львович", "", "10"],
    ["ГУЩИН", "Олег", "Ильич", "звонил Гущину", "20"],
    ["Сорока", "Вера", "", "от Гущина О.И., срочно", "40"],
    ["Шило", "Роза", "Марковна", "", "10"],
]
EDITS = {
    "unchanged": lambda rows: rows,
    "sorted": lambda rows: [rows[0], *sorted(rows[1:], key=lambda row: row[-1])],
    "reversed": lambda rows: [rows[0], *rows[:0:-1]],
    "filtered": lambda rows: [rows[0], rows[3]],
    "added column": lambda rows: [[str(index * 10 or "Ранг"), *row] for index, row in enumerate(rows)],
    "reordered columns": lambda rows: [row[::-1] for row in rows],
    "removed column": lambda rows: [row[1:] for row in rows],
    "renamed columns": lambda rows: [["A", "B", "C", "D", "E"], *rows[1:]],
    "added title": lambda rows: [["Выписка", "май"], *rows],
}


def write_table(path, rows, delimiter):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)


def run_on_table(command, path, rows, *options, delimiter=";"):
    write_table(path, rows, delimiter)
    result = invoke(command, path, "--key", path.with_name("key.json"), *options)
    assert result.exit_code == 0, (result.exception, result.stderr)
    return list(csv.reader(io.StringIO(result.stdout), delimiter=delimiter))


@pytest.mark.parametrize("style", ["placeholder", "initials", "fake"])
@pytest.mark.parametrize("edit", EDITS)
def test_edited_table_is_restored_cell_by_cell(tmp_path, edit, style):
    anonymized = run_on_table("anonymize", tmp_path / "a.csv", [HEADER, *ROWS], "--style", style, "--seed", 1)
    assert all(row[0] != original[0] for row, original in zip(anonymized[1:], ROWS, strict=True))
    restored = run_on_table("deanonymize", tmp_path / "b.csv", EDITS[edit](anonymized), delimiter=",")
    assert restored == EDITS[edit]([HEADER, *ROWS])


def test_each_person_has_one_label(tmp_path):
    rows = run_on_table("anonymize", tmp_path / "a.csv", [HEADER, *ROWS])
    assert [set(filter(None, row[:3])) for row in rows[1:]] == [{f"[ЛИЦО {number}]"} for number in (1, 2, 1, 3, 4)]
    assert rows[1][3] == "звонил [ЛИЦО 1]"


def test_label_in_new_column_or_table_is_restored_by_heading(tmp_path):
    header, row = run_on_table("anonymize", tmp_path / "a.csv", [HEADER, ROWS[1]])
    assert run_on_table("deanonymize", tmp_path / "b.csv", [[*header, "Итог"], [*row, row[0]]])[1] == [
        *ROWS[1],
        "Лев Львович Венгров",
    ]
    answer = "| Имя | Фамилия |\n|---|---|\n| [ЛИЦО 1] | [ЛИЦО 1] |"
    assert invoke("deanonymize", "--key", tmp_path / "key.json", stdin=answer).stdout.endswith("| Лев | Венгров |")
