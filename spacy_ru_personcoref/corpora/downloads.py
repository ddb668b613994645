"""Extracts the training files from the downloaded archives, and verifies them against a checksum file.

The checksum file is in the format of `sha256sum`, with paths relative to the root directory of all corpora. It is
also the list of training files: most archives hold more, including data that is held out for testing.
"""

import hashlib
import json
import re
import tempfile
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..errors import PersonCorefError
from .files import load_split_ids, read_bytes, read_text
from .pii import PII_BENCHMARKS
from .rucor import SPLIT_OVERRIDE_FILE
from .slavner import HELD_OUT_TOPICS, TRAINING_TOPICS

CHECKSUMS_PATH = Path("assets/corpora.sha256")
_CHECKSUM_LINE = re.compile(r"(?P<digest>[0-9a-f]{64})  (?P<path>\w[^\\]*)")
_MAX_REPORTED_FILES = 10


class _Origin(NamedTuple):
    """The upstream file that a corpus file is made from."""

    archive_name: str
    path: str  # relative to the upstream repository
    line_step: int = 1  # every this many lines are kept, from the first; the others are held out for testing


class _CorpusSource(NamedTuple):
    directory: str  # relative to the root directory of all corpora
    archive_name: str
    archive_directory: str  # relative to the upstream repository, with a trailing slash; empty for its root
    patterns: list[str]  # globs that match every file that the training readers would open
    origins: Mapping[str, _Origin] = {}  # by file name, for the files that are not copies from `archive_directory`


_SOURCES = (
    _CorpusSource(
        "factrueval",
        "factrueval.zip",
        "",
        [
            f"{split}/book_*.{suffix}"
            for split in ("devset", "testset")
            for suffix in ("txt", "tokens", "spans", "objects", "coref")
        ],
    ),
    _CorpusSource(
        "nerel",
        "nerel.zip",
        "",
        [f"NEREL-v1.1/{split}/*.{suffix}" for split in ("train", "dev") for suffix in ("txt", "ann")],
    ),
    _CorpusSource(
        "slavner",
        "slavner.zip",
        "",
        [
            pattern
            for topic in (*TRAINING_TOPICS, *HELD_OUT_TOPICS)
            for pattern in (f"ner/{topic}/ru/*.tsv", f"raw/{topic}/ru/*.txt")
        ],
    ),
    _CorpusSource("rucor", "rucor.zip", "", ["Documents.txt", "Groups.txt", "Tokens.txt", "rucoref_texts/**/*.txt"]),
    _CorpusSource("rucoco", "rucoco.zip", "json_data/", ["**/*.json"]),
    _CorpusSource(
        "litbank_ru",
        "litbank_ru.zip",
        "site/datasets/litbank-ru_propp_minimal_implementation/",
        ["*.entities", "*.txt"],
    ),
    _CorpusSource("prose19", "prose19.zip", "corpora/19_century_russian_prose/source/all/", ["*.txt"]),
    _CorpusSource("news_ng", "news.zip", "data/", ["ng_*.jsonlines.zip"]),
    _CorpusSource("news_rt", "news.zip", "data/", ["russia_today_*.jsonlines.zip"]),
    _CorpusSource("narc", "narc.zip", "data/v1.0/", ["annotation_*/*.ann", "annotation_*/*.txt"]),
    _CorpusSource("litbank_en", "litbank_en.zip", "", ["coref/tsv/*.ann", "coref/tsv/*.txt", "quotations/tsv/*.ann"]),
    _CorpusSource("plays", "plays.zip", "tei/", ["**/*.xml"]),
    _CorpusSource("speakers/war_and_peace", "speakers.zip", "markup/", ["*Volume[234]/*.xml"]),
    _CorpusSource("taiga", "taiga.zip", "", ["*-dev.conllu", "*-train-*.conllu*"]),
    _CorpusSource(
        "laws",
        "laws.zip",
        "tests/data/laws/",
        ["*.txt", "*.html", "*.docx"],
        {
            "инструкция.txt": _Origin("laws.zip", "tests/data/laws/doctypes/инструкция.txt"),
            "кодекс.txt": _Origin("laws.zip", "tests/data/laws/doctypes/кодекс.txt"),
            "tz.docx": _Origin("laws.zip", "docs/source/_static/structure_examples/tz.docx"),
        },
    ),
    _CorpusSource(
        "pii",
        "pii.zip",
        "",
        [f"{name}.jsonl" for name in PII_BENCHMARKS],
        {
            "redmadrobot.jsonl": _Origin("pii.zip", "data/eval_v2/bench.jsonl", 2),
            "alrosait.jsonl": _Origin("pii.zip", "data/eval_v2/alro.jsonl", 2),
            "documents.jsonl": _Origin("pii_documents.zip", "data/holdout3/ru.jsonl", 10),
        },
    ),
)


def unpack_corpora(archive_directory: Path, root: Path, checksums_path: Path) -> None:
    """Extract the files that the checksum file lists. A corpus whose directory already exists is left unchanged.

    archive_directory: Holds the archives that `spacy project assets` downloads.
    root: Receives a directory for each corpus.
    """
    checksums = read_checksums(checksums_path)
    for source in _SOURCES:
        if (root / source.directory).exists():
            continue
        prefix = f"{source.directory}/"
        file_names = [path.removeprefix(prefix) for path in checksums if path.startswith(prefix)]
        if not file_names:
            raise PersonCorefError(f"{checksums_path} lists no file in {prefix}. Restore it from the repository.")
        _unpack_corpus(archive_directory, source, file_names, root)


