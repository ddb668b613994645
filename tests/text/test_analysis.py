import pytest

from spacy_ru_personcoref.text.analysis import analyze_text


def join_spans(tokens, spans):
    return [tokens.join_forms(span.start, span.stop) for span in spans]


@pytest.mark.parametrize(
    ("text", "speech", "reporting_clauses"),
    [
        ("— Я уйду, — сказал он, — и не вернусь.", ["Я уйду,", "и не вернусь."], ["сказал он,"]),
        ("«Я уйду», — сказал он.", ["Я уйду"], ["сказал он."]),
        ("Он сказал: «Я уйду».", ["Я уйду"], ["Он сказал"]),
        ("— Уйду, — если он придёт.", ["Уйду, — если он придёт."], []),
    ],
)
def test_direct_speech_is_split_from_reporting_clauses(text, speech, reporting_clauses):
    tokens = analyze_text(text)
    [turn] = tokens.turns
    assert turn.kind == "direct"
    assert join_spans(tokens, turn.speech_spans) == speech
    assert join_spans(tokens, turn.reporting_clauses) == reporting_clauses


def test_quoted_title_is_not_speech():
    assert [turn.kind for turn in analyze_text("Он читал роман «Отцы и дети».").turns] == [None]


@pytest.mark.parametrize("text", ["Купить:\n— хлеб;\n— молоко.", "Адрес: Тверь\nТелефон: 123"])
def test_list_and_form_have_no_turns(text):
    assert analyze_text(text).turns == []


@pytest.mark.parametrize(
    "text",
    [
        "Анна: Ты придёшь?\nОлег: Я приду.",
        "[10:15] Анна: Ты придёшь?\n[10:16] Олег: Я приду.",
        "Анна (тихо). Ты придёшь?\nОлег. Я приду. (Уходит.)",
    ],
)
def test_speaker_labels_start_turns(text):
    tokens = analyze_text(text)
    turns = [join_spans(tokens, [turn.label, *turn.speech_spans]) for turn in tokens.turns]
    assert turns == [["Анна", "Ты придёшь?"], ["Олег", "Я приду."]]
