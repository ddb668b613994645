"""The alignment of tokens with a transformer's subwords, and their division into chunks."""

import re

import numpy as np

from spacy_ru_personcoref.coref.ranker.subwords import split_subwords
from spacy_ru_personcoref.text.tokenizer import tokenize_text


class TrigramTokenizer:
    """Splits at whitespace and after every three characters. A subword's id is the code of its first character."""

    sep_token_id, unk_token_id = ord("|"), ord("?")

    def __call__(self, text, **_options):
        matches = list(re.finditer(r"[^\s😀]{1,3}", text))
        return {"input_ids": [ord(match[0][0]) for match in matches], "offset_mapping": [m.span() for m in matches]}


def split_text(text, window=None, *, mark_lines=False):
    tokens = tokenize_text(text)
    return split_subwords(TrigramTokenizer(), tokens, window or range(len(tokens)), mark_lines=mark_lines)


def decode_ids(ids):
    return "".join(map(chr, ids))


def get_token_subwords(subwords):
    ids = np.concatenate(subwords.chunks)
    return [decode_ids(ids[start:stop]) for start, stop in zip(subwords.starts, subwords.stops, strict=True)]


def test_tokens_share_subword_that_spans_them():
    assert get_token_subwords(split_text("Анна ушла.")) == ["Аа", "уа", "а"]


def test_line_break_mark_belongs_to_no_token():
    subwords = split_text("Анна ушла\nОлег тут", mark_lines=True)
    assert decode_ids(np.concatenate(subwords.chunks)).lstrip("|") == "Аауа|Огт"
    assert get_token_subwords(subwords) == ["Аа", "уа", "Ог", "т"]


def test_window_excludes_other_tokens():
    assert get_token_subwords(split_text("Анна ушла от нас", range(1, 3))) == ["уа", "о"]


def test_dropped_token_gets_neighboring_subword():
    assert get_token_subwords(split_text("Да 😀 нет")) == ["Д", "н", "н"]
    assert get_token_subwords(split_text("😀")) == ["?"]


def test_chunks_are_balanced_and_start_sentences():
    chunks = split_text("Анна ушла от нас. " * 150).chunks
    assert [chr(chunk[0]) for chunk in chunks] == ["А"] * 3
    assert [len(chunk) for chunk in chunks] == [350] * 3


def test_sentence_longer_than_chunk_is_split():
    lengths = [len(chunk) for chunk in split_text("да " * 1100).chunks]
    assert sum(lengths) == 1100
    assert max(lengths) <= 510
