from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_ru_personcoref import split_chunks
from spacy_ru_personcoref.pipeline.storage.doc_storage import write_annotations
from spacy_ru_personcoref.types import Annotations, ChainRecord, MentionRecord, Name

TEXT = "Анна Орлова написала роман. Она получила премию.\n\nВсе говорят о ней. Её книга вышла в марте.\n"


@pytest.fixture(scope="module")
def long_doc(nlp):
    return nlp(f"  **Заголовок**\r\n\r\n{TEXT}«Я рада», — сказала она Олегу Сомову.\n{'а' * 70} Он кивнул.")


def test_chunks_are_resolved_paragraphs(nlp):
    assert split_chunks(nlp(TEXT), 90) == [
        ("Анна Орлова написала роман. Анна Орлова получила премию.", 0, 48, ["Анна Орлова"]),
        ("Все говорят об Анне Орловой. Книга Анны Орловой вышла в марте.", 50, 92, ["Анна Орлова"]),
    ]


def test_overlap_repeats_whole_sentences(nlp):
    chunks = split_chunks(nlp("Раз, два. Три, четыре. Пять, шесть. Семь, восемь."), 30, overlap=15)
    assert [chunk.text for chunk in chunks] == [
        "Раз, два. Три, четыре.",
        "Три, четыре. Пять, шесть.",
        "Пять, шесть. Семь, восемь.",
    ]


def test_person_mentioned_only_by_noun_is_named_in_brackets(nlp):
    doc = nlp.make_doc("Пришла Анна Орлова.\nМинистр села. Министр встала.")
    mentions = [
        MentionRecord(start, end, kind, start, end)
        for start, end, kind in [(7, 18, "name"), (20, 27, "noun"), (34, 41, "noun")]
    ]
    write_annotations(doc, doc.text, Annotations([ChainRecord(mentions, Name("Анна", "Орлова", gender="female"))]))
    assert split_chunks(doc, 45)[1][::3] == ("Министр (Анна Орлова) села. Министр встала.", ["Анна Орлова"])


@given(max_chars=st.integers(1, 200), overlap=st.integers(0, 199))
def test_chunks_fit_cover_text_and_name_their_people(long_doc, max_chars, overlap):
    overlap %= max_chars
    chunks = split_chunks(long_doc, max_chars, overlap)
    covered = {offset for chunk in chunks for offset in range(chunk.start_char, chunk.end_char)}
    assert all(offset in covered or character.isspace() for offset, character in enumerate(long_doc.text))
    for chunk in chunks:
        assert 0 < len(chunk.text) <= max_chars and chunk.text == chunk.text.strip()
        assert all(name.split()[-1][:4] in chunk.text for name in chunk.people)
    for previous, chunk in pairwise(chunks):
        assert previous.end_char - overlap <= chunk.start_char and previous.end_char < chunk.end_char


@pytest.mark.parametrize("text", ["", " \n"])
def test_blank_text_has_no_chunks(nlp, text):
    assert split_chunks(nlp(text), 10) == []


@pytest.mark.parametrize(("max_chars", "overlap"), [(0, 0), (10, 10), (10, -1), (10.5, 0)])
def test_invalid_sizes_are_refused(long_doc, max_chars, overlap):
    with pytest.raises(ValueError, match="must be a"):
        split_chunks(long_doc, max_chars, overlap)
