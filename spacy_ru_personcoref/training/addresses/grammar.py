"""Generates labeled texts from assets/address_grammar.txt, whose header comment describes its syntax."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from random import Random

from ...corpora.files import read_text
from ...text.lexemes import get_lexeme
from ...text.normalization import normalize_word
from ..alternations import sample_alternatives

GRAMMAR_FILE_NAME = "address_grammar.txt"

_RULE_HEADER = re.compile(r"== (?P<symbol>\w+)")
_PRODUCTION = re.compile(r"(?:(?P<weight>\d+)× )?(?P<template>.*)")
_SYMBOL = re.compile(r"\{(?P<symbol>\w+)}")
_REPEATED_SPACES = re.compile(" {2,}")
_CONTROL_CHARACTERS = str.maketrans("¶→", "\n\t")
_WORD = re.compile(r"[А-ЯЁа-яё][а-яё]{3,}(?:-[А-ЯЁа-яё]+)*")
_SENTENCE = re.compile(r"(?<=[.!?] )[А-Я][^.!?\n(){}|]{15,90}[.!?](?= [А-Я])")
# The symbols that are extended with the corpus's words, and the grammemes of those words.
_CORPUS_SYMBOLS = {
    "corpus_toponym": {"Geox", "nomn"},
    "corpus_surname": {"Surn", "nomn"},
    "corpus_surname_genitive": {"Surn", "gent"},
    "corpus_feminine": {"ADJF", "femn", "nomn"},
    "corpus_masculine": {"ADJF", "masc", "nomn"},
}


class Grammar:
    """A weighted context-free grammar."""

    def __init__(self, path: Path, extra_productions: Mapping[str, Sequence[str]]) -> None:
        """extra_productions: Literal texts to add to the productions of a symbol."""
        self._productions: dict[str, list[str]] = defaultdict(list)
        symbol = ""
        for line in read_text(path).splitlines():
            if header := _RULE_HEADER.fullmatch(line):
                symbol = header["symbol"]
            elif line and not line.startswith("#") and (production := _PRODUCTION.fullmatch(line)):
                self._productions[symbol] += [production["template"]] * int(production["weight"] or 1)
        for symbol, texts in extra_productions.items():
            self._productions[symbol] += texts

    def generate_text(self, symbol: str, random: Random) -> str:
        """Return a random expansion of `symbol`."""
        return _REPEATED_SPACES.sub(" ", self._expand_symbol(symbol, random)).translate(_CONTROL_CHARACTERS).strip()

    def _expand_symbol(self, symbol: str, random: Random) -> str:
        template = sample_alternatives(random.choice(self._productions[symbol]), random)
        return _SYMBOL.sub(lambda match: self._expand_symbol(match["symbol"], random), template)


def collect_corpus_words(texts: Iterable[str]) -> dict[str, list[str]]:
    """Return the capitalized toponyms, surnames and adjectives of `texts`, by their symbol in the grammar."""
    words = defaultdict(list)
    for word in sorted({word for text in texts for word in _WORD.findall(text)}):
        if word[0].isupper() or word.endswith(("ая", "ый", "ий")):
            tag = get_lexeme(normalize_word(word)).tag
            for symbol, grammemes in _CORPUS_SYMBOLS.items():
                if grammemes <= tag and tag.isdisjoint(("Apro", "Qual")):
                    words[symbol].append(word[0].upper() + word[1:])
    return words


def collect_corpus_sentences(texts: Iterable[str], random: Random) -> dict[str, list[str]]:
    """Return the short sentences of `texts`, and their halves around a random space, by their symbol in the grammar."""
    productions = defaultdict(list)
    for sentence in (sentence for text in texts for sentence in _SENTENCE.findall(text)):
        productions["corpus_sentence"].append(sentence)
        words = sentence.split()
        index = random.randrange(len(words))
        if index and words[index].islower():  # a proper name would look like a part of the address
            productions["corpus_sentence_start"].append(" ".join(words[:index]))
            productions["corpus_sentence_end"].append(" ".join(words[index:]))
    return productions
