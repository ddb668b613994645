import pytest

from spacy_ru_personcoref.morphology.person_nouns import (
    get_honorific_lemma,
    get_noun_gender,
    is_job_title,
    is_relational_person_noun,
)
from spacy_ru_personcoref.types import FEMALE, MALE


@pytest.mark.parametrize(
    ("norm", "expected"), [("актрисе", FEMALE), ("г-жи", FEMALE), ("мужа", MALE), ("врач", None), ("судья", None)]
)
def test_noun_implies_gender(norm, expected):
    assert get_noun_gender(norm) == expected


@pytest.mark.parametrize(("norm", "expected"), [("господину", "господин"), ("г-же", "г-жа"), ("столу", None)])
def test_honorific_is_lemmatized(norm, expected):
    assert get_honorific_lemma(norm) == expected


@pytest.mark.parametrize(("norm", "expected"), [("жене", True), ("адвокат", True), ("физик", False)])
def test_relational_noun(norm, expected):
    assert is_relational_person_noun(norm) is expected


@pytest.mark.parametrize(("lemma", "expected"), [("министр", True), ("экс-губернатор", True), ("брат", False)])
def test_job_title(lemma, expected):
    assert is_job_title(lemma) is expected
