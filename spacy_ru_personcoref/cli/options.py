"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from ..io.name_lists import read_aliases, read_phrases
from ..pipeline.loading import PipelineOptions
from .output_file import parse_output_path

Inputs = Annotated[
    list[Path] | None, typer.Argument(help="Files or directories; - or nothing is standard input.", readable=False)
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="The file to write.", metavar="FILE", parser=parse_output_path)
]
Scope = Annotated[str | None, typer.Option(help="names, persons or all.")]
Model = Annotated[str | None, typer.Option(help="A saved spaCy pipeline to use instead of a blank Russian one.")]
Resolver = Annotated[
    str | None, typer.Option(help="default, ranker_open (for commercial use), transformer, or a paper's system.")
]
Encoder = Annotated[str | None, typer.Option(help="For --resolver transformer: a directory with xlm-roberta-base.")]
Jobs = Annotated[int, typer.Option("--jobs", "-j", min=1, help="The number of processes.")]
TextField = Annotated[str | None, typer.Option(help="The JSON field or the column that holds the text.")]
Encoding = Annotated[str | None, typer.Option(help="The inputs' encoding, instead of detecting it.")]
Delimiter = Annotated[str, typer.Option(help="For CSV. Excel with Russian settings expects ';'.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, with scores from 0 to 1.")]
KnownNames = Annotated[Path | None, typer.Option(help="A file of names to find, one a line, in the nominative.")]
StopWords = Annotated[Path | None, typer.Option(help="A file of words and phrases that are never names, one a line.")]
Aliases = Annotated[Path | None, typer.Option(help="A file with a line for each person: Владимир Ульянов; Ленин")]


def add_name_lists(
    options: PipelineOptions, known_names: Path | None, stop_words: Path | None, aliases: Path | None
) -> PipelineOptions:
    """Return `options` with the contents of the files that --known-names, --stop-words and --aliases name."""
    return options._replace(
        known_names=read_phrases(known_names), stop_words=read_phrases(stop_words), aliases=read_aliases(aliases)
    )
