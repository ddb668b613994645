import pickle

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

TEXT = "**А.С.Громов**  и Матвей-то ушли.\r\n Он устал "


@pytest.fixture(scope="module")
def own_nlp():
    nlp = spacy.blank("ru", config={"nlp": {"tokenizer": {"@tokenizers": "person_coref.tokenizer.v1"}}})
    nlp.add_pipe("person_coref")
    return nlp


def test_initials_markup_and_whitespace_are_tokens(own_nlp):
    expected = [
        "**",
        "А",
        ".",
        "С",
        ".",
        "Громов",
        "**",
        " ",
        "и",
        "Матвей",
        "-то",
        "ушли",
        ".",
        "\r\n ",
        "Он",
        "устал",
    ]
    assert [token.text for token in own_nlp.make_doc(TEXT)] == expected


@given(st.text(" \n\t\xa0\u00ad\u0301*_-.«Аб1a", max_size=30))
def test_doc_has_exact_text(own_nlp, text):
    assert own_nlp.make_doc(text).text == text


def test_results_equal_those_with_spacy_tokenizer_and_survive_saving(own_nlp, nlp, tmp_path):
    own_nlp.to_disk(tmp_path)
    for pipeline in (own_nlp, spacy.load(tmp_path), pickle.loads(pickle.dumps(own_nlp))):
        doc = pipeline(TEXT)
        assert doc[1].text == "А" and doc._.coref_chains.to_dict() == nlp(TEXT)._.coref_chains.to_dict()
