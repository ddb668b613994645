"""Reads the unlabeled corpora: news articles, 19th-century and modern prose, and plays."""

import json
import zipfile
from collections.abc import Iterator
from pathlib import Path

from .files import find_files, load_split_ids, read_text
from .gold_document import GoldDocument
from .taiga_texts import FICTION_GENRE, has_held_out_author, read_taiga_texts
from .tei import read_speakers

# The authors of litbank-ru's dev split, and one who may be in its test split.
_HELD_OUT_AUTHORS = ("Apuhtin", "Avenarius", "Dal_", "Ertel", "Gan_", "Mordovtsev", "Turgenev", "Veltman", "Solovjov")
_MIN_PASSAGE_LENGTH = 14_000  # characters, about 2,000 words


def read_news(directory: Path) -> Iterator[GoldDocument]:
    """Yield the articles of Nezavisimaya Gazeta or of RT, whose archives have the same format."""
    for path in find_files(directory, "*.jsonlines.zip", "news"):
        with zipfile.ZipFile(path) as archive:
            for member in sorted(name for name in archive.namelist() if not name.startswith("__")):  # skips __MACOSX
                for line_index, line in enumerate(archive.open(member)):
                    yield GoldDocument(f"{member}:{line_index}", json.loads(line)["content"], genre="news")


def read_works(directory: Path) -> Iterator[GoldDocument]:
    """Yield each work of 19th-century prose whole."""
    for path in find_files(directory, "*.txt", "19th-century prose"):
        yield GoldDocument(path.stem, read_text(path), genre="fiction")


def read_prose(directory: Path, passages_per_work: int) -> Iterator[GoldDocument]:
    """Yield up to `passages_per_work` evenly spaced passages of each work, so that long novels do not dominate."""
    for work in read_works(directory):
        if not work.name.startswith(_HELD_OUT_AUTHORS):
            passages = list(split_passages(work))
            sample_size = min(passages_per_work, len(passages))
            yield from (passages[index * len(passages) // sample_size] for index in range(sample_size))


def read_modern_prose(directory: Path) -> Iterator[GoldDocument]:
    """Yield the passages of Taiga's fiction for children, without the held-out authors."""
    for work in read_taiga_texts(directory, FICTION_GENRE):
        if not has_held_out_author(work.name):
            yield from split_passages(work)


def read_plays(directory: Path) -> Iterator[GoldDocument]:
    """Yield the passages of the plays in RusDraCor's training split."""
    for play in read_speakers(directory):
        if play.name in load_split_ids("rusdracor_train"):
            yield from split_passages(play)


def split_passages(work: GoldDocument) -> Iterator[GoldDocument]:
    """Yield consecutive passages that end at a line break, preferably one that follows a period.

    Each has the entities of `work` that lie within it.
    """
    start = 0
    while start < len(work.text):
        period_offset = work.text.find(".\n", start + _MIN_PASSAGE_LENGTH, start + 2 * _MIN_PASSAGE_LENGTH)
        if period_offset >= 0:
            end = period_offset + len(".\n")
        else:
            end = work.text.find("\n", start + _MIN_PASSAGE_LENGTH) + 1 or len(work.text)
        entities = work.entities and [
            entity._replace(start=entity.start - start, end=entity.end - start)
            for entity in work.entities
            if start <= entity.start and entity.end <= end
        ]
        yield GoldDocument(f"{work.name}:{start}", work.text[start:end], entities, genre=work.genre)
        start = end
