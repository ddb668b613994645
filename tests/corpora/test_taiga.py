from tiny_corpora import format_tsv, write_file

from spacy_ru_personcoref.corpora.taiga import read_taiga_passages


def format_sentence(name, verb):
    rows = [(1, name, name, "PROPN", "_", "NameType=Giv", *"2___"), (2, verb, verb, "VERB", *"__0___")]
    return format_tsv(rows) + "\n"


def test_passages_omit_dev_sentences_and_held_out_authors(tmp_path):
    write_file(tmp_path / "ru_taiga-ud-dev.conllu", format_sentence("Олег", "спит"))
    sentences = [format_sentence(*words) for words in (("Яна", "поёт"), ("Олег", "спит"), ("Лев", "ест"))]
    write_file(
        tmp_path / "ru_taiga-ud-train-a.conllu",
        f"# newdoc_id = fiction-kids--sedov--1\n{''.join(sentences)}"
        f"# newdoc_id = fiction-kids--tomin--1\n{format_sentence('Ким', 'ждёт')}",
    )
    (passage,) = read_taiga_passages(tmp_path, "train")
    assert passage.text == "Яна поёт Лев ест"
    assert [passage.text[name.start : name.end] for name in passage.persons] == ["Яна", "Лев"]
    assert [gold.text for gold in read_taiga_passages(tmp_path, "dev")] == ["Ким ждёт"]
