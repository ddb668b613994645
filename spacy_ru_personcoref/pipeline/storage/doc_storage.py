"""Read and write the serialized annotations of a Doc.

They are the key of an empty span group: only that survives a default DocBin, `to_json`, `from_docs` and
retokenizing alike, and it adds nothing to the vocabulary. Real spans would go stale when tokens are merged.
`Span.as_doc` drops span groups, so the same string is also a `Span._` value, whose offset spaCy keeps right.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from spacy.tokens import Doc, SpanGroup

from ...results import ChainIndex, Chains
from ...text.doc_text import get_doc_text
from ...types import Annotations, Detection
from ..deferred_stages import run_deferred_stages
from . import legacy_v1
from .serialization import PREFIX, Packet, decode_packet, serialize_annotations, unpack_annotations

EXTENSION = "person_coref_result"

_indexes: WeakKeyDictionary[Doc, tuple[tuple[int, int], ChainIndex]] = WeakKeyDictionary()
_views: WeakValueDictionary[int, Chains] = WeakValueDictionary()


def get_user_data(doc: Doc) -> dict[Any, Any]:
    """Return `doc.user_data`. spaCy's stub types its keys as strings, but an extension's key is a tuple."""
    return doc.user_data


def write_annotations(doc: Doc, text: str, annotations: Annotations) -> None:
    """Store `annotations` on `doc`, whose text is `text`, replacing any earlier result of any format."""
    for extension in (EXTENSION, legacy_v1.EXTENSION):
        for start_char, end_char in _get_extension_offsets(doc, extension):
            del get_user_data(doc)["._.", extension, start_char, end_char]
    for name in [name for name in doc.spans if name.startswith(PREFIX) or name == legacy_v1.MIRROR]:
        del doc.spans[name]
    if (
        annotations.chains
        or annotations.unlinked_names
        or annotations.quotes
        or (annotations.deferred_spans and text)
        or annotations.has_component_names
        or annotations.detection
    ):
        packed = get_user_data(doc)["._.", EXTENSION, 0, len(text)] = serialize_annotations(text, annotations)
        doc.spans[packed] = SpanGroup(doc, name=PREFIX)
    _indexes[doc] = _get_cache_state(doc), ChainIndex(text, annotations)


def read_annotations(doc: Doc) -> Annotations:
    """Return the annotations stored on `doc`, which are empty if it has not been processed."""
    return _get_index(doc).annotations if doc.spans or get_user_data(doc) else Annotations()


def read_chains(doc: Doc) -> Chains:
    """Return the public view of the annotations stored on `doc`."""
    index = _get_index(doc)
    view = _views.get(id(index))
    if view is None:
        view = _views[id(index)] = Chains(doc, index, run_deferred_stages)
    return view


def _get_cache_state(doc: Doc) -> tuple[int, int]:
    """Return a value that changes when another result is added to `doc`, to invalidate the cached index."""
    return len(get_user_data(doc)), len(doc.spans)


def _get_index(doc: Doc) -> ChainIndex:
    state, index = _indexes.get(doc, (None, None))
    if index is None or state != _get_cache_state(doc):
        text = get_doc_text(doc)
        index = ChainIndex(text, _read_all_formats(doc, text))
        _indexes[doc] = _get_cache_state(doc), index
    return index


def _get_extension_offsets(doc: Doc, extension: str) -> list[tuple[int, int]]:
    """Return the character offsets at which the Span extension `extension` is set in the user data of `doc`."""
    offsets = []
    for key in get_user_data(doc):
        match key:
            case ("._.", name, start_char, end_char) if name == extension:
                offsets.append((start_char, end_char))
    return offsets


def _read_all_formats(doc: Doc, text: str) -> Annotations:
    by_offset = {
        start: get_user_data(doc)["._.", EXTENSION, start, end] for start, end in _get_extension_offsets(doc, EXTENSION)
    }
    packets = {offset: decode_packet(packed) for offset, packed in by_offset.items() if packed}
    with_offset = set(by_offset.values())
    without_offset = [decode_packet(name) for name in doc.spans if name.startswith(PREFIX) and name not in with_offset]
    if without_offset:
        packets = dict(_locate_packets(text, [*packets.values(), *without_offset]))
    merged = legacy_v1.read_format_1(doc, _get_extension_offsets(doc, legacy_v1.EXTENSION), len(text))
    for offset in sorted(packets):
        part = unpack_annotations(packets[offset], offset, len(text))
        merged.chains += part.chains
        merged.unlinked_names += part.unlinked_names
        merged.quotes += part.quotes
        merged.relations += part.relations
        merged.deferred_spans += part.deferred_spans
        if part.detection:
            merged.detection = merged.detection or Detection([], [])
            merged.detection.probabilities.extend(part.detection.probabilities)
            merged.detection.blocked_spans.extend(part.detection.blocked_spans)
        merged.has_component_names = part.has_component_names and packets[offset].fingerprint.length == len(text)
    merged.chains.sort(key=lambda chain: (chain.mentions[0].start_char, chain.mentions[0].end_char))
    return merged


def _locate_packets(text: str, packets: list[Packet]) -> Iterator[tuple[int, Packet]]:
    """Yield the offset in `text` of each packet's text. If one text is a prefix of another, the longer matches."""
    by_prefix = defaultdict(list)
    for packet in sorted(packets, key=lambda packet: -packet.fingerprint.length):
        by_prefix[packet.fingerprint.prefix].append(packet)
    prefix_lengths = sorted(set(map(len, by_prefix)), reverse=True)
    start = 0
    while start < len(text):
        candidates = (packet for length in prefix_lengths for packet in by_prefix.get(text[start : start + length], ()))
        match = next((packet for packet in candidates if packet.fingerprint.matches_at(text, start)), None)
        if match:
            yield start, match
        start += max(match.fingerprint.length, 1) if match else 1
