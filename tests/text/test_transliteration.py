import pytest

from spacy_ru_personcoref.text.transliteration import (
    get_transliteration_key,
    transliterate_to_cyrillic,
    transliterate_to_latin,
)


@pytest.mark.parametrize(
    ("latin", "cyrillic"),
    [
        ("ivanov", "иванов"),
        ("shchukin", "щукин"),
        ("zhukova", "жукова"),
        ("dmitry", "дмитрий"),
        ("iurii", "юрий"),
        ("vysotsky", "высоцкий"),
        ("smirnoff", "смирнов"),
        ("boyarov", "бояров"),
        ("olga", "ольга"),
        ("igor", "игорь"),
        ("tatiana", "татьяна"),
        ("vasilev", "васильев"),
        ("alexander", "александр"),
        ("kuznetsova", "кузнецова"),
        ("natalya", "наталья"),
    ],
)
def test_cyrillic_spelling_is_recovered(latin, cyrillic):
    assert cyrillic in transliterate_to_cyrillic(latin)


@pytest.mark.parametrize(("word", "expected"), [("Щукин", "Shchukin"), ("Елена", "Yelena"), ("Smith", "Smith")])
def test_word_is_romanized(word, expected):
    assert transliterate_to_latin(word) == expected


@pytest.mark.parametrize(
    "spellings",
    ["Юрий Yuriy Iurii Yury", "Александр Alexander Aleksandr", "Смирнов Smirnov Smirnoff", "Виктор Victor Viktor"],
)
def test_romanizations_share_key(spellings):
    keys = {get_transliteration_key(spelling) for spelling in spellings.split()}
    assert len(keys) == 1 and all(keys)


@pytest.mark.parametrize(("left", "right"), [("Иванов", "Ivanova"), ("Зуев", "Zubov")])
def test_different_names_have_different_keys(left, right):
    assert get_transliteration_key(left) != get_transliteration_key(right)
