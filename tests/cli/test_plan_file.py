"""`personcoref anonymize --plan` and `--apply`: the output follows the edited plan, and no unreviewed value leaks."""

import csv
import io
import re
import sys
import unicodedata
from pathlib import Path

import openpyxl
import pytest
from cli_helpers import invoke

TEXT = (
    "Иск подал Игорь Кравцов, тел. +7 912 345-67-89, СНИЛС 011-223-344 11.\n"
    "Кравцову ответила Анна Белова, почта belova@mail.ru, тел. 8 (495) 765-43-21.\n"
    "Дело А40-1234/25 о складе в деревне Гадюкино.\n"
)
ANONYMIZED = (
    "Иск подал [ЛИЦО 1], тел. [ТЕЛЕФОН 1], СНИЛС [СНИЛС 1].\n"
    "[ЛИЦО 1] ответила [ЛИЦО 2], почта [ПОЧТА 1], тел. [ТЕЛЕФОН 2].\n"
    "Дело А40-1234/25 о складе в деревне Гадюкино.\n"
)


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text(TEXT, encoding="utf-8")


def run_anonymize(options):
    return invoke("anonymize", *options.split())


class Plan:
    """The cells of a CSV plan, to edit as in a spreadsheet."""

    def __init__(self, data):
        self.header, *self.rows = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))

    def get_row(self, value):
        (row,) = [row for row in self.rows if value in row[1]]
        return row

    def delete_row(self, value):
        self.rows.remove(self.get_row(value))

    def add_row(self, entity_type, value, label=""):
        self.rows.append([entity_type, value, label])

    def save(self, rows=None, encoding="utf-8", delimiter=","):
        with Path("plan.csv").open("w", encoding=encoding, errors="replace", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(rows or [self.header, *self.rows])

    def apply(self, options="", **save_options):
        self.save(**save_options)
        result = run_anonymize(f"in.txt --apply plan.csv {options}")
        assert result.exit_code == 0, result.exception
        return result.stdout

    def get_error(self, options=""):
        self.save()
        result = run_anonymize(f"in.txt --apply plan.csv -o out.txt --key new.json {options}")
        assert not Path("out.txt").exists() and not Path("new.json").exists()
        return str(result.exception)


_plans_by_text = {}


def write_plan(text=TEXT, options=""):
    Path("in.txt").write_text(text, encoding="utf-8")
    if options or text not in _plans_by_text:
        Path("plan.csv").unlink(missing_ok=True)
        result = run_anonymize(f"in.txt --plan plan.csv {options}")
        assert result.exit_code == 0, result.exception
        if options:
            return Plan(Path("plan.csv").read_bytes())
        _plans_by_text[text] = Path("plan.csv").read_bytes()
    return Plan(_plans_by_text[text])


def restore_text(text):
    return invoke("deanonymize", "--key", "key.json", stdin=text).stdout


def test_plan_lists_each_value_once_and_writes_nothing_else():
    result = run_anonymize("in.txt --plan plan.csv -o out.txt --key key.json")
    assert (result.exit_code, result.stdout) == (0, "")
    assert sorted(path.name for path in Path().iterdir()) == ["in.txt", "plan.csv"]
    assert sys.platform == "win32" or Path("plan.csv").stat().st_mode & 0o777 == 0o600
    plan = Plan(Path("plan.csv").read_bytes())
    assert plan.header[:-1] == ["type", "value", "label", "count", "confidence", "context", "spellings"]
    assert sorted(row[:4] for row in plan.rows) == [
        ["EMAIL", "belova@mail.ru", "[ПОЧТА 1]", "1"],
        ["PERSON", "Анна Белова", "[ЛИЦО 2]", "1"],
        ["PERSON", "Игорь Кравцов", "[ЛИЦО 1]", "2"],
        ["PHONE", "'+7 912 345-67-89", "[ТЕЛЕФОН 1]", "1"],
        ["PHONE", "'8 (495) 765-43-21", "[ТЕЛЕФОН 2]", "1"],
        ["SNILS", "'011-223-344 11", "[СНИЛС 1]", "1"],
    ]
    confidences = [float(row[4]) for row in plan.rows]
    assert confidences == sorted(confidences) and confidences[0] < confidences[-1]
    assert "ответила Анна Белова, почта" in plan.get_row("Белова")[5]
    assert plan.get_row("Кравцов")[6] == "Кравцову"


def test_plan_shows_labels_of_key_without_changing_key():
    invoke("anonymize", "--key", "key.json", stdin="Пришли Олег Сомов, Анна Белова и Пётр Щукин.")
    stored_key = Path("key.json").read_bytes()
    plan = write_plan(options="--key key.json")
    assert Path("key.json").read_bytes() == stored_key
    assert [plan.get_row(value)[2] for value in ("Белова", "Кравцов")] == ["[ЛИЦО 2]", "[ЛИЦО 4]"]
    plan.get_row("Кравцов")[2] = "[ЛИЦО 3]"
    assert plan.apply("--key key.json").startswith("Иск подал [ЛИЦО 3],")
    assert restore_text("Пришёл [ЛИЦО 3].") == "Пришёл Пётр Щукин."


@pytest.mark.parametrize("style", ["placeholder", "initials", "fake"])
def test_unedited_plan_gives_same_output_as_no_plan(style):
    options = f"--style {style} --seed 1"
    output = write_plan().apply(f"{options} --key key.json")
    assert output == run_anonymize(f"in.txt {options}").stdout
    assert restore_text(output) == TEXT


def test_deleted_rows_stay_in_output_and_out_of_key():
    plan = write_plan()
    plan.delete_row("Кравцов")
    plan.delete_row("912")
    plan.delete_row("belova@")
    assert plan.apply("--key key.json") == (
        "Иск подал Игорь Кравцов, тел. +7 912 345-67-89, СНИЛС [СНИЛС 1].\n"
        "Кравцову ответила [ЛИЦО 2], почта belova@mail.ru, тел. [ТЕЛЕФОН 2].\n"
        "Дело А40-1234/25 о складе в деревне Гадюкино.\n"
    )
    assert not re.search("равцов|912|belova", Path("key.json").read_text("utf-8"))


def test_plan_is_applied_again_after_further_edits():
    plan = write_plan()
    plan.add_row("МЕСТО", "Гадюкино")
    assert plan.apply("--key key.json") == ANONYMIZED.replace("Гадюкино", "[МЕСТО 1]")
    plan.delete_row("Кравцов")
    plan.delete_row("912")
    output = plan.apply("--key key.json")
    assert "Игорь Кравцов, тел. +7 912 345-67-89" in output and "Кравцову ответила [ЛИЦО 2]" in output
    assert "[МЕСТО 1]" in output


def test_plan_without_rows_changes_nothing():
    plan = write_plan()
    plan.rows.clear()
    assert plan.apply() == TEXT


def test_added_values_are_hidden_in_any_spelling_and_case():
    text = "Дело А40-1234/25 (а40 1234/25) ведёт Анна Белова. Склад «Зелёная долина» сгорел. У «Зелёной долины» долги."
    plan = write_plan(text)
    plan.rows = [plan.get_row("Белова")]
    plan.add_row("case_number", "А40-1234/25")
    plan.add_row("ORG", "Зелёная долина", "[ORG 7]")
    output = plan.apply("--key key.json")
    assert output == (
        "Дело [CASE_NUMBER 1] ([CASE_NUMBER 1]) ведёт [ЛИЦО 1]. Склад «[ORG 7]» сгорел. У «[ORG 7]» долги."
    )
    assert restore_text(output) == text


@pytest.mark.parametrize("value", ["Пётр Сорока", "Сорока Пётр", "Петру Сороке"])
def test_added_person_is_hidden_in_all_cases(value):
    text = "Письмо ушло Петру Сороке. Сорока молчит, с Сорокой П.И. спорят, а Петя ждёт. На ветке сидит сорока."
    plan = write_plan(text, "--entities PHONE")
    plan.add_row("ЛИЦО", value)
    output = plan.apply("--entities PHONE --key key.json")
    assert output == "Письмо ушло [ЛИЦО 1]. [ЛИЦО 1] молчит, с [ЛИЦО 1] спорят, а [ЛИЦО 1] ждёт. На ветке сидит сорока."
    assert restore_text("Это [ЛИЦО 1].").replace("ё", "е") == "Это Петр Сорока."


def test_added_person_is_hidden_across_files():
    Path("inputs").mkdir()
    Path("inputs/a.txt").write_text("Заказ принял Шеф.", encoding="utf-8")
    Path("inputs/b.csv").write_text("id,text\n1,Спасибо Шефу\n", encoding="utf-8")
    assert run_anonymize("inputs --plan plan.csv").exit_code == 0
    plan = Plan(Path("plan.csv").read_bytes())
    plan.rows = [["PERSON", "Шеф"]]
    plan.save()
    assert run_anonymize("inputs --apply plan.csv -o outputs").exit_code == 0
    outputs = [path.read_text("utf-8-sig") for path in sorted(Path("outputs").iterdir())]
    assert outputs == ["Заказ принял [ЛИЦО 1].", "id,text\n1,Спасибо [ЛИЦО 1]\n"]


def test_added_value_is_hidden_inside_deleted_value():
    plan = write_plan()
    plan.delete_row("belova@")
    plan.add_row("LOGIN", "belova")
    assert "почта [LOGIN 1]@mail.ru" in plan.apply()


def test_person_with_row_stays_hidden_inside_deleted_address():
    plan = write_plan("Игорь Кравцов живёт по адресу: г. Тверь, ул. Игоря Кравцова, д. 5.")
    plan.delete_row("Тверь")
    assert plan.apply() == "[ЛИЦО 1] живёт по адресу: г. Тверь, ул. [ЛИЦО 1], д. 5."


def test_rows_with_one_label_are_merged():
    plan = write_plan()
    plan.get_row("Кравцов")[2], plan.get_row("912")[2] = "лицо 2", "[ТЕЛЕФОН 2]"
    output = plan.apply("--key key.json")
    assert output == ANONYMIZED.replace("ЛИЦО 1", "ЛИЦО 2").replace("ТЕЛЕФОН 1", "ТЕЛЕФОН 2")
    assert restore_text(output) == TEXT
    assert restore_text("Это [ЛИЦО 2], [ТЕЛЕФОН 2].") == "Это Анна Белова, 8 (495) 765-43-21."


def test_added_row_above_header_is_not_lost():
    plan = write_plan()
    output = plan.apply(rows=[["место", "Гадюкино"], plan.header, *plan.rows])
    assert output == ANONYMIZED.replace("Гадюкино", "[МЕСТО 1]")


def test_changed_type_changes_placeholder():
    plan = write_plan()
    plan.get_row("Кравцов")[0], plan.get_row("011")[0] = "ORG", "INN"
    plan.get_row("belova@")[0:3:2] = "PERSON", "[ЛИЦО 2]"
    expected = ANONYMIZED.replace("ЛИЦО 1", "ORG 1").replace("СНИЛС 1", "ИНН 1").replace("ПОЧТА 1", "ЛИЦО 2")
    assert plan.apply() == expected


def test_edited_copy_of_row_is_added_row():
    plan = write_plan()
    plan.rows.insert(0, ["МЕСТО", "Гадюкино", "", *plan.get_row("912")[3:]])
    assert plan.apply() == ANONYMIZED.replace("Гадюкино", "[МЕСТО 1]")


def test_overwritten_value_stays_hidden():
    plan = write_plan()
    plan.get_row("011")[1] = "А40-1234/25"
    assert plan.apply() == ANONYMIZED.replace("А40-1234/25", "[СНИЛС 1]")


@pytest.mark.parametrize(
    ("transform", "encoding", "delimiter"),
    [
        pytest.param(lambda rows: rows, "cp1251", ";", id="russian-excel"),
        pytest.param(lambda rows: rows, "utf-16", "\t", id="unicode-text"),
        pytest.param(lambda rows: [["note", *reversed(row)] for row in rows], "utf-8-sig", ",", id="columns"),
        pytest.param(lambda rows: [["Проверено"], [], *rows, [""] * 8 + ["ok"]], "utf-8", ",", id="title"),
        pytest.param(sorted, "utf-8", ",", id="header-sorted-with-rows"),
        pytest.param(lambda rows: [rows[0], *(row[:3] for row in rows[1:])], "utf-8", ",", id="ids-cleared"),
        pytest.param(lambda rows: [*rows, rows[1]], "utf-8", ",", id="duplicate"),
    ],
)
def test_plan_is_read_as_spreadsheets_save_it(transform, encoding, delimiter):
    plan = write_plan()
    assert plan.apply(rows=transform([plan.header, *plan.rows]), encoding=encoding, delimiter=delimiter) == ANONYMIZED


@pytest.mark.parametrize(
    ("value", "converted"),
    [("011", "1122334411"), ("912", "7,91235E+10"), ("4276", "4276380012345670"), ("марта", "12.03.1985")],
)
def test_value_that_spreadsheet_converted_stays_hidden(value, converted):
    plan = write_plan(TEXT + "Карта 4276380012345678, дата рождения 12 марта 1985.")
    plan.get_row(value)[1] = converted
    assert re.fullmatch(re.escape(ANONYMIZED) + r"Карта \[\D+1\], дата рождения \[\D+1\]\.", plan.apply())


@pytest.mark.parametrize(
    ("name", "form", "encoding"), [("Андрей Чайкин", "NFD", "utf-8"), ("Олжас Қасымов", "NFC", "cp1251")]
)
def test_value_in_another_encoding_is_same_row(name, form, encoding):
    plan = write_plan(f"Пришёл {name}.")
    plan.rows[0][1] = unicodedata.normalize(form, name)
    assert plan.apply(encoding=encoding) == "Пришёл [ЛИЦО 1]."


def test_xlsx_has_only_text_cells_and_hidden_rows_are_not_deleted():
    Path("in.txt").write_text("=1+1 \x07" + TEXT, encoding="utf-8")
    assert run_anonymize("in.txt --plan plan.xlsx").exit_code == 0
    workbook = openpyxl.load_workbook("plan.xlsx")
    sheet = workbook.active
    rows = {row[1].value: row for row in sheet.iter_rows(min_row=2)}
    assert {(row[column].data_type, row[column].number_format) for row in rows.values() for column in (1, 5)} == {
        ("s", "@")
    }
    assert rows["Игорь Кравцов"][5].value.startswith("=1+1") and sheet.column_dimensions["B"].number_format == "@"
    sheet.delete_rows(rows["011-223-344 11"][0].row)
    sheet.row_dimensions[2].hidden = True
    sheet.append(["МЕСТО", "Гадюкино"])
    workbook.create_sheet("notes").append(["проверено"])
    workbook.save("plan.xlsx")
    expected = "=1+1 \x07" + ANONYMIZED.replace("[СНИЛС 1]", "011-223-344 11").replace("Гадюкино", "[МЕСТО 1]")
    assert run_anonymize("in.txt --apply plan.xlsx").stdout == expected
    workbook.copy_worksheet(sheet)
    workbook.save("plan.xlsx")
    assert "2 sheets" in str(run_anonymize("in.txt --apply plan.xlsx").exception)


def test_csv_escapes_formulas():
    assert write_plan("=1+1 Игорь Кравцов").get_row("Кравцов")[5] == "'=1+1 Игорь Кравцов"


@pytest.mark.parametrize(
    ("text", "options"), [(TEXT + "Пришёл Олег Сомов.", ""), (TEXT + "Белова ушла.", ""), (TEXT, "--entities PERSON")]
)
def test_plan_for_other_values_is_refused(text, options):
    plan = write_plan()
    Path("in.txt").write_text(text, encoding="utf-8")
    assert "changed after --plan" in plan.get_error(options)


def test_plan_survives_change_outside_values():
    plan = write_plan()
    Path("in.txt").write_text("Выписка.\n" + TEXT, encoding="utf-8")
    assert plan.apply() == "Выписка.\n" + ANONYMIZED


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["PERSON", "Игорь Кровцев"], "'Игорь Кровцев' is not in the inputs"),
        (["BANK_CARD", "4,27638E+15"], "apostrophe"),
        (["", "Гадюкино"], "the type is empty"),
        (["PERSON", "", "[ЛИЦО 3]"], "the value is empty"),
        (["PRESON", "Гадюкино"], "Use PERSON"),
        (["1?", "Гадюкино"], "Invalid label"),
        (["PHONE", "Гадюкино", "[ЛИЦО 1]"], "Use one like [ТЕЛЕФОН 1]"),
        (["ORG", "Гадюкино", "", "", "", "", "", "17"], "is damaged"),
        (["ORG", "Гадюкино", "", "", "", "", "", "r0123456789ab-1"], "not from this plan"),
        (["ORG", "Гадюкино", "", "r0123456789ab-1"], "outside the id column"),
    ],
)
def test_malformed_row_is_refused_by_number(cells, message):
    plan = write_plan()
    plan.rows.append(cells)
    error = plan.get_error()
    assert error.startswith("--apply plan.csv: row 8: ") and message in error


