"""Tests of the case model's training data, and of its NumPy implementation against PyTorch's."""

from pathlib import Path
from random import Random

import numpy as np
import pytest

from spacy_ru_personcoref.anonymization.case_model import LINE_END, CaseModel
from spacy_ru_personcoref.text.lexemes import ACC, DAT, GEN, NOM
from spacy_ru_personcoref.training.restoration.grammar import Grammar
from spacy_ru_personcoref.training.restoration.passages import extract_passages, make_name, read_treebank_passages
from spacy_ru_personcoref.training.restoration.workflow import calibrate_nominative_bias
from spacy_ru_personcoref.types import FEMALE, MALE

GRAMMAR_PATH = Path(__file__).parents[2] / "assets" / "case_grammar.txt"


def test_name_ending_gives_possible_cases():
    (passage,) = extract_passages("Шёл дождь. Анна Белова ждала Олега Сомова.\nСтемнело.", Random(0))
    assert [word.text for word in passage] == [LINE_END, "<female>", "ждала", "<male>", "."]
    assert (passage[1], passage[3]) == (make_name(FEMALE, [NOM]), make_name(MALE, [GEN, ACC]))


def test_adjacent_treebank_names_are_split_by_case(tmp_path):
    words = [("Дал", "_"), ("Маше", "Dat|Gender=Fem"), ("Петя", "Nom|Gender=Masc"), ("Сомов", "Nom|Gender=Masc")]
    rows = [
        f"{index}\t{form}\t_\t_\t_\t{features if features == '_' else f'Case={features}|NameType=Giv'}\t0\t_\t_\t_"
        for index, (form, features) in enumerate(words, start=1)
    ]
    (tmp_path / "a.conllu").write_text("\n".join(rows), "utf-8")
    (passage,) = read_treebank_passages(tmp_path, "*.conllu", Random(0))
    assert passage[2:] == [make_name(FEMALE, [DAT]), make_name(MALE, [NOM])]


def test_grammar_inflects_words_and_labels(tmp_path):
    (tmp_path / "grammar.txt").write_text(
        "text: ^<verb:impr,plur> <person:datv> акт.\nverb: ~направить\nperson: ~главный ~бухгалтер @", "utf-8"
    )
    text, (name,) = Grammar(tmp_path / "grammar.txt", Random(0)).generate_text()
    assert text == "Направьте главному бухгалтеру PERSONLABEL акт."
    assert name in (make_name(MALE, [DAT]), make_name(FEMALE, [DAT]))


def test_bundled_grammar_expands_completely():
    grammar = Grammar(GRAMMAR_PATH, Random(0))
    assert [text for text, _ in (grammar.generate_text() for _ in range(200)) if set(text) & set("<>~@^")] == []


@pytest.mark.transformer
def test_trained_network_predicts_cases_in_numpy():
    pytest.importorskip("torch")
    from spacy_ru_personcoref.training.restoration.network import train_ensemble

    text = "Вчера Анна Белова пришла к Олегу Сомову. Потом Олег Сомов сидел у Анны Беловой."
    passages = list(extract_passages(text, Random(0))) * 200
    arrays = train_ensemble(passages, 20, print)
    model = CaseModel({**arrays, "nominative_bias": np.array(calibrate_nominative_bias(arrays, passages[:1]))})
    words = [word.text for word in passages[0]]
    predictions = [model.predict(words, index).argmax() for index, word in enumerate(words) if word.startswith("<")]
    assert predictions == [6 + NOM, DAT, NOM, 6 + GEN]
