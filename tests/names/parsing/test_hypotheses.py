from spacy_ru_personcoref.names.parsing.components import classify_word
from spacy_ru_personcoref.names.parsing.hypotheses import generate_hypotheses
from spacy_ru_personcoref.text.lexemes import ACC, DAT, GEN, NOM
from spacy_ru_personcoref.types import FEMALE, MALE


def parse_words(text, **options):
    return generate_hypotheses(tuple(map(classify_word, text.split())), **options)


def test_components_agree_in_case():
    hypothesis, *_ = parse_words("Олегу Петровичу Сомову")
    assert hypothesis.slots == ("first", "patronymic", "last")
    assert hypothesis.lemmas == ("олег", "петрович", "сомов")
    assert (hypothesis.gender, hypothesis.cases) == (MALE, 1 << DAT)


def test_single_word_keeps_both_genders_sorted_by_score():
    hypotheses = parse_words("Кузнецова")
    parses = {(hypothesis.lemmas, hypothesis.gender, hypothesis.cases) for hypothesis in hypotheses}
    assert {(("кузнецов",), MALE, 1 << GEN | 1 << ACC), (("кузнецова",), FEMALE, 1 << NOM)} <= parses
    scores = [hypothesis.score for hypothesis in hypotheses]
    assert scores == sorted(scores, reverse=True)


def test_shared_surname_is_parsed_as_plural():
    hypothesis, *_ = parse_words("Сергеем Максимовыми", shared_surname=True)
    assert hypothesis.lemmas == ("сергей", "максимов")