def test_values_sorted_apart_from_ids_are_refused():
    plan = write_plan()
    first, second = plan.get_row("912"), plan.get_row("495")
    first[1], second[1] = second[1], first[1]
    assert "only some columns are sorted" in plan.get_error()


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [("^id v1", "id v2", "has format 2"), ("^id .*", "id", "no header"), ("^label", "метка", "named 'label'")],
)
def test_damaged_or_newer_header_is_refused(pattern, replacement, message):
    plan = write_plan()
    plan.header = [re.sub(pattern, replacement, heading) for heading in plan.header]
    assert message in plan.get_error()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("in.txt --plan old.csv", "already exists"),
        (". --plan plan.csv", "keep the plan apart"),
        (". --apply old.csv", "keep the plan apart"),
        ("in.txt -o outputs/ --plan outputs/plan.csv", "keep the plan apart"),
        ("in.txt -o old.csv --apply old.csv", "keep the plan apart"),
        ("in.txt --key new.csv --plan new.csv", "keep the plan apart"),
        ("in.txt --plan plan.ods", "must be .csv or .xlsx"),
        ("in.txt --plan plan.csv --apply old.csv", "can't be combined"),
        ("in.txt --apply missing.csv", "--apply missing.csv: No such file"),
        ("in.txt --entities PERSON,FAX", "Unknown label 'FAX'"),
        ("in.txt --entities=", "Unknown label ''"),
    ],
)
def test_invalid_option_is_refused(options, message):
    Path("outputs").mkdir()
    Path("old.csv").write_text("edited")
    assert message in str(run_anonymize(options).exception)
    assert Path("old.csv").read_text() == "edited"


def test_entities_selects_types():
    output = run_anonymize("in.txt --entities phone,SNILS --entities EMAIL").stdout
    assert output == ANONYMIZED.replace("[ЛИЦО 1],", "Игорь Кравцов,").replace("[ЛИЦО 1]", "Кравцову").replace(
        "[ЛИЦО 2]", "Анна Белова"
    )
