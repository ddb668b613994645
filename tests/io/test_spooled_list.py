import json

import pytest
from cli_helpers import invoke
from hypothesis import given
from hypothesis import strategies as st

from spacy_ru_personcoref.io import spooled_list
from spacy_ru_personcoref.io.editable import csv_source
from spacy_ru_personcoref.io.spooled_list import SpooledList

NAMES = ["Коваль", "Зуева", "Бублик", "Ким", "Сомов", "Орлова", "Гусь"]
TABLE = "ФИО;Телефон;Заметка\n" + "".join(
    f'{name};8916123456{index};"Звонил ""Луч""\nвчера"\n' for index, name in enumerate(NAMES)
)
INPUTS = {
    "table.csv": f"{TABLE}\nТовар;Цена\nБублик;20\nХлеб;30\n\n{TABLE}",
    "records.jsonl": "".join(
        json.dumps({"name": name, "text": f"Пришёл {NAMES[-1]}."}, ensure_ascii=False) + "\n" for name in NAMES
    ),
    "rows.jsonl": "".join(json.dumps([name, "x"], ensure_ascii=False) + "\n" for name in ["Фамилия", *NAMES]),
}


@given(st.integers(0, 700), st.slices(700))
def test_items_equal_those_of_list(length, selection):
    expected, items = list(range(length)), SpooledList(range(length))
    assert (len(items), list(items), items[selection]) == (length, expected, expected[selection])


@pytest.mark.parametrize("name", INPUTS)
def test_spooling_does_not_change_anonymized_file(tmp_path, monkeypatch, name):
    input_path, output_path = tmp_path / name, tmp_path / f"anonymized-{name}"
    input_path.write_text(INPUTS[name], "utf-8")
    expected = invoke("anonymize", input_path).stdout
    monkeypatch.setattr(spooled_list, "_BATCH_SIZE", 2)
    monkeypatch.setattr(csv_source, "_MAX_CELL_GAP", 10)
    assert invoke("anonymize", input_path, "-o", output_path, "--key", tmp_path / "key.json").exit_code == 0
    assert output_path.read_text("utf-8") == expected and "ЛИЦО" in expected
    restored = invoke("deanonymize", output_path, "--key", tmp_path / "key.json").stdout
    assert "Коваль" not in expected and restored.replace(" ", "") == INPUTS[name].replace(" ", "")
