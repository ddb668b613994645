"""The marker rewriting and the measurement cache of benchmarks/update_docs.py."""

import sys
from importlib import import_module
from pathlib import Path

import pytest
from filelock import FileLock

sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))
from markdown_tables import find_table_names, format_table, replace_table
from measurements import Measurement, MeasurementPendingError, MeasurementRunner, compute_digest
from update_docs import PAGES, TABLE_NAMES, update_tables

PAGE = """Before.

<!-- table: names -->
| old |
<!-- end table -->

Between.

<!-- table: names-speed -->
<!-- end table -->
"""
COUNTER_MODULE = """
from pathlib import Path

def count_calls(log_path):
    with open(log_path, "a") as log:
        log.write("x")
    return len(Path(log_path).read_text())
"""


@pytest.fixture
def call_counter(tmp_path, monkeypatch):
    """A measurement whose result is the number of times that it has run."""
    (tmp_path / "call_counter.py").write_text(COUNTER_MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    yield Measurement(import_module("call_counter").count_calls, {"log_path": str(tmp_path / "calls.log")})
    del sys.modules["call_counter"]


@pytest.fixture
def runner(tmp_path):
    return MeasurementRunner(tmp_path, tmp_path / "cache")


def test_replacement_changes_only_named_table_and_is_idempotent():
    table = format_table(["", "F1"], [[r"\1", 0.5]])
    updated = replace_table(PAGE, "names", table)
    assert updated == PAGE.replace("| old |\n", "\n| | F1 |\n|---|---|\n| \\1 | 0.5 |\n\n")
    assert replace_table(updated, "names", table) == updated
    assert replace_table(PAGE, "unmarked", table) == PAGE


@pytest.mark.parametrize("page", [PAGE.replace("<!-- end table -->", "", 1), "<!-- table: names -->\nText.\n"])
def test_missing_end_marker_is_rejected(page):
    with pytest.raises(ValueError, match="'names' has no end marker"):
        replace_table(page, "names", "| new |")


def test_pages_mark_every_table_once():
    marked_names = [name for path in PAGES for name in find_table_names(path.read_text(encoding="utf-8"))]
    assert sorted({*marked_names, "headlines"}) == sorted(TABLE_NAMES)
    assert len(marked_names) == len(set(marked_names))


def test_results_are_cached_across_runners_unless_refreshed(tmp_path, runner, call_counter):
    second_round = call_counter._replace(round_index=1)
    measurements = {"first": call_counter, "repeated": call_counter, "second_round": second_round}
    assert runner.get_results(measurements) == {"first": 1, "repeated": 1, "second_round": 2}
    assert MeasurementRunner(tmp_path, runner.cache_directory).get_result(call_counter) == 1
    assert MeasurementRunner(tmp_path, runner.cache_directory, refresh=True).get_result(call_counter) == 3


def test_non_blocking_runner_reports_locked_measurement(runner, call_counter):
    runner.get_result(call_counter)
    (result_path,) = runner.cache_directory.glob("*.json")
    runner.blocking = False
    with FileLock(result_path.with_suffix(".lock")), pytest.raises(MeasurementPendingError):
        runner.get_result(call_counter)


def test_failed_table_is_unchanged_and_later_tables_are_written(tmp_path, runner, call_counter):
    (page_path := tmp_path / "page.md").write_text(PAGE)
    builders = {
        "names": lambda runner: runner.get_result(call_counter._replace(arguments={})),
        "names-speed": lambda runner: f"| {runner.get_result(call_counter)} |",
    }
    assert update_tables(runner, builders, [page_path]) == ["names"]
    assert page_path.read_text() == PAGE.replace("names-speed -->\n", "names-speed -->\n\n| 1 |\n\n")


def test_digest_depends_on_file_contents_but_not_bytecode(tmp_path):
    (tmp_path / "module.py").write_text("x = 1")
    original_digest = compute_digest([tmp_path])
    (tmp_path / "__pycache__").mkdir()
    (tmp_path / "__pycache__" / "module.pyc").write_text("bytecode")
    assert compute_digest([tmp_path]) == original_digest
    (tmp_path / "module.py").write_text("x = 2")
    assert compute_digest([tmp_path]) != original_digest
