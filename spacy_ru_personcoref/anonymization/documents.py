"""Anonymize and restore whole files. The key logs the edits of each segment."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, count, starmap
from urllib.parse import quote, unquote

from ..io.editable.document import Document, Segment, SegmentType
from ..io.editable.json_fields import LONG_INTEGER
from ..io.editable.json_values import NUMBER_MARKER
from ..output.escaping import to_csv
from ..text.edits import Edit, apply_edits, merge_edits, reverse_edits
from .analyzer import AnalyzerResult
from .anonymizer import Anonymizer
from .deanonymizer import Deanonymizer
from .edit_log import make_stored_records
from .log_entries import LogEntryBuilder
from .packed_tokens import unpack_tokens
from .passages import DecodedPassage

_TABLE_SUFFIXES = (".csv", ".tsv")
_NUMBER = re.compile(r"[-+\d\s().,%]*")  # «-5» and «+7 (999) 123-45-67» are not formulas
_MAX_IDENTIFIER_LENGTH = 36  # Word allows 40 characters in a bookmark's name; the rest is for a number
_URL_SAFE_CHARACTERS = "/:@?&=#+,;\\"


def anonymize_document(
    document: Document, results: Iterable[AnalyzerResult], anonymizer: Anonymizer, name: str, *, keep_blobs: bool
) -> Iterator[bytes]:
    """Yield the anonymized file in chunks, and meanwhile log its edits in the key under the output's `name`.

    results: The analysis of each passage's `DecodedPassage.text`.
    keep_blobs: Pass Base64 data through instead of removing it.
    """
    identifiers = {
        segment.text.lower() for segment in document.iter_segments() if segment.type is SegmentType.IDENTIFIER
    }
    entry_builder, stored_records = LogEntryBuilder(), []

    def edit_passage(segments: list[Segment], result: AnalyzerResult) -> list[list[Edit]]:
        edits = _find_segment_edits(DecodedPassage(segments), result, anonymizer, keep_blobs=keep_blobs)
        for index, segment in enumerate(segments):
            if document.suffix in _TABLE_SUFFIXES:
                edits[index] = _escape_formula(segment.text, edits[index])
            elif segment.type is SegmentType.IDENTIFIER and edits[index]:
                edits[index] = _make_identifier(segment.text, edits[index], identifiers)
            elif segment.type is SegmentType.URL:
                edits[index] = _encode_url_edits(edits[index])
        pairs = list(zip(segments, edits, strict=True))
        entries = entry_builder.build_entries(
            segments, [apply_edits(segment.text, changes) for segment, changes in pairs]
        )
        stored_records.extend(make_stored_records(entries, list(starmap(_reverse_segment_edits, pairs))))
        return edits

    edits = chain.from_iterable(map(edit_passage, document.passages, results, strict=True))
    yield from document.write(edits)
    deque(edits, maxlen=0)  # takes the results of any last passages without segments
    anonymizer.key.documents.append({"name": name, "records": stored_records})


def _find_segment_edits(
    passage: DecodedPassage, result: AnalyzerResult, anonymizer: Anonymizer, *, keep_blobs: bool
) -> list[list[Edit]]:
    replacements = anonymizer.replace_spans(unpack_tokens(passage.text, result.packed_tokens), result)
    edits = passage.split_edits([Edit(item.start_char, item.end_char, item.text) for item in replacements])
    if keep_blobs:
        return edits
    return [merge_edits(changes, decoded.blobs) for decoded, changes in zip(passage.decoded, edits, strict=True)]


def _reverse_segment_edits(segment: Segment, edits: list[Edit]) -> list[Edit]:
    """Return the edits that restore `segment`, and its type if it is a JSON number that `edits` turn into a string."""
    if segment.type is SegmentType.NUMBER and not LONG_INTEGER.fullmatch(edited := apply_edits(segment.text, edits)):
        return [Edit(0, len(edited), NUMBER_MARKER + segment.text)]
    return reverse_edits(segment.text, edits)


def restore_document(document: Document, deanonymizer: Deanonymizer, name: str) -> bytes:
    """Return the file `name` with the real values. A segment that the key has logged is restored exactly."""
    entry_builder = LogEntryBuilder()
    entries = [
        entry
        for segments in document.passages
        for entry in entry_builder.build_entries(segments, [segment.text for segment in segments])
    ]
    logged = deanonymizer.edit_log.find_edits(name, entries)
    edits = (
        _restore_segment(segment, deanonymizer) if edits is None else _adapt_logged_edits(segment, edits)
        for segment, edits in zip(document.iter_segments(), logged, strict=True)
    )
    return b"".join(document.write(edits))


def _adapt_logged_edits(segment: Segment, edits: list[Edit]) -> list[Edit]:
    """Return `edits` without the marker of a JSON number if the anonymized JSON was converted to another format."""
    if segment.json_path is not None:
        return edits
    return [edit._replace(text=edit.text.removeprefix(NUMBER_MARKER)) for edit in edits]


def _restore_segment(segment: Segment, deanonymizer: Deanonymizer) -> list[Edit]:
    if segment.type is not SegmentType.URL:
        return deanonymizer.find_edits(segment.text, segment.name_column)
    url = unquote(segment.text)
    if edits := deanonymizer.find_logged_edits(url):  # a format 1 key logged URLs decoded
        return [Edit(0, len(segment.text), quote(apply_edits(url, edits), _URL_SAFE_CHARACTERS))]
    return _encode_url_edits(deanonymizer.find_edits(segment.text))


def _encode_url_edits(edits: list[Edit]) -> list[Edit]:
    return [edit._replace(text=quote(edit.text, _URL_SAFE_CHARACTERS + "%")) for edit in edits]


def _escape_formula(cell: str, edits: list[Edit]) -> list[Edit]:
    """Return `edits`, extended by the apostrophe that keeps a spreadsheet from running the cell as a formula."""
    anonymized = apply_edits(cell, edits)
    if _NUMBER.fullmatch(anonymized):
        return edits
    ((escaped,),) = csv.reader(io.StringIO(to_csv([[anonymized]], ","), newline=""))
    return edits if escaped == anonymized else [Edit(0, len(cell), escaped)]


def _make_identifier(text: str, edits: list[Edit], used_names: set[str]) -> list[Edit]:
    """Return an edit that leaves one word which is not in `used_names`, and add the word to them."""
    stem = "_".join(re.findall(r"\w+", apply_edits(text, edits)))[:_MAX_IDENTIFIER_LENGTH]
    candidates = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
    identifier = next(candidate for candidate in candidates if candidate.lower() not in used_names)
    used_names.add(identifier.lower())
    return [Edit(0, len(text), identifier)]
