"""One key across runs and processes."""

import pytest
from cli_helpers import CliProcess, invoke, wait_until

from spacy_ru_personcoref.cli.key_file import lock_key


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_files(directory, texts):
    for name, text in texts.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text, "utf-8")


def read_files(directory):
    return {path.relative_to(directory).as_posix(): path.read_text("utf-8") for path in directory.rglob("*.*")}


def test_concurrent_runs_are_serialized(tmp_path):
    texts = {"a.txt": "Пришёл Олег Гущин.", "b.txt": "Пришла Ирина Яшина."}
    write_files(tmp_path, texts)
    with lock_key(tmp_path / "key.json"):
        processes = [
            CliProcess(tmp_path / f"logs.{name}", "anonymize", name, "--key", "key.json", "-o", f"out.{name}")
            for name in texts
        ]
        wait_until(lambda: all("waiting" in process.stderr for process in processes))
    assert [(process.wait(), process.stderr.count("\n")) for process in processes] == [(0, 1)] * 2
    assert {(tmp_path / f"out.{name}").read_text("utf-8")[-9:] for name in texts} == {"[ЛИЦО 1].", "[ЛИЦО 2]."}
    assert [invoke("deanonymize", f"out.{name}", "--key", "key.json").stdout for name in texts] == list(texts.values())
    assert not list(tmp_path.glob(".*"))


def test_unknown_label_is_reported():
    invoke("anonymize", "--key", "key.json", stdin="Пришёл Олег Гущин.")
    result = invoke("deanonymize", "--key", "key.json", stdin="[ЛИЦО 1] спорит с [ЛИЦО 2].")
    assert result.exit_code == 1 and "the key lacks [ЛИЦО 2]" in result.stderr


def test_directory_anonymized_twice_is_restored(tmp_path):
    write_files(tmp_path / "in", {"a.txt": "Пришёл Олег Гущин.", "b.txt": "Пришёл Гущин."})
    invoke("anonymize", "in", "-o", "out", "--key", "key.json")
    write_files(tmp_path / "in", {"b.txt": "Ушёл Гущин."})
    invoke("anonymize", "in", "-o", "out", "--key", "key.json")
    assert invoke("deanonymize", "out", "-o", "back", "--key", "key.json").exit_code == 0
    assert read_files(tmp_path / "back") == {
        "a.txt": "Пришёл Олег Гущин.",
        "b.txt": "Пришёл Гущин.",
        "b (2).txt": "Ушёл Гущин.",
    }


@pytest.mark.parametrize("inputs", [["x", "y"], ["x/doc.txt", "y/doc.txt"]])
def test_files_with_same_name_keep_directories(tmp_path, inputs):
    write_files(tmp_path, texts := {"x/doc.txt": "Пришёл Олег Гущин.", "y/doc.txt": "Пришла Ирина Яшина."})
    invoke("anonymize", *inputs, "-o", "out", "--key", "key.json")
    invoke("deanonymize", "out", "-o", "back", "--key", "key.json")
    assert read_files(tmp_path / "back") == texts


def test_trailing_slash_means_directory(tmp_path):
    write_files(tmp_path, {"a.txt": "Пришёл Олег Гущин."})
    assert "is a directory" in invoke("run", "a.txt", "-o", "out/").stderr
    invoke("anonymize", "a.txt", "-o", "out/")
    assert read_files(tmp_path / "out") == {"0001.txt": "Пришёл [ЛИЦО 1]."}


@pytest.mark.parametrize(
    ("value", "is_refused"),
    [
        ("judges.xlsx", True),
        ("lists/keep", True),
        ("Яшина И.П.", False),
        ("info@romashka.ru", False),
        ("д. 2/7", False),
    ],
)
def test_missing_keep_file_is_refused(value, is_refused):
    assert ("no such file" in str(invoke("anonymize", "--keep", value, stdin="Текст.").exception)) == is_refused
