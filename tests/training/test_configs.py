"""`spacy train` with each bundled config."""

import pytest
import spacy
from annotated_cases import get_mention_texts_by_chain
from cli_helpers import invoke
from pipelines import CONFIGS, train_pipeline
from spacy.tokens import Span
from tiny_corpora import LINK_CASES

from spacy_ru_personcoref.corpora.gold_document import GoldDocument, build_gold_doc
from spacy_ru_personcoref.errors import PersonCorefError


def test_installed_config_trains_on_documented_example(tmp_path):
    doc = spacy.blank("ru")("Министр Анна Белова ушла. Она устала.")
    doc.ents = [Span(doc, 1, 3, "PER", kb_id="belova")]
    assert invoke("config", "names").stdout == (CONFIGS / "names.cfg").read_text("utf-8")
    assert "name_words" in train_pipeline("names", [doc], tmp_path).get_pipe("person_mentions").models.fitted


@pytest.mark.parametrize(
    ("config_name", "message"),
    [("names", "no gold names"), ("tree", "no gold coreference"), ("ranker", "no gold coreference")],
)
def test_unannotated_corpus_raises_error(tmp_path, config_name, message):
    if config_name == "ranker":
        pytest.importorskip("torch")
    with pytest.raises(PersonCorefError, match=message):
        train_pipeline(config_name, [spacy.blank("ru")("Иван Петров ушёл. Он устал.")], tmp_path)


def test_fine_tuning_learns_new_convention_without_forgetting(tmp_path):
    pytest.importorskip("torch")
    text = "Анна Белова купила чайник. Самовар закипел."
    vocab = spacy.blank("ru").vocab
    docs = [build_gold_doc(vocab, GoldDocument("", text, clusters=[[(19, 25), (27, 34)]])) for _ in range(8)]
    docs += [
        build_gold_doc(vocab, GoldDocument("", case_text, clusters=clusters)) for case_text, clusters in LINK_CASES[:6]
    ]
    overrides = {"training.max_epochs": 25, "training.eval_frequency": 6}
    nlp = train_pipeline("ranker_fine_tune", docs, tmp_path, **overrides)

    assert ["чайник", "Самовар"] in get_mention_texts_by_chain(nlp(text))
    assert get_mention_texts_by_chain(nlp("Олег Сомов ушёл. Он устал.")) == [["Олег Сомов", "Он"]]
