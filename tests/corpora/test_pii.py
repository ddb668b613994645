import json

from spacy_ru_personcoref.corpora.pii import read_pii


def test_pii_reader_maps_labels_and_holds_out_every_fifth_row(tmp_path):
    span_row = {"text": "тел. 2-14-60", "spans": [{"start": 5, "stop": 12, "type": "PHONE_NUMBER"}]}
    entity_row = {"text": "Тверь", "entities": [{"start": 0, "end": 5, "type": "OTHER_CITY", "person_id": "p1"}]}
    rows = [{"id": str(index), **(entity_row if index == 4 else span_row)} for index in range(6)]
    path = tmp_path / "sample.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")

    [dev] = read_pii(path, "dev")
    assert (dev.name, dev.genre, dev.entities[0][:4]) == ("4", "sample", (0, 5, "CITY", "p1"))
    assert [gold.entities[0][:3] for gold in read_pii(path, "train")] == [(5, 12, "PHONE")] * 5
    assert len(list(read_pii(path))) == 6
