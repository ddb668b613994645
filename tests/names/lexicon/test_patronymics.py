import pytest

from spacy_ru_personcoref.names import priors
from spacy_ru_personcoref.names.lexicon.patronymics import (
    compute_patronymic_probability,
    get_patronymic_stem,
    is_fused_patronymic,
    is_plausible_patronymic,
)


def test_probability_ranks_known_colloquial_and_unseen_patronymics():
    known, colloquial, unseen = map(compute_patronymic_probability, ["иванович", "иваныч", "зорунцевич"])
    assert known > colloquial > unseen == priors.UNSEEN_PATRONYMIC


def test_word_without_patronymic_suffix_has_zero_probability():
    assert compute_patronymic_probability("иванов") == 0


@pytest.mark.parametrize(("norm", "expected"), [("петровичу", True), ("чапутович", False), ("чапутовичем", False)])
def test_plausible_patronymic_derives_from_known_first_name(norm, expected):
    assert is_plausible_patronymic(norm) is expected


@pytest.mark.parametrize(
    ("norm", "expected"), [("маратулы", True), ("серккызы", True), ("кызы", False), ("аулы", False)]
)
def test_fused_patronymic_needs_stem_before_marker(norm, expected):
    assert is_fused_patronymic(norm) is expected


def test_stem_is_equal_only_for_forms_of_one_patronymic():
    groups = [
        "павлович павловна павлыч палыч павлівна",
        "ильич ильинична ильинишна ілліч",
        "дмитриевич дмитрич митрич дмитрівна",
        "николаевич николаич миколайович миколаївна",
        "сергеевич сергеич сергійович сергіївна",
        "алиевич али",
    ]
    stems = [set(map(get_patronymic_stem, group.split())) for group in groups]
    assert [len(group_stems) for group_stems in stems] == [1] * len(groups)
    assert len(set().union(*stems)) == len(groups)
