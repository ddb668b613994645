"""Generates texts with labeled relations from assets/relation_templates.txt. assets/README.md describes its syntax."""

import re
from collections.abc import Iterator
from itertools import batched
from pathlib import Path
from random import Random

from ...corpora.gold_document import GoldDocument, GoldRelation, Offsets
from ..names.templates import TemplateFiller, read_template_lines

_TEXTS_PER_TEMPLATE = 80
_SINGLE_TEMPLATE_FRACTION = 0.2  # a user's text may be one sentence
_MACRO = re.compile(r"@\w+")
_PERSON_SLOT = re.compile(r"\{[mfsx]\d(?::[a-z]+)?#(?P<key>\w)}")
_MARKUP = re.compile(r"(⟨\S+ |⟩)")
_SPACE_BEFORE_PUNCTUATION = re.compile(r" +(?=[,.:])|,(?= *[,.])")
_SENTENCE_START = re.compile(r"(?:^|(?<=[а-яё]{2}\. ))(?:⟨\S+ )*(\w)")
# The relation type for the people in each field of a tag.
_TYPES_BY_TAG = {"N": (), "P": ("position",), "E": ("employer",), "K": ("referent", "possessor")}


def generate_relation_texts(assets_directory: Path, surnames: list[str]) -> Iterator[GoldDocument]:
    """Yield texts of one random template or, so that a relation has other people near it, of two.

    surnames: Normalized, in the masculine nominative.
    """
    filler = TemplateFiller(assets_directory / "relation_word_lists.txt", surnames)
    macros: dict[str, str] = {}
    templates = []
    for line in read_template_lines(assets_directory / "relation_templates.txt"):
        macro_name, _, body = line.rpartition(" = ")
        template = _MACRO.sub(lambda match: macros[match[0]], body)
        if macro_name:
            macros[macro_name] = template
        else:
            templates += [_PERSON_SLOT.sub(r"⟨N:\g<key> \g<0>⟩", template)] * _TEXTS_PER_TEMPLATE
    Random(0).shuffle(templates)
    single_count = int(len(templates) * _SINGLE_TEMPLATE_FRACTION)
    for group in (
        *batched(templates[:single_count], 1, strict=True),
        *batched(templates[single_count:], 2, strict=False),
    ):
        gold = GoldDocument("templates", "")
        for template in group:
            _append_markup(gold, filler.generate_plain_text(template))
        yield gold


def _append_markup(gold: GoldDocument, markup: str) -> None:
    """Append the text and the relations of `markup` to `gold`."""
    markup = _SPACE_BEFORE_PUNCTUATION.sub("", markup.replace(".⟩.", "⟩."))
    markup = _SENTENCE_START.sub(lambda match: match[0][:-1] + match[1].upper(), markup)
    text, open_tags = gold.text and gold.text + " ", []
    spans: list[tuple[list[str], Offsets]] = []
    for segment in _MARKUP.split(markup):
        if segment.startswith("⟨"):
            open_tags.append((segment[1:-1].split(":"), len(text)))
        elif segment == "⟩":
            fields, start = open_tags.pop()
            spans.append((fields, (start, len(text))))
        else:
            text += segment
    names = {fields[1]: offsets for fields, offsets in spans if fields[0] == "N"}
    gold.text = text
    gold.relations += [
        GoldRelation(relation_type, names[key], offsets)
        for (tag, *fields), offsets in spans
        for relation_type, keys in zip(_TYPES_BY_TAG[tag], fields, strict=False)
        for key in keys
        if key in names
    ]
