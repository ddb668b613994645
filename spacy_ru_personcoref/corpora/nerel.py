"""Reads NEREL's brat files, and trims each PERSON span to the name."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..data import load_word_labels, load_word_set
from ..pipeline.gold import PERSON
from ..text.lexemes import Probability, get_lexeme
from ..text.normalization import normalize_word
from .files import find_files, read_text
from .gold_document import IGNORE_LABEL, GoldDocument, GoldName, GoldRelation, Offsets

_FACTRUEVAL_DUPLICATES = ("38165_text", "12888_text")
_LABEL_BY_TYPE = {
    "PERSON": PERSON,
    **dict.fromkeys(["CITY", "COUNTRY", "DISTRICT", "LOCATION", "STATE_OR_PROVINCE", "FACILITY"], "LOC"),
    "ORGANIZATION": "ORG",
    **dict.fromkeys(["PRODUCT", "WORK_OF_ART", "AWARD", "EVENT", "LAW", "FAMILY"], "MISC"),
}
# Our type and the required entity type of the object. A country or a city as a WORKPLACE is no employer.
_RELATION_TYPES = {
    "WORKS_AS": ("position", "PROFESSION"),
    "WORKPLACE": ("employer", "ORGANIZATION"),
    "SPOUSE": ("spouse", "PERSON"),
    "PARENT_OF": ("parent", "PERSON"),
    "SIBLING": ("sibling", "PERSON"),
    "RELATIVE": ("relative", "PERSON"),
}
_EPONYM_PREFIX = re.compile(r"(?i)(имени|им\.|улиц\w+|ул\.|проспект\w*|площад\w+|орден\w*)\s*$")
_MAX_EPONYM_PREFIX_LENGTH = 15


class _BratAnnotation(NamedTuple):
    """One line of an .ann file. Its `id` starts with T for a span, N for a knowledge-base link, R for a relation."""

    id: str
    type: str
    arguments: list[str]
    text: str

    @property
    def extent(self) -> Offsets:
        """The character offsets that cover all fragments of a span."""
        offsets = list(map(int, self.arguments))
        return min(offsets), max(offsets)


def read_nerel(directory: Path) -> Iterator[GoldDocument]:
    """Yield the documents of a `train` or `dev` directory, except those that factRuEval also contains.

    The `identity` of a linked entity is its Wikidata id, and its `lemma` is the Wikidata title.
    """
    for path in find_files(directory, "*.ann", "NEREL"):
        if path.stem in _FACTRUEVAL_DUPLICATES:
            continue
        text = read_text(path.with_suffix(".txt"))
        annotations = [_parse_annotation(line) for line in read_text(path).splitlines() if "\t" in line]
        entities = list(_extract_entities(annotations))
        names = [_trim_person(text, entity, entities) if entity.label == PERSON else entity for entity in entities]
        professions = [annotation.extent for annotation in annotations if annotation.type == "PROFESSION"]
        yield GoldDocument(
            path.stem, text, names, professions=professions, relations=list(_extract_relations(annotations))
        )


def _parse_annotation(line: str) -> _BratAnnotation:
    annotation_id, definition, *columns = line.split("\t")
    annotation_type, *arguments = definition.replace(";", " ").split()
    return _BratAnnotation(annotation_id, annotation_type, arguments, columns[-1] if columns else "")


def _extract_entities(annotations: list[_BratAnnotation]) -> Iterator[GoldName]:
    links = {}
    for annotation in annotations:
        if annotation.id.startswith("N") and annotation.arguments[-1].startswith("Wikidata:Q"):
            span_id, *_, reference = annotation.arguments
            links[span_id] = reference.removeprefix("Wikidata:"), annotation.text
    for annotation in annotations:
        if annotation.id.startswith("T") and annotation.type in _LABEL_BY_TYPE:
            is_discontinuous_person = annotation.type == "PERSON" and len(annotation.arguments) > 2
            label = IGNORE_LABEL if is_discontinuous_person else _LABEL_BY_TYPE[annotation.type]
            wikidata_id, title = links.get(annotation.id, ("", ""))
            yield GoldName(*annotation.extent, label, wikidata_id, title)


def _extract_relations(annotations: list[_BratAnnotation]) -> Iterator[GoldRelation]:
    spans = {annotation.id: annotation for annotation in annotations if annotation.id.startswith("T")}
    for relation in annotations:
        if relation.type in _RELATION_TYPES:
            relation_type, object_type = _RELATION_TYPES[relation.type]
            subject, target = (spans.get(argument.split(":")[-1]) for argument in relation.arguments)
            if subject and target and (subject.type, target.type) == ("PERSON", object_type):
                yield GoldRelation(relation_type, subject.extent, target.extent)


def _trim_person(text: str, person: GoldName, entities: list[GoldName]) -> GoldName:
    """Return `person` without leading titles, relabeled if it is not a name or is nested in another entity's name."""
    words = list(re.finditer(r"\S+", text[person.start : person.end]))
    while len(words) > 1 and _is_title(words[0].group()):
        del words[0]
    if not words or (len(words) == 1 and words[0].group().islower()):
        return person._replace(label=IGNORE_LABEL)
    person = person._replace(start=person.start + words[0].start())
    container_labels = {
        entity.label
        for entity in entities
        if entity.label != PERSON and entity.start <= person.start and person.end <= entity.end
    }
    left_context = text[max(0, person.start - _MAX_EPONYM_PREFIX_LENGTH) : person.start]
    if container_labels and _EPONYM_PREFIX.search(left_context):
        return person._replace(label="MISC")
    return person._replace(label=IGNORE_LABEL) if container_labels & {"LOC", "MISC"} else person


def _is_title(word: str) -> bool:
    norm = normalize_word(word)
    lexeme = get_lexeme(norm)
    if lexeme.lemma in load_word_labels("honorifics") and lexeme.morph.common_probability > Probability.HALF:
        return True
    return word.islower() and norm not in load_word_set("particles")
