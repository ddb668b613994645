from hypothesis import given
from hypothesis import strategies as st

from spacy_ru_personcoref.output.script import split_script

PIECES = ["— Да", ", — сказала Вера", "«Иду»", ". ", "\n", "Кирилл: ", "Он заявил, что устал", "?", " "]


def test_segments_have_speakers_and_genders(nlp):
    doc = nlp("Стемнело.\n— Ты уходишь? — спросила Вера.\n— Да, — ответил Кирилл. — Меня ждут.\n")
    assert [
        (segment.role, segment.speaker, segment.gender, segment.text) for segment in split_script(doc._.coref_chains)
    ] == [
        ("narrator", None, None, "Стемнело.\n"),
        ("speaker", "Вера", "female", "— Ты уходишь? "),
        ("narrator", None, None, "— спросила Вера.\n"),
        ("speaker", "Кирилл", "male", "— Да, "),
        ("narrator", None, None, "— ответил Кирилл. "),
        ("speaker", "Кирилл", "male", "— Меня ждут.\n"),
    ]


@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_segments_add_up_to_text(nlp, text):
    segments = list(split_script(nlp(text)._.coref_chains))
    assert "".join(segment.text for segment in segments) == text
    assert all(segment.text and segment.text == text[segment.start_char : segment.end_char] for segment in segments)
