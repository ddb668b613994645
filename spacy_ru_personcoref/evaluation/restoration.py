"""Evaluation of restoration: whether a placeholder in a changed text takes the case that the hidden name had."""

import re
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import NamedTuple

from spacy.language import Language

from .. import anonymize
from ..anonymization.deanonymizer import Deanonymizer
from ..anonymization.key import PLACEHOLDER, AnonymizationKey
from ..anonymization.recognizers.entity import PERSON
from ..corpora.gold_document import GoldDocument
from ..morphology.name_formatting import format_full_name
from ..text.lexemes import CASES, NOM
from ..text.normalization import normalize_word
from .metrics.prf import Scores

_NAME_WORD = re.compile(r"[^\W\d_]{2,}")


class Outcome(NamedTuple):
    """The result for one placeholder, which starts at the offset `start` of the anonymized text."""

    start: int
    original: str
    restored: str
    is_nominative: bool
    is_correct: bool


def evaluate_restoration(nlp: Language, corpus: Iterable[GoldDocument]) -> Scores:
    """Replace the names in each document of `corpus` by placeholders, and restore them without the key's edit log.

    The gold names that were hidden are scored, and their spelling shows their case. A name is correct if the restored
    one has all its words. One that is spelled alike in the nominative and in another case is not scored, nor is one
    that is no form of the person's full name, such as a diminutive.

    RETURNS: The fractions of correct names: "oblique cases restored" and "nominatives left".
    """
    outcomes = [outcome for gold in corpus for outcome in iter_outcomes(nlp, gold)]
    groups = {
        "oblique cases restored": [outcome.is_correct for outcome in outcomes if not outcome.is_nominative],
        "nominatives left": [outcome.is_correct for outcome in outcomes if outcome.is_nominative],
    }
    return {metric: {"r": fmean(results) if results else 0.0} for metric, results in groups.items()}


def iter_outcomes(nlp: Language, gold: GoldDocument) -> Iterator[Outcome]:
    """Yield the outcome of each name in `gold` that `evaluate_restoration` scores."""
    result = anonymize(nlp(gold.text), PLACEHOLDER, entities=[PERSON])
    gold_offsets = {offset for name in gold.persons for offset in range(name.start, name.end)}
    key = AnonymizationKey(result.key)
    names = {person.labels.get(PLACEHOLDER): person.name for person in key.iter_people()}
    _, edits = Deanonymizer(key).create_scanner().advance(result.text, is_last=True)
    # An edit may also cover the preposition before its placeholder.
    restored_texts = {offset: edit.text for edit in edits for offset in range(edit.start, edit.end)}
    shift = 0
    for replacement in result.replacements:
        start = replacement.start_char + shift
        shift += len(replacement.text) - len(replacement.original)
        name, words = names.get(replacement.text), _split_words(replacement.original)
        cases = [case for case in range(len(CASES)) if name and words <= _split_words(format_full_name(name, case))]
        if replacement.start_char in gold_offsets and cases and (cases == [NOM] or NOM not in cases):
            restored = restored_texts.get(start, "")
            yield Outcome(start, replacement.original, restored, cases == [NOM], words <= _split_words(restored))


def _split_words(name: str | None) -> set[str]:
    return set(_NAME_WORD.findall(normalize_word(name or "")))
