"""Training passages for the case model: sentences whose names are masked, with the gender and case of each nominal."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import groupby
from pathlib import Path
from random import Random
from typing import NamedTuple

from ...anonymization.case_model import (
    GENDER_ROWS,
    LINE_END,
    MASK_WORDS,
    Mask,
    iter_context_words,
    normalize_context_word,
)
from ...caching import large_lru_cache
from ...corpora.conllu import ConlluWord, read_conllu
from ...corpora.files import find_files
from ...corpora.taiga import GENDERS, PERSON_NAME_TYPES
from ...data import load_bundled_model
from ...morphology.name_formatting import format_full_name
from ...names.detection.classifier import TOKEN_CLASSIFIER_MODEL
from ...names.detection.detector import detect_name_tokens
from ...names.recognizer import find_names
from ...text.analysis import analyze_text
from ...text.lexemes import CASES, SHORT_CASES, Probability, Tag, get_lexeme, get_tag_cases
from ...text.normalization import normalize_word
from ...text.tokens import Tokens
from ...types import MentionRecord

_NEUTER_ROW, _PLURAL_ROW = 2, 3
CLASS_COUNT = 4 * len(CASES)  # masculine, feminine, neuter and plural, by case
_UNMASKED_NAME_RATE = 0.07  # an answer also has names that were never hidden
_NAMELESS_SENTENCE_RATE = 0.2  # of the treebank's sentences that have no name, but a noun or pronoun for a person
_LEFT_CONTEXT, _RIGHT_CONTEXT = 22, 8  # words around a name
_SENTENCE_BOUNDARY = re.compile(r"(?<=[а-я»)]{3}[.!?]) (?=[А-Я«—])")
_CAPITALIZED_WORD = re.compile(r"[А-ЯЁ][а-яё]+")
_AMBIGUOUS_PRONOUNS = ("его", "ее", "их", "это", "что", "то", "все")


class Nominal(IntEnum):
    """The type of a word whose case is predicted. Only names matter at run time; the others are an auxiliary task."""

    NAME = 0
    PRONOUN = 1
    ANIMATE = 2
    INANIMATE = 3


class Word(NamedTuple):
    """An input word of the model.

    classes: A bit mask of the pairs of gender and case that the word may have; 0 if it is no nominal.
    """

    text: str
    classes: int = 0
    nominal: Nominal = Nominal.NAME


type Passage = list[Word]  # starts with LINE_END


def make_class_mask(rows: Iterable[int], cases: Iterable[int]) -> int:
    """Return the bit mask of all pairs of gender `rows` and `cases`."""
    case_set = set(cases)
    return sum(1 << row * len(CASES) + case for row in rows for case in case_set)


def make_name(gender: str | None, cases: Iterable[int]) -> Word:
    """Return the masked name of a person of `gender`, which is in one of `cases`."""
    return Word(MASK_WORDS[gender], make_class_mask(GENDER_ROWS[gender], cases))


@large_lru_cache
def label_word(text: str, case: int | None = None) -> Word:
    """Return the input word `text` with the classes that the dictionary allows, limited to `case` if it is known."""
    lexeme = get_lexeme(text.lower()) if text.isalpha() else get_lexeme("")
    probability = lexeme.morph.get_probability("NOUN") + lexeme.morph.get_probability("NPRO")
    if case is None and (probability < Probability.VERY_HIGH or text.lower() in _AMBIGUOUS_PRONOUNS):
        return Word(text)
    tags = [tag for tag in lexeme.morph.tags if not tag.isdisjoint(("NOUN", "NPRO"))]
    classes = 0
    for tag in tags:
        classes |= make_class_mask(_get_rows(tag), (other for other in get_tag_cases([tag]) if case in (None, other)))
    if not classes or not lexeme.in_vocabulary or text.lower() in _AMBIGUOUS_PRONOUNS:
        return Word(text)
    nominal = Nominal.PRONOUN if "NPRO" in tags[0] else Nominal.ANIMATE if "anim" in tags[0] else Nominal.INANIMATE
    return Word(text, classes, nominal)


def _get_rows(tag: Tag) -> list[int]:
    rows = {"plur": _PLURAL_ROW, "masc": 0, "femn": 1, "neut": _NEUTER_ROW}
    return next(([row] for grammeme, row in rows.items() if grammeme in tag), GENDER_ROWS[None])


def build_passage(tokens: Tokens, names: Iterable[tuple[range, Word]]) -> Passage:
    """Return the words of `tokens`, with each token range in `names` replaced by its masked name."""
    names_by_start = {span.start: (Mask(span.stop, (name.text,)), name) for span, name in names}
    masks = {start: mask for start, (mask, _) in names_by_start.items()}
    words = iter_context_words(tokens, masks)
    return [names_by_start[index][1] if index in masks else label_word(text) for index, text in words][:-1]


def extract_passages(text: str, random: Random) -> Iterator[Passage]:
    """Yield the passages around the names of an unlabeled text. A name's ending shows its possible cases."""
    paragraphs = (" ".join(filter(_may_have_name, _SENTENCE_BOUNDARY.split(line))) for line in text.splitlines())
    tokens = analyze_text("\n".join(filter(None, paragraphs)))
    predictions = detect_name_tokens(tokens, load_bundled_model(TOKEN_CLASSIFIER_MODEL))
    names = [
        (_get_name_range(tokens, mention), make_name(mention.name.gender, _find_equivalent_cases(mention)))
        for mention in find_names(tokens, predictions).get_names()
        if mention.case is not None and random.random() > _UNMASKED_NAME_RATE
    ]
    return _crop_to_names(build_passage(tokens, names))


