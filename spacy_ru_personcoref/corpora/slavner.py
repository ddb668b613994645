"""Reads the Russian part of Slav-NER."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..pipeline.gold import PERSON
from .files import find_files, read_text
from .gold_document import GoldDocument, GoldName

TRAINING_TOPICS = ("brexit", "nord_stream")
HELD_OUT_TOPICS = ("asia_bibi", "ryanair")


def read_slavner(directory: Path, topics: Sequence[str]) -> Iterator[GoldDocument]:
    """Yield the documents of `topics`, with the topic as their `genre`. Entity ids hold across a topic's documents."""
    for topic in topics:
        for path in find_files(directory, f"ner/{topic}/ru/*.tsv", "Slav-NER"):
            text = read_text((directory / "raw" / path.relative_to(directory / "ner")).with_suffix(".txt"))
            entities = []
            for line in read_text(path).splitlines():
                start, end, _form, lemma, entity_type, entity_id = line.split("\t")
                # The type PER also covers nationalities and other groups, whose ids have another prefix.
                label = "MISC" if entity_type == PERSON and not entity_id.startswith("PER-") else entity_type
                entities.append(GoldName(int(start), int(end), label, entity_id, lemma))
            yield GoldDocument(path.stem, text, entities, genre=topic)
