"""Tests of `deanonymize_stream`."""

from itertools import pairwise, repeat
from random import Random

import pytest

from spacy_ru_personcoref import UnknownLabelWarning, anonymize, deanonymize, deanonymize_stream

SOURCE = (
    "Илья Олегович Трунов (тел. +7 916 123-45-67, i.trunov@mail.ru) живёт по адресу: г. Тверь, ул. Лесная, д. 5. "
    "Анна Белова (Anna Belova) написала Трунову И.О."
)
FRAGMENTS = [
    *"Направьте|претензию|о|с|и|Лицо 2|[ЛИЦА 1 и 2]|лицо 18 лет|**|.|,|\n|\n\n|\\n|%20|Фамилия:".split("|"),
    *["| Имя | Фамилия |\n|", "|", "а" * 230, " " * 210, "Это предложение не содержит имён и меток. " * 3],
]


@pytest.fixture(scope="module", params=["placeholder", "initials", "fake"])
def result(request, nlp_names):
    return anonymize(nlp_names(SOURCE), request.param, seed=0)


@pytest.mark.filterwarnings("ignore::spacy_ru_personcoref.UnknownLabelWarning")
@pytest.mark.parametrize("seed", range(6))
def test_stream_equals_whole_text_for_any_chunking(result, seed):
    random = Random(seed)
    fragments = [*FRAGMENTS, *(replacement.text for replacement in result.replacements)]
    text = "".join(fragment + random.choice(["", " ", " "]) for fragment in random.sample(fragments, len(fragments)))
    expected = deanonymize(text, result.key)
    assert expected != text
    for chunk_count in (3, 50, len(text)):
        offsets = [0, *sorted(random.choices(range(len(text)), k=chunk_count)), len(text)]
        chunks = [text[start:end] for start, end in pairwise(offsets)]
        assert "".join(deanonymize_stream(chunks, result.key)) == expected


def test_values_split_across_chunks_are_restored(result):
    restored = "".join(deanonymize_stream(iter("Итак. " + result.text), result.key))
    assert restored.startswith("Итак. Илья Олегович Трунов (тел. +7 916 123-45-67, i.trunov@mail.ru) живёт по адресу: ")
    assert "г. Тверь, ул. Лесная, д. 5. Анна Белова" in restored


@pytest.mark.parametrize(("sentence", "max_delay"), [("Это просто текст. ", 10), ("Позвоните {}. ", 130), ("я", 410)])
def test_delay_is_bounded(result, sentence, max_delay):
    sentence = sentence.format(result.replacements[0].text)
    consumed_length = 0

    def iter_characters():
        nonlocal consumed_length
        for text in repeat(sentence):
            for character in text:
                consumed_length += 1
                yield character

    parts = deanonymize_stream(iter_characters(), result.key)
    lengths = [0, *(consumed_length for _ in zip(range(8), parts, strict=False))]
    assert max(after - before for before, after in pairwise(lengths)) <= max_delay


def test_empty_stream_yields_nothing(result):
    assert list(deanonymize_stream(["", ""], result.key)) == []


def test_unknown_label_is_reported(result):
    with pytest.warns(UnknownLabelWarning, match="ЛИЦО 7"):
        assert "".join(deanonymize_stream(["Это [ЛИ", "ЦО 7]"], result.key)) == "Это [ЛИЦО 7]"


def test_invalid_key_raises_before_iteration():
    with pytest.raises(ValueError, match="not a key"):
        deanonymize_stream([], {})
