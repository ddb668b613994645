import pickle

import pytest
from annotated_cases import read_case_parameters
from spacy.tokens import Doc, DocBin

from spacy_ru_personcoref.pipeline.storage.doc_storage import read_annotations

TEXT = "Олег Сомов работает главным врачом в клинике «Вега». У Сомова есть дочь Нина."


@pytest.mark.parametrize("case", read_case_parameters("relations.txt"))
def test_relations_are_extracted(nlp, case):
    text, _, expected = case.partition(" =>")
    relations = sorted(map(repr, nlp(text)._.person_relations))
    assert relations == sorted(filter(None, expected.strip().split("; ")))


def test_relation_has_evidence_and_is_listed_by_both_chains(nlp):
    doc = nlp(TEXT)
    father, daughter = doc._.coref_chains
    position, employer, kinship = doc._.person_relations
    assert (position.text, position.object) == ("Олег Сомов работает главным врачом", None)
    assert (employer.type, employer.value) == ("employer", "Вега")
    assert employer.text == "Олег Сомов работает главным врачом в клинике «Вега»"
    assert (kinship.type, kinship.subject, kinship.object, kinship.value) == ("parent", father, daughter, "дочь")
    assert doc.text[kinship.start_char : kinship.end_char] == "Сомова есть дочь Нина"
    assert (father.relations, daughter.relations) == ([position, employer, kinship], [kinship])
    assert father.positions == ["главный врач"]
    assert all(0.5 < relation.confidence <= 1 for relation in doc._.person_relations)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Иван Петров женился на Ольге Зуевой.", "муж"),
        ("Ольга Зуева развелась с Иваном Петровым.", "бывшая жена"),
        ("Мы говорили с бывшей женой Олега Сомова Ириной.", "бывшая жена"),
    ],
)
def test_kinship_value_is_nominative_noun(nlp, text, expected):
    assert [relation.value for relation in nlp(text)._.person_relations] == [expected]


@pytest.mark.parametrize("pipeline", ["nlp", "nlp_names"])
def test_relations_survive_saving_and_concatenation(request, pipeline):
    nlp = request.getfixturevalue(pipeline)
    expected = nlp(TEXT)._.coref_chains.to_dict()["relations"]
    (loaded,) = DocBin().from_bytes(DocBin(docs=[nlp(TEXT)]).to_bytes()).get_docs(nlp.vocab)
    assert len(expected) == 3
    for doc in (loaded, pickle.loads(pickle.dumps(nlp(TEXT)))):
        assert doc._.coref_chains.to_dict()["relations"] == expected
    joined = Doc.from_docs([nlp("Пришла Анна Белова"), nlp("работает врачом."), nlp(TEXT)])
    assert list(map(repr, joined._.person_relations)) == list(map(repr, nlp(TEXT)._.person_relations))
    second_sentence = nlp(TEXT).char_span(TEXT.index("У Сомова"), len(TEXT)).as_doc(copy_user_data=True)
    assert [relation.text for relation in second_sentence._.person_relations] == ["Сомова есть дочь Нина"]


def test_names_scope_extracts_relations_and_quotes_on_first_access(nlp_names):
    doc = nlp_names(TEXT + " «Пора», — сказал Сомов.")
    assert (read_annotations(doc).relations, read_annotations(doc).quotes) == ([], [])
    assert (len(doc._.person_relations), len(doc._.person_quotes)) == (3, 1)


def test_relation_is_found_at_every_offset_from_window_boundary(nlp_names):
    for filler_count in range(496, 502):
        doc = nlp_names("Шёл дождь. " * filler_count + TEXT)
        assert [relation.value for relation in doc._.person_relations] == ["главный врач", "Вега", "дочь"]
