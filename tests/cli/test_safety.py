"""The command line loses nothing, misreads nothing silently, and stops on a signal."""

import csv
import io
import json
import os
import signal
import sys
import time

import pytest
from annotated_cases import parse_case_markup, read_cases
from cli_helpers import TEXT, CliProcess, get_chain_names, invoke_run, parse_records, wait_until
from spacy.tokens import DocBin

from spacy_ru_personcoref.cli import workers
from spacy_ru_personcoref.pipeline.loading import PipelineOptions, load_pipeline

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and POSIX signals")


@pytest.mark.parametrize("corrupt", [lambda data: data[:71] + b"\xff" + data[71:], lambda data: data[:-2]])
def test_invalid_utf8_error_gives_line_number(corrupt):
    result = invoke_run("-f", "jsonl", stdin=corrupt(TEXT.encode()))
    assert (result.exit_code, result.stdout) == (1, "") and "line 2" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-16", "cp1251", "utf-8-sig"])
def test_json_lines_in_other_encodings(tmp_path, encoding):
    (tmp_path / "in.jsonl").write_bytes(
        ((json.dumps({"text": TEXT}, ensure_ascii=False) + "\r\n") * 3).encode(encoding)
    )
    assert [record["text"] for record in parse_records(invoke_run(tmp_path / "in.jsonl", "-f", "jsonl"))] == [TEXT] * 3


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([{"text": TEXT}, {"text": TEXT}], indent=2),
        json.dumps([TEXT, TEXT]),
        (json.dumps({"text": TEXT}) + "\n") * 2,
    ],
    ids=["records", "strings", "lines"],
)
def test_json_file_with_unicode_escapes(tmp_path, content):
    (tmp_path / "in.json").write_text(content)
    assert (
        list(map(get_chain_names, parse_records(invoke_run(tmp_path / "in.json", "-f", "jsonl"))))
        == [["Анна Белова"]] * 2
    )


def test_html_is_read_as_visible_text(tmp_path):
    page = "<style>p{}</style><p>Пришла <b>А</b>нна&nbsp;Сергеевна&#160;Белова.</p><script>Иван Петров</script>"
    (tmp_path / "in.html").write_text(page, encoding="utf-8")
    assert get_chain_names(parse_records(invoke_run(tmp_path / "in.html", "-f", "jsonl"))[0]) == [
        "Анна Сергеевна Белова"
    ]


def test_other_fields_pass_through_verbatim(tmp_path):
    fields = '"sum": 12345678901234567.89, "big": 1e999, "id": 1.50, "odd": "\\ud800", "n": NaN'
    (tmp_path / "in.jsonl").write_text(f'{{{fields}, "text": "{TEXT[:34]}"}}', encoding="utf-8")
    assert invoke_run(tmp_path / "in.jsonl", "-f", "jsonl").stdout.startswith("{" + fields)


@pytest.mark.parametrize("delimiter", ",;")
def test_csv_fields_column_is_json_without_formulas(tmp_path, delimiter):
    fields = {"geo": [40.7, -74.0], "=a": "a, @b;=1+1, -2+3", "note": 'x;"+1\x7f'}
    (tmp_path / "in.jsonl").write_text(json.dumps({**fields, "text": TEXT}))
    output = invoke_run(tmp_path / "in.jsonl", "-f", "csv", "--scope", "names", "--delimiter", delimiter).stdout_bytes
    (row,) = csv.DictReader(io.StringIO(output.decode("utf-8-sig")), delimiter=delimiter)
    assert json.loads(row["fields"]) == fields
    fragments = [fragment.strip(' "\\') for fragment in row["fields"].replace(";", ",").split(",")]
    assert [fragment for fragment in fragments if fragment.startswith(tuple("=+-@"))] == ["-74.0]"]


@linux_only
def test_docbin_accepts_surrogates_in_fields_and_file_names(tmp_path, nlp_names):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.jsonl").write_text(json.dumps({"text": TEXT, "odd": "\ud800"}))
    (tmp_path / "in" / os.fsdecode("имя.txt".encode("cp1251"))).write_text(TEXT, encoding="utf-8")
    assert invoke_run(tmp_path / "in", "-o", tmp_path / "out.spacy").exit_code == 0
    first, _ = DocBin().from_disk(tmp_path / "out.spacy").get_docs(nlp_names.vocab)
    assert json.loads(first.user_data["fields"]) == {"odd": "\ud800"}


@linux_only
def test_writing_to_dev_stdout_appends(input_path, tmp_path):
    (tmp_path / "stdout").write_text("earlier\n")
    process = CliProcess(tmp_path, "run", input_path, "-o", "/dev/stdout", "--scope", "names")
    assert process.wait() == 0
    assert process.stdout_path.read_text().startswith(f"earlier\n{input_path}")


