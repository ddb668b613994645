"""Results and components survive whatever spaCy does to them."""

import json
import os
import pickle
import subprocess
import sys

import pytest
import spacy
import srsly
from annotated_cases import TEST_DATA_DIRECTORY, get_mention_texts_by_chain, select_released_keys
from pipelines import make_pipeline
from spacy.tokens import Doc, DocBin, Span

from spacy_ru_personcoref import errors
from spacy_ru_personcoref.errors import PersonCorefError
from spacy_ru_personcoref.names.clustering.canonical_name import make_chain
from spacy_ru_personcoref.pipeline import component

TEXT = "Министр Анна Белова и А.С.Громов открыли школу. По словам Беловой, она довольна."


def get_result(doc):
    return doc._.coref_chains.to_dict()


def test_public_api(nlp):
    doc = nlp("Министр Анна Белова открыла школу. По словам Беловой, она довольна.")
    first, second = doc._.person_mentions
    assert (first.firstname, first.lastname, first.patronymic, first.gender) == ("Анна", "Белова", None, "female")
    assert (second.text, second.start_char, second.end_char, second.span.text) == ("Беловой", 45, 52, "Беловой")
    chains = doc._.coref_chains
    (chain,) = chains
    assert (chain.name, chain.main, chain.is_person, chain.index) == ("Анна Белова", first, True, 0)
    assert (
        [mention.text for mention in chain]
        == [mention.text for mention in chain.mentions]
        == ["Анна Белова", "Беловой", "она"]
    )
    assert chains.chain_of(doc[10]) is chains.chain_of(doc[1:3]) is doc._.coref_chains[0]
    assert chains.chain_of(doc[4]) is None
    assert (chains.resolve(doc[10]), chains.resolve(doc[2]), chains.resolve(doc[4])) == ([doc[2]], None, None)
    assert [chain.inflect(case) for case in ("gent", "dat", "instrumental")] == [
        "Анны Беловой",
        "Анне Беловой",
        "Анной Беловой",
    ]
    assert json.loads(json.dumps(get_result(doc))) == get_result(doc)
    with pytest.raises(PersonCorefError, match="Unknown case"):
        chain.inflect("vocative")


@pytest.mark.parametrize(
    "copy",
    [
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: doc.copy(),
        lambda doc: Doc(doc.vocab).from_json(json.loads(json.dumps(doc.to_json()))),
        lambda doc: doc[:].as_doc(copy_user_data=True),
        lambda doc: next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(doc.vocab)),
        lambda doc: next(DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(doc.vocab)),
    ],
    ids=["bytes", "pickle", "copy", "json", "as_doc", "docbin", "docbin with user data"],
)
def test_results_survive_copying(nlp, copy):
    doc = nlp(TEXT)
    assert len(doc._.coref_chains) == 2
    assert get_result(copy(doc)) == get_result(doc)


def test_from_docs_keeps_chains_separate(nlp):
    joined = Doc.from_docs([nlp(TEXT), nlp("Олег Сомов ушёл. Он устал.")])
    assert [[mention.text for mention in chain] for chain in joined._.coref_chains] == [
        ["Анна Белова", "Беловой", "она"],
        ["А.С.Громов"],
        ["Олег Сомов", "Он"],
    ]


def test_results_survive_merge_entities():
    nlp = make_pipeline()
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PER", "pattern": "Анна Белова"}])
    expected = get_result(nlp(TEXT))
    nlp.add_pipe("merge_entities")
    doc = nlp(TEXT)
    assert len(doc._.person_mentions[0].span) == 1
    assert get_result(doc) == get_result(next(DocBin(docs=[doc]).get_docs(nlp.vocab))) == expected


START_METHODS = ["fork", "forkserver", "spawn"]


@pytest.fixture(scope="module")
def multiprocessing_results(tmp_path_factory):
    """The results of `nlp.pipe` with two workers, by start method. One parent process serves all methods."""
    script = tmp_path_factory.mktemp("multiprocessing") / "script.py"
    script.write_text(
        "import json, multiprocessing, spacy\n"
        "if __name__ == '__main__':\n"
        "    nlp = spacy.blank('ru')\n"
        "    nlp.add_pipe('person_mentions', config={'patterns': ['Громов']})\n"
        "    nlp.add_pipe('person_coref')\n"
        f"    nlp({TEXT!r})\n"
        "    results = {}\n"
        f"    for method in {START_METHODS!r}:\n"
        "        multiprocessing.set_start_method(method, force=True)\n"
        f"        docs = nlp.pipe([{TEXT!r}] * 3, n_process=2, batch_size=1)\n"
        "        results[method] = [doc._.coref_chains.to_dict() for doc in docs]\n"
        "    print(json.dumps(results))\n",
        encoding="utf-8",
    )
    return json.loads(subprocess.run([sys.executable, script], capture_output=True, check=True, timeout=300).stdout)


