"""Editing JSON loses no field."""

import json

from spacy_ru_personcoref.io.editable.document import EditOptions
from spacy_ru_personcoref.io.editable.json_values import open_json
from spacy_ru_personcoref.io.input_file import InputFile, open_bytes
from spacy_ru_personcoref.text.edits import Edit


def rename_fields(record, new_names):
    document = open_json(InputFile("a.json", open_bytes(json.dumps(record).encode())), EditOptions())
    texts = [segment.text for segment in document.iter_segments()]
    return json.loads(b"".join(document.write([Edit(0, len(text), new_names.get(text, text))] for text in texts)))


def test_numbered_field_name_skips_existing_names():
    record = {"О.Г. 2": 1, "Олег Гущин": 2, "Гущин Олег": 3, "О.Г. 3": 4}
    renamed = rename_fields(record, {"Олег Гущин": "О.Г.", "Гущин Олег": "О.Г."})
    assert renamed == {"О.Г. 2": 1, "О.Г.": 2, "О.Г. 4": 3, "О.Г. 3": 4}
