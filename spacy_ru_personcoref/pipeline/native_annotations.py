"""Write results as spaCy's own annotations, for code that reads `doc.ents` and `doc.spans`."""

import re

from spacy.tokens import Doc, SpanGroup
from spacy.util import filter_spans

from ..morphology.name_formatting import format_full_name
from ..text.doc_text import get_char_span
from ..types import Annotations
from .gold import PERSON


def set_person_entities(doc: Doc, annotations: Annotations) -> None:
    """Add each name as a PER entity with its chain's name as `kb_id_`, unless it overlaps another entity.

    A PER entity with the very same tokens takes the `kb_id_` if it has none, or if it has just this mention's name.
    """
    mentions = [
        (mention, chain.name) for chain in annotations.chains for mention in chain.mentions if mention.kind == "name"
    ]
    mentions += [(mention, mention.name) for mention in annotations.unlinked_names]
    entities = {(entity.start, entity.end): entity for entity in doc.ents}
    occupied = {index for start, end in entities for index in range(start, end)}
    for mention, name in sorted(mentions, key=lambda pair: pair[0].start_char):
        span = get_char_span(doc, mention.start_char, mention.end_char, PERSON, format_full_name(name) or "")
        existing = entities.get((span.start, span.end))
        is_unlinked = (
            existing is not None
            and existing.label_ == PERSON
            and existing.kb_id_ in ("", format_full_name(mention.name))
        )
        if is_unlinked or occupied.isdisjoint(range(span.start, span.end)):
            entities[span.start, span.end] = span
            occupied.update(range(span.start, span.end))
    doc.set_ents(filter_spans(entities.values()), default="unmodified" if doc.has_annotation("ENT_IOB") else "outside")


def set_cluster_spans(doc: Doc, annotations: Annotations, prefix: str) -> None:
    """Replace the span groups `{prefix}_1`, `{prefix}_2`, ... by the noun phrases of each chain."""
    for name in [name for name in doc.spans if re.fullmatch(rf"{re.escape(prefix)}_\d+", name)]:
        del doc.spans[name]
    names = {id(chain): f"{prefix}_{number}" for number, chain in enumerate(annotations.chains, start=1)}
    for chain in annotations.chains:
        spans = [get_char_span(doc, mention.phrase_start, mention.phrase_end) for mention in chain.mentions]
        attrs = {"includes": [names[id(member)] for member in chain.includes]} if chain.includes else {}
        doc.spans[names[id(chain)]] = SpanGroup(doc, name=names[id(chain)], attrs=attrs, spans=spans)
