"""Data augmentation for the name classifier: other names, letter cases and typos, so that it relies on context."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from random import Random
from typing import NamedTuple

from ...corpora.gold_document import GoldName
from ...data import load_word_set
from ...morphology.declension import decline_name_part
from ...morphology.surnames import get_masculine_family_key
from ...names.parsing.parser import parse_names_in_spans
from ...pipeline.gold import PERSON
from ...text.analysis import analyze_text
from ...text.edits import Edit, apply_edits, remove_overlaps
from ...text.lexemes import ACC, NOM, get_lexeme, get_tag_cases
from ...text.normalization import is_cyrillic, normalize_word
from ...text.transliteration import transliterate_to_latin
from ...types import FEMALE, FIRST, MALE, MentionRecord
from .synthetic_names import NameGenerator

_MIN_SURNAME_LENGTH = 3
_MIN_DOCUMENT_LENGTH = 400  # characters; a shorter text is not split into sentences
_SHORT_TEXT_RESPELLING_PROBABILITY = 0.3
_NAME_REPLACEMENT_PROBABILITY = 0.6  # for the sentences of a document
_TOWN_REPLACEMENT_PROBABILITY = 0.3
# These two are halved for a sentence without a person name.
_SENTENCE_PROBABILITY = 0.36
_RESPELLED_SENTENCE_PROBABILITY = 0.1
_SENTENCE_TYPO_PROBABILITY = 0.25
_WORD_TYPO_PROBABILITY = 0.2
_WORD_CAPITALIZATION_PROBABILITY = 0.18
_MAX_UPPERCASE_LENGTH = 160  # characters; in upper case every word is a candidate, and long texts are rarely so
_SENTENCE = re.compile(r"\S.*?(?:(?<=[а-я»]{3})[.!?](?= [А-ЯЁ«])|$)", re.MULTILINE)
_CYRILLIC_WORD = re.compile("[А-яЁё]+")


class LabeledText(NamedTuple):
    text: str
    entities: list[GoldName]

    @property
    def has_person(self) -> bool:
        return any(entity.label == PERSON for entity in self.entities)


class LabeledEdit(NamedTuple):
    """A replacement of the characters from `start` to `end`. If it has a `label`, `text` is a new entity."""

    start: int
    end: int
    text: str
    label: str | None = None


def apply_labeled_edits(source: LabeledText, edits: Iterable[LabeledEdit]) -> LabeledText:
    """Return `source` with `edits` applied and its entities moved. An edit that overlaps an earlier one is skipped."""
    edits = remove_overlaps(sorted(edits, key=lambda edit: (edit.start, edit.end)))
    edit_ends = [edit.end for edit in edits]
    shifts = [0, *accumulate(len(edit.text) - (edit.end - edit.start) for edit in edits)]

    def move_offset(offset: int) -> int:
        return offset + shifts[bisect_right(edit_ends, offset)]

    entities = [
        entity._replace(start=move_offset(entity.start), end=move_offset(entity.end)) for entity in source.entities
    ]
    entities += [
        GoldName(edit.start + shift, edit.start + shift + len(edit.text), edit.label)
        for edit, shift in zip(edits, shifts, strict=False)
        if edit.label
    ]
    text = apply_edits(source.text, [Edit(edit.start, edit.end, edit.text) for edit in edits])
    return LabeledText(text, sorted(entities))


def collect_surnames(corpus: list[LabeledText]) -> list[str]:
    """Return the sorted family keys of the Cyrillic surnames that occur with a first name in `corpus`."""
    surnames = set()
    for source in corpus:
        for mention in _parse_gold_names(source):
            name = mention.name
            if name.firstname and name.lastname and name.lastname.isalpha() and is_cyrillic(name.lastname):
                surnames.add(get_masculine_family_key(normalize_word(name.lastname)))
    return sorted(surname for surname in surnames if len(surname) >= _MIN_SURNAME_LENGTH)


def respell_name(name: str, random: Random) -> str:
    """Return `name` as people type it: in another letter case, with one word recased or misspelled, or in Latin."""
    words = name.split()
    if random.random() < 0.4:
        index = random.randrange(len(words))
        change_word: Callable[[str], str] = random.choice(
            [str.lower, str.lower, str.upper, lambda word: _misspell_word(word, random)]
        )
        words[index] = change_word(words[index])
        return " ".join(words)
    latin = " ".join(map(transliterate_to_latin, words))
    return random.choice([name.upper(), name.upper(), name.lower(), name.lower(), latin, latin.upper()])


def augment_text(source: LabeledText, generator: NameGenerator, random: Random) -> Iterator[LabeledText]:
    """Yield `source`, then a sample of its sentences as separate texts, with other names, typos or letter cases."""
    yield source
    if len(source.text) < _MIN_DOCUMENT_LENGTH:
        if random.random() < _SHORT_TEXT_RESPELLING_PROBABILITY:
            yield _respell_text(source, random)
        return
    if random.random() < _NAME_REPLACEMENT_PROBABILITY:
        source = _replace_names(source, generator, random)
    if random.random() < _TOWN_REPLACEMENT_PROBABILITY:
        source = _replace_towns(source, random)
    for sentence in _split_sentences(source):
        random_value = random.random() * (1 if sentence.has_person else 2)
        if random_value < _SENTENCE_PROBABILITY:
            variant = _add_typos(sentence, random) if random.random() < _SENTENCE_TYPO_PROBABILITY else sentence
            yield _respell_text(variant, random) if random_value < _RESPELLED_SENTENCE_PROBABILITY else variant


def _parse_gold_names(source: LabeledText) -> list[MentionRecord]:
    if not source.has_person:
        return []
    tokens = analyze_text(source.text)
    spans = [tokens.get_token_range(entity.start, entity.end) for entity in source.entities if entity.label == PERSON]
    return parse_names_in_spans(tokens, spans)


def _replace_names(source: LabeledText, generator: NameGenerator, random: Random) -> LabeledText:
    """Replace each person name with a random one of the same gender and grammatical case."""
    gold_offsets = {entity.offsets for entity in source.entities}
    edits = [
        LabeledEdit(
            mention.start_char,
            mention.end_char,
            generator.generate_name(mention.name.gender or random.choice((MALE, FEMALE)), mention.case or NOM),
        )
        for mention in _parse_gold_names(source)
        if (mention.start_char, mention.end_char) in gold_offsets
    ]
    return apply_labeled_edits(source, edits)


def _replace_towns(source: LabeledText, random: Random) -> LabeledText:
    """Replace each masculine toponym with a town whose name is also a person's, in the same grammatical case."""
    edits = []
    for entity in source.entities:
        tags = (
            get_lexeme(normalize_word(source.text[entity.start : entity.end])).morph.tags
            if entity.label == "LOC"
            else ()
        )
        if tags and {"Geox", "masc"} <= tags[0] and (cases := get_tag_cases([tags[0]])):
            town = random.choice(sorted(load_word_set("name_like_towns"))).title()
            form = town if min(cases) in (NOM, ACC) else decline_name_part(town, FIRST, MALE, min(cases))
            edits.append(LabeledEdit(entity.start, entity.end, form))
    return apply_labeled_edits(source, edits)


