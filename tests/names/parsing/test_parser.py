import pytest

from spacy_ru_personcoref.names.parsing.parser import parse_name, parse_names_in_spans
from spacy_ru_personcoref.text.analysis import analyze_text
from spacy_ru_personcoref.types import FEMALE, MALE, Name


def parse_substrings(text, *substrings):
    """Return the names in the first occurrence of each of `substrings`."""
    tokens = analyze_text(text)
    spans = [
        tokens.get_token_range(text.index(substring), text.index(substring) + len(substring))
        for substring in substrings
    ]
    return [mention.name for mention in parse_names_in_spans(tokens, spans)]


@pytest.mark.parametrize("text", ["Олег Петрович Сомов", "Сомов, Олег Петрович", "сомов олег петрович"])
def test_parse_name_ignores_order_and_capitalization(text):
    assert parse_name(text) == Name("Олег", "Сомов", "Петрович", gender=MALE)


@pytest.mark.parametrize(("text", "expected"), [("агент  007", "агент 007"), ("", "")])
def test_unparsable_text_becomes_nickname(text, expected):
    assert parse_name(text) == Name(nickname=expected)


def test_plural_surname_applies_to_each_conjunct():
    names = parse_substrings("Мы говорили с Анной и Иваном Петровыми.", "Анной", "Иваном Петровыми")
    assert names == [Name("Анна", "Петрова", gender=FEMALE), Name("Иван", "Петров", gender=MALE)]


def test_possessor_is_split_from_following_name(nlp_names):
    doc = nlp_names("Борис Ельцин умер. Приехала вдова Ельцина Наина.")
    names = [(chain.firstname, chain.lastname, len(chain)) for chain in doc._.coref_chains]
    assert names == [("Борис", "Ельцин", 2), ("Наина", None, 1)]


def test_honorific_determines_gender():
    assert parse_substrings("Мы ждали миссис Харпер.", "Харпер") == [Name(lastname="Харпер", gender=FEMALE)]


@pytest.mark.parametrize(
    ("text", "substring"), [("Это театр имени Вахтангова.", "Вахтангова"), ("Приехали Ростовы.", "Ростовы")]
)
def test_eponym_and_family_yield_no_mention(text, substring):
    assert parse_substrings(text, substring) == []
