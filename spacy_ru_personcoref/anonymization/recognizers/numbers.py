"""Find phones, and document and bank numbers. Their types compete for each number, by its form and its keywords."""

import re
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from stdnum import iban

from . import entity
from .characters import fold_text
from .entity import EntitySpan
from .keywords import DOCUMENT_LABELS, Context, KeywordIndex, Support
from .number_candidates import MIN_STANDALONE_LENGTH, Candidate, Run, find_runs, iter_candidates
from .number_types import NUMBER_TYPES, ROMAN_NUMERAL, Evidence, NumberType

# A score is a number's `Evidence` plus its context's `Support`, minus its penalty.
_MIN_SCORE = 4
_CONFIDENCE_BY_SCORE = {4: 0.6, 5: 0.7, 6: 0.8, 7: 0.9, 8: 0.95}
_MAX_CONFIDENCE = 0.99
_PART_CONFIDENCE = 0.7

_PHRASE_BREAK = re.compile(r"\s*(?:[,.;\n]\s*(?:[аи] )?| [аи] )номер[а-я]*\W*")
_LONE_SERIES = re.compile(
    rf"(?:сери(?:[яию]|ей)|series)\b[^\d.!?\n]{{0,30}}?(?<!\w)"
    r"(?:(?P<digits>\d\d(?: ?[-./] ?| )?\d\d)(?! ?(?:год|г\.|[-./]?\d))"
    rf"|(?P<roman>{ROMAN_NUMERAL} ?-? ?[a-zа-я]{{2}})|(?P<letters>(?!ву|рф|вб)[а-я]{{2}}(?! ?-)))(?!\w)"
)
_SERIES_LABELS = {
    "digits": (entity.PASSPORT, entity.DRIVER_LICENSE),
    "roman": (entity.BIRTH_CERTIFICATE,),
    "letters": (entity.MILITARY_ID,),
}
_DOCUMENT_CODE = re.compile(r"(?<![\w/-])(?!n\d)(?=[^\s\d]{0,8}+(?:\d[^\s\d]{0,8}+){4})[\w/-]{6,30}+(?<![/-])")
_CARD_CODE = re.compile(
    r"(?:cv[cv]2?|cvp2|цвв|свв|сивиси|код безопасности|(?:код|цифр[ыа]?) (?:на|с) (?:оборот|обратн)[а-я]*"
    r"|(?<=\d\d/\d\d), код)(?!\w)[^\d.!?\n]{0,25}(\d{3})(?!\w)"
)
_IBAN = re.compile(r"\b[a-z]{2}\d\d(?: ?[a-z\d]{4}){2,7}(?: ?[a-z\d]{1,3})?\b")


class NumberRecognizer(NamedTuple):
    """The `Recognizer` of one `NumberType`."""

    number_type: NumberType

    @property
    def placeholder(self) -> str:
        return self.number_type.placeholder

    def find(self, text: str) -> list[EntitySpan]:
        return [span for span in find_numbers(text) if span.label == self.number_type.label]

    def normalize(self, original: str) -> str:
        return self.number_type.normalize(original) or fold_text(original).strip()

    def create_surrogate(self, original: str, random: Random) -> str:
        return self.number_type.create_surrogate(original, random)


class _Choice(NamedTuple):
    score: int
    candidate: Candidate
    label: str


def find_numbers(text: str) -> list[EntitySpan]:
    """Return the entities of all `NUMBER_TYPES` in `text`. They are unsorted, and may overlap."""
    folded = fold_text(text)
    spans: list[EntitySpan] = []
    keywords = KeywordIndex(folded)
    for run in find_runs(folded):
        for score, candidate, label in _scan_run(text, folded, keywords, run, spans[-1].end if spans else 0):
            confidence = _CONFIDENCE_BY_SCORE.get(score, _MAX_CONFIDENCE)
            spans.append(_create_span(text, candidate.start, candidate.end, label, confidence))
    return [
        *_split_phrases(text, folded, spans),
        *_find_lone_series(text, folded, spans),
        *_find_document_codes(text, folded),
        *_find_bank_details(text, folded),
    ]


def _create_span(text: str, start: int, end: int, label: str, confidence: float) -> EntitySpan:
    return EntitySpan(start, end, label, NUMBER_TYPES[label].normalize(text[start:end]), confidence)


