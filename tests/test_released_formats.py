"""Everything that earlier releases stored still opens. Each directory of fixtures has the script that wrote it."""

import datetime
import json
import shutil
from pathlib import Path

import docx
import pytest
import spacy
from annotated_cases import select_released_keys
from cli_helpers import invoke
from spacy.tokens import DocBin

from spacy_ru_personcoref import People, anonymize, deanonymize

FIXTURES = Path(__file__).parent / "data" / "format_2"
KEY_FIXTURES = {1: FIXTURES, 2: FIXTURES.with_name("format_2_keys")}  # by the format of their keys
STYLES = ("placeholder", "initials", "fake")


def read_json(name, directory=FIXTURES):
    return json.loads((directory / name).read_text("utf-8"))


def read_docx_texts(path):
    document = docx.Document(path)
    return [paragraph.text for paragraph in document.paragraphs] + [
        cell.text for cell in document.tables[0].row_cells(0)
    ]


@pytest.fixture
def store_path(tmp_path):
    return Path(shutil.copy(FIXTURES / "people.db", tmp_path))


@pytest.mark.parametrize("name", ["docs.spacy", "docs_with_user_data.spacy"])
def test_docbin_keeps_results_and_can_be_anonymized(nlp, name):
    (doc,) = DocBin().from_disk(FIXTURES / name).get_docs(nlp.vocab)
    expected = read_json("chains.json")
    assert select_released_keys(expected, doc._.coref_chains.to_dict()) == expected
    assert anonymize(doc, entities=["PERSON"]).text == read_json("anonymized.json")["placeholder"]["text"]


@pytest.mark.parametrize("resolver", ["ranker", pytest.param("transformer", marks=pytest.mark.transformer)])
def test_trained_pipeline_predicts_stored_chains(resolver):
    expected = read_json("trained_chains.json")
    doc = spacy.load(FIXTURES / f"{resolver}_pipeline")(expected["text"])
    assert [[mention.text for mention in chain] for chain in doc._.coref_chains] == expected[resolver]


@pytest.mark.parametrize("key_format", KEY_FIXTURES)
@pytest.mark.parametrize("style", STYLES)
def test_api_key_restores_and_extends(nlp_names, style, key_format):
    original = (FIXTURES / "originals" / "иск.txt").read_text("utf-8")
    stored = read_json("anonymized.json", KEY_FIXTURES[key_format])[style]
    assert stored["key"]["format"] == key_format
    assert deanonymize(stored["text"], stored["key"]) == original
    result = anonymize(nlp_names("Пришёл Игорь Кравцов, тел. 8 916 123-45-67."), key=stored["key"])
    assert result.key["format"] == 3 and "123-45-67" not in result.text
    assert result.replacements[0].text.split()[-1] in stored["text"]
    assert deanonymize(stored["text"], json.loads(json.dumps(result.key))) == original


def test_old_key_is_regrouped_by_current_diminutives(nlp_names):
    person = {"name": {"firstname": "Ваня", "gender": "male"}, "labels": {"placeholder": "[ЛИЦО 7]"}}
    key = read_json("anonymized.json", KEY_FIXTURES[2])["placeholder"]["key"] | {"others": {"ваня": [person]}}
    assert anonymize(nlp_names("Пришёл Ваня."), key=key).text == "Пришёл [ЛИЦО 7]."


@pytest.mark.parametrize("key_format", KEY_FIXTURES)
@pytest.mark.parametrize("is_extended", [False, True])
@pytest.mark.parametrize("style", STYLES)
def test_key_file_restores_directory(tmp_path, style, is_extended, key_format):
    key_directory = KEY_FIXTURES[key_format]
    key_path = shutil.copy(key_directory / f"{style}.key.json", tmp_path)
    if is_extended:
        assert invoke("anonymize", "--key", key_path, stdin="Пришёл Лев Котов.").exit_code == 0
    assert invoke("deanonymize", key_directory / style, "--key", key_path, "-o", tmp_path / "restored").exit_code == 0
    for name in ("иск.txt", "список.csv", "записи.jsonl"):
        assert (tmp_path / "restored" / name).read_bytes() == (FIXTURES / "originals" / name).read_bytes()
    restored, original = (directory / "договор.docx" for directory in (tmp_path / "restored", FIXTURES / "originals"))
    assert read_docx_texts(restored) == read_docx_texts(original)


def test_job_titles_of_format_3_docs_become_relations(nlp):
    directory = FIXTURES.with_name("format_3")
    (doc,) = DocBin().from_disk(directory / "docs.spacy").get_docs(nlp.vocab)
    expected = read_json("chains.json", directory)
    assert select_released_keys(expected, doc._.coref_chains.to_dict()) == expected
    assert [relation.value for relation in doc._.person_relations] == ["министр труда", "главный врач"]


def test_format_2_store_is_read_and_extended(nlp, tmp_path):
    directory = FIXTURES.with_name("format_3")
    expected = list(map(json.loads, (directory / "people.jsonl").read_text("utf-8").splitlines()))
    with People(shutil.copy(directory / "people.db", tmp_path)) as people:
        assert select_released_keys(expected, [person.to_dict() for person in people]) == expected
        people.add(nlp("Анна Белова работает в Минтруде."), source="b.txt", date=datetime.date(2024, 3, 1))
        person = people.get(expected[0]["id"])
        assert person.sources == ["a.txt", "b.txt"] and person.quotes[0].date is None
        assert [(relation.value, relation.date) for relation in person.relations] == [("Минтруд", "2024-03-01")]


def test_store_lists_stored_people(store_path):
    expected = list(map(json.loads, (FIXTURES / "people.jsonl").read_text("utf-8").splitlines()))
    with People(store_path) as people:
        assert select_released_keys(expected, [person.to_dict() for person in people]) == expected
    assert store_path.read_bytes() == (FIXTURES / "people.db").read_bytes()