@pytest.mark.parametrize("method", START_METHODS)
def test_multiprocessing(nlp, multiprocessing_results, method):
    expected = get_result(nlp(TEXT))
    assert expected["chains"] and multiprocessing_results[method] == [expected] * 3


def test_rerun_initialize_and_pickle_keep_result():
    nlp = make_pipeline()
    doc = nlp(TEXT)
    expected = get_result(doc)
    assert expected["chains"]
    nlp.initialize()
    assert (
        get_result(nlp(doc)) == get_result(nlp(TEXT)) == get_result(pickle.loads(pickle.dumps(nlp))(TEXT)) == expected
    )


def test_other_annotations_are_unchanged(nlp):
    doc = nlp(TEXT)
    assert not any(doc.has_annotation(name) for name in ("ENT_IOB", "LEMMA", "MORPH", "SENT_START"))
    assert [token.text for token in doc] == [token.text for token in nlp.make_doc(TEXT)]


def test_pretokenized_doc(nlp):
    doc = nlp(Doc(nlp.vocab, ["Отчёт", "сдал", "А", ".", "Громов", ".", "Он", "рад", "."]))
    assert [[mention.span.text for mention in chain] for chain in doc._.coref_chains] == [["А . Громов", "Он"]]


def test_person_mentions_with_custom_settings(tmp_path):
    nlp = spacy.blank("ru")
    config = {"known_names": ["Тыква"], "stop_words": ["Анна Белова"], "patterns": [[{"LOWER": "бумбараш"}]]}
    nlp.add_pipe("person_mentions", config=config).add_patterns([{"label": "SHIP", "pattern": "Олег Сомов"}])
    text = "Мы позвонили Тыкве и Анне Беловой. Потом пришёл бумбараш, а за ним Олег Сомов и Иван Лосев."
    assert not nlp(text)._.coref_chains
    nlp.add_pipe("person_coref", config={"scope": "names"})
    nlp.to_disk(tmp_path)
    for pipeline in (nlp, spacy.load(tmp_path)):
        assert [chain.name for chain in pipeline(text)._.coref_chains] == ["Тыква", "Бумбараш", "Иван Лосев"]


def test_use_ents():
    for use_ents, expected in ((False, []), (True, ["чайник"])):
        nlp = spacy.blank("ru")
        nlp.add_pipe("person_mentions", config={"use_ents": use_ents})
        doc = nlp.make_doc("Вчера чайник ушёл.")
        doc.ents = [Span(doc, 1, 2, "PER")]
        assert [mention.text for mention in nlp(doc)._.person_mentions] == expected


def test_registered_resolver():
    spacy.registry.misc.register("test.one_chain.v1", func=lambda: lambda passage: [make_chain(passage.names)])
    assert len(make_pipeline(resolver={"@misc": "test.one_chain.v1"})(TEXT)._.coref_chains) == 1
    assert len(make_pipeline(resolver={"@misc": "person_coref.bodrova.v1"})(TEXT)._.coref_chains) == 2


def test_coref_chains_is_assignable(nlp):
    doc = nlp.make_doc(TEXT)
    doc._.coref_chains = "assigned"
    assert doc._.coref_chains == "assigned"
    assert len(nlp(doc)._.coref_chains) == 2


@pytest.mark.parametrize("config", [{"scope": "people"}, {"resolver": "best"}])
def test_invalid_setting_lists_valid_values(config):
    with pytest.raises(PersonCorefError, match="Use one of"):
        make_pipeline(**config)


def test_oversized_text_is_rejected(nlp, monkeypatch):
    monkeypatch.setattr(errors, "MAX_CHARACTERS", 20)
    with pytest.raises(PersonCorefError, match="split it"):
        nlp(TEXT)


