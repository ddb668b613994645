from tiny_corpora import write_file

from spacy_ru_personcoref.corpora.laws import read_laws


def test_signatories_are_only_entities(tmp_path):
    write_file(tmp_path / "1.txt", "Укажите Ф.И.О. Заявителя. Глава Зуев Олег Ильич утвердил.\nМинистр  О.И.Котов\n")
    (law,) = read_laws(tmp_path, "train")
    assert [law.text[name.start : name.end] for name in law.persons] == ["Зуев Олег Ильич", "О.И.Котов"]
