"""Read the inputs of `personcoref people`: texts, and the precomputed results of `personcoref run` or Spark."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from ..io.readers import STDIN, list_files, read_records
from ..io.records import Record, RecordError
from ..text.normalization import encode_utf8
from .output_formats import RESULT_FIELD
from .record_metadata import find_field, find_id

_SPARK_RESULT_FIELD = "coref_chains"
_SAMPLE_RECORD_COUNT = 100  # these decide whether a file's `source` field holds ids


class CollectionReader(NamedTuple):
    """The fields are the command's options of the same names."""

    text_field: str | None = None
    result_field: str | None = None
    id_field: str | None = None
    encoding: str | None = None

    def read_records(self, paths: Iterable[Path]) -> Iterator[Record | RecordError]:
        """Yield the records under `paths`. A `source` is the declared id, or else a guessed id or the location."""
        return _drop_null_spark_rows(record for path in list_files(paths) for record in self._read_file(path))

    def _read_file(self, path: Path | RecordError) -> Iterator[Record | RecordError]:
        if isinstance(path, RecordError):
            yield path
            return
        records = read_records([path], self.text_field, self.encoding, self._find_result)
        sample = list(islice(records, _SAMPLE_RECORD_COUNT))
        has_unique_sources = _has_unique_sources([record for record in sample if isinstance(record, Record)])
        for record in chain(sample, records):
            if isinstance(record, RecordError):
                yield record
            elif source := self._choose_source(record, has_unique_sources, is_piped=path == STDIN):
                yield record._replace(source=source)
            else:
                yield RecordError(record.source, f"no id in the field {self.id_field!r}")

    def _find_result(self, fields: dict[str, Any]) -> Any:
        for name in [self.result_field] if self.result_field else [RESULT_FIELD, _SPARK_RESULT_FIELD]:
            value = fields.get(name)
            if isinstance(value, list) or (isinstance(value, dict) and "chains" in value):
                return value
        return fields if {"format", "chains"} <= fields.keys() else None

    def _choose_source(self, record: Record, has_unique_sources: bool, *, is_piped: bool) -> str | None:
        """Return None if the record lacks `id_field`."""
        if self.id_field and record.fields is not None:
            return find_field(record, [self.id_field])
        source = find_id(record) or (find_field(record, ["source"]) if has_unique_sources else None)
        if source in (None, "stdin") and (is_piped or source):
            content = record.text or ("" if record.result is None else repr(record.result))
            return f"stdin-{sha256(encode_utf8(content)).hexdigest()[:12]}"
        return source or record.source


def _drop_null_spark_rows(records: Iterable[Record | RecordError]) -> Iterator[Record | RecordError]:
    """Spark writes the row of a null text without the text and the result. Among Spark's other rows, it is no error."""
    spark_fields: set[str] = set()
    deferred_errors: list[tuple[RecordError, frozenset[str]]] = []
    for record in records:
        if isinstance(record, RecordError) and record.non_null_fields is not None:
            deferred_errors.append((record, record.non_null_fields))
            continue
        if isinstance(record, Record) and isinstance(record.result, list):  # the result of `run` is an object
            spark_fields.update(record.fields or ())
        yield record
    yield from (error for error, fields in deferred_errors if not spark_fields or not fields <= spark_fields)


def _has_unique_sources(records: list[Record]) -> bool:
    """`personcoref run` puts a file's name in `source`, but a news feed puts the publisher's there."""
    pairs = {(source, record.text or record.source) for record in records if (source := find_field(record, ["source"]))}
    return len(pairs) == len({source for source, _ in pairs})
