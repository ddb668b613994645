from spacy_ru_personcoref.text.edits import Edit, apply_edits, merge_edits, reverse_edits


def test_reverse_edits_restore_original_text():
    text, edits = "Он видел её.", [Edit(0, 2, "Олег"), Edit(9, 11, "Анну")]
    edited = apply_edits(text, edits)
    assert edited == "Олег видел Анну."
    assert apply_edits(edited, reverse_edits(text, edits)) == text


def test_merge_keeps_earliest_then_longest_edit():
    merged = merge_edits([Edit(0, 2, "short"), Edit(4, 6, "adjacent")], [Edit(0, 4, "long"), Edit(3, 5, "overlap")])
    assert merged == [Edit(0, 4, "long"), Edit(4, 6, "adjacent")]
