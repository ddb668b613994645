"""Subtitle files are read as transcripts, and anonymized with their timings and markup intact."""

import pytest
from cli_helpers import invoke

from spacy_ru_personcoref.io.readers import read_records
from spacy_ru_personcoref.io.records import RecordError

WEBVTT = """WEBVTT

NOTE Записал Глеб Туманов

0b1c2d3e-77ab-4c21-9f10-5a6b7c8d9e0f/12-0
00:01.000 --> 00:02.500 align:start
<v.loud Вера Лосева>Кто ведёт <i>протокол</i>
&amp; запись?</v>

00:03.000 --> 00:04.000
<v Глеб Туманов>Я могу.</v> <v Вера Лосева>Тогда пишите.</v>
"""
SRT = """1
00:00:01,000 --> 00:00:02,500
{\\an8}Вера Лосева: Кто ведёт <font color="red">протокол</font>

2
00:00:02,500 --> 00:00:03,000
& запись?

3
00:00:03,000 --> 00:00:04,000
Глеб Туманов: Я могу.
Вера Лосева: Тогда пишите.
"""
TRANSCRIPT = (
    "[00:00:01] Вера Лосева: Кто ведёт протокол & запись?\n"
    "[00:00:03] Глеб Туманов: Я могу.\n"
    "[00:00:03] Вера Лосева: Тогда пишите."
)
FILES = pytest.mark.parametrize(("name", "source"), [("a.vtt", WEBVTT), ("a.SRT", SRT)], ids=["vtt", "srt"])


def read_file(path, source, encoding="utf-8"):
    path.write_bytes(source.encode(encoding))
    return list(read_records([path], None, None))


@FILES
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("cp1251", "\r\n")])
def test_cues_become_transcript(tmp_path, name, source, encoding, line_end):
    (record,) = read_file(tmp_path / name, source.replace("\n", line_end), encoding)
    assert record.text == TRANSCRIPT


def test_non_breaking_spaces_are_spaces(tmp_path):
    (record,) = read_file(tmp_path / "a.srt", SRT.replace(": ", ":\xa0"))
    assert record.text == TRANSCRIPT


def test_transcript_gives_speakers(nlp):
    assert [(quote.speaker.name, quote.text) for quote in nlp(TRANSCRIPT)._.person_quotes] == [
        ("Вера Лосева", "Кто ведёт протокол & запись?"),
        ("Глеб Туманов", "Я могу."),
        ("Вера Лосева", "Тогда пишите."),
    ]


def test_name_split_between_cues_is_joined_and_dash_starts_line(tmp_path):
    cues = ["Утром звонил Глеб", "Туманов.", "- Зачем\n- Не знаю."]
    source = "".join(f"{index}\n00:00:0{index},000 --> 00:00:0{index},900\n{cue}\n\n" for index, cue in enumerate(cues))
    assert read_file(tmp_path / "a.srt", source)[0].text == "Утром звонил Глеб Туманов.\n- Зачем\n- Не знаю."


def test_invalid_cue_is_reported_with_line_number(tmp_path):
    record, error = read_file(tmp_path / "a.vtt", f"\n{WEBVTT}\n00:05 --> 00:06\nПотеряно\n")
    assert record.text == TRANSCRIPT
    assert error.source.endswith("a.vtt:14")


@pytest.mark.parametrize("name", ["a.vtt", "a.srt"])
def test_other_content_is_refused(tmp_path, name):
    (error,) = read_file(tmp_path / name, "Просто текст.")
    assert isinstance(error, RecordError)
    assert "rename it to .txt" in error.message


@FILES
def test_anonymizer_changes_only_names_and_restores_file(tmp_path, name, source):
    source = source.replace("\n", "\r\n")
    original, anonymized, restored = (tmp_path / f"{prefix}{name}" for prefix in ("", "anonymized-", "restored-"))
    original.write_bytes(source.encode())
    for command, input_path, output_path in (
        ("anonymize", original, anonymized),
        ("deanonymize", anonymized, restored),
    ):
        assert invoke(command, input_path, "--key", tmp_path / "key.json", "--output", output_path).exit_code == 0
    expected = source
    for number, person in enumerate(sorted(["Вера Лосева", "Глеб Туманов"], key=source.index), 1):
        expected = expected.replace(person, f"[ЛИЦО {number}]")
    assert anonymized.read_bytes().decode() == expected
    assert restored.read_bytes() == original.read_bytes()


@pytest.mark.xfail(strict=True, reason="the anonymizer reads the source, where markup separates the name's parts")
@pytest.mark.parametrize(
    "name", ["<i>Глеб</i> Туманов", "Глеб\n\n2\n00:00:02,000 --> 00:00:03,000\nТуманов"], ids=["tag", "cue boundary"]
)
def test_name_split_by_markup_is_one_person(tmp_path, name):
    (tmp_path / "a.srt").write_text(f"1\n00:00:01,000 --> 00:00:02,000\nУтром звонил {name}.\n", "utf-8")
    output = invoke("anonymize", tmp_path / "a.srt").stdout
    assert "[ЛИЦО 1]" in output and "[ЛИЦО 2]" not in output
