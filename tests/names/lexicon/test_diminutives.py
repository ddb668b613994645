import pytest

from spacy_ru_personcoref.names.lexicon.diminutives import (
    get_full_first_names,
    is_diminutive,
    is_informal_first_name,
    load_diminutives,
    load_russian_first_names,
)


def test_unisex_diminutive_expands_to_both_names():
    assert get_full_first_names("саша") == {"саша", "александр", "александра"}


def test_unknown_name_expands_to_itself():
    assert get_full_first_names("джеральд") == {"джеральд"}


def test_unlisted_diminutive_is_resolved_by_suffix():
    assert not is_diminutive("степанушка")
    assert "степан" in get_full_first_names("степанушка")


@pytest.mark.parametrize(("lemma", "expected"), [("катя", True), ("екатерина", False), ("наталия", False)])
def test_full_names_and_spelling_variants_are_not_diminutives(lemma, expected):
    assert is_diminutive(lemma) is expected


def test_russian_first_names_include_diminutives():
    assert "катя" in load_diminutives()["екатерина"]
    assert load_russian_first_names() & {"катя", "екатерина", "джеральд"} == {"катя", "екатерина"}


@pytest.mark.parametrize(
    ("lemma", "full_name"), [("олинька", "ольга"), ("ванюха", "иван"), ("дунька", "евдокия"), ("варюшенька", "варвара")]
)
def test_suffix_is_removed_from_another_diminutive(lemma, full_name):
    assert is_informal_first_name(lemma)
    assert full_name in get_full_first_names(lemma)


@pytest.mark.parametrize("lemma", ["моника", "доминик", "вероника", "эрик"])
def test_full_name_with_diminutive_ending_is_not_expanded(lemma):
    assert get_full_first_names(lemma) == {lemma}