def _split_sentences(source: LabeledText) -> Iterator[LabeledText]:
    """Yield the sentences of `source`, except those whose boundary falls inside an entity."""
    starts, ends = [entity.start for entity in source.entities], [entity.end for entity in source.entities]
    for match in _SENTENCE.finditer(source.text):
        start, end = match.span()
        entities = source.entities[bisect_right(ends, start) : bisect_left(starts, end)]
        if all(start <= entity.start and entity.end <= end for entity in entities):
            shifted = [entity._replace(start=entity.start - start, end=entity.end - start) for entity in entities]
            yield LabeledText(match.group(), shifted)


def _respell_text(source: LabeledText, random: Random) -> LabeledText:
    """Convert the text to lower case, upper case or Latin script, or capitalize some words, as verse does."""
    (spelling,) = random.choices(["lower", "sentence", "upper", "verse", "latin"], [8, 3, 3, 4, 1])
    if spelling == "verse":
        return _edit_common_words(source, str.capitalize, _WORD_CAPITALIZATION_PROBABILITY, random)
    if spelling == "latin":
        case_conversions: list[Callable[[str], str]] = [str, str.lower, str.lower]
        change_case = random.choice(case_conversions)
        edits = [
            LabeledEdit(*match.span(), transliterate_to_latin(change_case(match.group())))
            for match in _CYRILLIC_WORD.finditer(source.text)
        ]
        return apply_labeled_edits(source, edits)
    if spelling == "upper" and len(source.text) <= _MAX_UPPERCASE_LENGTH:
        text = source.text.upper()
    else:
        text = source.text.capitalize() if spelling == "sentence" else source.text.lower()
    return source._replace(text=text) if len(text) == len(source.text) else source


def _add_typos(source: LabeledText, random: Random) -> LabeledText:
    """Misspell words outside entities, so that being out of vocabulary is not sufficient evidence of a name."""
    return _edit_common_words(source, lambda word: _misspell_word(word, random), _WORD_TYPO_PROBABILITY, random)


def _edit_common_words(
    source: LabeledText, change_word: Callable[[str], str], probability: float, random: Random
) -> LabeledText:
    """Apply `change_word`, with `probability`, to each word outside the entities."""
    edits = [
        LabeledEdit(*match.span(), change_word(match.group()))
        for match in _CYRILLIC_WORD.finditer(source.text)
        if random.random() < probability
        and not any(entity.start < match.end() and match.start() < entity.end for entity in source.entities)
    ]
    return apply_labeled_edits(source, edits)


def _misspell_word(word: str, random: Random) -> str:
    """Return `word` with one letter after the first replaced, dropped or doubled. A short word is unchanged."""
    if len(word) < 4 or not word[1:].islower() or not word.isalpha():
        return word
    index = random.randrange(1, len(word))
    letter = random.choice("аеиоу" if word[index] in "аеиоуыя" else "клмнрстш")
    return word[:index] + random.choice([letter, letter, "", word[index] * 2]) + word[index + 1 :]
