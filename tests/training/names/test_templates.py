from pathlib import Path

import pytest

from spacy_ru_personcoref.errors import PersonCorefError
from spacy_ru_personcoref.training.names import templates
from spacy_ru_personcoref.training.names.templates import TemplateFiller

ASSETS = Path(__file__).parents[3] / "assets"


@pytest.fixture
def generate(tmp_path):
    def generate_texts(content, method=TemplateFiller.generate_sentences):
        (tmp_path / "lists.txt").write_text("# Roles\nparty: Агент, Новый кредитор\n", "utf-8")
        (tmp_path / "templates.txt").write_text(content, "utf-8")
        return list(method(TemplateFiller(tmp_path / "lists.txt", ["зуев"]), tmp_path / "templates.txt"))

    return generate_texts


def get_entities(gold):
    return [(gold.text[entity.start : entity.end], entity.label) for entity in gold.entities]


def test_line_that_starts_with_hashtag_is_not_comment(generate):
    assert {gold.text for gold in generate("# A comment\n#\n#(лето|зима)")} == {"#лето", "#зима"}


def test_list_entries_are_inflected(generate):
    assert {gold.text for gold in generate("(К {party2}|(Да|Нет))")} == {"К Агенту", "К Новому кредитору", "Да", "Нет"}


def test_outermost_brackets_give_entity(generate):
    gold, *_ = generate("⟦1⟧→<улица [Зуева]>¶[Олег [Зуев]]")
    assert gold.text == "[1]\tулица Зуева\nОлег Зуев"
    assert get_entities(gold) == [("улица Зуева", "MISC"), ("Олег Зуев", "PER")]


def test_slot_with_key_has_one_value_in_document(generate):
    documents = generate("== Contract\n{party#a}\n{party#a}\n{party#a}", TemplateFiller.generate_documents)
    values = {frozenset(filter(None, gold.text.splitlines())) for gold in documents}
    assert values == {frozenset(["Агент"]), frozenset(["Новый кредитор"])}


def test_unknown_list_raises_error(generate):
    with pytest.raises(PersonCorefError, match=r"slot 'drug'.*lists\.txt"):
        generate("{drug}")


def test_bundled_templates_leave_no_markup(monkeypatch):
    monkeypatch.setattr(templates, "_SENTENCES_PER_TEMPLATE", 1)
    monkeypatch.setattr(templates, "_DOCUMENTS_PER_TEMPLATE", 1)
    monkeypatch.setattr(templates, "_LINE_PROBABILITIES", [1])
    filler = TemplateFiller(ASSETS / "name_word_lists.txt", ["зуев"])
    texts = [*filler.generate_sentences(ASSETS / "name_sentences.txt")]
    texts += filler.generate_documents(ASSETS / "name_documents.txt")
    assert len(texts) > 100
    assert [gold.text for gold in texts if "{" in gold.text.replace('{"', "")] == []
