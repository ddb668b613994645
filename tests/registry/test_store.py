"""Persistence of texts, ids and the watch-list across runs."""

import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from spacy_ru_personcoref import People
from spacy_ru_personcoref.errors import PersonCorefError


@pytest.fixture
def store_path(tmp_path):
    return tmp_path / "people.db"


@pytest.fixture
def update_store(nlp_names, store_path):
    def add_texts(known=None, **texts):
        """Reopen the store, add `texts` by source, and return the concatenated sources of each person id."""
        with People(store_path, known) as people:
            for source, text in texts.items():
                people.add(nlp_names(text), source)
            return {person.id: "".join(person.sources) for person in people}

    return add_texts


def test_store_accumulates_across_runs_with_stable_ids(update_store):
    assert update_store(a="Олег Сомов ушёл.") == {"p1": "a"}
    assert list(update_store(b="Анна Белова ушла. Белова устала.", c="Ждали Анну Белову.").items()) == [
        ("p2", "bc"),
        ("p1", "a"),
    ]
    assert update_store() == {"p1": "a", "p2": "bc"}


def test_later_full_name_keeps_id_of_bare_surname(update_store, store_path):
    assert update_store(a="Меркель ушла.") == {"p1": "a"}
    assert update_store(b="Ангела Меркель пришла.") == {"p1": "ab"}
    assert People(store_path).get("p1").name == "Ангела Меркель"


def test_same_source_replaces_text_and_ids_are_not_reused(update_store):
    assert update_store(a="Олег Сомов ушёл.") == update_store(a="Вчера Олег Сомов ушёл.") == {"p1": "a"}
    assert update_store(a="Анна Белова ушла.") == {"p2": "a"}
    assert update_store(b="Олег Сомов вернулся.") == {"p2": "a", "p1": "b"}


def test_id_survives_removal_of_first_text(update_store, store_path):
    assert update_store(a="Меркель ушла.", b="Меркель пришла.") == {"p1": "ab"}
    People(store_path).remove("a")
    assert update_store() == {"p1": "b"}
    with pytest.raises(PersonCorefError, match="No text"):
        People(store_path).remove("a")


def test_id_is_stable_when_namesake_is_added(update_store):
    assert update_store(a="Губернатор Олег Сомов ушёл.") == {"p1": "a"}
    assert update_store(b="Вратарь Олег Сомов ушёл.", c="Вратарь Олег Сомов сел.") == {"p1": "a", "p2": "bc"}


def test_watch_list_is_persistent_retroactive_and_reversible(update_store, store_path):
    before = update_store(a="Владимир Ульянов ушёл.", b="Съезд слушал Ленина.")
    assert (
        update_store(known=[{"id": "7", "name": "Владимир Ульянов", "aliases": ["Ленин"]}])
        == update_store()
        == {"7": "ab"}
    )
    assert People(store_path).get("p2").id == "7"
    assert update_store(known=[]) == before


def test_watch_list_ids_are_reserved(update_store):
    assert update_store(a="Олег Сомов ушёл.") == {"p1": "a"}
    known = [{"id": "p1", "name": "Анна Белова"}, {"id": "p2", "name": "Лев Котов"}]
    assert update_store(known=known, b="Анна Белова ушла.") == {"p1": "b", "p3": "a"}


def test_concurrent_writes_are_serialized_and_visible(nlp_names, store_path):
    result = nlp_names("Олег Сомов ушёл.")._.coref_chains.to_dict()
    reader = People(store_path)
    assert len(reader) == 0

    def write_texts(writer):
        with People(store_path) as people:
            for index in range(10):
                people.add(result, f"{writer}{index}")
            return [person.id for person in people]

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(write_texts, "abc")) == [["p1"]] * 3
    assert [len(person.sources) for person in reader] == [30]


def test_killed_write_is_rolled_back(update_store, store_path):
    before = update_store(a="Олег Сомов ушёл.")
    code = (
        "import os, sys\n"
        "from spacy_ru_personcoref.registry.store import Store, StoredText\n"
        "from pathlib import Path\n"
        "def texts():\n"
        "    yield StoredText('a', [], '', True, 'x' * 5_000_000)\n"  # exceeds the page cache, so it reaches the disk
        "    os._exit(9)\n"
        "Store(Path(sys.argv[1])).put_texts(texts())"
    )
    assert subprocess.run([sys.executable, "-c", code, store_path], check=False).returncode == 9
    assert update_store() == before


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 99", "format 99.*upgrade"),
        ("PRAGMA application_id = 0", "another program's"),
        ("UPDATE appearances SET name = '{'", "damaged"),
        ("DROP TABLE ids", "can't be used"),
    ],
)
def test_unreadable_store_is_not_modified(update_store, store_path, statement, message):
    update_store(a="Олег Сомов ушёл.")
    with closing(sqlite3.connect(store_path)) as connection, connection:
        connection.execute(statement)
    before = store_path.read_bytes()
    with pytest.raises(PersonCorefError, match=message):
        update_store()
    assert store_path.read_bytes() == before


def test_invalid_database_path_is_rejected(store_path):
    store_path.write_text("Олег Сомов ушёл. " * 20, encoding="utf-8")
    with pytest.raises(PersonCorefError, match="not a database"):
        People(store_path)
    with pytest.raises(PersonCorefError, match="unable to open"):
        People(store_path.parent / "absent" / "people.db")


def test_source_with_sql_and_surrogate_is_stored_as_text(nlp_names, store_path):
    source = "'); DROP TABLE texts; --\udcff"
    People(store_path).add(nlp_names("Олег Сомов ушёл."), source)
    assert [person.sources for person in People(store_path)] == [["'); DROP TABLE texts; --\\udcff"]]
