import pytest

from spacy_ru_personcoref.names import priors
from spacy_ru_personcoref.names.lexicon.name_probabilities import compute_name_probability, is_in_lexicon_as
from spacy_ru_personcoref.types import FEMALE, FIRST, LAST, MALE, PATRONYMIC


@pytest.mark.parametrize(
    ("lemma", "gender", "expected"),
    [
        ("сергей", MALE, FIRST),
        ("ольга", FEMALE, FIRST),
        ("кузнецов", MALE, LAST),
        ("кузнецова", FEMALE, LAST),
        ("сергеевна", FEMALE, PATRONYMIC),
    ],
)
def test_known_name_is_most_probable_as_expected_part(lemma, gender, expected):
    assert max((FIRST, LAST, PATRONYMIC), key=lambda part: compute_name_probability(lemma, part, gender)) == expected
    assert is_in_lexicon_as(lemma, expected, gender)


def test_unseen_surname_is_smoothed():
    assert not is_in_lexicon_as("зорунцев", LAST, MALE)
    assert 0 < compute_name_probability("зорунцев", LAST, MALE) < compute_name_probability("кузнецов", LAST, MALE)


def test_female_surname_has_probability_of_masculine_form():
    assert compute_name_probability("кузнецова", LAST, FEMALE) == compute_name_probability("кузнецов", LAST, MALE)


@pytest.mark.parametrize(("usual", "unusual"), [("трубецкой", "трубецкий"), ("вяземский", "вяземской")])
def test_unusual_stress_is_penalized(usual, unusual):
    ratio = compute_name_probability(unusual, LAST, MALE) / compute_name_probability(usual, LAST, MALE)
    assert ratio == pytest.approx(priors.UNUSUAL_STRESS)


def test_latin_first_name_depends_on_gender():
    assert compute_name_probability("john", FIRST, MALE) == priors.LATIN_FIRST_NAME
    assert compute_name_probability("john", FIRST, FEMALE) == priors.UNSEEN_LATIN_NAME
    assert compute_name_probability("john", PATRONYMIC, MALE) == 0
