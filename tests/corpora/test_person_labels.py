"""The model-labeled passages: their reader, and the splits of assets/person_labels.jsonl."""

import json
import os
from pathlib import Path

import pytest
from tiny_corpora import write_file

from spacy_ru_personcoref.corpora.gold_document import NOBODY, GoldTurn
from spacy_ru_personcoref.corpora.labeled_passages import compute_checksum
from spacy_ru_personcoref.corpora.person_labels import LABELS_FILE_NAME, read_person_labels
from spacy_ru_personcoref.corpora.splits import read_corpora
from spacy_ru_personcoref.errors import PersonCorefError

LABELS_PATH = Path(__file__).parents[2] / "assets" / LABELS_FILE_NAME
PASSAGE = "Анна встала.\n— Иду, — сказала она.\n— Эй!"


@pytest.fixture
def labels_path(tmp_path):
    write_file(tmp_path / "prose19" / "Gan_1837.txt", f"Глава.\n{PASSAGE}\nКонец.")
    row = {"corpus": "prose19", "document": "Gan_1837", "start": 7, "end": 7 + len(PASSAGE), "split": "dev"}
    row |= {"checksum": compute_checksum(PASSAGE), "people": [[[0, 4], [30, 3]]]}
    row["turns"] = [[15, 3, 0, -1], [37, 3, None, 0]]
    write_file(tmp_path / "labels.jsonl", json.dumps(row))
    return tmp_path / "labels.jsonl"


def get_author(document_name):
    return document_name.split("--")[1] if "--" in document_name else document_name.split("_")[0]


def read_dev_authors():
    rows = map(json.loads, LABELS_PATH.read_text("utf-8").splitlines())
    return {get_author(row["document"]) for row in rows if row["split"] == "dev"}


def test_reader_returns_passage_with_people_and_turns(tmp_path, labels_path):
    (gold,) = read_person_labels(tmp_path, labels_path, "dev")
    assert [[gold.text[start:end] for start, end in cluster] for cluster in gold.clusters] == [["Анна", "она"]]
    assert gold.turns == [GoldTurn(15, 18, "0", NOBODY), GoldTurn(37, 40, "", "0")]
    assert list(read_person_labels(tmp_path, labels_path, "train")) == []


def test_changed_source_text_raises_error(tmp_path, labels_path):
    write_file(tmp_path / "prose19" / "Gan_1837.txt", PASSAGE)
    with pytest.raises(PersonCorefError, match=r"Gan_1837 .* differs"):
        list(read_person_labels(tmp_path, labels_path, "dev"))


def test_dev_authors_have_no_other_labels():
    rows = map(json.loads, LABELS_PATH.read_text("utf-8").splitlines())
    other_authors = {
        get_author(row["document"]) for row in rows if row["split"] != "dev" and row["corpus"] in ("prose19", "taiga")
    }
    assert 3 * len(read_dev_authors()) >= len(other_authors) > 30
    assert read_dev_authors().isdisjoint(other_authors)


@pytest.mark.skipif("PERSONCOREF_DATA" not in os.environ, reason="needs the corpora in $PERSONCOREF_DATA/corpora")
def test_dev_authors_are_absent_from_distillation_texts():
    texts = read_corpora(Path(os.environ["PERSONCOREF_DATA"]) / "corpora", "prose/extended", "modern_prose")
    authors = {get_author(text.name) for text in texts}
    assert len(authors) > 30
    assert authors.isdisjoint(read_dev_authors())
