"""The corpus readers' conversions of gold annotation."""

from tiny_corpora import format_tsv, write_corpora, write_file

from spacy_ru_personcoref.corpora.gold_document import IGNORE_LABEL, GoldName, GoldTurn
from spacy_ru_personcoref.corpora.litbank import read_litbank
from spacy_ru_personcoref.corpora.nerel import read_nerel
from spacy_ru_personcoref.corpora.splits import read_corpora
from spacy_ru_personcoref.corpora.taiga_texts import read_taiga_texts


def test_nerel_reader_trims_titles_and_relabels_eponyms(tmp_path):
    write_file(tmp_path / "1_text.txt", "Врач миссис Белова живёт на улице Сомова, отец рядом.")
    rows = [
        ("T1", "PROFESSION 0 4", "Врач"),
        ("T2", "PERSON 5 18", "миссис Белова"),
        ("T3", "FACILITY 28 40", "улице Сомова"),
        ("T4", "PERSON 34 40", "Сомова"),
        ("T5", "PERSON 42 46", "отец"),
        ("N1", "Reference T2 Wikidata:Q7", "Анна Белова"),
        ("R1", "WORKS_AS Arg1:T2 Arg2:T1", ""),
    ]
    write_file(tmp_path / "1_text.ann", format_tsv(rows))
    (gold,) = read_nerel(tmp_path)
    assert gold.entities == [
        GoldName(12, 18, "PER", "Q7", "Анна Белова"),
        GoldName(28, 40, "LOC"),
        GoldName(34, 40, "MISC"),
        GoldName(42, 46, IGNORE_LABEL),
    ]
    assert gold.relations == [("position", (5, 18), (0, 4))]


def test_litbank_reader_projects_mentions_onto_original_work(tmp_path):
    write_file(
        tmp_path / "prose19" / "Alekseev_1899.txt", "Глава первая.\n«Анна, уставшая, спит», — сказал он.\nКонец."
    )
    write_file(tmp_path / "litbank_ru" / "alekseyev.work_1.txt", "« Анна , уставшая , спит » , - - сказал он .")
    rows = [("COREF", "byte_onset", "byte_offset", "cat", "prop"), (1, 2, 6, "PER", "PROP"), (2, 40, 42, "PER", "PRON")]
    write_file(tmp_path / "litbank_ru" / "alekseyev.work_1.entities", format_tsv(rows))
    (gold,) = read_litbank(tmp_path / "litbank_ru", "train")
    assert gold.text == "«Анна, уставшая, спит», — сказал он."
    assert gold.clusters == [[(1, 5)], [(33, 35)]]


def test_foreign_readers_join_sentence_lines(tmp_path):
    norwegian, english = read_corpora(write_corpora(tmp_path), "narc", "litbank_en")
    assert (norwegian.text.strip(), norwegian.clusters) == ("Kari sov . Hun var trøtt .", [[(0, 4), (11, 14)]])
    assert english.text.strip() == "Emma rose . “ Good night , ” she said ."
    assert (english.clusters, english.turns) == ([[(0, 4), (29, 32)]], [GoldTurn(12, 28, "0")])


def test_taiga_text_reader_restores_paragraphs(tmp_path):
    blocks = [
        "# newdoc id = review-1\n# text = Плохо.\n1\tПлохо\t_",
        "# newdoc_id = fiction-1\n# text = Раз.\n1\tРаз\t_",
        "# text = Два.\n1\tДва\tsent_after='</p>'",
        "# text = Три.\n1\tТри\tsent_after='</p>'",
    ]
    write_file(tmp_path / "ru_taiga-ud-train-a.conllu", "\n\n".join(blocks))
    assert [(gold.name, gold.text) for gold in read_taiga_texts(tmp_path, "fiction")] == [
        ("fiction-1", "Раз. Два.\nТри.\n")
    ]
