"""`personcoref people`."""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer
from spacy.tokens import Doc

from ..errors import PersonCorefError
from ..io.encoding import check_encoding
from ..io.records import Record, RecordError
from ..output.escaping import escape_control_characters, to_csv
from ..output.graphml import to_graphml
from ..output.html.report import HtmlReportWriter
from ..output.people import (
    PEOPLE_COLUMNS,
    PERSON_RELATION_COLUMNS,
    build_person_row,
    format_people_table,
    iter_person_relation_rows,
)
from ..pipeline.loading import PipelineOptions, load_cached_pipeline
from ..registry import People, Person
from ..registry.document_entities import encode_compact_json
from ..registry.watch_list import WatchList, read_watch_list
from ..registry.watch_list_entry import validate_watch_list
from ..text.normalization import encode_utf8
from .options import (
    Aliases,
    Delimiter,
    Encoding,
    Inputs,
    Jobs,
    KnownNames,
    Model,
    Output,
    Resolver,
    Scope,
    StopWords,
    TextField,
    add_name_lists,
)
from .output_file import check_destination, choose_format, open_destination
from .people_inputs import CollectionReader
from .progress import Progress, check_delimiter, check_inputs
from .registry_records import RegistryEntry, make_registry_entry
from .workers import Job, run_in_order

_SAVE_INTERVAL = 1.0  # seconds: the most work that a killed run loses


