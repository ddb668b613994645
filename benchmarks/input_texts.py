"""The input texts of the speed and memory benchmarks."""

import json
import re
from collections.abc import Callable, Iterable
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

from measurements import Measurement, MeasurementRunner

from spacy_ru_personcoref.corpora.splits import READERS
from spacy_ru_personcoref.text.tokenizer import tokenize_text

_SENTENCE_BOUNDARY = re.compile(r"(?<=[а-я]{3}[.!?])\s+")
_SYLLABLES = [consonant + vowel for consonant in "бвгдзклмнпрст" for vowel in "аоуи"]
_SURNAMES = ["".join(syllables).title() + "нов" for syllables in product(_SYLLABLES, repeat=3)][::7]
_FIRST_NAMES = ["Иван", "Олег", "Пётр", "Игорь", "Андрей", "Сергей", "Юрий"]


class TextFile(NamedTuple):
    path: str  # JSON Lines, with the field `text`
    text_count: int
    word_count: int


class PathologicalInput(NamedTuple):
    """A synthetic text that would expose a step whose running time is superlinear."""

    label: str
    size: int
    generate_text: Callable[[int], str]  # takes a size


PATHOLOGICAL_INPUTS = {
    "distinct_people": PathologicalInput(
        "distinct people, one a line",
        10_000,
        lambda size: "\n".join(f"{_SURNAMES[index]} {_FIRST_NAMES[index % 7]} Ильич" for index in range(size)),
    ),
    "shared_first_name": PathologicalInput(
        "people with one first name",
        10_000,
        lambda size: " ".join(f"Пришёл Иван {surname}. Иван рад." for surname in _SURNAMES[:size]),
    ),
    "repeated_name": PathologicalInput("one name, repeated", 8_000, lambda size: "Иван Петров сказал. " * size),
    "capitalized_words": PathologicalInput("capitalized words", 20_000, lambda size: " ".join(_SURNAMES[:size])),
    "initials": PathologicalInput("initials", 20_000, lambda size: "А. Б. " * (size // 2)),
    "pronouns": PathologicalInput("pronouns", 20_000, lambda size: "Иван " + "он его " * (size // 2)),
    "unpunctuated": PathologicalInput(
        "clauses without punctuation", 2_000, lambda size: "Анна Белова встретила Олега и она сказала ему что " * size
    ),
}


def prepare_texts(runner: MeasurementRunner, name: str, size: int | None = None) -> TextFile:
    """Return a file in the runner's cache with the texts that `load_texts` gives for `name` and `size`."""
    path = str(runner.cache_directory / (f"{name}-{size}.jsonl" if size else f"{name}.jsonl"))
    arguments = {"corpora_directory": str(runner.corpora_directory), "name": name, "size": size, "output_path": path}
    return TextFile(path, **runner.get_result(Measurement(write_texts, arguments)))


def write_texts(corpora_directory: str, name: str, size: int | None, output_path: str) -> dict[str, int]:
    """Write the texts of `load_texts` as JSON Lines, and return their `text_count` and `word_count`."""
    texts = load_texts(Path(corpora_directory), name, size)
    lines = (json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts)
    Path(output_path).write_text("".join(lines), encoding="utf-8")
    word_count = sum(form[0].isalnum() for text in texts for form in tokenize_text(text).forms)
    return {"text_count": len(texts), "word_count": word_count}


def load_texts(corpora_directory: Path, name: str, size: int | None = None) -> list[str]:
    """Return the benchmark input called `name`.

    size: The maximum number of texts. For "joined_news" it is the number of words, and for a key of
        PATHOLOGICAL_INPUTS it is the argument of the generator.
    """

    def read_texts(*split_names: str) -> Iterable[str]:
        return (gold.text for split_name in split_names for gold in READERS[split_name](corpora_directory))

    def split_sentences(texts: Iterable[str]) -> Iterable[str]:
        return (sentence for text in texts for sentence in _SENTENCE_BOUNDARY.split(text))

    news = read_texts("rucoco/dev", "rucoco/test")
    match name:
        case "novel":
            paths = sorted((corpora_directory / "war_and_peace").glob("*.txt"))
            return ["\n".join(path.read_text(encoding="utf-8") for path in paths)]
        case "joined_news":
            return [" ".join("\n".join(news).split(" ")[:size])]
        case _ if name in PATHOLOGICAL_INPUTS:
            return [PATHOLOGICAL_INPUTS[name].generate_text(size)]
    texts_by_name = {
        "news": news,
        "news_sentences": split_sentences(news),
        "training_news": read_texts("rucoco/train"),
        "mixed_sentences": split_sentences(read_texts("news_ng", "rucoco/train", "prose")),
    }
    return list(islice(texts_by_name[name], size))
