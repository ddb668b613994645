"""Speaker attribution is a stage of its own, and its weights and the ranker's belong to the model."""

import numpy as np
import spacy
from pipelines import make_pipeline
from spacy.tokens import DocBin

from spacy_ru_personcoref.linking.resolver import ChainRecord, link_names

DIALOGUE = "— Ты уходишь? — спросила Вера.\n— Да, — ответил Кирилл.\n— Надолго?"


@spacy.registry.misc("tests.name_resolver.v1")
def make_name_resolver():
    return lambda passage: [ChainRecord(chain.mentions, chain.name) for chain in link_names(passage)]


def list_speakers(doc):
    return [quote.speaker and quote.speaker.name for quote in doc._.person_quotes]


def test_custom_resolver_gets_implicit_speakers(nlp_names):
    nlp = make_pipeline(resolver={"@misc": "tests.name_resolver.v1"})
    assert list_speakers(nlp(DIALOGUE)) == ["Вера", "Кирилл", "Вера"]
    assert list_speakers(nlp_names(DIALOGUE)) == ["Вера", "Кирилл", None]


def test_feature_weights_are_saved_with_pipeline(nlp, tmp_path):
    changed = make_pipeline()
    changed.get_pipe("person_coref").models.fitted["speaker"] = {"get_bias": np.array(-50.0)}
    changed.to_disk(tmp_path)
    assert list_speakers(spacy.load(tmp_path)(DIALOGUE)) == ["Вера", "Кирилл", None]
    assert list_speakers(nlp(DIALOGUE)) == ["Вера", "Кирилл", "Вера"]


def test_calibration_callback_fits_confidence_to_dev_data(nlp, tmp_path):
    text, docs = "Олег Сомов ушёл. Он устал, он спал.", []
    for _ in range(30):
        docs.append(doc := nlp.make_doc(text))
        doc.spans["coref_clusters_1"], doc.spans["coref_clusters_2"] = [doc[0:2]], [doc[4:5], doc[7:8]]
    DocBin(docs=docs).to_disk(tmp_path / "dev.spacy")
    calibrate = spacy.registry.callbacks.get("person_coref.calibrate.v1")(str(tmp_path / "dev.spacy"))
    calibrate(make_pipeline()).to_disk(tmp_path / "model")
    confidences = [pipeline(text)._.coref_chains[0][1].confidence for pipeline in (nlp, spacy.load(tmp_path / "model"))]
    assert confidences[0] > 0.9 and confidences[1] < 0.2