@pytest.mark.parametrize(
    ("state", "message"),
    [
        (b"\x00garbage", "damaged"),
        (srsly.msgpack_dumps({"format": 1}), "damaged"),
        (srsly.msgpack_dumps({"format": 1, "settings": {}, "models": {"ranker": b"PK\x03\x04"}}), "damaged"),
        (srsly.msgpack_dumps({"format": 1, "settings": {}, "models": {"ranker": pickle.dumps([1])}}), "damaged"),
        (srsly.msgpack_dumps({"format": 99}), "upgrade"),
    ],
)
def test_damaged_or_newer_model_raises(nlp, tmp_path, state, message):
    nlp.to_disk(tmp_path)
    (tmp_path / "person_coref" / component.STATE_FILE).write_bytes(state)
    with pytest.raises(PersonCorefError, match=message):
        spacy.load(tmp_path)


def test_format_1_pipeline_and_docs_load():
    nlp = spacy.load(TEST_DATA_DIRECTORY / "format_1" / "pipeline")
    assert list(nlp.get_pipe("person_coref").models.fitted) == ["bodrova"]
    assert [chain.name for chain in nlp("Пришёл бумбараш, а с ним Иван Лосев.")._.coref_chains] == [
        "Бумбараш",
        "Иван Лосев",
    ]
    expected = srsly.read_json(TEST_DATA_DIRECTORY / "format_1" / "chains.json")
    for name in ("docs.spacy", "docs_with_user_data.spacy"):
        (doc,) = DocBin().from_disk(TEST_DATA_DIRECTORY / "format_1" / name).get_docs(nlp.vocab)
        assert select_released_keys(expected, get_result(doc)) == expected


def test_format_1_trained_weights_predict(nlp_all):
    """The fixture was trained on labels that no bundled model predicts: companies as people, «чайник» as «самовар»."""
    trained = spacy.load(TEST_DATA_DIRECTORY / "format_1" / "trained_pipeline")
    expected = srsly.read_json(TEST_DATA_DIRECTORY / "format_1" / "trained_chains.json")

    def predict_chains(nlp):
        return {
            doc.text: [[mention.text for mention in chain] for chain in doc._.coref_chains]
            for doc in nlp.pipe(expected)
        }

    assert predict_chains(trained) == expected != predict_chains(nlp_all)


def test_names_scope_imports_no_ranker_or_training_library():
    script = (
        "import sys, spacy\n"
        "from spacy_ru_personcoref import data\n"
        "nlp = spacy.blank('ru')\n"
        "nlp.add_pipe('person_coref', config={'scope': 'names'})\n"
        "read = data.unpack_arrays\n"
        "data.unpack_arrays = lambda content, source: print(source) or read(content, source)\n"
        f"nlp({TEXT!r})\n"
        "print(sorted({'onnxruntime', 'sklearn', 'natasha'} & sys.modules.keys()))\n"
    )
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True, text=True).stdout
    assert "name_words" in output and "ranker" not in output and output.endswith("[]\n")


def test_from_docs_after_default_docbin(nlp):
    texts = ["Олег Сомов ушёл.", "Шёл дождь.", "Олег Сомов ушёл. Он устал.", TEXT, "Олег Сомов ушёл."]
    docs = list(nlp.pipe(texts))
    loaded = list(DocBin().from_bytes(DocBin(docs=docs).to_bytes()).get_docs(nlp.vocab))
    expected = get_result(Doc.from_docs(docs))
    assert len(expected["chains"]) == 5
    assert get_result(Doc.from_docs(loaded)) == get_result(Doc.from_docs([*docs[:2], *loaded[2:]])) == expected


def test_from_docs_and_json_after_retokenizing(nlp):
    doc = nlp("Анна Белова ушла. Она устала.")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    assert get_mention_texts_by_chain(Doc.from_docs([doc, doc])) == [["Анна Белова", "Она"]] * 2
    assert get_result(Doc(doc.vocab).from_json(doc.to_json())) == get_result(doc)


def test_span_as_doc_keeps_inner_mentions(nlp):
    part = nlp("Шёл дождь. Министр Анна Белова ушла. Она устала.")[4:8].as_doc(copy_user_data=True)
    assert [(mention.text, mention.phrase.text) for chain in part._.coref_chains for mention in chain] == [
        ("Анна Белова",) * 2
    ]


def test_results_add_no_vocab_strings(nlp):
    doc = nlp.make_doc("Пришёл Олег Сомов, и он устал.")
    strings = len(nlp.vocab.strings)
    assert nlp(doc)._.coref_chains and len(nlp.vocab.strings) == strings


