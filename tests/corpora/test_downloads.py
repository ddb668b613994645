"""`personcoref project unpack` and `verify`, on archives with the layouts of the upstream repositories."""

import gzip
import json
import os
import shutil
import zipfile
from collections import Counter
from pathlib import Path

import pytest
import srsly
from cli_helpers import invoke
from tiny_corpora import write_corpora, write_file

from spacy_ru_personcoref.corpora.downloads import (
    CHECKSUMS_PATH,
    read_checksums,
    unpack_corpora,
    verify_corpora,
    write_checksums,
)
from spacy_ru_personcoref.corpora.files import get_hash_bucket, load_split_ids
from spacy_ru_personcoref.corpora.splits import READERS
from spacy_ru_personcoref.errors import PersonCorefError

CHECKOUT = Path(__file__).parents[2]
DATASETS = "propp-3b75493a/site/datasets/"
PROSE = "speech-c826248e/corpora/19_century_russian_prose/"
# For each corpus: its directory in the archive, and archive members that must not be extracted.
UPSTREAM_LAYOUTS = {
    "factrueval": ("factRuEval-2016-dfe96237/", ["devset/book_1.facts", "devset/list.txt", "scripts/t1_eval.py"]),
    "nerel": ("NEREL-8f07d3e4/", ["NEREL-v1.1/test/900_text.ann", "NEREL-v1.0/train/1_text.ann"]),
    "slavner": ("SlavicNER-2c72947c/", ["ner/brexit/bg/1.tsv", "ner/covid-19/ru/1.tsv"]),
    "rucor": ("", ["README.txt"]),
    "rucoco": ("CONLL-formatted-RuCoCo-e5312a0b/json_data/", ["held_out.json"]),
    "litbank_ru": (
        f"{DATASETS}litbank-ru_propp_minimal_implementation/",
        ["other.work_1.entities", "other.work_1.txt"],
    ),
    "prose19": (f"{PROSE}source/all/", ["Other_1850.txt"]),
    "news_ng": ("ru_kw_eval_datasets-f0492949/data/", ["habrahabr_0.jsonlines.zip"]),
    "news_rt": ("ru_kw_eval_datasets-f0492949/data/", ["cyberleninka_0.jsonlines.zip"]),
    "narc": ("NARC-27695035/data/v1.0/", ["README.md"]),
    "litbank_en": ("litbank-3e50db0f/", ["coref/brat/1_brat.ann", "entities/tsv/1_brat.tsv"]),
    "plays": ("rusdracor-b178c040/tei/", ["chekhov-chaika.xml"]),
    "speakers/war_and_peace": ("tolstoy_practice_2020-c412565/markup/", ["part1Volume1/chapter1part1Volume1.xml"]),
    "taiga": ("UD_Russian-Taiga-3c64a056/", ["ru_taiga-ud-test.conllu"]),
    "laws": ("dedoc-a0230042/tests/data/laws/", ["empty_document.html"]),
}
# For each file of the PII corpus: its archive, its member, and the number of held-out rows after each of its rows.
PII_ORIGINS = {
    "redmadrobot.jsonl": ("pii.zip", "anonymization-service-7d773f58/data/eval_v2/bench.jsonl", 1),
    "alrosait.jsonl": ("pii.zip", "anonymization-service-7d773f58/data/eval_v2/alro.jsonl", 1),
    "documents.jsonl": ("pii_documents.zip", "pii-roundtrip-3c59a7aa/data/holdout3/ru.jsonl", 9),
}
# Directories that sort before the corpus's, and hold files with the same names and other content.
DECOY_DIRECTORIES = {
    "litbank_ru": [f"{DATASETS}litbank-fr_propp_minimal_implementation/", f"{DATASETS}litbank-ru_old/"],
    "prose19": [f"{PROSE}annotated/source/all/"],
    "rucoco": ["CONLL-formatted-RuCoCo-e5312a0b/backup/json_data/"],
    "rucor": ["__MACOSX/rucoref/"],
}


def read_tree(directory):
    paths = [path for path in directory.rglob("*") if path.is_file()]
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}


def write_archive(archive_directory, corpus, files, prefix=None):
    upstream_prefix, extra_names = UPSTREAM_LAYOUTS[corpus]
    prefix = prefix or upstream_prefix
    archive_name, *_ = corpus.split("/")
    is_news = corpus.startswith("news_")  # both newspapers are in one repository
    path = archive_directory / ("news.zip" if is_news else f"{archive_name}.zip")
    with zipfile.ZipFile(path, "a" if is_news else "w") as archive:
        for name, content in files.items():
            for decoy_directory in DECOY_DIRECTORIES.get(corpus, []):
                archive.writestr(decoy_directory + name, "decoy")
            archive.writestr(prefix + name, content)
        for name in extra_names:
            archive.writestr(prefix + name, "not a training file")


