"""`personcoref run`."""

import csv
import io
import json
import subprocess
from functools import cache

import pytest
import udapi
from cli_helpers import SCRIPT, TEXT, CliProcess, get_chain_names, invoke_run, parse_records
from spacy.tokens import DocBin

from spacy_ru_personcoref import errors
from spacy_ru_personcoref.cli import workers


def test_table_output(input_path):
    assert invoke_run(input_path, "--scope", "names").stdout.splitlines()[1:3] == [
        "  name         gender  described as  mentions",
        "  Анна Белова  female  министр       2: Анна Белова, Беловой",
    ]


@pytest.fixture(scope="module")
def process_cached():
    """Annotate each distinct batch once, however many encodings it arrives in."""
    process = workers.process_texts
    annotate = cache(lambda texts, options: list(process(texts, options)))
    return lambda texts, options: iter(annotate(tuple(texts), options))


@pytest.mark.parametrize("text", [TEXT, "Анна Белова", "Уволить с 1 марта: АННА БЕЛОВА", TEXT * 900], ids=range(4))
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251", "koi8-r", "cp866"])
def test_encodings_and_line_ends(monkeypatch, process_cached, encoding, text):
    monkeypatch.setattr(workers, "process_texts", process_cached)
    text = text.replace("\n", "\r\n")
    (record,) = parse_records(invoke_run("-f", "jsonl", "--scope", "names", stdin=text.encode(encoding)))
    assert (record["text"], get_chain_names(record)) == (text, ["Анна Белова"])
    mention = record["coref"]["chains"][0]["mentions"][-1]
    assert text[mention["start_char"] : mention["end_char"]] == mention["text"]


@pytest.mark.parametrize(
    "text",
    [
        "😀🎉 ♥",
        "ё\x07\x07",
        "Ната\xadлью Ша\xadпо\xadва\xadло\xadву",
    ],
)
def test_unusual_utf8_is_decoded_as_utf8(text):
    assert parse_records(invoke_run("-f", "jsonl", stdin=text.encode()))[0]["text"] == text


def test_encoding_option_overrides_detection():
    assert get_chain_names(
        parse_records(invoke_run("-f", "jsonl", "--encoding", "cp866", stdin=TEXT.encode("cp866")))[0]
    ) == ["Анна Белова"]


