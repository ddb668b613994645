"""Only the same text, or an id that the user declared, replaces a stored text."""

import json
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from cli_helpers import SCRIPT, invoke
from openpyxl import Workbook

from spacy_ru_personcoref import People

FIRST, SECOND = "Выступил Олег Гущин.", "Ответила Ирина Яшина."


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_file(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(content if isinstance(content, str) else "\n".join(map(json.dumps, content)), "utf-8")


def run_people(*arguments):
    return invoke("people", *arguments, "--store", "people.db", "--scope", "names", "-f", "jsonl")


def list_people(*arguments, field="sources"):
    result = run_people(*arguments)
    assert result.exit_code == 0, (result.exception, result.stderr)
    return {person["name"]: person[field] for person in map(json.loads, result.stdout.splitlines())}


@pytest.mark.parametrize(
    ("name", "make_content"),
    [
        ("today/1.txt", lambda text: text),
        ("news.jsonl", lambda text: [{"text": text}]),
        ("news.jsonl", lambda text: [{"source": "РИА", "text": text}]),
        ("news.csv", lambda text: f"id;text\n1;{text}"),
        ("news.csv", lambda text: f"ссылка;text\nhttps://a.ru;{text}"),
    ],
)
def test_new_content_under_old_name_is_added(name, make_content):
    for text in (FIRST, SECOND, SECOND, FIRST):
        write_file(name, make_content(text))
        people = list_people(name)
    assert {name: len(sources) for name, sources in people.items()} == {"Олег Гущин": 1, "Ирина Яшина": 1}
    assert people["Олег Гущин"] != people["Ирина Яшина"]


def test_report_shows_both_texts_of_one_inferred_id():
    write_file("news.csv", f"id;text\n1;{FIRST}\n1;{SECOND}")
    report = invoke("people", "news.csv", "--scope", "names", "-f", "html").stdout
    assert "Выступил" in report and "Ответила" in report


def test_moved_text_counts_once_and_keeps_ids():
    write_file("old/a.txt", "Выступил Гущин.\n")
    ids = list_people("old", field="id")
    write_file("new/b.txt", "Выступил Гущин.\r\n")
    assert list_people("new") == {"Гущин": [str(Path("new/b.txt"))]}
    assert list_people(Path("new").absolute(), field="id") == ids


def test_declared_id_replaces_text_and_separates_reprints():
    write_file("news.jsonl", [{"n": 1, "text": FIRST}, {"n": 2, "text": FIRST}])
    assert list_people("news.jsonl", "--id-field", "n") == list_people("news.jsonl") == {"Олег Гущин": ["1", "2"]}
    write_file("news.jsonl", [{"n": 1, "text": SECOND}])
    assert list_people("news.jsonl", "--id-field", "n") == {"Олег Гущин": ["2"], "Ирина Яшина": ["1"]}


def test_api_identifies_text_without_source_by_content(nlp_names):
    people = People()
    for text in (FIRST, FIRST, FIRST + " Да."):
        people.add(nlp_names(text))
    assert [len(person.sources) for person in people] == [2]


def test_format_1_store_keeps_texts_and_ids():
    shutil.copy(Path(__file__).parents[1] / "data" / "format_2" / "people.db", ".")
    ids = list_people(field="id")
    write_file("moved/news.jsonl", [{"id": 7, "text": FIRST}, {"text": "Выступил Лев Котов."}])
    write_file("known.csv", "№;ФИО\n1;Яшина Ирина\n2;Сомов Олег\n")
    people = list_people("moved", "--known", "known.csv")
    assert [len(people[name]) for name in ("Анна Белова", "Лев Котов", "Олег Гущин")] == [2, 1, 1]
    assert list_people(field="id").items() >= ids.items() and ids["Сомов Олег"] == "1"


@pytest.mark.parametrize("header", ["№;ФИО\n", ""])
def test_inserted_watch_list_row_moves_no_id(header):
    write_file("a.txt", FIRST)
    write_file("known.csv", f"{header}1;Олег Гущин\n2;Павел Дронов\n")
    before = list_people("a.txt", "--known", "known.csv", "--known-only", field="id")
    write_file("known.csv", f"{header}1;Ирина Яшина\n2;Олег Гущин\n3;Павел Дронов\n")
    after = list_people("--known", "known.csv", "--known-only", field="id")
    assert after.items() > before.items() and len(set(after.values())) == 3


def test_row_numbered_namesakes_stay_apart():
    write_file("known.csv", "№;ФИО;Должность\n1;Олег Гущин;мэр\n2;Олег Гущин;вратарь\n")
    assert [person.id for person in People(known="known.csv").known] == ["Олег Гущин (мэр)", "Олег Гущин (вратарь)"]


@pytest.mark.parametrize("arguments", [["-o", "missing/a.jsonl"], ["empty.jsonl", "-o", "a.jsonl"], ["broken.jsonl"]])
def test_failed_run_keeps_stored_watch_list(arguments):
    for name, content in {
        "a.txt": FIRST,
        "empty.jsonl": "",
        "broken.jsonl": "{x",
        "1.csv": "Олег Гущин",
        "2.csv": "Лев Котов",
    }.items():
        write_file(name, content)
    list_people("a.txt", "--known", "1.csv")
    assert run_people("--known", "2.csv", *arguments).exit_code != 0
    assert list(list_people("--known-only")) == ["Олег Гущин"]


def test_skipped_watch_list_sheet_is_reported():
    workbook = Workbook()
    for row in (["ФИО"], ["Олег Гущин"]):
        workbook.active.append(row)
    workbook.create_sheet("Ещё").append(["Ирина Яшина"])
    workbook.save("known.xlsx")
    write_file("a.txt", FIRST)
    result = run_people("a.txt", "--known", "known.xlsx")
    assert result.exit_code == 1 and "sheet Ещё" in result.stderr and "Олег Гущин" in result.stdout


def test_spark_row_of_null_text_is_accepted(nlp_names):
    write_file("out/part-0.json", [{"id": 1}, {"id": 3, "text": None, "coref_chains": None}])
    write_file(
        "out/part-1.json",
        [{"id": 2, "text": FIRST, "coref_chains": nlp_names(FIRST)._.coref_chains.to_dict()["chains"]}],
    )
    assert list_people("out") == {"Олег Гущин": ["2"]}


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_listing_ignores_writer_and_waiting_writer_can_be_interrupted():
    write_file("a.txt", FIRST)
    expected = list_people("a.txt")
    assert list(expected) == ["Олег Гущин"]
    with closing(sqlite3.connect("people.db")) as connection:
        connection.execute("BEGIN IMMEDIATE")
        assert list_people() == expected
        script = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler); {SCRIPT[-1]}"
        command = [*SCRIPT[:-1], script, "people", "a.txt", "--scope", "names", "--store", "people.db"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            assert "is locked by another process" in process.stderr.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait() == 130
