import pytest

from spacy_ru_personcoref.names.parsing.descriptors import DescribedName, extract_description
from spacy_ru_personcoref.syntax.appositions import find_title_heads
from spacy_ru_personcoref.text.analysis import analyze_text
from spacy_ru_personcoref.text.lexemes import DAT, GEN, INS, NOM
from spacy_ru_personcoref.types import MALE


@pytest.mark.parametrize(
    ("text", "case", "expected"),
    [
        ("Письмо отдали господину Сомову.", DAT, ("господин", None)),
        ("Мы шли с опытным главным врачом Сомовым.", INS, (None, "опытный главный врач")),
        ("Пришёл актёр и режиссёр Сомов.", NOM, (None, "актёр и режиссёр")),
        ("Сомов, бухгалтер из Твери, уехал.", NOM, (None, "бухгалтер из Твери")),
        ("Сомов работает бухгалтером в Твери.", NOM, (None, None)),
        ("Мы жили у соседа Сомова.", GEN, (None, None)),
        ("Пришли Сомов, офицер и солдаты.", NOM, (None, None)),
    ],
)
def test_description_is_extracted_in_nominative(text, case, expected):
    tokens = analyze_text(text)
    index = next(index for index, form in enumerate(tokens.forms) if form.startswith("Сомов"))
    name = DescribedName(range(index, index + 1), case, MALE, is_bare_surname=True)
    description = extract_description(tokens, name, find_title_heads(tokens, index, 0), len(tokens))
    assert (description.honorific, description.descriptor) == expected
