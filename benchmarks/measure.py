"""Times one pipeline configuration in the current process.

Libraries are imported inside the functions, so that the start-up time includes their import.
"""

import json
import os
import re
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from itertools import batched
from math import ceil
from pathlib import Path
from typing import Any

_WARM_UP_TEXT = "Министр Анна Белова открыла школу. По словам Беловой, она довольна."
_MAX_TEXT_LENGTH = 20_000_000
_TEXTS_PER_MEMORY_ZONE = 1000

_TextProcessor = Callable[[list[str]], object]


def time_pipeline(job: dict[str, Any], texts_path: str, checkpoint_count: int = 1) -> dict[str, Any]:
    """Load a pipeline, run it over the texts of a JSON Lines file, and return its times and memory use.

    job: `engine` ("spacy", "natasha" or "spark"), and for spaCy the arguments of `_load_spacy`.
    checkpoint_count: The texts are split into this many equal parts, and peak memory is read after each.
    RETURNS: `startup_seconds`, up to the end of a first sentence; `cpu_seconds` for the texts alone; `wall_seconds`
        for both; and the list `peak_megabytes`.
    """
    lines = Path(texts_path).read_text(encoding="utf-8").split("\n")
    texts = [json.loads(line)["text"] for line in lines if line]
    options = dict(job)
    load = {"spacy": _load_spacy, "natasha": _load_natasha, "spark": _load_spark}[options.pop("engine", "spacy")]

    start_time = time.perf_counter()
    process_texts = load(**options)
    process_texts([_WARM_UP_TEXT])
    startup_seconds, start_cpu_time = time.perf_counter() - start_time, time.process_time()
    peak_megabytes = []
    for part in batched(texts, ceil(len(texts) / checkpoint_count), strict=False):
        process_texts(list(part))
        peak_megabytes.append(_read_peak_megabytes())
    return {
        "startup_seconds": startup_seconds,
        "cpu_seconds": time.process_time() - start_cpu_time,
        "wall_seconds": time.perf_counter() - start_time,
        "peak_megabytes": peak_megabytes,
    }


def _load_spacy(
    config: dict[str, str] | None = None,
    interface: str = "call",
    output: str = "chains",
    has_own_tokenizer: bool = False,
) -> _TextProcessor:
    """Return a function that runs a blank Russian pipeline over a list of texts.

    config: The settings of `person_coref`. If None, only the tokenizer runs.
    interface: "call", "pipe" or "memory_zone".
    output: The result that is read from each Doc: "chains", "resolved_text", "quotes", "relations" or "html".
    has_own_tokenizer: Use this package's tokenizer instead of spaCy's.
    """
    import spacy

    from spacy_ru_personcoref import render

    tokenizer = "person_coref.tokenizer.v1" if has_own_tokenizer else "spacy.Tokenizer.v1"
    nlp = spacy.blank("ru", config={"nlp": {"tokenizer": {"@tokenizers": tokenizer}}})
    nlp.max_length = _MAX_TEXT_LENGTH
    if config is None:
        return lambda texts: deque(map(nlp, texts), maxlen=0)
    nlp.add_pipe("person_coref", config=config)

    def pipe_in_memory_zones(texts: list[str]) -> Iterator[spacy.tokens.Doc]:
        for batch in spacy.util.minibatch(texts, _TEXTS_PER_MEMORY_ZONE):
            with nlp.memory_zone():
                yield from nlp.pipe(batch)

    read_output = {
        "chains": lambda doc: list(doc._.coref_chains),
        "resolved_text": lambda doc: doc._.resolved_text,
        "quotes": lambda doc: [(quote.text, quote.speaker) for quote in doc._.person_quotes],
        "relations": lambda doc: [(relation.value, relation.subject) for relation in doc._.person_relations],
        "html": render,
    }[output]
    interfaces = {"call": lambda texts: map(nlp, texts), "pipe": nlp.pipe, "memory_zone": pipe_in_memory_zones}
    make_docs = interfaces[interface]
    return lambda texts: deque(map(read_output, make_docs(texts)), maxlen=0)


def _load_natasha() -> _TextProcessor:
    from spacy_ru_personcoref.training.natasha_models import Natasha

    natasha = Natasha()
    return lambda texts: deque(map(natasha, texts), maxlen=0)


def _load_spark() -> _TextProcessor:
    from pyspark.sql import SparkSession

    from spacy_ru_personcoref.spark import add_chains

    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    spark = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false").getOrCreate()

    def count_chains(texts: list[str]) -> object:
        frame = add_chains(spark.createDataFrame([(text,) for text in texts], "text string"))
        return frame.selectExpr("sum(size(coref_chains))").collect()

    return count_chains


def _read_peak_megabytes() -> float:
    """Return the peak resident set size from Linux's /proc. `getrusage` would include the parent process's peak."""
    (kilobytes,) = re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())
    return int(kilobytes) / 1024
