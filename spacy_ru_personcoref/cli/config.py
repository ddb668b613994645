"""`personcoref config`."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from ..errors import PersonCorefError
from .options import Output
from .output_file import open_destination


def write_config(
    name: Annotated[str, typer.Argument(help="names, ranker, ranker_fine_tune, transformer or tree.")],
    output: Output = None,
) -> None:
    """Write a config for `spacy train`."""
    configs = {
        Path(resource.name).stem: resource
        for resource in files("spacy_ru_personcoref.configs").iterdir()
        if resource.name.endswith(".cfg")
    }
    if name not in configs:
        raise PersonCorefError(f"There is no config {name!r}. The configs are {', '.join(sorted(configs))}.")
    with open_destination(output) as write:
        write(configs[name].read_bytes())
