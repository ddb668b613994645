"""Generate passages in the business style from assets/case_grammar.txt, whose header gives the format."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from random import Random

from ...corpora.files import read_text
from ...errors import PersonCorefError
from ...text.lexemes import CASES
from ...text.morph_analyzer import get_morph_analyzer
from ...text.tokenizer import tokenize_text
from ...types import FEMALE, MALE
from .passages import Passage, Word, build_passage, make_name

_LABEL = "PERSONLABEL"
_ELEMENT = re.compile(
    r"<(?P<symbol>\w+)(?::(?P<grammemes>[\w,]+))?(?P<optional>\?)?>"
    r"|(?P<inflected>~)?(?P<word>\w++)(?:/(?P<female_word>\w+))?|@"
)


class Grammar:
    """A context-free grammar whose words are inflected by pymorphy3."""

    def __init__(self, path: Path, random: Random) -> None:
        self._random = random
        self._alternatives: dict[str, list[str]] = defaultdict(list)
        for line in read_text(path).splitlines():
            if line and not line.startswith("#"):
                symbol, _, alternatives = line.partition(": ")
                self._alternatives[symbol] += alternatives.split(" | ")

    def generate_text(self) -> tuple[str, list[Word]]:
        """Return a random expansion of the symbol `text`, and the masked name for each label in it."""
        names: list[Word] = []
        text = self._expand("text", frozenset(), self._random.choice((MALE, FEMALE)), names)
        text = re.sub(r"\^+(.)", lambda match: match[1].upper(), text).replace(r"\n", "\n").replace("¦", "|")
        return re.sub(r",(?: *,)*(?= *[.,;:!?)\n]|$)", "", text), names

    def generate_passage(self) -> Passage:
        """Return the words of a random text."""
        text, names = self.generate_text()
        tokens = tokenize_text(text)
        spans = [range(index, index + 1) for index, form in enumerate(tokens.forms) if form == _LABEL]
        return build_passage(tokens, zip(spans, names, strict=True))

    def _expand(self, symbol: str, grammemes: frozenset[str], gender: str, names: list[Word]) -> str:
        def expand_element(match: re.Match[str]) -> str:
            if match["symbol"]:
                symbol_grammemes = frozenset(match["grammemes"].split(",") if match["grammemes"] else ())
                if match["optional"] and self._random.random() < 0.5:
                    return ""
                new_gender = self._random.choice((MALE, FEMALE)) if "other" in symbol_grammemes else gender
                return self._expand(match["symbol"], symbol_grammemes - {"other"} or grammemes, new_gender, names)
            if match["word"]:
                word = match["female_word"] if gender == FEMALE and match["female_word"] else match["word"]
                return _inflect_word(word, grammemes, gender) if match["inflected"] else word
            names.append(make_name(gender, [CASES.index(case) for case in grammemes]))
            return _LABEL

        if symbol not in self._alternatives:
            raise PersonCorefError(f"The grammar uses the symbol <{symbol}>, but does not define it. Add its line.")
        return _ELEMENT.sub(expand_element, self._random.choice(self._alternatives[symbol]))


@cache
def _inflect_word(word: str, grammemes: frozenset[str], gender: str) -> str:
    """Return an infinitive or a nominative `word` with `grammemes`. A verb in the past agrees with `gender`."""
    if grammemes == {"past"}:
        grammemes |= {"femn" if gender == FEMALE else "masc"}
    preferred = {"excl"} if "impr" in grammemes else {"anim"} if "accs" in grammemes else set()
    parses = (parse for parse in get_morph_analyzer().parse(word) if "INFN" in parse.tag or "nomn" in parse.tag)
    forms = (parse.inflect(required) for parse in parses for required in (grammemes | preferred, grammemes))
    return next((form.word for form in forms if form), word)