def _may_have_name(sentence: str) -> bool:
    """A cheap test that spares the detector most of the news."""
    words = map(normalize_word, _CAPITALIZED_WORD.findall(sentence))
    return any(not get_lexeme(word).tag.isdisjoint(("Name", "Surn")) for word in words)


def _get_name_range(tokens: Tokens, mention: MentionRecord) -> range:
    """Return the tokens that a label replaces: a period that ends both an initial and the sentence stays."""
    span = tokens.get_token_range(mention.start_char, mention.end_char)
    ends_sentence = tokens.forms[span[-1]] == "." and (span.stop == len(tokens) or tokens.is_sent_start[span.stop])
    return span[:-1] if ends_sentence else span


def _find_equivalent_cases(mention: MentionRecord) -> list[int]:
    forms = [format_full_name(mention.name, case) for case in range(len(CASES))]
    return [case for case, form in enumerate(forms) if form == forms[mention.case or 0]]


def _crop_to_names(passage: Passage) -> Iterator[Passage]:
    """Yield the parts of `passage` around the names that show a case. The other words would only slow training."""
    is_kept = [False] * len(passage)
    for index, word in enumerate(passage):
        if word.nominal is Nominal.NAME and 0 < word.classes.bit_count() < len(CASES):
            for neighbor in range(index - 1, max(0, index - _LEFT_CONTEXT), -1):
                if passage[neighbor].text == LINE_END:
                    break
                is_kept[neighbor] = True
            for neighbor in range(index, min(len(passage), index + _RIGHT_CONTEXT)):
                if passage[neighbor].text == LINE_END:
                    break
                is_kept[neighbor] = True
    for keep, indexes in groupby(range(len(passage)), is_kept.__getitem__):
        if keep:
            first, *rest = indexes
            # A word at the cut has lost the word that governs it.
            first_word = passage[first] if passage[first - 1].text == LINE_END else Word(passage[first].text)
            yield [Word(LINE_END), first_word, *(passage[index] for index in rest)]


def read_treebank_passages(directory: Path, pattern: str, random: Random) -> Iterator[Passage]:
    """Yield the sentences about people from the files of Taiga that match the glob `pattern`, with gold cases."""
    for path in find_files(directory, pattern, "Taiga"):
        for sentence in read_conllu(path):
            if any(map(_is_name_word, sentence)):
                yield from _crop_to_names([Word(LINE_END), *_label_sentence(sentence)])
            elif random.random() < _NAMELESS_SENTENCE_RATE and any(map(_is_person_word, sentence)):
                yield [Word(LINE_END), *_label_sentence(sentence)]


def _is_name_word(word: ConlluWord) -> bool:
    return word.features.get("NameType") in PERSON_NAME_TYPES and word.features.get("Number") != "Plur"


def _is_person_word(word: ConlluWord) -> bool:
    return word.features.get("Animacy") == "Anim" or word.features.get("PronType") == "Prs"


def _get_gold_case(word: ConlluWord) -> int | None:
    case = word.features.get("Case", "").lower().replace("voc", "nom")
    return SHORT_CASES.index(case) if case in SHORT_CASES else None


def _label_sentence(sentence: list[ConlluWord]) -> Iterator[Word]:
    for is_name, words in groupby(sentence, _is_name_word):
        if not is_name:
            yield from (label_word(normalize_context_word(word.form), _get_gold_case(word)) for word in words)
            continue
        inflected_words = [word for word in words if _get_gold_case(word) is not None]
        # Adjacent words in different cases are two names: «дал Маше Петя».
        for case, (first_word, *_) in groupby(inflected_words, _get_gold_case):
            yield make_name(GENDERS.get(first_word.features.get("Gender", "")), [case or 0])
        if not inflected_words:
            yield Word(MASK_WORDS[None])
