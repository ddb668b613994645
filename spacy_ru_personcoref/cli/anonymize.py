"""`personcoref anonymize`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, nullcontext
from enum import StrEnum
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import Annotated

import typer
from spacy.tokens import Doc

from ..anonymization.analyzer import AnalyzerResult, analyze_spans
from ..anonymization.anonymizer import Anonymizer
from ..anonymization.documents import anonymize_document
from ..anonymization.key import STYLES, AnonymizationKey
from ..anonymization.labels import parse_labels
from ..anonymization.passages import DecodedPassage, iter_passages
from ..anonymization.plan.application import prepare_anonymizer
from ..anonymization.plan.proposal import build_proposal
from ..errors import PersonCorefError
from ..io.name_lists import read_phrases
from ..io.records import Record
from ..io.spooled_list import SpooledList
from ..pipeline.analysis_cache import get_analyzed_text
from ..pipeline.loading import PipelineOptions, load_cached_pipeline
from ..pipeline.storage.doc_storage import read_annotations
from .editable_inputs import InputDocument, InputOptions, open_inputs
from .editable_outputs import (
    FileOrDirectory,
    JsonLinesTextField,
    check_output_format,
    find_output_directory,
    write_outputs,
)
from .key_file import check_key_path, lock_key, read_or_create_key, write_key
from .options import Aliases, Delimiter, Encoding, Inputs, Jobs, KnownNames, Model, Scope, StopWords, add_name_lists
from .plan_file import check_new_plan_path, match_plan, read_plan, write_plan
from .progress import Progress, check_inputs
from .workers import Job, run_in_order

Style = StrEnum("Style", STYLES)  # type: ignore[misc]
# An e-mail address is not a file, nor is a house number: «д. 2/7».
_FILE_PATH = re.compile(r"\A[^@]*(?:\\|(?<!\d)/|/(?!\d)|\.[a-z][a-z\d]{1,5}\Z|\.[A-Z]{3,5}\Z)")


def anonymize_files(
    inputs: Inputs = None,
    output: FileOrDirectory = None,
    style: Annotated[Style | None, typer.Option(help="By default, the key's, or else placeholder.")] = None,
    key: Annotated[
        Path | None, typer.Option(help="The key file to create or extend. Without it, nothing can be restored.")
    ] = None,
    entities: Annotated[
        list[str] | None, typer.Option(help="The types to hide, such as PERSON,PHONE. By default, all.")
    ] = None,
    keep: Annotated[
        list[str] | None, typer.Option(help="A name or a value to leave unchanged, or a file of them. May be repeated.")
    ] = None,
    plan: Annotated[
        Path | None, typer.Option(help="Write only this CSV or XLSX file: the proposed replacements, for review.")
    ] = None,
    apply: Annotated[
        Path | None, typer.Option(help="Follow an edited plan. Give the same inputs and options as with --plan.")
    ] = None,
    delimiter: Delimiter = ",",
    keep_pictures: Annotated[
        bool, typer.Option("--keep-pictures", help="Keep DOCX images and Base64 data, unchecked.")
    ] = False,
    seed: Annotated[int | None, typer.Option(help="The random seed for --style fake.")] = None,
    scope: Scope = "names",
    model: Model = None,
    jobs: Jobs = 1,
    text_field: JsonLinesTextField = None,
    encoding: Encoding = None,
    known_names: KnownNames = None,
    stop_words: StopWords = None,
    aliases: Aliases = None,
) -> None:
    """Pseudonymize names, contacts, addresses and document numbers. The exit status is 1 if anything was skipped."""
    paths, output_path = check_inputs(inputs), None if output is None else Path(output)
    output_directory = find_output_directory(output, paths, [key, known_names, stop_words, aliases])
    if key:
        check_key_path(key, paths, output_path)
    if plan and apply:
        raise PersonCorefError("--plan and --apply can't be combined: write the plan, edit it, and then apply it.")
    if plan:
        check_new_plan_path(plan, delimiter, [*paths, output_path, key])
    edited_plan = read_plan(apply, [*paths, output_path, key]) if apply else None
    labels, style_name = _parse_entities(entities), style and style.value
    options = add_name_lists(PipelineOptions(scope, None, model), known_names, stop_words, aliases)
    kept_items = tuple(item for value in keep or () for item in _read_kept_items(value))
    load_cached_pipeline(options)  # fails early, and forked workers inherit it
    progress = Progress(plan or output_path)
    input_options = InputOptions(text_field is not None, encoding, is_confidential=True, keep_pictures=keep_pictures)
    documents = list(progress.filter_errors(open_inputs(paths, input_options)))
    if output_directory is None and not plan:
        check_output_format(documents, output_path)
    results = _analyze_documents(documents, Job(options, partial(_analyze_passage, kept_items, labels)), jobs, progress)
    texts = (DecodedPassage(segments).text for _, document in documents for segments in document.passages)
    proposal = build_proposal(list(texts), list(results), labels) if plan or apply else None
    if plan and proposal:
        write_plan(plan, proposal, read_or_create_key(key), delimiter)
        progress.finish()
        return
    edits = match_plan(apply, edited_plan, proposal) if apply and edited_plan and proposal else None
    with lock_key(key) if key else nullcontext():  # the analysis needs no key, so other runs wait only from here
        if edits:
            anonymizer, results = prepare_anonymizer(edits, read_or_create_key(key), style_name, seed)
        else:
            anonymizer = Anonymizer(read_or_create_key(key), style_name, seed, zip(texts, results, strict=True), labels)
        outputs = _make_outputs(documents, results, anonymizer, output_directory, output_path, keep_blobs=keep_pictures)
        if key:  # first, so that no output is ever without its key
            write_key(key, anonymizer.key)
        write_outputs(outputs)
    progress.finish()


def _parse_entities(values: list[str] | None) -> frozenset[str] | None:
    """Return the labels in the values of --entities, or None for all. An empty value is an error, not an empty set."""
    return parse_labels([name.strip() for value in values for name in value.split(",")]) if values else None


def _read_kept_items(value: str) -> tuple[str, ...]:
    if Path(value).is_file():
        return read_phrases(Path(value))
    if _FILE_PATH.match(value):
        raise PersonCorefError(f"--keep {value}: no such file. Give a person's name, a value or an existing file.")
    return (value,)


def _analyze_passage(
    kept_items: tuple[str, ...], labels: frozenset[str] | None, record: Record, doc: Doc, _: int
) -> AnalyzerResult:
    """Find the spans to hide in one passage. This runs in a worker."""
    layout = (record.fields or {})["layout"]
    return analyze_spans(get_analyzed_text(doc), read_annotations(doc), layout, kept_items, labels)


def _analyze_documents(
    documents: list[InputDocument], job: Job, jobs: int, progress: Progress
) -> Sequence[AnalyzerResult]:
    """Return the result of each passage of all documents."""

    def iter_records() -> Iterator[Record]:
        for name, document in documents:
            for passage in iter_passages(document):
                yield Record(name, passage.text, {"layout": passage.find_layout()})

    with closing(run_in_order(job, iter_records(), jobs)) as results:
        return SpooledList(progress.track(results))


def _make_outputs(
    documents: list[InputDocument],
    results: Iterable[AnalyzerResult],
    anonymizer: Anonymizer,
    output_directory: Path | None,
    output_path: Path | None,
    *,
    keep_blobs: bool,
) -> list[tuple[Path | None, Sequence[bytes]]]:
    """Return the path and the anonymized contents of each document. `results` has an item for each passage."""
    outputs: list[tuple[Path | None, Sequence[bytes]]] = []
    remaining_results = iter(results)
    for name, document in documents:
        path = (
            _allocate_path(output_directory, document.suffix, name, anonymizer.key) if output_directory else output_path
        )
        passage_results = islice(remaining_results, len(document.passages))
        output_name = path.name if path else "stdin"
        chunks = anonymize_document(document, passage_results, anonymizer, output_name, keep_blobs=keep_blobs)
        outputs.append((path, SpooledList(chunks)))
    return outputs


def _allocate_path(output_directory: Path, suffix: str, input_name: str, key: AnonymizationKey) -> Path:
    """Return an unused numbered path. The input's name may be a person's, so only the key keeps it."""
    names = (f"{number:04}{suffix}" for number in count(len(key.files) + 1))
    name = next(name for name in names if name not in key.files and not (output_directory / name).exists())
    key.files[name] = input_name
    return output_directory / name
