"""Write fitted feature weights as text files in the format of data/weights."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path

from ..data import DATA_DIRECTORY

BUNDLED_WEIGHTS = DATA_DIRECTORY / "weights"


def write_weights(name: str, weights: Mapping[str, Sequence[float]], output_directory: Path) -> Path:
    """Write `weights` to `output_directory`/`name`.txt under the bundled file's comment, and return that path."""
    lines = (BUNDLED_WEIGHTS / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    header = takewhile(lambda line: line.startswith("#"), lines)
    width = max(map(len, weights))
    rows = [feature.ljust(width) + "".join(f"{value:8.2f}" for value in values) for feature, values in weights.items()]
    output_directory.mkdir(parents=True, exist_ok=True)
    path = output_directory / f"{name}.txt"
    path.write_text("\n".join([*header, "", *rows, ""]), encoding="utf-8")
    return path
