"""Measures the speed and memory of every scope, resolver, output and interface, and prints Markdown tables.

    python benchmarks/run.py CORPORA [--only SECTION]...

CORPORA is the directory of project.yml's corpora. Each row is measured in a fresh process on one thread, so it is a
first pass over unseen text. Needs the extras `bench`, `transformer`, `semantic` and `spark`.
"""

import argparse
import platform
import re
import subprocess
import time
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from input_texts import PATHOLOGICAL_INPUTS, TextFile, prepare_texts
from markdown_tables import format_table
from measure import time_pipeline
from measurements import CONSOLE_SCRIPT, Measurement, MeasurementRunner, open_uncached_runner

from spacy_ru_personcoref.baselines.toldova.systems import SYSTEMS

ROUND_COUNT = 2
SENTENCE_COUNT = 3000
TRANSFORMER_TEXT_COUNT = 40
THROUGHPUT_TEXT_COUNT = 1000
BASELINE_WORD_COUNT = 10_000
MEMORY_TEXT_COUNT, MEMORY_CHECKPOINT_COUNT = 100_000, 4

# Row labels, and the `job` argument of `time_pipeline` for each.
NATASHA, TOKENIZER, NAMES, DEFAULT = "Natasha", "spaCy's tokenizer alone", '`scope="names"`', "default"
_DEFAULT_PIPE = "default, `nlp.pipe`"
_SENTENCE_JOBS: dict[str, dict[str, Any]] = {
    NATASHA: {"engine": "natasha"},
    TOKENIZER: {},
    NAMES: {"config": {"scope": "names"}},
    '`scope="names"`, `nlp.pipe`': {"config": {"scope": "names"}, "interface": "pipe"},
    DEFAULT: {"config": {}},
    _DEFAULT_PIPE: {"config": {}, "interface": "pipe"},
    "`ranker_open`": {"config": {"resolver": "ranker_open"}},
}
_NEWS_JOBS = _SENTENCE_JOBS | {
    '`scope="all"`': {"config": {"scope": "all"}},
    "default, resolved text": {"config": {}, "output": "resolved_text"},
    "default, quotes with their speakers": {"config": {}, "output": "quotes"},
    "default, HTML report": {"config": {}, "output": "html"},
    "`bodrova`": {"config": {"scope": "names", "resolver": "bodrova"}},
}


