"""Valid UTF-8 is UTF-8, a declared encoding is obeyed, and an unreliable guess is a decode error."""

import pytest

from spacy_ru_personcoref.io.encoding import decode_bytes, read_lines
from spacy_ru_personcoref.io.input_file import open_bytes
from spacy_ru_personcoref.io.records import find_decode_error

TEXT = "Вчера Ирина Павловна Яшина подписала приказ."


@pytest.mark.parametrize("text", ["total\u200e 5", "ok 👍", "№ 5", "é"])
def test_valid_utf8_is_never_guessed(text):
    assert decode_bytes(text.encode()) == text


@pytest.mark.parametrize("encoding", ["cp1251", "koi8-r", "cp866", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        "ФИО;ДОЛГ\nЯШИНА ИРИНА ПАВЛОВНА;120\nГУЩИН ОЛЕГ ЮРЬЕВИЧ;75\n",
        "id;note\n" + "1;ok\n" * 60_000 + f"2;{TEXT}",
    ],
    ids=["sentence", "capitals", "late"],
)
def test_cyrillic_encodings_are_detected(text, encoding):
    assert decode_bytes(text.encode(encoding)) == text


def test_stream_keeps_encoding_for_short_last_block():
    text = (TEXT + "\n") * 5826 + "ЯН\n"
    assert "".join(read_lines(open_bytes(text.encode("koi8-r")), None)) == text


@pytest.mark.parametrize(
    ("declaration", "encoding"),
    [
        ('<meta charset="iso-8859-5">', "iso-8859-5"),
        ("<META content='text/html; charset=x-mac-cyrillic'>", "mac-cyrillic"),
        ('<?xml version="1.0" encoding="KOI8-R"?>', "koi8-r"),
        ('<meta charset="windows-1251">', "utf-8"),
        ('<meta charset="utf-8">', "cp1251"),
        ('<meta charset="unknown">', "cp1251"),
    ],
)
def test_markup_declaration_is_obeyed_unless_bytes_contradict_it(declaration, encoding):
    assert decode_bytes((declaration + TEXT).encode(encoding), is_markup=True) == declaration + TEXT


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("mac-cyrillic"),
        TEXT.encode()[:20] + b"\xff" + TEXT.encode()[20:],
        "Müller à Genève".encode("cp1252"),
    ],
)
def test_untrusted_guess_asks_for_encoding(data):
    assert "--encoding" in find_decode_error("", decode_bytes(data)).message


def test_guess_with_inverted_letter_case_is_rejected():
    assert "--encoding" in find_decode_error("", decode_bytes("ФИО\nЧуб\n".encode("cp1251"))).message
