"""Write this directory's fixtures. Run it with release b52531d installed, never with a later one."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import docx
import spacy
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy_ru_personcoref.corpora.annotated import Annotated, to_doc

from spacy_ru_personcoref import anonymize

OUTPUT_DIRECTORY = Path(__file__).parent
CONFIG_DIRECTORY = OUTPUT_DIRECTORY.parents[2] / "configs"
COMMAND = Path(sys.executable).with_name("personcoref")
TEXT = "Иск подал Игорь Петрович Кравцов. «Я согласна», — ответила Кравцову Анна Белова, a.belova@mail.ru. Он ушёл."
TABLE = "Фамилия;Имя;Отчество;Сумма\nЗуев;Глеб;Ильич;5\nКравцов;Игорь;Петрович;=1+1\n"
# No bundled model links a kettle to a samovar, so this chain shows that the trained weights are in use.
TRAINING_TEXT, TRAINING_CLUSTERS = "Анна Белова купила чайник. Самовар закипел.", [[(19, 25), (27, 34)]]


def run_command(arguments, directory):
    subprocess.run([COMMAND, *arguments.split()], cwd=directory, check=True, stdout=subprocess.DEVNULL)


def write_json(name, value):
    (OUTPUT_DIRECTORY / name).write_text(json.dumps(value, ensure_ascii=False) + "\n", "utf-8")


def write_docs(nlp):
    doc = nlp(TEXT)
    DocBin(docs=[doc]).to_disk(OUTPUT_DIRECTORY / "docs.spacy")
    DocBin(docs=[doc], store_user_data=True).to_disk(OUTPUT_DIRECTORY / "docs_with_user_data.spacy")
    write_json("chains.json", doc._.coref_chains.to_dict())


def write_keys(nlp):
    inputs = OUTPUT_DIRECTORY / "originals"
    inputs.mkdir()
    (inputs / "иск.txt").write_text(TEXT, "utf-8")
    (inputs / "список.csv").write_text(TABLE, "utf-8")
    (inputs / "записи.jsonl").write_text(json.dumps({"text": TEXT, "author": "зуев"}, ensure_ascii=False) + "\n")
    document = docx.Document()
    document.add_paragraph(TEXT)
    for cell, text in zip(document.add_table(1, 3).rows[0].cells, ["Зуев", "Глеб", "Ильич"], strict=True):
        cell.text = text
    document.save(inputs / "договор.docx")
    results = {}
    for style in ("placeholder", "initials", "fake"):
        run_command(f"anonymize originals -o {style} --key {style}.key.json --style {style} --seed 1", OUTPUT_DIRECTORY)
        result = anonymize(nlp(TEXT), style, seed=1)
        results[style] = {"text": result.text, "key": result.key}
    write_json("anonymized.json", results)


def write_store(directory):
    (directory / "a.txt").write_text("Министр Анна Белова приняла Олега Сомова. «Я спешу», — сказала она.", "utf-8")
    records = [{"id": 7, "title": "Школа", "text": "Вчера А. Белова открыла школу."}, {"text": "Выступил Лев Котов."}]
    (directory / "news.jsonl").write_text("\n".join(map(json.dumps, records)))
    (directory / "known.csv").write_text("№;ФИО\n1;Сомов Олег\n2;Зорин Аркадий\n", "utf-8")
    run_command("people a.txt news.jsonl --known known.csv --store people.db -o people.jsonl", directory)
    for name in ("people.db", "people.jsonl"):
        shutil.copy(directory / name, OUTPUT_DIRECTORY)


def write_trained_pipelines(directory):
    vocab = spacy.blank("ru").vocab
    docs = [to_doc(vocab, Annotated("", TRAINING_TEXT, clusters=TRAINING_CLUSTERS)) for _ in range(8)]
    DocBin(docs=docs).to_disk(directory / "gold.spacy")
    trainer = "initialize.components.person_coref.trainer"
    overrides = {"paths.train": "gold.spacy", "paths.dev": "gold.spacy", f"{trainer}.width": 32, f"{trainer}.depth": 1}
    overrides |= {"training.max_epochs": 150, "training.eval_frequency": 50}
    expected = {}
    for resolver in ("ranker", "transformer"):
        train(CONFIG_DIRECTORY / f"{resolver}.cfg", directory / resolver, overrides=overrides)
        nlp = spacy.load(directory / resolver / "model-best")
        nlp.to_disk(OUTPUT_DIRECTORY / f"{resolver}_pipeline", exclude=["vocab"])
        expected[resolver] = [[mention.text for mention in chain] for chain in nlp(TRAINING_TEXT)._.coref_chains]
    write_json("trained_chains.json", {"text": TRAINING_TEXT, **expected})


if __name__ == "__main__":
    from contextlib import chdir

    pipeline = spacy.blank("ru")
    pipeline.add_pipe("person_coref")
    write_docs(pipeline)
    write_keys(pipeline)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        write_store(Path(scratch))
        write_trained_pipelines(Path(scratch))