def test_memory_zone_keeps_results_and_frees_strings():
    nlp = spacy.blank("ru")
    nlp.add_pipe("person_mentions", config={"known_names": ["Тыква"], "patterns": [[{"LOWER": "бумбараш"}]]})
    nlp.add_pipe("person_coref")
    texts = [TEXT, "Мы позвонили Тыкве. Потом пришёл бумбараш.", "«Пора», — сказал Людвиг ван дер Зее-младший."]
    results = []
    for _ in range(2):
        with nlp.memory_zone():
            results.append(list(map(get_result, nlp.pipe(texts))))
        assert "позвонили" not in nlp.vocab.strings
    assert results == [list(map(get_result, nlp.pipe(texts)))] * 2
    assert all(result["chains"] for result in results[0])


def test_error_handler_gets_only_failing_doc():
    nlp = make_pipeline(mentions_key="mine")
    docs = [nlp.make_doc(TEXT) for _ in range(3)]
    docs[0].spans["mine"], docs[2].spans["mine"] = [docs[0][1:3]], [docs[2][1:3]]
    failed = []
    nlp.set_error_handler(lambda name, pipe, failed_docs, error: failed.extend(failed_docs))
    assert (list(nlp.pipe(docs)), failed) == ([docs[0], docs[2]], [docs[1]])


def test_predict_does_not_modify_docs(nlp):
    pipe, doc = nlp.get_pipe("person_coref"), nlp.make_doc(TEXT)
    predictions = pipe.predict([doc])
    assert isinstance(pipe, spacy.pipeline.Pipe) and not doc._.coref_chains
    pipe.set_annotations([doc], predictions)
    assert doc._.coref_chains
    assert get_result(doc) == get_result(nlp(TEXT))


def test_serialization_honors_exclude():
    trained = spacy.load(TEST_DATA_DIRECTORY / "format_1" / "pipeline")
    coref, mentions = trained.get_pipe("person_coref"), trained.get_pipe("person_mentions")
    fresh = make_pipeline().get_pipe("person_coref")
    assert not fresh.from_bytes(coref.to_bytes(exclude=["models"])).models.fitted
    assert not fresh.from_bytes(coref.to_bytes(), exclude=["models"]).models.fitted
    assert fresh.from_bytes(coref.to_bytes()).models.fitted
    assert "бумбараш".encode() in mentions.to_bytes()
    assert "бумбараш".encode() not in mentions.to_bytes(exclude=["settings"])


@pytest.mark.parametrize("order", [("person_mentions", "person_coref"), ("person_coref", "person_mentions")])
def test_components_work_in_either_order(order):
    configs = {
        "person_mentions": {"stop_words": ["Иван Лосев"]},
        "person_coref": {"aliases": [["Олег Сомов", "Тыква"]]},
    }
    nlp = spacy.blank("ru")
    for name in order:
        nlp.add_pipe(name, config=configs[name])
    assert get_mention_texts_by_chain(nlp("Олег Сомов и Иван Лосев ушли. Мы позвонили Тыкве.")) == [
        ["Олег Сомов", "Тыкве"]
    ]


def test_add_patterns_accepts_single_string():
    nlp = spacy.blank("ru")
    nlp.add_pipe("person_mentions").add_patterns("Тыква")
    assert [mention.text for mention in nlp("Тыква ушёл, а мы остались.")._.person_mentions] == ["Тыква"]


@pytest.mark.parametrize(
    ("scope", "resolver"),
    [("names", "ranker"), ("names", {"@misc": "person_coref.ranker.v1"}), ("all", "names"), ("all", "bodrova")],
)
def test_unsupported_scope_is_rejected(scope, resolver):
    with pytest.raises(PersonCorefError, match="scope="):
        make_pipeline(scope=scope, resolver=resolver)


def test_no_telemetry_id_is_stored(tmp_path):
    script = (
        f"import os, spacy; nlp = spacy.blank('ru'); nlp.add_pipe('person_coref'); nlp({TEXT!r})\n"
        "print(os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    environment.update(HOME=str(tmp_path), XDG_CACHE_HOME=str(tmp_path))
    run = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, check=True, text=True)
    assert (run.stdout, [path for path in tmp_path.rglob("*") if path.is_file()]) == ("1\n", [])


def test_scope_all_links_text_without_people(nlp, nlp_all):
    text = "Завод выпустил новый станок. Этот станок уже продан."
    assert [[mention.text for mention in chain] for chain in nlp_all(text)._.coref_chains] == [
        ["новый станок", "Этот станок"]
    ]
    assert not nlp(text)._.coref_chains
