from spacy_ru_personcoref.corpora.gold_document import GoldDocument, GoldRelation
from spacy_ru_personcoref.evaluation.relations import RelationScorer
from spacy_ru_personcoref.types import ChainRecord, MentionRecord, RelationRecord

TEXT = "главой банка Луч Сомовым, мужем Нины, и врачом Ким"


def find_offsets(phrase):
    return TEXT.index(phrase), TEXT.index(phrase) + len(phrase)


def test_facts_match_by_head_noun_words_and_pair():
    husband, wife = (
        ChainRecord([MentionRecord(*span, "name", *span)]) for span in map(find_offsets, ["Сомовым", "Нины"])
    )
    gold_relations = [
        ("position", "Сомовым", "главой банка Луч"),
        ("position", "Ким", "врачом"),  # an undetected person
        ("employer", "Сомовым", "банка Луч"),
        ("spouse", "Нины", "Сомовым"),
    ]
    gold = GoldDocument(
        "", TEXT, relations=[GoldRelation(kind, *map(find_offsets, spans)) for kind, *spans in gold_relations]
    )
    predicted = [
        ("position", husband, None, "глава банка"),
        ("employer", husband, None, "Луч"),
        ("employer", wife, None, "Луч"),
        ("spouse", husband, wife, "муж"),
    ]
    scorer = RelationScorer()
    scorer.add_document(gold, [husband, wife], [RelationRecord(*fields, 0, 1, 0.9) for fields in predicted])
    scores = scorer.compute_scores()
    assert [(scores[metric]["p"], scores[metric]["r"]) for metric in ("position", "employer", "kinship")] == [
        (1, 0.5),
        (0.5, 1),
        (1, 1),
    ]