@pytest.fixture(scope="module")
def source_corpora(tmp_path_factory):
    return write_corpora(tmp_path_factory.mktemp("source"))


@pytest.fixture(scope="module")
def checksums_path(source_corpora, tmp_path_factory):
    path = tmp_path_factory.mktemp("checksums") / "corpora.sha256"
    assert invoke("project", "checksums", source_corpora, path).exit_code == 0
    return path


@pytest.fixture
def archives(source_corpora, tmp_path):
    directory = tmp_path / "downloads"
    directory.mkdir()
    for corpus in UPSTREAM_LAYOUTS:
        write_archive(directory, corpus, read_tree(source_corpora / corpus))
    with zipfile.ZipFile(directory / "laws.zip", "a") as archive:
        archive.write(
            source_corpora / "laws" / "tz.docx", "dedoc-a0230042/docs/source/_static/structure_examples/tz.docx"
        )
    for file_name, (archive_name, member, held_out_count) in PII_ORIGINS.items():
        rows = (source_corpora / "pii" / file_name).read_bytes()
        with zipfile.ZipFile(directory / archive_name, "a") as archive:
            archive.writestr(member, rows.replace(b"\n", b"\n" + b"held out\n" * held_out_count))
    return directory


@pytest.fixture
def corpora(source_corpora, tmp_path):
    return shutil.copytree(source_corpora, tmp_path / "corpora")


def test_unpack_extracts_only_listed_files_of_each_corpus(source_corpora, archives, checksums_path, tmp_path):
    root = tmp_path / "unpacked"
    assert invoke("project", "unpack", archives, root, "--checksums", checksums_path).exit_code == 0
    assert read_tree(root) == read_tree(source_corpora)
    assert invoke("project", "verify", root, checksums_path).exit_code == 0
    for read_split in READERS.values():
        assert list(read_split(root)) == list(read_split(source_corpora))


def test_archive_names_match_project_assets(archives):
    assets = srsly.read_yaml(CHECKOUT / "project.yml")["assets"]
    assert {asset["dest"] for asset in assets} == {f"assets/downloads/{path.name}" for path in archives.iterdir()}


def test_unpack_accepts_rucor_in_top_level_directory(source_corpora, archives, checksums_path, tmp_path):
    write_archive(archives, "rucor", read_tree(source_corpora / "rucor"), "rucoref_29.10.2015/")
    unpack_corpora(archives, tmp_path / "unpacked", checksums_path)
    assert read_tree(tmp_path / "unpacked" / "rucor") == read_tree(source_corpora / "rucor")


def test_unpack_keeps_existing_corpus(archives, checksums_path, tmp_path):
    write_file(tmp_path / "unpacked" / "plays" / "notes.txt", "user data")
    (archives / "plays.zip").unlink()
    unpack_corpora(archives, tmp_path / "unpacked", checksums_path)
    assert read_tree(tmp_path / "unpacked" / "plays") == {"notes.txt": b"user data"}


def test_unpack_reports_missing_archive(archives, checksums_path, tmp_path):
    (archives / "nerel.zip").unlink()
    with pytest.raises(PersonCorefError, match=r"nerel\.zip is missing"):
        unpack_corpora(archives, tmp_path / "unpacked", checksums_path)


