"""Bundled patterns, lexicons, weights and models, and the functions that read and write their formats."""

import io
import zipfile
import zlib
from functools import cache
from pathlib import Path

import numpy as np

from ..errors import PersonCorefError

DATA_DIRECTORY = Path(__file__).parent
MODELS_DIRECTORY = DATA_DIRECTORY / "models"
MODEL_FORMAT = 2  # 2 adds the pointer graphs and the encoder's adapter

Arrays = dict[str, np.ndarray]


def read_data_table(relative_path: str) -> list[list[str]]:
    """Return the whitespace-separated fields of each line of a bundled file, without comments and blank lines."""
    lines = (DATA_DIRECTORY / relative_path).read_text(encoding="utf-8").splitlines()
    return [fields for line in lines if (fields := line.partition("#")[0].split())]


@cache
def load_word_set(name: str) -> frozenset[str]:
    """Return all words of `lexicons/{name}.txt`."""
    return frozenset(word for row in read_data_table(f"lexicons/{name}.txt") for word in row)


@cache
def load_word_labels(name: str) -> dict[str, str]:
    """Return the label of each word of `lexicons/{name}.txt`, whose lines have the form `label: word word ...`."""
    return {
        word: label.removesuffix(":") for label, *words in read_data_table(f"lexicons/{name}.txt") for word in words
    }


def pack_arrays(arrays: Arrays, *, compress: bool = True) -> bytes:
    """Return `arrays` as an .npz archive that also records `MODEL_FORMAT`."""
    buffer = io.BytesIO()
    save = np.savez_compressed if compress else np.savez
    save(buffer, format=np.array(MODEL_FORMAT), **arrays)  # type: ignore[arg-type]
    return buffer.getvalue()


def unpack_arrays(data: bytes, source: str) -> Arrays:
    """Return the arrays of an archive that `pack_arrays` wrote.

    source: The origin of `data`, for error messages.
    """
    try:
        with np.load(io.BytesIO(data), allow_pickle=False) as archive:
            arrays = dict(archive)
        version = int(arrays.pop("format"))
    except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise PersonCorefError(f"The model in {source} is damaged: save or copy it again.") from error
    check_format(version, MODEL_FORMAT, f"The model in {source}")
    return arrays


def check_format(version: int, max_version: int, subject: str) -> None:
    """Raise PersonCorefError if the format `version` of stored data exceeds `max_version`.

    subject: The description of the data that starts the error message.
    """
    if version > max_version:
        raise PersonCorefError(
            f"{subject} has format {version}, and this release reads up to {max_version}: upgrade spacy_ru_personcoref."
        )


def read_model(name: str) -> Arrays:
    """Return the arrays of `models/{name}.npz`, without caching them."""
    path = MODELS_DIRECTORY / f"{name}.npz"
    return unpack_arrays(path.read_bytes(), str(path))


@cache
def load_bundled_model(name: str) -> Arrays:
    """Return the arrays of `models/{name}.npz`. They are cached, so callers must not modify them."""
    return read_model(name)
