"""`personcoref people` and `personcoref evaluate people`."""

import csv
import gzip
import io
import json

import networkx
import pytest
from cli_helpers import invoke, parse_records
from tiny_corpora import format_tsv, write_file

from spacy_ru_personcoref import People
from spacy_ru_personcoref.cli import people as people_command
from spacy_ru_personcoref.evaluation.cross_document import build_gold_collection, read_collections
from spacy_ru_personcoref.output.graphml import to_graph
from spacy_ru_personcoref.rule_set import load_weights
from spacy_ru_personcoref.training.cross_document import fit_people

TEXTS = {
    "a.txt": "Министр Анна Белова приняла Олега Сомова. Белова спешила.",
    "b.txt": "Вчера А. Белова открыла школу.",
    "c.txt": "Выступил Лев Котов.",
}
EXPECTED_COUNTS = {"Анна Белова": 2, "Олег Сомов": 1, "Лев Котов": 1}


def invoke_with_names_scope(name, *arguments, stdin=None):
    return invoke(name, "--scope", "names", *arguments, stdin=stdin)


def list_people(*arguments, stdin=None):
    result = invoke_with_names_scope("people", *arguments, "-f", "jsonl", stdin=stdin)
    assert result.exit_code == 0, result.output or result.exception
    return parse_records(result)


def count_sources(people):
    return {person["name"]: len(person["sources"]) for person in people}


