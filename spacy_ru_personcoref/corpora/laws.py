"""Reads laws, orders and a specification, in which the only people are those who sign."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import PersonCorefError
from ..io.readers import read_records
from ..io.records import RecordError
from ..pipeline.gold import PERSON
from .files import find_files
from .gold_document import GoldDocument, GoldName

_FILE_PATTERNS = {"train": ("*.txt",), "dev": ("*.html", "*.docx")}
# The corpus has no annotation. These formats cover its signatures and preambles.
_SIGNATORY = re.compile(
    r"""(?<![.\w])(?:
        [А-Я]\.[\ \xa0]?[А-Я]\.[\ \xa0]?[А-Я][А-яё]{2,}
        | [А-Я]\.[А-Я]{4,}(?=\s*$)
        | [А-Я][а-яё]+[\ \xa0][А-Я]\.[А-Я]\.(?![А-Я])
        | [А-Я][а-яё]+[\ \xa0][А-Я][а-яё]+[\ \xa0][А-Я][а-яё]+(?:ича?|вн[аы])\b
    )""",
    re.VERBOSE | re.MULTILINE,
)


def read_laws(directory: Path, split: str) -> Iterator[GoldDocument]:
    """Yield the documents of `split`, with their signatories as entities.

    split: "train" is the plain text files. "dev" is the HTML and DOCX files, which include the specification.
    """
    paths = [path for pattern in _FILE_PATTERNS[split] for path in find_files(directory, pattern, "laws")]
    for record in read_records(paths, None, None):
        if isinstance(record, RecordError):
            raise PersonCorefError(f"{record.source} can't be read: {record.message}. Download the corpus again.")
        names = [GoldName(*match.span(), PERSON) for match in _SIGNATORY.finditer(record.text)]
        yield GoldDocument(Path(record.source).name, record.text, names, genre="legal")
