"""File access and split assignment, shared by the corpus readers."""

import gzip
import hashlib
from functools import cache
from pathlib import Path

from ..data import read_data_table
from ..errors import PersonCorefError


def read_bytes(path: Path) -> bytes:
    """Return the content of a file. A corpus file may be kept gzipped, with the suffix .gz."""
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def read_text(path: Path) -> str:
    """Return the text of a UTF-8 file with its original line endings, which gold offsets count."""
    return read_bytes(path).decode("utf-8-sig")


def find_files(directory: Path, pattern: str, corpus_name: str) -> list[Path]:
    """Return the paths in `directory` that match the glob `pattern`, in the same order on every platform.

    corpus_name: Names the corpus in the error that is raised if nothing matches.
    """
    # Path comparison is case-insensitive on Windows; comparison of `parts` is not.
    paths = sorted(directory.glob(pattern), key=lambda path: path.parts)
    if not paths:
        raise PersonCorefError(
            f"{directory} is not the {corpus_name} corpus: no file matches {pattern}. Pass the corpus's directory."
        )
    return paths


def get_hash_bucket(name: str) -> str:
    """Return the first hex digit of the SHA-1 of `name`, which assigns splits in corpora without official ones."""
    return hashlib.sha1(name.encode()).hexdigest()[0]


@cache
def load_split_ids(split_name: str) -> frozenset[str]:
    """Return the document ids that data/splits/`split_name`.txt lists."""
    return frozenset(document_id for row in read_data_table(f"splits/{split_name}.txt") for document_id in row)
