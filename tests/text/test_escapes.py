import base64

import pytest

from spacy_ru_personcoref.text.edits import Edit, apply_edits
from spacy_ru_personcoref.text.escapes import BLOB_MARKER, DecodedText, is_encoded_data

BASE64_DATA = base64.b64encode(bytes(range(256))).decode()


@pytest.mark.parametrize(
    "source",
    [r"\u042f\u043d", r"\\u042f\\u043d", "&#1071;&#x43d;", "%D0%AF%D0%BD", "%DF%ED"],
    ids=["json", "nested_json", "html", "utf8_url", "cp1251_url"],
)
def test_escapes_are_decoded(source):
    decoded = DecodedText(source)
    assert (decoded.text, decoded.decoded_spans) == ("Ян", [(0, 1), (1, 2)])


@pytest.mark.parametrize("source", [r"C:\new\temp", "рост на 20% и 5%", "Смит & Вессон", r"\ud83d"])
def test_non_escapes_are_unchanged(source):
    assert DecodedText(source).text == source


def test_source_offset_maps_to_decoded_offset():
    decoded = DecodedText(r"a \u042f\u043d b")
    assert [decoded.to_decoded_offset(offset) for offset in (0, 2, 5, 8, 15)] == [0, 2, 2, 3, 5]


def test_edit_maps_to_source_and_keeps_escaped_space():
    source = "/%D0%AF%D0%BD%20%D0%9B%D0%B8/1"
    decoded = DecodedText(source)
    assert decoded.text == "/Ян Ли/1"
    assert apply_edits(source, [decoded.to_source_edit(Edit(1, 6, "Лицо 1"))]) == "/Лицо%201/1"


def test_base64_data_is_replaced_by_marker():
    assert DecodedText(f"фото {BASE64_DATA} конец").text == f"фото {BLOB_MARKER} конец"


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (BASE64_DATA[:60], True),
        ("d41d8cd98f00b204e9800998ecf8427e", True),
        ("1" * 30, False),
        ("AlexanderSergeevichPushkin", False),
    ],
)
def test_encoded_data_is_recognized(run, expected):
    assert is_encoded_data(run) is expected
