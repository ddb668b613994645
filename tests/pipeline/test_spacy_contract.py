"""The components obey spaCy's ways to save, override, disable and source them."""

import pytest
import spacy

TEXT = "Олег Сомов и Иван Лосев ушли. Мы позвонили тыкве."
ORDERS = [("person_mentions", "person_coref"), ("person_coref", "person_mentions")]


def make_pipeline(order):
    nlp = spacy.blank("ru")
    for name in order:
        nlp.add_pipe(name, config={"stop_words": ["Иван Лосев"]} if name == "person_mentions" else {"scope": "names"})
    return nlp


def list_names(doc):
    return [mention.text for mention in doc._.person_mentions]


def test_dollar_sign_survives_saving(tmp_path):
    nlp = spacy.blank("ru")
    config = {"known_names": ["A$AP"], "patterns": [[{"TEXT": {"REGEX": "^тыкв.$"}}]]}
    nlp.add_pipe("person_mentions", config=config)
    nlp.add_pipe("person_coref", config={"scope": "names", "aliases": [["Ke$ha", "Кеша"]]})
    for index in range(3):
        nlp.to_disk(tmp_path / str(index))
        nlp = spacy.load(tmp_path / str(index))
    assert config.items() <= nlp.get_pipe_config("person_mentions").items()
    assert nlp.get_pipe("person_coref").aliases == (("Ke$ha", "Кеша"),) and "тыкве" in list_names(nlp(TEXT))


@pytest.mark.parametrize(("override", "expected"), [(["репе"], ["репе", "свёкле"]), ([], ["свёкле"])])
def test_load_overrides_config_patterns_and_keeps_added_ones(tmp_path, override, expected):
    nlp = spacy.blank("ru")
    nlp.add_pipe("person_mentions", config={"patterns": ["тыкве"]}).add_patterns(["свёкле"])
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path, config={"components.person_mentions.patterns": override})
    assert list_names(loaded("Мы звонили тыкве, потом репе, потом свёкле.")) == expected


@pytest.mark.parametrize("order", ORDERS)
def test_disabled_component_has_no_effect(order):
    nlp = make_pipeline(order)
    assert list_names(nlp(TEXT, disable=["person_mentions"])) == ["Олег Сомов", "Иван Лосев"]
    doc = nlp(TEXT, disable=["person_coref"])
    assert (list_names(doc), len(doc._.coref_chains)) == (["Олег Сомов"], 0)


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(
    ("name", "expected"), [("person_coref", ["Олег Сомов", "Иван Лосев"]), ("person_mentions", ["Олег Сомов"])]
)
def test_sourced_component_ignores_its_old_pipeline(order, name, expected):
    nlp = spacy.blank("ru")
    nlp.add_pipe(name, source=make_pipeline(order))
    assert list_names(nlp(TEXT)) == expected


@pytest.mark.parametrize("character", "_=")
def test_long_run_is_one_token_also_after_loading(nlp_names, tmp_path, character):
    nlp_names.to_disk(tmp_path)
    for nlp in (nlp_names, spacy.load(tmp_path)):
        doc = nlp(f"Подпись: {character * 50_000} Олег Сомов")
        assert (len(doc), list_names(doc)) == (5, ["Олег Сомов"])
