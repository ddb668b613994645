"""Relations, chunks and scripts in the output of `run` and `people`."""

import csv
import io
import json

import networkx
import pytest
from cli_helpers import invoke, parse_records

RECORDS = [
    {"id": "a", "date": "2024-03-01", "text": "Директор завода «Луч» Олег Сомов приехал с женой Ниной Сомовой."},
    {"id": "b", "Дата": "02.04.2024", "text": "Олег Сомов работает на заводе «Луч». «Я доволен», — сказал он."},
]


@pytest.fixture
def news_path(tmp_path):
    path = tmp_path / "news.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in RECORDS), "utf-8")
    return path


def parse_rows(result):
    return list(csv.DictReader(io.StringIO(result.stdout.removeprefix("\ufeff"))))


def test_run_writes_relations_as_csv(news_path):
    rows = parse_rows(invoke("run", news_path, "-f", "relations"))
    assert ("Нина Сомова", "spouse", "жена", "Олег Сомов") in [
        (row["subject"], row["type"], row["value"], row["object"]) for row in rows
    ]


def test_store_keeps_relations_and_dates_of_precomputed_results(news_path, tmp_path):
    invoke("run", news_path, "-o", tmp_path / "results.jsonl")
    assert invoke("people", tmp_path / "results.jsonl", "--store", tmp_path / "people.db").exit_code == 0
    husband, wife = parse_records(invoke("people", "--store", tmp_path / "people.db", "-f", "jsonl"))
    assert sorted((relation["type"], relation["value"], relation["date"]) for relation in husband["relations"]) == [
        ("employer", "Луч", "02.04.2024"),
        ("employer", "Луч", "2024-03-01"),
        ("position", "директор завода «Луч»", "2024-03-01"),
        ("spouse", "жена", "2024-03-01"),
    ]
    assert [(quote["text"], quote["date"]) for quote in husband["quotes"]] == [("Я доволен", "02.04.2024")]
    assert [(relation["subject"], relation["object"]) for relation in wife["relations"]] == [
        (wife["id"], husband["id"])
    ]


def test_people_tables_list_relations(news_path):
    husband, _ = parse_rows(invoke("people", news_path, "-f", "csv"))
    assert (husband["employers"], husband["relatives"]) == ("Луч", "spouse: Нина Сомова")
    rows = parse_rows(invoke("people", news_path, "-f", "relations"))
    assert sorted(row["type"] for row in rows) == ["employer", "employer", "position", "spouse"]


def test_graph_has_typed_edges(news_path):
    graph = networkx.parse_graphml(invoke("people", news_path, "-f", "graphml").stdout)
    labels = dict(graph.nodes(data="label"))
    edges = {
        (labels[left], labels[right], edge["kind"], edge["stated"]) for left, right, edge in graph.edges(data=True)
    }
    assert edges == {("Олег Сомов", "Нина Сомова", "spouse", 1), ("Олег Сомов", "Луч", "employer", 2)}


@pytest.mark.parametrize("separator", [", ", ";\n", ", директор музея;\n"])
def test_list_of_names_makes_no_clique(separator):
    names = ["Иван Котов", "Анна Зуева", "Пётр Лосев", "Нина Орлова", "Глеб Дронов", "Вера Ким"]
    text = f"Письмо подписали: {separator.join(names)}.\n{'Шёл дождь. ' * 10}Олег Сомов встретил Юлию Белову."
    graph = networkx.parse_graphml(invoke("people", "-f", "graphml", stdin=text).stdout)
    assert (len(graph), [{graph.nodes[node]["label"] for node in edge} for edge in graph.edges]) == (
        8,
        [{"Олег Сомов", "Юлия Белова"}],
    )


def test_chunks_and_script_are_json_lines(news_path):
    chunk = parse_records(invoke("run", news_path, "-f", "chunks", "--max-chars", 70, "--resolve", "speakers"))[-1]
    assert (chunk["text"], chunk["people"]) == ("«Олег Сомов доволен», — сказал Олег Сомов.", ["Олег Сомов"])
    assert chunk["fields"] == {"id": "b", "Дата": "02.04.2024"}
    segments = parse_records(invoke("run", news_path, "-f", "script"))
    assert "".join(segment["text"] for segment in segments) == "".join(record["text"] for record in RECORDS)
    assert [segment["gender"] for segment in segments] == [None, None, "male", None]


def test_invalid_overlap_is_refused(news_path):
    result = invoke("run", news_path, "-f", "chunks", "--max-chars", 10, "--overlap", 10)
    assert "overlap must be" in str(result.exception) + result.stderr
