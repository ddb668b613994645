"""Results as spaCy's own annotations: `set_ents`, `spans_prefix`, and `resolve_text` on a Span."""

import pytest
import spacy
from pipelines import make_pipeline
from spacy import displacy
from spacy.tokens import DocBin, Span
from spacy.training import Example

from spacy_ru_personcoref import resolve_text

TEXT = "Министр Анна Белова открыла школу. По словам Беловой, она довольна."


def list_entities(doc):
    return [(entity.text, entity.label_, entity.kb_id_) for entity in doc.ents]


def test_defaults_write_no_native_annotation(nlp):
    doc = nlp(TEXT)
    assert not doc.has_annotation("ENT_IOB") and not any(doc.spans.values())


@pytest.mark.parametrize(
    ("components", "second_name"),
    [
        (["person_coref"], "Анна Белова"),
        (["person_mentions"], "Белова"),
        (["person_mentions", "person_coref"], "Анна Белова"),
        (["person_coref", "person_mentions"], "Анна Белова"),
    ],
)
def test_set_ents_links_names_to_chains(components, second_name):
    nlp = spacy.blank("ru")
    for component in components:
        nlp.add_pipe(component, config={"set_ents": True})
    doc = nlp(nlp(TEXT))
    assert list_entities(doc) == [("Анна Белова", "PER", "Анна Белова"), ("Беловой", "PER", second_name)]
    assert "PER" in displacy.render(doc, style="ent")


def test_set_ents_keeps_overlapping_entities():
    nlp = make_pipeline(scope="names", set_ents=True)
    doc = nlp.make_doc("Фонд Анны Беловой наградил Олега Сомова и Льва Котова.")
    doc.ents = [Span(doc, 0, 3, "ORG"), Span(doc, 7, 9, "PER", kb_id="Q7")]
    expected = [("Фонд Анны Беловой", "ORG", ""), ("Олега Сомова", "PER", "Олег Сомов"), ("Льва Котова", "PER", "Q7")]
    assert list_entities(nlp(doc)) == expected


def test_set_ents_handles_two_names_in_one_token():
    doc = make_pipeline(scope="names", set_ents=True)("Пришли Иванов;Петров.")
    assert [entity.kb_id_ for entity in doc.ents] == ["Иванов"]


def test_spans_prefix_writes_clusters_that_training_reads():
    nlp = make_pipeline(spans_prefix="coref_clusters")
    doc = nlp.make_doc(TEXT)
    doc.spans["coref_clusters_9"] = doc.spans["other"] = [doc[0:1]]
    (stored,) = DocBin().from_bytes(DocBin(docs=[nlp(doc)]).to_bytes()).get_docs(nlp.vocab)
    groups = {name: [span.text for span in group] for name, group in stored.spans.items() if group}
    assert groups == {"other": ["Министр"], "coref_clusters_1": ["Министр Анна Белова", "Беловой", "она"]}
    assert nlp.evaluate([Example(nlp.make_doc(TEXT), stored)])["coref_conll_f"] == 1


def test_resolve_text_accepts_span(nlp):
    doc = nlp("Анна Орлова стала писательницей. Все говорят о ней. Её книга вышла.")
    resolved = resolve_text(doc[5:10])
    assert resolved.text == "Все говорят об Анне Орловой."
    assert [doc.text[item.start_char : item.end_char] for item in resolved.replacements] == ["о ней"]
    assert resolve_text(doc[10:11]).text == "Её" and resolve_text(doc[:]).text == doc._.resolved_text