def _unpack_corpus(archive_directory: Path, source: _CorpusSource, file_names: list[str], root: Path) -> None:
    origins_by_archive: dict[str, dict[str, _Origin]] = defaultdict(dict)
    for file_name in file_names:
        origin = source.origins.get(file_name) or _Origin(source.archive_name, source.archive_directory + file_name)
        origins_by_archive[origin.archive_name][file_name] = origin
    output_directory = root / source.directory
    output_directory.parent.mkdir(parents=True, exist_ok=True)
    # The corpus directory appears only when it is complete, so that an interrupted run can be repeated.
    with tempfile.TemporaryDirectory(dir=root) as temporary_directory:
        staging_directory = Path(temporary_directory) / "corpus"
        for archive_name, origins in origins_by_archive.items():
            _extract_files(archive_directory / archive_name, origins, staging_directory)
        staging_directory.rename(output_directory)


def _extract_files(archive_path: Path, origins: Mapping[str, _Origin], output_directory: Path) -> None:
    if not archive_path.exists():  # spaCy prints a failed download, but exits with status 0
        raise PersonCorefError(f"{archive_path} is missing. Run `python -m spacy project assets` again.")
    try:
        with zipfile.ZipFile(archive_path) as archive:
            prefix = _find_member_prefix(archive, [origin.path for origin in origins.values()])
            for file_name, origin in origins.items():
                output_path = output_directory / file_name
                output_path.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(prefix + origin.path) as input_file, output_path.open("wb") as output_file:
                    output_file.writelines(islice(input_file, 0, None, origin.line_step))
    except (zipfile.BadZipFile, zlib.error) as error:
        raise PersonCorefError(
            f"{archive_path} is corrupt ({error}). Delete it, and run `python -m spacy project assets` again."
        ) from error


def _find_member_prefix(archive: zipfile.ZipFile, paths: list[str]) -> str:
    """Return the prefix under which `archive` has all `paths`.

    They are looked up at the archive's root, and in each top-level directory: GitHub wraps a repository in a directory
    that is named after the commit.
    """
    members = set(archive.namelist())
    wrappers = sorted({member[: member.index("/") + 1] for member in members if "/" in member})
    missing_by_prefix = {
        prefix: [prefix + path for path in paths if prefix + path not in members] for prefix in (*wrappers, "")
    }
    prefix = min(missing_by_prefix, key=lambda candidate: len(missing_by_prefix[candidate]))
    if missing := missing_by_prefix[prefix]:
        raise PersonCorefError(
            f"{archive.filename} lacks {len(missing)} of {len(paths)} training files, such as {missing[0]}. "
            "Delete it, and run `python -m spacy project assets` again."
        )
    return prefix


def read_checksums(path: Path) -> dict[str, str]:
    """Return the SHA-256 of each relative path in the checksum file at `path`."""
    if not path.is_file():
        raise PersonCorefError(f"The checksum file {path} is missing. Run the command in the project's directory.")
    checksums = {}
    for line_number, line in enumerate(read_text(path).splitlines(), start=1):
        match = _CHECKSUM_LINE.fullmatch(line)
        if not match or ".." in match["path"].split("/"):
            raise PersonCorefError(f"Line {line_number} of {path} is not a SHA-256, two spaces and a relative path.")
        checksums[match["path"]] = match["digest"]
    return checksums


def compute_checksums(root: Path) -> dict[str, str]:
    """Return the SHA-256 of each file under `root` that training would read, by relative path, sorted."""
    checksums = {}
    for source in _SOURCES:
        for pattern in source.patterns:
            for path in (root / source.directory).glob(pattern):
                upstream_path = path.relative_to(root).as_posix().removesuffix(".gz")
                checksums[upstream_path] = hashlib.sha256(read_bytes(path)).hexdigest()
    return dict(sorted(checksums.items()))


def write_checksums(root: Path, checksums_path: Path) -> None:
    """Write the checksum file for the corpora under `root`."""
    lines = [f"{digest}  {path}\n" for path, digest in compute_checksums(root).items()]
    checksums_path.write_text("".join(lines), encoding="utf-8", newline="\n")


def verify_corpora(root: Path, checksums_path: Path) -> None:
    """Raise PersonCorefError unless the files that training would read under `root` match the checksum file.

    Other corpora, and files that no reader opens, are ignored. spaCy's own `checksum` setting is not used, because a
    mismatch does not fail the workflow.
    """
    differences = list(_find_differences(root, read_checksums(checksums_path)))
    if not differences:
        return
    lines = differences[:_MAX_REPORTED_FILES]
    if len(differences) > len(lines):
        lines.append(f"and {len(differences) - len(lines)} more")
    raise PersonCorefError(
        f"The corpora in {root} do not match {checksums_path}:\n"
        + "".join(f"  {line}\n" for line in lines)
        + "Remove the directory of each such corpus, and run `python -m spacy project run unpack` again."
    )


def _find_differences(root: Path, expected: dict[str, str]) -> Iterator[str]:
    actual = compute_checksums(root)
    yield from (f"changed: {path}" for path, digest in expected.items() if actual.get(path, digest) != digest)
    yield from (f"missing: {path}" for path in expected if path not in actual)
    # The readers find their files by glob, so an unlisted file would be trained on.
    yield from (f"unlisted: {path}" for path in actual if path not in expected)
    override_path = root / "rucor" / SPLIT_OVERRIDE_FILE
    if override_path.exists() and not _is_published_rucor_split(json.loads(read_text(override_path))):
        yield f"not the published split: rucor/{SPLIT_OVERRIDE_FILE}"


def _is_published_rucor_split(split_ids: dict[str, list[int]]) -> bool:
    test_ids = set(map(int, load_split_ids("rucor_test")))
    return set(split_ids["test"]) == test_ids and test_ids.isdisjoint(split_ids["train"])
