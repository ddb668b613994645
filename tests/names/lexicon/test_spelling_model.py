import pytest

from spacy_ru_personcoref.names.lexicon.spelling_model import (
    SYMBOL_COUNT,
    compute_spelling_probabilities,
    iter_trigram_ids,
)


def test_trigrams_run_right_to_left_with_boundaries():
    boundary, symbol_a, symbol_b = SYMBOL_COUNT - 1, 0, 1
    expected = [(boundary, boundary, symbol_b), (boundary, symbol_b, symbol_a), (symbol_b, symbol_a, boundary)]
    assert list(iter_trigram_ids("аб")) == [
        (first * SYMBOL_COUNT + second) * SYMBOL_COUNT + third for first, second, third in expected
    ]


def test_non_cyrillic_characters_map_to_one_symbol():
    assert list(iter_trigram_ids("q")) == list(iter_trigram_ids("'")) != list(iter_trigram_ids("я"))


@pytest.mark.parametrize(("lemma", "expected"), [("зорислав", "male"), ("зорелина", "female"), ("зорунцев", "surname")])
def test_ending_determines_most_probable_name_type(lemma, expected):
    _, name_type = max(zip(compute_spelling_probabilities(lemma), ("male", "female", "surname"), strict=True))
    assert name_type == expected
