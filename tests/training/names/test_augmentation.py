from spacy_ru_personcoref.corpora.gold_document import GoldName
from spacy_ru_personcoref.training.names.augmentation import LabeledEdit, LabeledText, apply_labeled_edits


def test_edits_move_resize_and_add_entities():
    source = LabeledText("Тут Ян ждёт друга в Уфе", [GoldName(4, 6, "PER"), GoldName(20, 23, "LOC")])
    edits = [LabeledEdit(12, 17, "Лию", "PER"), LabeledEdit(0, 3, "Здесь"), LabeledEdit(4, 6, "Олег")]
    text, entities = apply_labeled_edits(source, edits)
    assert text == "Здесь Олег ждёт Лию в Уфе"
    assert [(text[start:end], label) for start, end, label, *_ in entities] == [
        ("Олег", "PER"),
        ("Лию", "PER"),
        ("Уфе", "LOC"),
    ]
