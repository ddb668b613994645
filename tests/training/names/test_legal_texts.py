from spacy_ru_personcoref.corpora.gold_document import GoldDocument, GoldName
from spacy_ru_personcoref.training.names.legal_texts import build_legal_texts


def test_nouns_become_terms_and_people_and_signatory_is_kept():
    text = "Орган направляет собственнику уведомление. Срок уведомления продлевает собственник.\nИ.И. Зуев"
    law = GoldDocument("law", text, [GoldName(len(text) - 9, len(text), "PER")])
    variants = list(build_legal_texts([law] * 60, {"party": ["Агент"], "thing": ["Товар"]}, ["котов"]))
    names = [[gold.text[name.start : name.end] for name in gold.persons] for gold in variants]
    assert {variant_names[-1] for variant_names in names} == {"И.И. Зуев"}
    assert any("Котов" in name for variant_names in names for name in variant_names)
    assert any("Срок Уведомления" in gold.text for gold in variants)
    assert any("Срок Товара" in gold.text for gold in variants)
