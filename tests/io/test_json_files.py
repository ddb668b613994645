"""A JSON object with a duplicate key is reported, because parsing would keep only the last value."""

import pytest
from cli_helpers import invoke

from spacy_ru_personcoref.io.json_files import ParsedJson, parse_json


@pytest.mark.parametrize(
    ("text", "position"),
    [
        ('{"a": 1, "a": 2}', "character 10"),
        ('{"a": 1, "\\u0061": 2}', "character 10"),
        ('{"a": {"b": "}\\"b\\":"},\n "b": [{"a": 1}],\n "a" : 2}', "line 3, character 2"),
    ],
    ids=["flat", "escaped", "nested"],
)
def test_duplicate_key_error_gives_position(text, position):
    assert f"duplicate JSON key at {position}:" in parse_json("a.json", text).message


def test_key_may_recur_in_other_objects():
    assert parse_json("a.json", '[{"a": {"a": "a"}}, {"a": "b"}]') == ParsedJson(
        "a.json", [{"a": {"a": "a"}}, {"a": "b"}]
    )


def test_anonymizer_reports_duplicate_key_without_printing_it(tmp_path):
    lines = '{"Олег Гущин": "да", "Олег Гущин": "нет"}\n{"text": "Пришла Ирина Яшина."}\n'
    (tmp_path / "a.jsonl").write_text(lines, "utf-8")
    result = invoke("anonymize", tmp_path / "a.jsonl")
    assert (result.exit_code, result.stdout) == (1, '{"text": "Пришла [ЛИЦО 1]."}\n')
    assert ":1: duplicate JSON key" in result.stderr and "Гущин" not in result.stderr
