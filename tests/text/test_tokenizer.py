import pytest

from spacy_ru_personcoref.text.tokenizer import tokenize_text
from spacy_ru_personcoref.text.tokens import LINE_BREAK, NO_SPACE, PARAGRAPH_BREAK, SPACE


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("А.С.Пушкин", ["А", ".", "С", ".", "Пушкин"]),
        ("аль-Хадж и д’Артаньян", ["аль-Хадж", "и", "д'Артаньян"]),
        ("35-летний, 3,5", ["35-летний", ",", "3,5"]),
        ("**Анна** и _Олег_", ["Анна", "и", "Олег"]),
        ("Матвей-то и кто-то", ["Матвей", "и", "кто-то"]),
        ("Да -- нет...", ["Да", "—", "нет", "..."]),
        ("Зуев И.Э..", ["Зуев", "И", ".", "Э", ".", "."]),
        ("", []),
    ],
)
def test_text_is_split_into_forms(text, expected):
    assert tokenize_text(text).forms == expected


@pytest.mark.parametrize(
    "text", ["Ивано\u0301в", "Ива\u00adнов", "Ива\u200bнов", "Ив\u0061н\u006fв", "Ива-\nнов", "И в а н о в"]
)
def test_form_is_cleaned_and_keeps_source_offsets(text):
    tokens = tokenize_text(text)
    assert (tokens.forms, tokens.norms, tokens.get_char_offsets(range(1))) == (["Иванов"], ["иванов"], (0, len(text)))


def test_enclitic_is_outside_token_offsets():
    assert tokenize_text("Матвей-то").get_char_offsets(range(1)) == (0, len("Матвей"))


def test_separators_are_classified():
    tokens = tokenize_text("Анна Зуева!\nОлег\tИван\n\nПётр")
    assert tokens.separators == [NO_SPACE, SPACE, NO_SPACE, LINE_BREAK, LINE_BREAK, PARAGRAPH_BREAK]


def test_hard_wrapped_lines_form_one_paragraph():
    tokens = tokenize_text("Анна пришла и\nсела у окна, а\nпотом ушла.")
    assert tokens.split_paragraphs(range(len(tokens))) == [range(len(tokens))]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Кто там?", "Это я."],
        ["Пришёл А. С. Пушкин.", "Все встали."],
        ["Он жил в г. Тверь на ул. Мира."],
        ["Это было в 1990 г.", "Все помнят."],
        ["Взыскать с Зуева В.П.", "Суд разъяснил порядок."],
        ["Он сказал: «Уйду.»", "Все молчали."],
        ["— Кто там? — спросил он."],
    ],
)
def test_sentences_are_segmented(sentences):
    tokens = tokenize_text(" ".join(sentences))
    starts = [index for index, is_start in enumerate(tokens.is_sent_start) if is_start]
    assert list(map(tokens.join_forms, starts, [*starts[1:], len(tokens)], strict=True)) == sentences
