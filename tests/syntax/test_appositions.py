from dataclasses import replace

import pytest

from spacy_ru_personcoref.names.parsing.parser import parse_names_in_spans
from spacy_ru_personcoref.syntax.appositions import (
    find_apposed_name,
    find_modifiers_start,
    find_person_phrase_head,
    find_title_heads,
    get_title_tags,
    skip_title_modifiers,
)
from spacy_ru_personcoref.syntax.clauses import align_names
from spacy_ru_personcoref.text.analysis import analyze_text
from spacy_ru_personcoref.text.lexemes import NOM


def analyze_with_name(text):
    """Return the tokens of `text`, its aligned names, and the start of its two-word name «Олег Сомов»."""
    tokens = analyze_text(text)
    start = next(index for index, form in enumerate(tokens.forms) if form.startswith("Олег"))
    [mention] = parse_names_in_spans(tokens, [range(start, start + 2)])
    # The descriptor is removed from the phrase, so that the forward search has to cross the title itself.
    return tokens, align_names(tokens, [replace(mention, phrase_start=mention.start_char)]), start


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Выступил министр Олег Сомов.", [("министр", True)]),
        ("Выступил проф. Олег Сомов.", [("проф", True)]),
        ("Выступил министр труда Олег Сомов.", [("министр", False)]),
        ("Выступил заместитель министра Олег Сомов.", [("министра", True), ("заместитель", False)]),
        ("Выступил директор по экологии Олег Сомов.", [("директор", False)]),
        ("Выступил министр. Олег Сомов молчал.", []),
        ("Министр принял Олега Сомова.", []),
        ("Выступил автор книги «Олег Сомов».", []),
    ],
)
def test_backward_search_returns_nearest_head_first(text, expected):
    tokens, _, name_start = analyze_with_name(text)
    heads = find_title_heads(tokens, name_start, 0)
    assert [(tokens.forms[head.token_index], head.is_adjacent) for head in heads] == expected


@pytest.mark.parametrize(
    "title",
    [
        "режиссёр фильма «Друзья уходят, враги остаются»",
        "режиссёр фильма «Мы поедем с тобой на край света весной»",
        "глава ''Samsung''",
        "мэр г. Твери",
        "начальник академии имени Г.Жукова генерал",
    ],
)
def test_both_searches_skip_quotations_and_abbreviations(title):
    tokens, names, name_start = analyze_with_name(f"Так заявил {title} Олег Сомов.")
    assert find_title_heads(tokens, name_start, 0)[-1].token_index == 2
    assert find_apposed_name(tokens, names, 2, len(tokens)) == name_start


@pytest.mark.parametrize(
    ("text", "expected_form"),
    [
        ("Как заявил директор по экологии, охране труда и безопасности Олег Сомов, всё готово.", "Олег"),
        ("Как заявил председатель правления — генеральный директор Олег Сомов, всё готово.", "Олег"),
        ("Как сообщил следователь, водитель Олег Сомов скрылся.", "следователь"),
        ("Так заявил директор завода «Луч». Олег Сомов молчал.", "директор"),
    ],
)
def test_forward_search_returns_name_or_title_noun(text, expected_form):
    tokens, names, _ = analyze_with_name(text)
    assert tokens.forms[find_apposed_name(tokens, names, 2, len(tokens))] == expected_form


def test_person_phrase_must_start_at_given_index():
    tokens, names, name_start = analyze_with_name("По словам бывшего мэра города Твери Олега Сомова, всё готово.")
    assert find_person_phrase_head(tokens, names, 2, len(tokens)) == name_start
    assert find_person_phrase_head(tokens, names, 1, len(tokens)) is None


def test_modifier_boundaries_agree_in_both_directions():
    tokens = analyze_text("Пришёл опытный военный врач.")
    assert get_title_tags(tokens, 2)
    assert skip_title_modifiers(tokens, 1, len(tokens), NOM) == 3
    assert find_modifiers_start(tokens, 3, NOM) == 1


def test_capitalized_common_noun_is_title():
    tokens = analyze_text("Олег — Президент России.")
    assert [bool(get_title_tags(tokens, index)) for index in range(4)] == [False, False, True, False]
