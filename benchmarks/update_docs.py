"""Measures and rewrites the marked tables of docs/benchmarks.md and README.md.

    python benchmarks/update_docs.py CORPORA [--only NAME ...] [--refresh]

Results are cached in metrics/benchmarks/, under a digest of the package's files. A stopped run resumes, and a second
process with the same arguments shares the work. The tables of the group `speed` need an otherwise idle machine.
Needs Linux, Java, Chromium, and the extras `bench`, `semantic`, `spark`, `test` and `transformer`. The tables
`pii` and `pii-types` also need PRESIDIO_PYTHON: see pii.py.
"""

import argparse
import hashlib
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import accuracy
import files
import people
import pii
import run
from filelock import FileLock
from headlines import build_headline_table
from markdown_tables import find_table_names, replace_table
from measurements import (
    PACKAGE_DIRECTORY,
    REPOSITORY_ROOT,
    MeasurementFailedError,
    MeasurementPendingError,
    MeasurementRunner,
    compute_digest,
)

TableBuilder = Callable[[MeasurementRunner], str]

PAGES = (REPOSITORY_ROOT / "docs" / "benchmarks.md", REPOSITORY_ROOT / "README.md")
CACHE_ROOT = REPOSITORY_ROOT / "metrics" / "benchmarks"

# A group is finished before the next one starts, so that no other measurement disturbs a timed one. In the first
# group the slowest tables are first, which keeps two processes busy until its end.
TABLE_GROUPS: dict[str, dict[str, TableBuilder]] = {
    "untimed": {
        "coreference": accuracy.build_coreference_table,
        "memory": run.build_memory_table,
        "baselines": accuracy.build_baselines_table,
        "first-person": accuracy.build_first_person_table,
        "pseudonymization": accuracy.build_pseudonymization_table,
        "pii": pii.build_summary_table,
        "pii-types": pii.build_type_table,
        "factrueval": accuracy.build_factrueval_table,
        "names": accuracy.build_names_table,
        "false-persons": accuracy.build_false_person_table,
        "cross-document": accuracy.build_cross_document_table,
        "relations": accuracy.build_relations_table,
        "null-subjects": accuracy.build_null_subject_table,
        "rucor": accuracy.build_rucor_table,
        "speakers": accuracy.build_speakers_table,
        "calibration": accuracy.build_calibration_table,
        "lea-reference": accuracy.build_lea_reference_table,
    },
    "speed": {
        "environment": run.build_environment_table,
        "news-speed": run.build_news_table,
        "headlines": build_headline_table,
        "sentence-speed": run.build_sentence_table,
        "transformer-speed": run.build_transformer_table,
        "novel-speed": run.build_novel_table,
        "throughput": run.build_throughput_table,
        "scaling": run.build_scaling_table,
        "baseline-speed": run.build_baseline_speed_table,
        "reader-speed": files.build_reader_table,
        "rejection-speed": files.build_rejection_table,
        "pseudonymization-speed": files.build_anonymizer_table,
        "pseudonymization-scaling": files.build_anonymizer_scaling_table,
        "cross-document-speed": people.build_scale_table,
        "report-speed": people.build_report_table,
    },
}
TABLE_NAMES = [name for builders in TABLE_GROUPS.values() for name in builders]


def update_tables(runner: MeasurementRunner, builders: Mapping[str, TableBuilder], pages: Sequence[Path]) -> list[str]:
    """Build each table, print it and write it to the `pages` that mark it. Return the names of those that failed.

    A table that depends on another process's running measurement is deferred until the others are done.
    """
    remaining, failed_names = dict(builders), []
    for blocking in (False, True):
        runner.blocking = blocking
        for name, build_table in list(remaining.items()):
            print(f"Table {name}", file=sys.stderr, flush=True)
            try:
                table = build_table(runner)
            except MeasurementPendingError:
                print("  deferred: another process is measuring it", file=sys.stderr)
                continue
            except MeasurementFailedError as error:
                print(f"  {error}", file=sys.stderr)
                failed_names.append(name)
            else:
                print(table, end="\n\n", flush=True)
                with FileLock(runner.cache_directory / "pages.lock"):
                    _write_table(pages, name, table)
            del remaining[name]
    return failed_names


def _write_table(pages: Sequence[Path], name: str, table: str) -> None:
    is_marked = False
    for path in pages:
        page = path.read_text(encoding="utf-8")
        if name in find_table_names(page):
            path.write_text(replace_table(page, name, table), encoding="utf-8")
            is_marked = True
    if not is_marked:
        print(f"  not written: no page has the line <!-- table: {name} -->", file=sys.stderr)


def _get_cache_directory(corpora_directory: Path) -> Path:
    """Return a directory that depends on the package's files and on the path, but not the contents, of the corpora."""
    path_digest = hashlib.sha256(bytes(corpora_directory.resolve())).hexdigest()[:8]
    return CACHE_ROOT / f"{compute_digest([PACKAGE_DIRECTORY, accuracy.DIALOGUES_PATH])}-{path_digest}"


def main() -> None:
    group_descriptions = (f"{group}: {', '.join(builders)}" for group, builders in TABLE_GROUPS.items())
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, help="the directory of project.yml's corpora")
    parser.add_argument(
        "--only",
        nargs="+",
        action="extend",
        choices=[*TABLE_GROUPS, *TABLE_NAMES],
        metavar="NAME",
        help=f"tables or groups of tables ({'; '.join(group_descriptions)})",
    )
    parser.add_argument("--refresh", action="store_true", help="measure again even if a result is cached")
    arguments = parser.parse_args()
    if not arguments.corpora.is_dir():
        parser.error(f"{arguments.corpora} is not a directory. Pass the directory of project.yml's corpora.")

    runner = MeasurementRunner(arguments.corpora, _get_cache_directory(arguments.corpora), refresh=arguments.refresh)
    print(f"Cache: {runner.cache_directory}", file=sys.stderr)
    selected_names = set(arguments.only or TABLE_GROUPS)
    failed_names = []
    for group, builders in TABLE_GROUPS.items():
        selected_builders = {name: builder for name, builder in builders.items() if {group, name} & selected_names}
        failed_names += update_tables(runner, selected_builders, PAGES)
    if failed_names:
        sys.exit(f"These tables failed and were left unchanged: {', '.join(failed_names)}. See the errors above.")


if __name__ == "__main__":
    main()
