"""Build the replacements for the entities of a text other than people: placeholders or surrogates."""

import re
from collections.abc import Container, Iterator

from ..text.edits import Edit
from ..text.ranges import RangeSet
from ..text.tokens import Tokens
from .entity_surrogates import NAME_WORD, EntitySurrogateGenerator
from .key import FAKE, AnonymizationKey
from .recognizers.entity import EntitySpan
from .replacements import build_label_edit
from .result import LabeledReplacement
from .spans import NameSpan

# The text of an entity within one table cell or paragraph.
_CELL_TEXT = re.compile(r"[^\s|](?:(?:[^\S\t\n]*+\n?[^\S\t\n]*+)[^\s|])*+")


def build_entity_replacements(
    tokens: Tokens,
    entities: list[EntitySpan],
    names: list[NameSpan],
    key: AnonymizationKey,
    generator: EntitySurrogateGenerator,
    existing_labels: Container[str],
) -> list[LabeledReplacement]:
    """Return the replacements for `entities`, which are in text order, and store them in `key`.

    An entity that spans several cells or paragraphs is replaced in each, so that their separators are preserved.
    Every style but FAKE uses placeholders, and so does FAKE for an entity that gets no surrogate.

    names: The text's name spans, including those inside `entities`. A surrogate keeps none of their words.
    existing_labels: The placeholders of the original texts. A new placeholder differs from them.
    """
    text, replacements = tokens.text, []
    name_words = {
        word for name in names for word in NAME_WORD.findall(text, name.start, name.end) if not word.islower()
    }
    for entity in entities:
        original = text[entity.start : entity.end]
        cells = [cell.span() for cell in _CELL_TEXT.finditer(text, entity.start, entity.end)]
        surrogate = generator.assign_surrogate(entity, original, name_words) if key.style == FAKE else None
        if surrogate and len(cell_texts := _CELL_TEXT.findall(surrogate)) == len(cells):
            edits = [Edit(start, end, cell_text) for (start, end), cell_text in zip(cells, cell_texts, strict=True)]
        else:
            placeholder = key.entities.assign_placeholder(entity, original, existing_labels)
            edits = [build_label_edit(tokens, start, end, placeholder) for start, end in cells]
        replacements += [
            LabeledReplacement(start, end, text[start:end], new_text, None, entity.label, entity.confidence)
            for start, end, new_text in edits
        ]
    return replacements


def merge_replacements(
    text: str, names: list[LabeledReplacement], entities: list[LabeledReplacement]
) -> list[LabeledReplacement]:
    """Return both lists in text order. A name's replacement may extend over a preposition or a period in an entity."""
    name_ranges = RangeSet((name.start_char, name.end_char) for name in names)
    clipped = (fragment for entity in entities for fragment in _clip_replacement(text, entity, name_ranges))
    return sorted([*names, *clipped], key=lambda replacement: replacement.start_char)


def _clip_replacement(text: str, replacement: LabeledReplacement, excluded: RangeSet) -> Iterator[LabeledReplacement]:
    if not excluded.overlaps(replacement.start_char, replacement.end_char):
        yield replacement
        return
    for start, end in excluded.find_uncovered(text, replacement.start_char, replacement.end_char):
        yield replacement._replace(start_char=start, end_char=end, original=text[start:end])
