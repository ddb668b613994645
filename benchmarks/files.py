"""Measures the CPU time of the file readers, of input rejection and of the anonymizer, and prints Markdown tables.

    python benchmarks/files.py CORPORA

CORPORA is the directory of project.yml's corpora. Needs the extra `test`.
"""

import argparse
import csv
import gc
import gzip
import io
import json
import re
import string
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from html import escape
from itertools import batched
from pathlib import Path
from random import Random
from typing import Any

from input_texts import load_texts
from markdown_tables import format_score, format_table
from measurements import REPOSITORY_ROOT, Measurement, MeasurementRunner, open_uncached_runner

from spacy_ru_personcoref import anonymize, deanonymize
from spacy_ru_personcoref.cli.app import app
from spacy_ru_personcoref.io.encoding import MAX_BYTES
from spacy_ru_personcoref.io.readers import read_records
from spacy_ru_personcoref.io.records import RecordError
from spacy_ru_personcoref.pipeline.loading import PipelineOptions, load_cached_pipeline

sys.path.append(str(REPOSITORY_ROOT / "tests"))
from sample_files import make_docx, make_epub, make_fb2, make_pdf, make_xlsx, zip_members

BATCH_SIZE = 100  # texts for each figure. The anonymizer gets a new batch each time, so that its text is unseen.
SCALING_LENGTH = 200_000  # characters

_WARM_UP_TEXT = "Пришёл Ваня Петров, тел. +7 900 555-01-23, адрес: г. Тула, ул. Садовая, д. 7."
# The repeated unit of each text that would expose a superlinear recognizer. "#" is a random digit.
_SCALING_TEMPLATES = {
    "one run of digits": "#",
    "digits in groups": "### ## ####-## ",
    "a phone on each line": "тел. +7 9## ###-##-##\n",
    "an address on each line": "г. Тула, ул. Садовая, д. ##, кв. ###\n",
}


def _time_call(function: Callable[[], Any]) -> tuple[float, Any]:
    """Return the CPU seconds and the result of `function`."""
    gc.collect()  # otherwise a full collection may happen during a short call, and dominate its time
    start_time = time.process_time()
    result = function()
    return time.process_time() - start_time, result


def _encode_in_all_formats(texts: list[str]) -> dict[str, bytes]:
    """Return the contents of a file with `texts` for each file extension."""
    lines = [line for text in texts for line in text.splitlines() if line]
    rows = [["id", "text"], *enumerate(texts)]
    csv.writer(csv_buffer := io.StringIO()).writerows(rows)
    json_lines = "\n".join(json.dumps({"text": text}, ensure_ascii=False) for text in texts).encode()
    return {
        "txt": "\n".join(lines).encode(),
        "jsonl": json_lines,
        "jsonl.gz": gzip.compress(json_lines),
        "json": json.dumps(texts).encode(),
        "csv": csv_buffer.getvalue().encode("cp1251", "replace"),
        "xlsx": make_xlsx(rows),
        "html": "".join(f"<p>{escape(line)}</p>" for line in lines).encode(),
        "md": "\n\n".join(lines).encode(),
        "docx": make_docx(lines),
        "pdf": make_pdf([text.splitlines() for text in texts]),
        "fb2": make_fb2(map(escape, lines)),
        "epub": make_epub(list(map(escape, texts))),
    }


def _time_reading(extension: str, contents: bytes) -> tuple[float, list]:
    """Write `contents` to a temporary file, and return the CPU seconds of reading it and its records."""
    with tempfile.TemporaryDirectory() as directory:
        (path := Path(directory, f"input.{extension}")).write_bytes(contents)
        return _time_call(lambda: list(read_records([path], None, None)))


def measure_readers(corpora_directory: str, batch_size: int) -> dict[str, float]:
    """Return the characters read per CPU-second for each file extension."""
    texts = load_texts(Path(corpora_directory), "training_news", batch_size)
    warm_up_files = _encode_in_all_formats(texts[:1])
    speeds = {}
    for extension, contents in _encode_in_all_formats(texts).items():
        _time_reading(extension, warm_up_files[extension])
        seconds, records = _time_reading(extension, contents)
        speeds[extension] = sum(len(record.text) for record in records) / seconds
    return speeds


def measure_rejections() -> dict[str, float | None]:
    """Return the CPU seconds until each unreadable input is rejected, or None if it is accepted."""
    oversized = b" " * (MAX_BYTES + 1)
    inputs = {
        "a PDF of 500 scanned pages": ("pdf", make_pdf([None] * 500)),
        "a gzipped text over the size limit": ("txt.gz", gzip.compress(oversized, 1)),
        "a DOCX over the size limit": ("docx", zip_members({"word/document.xml": oversized})),
    }
    rejection_times = {}
    for label, (extension, contents) in inputs.items():
        seconds, (record,) = _time_reading(extension, contents)
        rejection_times[label] = seconds if isinstance(record, RecordError) else None
    return rejection_times


