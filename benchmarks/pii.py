"""The tables of the PII benchmarks, for this package and for Presidio on the same rows.

Presidio runs in a virtual environment of its own, whose interpreter the variable PRESIDIO_PYTHON names. See
presidio_spans.py for its packages.
"""

import json
import os
import subprocess
from pathlib import Path

from accuracy import Evaluation
from markdown_tables import format_score, format_table
from measurements import BENCHMARKS_DIRECTORY, Measurement, MeasurementRunner

from spacy_ru_personcoref.corpora.pii import PII_BENCHMARKS, read_pii
from spacy_ru_personcoref.evaluation.metrics.prf import Scores
from spacy_ru_personcoref.evaluation.pii import ALL_TYPES, SUPPORTED_TYPES, TEXTS_RESTORED, score_hidden_spans

_SPLIT = "dev"  # the bundled models are trained on the other rows


def evaluate_presidio(pii_directory: str) -> Scores:
    """Return Presidio's scores, under the metric names of `personcoref evaluate anonymize`."""
    if "PRESIDIO_PYTHON" not in os.environ:
        raise RuntimeError("PRESIDIO_PYTHON is not set. Set it to the interpreter that presidio_spans.py describes.")
    corpora = {name: list(read_pii(Path(pii_directory, f"{name}.jsonl"), _SPLIT)) for name in PII_BENCHMARKS}
    output = subprocess.check_output(
        [os.environ["PRESIDIO_PYTHON"], "-I", BENCHMARKS_DIRECTORY / "presidio_spans.py"],
        input=json.dumps({name: [gold.text for gold in corpus] for name, corpus in corpora.items()}).encode(),
    )
    return {
        f"{name}: {metric}": statistics
        for name, predictions in json.loads(output).items()
        for metric, statistics in score_hidden_spans(corpora[name], predictions).items()
    }


def _get_scores(runner: MeasurementRunner) -> list[Scores]:
    """Return the scores of this package and of Presidio."""
    measurements = {
        "package": Evaluation("anonymize", "pii", ("--split", _SPLIT)).to_measurement(runner),
        "presidio": Measurement(evaluate_presidio, {"pii_directory": str(runner.corpora_directory / "pii")}),
    }
    return list(runner.get_results(measurements).values())


def build_summary_table(runner: MeasurementRunner) -> str:
    package, presidio = _get_scores(runner)

    def format_cell(metric: str, statistic: str) -> str:
        return f"**{format_score(package[metric][statistic])}**; {format_score(presidio[metric][statistic])}"

    rows = [
        [label, *(format_cell(f"{name}: {metric}", statistic) for name in PII_BENCHMARKS)]
        for label, metric, statistic in [
            ("labeled spans wholly hidden", ALL_TYPES, "r"),
            ("the same, of the types that this package hides", SUPPORTED_TYPES, "r"),
            ("hidden words that are labeled", ALL_TYPES, "p"),
        ]
    ]
    restored = [f"{package[f'{name}: {TEXTS_RESTORED}']['r']:.0%}" for name in PII_BENCHMARKS]
    return format_table(
        ["**this package**; Presidio", *PII_BENCHMARKS], [*rows, ["texts restored exactly, this package", *restored]]
    )


def build_type_table(runner: MeasurementRunner) -> str:
    """Return the recall of each type, over the spans of all benchmarks."""
    package, presidio = _get_scores(runner)
    metrics_by_label: dict[str, list[str]] = {}
    for metric, statistics in package.items():
        if (label := metric.partition(": ")[2]).isupper() and "spans" in statistics:
            metrics_by_label.setdefault(label, []).append(metric)

    def format_row(label: str, metrics: list[str]) -> list[object]:
        span_count = sum(package[metric]["spans"] for metric in metrics)
        hidden_counts = (
            sum(scores[metric]["r"] * scores[metric]["spans"] for metric in metrics) for scores in (package, presidio)
        )
        return [f"`{label}`", span_count, *(format_score(count / span_count, 2) for count in hidden_counts)]

    return format_table(
        ["wholly hidden", "spans", "this package", "Presidio"],
        [format_row(label, metrics) for label, metrics in sorted(metrics_by_label.items())],
    )