def write_lines(path, records):
    write_file(path, "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records))
    return path


@pytest.fixture
def input_directory(tmp_path):
    for name, text in TEXTS.items():
        write_file(tmp_path / "texts" / name, text)
    return tmp_path / "texts"


def test_table_is_sorted_by_mention_count(input_directory):
    assert invoke_with_names_scope("people", input_directory).stdout.splitlines()[:2] == [
        "id  name         gender  mentions  texts  positions  employers  also written",
        "p1  Анна Белова  female  3         2      министр               Белова, А. Белова",
    ]


def test_texts_jobs_and_precomputed_results_agree(input_directory, tmp_path):
    expected = list_people(input_directory)
    assert count_sources(expected) == EXPECTED_COUNTS
    assert expected[0]["mentions"][0] == {
        "source": str(input_directory / "a.txt"),
        "start_char": 8,
        "end_char": 19,
        "kind": "name",
        "text": "Анна Белова",
    }
    assert list_people(input_directory, "--jobs", 2) == expected
    for name in ("run.jsonl", "run.json"):
        invoke_with_names_scope("run", input_directory, "-o", tmp_path / name)
        assert list_people(tmp_path / name) == list_people(tmp_path / name, "--jobs", 2) == expected
    assert list_people(stdin=(tmp_path / "run.jsonl").read_bytes()) == expected


@pytest.mark.parametrize(("column", "options"), [("coref_chains", []), ("found", ["--result-field", "found"])])
def test_spark_output_needs_no_text(nlp_names, tmp_path, column, options):
    rows = [
        {"id": index, column: nlp_names(text)._.coref_chains.to_dict()["chains"]}
        for index, text in enumerate(TEXTS.values())
    ]
    write_lines(tmp_path / "out" / "part-00000-c000.json", rows[:1])
    rest = write_lines(tmp_path / "rest.jsonl", rows[1:]).read_bytes()
    (tmp_path / "out" / "part-00001-c000.json.gz").write_bytes(gzip.compress(rest))
    write_file(tmp_path / "out" / "_SUCCESS", "")
    people = list_people(tmp_path / "out", *options)
    assert (count_sources(people), people[0]["sources"]) == (EXPECTED_COUNTS, ["0", "1"])
    assert "Анна Белова" in invoke_with_names_scope("people", tmp_path / "out", *options, "-f", "html").stdout


@pytest.mark.parametrize(
    ("fields", "options", "sources"),
    [
        ([{"id": 7}, {"id": "x"}], [], ["7", "x"]),
        ([{"source": "a"}, {"source": "b"}], [], ["a", "b"]),
        ([{"source": "ТАСС"}, {"source": "ТАСС"}], [], ["in.jsonl:1", "in.jsonl:2"]),
        ([{"id": 1, "key": "a"}, {"id": 1, "key": "b"}], ["--id-field", "key"], ["a", "b"]),
    ],
)
def test_record_source_selection(tmp_path, monkeypatch, fields, options, sources):
    monkeypatch.chdir(tmp_path)
    write_lines(
        tmp_path / "in.jsonl", [record | {"text": text} for record, text in zip(fields, TEXTS.values(), strict=False)]
    )
    assert list_people("in.jsonl", *options)[0]["sources"] == sources


def test_store_accumulates_across_runs(input_directory, tmp_path, monkeypatch):
    store = ["--store", tmp_path / "people.db"]
    first = list_people(input_directory / "c.txt", *store)
    (input_directory / "c.txt").unlink()
    second = list_people(input_directory, *store)
    assert count_sources(second) == EXPECTED_COUNTS and first[0] in second and list_people(*store) == second
    monkeypatch.chdir(input_directory)
    repeated = invoke_with_names_scope("people", "a.txt", *store)
    assert "1 of the texts replaced" in repeated.stderr and count_sources(list_people(*store)) == EXPECTED_COUNTS
    for text in ("Лев Котов ушёл.", "Лев Котов пришёл."):
        list_people("-", *store, stdin=text)
    assert count_sources(list_people(*store))["Лев Котов"] == 3


def test_interrupted_run_saves_processed_texts(input_directory, tmp_path, monkeypatch):
    def interrupt_after_first(*_):
        yield next(run_in_order(*_))
        raise KeyboardInterrupt

    run_in_order = people_command.run_in_order
    monkeypatch.setattr(people_command, "run_in_order", interrupt_after_first)
    assert invoke_with_names_scope("people", input_directory, "--store", tmp_path / "people.db").exit_code
    assert [person.name for person in People(tmp_path / "people.db")] == ["Анна Белова", "Олег Сомов"]


def test_known_only_and_csv_output_as_watch_list(input_directory, tmp_path):
    write_file(tmp_path / "known.csv", "Код;ФИО\n17;Белова Анна\n18;Зорин Аркадий\n")
    people = list_people(input_directory, "--known", tmp_path / "known.csv", "--known-only")
    assert [(person["id"], len(person["mentions"])) for person in people] == [("17", 3), ("18", 0)]
    assert count_sources(list_people(input_directory, "--min-mentions", 2)) == {"Анна Белова": 2}
    invoke_with_names_scope("people", input_directory, "-o", tmp_path / "people.csv")
    repeated = list_people(input_directory, "--known", tmp_path / "people.csv", "--known-only")
    assert [person["id"] for person in repeated] == ["p1", "p2", "p3"] and count_sources(repeated) == EXPECTED_COUNTS


def test_unparsable_watch_list_name_is_reported(input_directory, tmp_path):
    write_file(tmp_path / "known.csv", "id;name\n17.0;Белова Анна\n18.0;наш человек в министерстве\n")
    result = invoke_with_names_scope("people", input_directory, "--known", tmp_path / "known.csv")
    assert "министерстве" in result.stderr and "Белова" not in result.stderr and "\n17  Белова" in result.stdout


def test_watch_list_name_is_escaped_in_every_format(input_directory, tmp_path):
    write_file(tmp_path / "known.csv", "id;name;aliases\n=1+1;=HYPERLINK <b>&\x1b[2J;Лев Котов\n")
    outputs = {
        format: invoke_with_names_scope(
            "people", input_directory, "--known", tmp_path / "known.csv", "--known-only", "-f", format
        ).stdout_bytes
        for format in ("csv", "table", "graphml", "html")
    }
    assert list(csv.reader(io.StringIO(outputs["csv"].decode())))[1][:2] == ["'=1+1", "'=HYPERLINK <b>&\\x1b[2J"]
    assert b"\x1b" not in outputs["table"] and b"HYPERLINK <b>" not in outputs["html"]
    assert networkx.parse_graphml(outputs["graphml"]).nodes["=1+1"]["label"] == "=HYPERLINK <b>&\\x1b[2J"


def test_graphml_has_cooccurrence_edges(input_directory, tmp_path):
    invoke_with_names_scope("people", input_directory, "-o", tmp_path / "people.graphml")
    graph = networkx.read_graphml(tmp_path / "people.graphml")
    assert dict(graph.nodes(data="label")) == {"p1": "Анна Белова", "p2": "Олег Сомов", "p3": "Лев Котов"}
    assert list(graph.edges(data="together")) == [("p1", "p2", 1)]


def test_long_text_graph_counts_cooccurrence_windows_and_quotes(nlp_names):
    scenes = ["Анна Белова увидела Олега Сомова.", "Анна Белова ждала Олега Сомова.", "Выступил Лев Котов."]
    result = nlp_names(("\n" + "Шёл дождь. " * 600).join(scenes))._.coref_chains.to_dict()
    result["chains"][0]["quotes"] = [{"start_char": 0, "end_char": 4, "kind": "direct", "text": "Да", "addressee": 1}]
    people = People()
    people.add(result)
    assert list(to_graph(people).edges(data=True)) == [
        ("p1", "p2", {"weight": 3, "together": 2, "speaking": 1, "kind": "speaking"})
    ]


def test_invalid_records_are_reported_and_skipped(tmp_path):
    invalid_records = [{"coref": {"format": 9, "chains": []}}, {"coref": {"chains": [{}]}}, {"body": "Нет."}]
    path = write_lines(tmp_path / "in.jsonl", [*invalid_records, {"text": TEXTS["c.txt"]}])
    write_file(path, path.read_text(encoding="utf-8") + '{"text": ')
    result = invoke_with_names_scope("people", path)
    assert result.exit_code == 1 and "Лев Котов" in result.stdout
    for message in (":1: The result has format 9", ":2: the result is damaged", ":3: no text", ":5: invalid JSON"):
        assert message in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("texts --store x.db -o x.db -f csv", "also the store"),
        ("texts --store texts/x.db", "among the inputs"),
        ("--store x.db", "no such store"),
        ("texts --known-only", "needs a watch-list"),
        ("texts --known absent.csv --store x.db", "absent.csv"),
        ("texts/a.txt --known texts/b.txt -o texts/b.txt", "also an input"),
    ],
)
def test_invalid_options_write_nothing(input_directory, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert message in str(invoke_with_names_scope("people", *arguments.split()).exception)
    assert {path.name: path.read_text(encoding="utf-8") for path in tmp_path.rglob("*.*")} == TEXTS


@pytest.fixture
def slavner(tmp_path):
    rows = [("Анна Белова", "PER-Belova"), ("А. Белова", "PER-Belova"), ("Олег Сомов", "PER-Somov")]
    rows += [("Лев Котов", "PER-Somov"), ("Аркадий Зорин", "PER-Zorin")]
    for index, (name, entity_id) in enumerate(rows):
        write_file(tmp_path / "raw" / "topic" / "ru" / f"{index}.txt", f"Ждём, {name}.")
        write_file(
            tmp_path / "ner" / "topic" / "ru" / f"{index}.tsv",
            format_tsv([(6, 6 + len(name), name, name, "PER", entity_id)]),
        )
    return tmp_path


def test_score_is_averaged_over_recurring_people(slavner):
    scores = json.loads(invoke("evaluate", "people", slavner, "--json").stdout)
    assert (scores["b3"]["p"], scores["b3"]["r"], scores["by_name"]["r"]) == (1, 0.75, 0.5)
    assert "neither" in str(invoke("evaluate", "people", slavner / "raw").exception)


def test_fitting_changes_only_observed_features(nlp_names, slavner):
    fitted = fit_people([build_gold_collection(nlp_names, corpus) for _, corpus in read_collections(slavner, "")])
    priors = {feature: prior for feature, (_, prior) in load_weights("cross_document").items()}
    assert [feature for feature in priors if fitted[feature] != pytest.approx(priors[feature])] == ["is_initial_match"]
    assert fitted["is_initial_match"] > priors["is_initial_match"]
