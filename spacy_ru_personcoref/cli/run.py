"""`personcoref run`."""

import sys
from contextlib import closing
from enum import StrEnum
from typing import Annotated

import typer

from ..data import DATA_DIRECTORY
from ..errors import PersonCorefError
from ..io.encoding import check_encoding
from ..io.readers import read_records
from ..output.chunks import check_chunk_sizes
from ..output.resolved_text import ResolutionOptions
from ..pipeline.loading import PipelineOptions, load_cached_pipeline
from .options import (
    Aliases,
    Delimiter,
    Encoder,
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
from .output_formats import OutputFormat, OutputWriter
from .progress import Progress, check_delimiter, check_inputs
from .workers import Job, run_in_order

ResolvedKind = StrEnum("ResolvedKind", ("speakers", "nouns", "subjects"))


def run_pipeline(
    inputs: Inputs = None,
    output: Output = None,
    format: Annotated[
        OutputFormat | None, typer.Option("--format", "-f", help="By default, --output's extension, or else a table.")
    ] = None,
    scope: Scope = None,
    resolver: Resolver = None,
    model: Model = None,
    encoder: Encoder = None,
    jobs: Jobs = 1,
    text_field: TextField = None,
    encoding: Encoding = None,
    delimiter: Delimiter = ",",
    known_names: KnownNames = None,
    stop_words: StopWords = None,
    aliases: Aliases = None,
    max_chars: Annotated[int, typer.Option(help="The greatest length of a chunk, for --format chunks.")] = 1000,
    overlap: Annotated[int, typer.Option(help="The most characters that a chunk repeats of the previous one.")] = 0,
    resolve: Annotated[
        list[ResolvedKind] | None, typer.Option(help="What else the formats text and chunks replace by names.")
    ] = None,
    example: Annotated[bool, typer.Option("--example", help="Read the bundled example.")] = False,
) -> None:
    """Find the people in texts. The exit status is 1 if any record was skipped."""
    paths = check_inputs([*(inputs or []), DATA_DIRECTORY / "example.txt"] if example else inputs)
    check_chunk_sizes(max_chars, overlap)
    speakers, nouns, subjects = (kind in (resolve or ()) for kind in ResolvedKind)
    resolution = ResolutionOptions(speakers=speakers, nouns=nouns, subjects=subjects)
    writer = OutputWriter(choose_format(format, output, OutputFormat), delimiter, resolution, max_chars, overlap)
    if writer.format is OutputFormat.docbin and output is None and sys.stdout.isatty():
        raise PersonCorefError("docbin is a binary format: give --output.")
    check_delimiter(delimiter)
    check_encoding(encoding)
    check_destination(output, [*paths, *filter(None, (known_names, stop_words, aliases))])
    options = add_name_lists(PipelineOptions(scope, resolver, model, encoder=encoder), known_names, stop_words, aliases)
    load_cached_pipeline(options)  # fails early, and forked workers inherit it
    progress = Progress(output)
    results = run_in_order(Job(options, writer.render), read_records(paths, text_field, encoding), jobs)
    with open_destination(output) as write, closing(results):
        for chunk in writer.iter_chunks(progress.filter_errors(results)):
            write(chunk)
    progress.finish()
