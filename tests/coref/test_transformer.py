"""Tests with the real encoder, which the first run downloads: `pytest -m transformer`."""

import pytest
from annotated_cases import get_mention_texts_by_chain, parse_case_markup, read_cases
from pipelines import make_pipeline

from spacy_ru_personcoref.coref.ranker.feature_schema import WINDOW_SIZE
from spacy_ru_personcoref.coref.ranker.transformer import ENCODER, ENCODER_REVISION
from spacy_ru_personcoref.errors import PersonCorefError

pytestmark = pytest.mark.transformer
TEXT = "Олег Миронов встретил Дарью Носову. Она рассказала ему о поездке."


@pytest.fixture(scope="module")
def nlp_transformer():
    return make_pipeline(resolver="transformer")


def test_pronouns_are_linked(nlp_transformer):
    assert get_mention_texts_by_chain(nlp_transformer(TEXT)) == [["Олег Миронов", "ему"], ["Дарью Носову", "Она"]]


def test_text_longer_than_encoder_input(nlp_transformer):
    text = "Анна Белова вернулась домой. " + "Она снова взялась за работу. " * (WINDOW_SIZE // 4)
    (chain,) = nlp_transformer(text)._.coref_chains
    assert len(chain) == 1 + WINDOW_SIZE // 4


@pytest.mark.parametrize("text", ["", " ", "…", "\u200b\u200b", "😀" * 600, "я" * 3000])
def test_degenerate_input_has_no_people(nlp_transformer, text):
    assert not [chain for chain in nlp_transformer(text)._.coref_chains if chain.name]


def test_batching_keeps_results(nlp_transformer):
    texts = [parse_case_markup(case)[0] for case in read_cases("links.txt")[:8]]
    expected = [get_mention_texts_by_chain(nlp_transformer(text)) for text in texts]
    assert any(expected)
    assert list(map(get_mention_texts_by_chain, nlp_transformer.pipe(texts))) == expected


def test_encoder_loads_from_directory(nlp_transformer):
    from huggingface_hub import try_to_load_from_cache

    directory = try_to_load_from_cache(ENCODER, "config.json", revision=ENCODER_REVISION).removesuffix("config.json")
    expected = get_mention_texts_by_chain(nlp_transformer(TEXT))
    assert expected
    assert get_mention_texts_by_chain(make_pipeline(resolver="transformer", encoder=directory)(TEXT)) == expected


def test_missing_encoder_error_gives_remedy(tmp_path):
    with pytest.raises(PersonCorefError, match="hf download"):
        make_pipeline(resolver="transformer", encoder=str(tmp_path))
