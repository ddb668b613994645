import pytest

from spacy_ru_personcoref.text.tokenizer import tokenize_text


@pytest.mark.parametrize("index", [-1, 1])
def test_out_of_range_token_is_empty(index):
    tokens = tokenize_text("Анна")
    assert (tokens.get_form(index), tokens.get_norm(index)) == ("", "")
    assert "PNCT" in tokens.get_lexeme(index).tag


def test_character_range_expands_to_overlapping_tokens():
    assert tokenize_text("Там Анна Зуева жила").get_token_range(5, 10) == range(1, 3)


def test_capital_is_expected_at_start_of_sentence_and_speech():
    tokens = tokenize_text("Анна сказала Олегу: «Уходи из «Зари»».")
    forms = [form for form, is_expected in zip(tokens.forms, tokens.is_capital_expected, strict=True) if is_expected]
    assert forms == ["Анна", "Уходи"]


def test_sentence_is_clipped_to_max_distance():
    assert tokenize_text("слово " * 100).get_sentence(50, 10) == range(40, 60)


def test_uncased_sentence_starts_in_lower_case():
    tokens = tokenize_text("Анна ушла.\nолег остался")
    assert tokens.find_uncased_sentences() == [range(3, 5)]
    assert [index for index in range(len(tokens)) if tokens.is_in_uncased_sentence(index)] == [3, 4]


def test_long_cased_sentence_is_cased_throughout():
    tokens = tokenize_text("Это " + "слово " * 100)
    assert not tokens.is_in_uncased_sentence(100)
