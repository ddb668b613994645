"""Builds the pipelines that tests use."""

from functools import cache
from pathlib import Path

import spacy
from spacy.cli.train import train
from spacy.lang.ru import Russian
from spacy.tokens import DocBin

CONFIGS = Path(__file__).parents[1] / "configs"


def make_pipeline(**config):
    """Return a new blank pipeline with `person_coref`, whose settings are `config`."""
    nlp = spacy.blank("ru")
    nlp.add_pipe("person_coref", config=config)
    return nlp


def make_pipeline_with_shared_tokenizer(**config):
    """Like `make_pipeline`, but faster. The caller must not modify the tokenizer or the vocabulary."""
    tokenizer = _get_shared_tokenizer()
    nlp = Russian(tokenizer.vocab, create_tokenizer=lambda _: tokenizer)
    nlp.add_pipe("person_coref", config=config)
    return nlp


@cache
def _get_shared_tokenizer():
    return spacy.blank("ru").tokenizer


def train_pipeline(config_name, docs, output_directory, **overrides):
    """Return the pipeline that `spacy train` fits on `docs` with a bundled config."""
    DocBin(docs=docs).to_disk(output_directory / "gold.spacy")
    paths = {f"paths.{split}": str(output_directory / "gold.spacy") for split in ("train", "dev")}
    train(CONFIGS / f"{config_name}.cfg", output_directory, overrides=paths | overrides)
    return spacy.load(output_directory / "model-best")
