"""Reads assets/dialogues.txt: model-written scenes of modern prose, annotated with speakers and addressees."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..pipeline.gold import PERSON
from .gold_document import GoldDocument, GoldName, GoldTurn

_NARRATOR_ID = "я"
_DEV_INTERVAL = 4  # every fourth scene is in the dev split


def read_dialogues(path: Path, split: str) -> Iterator[GoldDocument]:
    """Yield a document for each scene of `split`, "train" or "dev". The file's header comment describes its format."""
    for scene_index, scene in enumerate(path.read_text("utf-8").split("\n= ")[1:]):
        if (scene_index % _DEV_INTERVAL == 0) == (split == "dev"):
            yield _parse_scene(f"scene {scene_index}", *scene.strip().splitlines())


def _parse_scene(name: str, header: str, *paragraphs: str) -> GoldDocument:
    mention_patterns = {}
    for declaration in header.split():
        person_id, _, stems = declaration.partition(":")
        mention_patterns[person_id] = _compile_mention_pattern(stems)
    text, mentions, turns = "", [], []
    for paragraph in paragraphs:
        participant_ids, _, content = paragraph.rpartition("|")
        speaker_id, addressee_id = participant_ids[:1], participant_ids[1:]
        start, text = len(text), f"{text}{content}\n"
        if speaker_id:
            other_ids = [person_id for person_id in mention_patterns if person_id != speaker_id]
            turns.append(GoldTurn(start, len(text), speaker_id, other_ids[0] if len(other_ids) == 1 else addressee_id))
        for person_id, pattern in mention_patterns.items():
            # In another speaker's turn, a first-person pronoun does not refer to the narrator.
            if person_id != _NARRATOR_ID or speaker_id in ("", _NARRATOR_ID):
                mentions += [GoldName(*match.span(), PERSON, person_id) for match in pattern.finditer(text, start)]
    return GoldDocument(name, text, sorted(mentions), turns=turns, genre="fiction")


def _compile_mention_pattern(stems: str) -> re.Pattern[str]:
    """Return a pattern for the comma-separated `stems`, or for first-person pronouns if there are none.

    A stem matches as written or title-cased, together with a following patronymic.
    """
    if not stems:
        return re.compile(r"\b(я|меня|мне)\b", re.IGNORECASE)
    variants = stems.split(",")
    alternatives = "|".join([*variants, *map(str.title, variants)])
    return re.compile(rf"\b({alternatives})\w{{0,5}}\b( [А-Я]\w+(вич|ич|вн|чн)\w{{0,2}}\b)?")