def measure_anonymizer(corpora_directory: str, batch_size: int) -> dict[str, float]:
    """Return the speed of each way to anonymize, relative to that of `scope="names"` alone. All types are hidden."""
    batches = map(list, batched(load_texts(Path(corpora_directory), "training_news"), batch_size, strict=False))
    nlp = load_cached_pipeline(PipelineOptions("names"))
    anonymize(nlp(_WARM_UP_TEXT), "fake")
    speeds = {}
    for style, shares_key, entities in [
        ("placeholder", False, ["PERSON"]),
        ("placeholder", False, None),
        ("initials", False, None),
        ("fake", False, None),
        ("fake", True, None),
    ]:
        pipeline_seconds = anonymizer_seconds = deanonymizer_seconds = 0.0
        measures_deanonymizer = style == "fake" and not shares_key
        key = None
        for text in next(batches):
            seconds, doc = _time_call(partial(nlp, text))
            pipeline_seconds += seconds
            seconds, result = _time_call(partial(anonymize, doc, style, key=key, entities=entities))
            anonymizer_seconds += seconds
            key = result.key if shares_key else None
            if measures_deanonymizer:  # the prefix makes the text differ from the one in the key's edit log
                seconds, _ = _time_call(partial(deanonymize, f"Итак. {result.text}", result.key))
                deanonymizer_seconds += seconds
        label = f"`{style}`, one key for all texts" if shares_key else f"`{style}`"
        label += ', `entities=["PERSON"]`' if entities else ""
        speeds[label] = pipeline_seconds / (pipeline_seconds + anonymizer_seconds)
        if measures_deanonymizer:
            speeds["`deanonymize` of edited texts, which needs no pipeline"] = pipeline_seconds / deanonymizer_seconds
    for extension, description in (("jsonl", "JSON Lines"), ("docx", "all texts in one DOCX")):
        run_seconds = _time_command(["run", "--scope", "names", "-f", "jsonl"], extension, batches)
        anonymize_seconds = _time_command(["anonymize", "--style", "fake"], extension, batches)
        speeds[f"`personcoref anonymize --style fake`, {description}"] = run_seconds / anonymize_seconds
    return speeds


def measure_anonymizer_scaling(template: str, length: int) -> float:
    """Return the CPU seconds of `scope="names"` and `anonymize` on `length` characters of the repeated `template`."""
    nlp, random = load_cached_pipeline(PipelineOptions("names")), Random(0)
    anonymize(nlp(_WARM_UP_TEXT))
    text = re.sub("#", lambda _: random.choice(string.digits), template * (length // len(template)))
    seconds, _ = _time_call(lambda: anonymize(nlp(text)))
    return seconds


def _time_command(arguments: list[str], extension: str, batches: Iterator[list[str]]) -> float:
    """Return the CPU seconds per character of a `personcoref` command on a file with the next batch of texts."""
    texts = next(batches)
    with tempfile.TemporaryDirectory() as directory:
        (input_path := Path(directory, f"input.{extension}")).write_bytes(_encode_in_all_formats(texts)[extension])
        arguments = [*arguments, str(input_path), "-o", str(Path(directory, "output"))]
        seconds, _ = _time_call(partial(app, arguments, standalone_mode=False))
    return seconds / sum(map(len, texts))


def _get_speeds(runner: MeasurementRunner, function: Callable[..., dict[str, float]]) -> dict[str, float]:
    arguments = {"corpora_directory": str(runner.corpora_directory), "batch_size": BATCH_SIZE}
    return runner.get_result(Measurement(function, arguments, is_timed=True))


def build_reader_table(runner: MeasurementRunner) -> str:
    speeds = _get_speeds(runner, measure_readers)
    return format_table(
        [f"`.{extension}`" for extension in speeds], [[f"{speed / 1e6:.1f}" for speed in speeds.values()]]
    )


def build_rejection_table(runner: MeasurementRunner) -> str:
    rejection_times = runner.get_result(Measurement(measure_rejections, {}, is_timed=True))
    return format_table(
        ["rejected input", "CPU-seconds"],
        [
            [label, "not rejected" if seconds is None else f"{seconds:.2f}"]
            for label, seconds in rejection_times.items()
        ],
    )


def build_anonymizer_table(runner: MeasurementRunner) -> str:
    return format_table(
        [f"{BATCH_SIZE} unseen news texts", 'speed, pipeline included, relative to `scope="names"` alone'],
        [[label, format_score(speed, 2)] for label, speed in _get_speeds(runner, measure_anonymizer).items()],
    )


def build_anonymizer_scaling_table(runner: MeasurementRunner) -> str:
    rows = []
    for label, template in _SCALING_TEMPLATES.items():
        small_seconds, large_seconds = (
            runner.get_result(
                Measurement(measure_anonymizer_scaling, {"template": template, "length": length}, is_timed=True)
            )
            for length in (SCALING_LENGTH // 10, SCALING_LENGTH)
        )
        rows.append([label, f"{large_seconds:.1f}", f"{large_seconds / small_seconds:.1f}"])
    header = [f"{SCALING_LENGTH:,} characters, pipeline included", "CPU-seconds", "× the time of a tenth of the size"]
    return format_table(header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    with open_uncached_runner(parser.parse_args().corpora) as runner:
        print("Millions of characters read per CPU-second:\n")
        for build_table in (
            build_reader_table,
            build_rejection_table,
            build_anonymizer_table,
            build_anonymizer_scaling_table,
        ):
            print(build_table(runner), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