def test_unpack_resumes_after_truncated_download(source_corpora, archives, checksums_path, tmp_path):
    content = (archives / "nerel.zip").read_bytes()
    (archives / "nerel.zip").write_bytes(content[: len(content) // 2])
    with pytest.raises(PersonCorefError, match=r"nerel\.zip is corrupt"):
        unpack_corpora(archives, tmp_path / "unpacked", checksums_path)
    (archives / "nerel.zip").write_bytes(content)
    unpack_corpora(archives, tmp_path / "unpacked", checksums_path)
    assert read_tree(tmp_path / "unpacked") == read_tree(source_corpora)


def test_unpack_names_file_missing_from_archive(source_corpora, archives, checksums_path, tmp_path):
    files = read_tree(source_corpora / "litbank_ru")
    del files["author3.work_1.txt"]
    write_archive(archives, "litbank_ru", files)
    with pytest.raises(PersonCorefError, match=r"lacks 1 of .*litbank-ru_propp_minimal_implementation/author3\.work_1"):
        unpack_corpora(archives, tmp_path / "unpacked", checksums_path)
    assert not (tmp_path / "unpacked" / "litbank_ru").exists()


def test_verify_ignores_files_that_training_does_not_read(corpora, checksums_path):
    for name in ("transcripts/1.xml", "taiga/ru_taiga-ud-test.conllu", "speakers/ru_tokens.tsv", "factrueval/LICENSE"):
        write_file(corpora / name, "extra")
    verify_corpora(corpora, checksums_path)


def test_verify_accepts_gzipped_file(corpora, checksums_path):
    path = corpora / "taiga" / "ru_taiga-ud-train-a.conllu"
    path.with_suffix(".conllu.gz").write_bytes(gzip.compress(path.read_bytes()))
    path.unlink()
    verify_corpora(corpora, checksums_path)
    assert len(list(READERS["modern_prose"](corpora))) == 1


def test_verify_names_changed_missing_and_unlisted_files(corpora, checksums_path):
    write_file(corpora / "factrueval" / "devset" / "book_1.coref", "")
    (corpora / "rucoco" / "7.json").unlink()
    write_file(corpora / "prose19" / "Other_1850.txt", "extra")
    with pytest.raises(PersonCorefError) as error:
        verify_corpora(corpora, checksums_path)
    assert str(error.value).splitlines()[1:-1] == [
        "  changed: factrueval/devset/book_1.coref",
        "  missing: rucoco/7.json",
        "  unlisted: prose19/Other_1850.txt",
    ]


def test_verify_truncates_long_report(corpora, checksums_path):
    shutil.rmtree(corpora / "factrueval")
    shutil.rmtree(corpora / "speakers")
    with pytest.raises(PersonCorefError, match=r"(  missing: factrueval/\S+\n){10}  and 2 more\n"):
        verify_corpora(corpora, checksums_path)


def test_verify_accepts_only_published_rucor_split(corpora, checksums_path):
    test_ids = sorted(map(int, load_split_ids("rucor_test")))
    write_file(corpora / "rucor" / "split.json", json.dumps({"train": [1, 2], "test": test_ids}))
    verify_corpora(corpora, checksums_path)
    write_file(corpora / "rucor" / "split.json", json.dumps({"train": [1, 2, 3], "test": test_ids}))
    with pytest.raises(PersonCorefError, match=r"not the published split: rucor/split\.json"):
        verify_corpora(corpora, checksums_path)


@pytest.mark.parametrize("line", ["not a checksum", f"{'0' * 64}  /plays/a.xml", f"{'0' * 64}  plays/../../a.xml"])
def test_malformed_checksum_line_raises_error(tmp_path, line):
    write_file(tmp_path / "corpora.sha256", f"{'0' * 64}  plays/b.xml\n{line}\n")
    with pytest.raises(PersonCorefError, match="Line 2 of"):
        read_checksums(tmp_path / "corpora.sha256")


def test_checksum_file_has_sha256sum_format(tmp_path):
    write_file(tmp_path / "prose19" / "a b.txt", "abc")
    write_checksums(tmp_path, tmp_path / "corpora.sha256")
    expected = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad  prose19/a b.txt\n"
    assert (tmp_path / "corpora.sha256").read_text() == expected


def test_project_checksums_list_training_subsets_without_held_out_files():
    paths = [Path(path) for path in read_checksums(CHECKOUT / CHECKSUMS_PATH)]
    file_counts = Counter(path.parent.name for path in paths)
    assert (file_counts["prose19"], file_counts["litbank_ru"], file_counts["rucoco"]) == (100, 2 * 114, 2887)
    assert {path.stem for path in paths if path.is_relative_to("plays")} == load_split_ids("rusdracor_train")
    assert "0" not in {get_hash_bucket(path.stem) for path in paths if path.is_relative_to("rucoco")}
    authors = {path.name.split(".")[0] for path in paths if path.is_relative_to("litbank_ru")}
    assert set(map(get_hash_bucket, authors)).isdisjoint("0134")


@pytest.mark.skipif("PERSONCOREF_DATA" not in os.environ, reason="needs the corpora in $PERSONCOREF_DATA/corpora")
def test_project_checksums_match_public_corpora():
    verify_corpora(Path(os.environ["PERSONCOREF_DATA"]) / "corpora", CHECKOUT / CHECKSUMS_PATH)
