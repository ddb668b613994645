"""Reading a watch-list from CSV and XLSX files."""

import pytest

from spacy_ru_personcoref import People
from spacy_ru_personcoref.errors import PersonCorefError


def read_entries(path):
    return [(person.id, person.name, person.aliases) for person in People(known=path).known]


def write_csv(tmp_path, text, encoding="utf-8"):
    (tmp_path / "list.csv").write_bytes(text.encode(encoding))
    return tmp_path / "list.csv"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1251", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "id,name,aliases\n007,Анна Белова,Аня Белова;Орлова\n8,Олег Сомов,\n",
        'id,name,aliases\n007,Анна Белова,"Аня Белова, Орлова"\n8,Олег Сомов\n',
        "id,name,aliases\n007,Анна Белова,Аня Белова,Орлова\n8,Олег Сомов\n",
        "Список на май;;\r\n\r\nКод;Ф.И.О.;Псевдонимы\r\n007; Анна  Белова ;Аня Белова | Орлова\r\n"
        ";;\r\n8;Олег Сомов;—\r\n",
        "№\tID\tФамилия\tИмя\tДругие имена\n1\t007\tБелова\tАнна\tАня Белова/Орлова\n2\t8\tСомов\tОлег\t\nИтого\t2\n",
        "id;Имя;Псевдоним 1;Псевдоним 2\nВласть;;;\n007;Анна Белова;Аня Белова;Орлова\n8;Олег Сомов;;\n",
    ],
)
def test_csv_layouts_and_encodings(tmp_path, text, encoding):
    assert read_entries(write_csv(tmp_path, text, encoding)) == [
        ("007", "Анна Белова", ["Аня Белова", "Орлова"]),
        ("8", "Олег Сомов", []),
    ]


@pytest.mark.parametrize(
    ("text", "ids"),
    [("Анна Белова\nОлег Сомов\n", ["Анна Белова", "Олег Сомов"]), ("1;Анна Белова\n2;Олег Сомов\n", ["1", "2"])],
)
def test_csv_without_header(tmp_path, text, ids):
    assert [(entry_id, name) for entry_id, name, _ in read_entries(write_csv(tmp_path, text))] == list(
        zip(ids, ["Анна Белова", "Олег Сомов"], strict=True)
    )


def test_xlsx_skips_sheet_without_name_column(tmp_path):
    workbook = pytest.importorskip("openpyxl").Workbook()
    workbook.active.append(["Как заполнять: по строке на человека"])
    sheet = workbook.create_sheet("Люди")
    for row in [["Мониторинг"], [], ["ID", "ФИО", "Пол"], [17.0, "Саша Шевченко", "ж"]]:
        sheet.append(row)
    workbook.save(tmp_path / "list.xlsx")
    with pytest.warns(UserWarning, match="sheet Sheet: the sheet has no name column"):
        people = People(known=tmp_path / "list.xlsx")
    assert [(person.id, person.gender) for person in people.known] == [("17", "female")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\n1,Анна Белова\n1,Олег Сомов\n", "row 3: the id '1' is already"),
        ("id,name,пол\n1,,ж\n", "row 2: it has no name"),
        ("id,name\n1,Анна Белова\n2,\n", "row 3: it has no name"),
        ("id,name\n1,Белова, Анна\n", "row 2 has more cells"),
        ("кто,где\nАнна Белова,Тверь\n", "add a header"),
        ("id,name\n", "no people"),
    ],
)
def test_invalid_csv_error_names_row(tmp_path, text, message):
    with pytest.raises(PersonCorefError, match=f"list.csv.*{message}"):
        read_entries(write_csv(tmp_path, text))