class PeopleFormat(StrEnum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"
    relations = "relations"
    html = "html"
    graphml = "graphml"


def list_people(
    inputs: Inputs = None,
    output: Output = None,
    format: Annotated[
        PeopleFormat | None, typer.Option("--format", "-f", help="By default, --output's extension, or else a table.")
    ] = None,
    known: Annotated[Path | None, typer.Option(help="A watch-list in CSV or XLSX: id, name, aliases.")] = None,
    known_only: Annotated[bool, typer.Option("--known-only", help="List only the watch-list's people.")] = False,
    store: Annotated[Path | None, typer.Option(help="A SQLite file that keeps the collection between runs.")] = None,
    min_mentions: Annotated[int, typer.Option(min=0, help="Omit people with fewer mentions.")] = 0,
    scope: Scope = None,
    resolver: Resolver = None,
    model: Model = None,
    jobs: Jobs = 1,
    text_field: TextField = None,
    id_field: Annotated[
        str | None, typer.Option(help="The field that identifies a record. A repeated id replaces its text.")
    ] = None,
    result_field: Annotated[str | None, typer.Option(help="The field that holds a precomputed result.")] = None,
    encoding: Encoding = None,
    delimiter: Delimiter = ",",
    known_names: KnownNames = None,
    stop_words: StopWords = None,
    aliases: Aliases = None,
) -> None:
    """List the people of a whole collection, from texts or from the JSON Lines of `run` or Spark.

    With --store and no inputs, list the stored people. The exit status is 1 if any record was skipped.
    """
    paths = check_inputs(inputs) if inputs or store is None else []
    format = choose_format(format, output, PeopleFormat)
    check_delimiter(delimiter)
    check_encoding(encoding)
    check_destination(output, [*paths, *filter(None, (known, known_names, stop_words, aliases))])
    if store:
        _check_store(store, paths, output)
    options = add_name_lists(PipelineOptions(scope, resolver, model), known_names, stop_words, aliases)
    load_cached_pipeline(options)  # fails early, and forked workers inherit it
    progress, report = Progress(output), HtmlReportWriter()
    watch_list = known and _read_watch_list(known)
    with open_destination(output) as write, People(store) as registry:
        if known_only and not watch_list and not registry.has_watch_list:
            raise PersonCorefError("--known-only needs a watch-list: give --known.")
        if paths:
            reader = CollectionReader(text_field, result_field, id_field, encoding)
            factory = _EntryFactory(has_report=format is PeopleFormat.html, has_id_field=id_field is not None)
            entries = run_in_order(
                Job(options, factory.convert_doc), map(factory.convert_precomputed, reader.read_records(paths)), jobs
            )
            with closing(entries):
                _add_entries(progress.filter_errors(entries), registry, report)
        if watch_list:  # last, so that a run that fails leaves the stored list as it was
            registry.replace_watch_list(watch_list.entries)
            for error in watch_list.errors:
                progress.report(error)
        candidates = registry.known if known_only else registry
        people = [person for person in candidates if person.mention_count >= min_mentions]
        chunks: Iterable[bytes] = _iter_chunks(people, format, delimiter)
        if format is PeopleFormat.html:
            chunks = map(encode_utf8, report.write(people, registry.titles))
        for chunk in chunks:
            write(chunk)
    progress.finish()


def _read_watch_list(path: Path) -> WatchList:
    watch_list = read_watch_list(path)
    for person in validate_watch_list(watch_list.entries):
        if not person.has_parsable_name:
            remedy = "is not read as a name, and may be missed: keep only the name in its cell"
            typer.echo(escape_control_characters(f"personcoref: {path}: {person.name!r} {remedy}"), err=True)
    return watch_list


def _check_store(store: Path, paths: list[Path], output: Path | None) -> None:
    if not paths and not store.exists():
        raise PersonCorefError(f"{store}: no such store. To start one, name some inputs; - is standard input.")
    if output and (
        output.resolve() == store.resolve() or (output.exists() and store.exists() and output.samefile(store))
    ):
        raise PersonCorefError(f"--output {output} is also the store: write to another file.")
    if any(store.resolve().is_relative_to(path.resolve()) for path in paths):
        raise PersonCorefError(f"--store {store} is among the inputs: keep it outside them.")
    if not paths and not sys.stdin.isatty() and Path("/dev/stdin").is_fifo():
        typer.echo("personcoref: listing the store; to add what is piped in, name - as the input", err=True)


class _EntryFactory(NamedTuple):
    has_report: bool
    has_id_field: bool

    def convert_doc(self, record: Record, doc: Doc, _: int) -> RegistryEntry:
        return self._make_entry(record, doc._.coref_chains.to_dict())

    def convert_precomputed(self, record: Record | RecordError) -> Any:
        """Return the entry of a record that has a result, or else `record`. The workers pass an entry through."""
        if isinstance(record, RecordError) or record.result is None:
            return record
        try:
            return self._make_entry(record, record.result)
        except PersonCorefError as error:
            return RecordError(record.source, str(error))

    def _make_entry(self, record: Record, result: Any) -> RegistryEntry:
        has_declared_id = self.has_id_field and record.fields is not None
        return make_registry_entry(record, result, has_report=self.has_report, has_declared_id=has_declared_id)


def _add_entries(entries: Iterable[RegistryEntry], registry: People, report: HtmlReportWriter) -> None:
    """Save in batches, as a transaction for each text would wait on the disk. An interruption saves the last batch."""
    batch: list[RegistryEntry] = []
    digests: set[str] = set()
    replaced_count, saved_at = 0, time.monotonic()

    def save_batch() -> int:
        pending, batch[:] = list(batch), []  # emptied first, so that an interrupted wait is not repeated
        placements = registry.add_texts(entry.text for entry in pending) if pending else []
        for entry, placement in zip(pending, placements, strict=True):
            if entry.document_view:
                report.add(entry.document_view._replace(source=placement.source))
        return sum(placement.replaced_id is not None for placement in placements)

    try:
        for entry in entries:
            if entry.text.has_declared_id or entry.text.digest not in digests:
                batch.append(entry)
            else:  # the first copy in a run keeps its source
                replaced_count += 1
            digests.add(entry.text.digest)
            if time.monotonic() - saved_at > _SAVE_INTERVAL:
                replaced_count += save_batch()
                saved_at = time.monotonic()
    finally:
        replaced_count += save_batch()
    if replaced_count:
        message = f"{replaced_count} of the texts replaced an earlier one with the same content or --id-field"
        typer.echo(f"personcoref: {message}", err=True)


def _iter_chunks(people: list[Person], format: PeopleFormat, delimiter: str) -> Iterator[bytes]:
    match format:
        case PeopleFormat.jsonl:
            yield from (encode_compact_json(person.to_dict()) + b"\n" for person in people)
        case PeopleFormat.csv:
            yield from _iter_csv_chunks(PEOPLE_COLUMNS, map(build_person_row, people), delimiter)
        case PeopleFormat.relations:
            yield from _iter_csv_chunks(PERSON_RELATION_COLUMNS, iter_person_relation_rows(people), delimiter)
        case PeopleFormat.graphml:
            yield from to_graphml(people)
        case _:
            yield encode_utf8(format_people_table(people))


def _iter_csv_chunks(columns: Sequence[str], rows: Iterable[list[str]], delimiter: str) -> Iterator[bytes]:
    yield to_csv([columns], delimiter).encode("utf-8-sig")  # Excel reads UTF-8 only after a byte-order mark
    yield from (encode_utf8(to_csv([row], delimiter)) for row in rows)
