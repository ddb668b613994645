"""Writes the fixtures in this directory. Run it with the package at commit 839d958: Docs 3 and store 2."""

import json
from pathlib import Path

import spacy
from spacy.tokens import DocBin

from spacy_ru_personcoref import People

DIRECTORY = Path(__file__).parent
TEXT = "Министр Анна Белова открыла школу. «Всё готово», — сказала министр труда Белова главному врачу Игорю Кравцу."

nlp = spacy.blank("ru")
nlp.add_pipe("person_coref")
doc = nlp(TEXT)
DocBin(docs=[doc]).to_disk(DIRECTORY / "docs.spacy")
(DIRECTORY / "chains.json").write_text(json.dumps(doc._.coref_chains.to_dict(), ensure_ascii=False), "utf-8")
with People(DIRECTORY / "people.db") as people:
    people.add(doc, source="a.txt")
    lines = [json.dumps(person.to_dict(), ensure_ascii=False) + "\n" for person in people]
(DIRECTORY / "people.jsonl").write_text("".join(lines), "utf-8")
