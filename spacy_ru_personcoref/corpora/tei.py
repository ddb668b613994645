"""Reads the XML corpora that annotate speakers: a novel, plays and meeting transcripts."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree

from ..pipeline.gold import PERSON
from .files import find_files
from .gold_document import GoldDocument, GoldName, GoldTurn

_PARSER = etree.XMLParser(resolve_entities=False, no_network=True)


def read_speakers(directory: Path, pattern: str = "**/*.xml") -> Iterator[GoldDocument]:
    """Yield a document for each file that matches the glob `pattern`.

    The markup selects the parser: `sp` elements for a play, `speaker` attributes for a transcript, otherwise a novel.
    """
    for path in find_files(directory, pattern, "speaker"):
        root = etree.parse(path, _PARSER).getroot()
        if root.find(".//{*}sp") is not None:
            yield _parse_play(path.stem, root)
        elif root.find(".//p[@speaker]") is not None:
            yield _parse_transcript(path.stem, root)
        else:
            yield _parse_chapter(path.stem, root)


class _ChapterPosition(NamedTuple):
    volume: int
    subdivisions: list[int]  # the part, then the chapter


def _get_chapter_position(chapter: GoldDocument) -> _ChapterPosition:
    """Parse a name such as "chapter3part1Volume2"."""
    volume, *subdivisions = map(int, reversed(re.findall(r"\d+", chapter.name)))
    return _ChapterPosition(volume, subdivisions)


def read_volumes(directory: Path) -> Iterator[GoldDocument]:
    """Yield a document for each volume of War and Peace, concatenated from its chapter files."""
    all_chapters = sorted(read_speakers(directory), key=_get_chapter_position)
    for volume_number, chapters in groupby(all_chapters, lambda chapter: _get_chapter_position(chapter).volume):
        text = ""
        mentions: list[GoldName] = []
        turns: list[GoldTurn] = []
        for chapter in chapters:
            shift = len(text)
            mentions += [span._replace(start=span.start + shift, end=span.end + shift) for span in chapter.persons]
            turns += [turn._replace(start=turn.start + shift, end=turn.end + shift) for turn in chapter.turns]
            text += chapter.text + "\n"
        yield GoldDocument(f"volume {volume_number}", text, mentions, turns=turns, genre="novel")


class _TextBuilder:
    """Concatenates XML text nodes, and collapses the whitespace of indentation."""

    def __init__(self) -> None:
        self.text = ""

    def append(self, fragment: str | None) -> None:
        fragment = re.sub(r"\s+", " ", fragment or "")
        self.text += fragment.lstrip() if self.text[-1:] in ("", " ", "\n") else fragment

    def end_line(self) -> None:
        self.text = self.text.rstrip() + "\n" if self.text.strip() else ""


def _get_text(element: Any) -> str:
    return " ".join("".join(element.itertext()).split())


def _parse_chapter(name: str, root: Any) -> GoldDocument:
    """Return a chapter whose `entities` are the mentions of characters.

    `said` elements omit part of the dialogue, so each turn covers its whole paragraph.
    """
    builder, mentions, turns = _TextBuilder(), [], []

    def append_element(element: Any) -> None:
        start = len(builder.text)
        builder.append(element.text if isinstance(element.tag, str) else None)  # a comment's tag is not a string
        for child in element:
            append_element(child)
            builder.append(child.tail)
        if element.get("ref") and element.getparent().get("ref") is None and element.find("{*}rs") is None:
            mentions.append(GoldName(start, len(builder.text.rstrip()), PERSON, element.get("ref")))

    for paragraph in root.iter("{*}p"):
        start = len(builder.text)
        append_element(paragraph)
        quotes = list(paragraph.iter("{*}said"))
        if len({quote.get("who") for quote in quotes}) == 1 and quotes[0].get("who"):
            turns.append(GoldTurn(start, len(builder.text), quotes[0].get("who"), quotes[0].get("corresp", "")))
        builder.end_line()
    return GoldDocument(name, builder.text, mentions, turns=turns, genre="novel")


def _parse_play(name: str, root: Any) -> GoldDocument:
    builder, turns = _TextBuilder(), []
    for element in root.find(".//{*}body").iter("{*}head", "{*}stage", "{*}sp"):
        if next(element.iterancestors("{*}sp"), None) is not None:
            continue
        start, speaker = len(builder.text), element.find("{*}speaker")
        parts = [element] if speaker is None else element.iter("{*}speaker", "{*}p", "{*}l", "{*}stage")
        for part in parts:
            if part is element or next(part.iterancestors("{*}p", "{*}l"), None) is None:
                builder.append(_get_text(part) + " ")
                if etree.QName(part).localname in ("l", "p"):
                    builder.end_line()
        builder.end_line()
        if speaker is not None:
            label = (start, start + len(_get_text(speaker).rstrip(".")))
            turns.append(GoldTurn(start, len(builder.text), element.get("who", ""), label=label))
    return GoldDocument(name, builder.text, turns=turns, genre="play")


def _parse_transcript(name: str, root: Any) -> GoldDocument:
    """Return a transcript in its published layout, with a speaker label only where the speaker changes."""
    builder = _TextBuilder()
    turns: list[GoldTurn] = []
    for paragraph in root.iterfind(".//p[@speaker]"):
        start, speaker = len(builder.text), " ".join(paragraph.get("speaker").split())
        if not turns or turns[-1].speaker != speaker:
            builder.append(f"{speaker}: ")
            turns.append(GoldTurn(start, start, speaker, label=(start, start + len(speaker))))
        builder.append(_get_text(paragraph))
        builder.end_line()
        turns[-1] = turns[-1]._replace(end=len(builder.text))
    return GoldDocument(name, builder.text, turns=turns, genre="transcript")
