"""Serialize the annotations of one text to one string, and back."""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ...data import check_format
from ...errors import PersonCorefError
from ...text.hash_table import hash_word
from ...types import Annotations, ChainRecord, Detection, MentionRecord, Name, NamePart, QuoteRecord, RelationRecord
from .legacy_v3 import migrate_job_titles

DOC_FORMAT = 4
PREFIX = "person_coref/"
_AFFIX_LENGTH = 32


class Fingerprint(NamedTuple):
    """Identifies a text inside a Doc that was concatenated from several."""

    length: int
    prefix: str
    suffix: str
    checksum: int

    @classmethod
    def from_text(cls, text: str) -> Fingerprint:
        return cls(len(text), text[:_AFFIX_LENGTH], text[-_AFFIX_LENGTH:], hash_word(text))

    def matches_at(self, text: str, start: int) -> bool:
        """Return True if the fingerprinted text occurs in `text` at `start`."""
        end = start + self.length
        return text.endswith(self.suffix, start, end) and hash_word(text[start:end]) == self.checksum


class Packet(NamedTuple):
    """The decoded JSON of a serialized result. The order of the fields is part of the format."""

    fingerprint: Fingerprint
    has_component_names: bool
    chains: list[Any]
    unlinked_names: list[Any]
    quotes: list[Any]
    detection: Sequence[Any] | None = None  # since format 3
    relations: list[Any] | None = None  # since format 4; earlier ones have job titles in the rows of names
    is_deferred: bool = False  # since format 4: quotes and relations are extracted when they are read


def serialize_annotations(text: str, annotations: Annotations) -> str:
    """Return `annotations` of `text` as a string that starts with `PREFIX` and the format version."""
    indexes = {id(chain): index for index, chain in enumerate(annotations.chains)}
    chains = [
        [
            chain.name,
            chain.is_person,
            [indexes[id(member)] for member in chain.includes],
            list(map(_serialize_mention, chain.mentions)),
        ]
        for chain in annotations.chains
    ]
    quotes = [
        [quote.spans, quote.kind, indexes.get(id(quote.speaker)), indexes.get(id(quote.addressee)), quote.confidence]
        for quote in annotations.quotes
    ]
    unlinked = list(map(_serialize_mention, annotations.unlinked_names))
    relations = [
        [
            *(relation.type, indexes[id(relation.subject)], indexes.get(id(relation.object)), relation.value),
            *(relation.start_char, relation.end_char, relation.confidence),
        ]
        for relation in annotations.relations
    ]
    packet = Packet(
        *(Fingerprint.from_text(text), annotations.has_component_names, chains, unlinked, quotes),
        *(annotations.detection, relations, bool(annotations.deferred_spans)),
    )
    data = json.dumps(packet, ensure_ascii=False, check_circular=False).encode()
    return f"{PREFIX}{DOC_FORMAT}/{b64encode(zlib.compress(data, 1)).decode()}"


def decode_packet(packed: str) -> Packet:
    """Decode what `serialize_annotations` returned. Raise `PersonCorefError` if it is damaged or has a newer format."""
    try:
        _, version, data = packed.split("/", 2)
        check_format(int(version), DOC_FORMAT, "The result stored on this Doc")
        fingerprint, *rest = json.loads(zlib.decompress(b64decode(data)))
        return Packet(Fingerprint(*fingerprint), *rest)
    except PersonCorefError:
        raise
    except (TypeError, ValueError, zlib.error) as error:
        raise PersonCorefError("The result stored on this Doc is damaged: run the pipeline again.") from error


def unpack_annotations(packet: Packet, offset: int, length: int) -> Annotations:
    """Return the annotations of a text that starts at `offset`, clipped to a Doc of `length` characters."""
    chains = [
        ChainRecord(list(_unpack_mentions(rows, offset, length)), Name(*name), is_person)
        for name, is_person, _, rows in packet.chains
    ]
    present = {index: chain for index, chain in enumerate(chains) if chain.mentions}
    for chain, (_, _, includes, _) in zip(chains, packet.chains, strict=True):
        chain.includes = [present[index] for index in includes if index in present]
    quotes = []
    for spans, kind, speaker, addressee, confidence in packet.quotes:
        inside = [
            (offset + start, offset + end) for start, end in spans if 0 <= offset + start < offset + end <= length
        ]
        if inside:
            quotes.append(QuoteRecord(inside, kind, present.get(speaker), present.get(addressee), confidence))
    unlinked = list(_unpack_mentions(packet.unlinked_names, offset, length))
    detection = _shift_detection(Detection(*packet.detection), offset, length) if packet.detection else None
    relations = [
        RelationRecord(
            relation_type, present[subject], present.get(relative), value, offset + start, offset + end, confidence
        )
        for relation_type, subject, relative, value, start, end, confidence in (
            migrate_job_titles(packet.chains) if packet.relations is None else packet.relations
        )
        if 0 <= offset + start < offset + end <= length
        and subject in present
        and (relative is None or relative in present)
    ]
    deferred_spans = [(max(offset, 0), min(offset + packet.fingerprint.length, length))] if packet.is_deferred else []
    return Annotations(
        list(present.values()), unlinked, quotes, packet.has_component_names, detection, relations, deferred_spans
    )


def _shift_detection(detection: Detection, offset: int, length: int) -> Detection:
    return Detection(
        [
            (offset + start, probability)
            for start, probability in detection.probabilities
            if 0 <= offset + start < length
        ],
        [
            (offset + start, offset + end)
            for start, end in detection.blocked_spans
            if -offset < end and offset + start < length
        ],
    )


def _serialize_mention(mention: MentionRecord) -> list[Any]:
    row = [mention.start_char, mention.end_char, mention.phrase_start, mention.phrase_end]
    if mention.kind != "name":
        return [*row, mention.kind, mention.confidence]
    context_fields = (mention.address, mention.descriptor, mention.renames_previous)
    return [*row, "name", mention.confidence, mention.name, *context_fields, mention.case, mention.parts]


def _unpack_mentions(rows: list[Any], text_offset: int, length: int) -> Iterator[MentionRecord]:
    for start, end, phrase_start, phrase_end, kind, confidence, *name_fields in rows:
        start, end = text_offset + start, text_offset + end
        if start < 0 or end > length:  # Span.as_doc copies the whole text's results
            continue
        phrase_offsets = max(text_offset + phrase_start, 0), min(text_offset + phrase_end, length)
        mention = MentionRecord(start, end, kind, *phrase_offsets, confidence=confidence)
        if mention.kind == "name":
            name, mention.address, mention.descriptor, mention.renames_previous, mention.case, parts, *_ = name_fields
            mention.name = Name(*name)
            mention.parts = tuple(NamePart(*part) for part in parts)
        yield mention