def _scan_run(text: str, folded: str, keywords: KeywordIndex, run: Run, previous_end: int) -> Iterator[_Choice]:
    """Yield the entities of `run` from left to right: at each group, the best candidate that starts there, if any."""
    index = 0
    while index < len(run.groups):
        candidates = list(iter_candidates(text, folded, run, index, previous_end))
        contexts: dict[int, Context] = {}
        choices = []
        for candidate in reversed(candidates):
            if candidate.start not in contexts:
                contexts[candidate.start] = keywords.find_context(candidate.start, candidate.end, previous_end)
            if choice := _choose_label(candidate, contexts[candidate.start]):
                choices.append(choice)
        best = max(
            choices, key=lambda choice: (choice.score, choice.candidate.end - choice.candidate.start), default=None
        )
        if best:
            yield best
            previous_end = best.candidate.end
        index += len(best.candidate.number.sizes) if best else 1


def _choose_label(candidate: Candidate, context: Context) -> _Choice | None:
    """Return the type of an adjacent keyword if the length fits it, else the best type that reaches `_MIN_SCORE`."""
    best = None
    for label, support in _get_supports(candidate, context).items():
        if (evidence := NUMBER_TYPES[label].rate(candidate.number)) is None:
            continue
        is_named = support == Support.ADJACENT and evidence >= Evidence.LENGTH
        is_international = candidate.number.has_plus and evidence == Evidence.CERTAIN
        if candidate.needs_keyword and not (is_named or is_international):
            continue
        score = evidence + support - candidate.penalty
        if is_named and not candidate.penalty:
            return _Choice(score, candidate, label)
        if score >= _MIN_SCORE and (not best or score > best.score):
            best = _Choice(score, candidate, label)
    return best


def _get_supports(candidate: Candidate, context: Context) -> dict[str, Support]:
    """Return the support of each label that `candidate` may have, in the order that breaks ties."""
    number, default = candidate.number, context.default
    if len(number.digits) < MIN_STANDALONE_LENGTH and not number.series:
        default = min(default, Support.NEUTRAL)
    elif candidate.is_dictated and default == Support.NEUTRAL:  # quantities are not dictated digit by digit
        default = Support.INDIRECT
    labels = DOCUMENT_LABELS if number.series else NUMBER_TYPES
    return {label: context.by_label.get(label, default) for label in (*context.by_label, *labels) if label in labels}


def _split_phrases(text: str, folded: str, spans: list[EntitySpan]) -> Iterator[EntitySpan]:
    """Yield `spans`, with a series and a number in two phrases as two spans: «серия 45 03, а номер 123456».

    The words between them then stay. A value that `text` also has in one phrase is not split, and keeps one label.
    """
    breaks = [_PHRASE_BREAK.search(folded, span.start, span.end) for span in spans]
    whole_values = {span.value for span, match in zip(spans, breaks, strict=True) if not match}
    for span, match in zip(spans, breaks, strict=True):
        if not match or span.value in whole_values:
            yield span
        else:
            yield _create_span(text, span.start, match.start(), span.label, span.confidence)
            yield _create_span(text, match.end(), span.end, span.label, span.confidence)


def _find_lone_series(text: str, folded: str, spans: list[EntitySpan]) -> Iterator[EntitySpan]:
    """Yield each series that is apart from its number: «серия 45 03, выдан в 2014 году, номер 123456»."""
    keywords = KeywordIndex(folded)
    starts = {span.start for span in spans}
    for match in _LONE_SERIES.finditer(folded):
        kind = str(match.lastgroup)
        start, end = match.span(kind)
        if start in starts or not (kind == "digits" or text[start:end].isupper()):
            continue
        context = keywords.find_context(start, end, 0, include_generic=False)
        label = next((label for label in context.by_label if label in _SERIES_LABELS[kind]), None)
        if label or (kind == "roman" and context.default >= Support.NEUTRAL):
            yield _create_span(text, start, end, label or entity.BIRTH_CERTIFICATE, _PART_CONFIDENCE)


def _find_document_codes(text: str, folded: str) -> Iterator[EntitySpan]:
    """Yield each upper-case code of no known format that directly follows a document's name: «паспорт C01X00T47»."""
    keywords = KeywordIndex(folded)
    for match in _DOCUMENT_CODE.finditer(folded):
        if text[match.start() : match.end()].isupper():
            for label, support in keywords.find_context(*match.span(), 0).by_label.items():
                if support == Support.ADJACENT and label in (*DOCUMENT_LABELS, entity.OMS):
                    yield _create_span(text, *match.span(), label, _PART_CONFIDENCE)


def _find_bank_details(text: str, folded: str) -> Iterator[EntitySpan]:
    """Yield the security codes of cards, and IBANs."""
    for match in _CARD_CODE.finditer(folded):
        yield _create_span(text, *match.span(1), entity.BANK_CARD, _PART_CONFIDENCE)
    for match in _IBAN.finditer(folded):
        if iban.is_valid(match[0], check_country=False):
            yield _create_span(text, *match.span(), entity.BANK_ACCOUNT, _MAX_CONFIDENCE)
