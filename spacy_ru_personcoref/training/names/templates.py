"""Fills the templates in assets/ with random names and terms. assets/README.md describes their syntax."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

from ...corpora.files import read_text
from ...corpora.gold_document import GoldDocument, GoldName
from ...errors import PersonCorefError
from ...pipeline.gold import PERSON
from ...types import FEMALE, MALE
from ..alternations import sample_alternatives
from .augmentation import respell_name
from .synthetic_names import NameGenerator, SyntheticPerson
from .synthetic_terms import generate_acronym, inflect_term

_SENTENCES_PER_TEMPLATE = 48
_DOCUMENTS_PER_TEMPLATE = 80
_LINE_PROBABILITIES = (0.15, 0.3, 0.5, 0.9)  # that a document keeps a line of its template; one is sampled for each
_SENTENCE_RESPELLING_PROBABILITY, _DOCUMENT_RESPELLING_PROBABILITY = 0.14, 0.04
_CELL_WIDTHS = range(3, 9)  # letters
_COMMENT = re.compile(r"#(?: |$)")  # a template may start with a hashtag
_DOCUMENT_HEADING = re.compile(r"^== .*\n", re.MULTILINE)
_GENDER_ENDINGS = re.compile(r"\{(?P<male>[А-яё]*)/(?P<female>[А-яё]*)}")
_SLOT = re.compile(r"\{(?P<source>[a-z_]+)(?P<case>\d)?(?::(?P<style>[a-z]+))?(?P<key>#\w)?}")
_NAME_SOURCES = ("m", "f", "s", "x")
_LETTER_CASES: dict[str | None, Callable[[str], str]] = {None: str, "upper": str.upper, "lower": str.lower}
_MARKUP = re.compile(r"([][<>])")
_LITERALS = str.maketrans("¶→⟦⟧‹›¦", "\n\t[]<>|")


class TemplateFiller:
    """Generates labeled texts from template files."""

    def __init__(self, word_lists_path: Path, surnames: list[str]) -> None:
        self._random = Random(0)
        self._generator = NameGenerator(surnames, self._random)
        self._word_lists_path = word_lists_path
        self.word_lists: dict[str, list[str]] = {}
        for line in read_template_lines(word_lists_path):
            name, _, entries = line.partition(": ")
            self.word_lists.setdefault(name, []).extend(entries.split(", "))
        # The values of the slots with a key, in the current text.
        self._persons: dict[str, SyntheticPerson] = {}
        self._terms: dict[str, str] = {}

    def generate_sentences(self, path: Path) -> Iterator[GoldDocument]:
        """Yield short texts from the file at `path`, which has one template on each line."""
        for index, template in enumerate(read_template_lines(path) * _SENTENCES_PER_TEMPLATE):
            yield self._generate_text(f"sentence_{index}", [template], _SENTENCE_RESPELLING_PROBABILITY)

    def generate_documents(self, path: Path) -> Iterator[GoldDocument]:
        """Yield documents from the file at `path`. Each has a random subset of the lines under one heading."""
        _, *templates = map(_split_lines, _DOCUMENT_HEADING.split(read_text(path)))
        for index, lines in enumerate(templates * _DOCUMENTS_PER_TEMPLATE):
            line_probability = self._random.choice(_LINE_PROBABILITIES)
            kept_lines = [line for line in lines if self._random.random() < line_probability] or lines
            yield self._generate_text(f"document_{index}", kept_lines, _DOCUMENT_RESPELLING_PROBABILITY)

    def generate_plain_text(self, template: str) -> str:
        """Return one filled `template`, without the brackets around its names."""
        return self._generate_text("", [template], respelling_probability=0).text

    def _generate_text(self, name: str, templates: list[str], respelling_probability: float) -> GoldDocument:
        self._persons, self._terms = {}, {}
        lines = [self._fill_line(template, respelling_probability) for template in templates]
        # An initial's period also ends the sentence.
        markup = self._random.choice(("\n", "\n", "\n\n")).join(lines).replace(".].", ".]")
        return _parse_markup(name, markup)

    def _fill_line(self, template: str, respelling_probability: float) -> str:
        random = self._random
        line_gender = random.choice((MALE, FEMALE))

        def fill_slot(slot: re.Match[str]) -> str:
            source, case = slot["source"], int(slot["case"] or 0)
            if source not in _NAME_SOURCES:
                term = inflect_term(self._sample_term(source, slot["key"], line_gender), case)
                return _split_words(term, random) if slot["style"] == "split" else _LETTER_CASES[slot["style"]](term)
            gender = {"m": MALE, "f": FEMALE, "s": line_gender}.get(source) or random.choice((MALE, FEMALE))
            person = self._generator.generate_person(gender)
            if slot["key"]:
                person = self._persons.setdefault(source + slot["key"], person)
            name = self._generator.format_name(person, case, slot["style"] or "any")
            return f"[{respell_name(name, random) if random.random() < respelling_probability else name}]"

        return " ".join(_SLOT.sub(fill_slot, self._sample_alternatives(template, line_gender)).split())

    def _sample_alternatives(self, template: str, gender: str) -> str:
        """Return `template` with a random alternative for each "(one|other)", and the endings of `gender`."""
        return _GENDER_ENDINGS.sub(lambda match: match[gender], sample_alternatives(template, self._random))

    def _sample_term(self, source: str, key: str | None, gender: str) -> str:
        if source == "acronym":
            term = generate_acronym(self._random)
        elif source in self.word_lists:
            term = self._sample_alternatives(self._random.choice(self.word_lists[source]), gender)
        else:
            raise PersonCorefError(f"A template has the slot {source!r}. Add that list to {self._word_lists_path}.")
        return self._terms.setdefault(source + key, term) if key else term


def _split_words(term: str, random: Random) -> str:
    """Return `term` with spaces inside its long words, as in a narrow table cell that was converted from PDF."""
    width = random.choice(_CELL_WIDTHS)
    return " ".join(word[start : start + width] for word in term.split() for start in range(0, len(word), width))


def read_template_lines(path: Path) -> list[str]:
    """Return the lines of the file at `path`, without empty ones and comments."""
    return _split_lines(read_text(path))


def _split_lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line and not _COMMENT.match(line)]


def _parse_markup(name: str, markup: str) -> GoldDocument:
    """Return the text without brackets. Of nested brackets, the outermost give the entity and its label."""
    text, entities, open_offsets = "", [], []
    for segment in _MARKUP.split(markup):
        if segment in ("[", "<"):
            open_offsets.append(len(text))
        elif segment in ("]", ">"):
            start = open_offsets.pop()
            if not open_offsets and start < len(text):
                entities.append(GoldName(start, len(text), PERSON if segment == "]" else "MISC"))
        else:
            text += segment
    return GoldDocument(name, text.translate(_LITERALS), entities)
