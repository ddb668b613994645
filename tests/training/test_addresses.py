"""The training texts and the network of the address tagger."""

from pathlib import Path
from random import Random

import pytest
from tiny_corpora import write_corpora

from spacy_ru_personcoref.anonymization.recognizers.address.tagger import AddressTagger
from spacy_ru_personcoref.corpora.gold_document import GoldDocument, GoldName
from spacy_ru_personcoref.training.addresses.examples import build_training_texts
from spacy_ru_personcoref.training.addresses.grammar import GRAMMAR_FILE_NAME, Grammar

ASSETS = Path(__file__).parents[2] / "assets"


def test_grammar_expands_every_symbol_and_alternation():
    grammar, random = Grammar(ASSETS / GRAMMAR_FILE_NAME, {}), Random(0)
    for text in (grammar.generate_text("text", random) for _ in range(1000)):
        assert "|" not in text
        assert text.count("⟦") == text.count("⟧")


def test_training_texts_have_no_markup_and_include_negatives(tmp_path):
    texts = build_training_texts(write_corpora(tmp_path), ASSETS, Random(0))
    assert not any(set(gold.text) & set("⟦⟧⟪⟫") for gold in texts)
    assert {bool(gold.entities) for gold in texts} == {True, False}


def test_exported_network_finds_training_address():
    pytest.importorskip("torch")
    from spacy_ru_personcoref.training.addresses.tagger import fit_network

    text = "Адрес: ул. Садовая, д. 7, звонить заранее."
    tagger = AddressTagger(fit_network([GoldDocument("", text, [GoldName(7, 24, "ADDRESS")])] * 30, 40, 0))
    assert [span[:2] for span in tagger.find_spans(text)] == [(7, 24)]