def test_existing_output_survives_empty_input_and_read_only_mode(input_path, tmp_path):
    output = tmp_path / "out.csv"
    output.write_text("earlier")
    (tmp_path / "empty").mkdir()
    assert "no text" in str(invoke_run(tmp_path / "empty", "-o", output).exception)
    output.chmod(0o444)
    assert "read-only" in str(invoke_run(input_path, "-o", output).exception)
    assert output.read_text() == "earlier"


def test_output_suffix_selects_format_or_is_refused(input_path, tmp_path):
    assert invoke_run(input_path, input_path, "-o", tmp_path / "p.json").exit_code == 0
    assert list(map(get_chain_names, json.loads((tmp_path / "p.json").read_text("utf-8")))) == [["Анна Белова"]] * 2
    for options in ([], ["-f", "csv"]):
        assert "Can't write" in str(invoke_run(input_path, "-o", tmp_path / "p.pdf", *options).exception)


def test_invalid_encoding_or_model_is_reported(input_path, nlp_names, tmp_path):
    assert "Unknown text encoding" in str(invoke_run(input_path, "--encoding", "hex").exception)
    nlp_names.to_disk(tmp_path / "model")
    (tmp_path / "model" / "tokenizer").write_bytes(b"\x85broken")
    assert "Can't load" in str(invoke_run(input_path, "--model", tmp_path / "model").exception)


def test_model_error_without_message_is_reported_by_type(monkeypatch):
    def raise_memory_error(_):
        raise MemoryError

    monkeypatch.setattr("spacy.load", raise_memory_error)
    with pytest.raises(ValueError, match=r"Can't load the pipeline 'model': MemoryError$"):
        load_pipeline(PipelineOptions(model="model"))


def test_punctuation_run_is_one_token_and_keeps_adjacent_name(nlp_names):
    text = "Пришёл " + "(" * 5000 + "Иван Петров" + "=!" * 10_000
    doc = nlp_names(text)
    assert (len(doc), [mention.text for mention in doc._.person_mentions]) == (3, ["Иван Петров"])
    assert load_pipeline(PipelineOptions("names"))(text)._.coref_chains.to_dict() == doc._.coref_chains.to_dict()


def test_conllu_passes_validation(tmp_path):
    from udtools import Validator

    text = (
        "\n".join(parse_case_markup(case)[0] for case in read_cases("links.txt"))
        + "\nЕе\u0308 и\u0306од у Андрея Белова."
    )
    (tmp_path / "a b.txt").write_text(text, encoding="utf-8")
    assert invoke_run(tmp_path / "a b.txt", "-o", tmp_path / "out.conllu", "--scope", "all").exit_code == 0
    report = io.StringIO()
    state = Validator(lang="ru", level=2, check_coref=True, output=report).validate_files(
        [str(tmp_path / "out.conllu")]
    )
    assert state.passed(), report.getvalue()


@pytest.fixture
def default_signal_handlers():
    """A background shell job ignores SIGINT and nohup ignores SIGHUP, and a child process would inherit that."""
    handlers = {signal.SIGINT: signal.default_int_handler, signal.SIGHUP: signal.SIG_DFL}
    previous_handlers = {number: signal.signal(number, handler) for number, handler in handlers.items()}
    yield
    for number, handler in previous_handlers.items():
        signal.signal(number, handler)


def is_running(pid):
    try:
        with open(f"/proc/{pid}/stat") as status:  # noqa: PTH123
            return status.read().split()[2] != "Z"
    except OSError:
        return False


@linux_only
@pytest.mark.parametrize("stop_cause", ["SIGINT", "SIGHUP", "SIGKILL", "worker"])
@pytest.mark.usefixtures("default_signal_handlers")
def test_stopping_leaves_no_worker_and_no_traceback(tmp_path, monkeypatch, stop_cause):
    def block_forever(*_):  # a run that waited for its workers would never end
        (tmp_path / f"{os.getpid()}.pid").touch()
        time.sleep(3600)

    def list_worker_pids():
        return [int(path.stem) for path in tmp_path.glob("*.pid")]

    monkeypatch.setattr(workers, "process_texts", block_forever)
    (tmp_path / "in.jsonl").write_text((json.dumps({"text": TEXT}) + "\n") * 300)
    options = ["-o", tmp_path / "out.csv", "-j", "2", "--scope", "names"]
    process = CliProcess(tmp_path / "logs", "run", tmp_path / "in.jsonl", *options)
    wait_until(lambda: len(list_worker_pids()) == 2)
    if stop_cause == "worker":
        os.kill(list_worker_pids().pop(), signal.SIGKILL)
    else:
        os.kill(process.pid, getattr(signal, stop_cause))
    assert process.wait() != 0
    wait_until(lambda: not any(map(is_running, list_worker_pids())))
    assert "Traceback" not in process.stderr
    assert stop_cause == "SIGKILL" or not list(tmp_path.glob(".*.part"))
