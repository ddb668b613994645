"""The output formats of `personcoref run`. Workers render each record, and the main process only writes."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Any, NamedTuple

from spacy.tokens import Doc, DocBin

from ..errors import PersonCorefError
from ..io.json_files import to_json
from ..io.records import Record
from ..output.chunks import Chunk, split_chunks
from ..output.conllu import to_conllu
from ..output.escaping import to_csv
from ..output.html.report import HtmlReportWriter
from ..output.resolved_text import ResolutionOptions, resolve_text
from ..output.script import Segment, split_script
from ..output.tabular import (
    CHAIN_COLUMNS,
    QUOTE_COLUMNS,
    RELATION_COLUMNS,
    format_chain_table,
    iter_chain_rows,
    iter_quote_rows,
    iter_relation_rows,
)
from ..pipeline.analysis_cache import get_analyzed_text
from ..registry import People
from ..text.normalization import encode_utf8
from .registry_records import RegistryEntry, make_registry_entry

RESULT_FIELD = "coref"


class OutputFormat(StrEnum):
    table = "table"
    jsonl = "jsonl"
    json = "json"
    csv = "csv"
    quotes = "quotes"
    relations = "relations"
    text = "text"
    chunks = "chunks"
    script = "script"
    html = "html"
    conllu = "conllu"
    docbin = "docbin"


# The columns of each CSV format, and the function that yields a text's rows.
_TABLES = {
    OutputFormat.csv: (CHAIN_COLUMNS, iter_chain_rows),
    OutputFormat.quotes: (QUOTE_COLUMNS, iter_quote_rows),
    OutputFormat.relations: (RELATION_COLUMNS, iter_relation_rows),
}


class OutputWriter(NamedTuple):
    """Renders records in one format.

    delimiter: For the CSV formats.
    resolution: For resolved text and chunks.
    max_chars, overlap: For chunks.
    """

    format: OutputFormat
    delimiter: str
    resolution: ResolutionOptions
    max_chars: int
    overlap: int

    def render(self, record: Record, doc: Doc, record_number: int) -> bytes | RegistryEntry:
        """Return one record's part of the output. This runs in a worker."""
        if self.format is OutputFormat.html:
            return make_registry_entry(record, doc._.coref_chains.to_dict(), has_report=True, has_declared_id=True)
        if self.format is OutputFormat.docbin:
            doc.user_data.update(
                source=encode_utf8(record.source).decode(), fields=encode_utf8(_serialize_other_fields(record)).decode()
            )
            return DocBin(store_user_data=True, docs=[doc]).to_bytes()
        return encode_utf8(self._render_text(record, doc, record_number))

    def _render_text(self, record: Record, doc: Doc, record_number: int) -> str:
        chains = doc._.coref_chains
        if self.format in _TABLES:
            _, iter_rows = _TABLES[self.format]
            return to_csv(iter_rows(chains, record.source, _serialize_other_fields(record)), self.delimiter)
        match self.format:
            case OutputFormat.jsonl | OutputFormat.json:
                return _format_json_line(record, chains.to_dict())
            case OutputFormat.chunks:
                chunks = split_chunks(chains, get_analyzed_text(doc), self.max_chars, self.overlap, self.resolution)
                return _format_parts(record, chunks)
            case OutputFormat.script:
                return _format_parts(record, split_script(chains))
            case OutputFormat.text:
                text = resolve_text(chains, get_analyzed_text(doc), self.resolution).text
                return text if text.endswith(("\n", "\r")) else text + "\n"
            case OutputFormat.conllu:
                return to_conllu(chains, get_analyzed_text(doc), record.source, record_number)
        return format_chain_table(chains, record.source)

    def iter_chunks(self, parts: Iterable[Any]) -> Iterator[bytes]:
        """Yield the whole output in chunks. `parts` are the results of `render`, in order."""
        if self.format is OutputFormat.html:
            yield from map(encode_utf8, _iter_report_chunks(parts))
            return
        if self.format is OutputFormat.docbin:  # one compressed message, so it can't be streamed
            doc_bin = DocBin(store_user_data=True)
            for part in parts:
                doc_bin.merge(DocBin(store_user_data=True).from_bytes(part))
            yield doc_bin.to_bytes()
            return
        if self.format is OutputFormat.json:
            yield b"["
            yield from (b"," + part if index else part for index, part in enumerate(parts))
            yield b"]\n"
            return
        if self.format in _TABLES:  # Excel reads UTF-8 only after a byte-order mark
            columns, _ = _TABLES[self.format]
            yield to_csv([columns], self.delimiter).encode("utf-8-sig")
        yield from parts


def _iter_report_chunks(entries: Iterable[RegistryEntry]) -> Iterator[str]:
    """Yield the HTML report. It lists the chains of a single text, or one index of the people of several."""
    report = HtmlReportWriter()
    with People() as people:
        for text, document_view in entries:
            people.add_texts([text])
            if document_view:
                report.add(document_view)
        yield from report.write(people, people.titles) if len(report) > 1 else report.write()


def _serialize_other_fields(record: Record) -> str:
    return to_json(fields) if (fields := record.other_fields) else ""


def _format_parts(record: Record, parts: Iterable[Chunk | Segment]) -> str:
    """Return a line of JSON for each of `parts`, with the record's source and its other fields."""
    fields = {"fields": record.other_fields} if record.other_fields else {}
    return "".join(to_json({"source": record.source, **part._asdict(), **fields}) + "\n" for part in parts)


def _format_json_line(record: Record, result: dict) -> str:
    fields = record.fields or {"source": record.source, "text": record.text}
    existing_value = fields.get(RESULT_FIELD, result)
    if not isinstance(existing_value, dict) or not {"format", "chains"} <= existing_value.keys():
        raise PersonCorefError(f"the result would overwrite the record's field {RESULT_FIELD!r}: rename that field")
    return to_json({**fields, RESULT_FIELD: result}) + "\n"
