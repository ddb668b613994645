import pytest

from spacy_ru_personcoref.syntax.pro_drop import infer_participant_genders
from spacy_ru_personcoref.text.tokenizer import tokenize_text
from spacy_ru_personcoref.types import FEMALE, MALE


@pytest.mark.parametrize(
    ("text", "speaker_gender", "addressee_gender"),
    [
        ("Устала.", FEMALE, None),
        ("Замёрз?", None, MALE),
        ("Замёрз? Совсем забыла.", FEMALE, MALE),
        ("Она устала.", None, None),
        ("Поезд ушёл.", None, None),
        ("Не знаю.", None, None),
    ],
)
def test_null_subject_implies_gender(text, speaker_gender, addressee_gender):
    tokens = tokenize_text(text)
    assert infer_participant_genders(tokens, range(len(tokens)), {}) == (speaker_gender, addressee_gender)