def test_json_lines_keep_fields_and_report_invalid_records(tmp_path):
    path = tmp_path / "in.jsonl"
    lines = [
        {"id": 1, "body": TEXT, "source": "лента"},
        "{oops",
        {"id": 3},
        {"body": "", "coref": 1},
        {"body": "\ud800"},
        {"id": 6, "body": ""},
    ]
    path.write_text("\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines), encoding="utf-8")
    result = invoke_run(path, "--text-field", "body", "-f", "jsonl")
    assert result.exit_code == 1
    assert [(record["id"], record.get("source"), get_chain_names(record)) for record in parse_records(result)] == [
        (1, "лента", ["Анна Белова"]),
        (6, None, []),
    ]
    assert [line.split(": ")[1] for line in result.stderr.splitlines()[:4]] == [
        f"{path}:{line}" for line in range(2, 6)
    ]


def test_undecodable_byte_skips_one_record(tmp_path):
    line = json.dumps({"text": TEXT}, ensure_ascii=False).encode() + b"\n"
    (tmp_path / "in.jsonl").write_bytes(line + line[:41] + b'\xff"}\n' + line)
    result = invoke_run(tmp_path / "in.jsonl", "-f", "jsonl")
    assert ([record["text"] for record in parse_records(result)], result.exit_code) == ([TEXT, TEXT], 1)


def test_non_text_files_in_directory_are_reported(input_path, tmp_path):
    for name, content in {
        "a.pdf": b"%PDF-1.7",
        "b.docx": b"PK\x03\x04",
        "c.png": b"\x89PNG\0\0\0\r\0\0\1",
        ".hidden": b"\0",
    }.items():
        (tmp_path / name).write_bytes(content)
    result = invoke_run(tmp_path, "-f", "jsonl")
    assert ([record["source"] for record in parse_records(result)], result.exit_code) == ([str(input_path)], 1)
    assert all(word in result.stderr for word in ("a PDF", "DOCX", "c.png")) and ".hidden" not in result.stderr


def test_oversized_text_is_skipped(input_path, monkeypatch):
    monkeypatch.setattr(errors, "MAX_CHARACTERS", 20)
    assert "over the limit" in invoke_run(input_path).stderr


def test_csv_has_bom_and_escapes_formulas(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "=1+1;@A1.txt").write_text(TEXT, encoding="utf-8")
    output = invoke_run("=1+1;@A1.txt", "-f", "csv", "--scope", "names").stdout_bytes
    assert output.startswith(b"\xef\xbb\xbf")
    (row,) = csv.DictReader(io.StringIO(output.decode("utf-8-sig")))
    assert (row["source"], row["lastname"], row["mention_count"]) == ("'=1+1;'@A1.txt", "Белова", "2")


def test_table_escapes_control_sequences(tmp_path):
    (tmp_path / "a\x1b[2J.txt").write_text("Директор «\x1b]0;x\x07» Анна Белова ушла.", encoding="utf-8")
    output = invoke_run(tmp_path).stdout_bytes
    assert b"\x1b" not in output and b"\\x1b" in output


def test_resolved_text(input_path):
    assert "сын Анны Беловой доволен" in invoke_run(input_path, "-f", "text").stdout


def test_conllu_is_read_back_by_udapi(input_path, nlp, tmp_path):
    assert invoke_run(input_path, input_path, "-o", tmp_path / "out.conllu").exit_code == 0
    entities = udapi.Document(str(tmp_path / "out.conllu")).coref_entities
    phrases = [[" ".join(word.form for word in mention.words) for mention in entity.mentions] for entity in entities]
    assert phrases == [[mention.phrase.text for mention in chain] for chain in nlp(TEXT)._.coref_chains] * 2
    assert phrases


def test_docbin_output_with_saved_model(input_path, nlp_names, tmp_path):
    nlp_names.to_disk(tmp_path / "model")
    assert invoke_run(input_path, "-o", tmp_path / "out.spacy", "--model", tmp_path / "model").exit_code == 0
    (doc,) = DocBin().from_disk(tmp_path / "out.spacy").get_docs(nlp_names.vocab)
    assert doc._.coref_chains
    assert doc._.coref_chains.to_dict() == nlp_names(TEXT)._.coref_chains.to_dict()
    assert "её" in invoke_run(input_path, "--model", tmp_path / "model", "--scope", "persons").stdout


def test_jobs_preserve_order(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "_MAX_BATCH_RECORDS", 5)  # more batches than two workers keep in flight
    path = tmp_path / "in.jsonl"
    path.write_text(
        "".join(json.dumps({"id": index, "text": TEXT * (index % 3)}) + "\n" for index in range(42)), encoding="utf-8"
    )
    process = CliProcess(tmp_path / "logs", "run", path, "-f", "jsonl", "--jobs", "2")
    assert process.wait() == 0
    sequential = invoke_run(path, "-f", "jsonl")
    assert [record["id"] for record in parse_records(sequential)] == list(range(42))
    assert process.stdout_path.read_bytes() == sequential.stdout_bytes


def test_closed_pipe_prints_no_error(tmp_path):
    (tmp_path / "in.jsonl").write_text((json.dumps({"text": TEXT}) + "\n") * 3000, encoding="utf-8")
    command = [*SCRIPT, "run", tmp_path / "in.jsonl", "-f", "jsonl", "--scope", "names"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert get_chain_names(json.loads(process.stdout.readline())) == ["Анна Белова"]
        process.stdout.close()
        assert process.stderr.read() == b""


def test_input_is_never_overwritten(input_path, tmp_path):
    for source in (input_path, tmp_path):
        assert "also an input" in str(invoke_run(source, "-o", input_path).exception)
    assert input_path.read_text(encoding="utf-8") == TEXT


def test_failed_or_interrupted_run_keeps_existing_output(input_path, tmp_path, monkeypatch):
    output = tmp_path / "out.jsonl"
    output.write_text("earlier")
    assert invoke_run("-o", output, stdin=b"%PDF").exit_code == 1

    def raise_interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(workers, "process_texts", raise_interrupt)
    assert invoke_run(input_path, "-o", output).exit_code != 0
    assert (output.read_text(), sorted(tmp_path.iterdir())) == ("earlier", [input_path, output])


def test_user_error_prints_one_line_and_exits_with_2(tmp_path):
    process = CliProcess(tmp_path / "logs", "run", tmp_path / "missing.txt")
    assert (process.wait(), process.stderr) == (
        2,
        f"personcoref: {tmp_path / 'missing.txt'}: no such file or directory.\n",
    )
