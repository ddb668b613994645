"""The review plan on disk. It holds the real values, so it is protected as the key is."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from ..anonymization.key import AnonymizationKey
from ..anonymization.plan.application import find_added_values
from ..anonymization.plan.edits import PlanEdits, parse_edits
from ..anonymization.plan.proposal import Proposal
from ..anonymization.plan.rows import list_rows
from ..anonymization.plan.table import EditedPlan, format_csv, format_xlsx, parse_plan
from ..errors import PersonCorefError
from ..io.archives import ARCHIVE_ERRORS
from .key_file import check_confidential_path
from .output_file import open_destination
from .progress import check_delimiter

_SUFFIXES = (".csv", ".xlsx")


def check_new_plan_path(path: Path, delimiter: str, other_paths: list[Path | None]) -> None:
    """Raise PersonCorefError unless --plan can create `path`. `other_paths` are the inputs, the output and the key."""
    check_confidential_path(path, "--plan", "plan", other_paths)
    if path.suffix.lower() not in _SUFFIXES:
        raise PersonCorefError(f"--plan {path}: the extension must be {' or '.join(_SUFFIXES)}.")
    check_delimiter(delimiter)
    _check_no_overwrite(path)


def _check_no_overwrite(path: Path) -> None:
    if path.exists() and path.stat().st_size:
        raise PersonCorefError(
            f"--plan {path} already exists and may have edits. Give it to --apply, delete it, or name another file."
        )


def write_plan(path: Path, proposal: Proposal, key: AnonymizationKey, delimiter: str) -> None:
    """Create the plan of `proposal`, readable by its owner only. `key` is modified, so do not save it."""
    rows = list_rows(proposal, key)
    is_workbook = path.suffix.lower() == ".xlsx"
    data = format_xlsx(rows, proposal.fingerprint) if is_workbook else format_csv(rows, proposal.fingerprint, delimiter)
    _check_no_overwrite(path)  # again, because the analysis may have taken long
    with open_destination(path, private=True) as write:
        write(data)
    typer.echo(f"personcoref: rows in the plan: {len(rows)}. Edit it, then give it to --apply.", err=True)


def read_plan(path: Path, other_paths: list[Path | None]) -> EditedPlan:
    """Return the plan that --apply names. `other_paths` are the inputs, the output and the key."""
    check_confidential_path(path, "--apply", "plan", other_paths)
    with _name_plan_in_errors(path), path.open("rb") as file:
        return parse_plan(file)


def match_plan(path: Path, plan: EditedPlan, proposal: Proposal) -> PlanEdits:
    """Return the edits of `plan`, which was read from `path`, and print their counts: a lost row is a leak."""
    with _name_plan_in_errors(path):
        edits = parse_edits(proposal, plan)
        find_added_values(edits)
    merged_count = sum(len(group.entries) - 1 for group in edits.groups)
    typer.echo(
        f"personcoref: of {len(proposal.entries)} proposed values, {len(edits.deleted)} deleted and not hidden; "
        f"{len(edits.added)} added, {merged_count} merged",
        err=True,
    )
    return edits


@contextmanager
def _name_plan_in_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, PersonCorefError, *ARCHIVE_ERRORS) as error:
        raise PersonCorefError(f"--apply {path}: {getattr(error, 'strerror', None) or error}") from error
