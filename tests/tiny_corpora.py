"""Writes the cases in tests/data as tiny corpora, in the file formats of the public corpora."""

import json
import zipfile
from itertools import count

from annotated_cases import parse_case_markup, read_cases
from sample_files import make_docx

from spacy_ru_personcoref.corpora.labeled_passages import compute_checksum
from spacy_ru_personcoref.corpora.pii import PII_BENCHMARKS
from spacy_ru_personcoref.text.lexemes import get_lexeme
from spacy_ru_personcoref.text.tokenizer import tokenize_text

NAME_CASES = [parse_case_markup(case.partition(" =>")[0]) for case in read_cases("names.txt")]
LINK_CASES = [parse_case_markup(case) for case in read_cases("links.txt")]


def write_file(path, text):
    """Write `text` as UTF-8 without newline translation, creating the parent directories."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def format_tsv(rows):
    """Return `rows` as tab-separated lines."""
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def _flatten_clusters(clusters):
    return [(start, end, cluster_id) for cluster_id, cluster in enumerate(clusters) for start, end in cluster]


def _write_nerel(root):
    for index, (text, clusters) in enumerate(NAME_CASES):
        path = root / "nerel" / "NEREL-v1.1" / ("train" if index % 9 else "dev") / f"{index}_text.txt"
        rows = []
        for span_id, (start, end, cluster_id) in enumerate(_flatten_clusters(clusters)):
            rows.append((f"T{span_id}", f"PERSON {start} {end}", "name"))
            rows.append((f"N{span_id}", f"Reference T{span_id} Wikidata:Q{cluster_id}", ""))
        write_file(path, text)
        write_file(path.with_suffix(".ann"), format_tsv(rows))


def _write_slavner(root):
    text = "Мы ждали Бориса Орлова. Орлов опоздал."
    rows = [
        (9, 22, "", "Борис Орлов", "PER", "PER-1"),
        (24, 29, "", "Орлов", "PER", "PER-1"),
        (0, 2, "", "", "PER", "GPE-1"),
    ]
    for topic in ("brexit", "nord_stream", "asia_bibi", "ryanair"):
        write_file(root / "slavner" / "raw" / topic / "ru" / "1.txt", text)
        write_file(root / "slavner" / "ner" / topic / "ru" / "1.tsv", format_tsv(rows))


def _write_factrueval(root):
    contents = {
        "txt": "Ждали Юрия Орлова",
        "tokens": "1 0 5 Ждали\n2 6 4 Юрия\n3 11 6 Орлова\n",
        "spans": "7 name 6 4 2 1  # 2 Юрия\n8 surname 11 6 3 1  # 3 Орлова\n",
        "objects": "9 Person 7 8 # Юрия Орлова\n",
        "coref": "5 9\nfirstname Юрий\nlastname Орлов\n",
    }
    for split in ("devset", "testset"):
        for extension, content in contents.items():
            write_file(root / "factrueval" / split / f"book_1.{extension}", content)


def _write_rucoco(root):
    for index, (text, clusters) in enumerate(LINK_CASES * 3):
        document = {"text": text, "entities": clusters, "includes": [[] for _ in clusters]}
        write_file(root / "rucoco" / f"{index}.json", json.dumps(document))


def _write_rucor(root):
    document_rows, token_rows = [("doc_id", "path")], [("doc_id", "shift", "token", "lemma", "gram")]
    mention_rows, mention_ids = [("doc_id", "group_id", "chain_id", "tk_shifts", "hd_shifts")], count()
    for doc_id, (text, clusters) in enumerate(LINK_CASES):
        relative_path = f"{'fiction' if doc_id % 2 else 'News'}/{doc_id}.txt"
        document_rows.append((doc_id, relative_path))
        write_file(root / "rucor" / "rucoref_texts" / relative_path, "\ufeff" + text)
        tokens = tokenize_text(text)
        for form, norm, start in zip(tokens.forms, tokens.norms, tokens.starts, strict=True):
            tag = "SENT" if form == "." else "Ncmsny" if "NOUN" in get_lexeme(norm).tag else "-"
            token_rows.append((doc_id, start, form, get_lexeme(norm).lemma, tag))
        for start, end, cluster_id in _flatten_clusters(clusters):
            token_starts = ",".join(str(tokens.starts[index]) for index in tokens.get_token_range(start, end))
            mention_rows.append((doc_id, next(mention_ids), cluster_id, token_starts, ""))
    for name, rows in {"Documents": document_rows, "Tokens": token_rows, "Groups": mention_rows}.items():
        write_file(root / "rucor" / f"{name}.txt", format_tsv(rows).replace("\n", "\r\n"))


def write_rucor_split_override(root):
    """Make all RuCor documents the training split, and the first two the test split."""
    write_file(root / "rucor" / "split.json", json.dumps({"train": list(range(len(LINK_CASES))), "test": [0, 1]}))


def _write_litbank(root):
    for index, (text, clusters) in enumerate(LINK_CASES):
        rows = [("COREF", "byte_onset", "byte_offset", "cat", "prop")]
        for start, end, cluster_id in _flatten_clusters(clusters):
            rows.append((cluster_id, start, end, "PER", "PROP" if text[start:end].istitle() else "PRON"))
        write_file(root / "litbank_ru" / f"author{index}.work_1.txt", text)
        write_file(root / "litbank_ru" / f"author{index}.work_1.entities", format_tsv(rows))


def _write_taiga(root):
    features = "NameType=Giv|Case=Nom"
    rows = [(1, "Олег", "Олег", "PROPN", "_", features, 2, "_", "_", "_"), (2, "спит", "спать", "VERB", *"__0___")]
    write_file(root / "taiga" / "ru_taiga-ud-dev.conllu", (format_tsv(rows) + "\n") * 120)
    word_row = format_tsv([(1, ".", *"____0__", "sent_after='</p>'")])
    sentences = "".join(f"# text = {text}\n{word_row}\n" for text, _ in LINK_CASES if "\n" not in text)
    write_file(root / "taiga" / "ru_taiga-ud-train-a.conllu", f"# newdoc_id = fiction-kids--sedov--1\n{sentences}")


def _write_foreign(root):
    write_file(root / "narc" / "annotation_bokmaal" / "1.txt", "Kari sov .\nHun var trøtt .\n")
    rows = [("T1", "Markable 0 4", "Kari"), ("T2", "Markable 11 14", "Hun"), ("R1", "Coref Arg1:T2 Arg2:T1", "")]
    write_file(root / "narc" / "annotation_bokmaal" / "1.ann", format_tsv(rows))
    write_file(root / "litbank_en" / "coref" / "tsv" / "1_brat.txt", "Emma rose .\n“ Good night , ” she said .\n")
    rows = [("MENTION", "T1", 0, 0, 0, 0), ("MENTION", "T2", 1, 5, 1, 5), ("COREF", "T1", "E"), ("COREF", "T2", "E")]
    write_file(root / "litbank_en" / "coref" / "tsv" / "1_brat.ann", format_tsv(rows))
    rows = [("QUOTE", "Q1", 1, 0, 1, 4), ("ATTRIB", "Q1", "E")]
    write_file(root / "litbank_en" / "quotations" / "tsv" / "1_brat.ann", format_tsv(rows))


def _write_speakers(root):
    paragraph = '<p><said who="Vera">— Пора</said>, — сказала <rs ref="Vera">Вера</rs>.</p>'
    for volume in "24":
        path = root / "speakers" / "war_and_peace" / f"part1Volume{volume}" / f"chapter1part1Volume{volume}.xml"
        write_file(path, f"<TEI><text>{paragraph}</text></TEI>")


def _write_unlabeled(root):
    texts = [text for text, _ in LINK_CASES]
    write_file(root / "prose19" / "Alekseev_1899.txt", "\n".join(texts))
    turns = "".join(f"<sp><speaker>Анна.</speaker><p>{text}</p></sp>" for text in texts)
    write_file(root / "plays" / "gogol-revizor.xml", f"<TEI><text><body>{turns}</body></text></TEI>")
    for corpus, stem in (("news_ng", "ng_0"), ("news_rt", "russia_today_0")):
        (root / corpus).mkdir()
        with zipfile.ZipFile(root / corpus / f"{stem}.jsonlines.zip", "w") as archive:
            archive.writestr(f"{stem}.jsonlines", "\n".join(json.dumps({"content": text}) for text in texts))


def _write_laws(root):
    text = "Согласно п. 3 ст. 15 настоящего Закона адрес указывается в заявлении."
    write_file(root / "laws" / "1.txt", text)
    write_file(root / "laws" / "2.html", f"<p>{text}</p>")
    (root / "laws" / "tz.docx").write_bytes(make_docx([text]))


def _write_pii(root):
    spans = [{"start": 0, "stop": 9, "type": "PERSON"}, {"start": 18, "stop": 44, "type": "ADDRESS"}]
    row = {"id": "1", "text": "Олег Зуев, адрес: г. Тула, ул. Садовая, д. 7.", "spans": spans}
    for name in PII_BENCHMARKS:
        write_file(root / "pii" / f"{name}.jsonl", f"{json.dumps(row)}\n" * 5)


def write_passage_labels(path):
    """Write labels for the tiny `news_ng`, with the fields of both person_labels.jsonl and relation_labels.jsonl."""
    rows = [
        {
            "corpus": "news_ng",
            "document": f"ng_0.jsonlines:{index}",
            "start": 0,
            "end": len(text),
            "checksum": compute_checksum(text),
            "split": ("train", "tuning", "dev")[index % 3],
            "people": [[(start, end - start) for start, end in cluster] for cluster in clusters],
            "turns": [],
            "relations": [],
        }
        for index, (text, clusters) in enumerate(LINK_CASES)
    ]
    write_file(path, "".join(json.dumps(row) + "\n" for row in rows))


def write_corpora(root):
    """Write every corpus that training reads into its directory under `root`, and return `root`."""
    name_writers = _write_nerel, _write_slavner, _write_factrueval, _write_taiga
    coreference_writers = _write_rucoco, _write_rucor, _write_litbank, _write_foreign
    for writer in (*name_writers, *coreference_writers, _write_speakers, _write_unlabeled, _write_laws, _write_pii):
        writer(root)
    return root
