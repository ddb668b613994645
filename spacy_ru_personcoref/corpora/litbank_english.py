"""Reads LitBank: English fiction with coreference and speakers, on which a multilingual encoder can train."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from .files import find_files, read_text
from .gold_document import GoldDocument, GoldTurn, Offsets


def read_english_litbank(directory: Path) -> Iterator[GoldDocument]:
    """Yield each excerpt as one paragraph. Clusters cover people, places, organizations and vehicles."""
    for path in find_files(directory, "coref/tsv/*.ann", "LitBank"):
        text = read_text(path.with_suffix(".txt"))
        rows = _read_rows(path) | _read_rows(directory / "quotations" / "tsv" / path.name)
        spans = _locate_spans(text, rows["MENTION"]) | _locate_spans(text, rows["QUOTE"])
        clusters = defaultdict(list)
        for mention_id, entity_id in rows["COREF"]:
            clusters[entity_id].append(spans[mention_id])
        identities = {entity_id: str(index) for index, entity_id in enumerate(clusters)}
        turns = sorted(GoldTurn(*spans[quote_id], identities.get(speaker, "")) for quote_id, speaker in rows["ATTRIB"])
        yield GoldDocument(
            path.stem,
            text.replace("\n", " "),
            clusters=list(map(sorted, clusters.values())),
            turns=turns,
            genre="fiction",
            only_people=True,
        )


def _read_rows(path: Path) -> dict[str, list[list[str]]]:
    """Return the remaining columns of each row, by the row type in the first column."""
    rows = defaultdict(list)
    for row_type, *columns in (line.split("\t") for line in read_text(path).splitlines()):
        rows[row_type].append(columns)
    return rows


def _locate_spans(text: str, rows: list[list[str]]) -> dict[str, Offsets]:
    """Return the offsets by id, for `rows` of an id and the line and token indexes of a first and a last token."""
    lines = [list(re.compile(r"\S+").finditer(text, *line.span())) for line in re.finditer(r".*\n|.+", text)]
    return {
        span_id: (lines[int(first_line)][int(first_token)].start(), lines[int(last_line)][int(last_token)].end())
        for span_id, first_line, first_token, last_line, last_token, *_ in rows
    }