def select_jobs(labels: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Return the jobs of the news table that have these row labels."""
    return {label: _NEWS_JOBS[label] for label in labels}


def time_jobs(
    runner: MeasurementRunner, jobs: dict[str, dict[str, Any]], texts: TextFile, round_count: int = 1
) -> dict[str, dict[str, Any]]:
    """Return the `time_pipeline` result of each job's fastest round, as other load on the machine only adds time."""
    results = runner.get_results(
        {
            (label, round_index): Measurement(
                time_pipeline,
                {"job": job, "texts_path": texts.path},
                is_timed=True,
                needs_torch=job.get("config", {}).get("resolver") == "transformer",
                round_index=round_index,
            )
            for round_index in range(round_count)
            for label, job in jobs.items()
        }
    )
    return {
        label: min((results[label, index] for index in range(round_count)), key=lambda result: result["cpu_seconds"])
        for label in jobs
    }


def time_run_command(texts_path: str, process_count: int) -> float:
    """Return the wall-clock seconds of `personcoref run` on a JSON Lines file, start-up included."""
    start_time = time.perf_counter()
    command = [CONSOLE_SCRIPT, "run", texts_path, "--format", "jsonl", "--jobs", str(process_count)]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start_time


def describe_environment() -> dict[str, str]:
    """Return the CPU model and its vector extensions, from Linux's /proc, and the versions of the software."""
    cpu_info = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    flags = cpu_info.get("flags", "").split()
    extensions = [name for flag, name in (("avx2", "AVX2"), ("avx512f", "AVX-512")) if flag in flags]
    return {
        "CPU": cpu_info.get("model name", platform.machine()),
        "vector extensions": ", ".join(extensions) or "neither AVX2 nor AVX-512",
        "system": platform.system(),
        "Python": platform.python_version(),
        "spaCy": version("spacy"),
        "ONNX Runtime": version("onnxruntime"),
    }


def _format_speed_table(title: str, texts: TextFile, results: dict[str, dict[str, Any]]) -> str:
    return format_table(
        [f"{title} ({texts.word_count:,} words)", "words per CPU-second", "× Natasha", "start-up, s", "peak MB"],
        [
            [
                label,
                f"{texts.word_count / result['cpu_seconds']:,.0f}",
                f"{results[NATASHA]['cpu_seconds'] / result['cpu_seconds']:,.2f}",
                f"{result['startup_seconds']:.2f}",
                f"{max(result['peak_megabytes']):,.0f}",
            ]
            for label, result in results.items()
        ],
    )


def build_environment_table(runner: MeasurementRunner) -> str:
    environment = runner.get_result(Measurement(describe_environment, {}))
    return format_table(list(environment), [list(environment.values())])


def build_news_table(runner: MeasurementRunner) -> str:
    texts = prepare_texts(runner, "news")
    return _format_speed_table("news", texts, time_jobs(runner, _NEWS_JOBS, texts, ROUND_COUNT))


def build_sentence_table(runner: MeasurementRunner) -> str:
    texts = prepare_texts(runner, "news_sentences", SENTENCE_COUNT)
    results = time_jobs(runner, _SENTENCE_JOBS, texts, ROUND_COUNT)
    return _format_speed_table(f"{texts.text_count:,} sentences, each a text", texts, results)


def build_transformer_table(runner: MeasurementRunner) -> str:
    texts = prepare_texts(runner, "news", TRANSFORMER_TEXT_COUNT)
    jobs = select_jobs([NATASHA]) | {"`transformer`": {"config": {"resolver": "transformer"}}}
    return _format_speed_table(f"{texts.text_count} news texts, one round", texts, time_jobs(runner, jobs, texts))


def build_novel_table(runner: MeasurementRunner) -> str:
    texts = prepare_texts(runner, "novel")
    results = time_jobs(runner, select_jobs([NATASHA, NAMES, DEFAULT]), texts)
    return format_table(
        [f"*War and Peace* as one text ({texts.word_count:,} words), one round", "CPU-seconds", "peak MB"],
        [
            [label, f"{result['cpu_seconds']:.0f}", f"{max(result['peak_megabytes']):,.0f}"]
            for label, result in results.items()
        ],
    )


def build_baseline_speed_table(runner: MeasurementRunner) -> str:
    texts = prepare_texts(runner, "joined_news", BASELINE_WORD_COUNT)
    jobs = {f"`{system}`": {"config": {"scope": "all", "resolver": system}} for system in SYSTEMS}
    return format_table(
        [f"one text of {texts.word_count:,} words", "CPU-seconds", "start-up, s"],
        [
            [label, f"{result['cpu_seconds']:.1f}", f"{result['startup_seconds']:.1f}"]
            for label, result in time_jobs(runner, jobs, texts).items()
        ],
    )


def build_throughput_table(runner: MeasurementRunner) -> str:
    texts = prepare_texts(runner, "training_news", THROUGHPUT_TEXT_COUNT)
    jobs = {"`nlp.pipe`": _NEWS_JOBS[_DEFAULT_PIPE], "Spark, `local[2]`": {"engine": "spark"}}
    seconds_by_label = {label: result["wall_seconds"] for label, result in time_jobs(runner, jobs, texts).items()}
    seconds_by_label |= runner.get_results(
        {
            f"`personcoref run --jobs {process_count}`": Measurement(
                time_run_command, {"texts_path": texts.path, "process_count": process_count}, is_timed=True
            )
            for process_count in (1, 2)
        }
    )
    return format_table(
        [f"{texts.text_count:,} news texts, default settings, two cores", "words per second, start-up included"],
        [[label, f"{texts.word_count / seconds:,.0f}"] for label, seconds in seconds_by_label.items()],
    )


def build_memory_table(runner: MeasurementRunner) -> str:
    texts = prepare_texts(runner, "mixed_sentences", MEMORY_TEXT_COUNT)
    jobs = select_jobs([TOKENIZER, _DEFAULT_PIPE])
    jobs["default, `nlp.pipe` in `nlp.memory_zone()`"] = {"config": {}, "interface": "memory_zone"}
    arguments = {"texts_path": texts.path, "checkpoint_count": MEMORY_CHECKPOINT_COUNT}
    results = runner.get_results(
        {label: Measurement(time_pipeline, {"job": job, **arguments}) for label, job in jobs.items()}
    )
    text_counts = [
        texts.text_count * (index + 1) // MEMORY_CHECKPOINT_COUNT for index in range(MEMORY_CHECKPOINT_COUNT)
    ]
    return format_table(
        ["peak MB after this many short texts", *(f"{text_count:,}" for text_count in text_counts)],
        [[label, *(f"{peak:,.0f}" for peak in result["peak_megabytes"])] for label, result in results.items()],
    )


def build_scaling_table(runner: MeasurementRunner) -> str:
    rows = []
    for name, (label, size, _) in PATHOLOGICAL_INPUTS.items():
        small_seconds, large_seconds = (
            time_jobs(runner, select_jobs([DEFAULT]), prepare_texts(runner, name, input_size))[DEFAULT]["cpu_seconds"]
            for input_size in (size // 10, size)
        )
        rows.append([label, f"{size:,}", f"{large_seconds:.1f}", f"{large_seconds / small_seconds:.1f}"])
    return format_table(["input, default settings", "size", "CPU-seconds", "× the time of a tenth of the size"], rows)


def main() -> None:
    table_builders = {
        "news": build_news_table,
        "transformer": build_transformer_table,
        "sentence": build_sentence_table,
        "novel": build_novel_table,
        "paper_systems": build_baseline_speed_table,
        "cli": build_throughput_table,
        "memory": build_memory_table,
        "growth": build_scaling_table,
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", action="append", choices=list(table_builders))
    arguments = parser.parse_args()
    with open_uncached_runner(arguments.corpora) as runner:
        for name in arguments.only or table_builders:
            print(table_builders[name](runner), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
