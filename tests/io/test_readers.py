"""Ordinary files that are slightly irregular are read, not refused."""

from cli_helpers import invoke
from sample_files import make_fb2, zip_members

from spacy_ru_personcoref.io.readers import list_files, read_records


def read_texts(path, data):
    path.write_bytes(data)
    return [record.text for record in read_records([path], None, None)]


def test_system_files_are_no_inputs(tmp_path):
    for name in ("Thumbs.db", "Desktop.ini", "~$a.docx", "a.txt"):
        (tmp_path / name).touch()
    assert list(list_files([tmp_path])) == [tmp_path / "a.txt"]


def test_fb2_zipped_on_macos_with_control_characters(tmp_path):
    book = make_fb2(['Олег\x0c&#1;Гущин<a type="note">i</a> <![CDATA[& сын]]>'])
    data = zip_members({"books/": "", "books/a.fb2": book, "__MACOSX/books/._a.fb2": "\0", ".DS_Store": ""})
    assert read_texts(tmp_path / "a.fb2.zip", data) == ["Олег Гущин[i] & сын"]


def test_multiline_cell_keeps_spaces(tmp_path):
    text = 'id,text\n5,"Гущин: ""нет""  \nи ""да"" \nушёл" \n'
    assert read_texts(tmp_path / "a.csv", text.encode()) == ['Гущин: "нет"  \nи "да" \nушёл']
    assert invoke("anonymize", tmp_path / "a.csv").stdout == text.replace("Гущин", "[ЛИЦО 1]")


def test_utf16_csv_without_byte_order_mark_is_refused(tmp_path):
    (tmp_path / "a.csv").write_bytes("ФИО;Долг\nОлег Гущин;5\n".encode("utf-16-le"))
    result = invoke("anonymize", tmp_path / "a.csv")
    assert (result.exit_code, result.stdout) == (1, "") and "--encoding utf-16-le" in result.stderr
    assert "[ЛИЦО 1];5" in invoke("anonymize", tmp_path / "a.csv", "--encoding", "utf-16-le").stdout


def test_numbered_heading_skips_existing_names(tmp_path):
    (tmp_path / "a.csv").write_text("id 3,id,id,text\n1,2,3,Анна\n", "utf-8")
    (record,) = read_records([tmp_path / "a.csv"], None, None)
    assert record.fields == {"id 3": "1", "id": "2", "id 4": "3", "text": "Анна"}
