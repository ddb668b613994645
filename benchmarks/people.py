"""Measures the CPU time of `personcoref people` on synthetic results, and of an HTML report in Chromium.

    python benchmarks/people.py scale 10000 100000 [--format graphml]
    python benchmarks/people.py page novel.html

`page` needs the extra `test`, Chromium and chromedriver.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from input_texts import load_texts
from markdown_tables import format_table
from measurements import CONSOLE_SCRIPT, REPOSITORY_ROOT, Measurement, MeasurementRunner, open_uncached_runner
from synthetic_results import write_results

sys.path.append(str(REPOSITORY_ROOT / "tests"))
from browser import start_chromium

TEXT_COUNTS = (10_000, 100_000)
BROWSER_ROUND_COUNT = 5

_SELECT_PERSON = "document.querySelector('[data-row=\"{}\"] button').click()"
_REPORT_ACTIONS = {
    "select the first person": _SELECT_PERSON.format(0),
    "select the second person": _SELECT_PERSON.format(1),
    "select the third person": _SELECT_PERSON.format(2),
    "jump to the last mention": "document.querySelector('.previous').click()",
    "the first search": (
        "const input = document.querySelector('[type=search]');"
        "input.value = 'ан'; input.dispatchEvent(new Event('input'))"
    ),
}


def time_people_command(text_count: int, output_format: str) -> dict[str, float]:
    """Return `cpu_seconds` and `peak_megabytes` of `personcoref people`, with a store, on synthetic results."""
    with tempfile.TemporaryDirectory() as directory:
        input_path, output_path = Path(directory, "results.jsonl"), Path(directory, f"people.{output_format}")
        write_results(input_path, text_count)
        command = [CONSOLE_SCRIPT, "people", input_path, "--store", Path(directory, "people.db"), "-o", output_path]
        _, wait_status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    if wait_status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(wait_status), command)
    return {"cpu_seconds": usage.ru_utime + usage.ru_stime, "peak_megabytes": usage.ru_maxrss / 1024}


def write_novel_report(corpora_directory: str, report_path: str) -> None:
    """Write the HTML report of War and Peace, as one text."""
    (text,) = load_texts(Path(corpora_directory), "novel")
    with tempfile.TemporaryDirectory() as directory:
        (text_path := Path(directory, "novel.txt")).write_text(text, encoding="utf-8")
        subprocess.run([CONSOLE_SCRIPT, "run", text_path, "--format", "html", "-o", report_path], check=True)


def time_report_actions(report_path: str) -> dict[str, float]:
    """Return the CPU seconds of the page's main thread for each action, up to the second frame after it."""
    with start_chromium() as browser:
        browser.set_window_size(1280, 900)
        browser.execute_cdp_cmd("Performance.enable", {"timeDomain": "threadTicks"})

        def run_script(script: str) -> float:
            """Run `script`, wait for two frames, and return the CPU seconds since navigation."""
            browser.execute_async_script(f"{script}; requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")
            return get_task_seconds()

        def get_task_seconds() -> float:
            metrics = browser.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

        browser.get(Path(report_path).resolve().as_uri())
        seconds_by_action = {"open": run_script("")}
        for action, script in _REPORT_ACTIONS.items():
            start_seconds = get_task_seconds()
            seconds_by_action[action] = run_script(script) - start_seconds
    return seconds_by_action


def build_scale_table(
    runner: MeasurementRunner, text_counts: Sequence[int] = TEXT_COUNTS, output_format: str = "jsonl"
) -> str:
    results = runner.get_results(
        {
            text_count: Measurement(
                time_people_command, {"text_count": text_count, "output_format": output_format}, is_timed=True
            )
            for text_count in text_counts
        }
    )
    return format_table(
        ["texts", "CPU-seconds", "peak MB"],
        [
            [f"{text_count:,}", f"{result['cpu_seconds']:.0f}", f"{result['peak_megabytes']:,.0f}"]
            for text_count, result in results.items()
        ],
    )


def build_report_table(runner: MeasurementRunner, report_path: Path | None = None) -> str:
    """Return the median time of each action in the report at `report_path`; by default, that of War and Peace."""
    if report_path is None:
        report_path = runner.cache_directory / "novel.html"
        arguments = {"corpora_directory": str(runner.corpora_directory), "report_path": str(report_path)}
        runner.get_result(Measurement(write_novel_report, arguments, is_timed=True))
    rounds = runner.get_results(
        {
            index: Measurement(time_report_actions, {"report_path": str(report_path)}, is_timed=True, round_index=index)
            for index in range(BROWSER_ROUND_COUNT)
        }
    ).values()
    return format_table(
        [f"a report of {report_path.stat().st_size / 1e6:.1f} MB", "CPU-seconds"],
        [[action, f"{median(seconds[action] for seconds in rounds):.2f}"] for action in ("open", *_REPORT_ACTIONS)],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    subparsers = parser.add_subparsers(dest="benchmark", required=True)
    scale_parser = subparsers.add_parser("scale")
    scale_parser.add_argument("text_counts", nargs="+", type=int)
    scale_parser.add_argument("--format", default="jsonl")
    subparsers.add_parser("page").add_argument("report_path", type=Path)
    arguments = parser.parse_args()
    with open_uncached_runner(Path()) as runner:  # neither benchmark reads a corpus
        if arguments.benchmark == "scale":
            print(build_scale_table(runner, arguments.text_counts, arguments.format))
        else:
            print(build_report_table(runner, arguments.report_path))


if __name__ == "__main__":
    main()
