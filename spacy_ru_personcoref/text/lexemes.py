"""The lemma and morphology of a word type, computed once and cached. Grammemes follow the OpenCorpora tag set."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from ..caching import large_lru_cache, medium_lru_cache
from ..data import load_word_set
from .morph_analyzer import is_in_dictionary, look_up_word, unpack_analyses

CASES = ("nomn", "gent", "datv", "accs", "ablt", "loct")
SHORT_CASES = ("nom", "gen", "dat", "acc", "ins", "loc")
NOM, GEN, DAT, ACC, INS, LOC = range(6)
GRAMMEMES = (
    *CASES,
    *"NOUN ADJF ADJS COMP VERB INFN PRTF PRTS GRND NUMR ADVB NPRO PRED PREP CONJ PRCL INTJ".split(),
    *"anim inan masc femn neut ms-f sing plur Sgtm Fixd Abbr Name Surn Patr Geox Orgn Trad".split(),
    *"Apro Anum Poss Anph Subx Qual Prnt tran intr perf 1per 2per 3per past impr pssv".split(),
    *"LATN PNCT NUMB ROMN UNKN".split(),
)
PROPER_GRAMMEMES = frozenset(["Name", "Surn", "Patr", "Geox", "Orgn", "Trad"])
MAX_WORD_LENGTH = 48  # a longer word is analyzed by its suffix of this length

_CASE_ALIASES = {"gen2": "gent", "acc2": "accs", "loc2": "loct", "voct": "nomn"}
_GRAMMEME_INDEXES = {grammeme: index for index, grammeme in enumerate(GRAMMEMES)}
_MIN_ANALYSIS_SCORE = 0.02  # rarer analyses are mostly letter names and other marginal dictionary entries
_HYPHENATED = re.compile(r"(?P<prefix>.+-)(?P<head>[а-я]{3,})")

Tag = frozenset[str]  # the grammemes of one morphological analysis


class Probability:
    """The thresholds with which rules compare the dictionary probabilities in `Morphology`."""

    MINIMAL = 0.01
    VERY_LOW = 0.05
    LOW = 0.15
    MODERATE = 0.3
    HALF = 0.5
    HIGH = 0.7
    VERY_HIGH = 0.9
    NEAR_CERTAIN = 0.99


@dataclass(eq=False, slots=True)
class Morphology:
    """A summary of all morphological analyses of a word. Words with the same analyses share one instance."""

    tags: tuple[Tag, ...]  # the most probable first
    quantized_probabilities: bytes  # for each of GRAMMEMES, the square root of its probability, scaled to 255
    noun_cases: frozenset[int]  # the cases of the noun and pronoun analyses
    adjective_cases: frozenset[int]  # the cases of the adjective and participle analyses
    common_probability: float  # the probability that the word is not a proper name

    def get_probability(self, grammeme: str) -> float:
        """Return the total probability of the analyses that have `grammeme`."""
        return (self.quantized_probabilities[_GRAMMEME_INDEXES[grammeme]] / 255) ** 2


class Lexeme(NamedTuple):
    """The context-independent properties of a word type."""

    lemma: str
    tag: Tag  # the most probable analysis
    morph: Morphology
    in_vocabulary: bool  # False if the analyses are predicted from the word's suffix or shape


@large_lru_cache
def get_lexeme(norm: str) -> Lexeme:
    """Return the lexeme of a normalized word. The empty string is analyzed as punctuation.

    An out-of-vocabulary compound gets the morphology of its last component: «35-летний», «экс-министра».
    """
    norm = norm[-MAX_WORD_LENGTH:]
    compound = _HYPHENATED.fullmatch(norm) if "-" in norm else None
    if compound and not is_in_dictionary(norm):
        head = get_lexeme(compound["head"])
        return head._replace(lemma=compound["prefix"] + head.lemma)
    lemma, packed_analyses, in_vocabulary = look_up_word(norm or ".")
    morphology = _build_morphology(packed_analyses)
    return Lexeme(lemma, morphology.tags[0], morphology, in_vocabulary)


@cache
def parse_tag(text: str) -> Tag:
    """Return the grammemes of a pymorphy3 tag string, with secondary cases mapped to the six in `CASES`."""
    return frozenset(_CASE_ALIASES.get(grammeme, grammeme) for grammeme in re.split("[, ]", text))


@medium_lru_cache
def _build_morphology(packed_analyses: str) -> Morphology:
    analyses = unpack_analyses(packed_analyses)
    total_score = sum([score for _, score in analyses]) or 1.0
    probabilities: dict[int, float] = defaultdict(float)
    tags: list[Tag] = []
    common_probability = 0.0
    for tag_text, score in analyses:
        tag, probability = parse_tag(tag_text), score / total_score
        for index in _get_grammeme_indexes(tag):
            probabilities[index] += probability
        if tag.isdisjoint(PROPER_GRAMMEMES):
            common_probability += probability
        if score >= _MIN_ANALYSIS_SCORE or not tags:
            tags.append(tag)
    quantized = bytearray(len(GRAMMEMES))
    for index, probability in probabilities.items():
        quantized[index] = 255 if probability >= 1 else int(255 * probability**0.5)
    interned_tags, noun_cases, adjective_cases = _intern_tags_with_cases(tuple(tags))
    return Morphology(interned_tags, bytes(quantized), noun_cases, adjective_cases, common_probability)


@medium_lru_cache
def _intern_tags_with_cases(tags: tuple[Tag, ...]) -> tuple[tuple[Tag, ...], frozenset[int], frozenset[int]]:
    """Return a shared instance of `tags`, the cases of its nouns and the cases of its adjectives."""
    noun_tags = [tag for tag in tags if "NOUN" in tag or "NPRO" in tag]
    return tags, get_tag_cases(noun_tags), get_tag_cases([tag for tag in tags if is_adjective(tag)])


@cache
def _get_grammeme_indexes(tag: Tag) -> tuple[int, ...]:
    return tuple(_GRAMMEME_INDEXES[grammeme] for grammeme in tag if grammeme in _GRAMMEME_INDEXES)


def get_tag_cases(tags: list[Tag]) -> frozenset[int]:
    """Return the cases that occur in any of `tags`, as indexes in `CASES`."""
    return _get_case_indexes(frozenset(CASES).intersection(frozenset().union(*tags)))


@cache
def _get_case_indexes(case_names: frozenset[str]) -> frozenset[int]:
    return frozenset(case for case, name in enumerate(CASES) if name in case_names)


def is_adjective(tag: Tag) -> bool:
    """Return True for a full (attributive) adjective or participle."""
    return "ADJF" in tag or "PRTF" in tag


@large_lru_cache
def get_person_noun_tags(norm: str) -> tuple[Tag, ...]:
    """Return the analyses of a normalized word as a common noun for a person: «министра», «подсудимой»."""
    lexeme = get_lexeme(norm)
    if lexeme.lemma in load_word_set("not_persons") or len(norm) < 3 or norm in load_word_set("function_words"):
        return ()
    in_lexicon = lexeme.lemma.rpartition("-")[2] in load_word_set("person_nouns")
    if not in_lexicon and (
        lexeme.morph.get_probability("anim") < Probability.MODERATE
        or lexeme.morph.common_probability < Probability.MODERATE
    ):
        return ()
    common_tags = [tag for tag in lexeme.morph.tags if tag.isdisjoint(PROPER_GRAMMEMES)]
    noun_tags = [tag for tag in common_tags if "NOUN" in tag and (in_lexicon or "anim" in tag)]
    return tuple(noun_tags or [tag for tag in common_tags if in_lexicon and is_adjective(tag)])


def make_case_mask(cases: Iterable[int]) -> int:
    """Return a bit mask with bit `case` set for each of `cases`."""
    return sum(1 << case for case in set(cases))
