"""Name fields in JSON layouts other than an array of records."""

import pytest

from spacy_ru_personcoref.io.editable.json_fields import iter_value_segments


@pytest.mark.parametrize(
    "value",
    [
        {"columns": ["city", "surname"], "index": [0, 1], "data": [["Тверь", "Заяц"], ["Клин", "Король"]]},
        {"surname": {"0": "Заяц", "1": "Король"}, "city": {"0": "Тверь", "1": "Клин"}},
        {"frequent_contacts": {"list": [{"type": "user", "name": "Заяц"}, {"type": "user", "name": "Король"}]}},
    ],
    ids=["pandas split", "pandas columns", "Telegram contacts"],
)
def test_finds_exactly_name_values(value):
    (segments,) = iter_value_segments([value])
    assert [segment.text for segment in segments if segment.name_column] == ["Заяц", "Король"]
