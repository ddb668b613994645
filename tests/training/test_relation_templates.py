import re
from pathlib import Path

from spacy_ru_personcoref.morphology.kinship import get_kinship_label
from spacy_ru_personcoref.text.normalization import normalize_word
from spacy_ru_personcoref.training.relations import templates


def test_bundled_templates_leave_no_markup_and_label_kinship_words(monkeypatch):
    monkeypatch.setattr(templates, "_TEXTS_PER_TEMPLATE", 4)
    texts = list(templates.generate_relation_texts(Path(__file__).parents[2] / "assets", ["зуев"]))
    assert [gold.text for gold in texts if re.search("[⟨⟩{}@|()]", gold.text)] == []
    words = {
        gold.text[slice(*relation.object)]
        for gold in texts
        for relation in gold.relations
        if relation.type == "referent"
    }
    assert words and [word for word in words if not get_kinship_label(normalize_word(word))] == []
