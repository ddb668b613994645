"""Evaluation of pseudonymization on the PII benchmarks, by the type of the labeled span."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from spacy.language import Language

from .. import anonymize, deanonymize
from ..anonymization.key import FAKE, PLACEHOLDER
from ..anonymization.recognizers.entity import PERSON
from ..anonymization.recognizers.registry import RECOGNIZERS
from ..corpora.gold_document import GoldDocument, Offsets
from .metrics.prf import Scores

ALL_TYPES, SUPPORTED_TYPES, TEXTS_RESTORED = "all types", "supported types", "texts restored"

# The other address parts are mostly bare toponyms, which the anonymizer leaves by design.
_SUPPORTED_LABELS = frozenset([PERSON, *RECOGNIZERS, "STREET", "HOUSE"])
_WORD = re.compile(r"[^\W_]+")

type HiddenSpan = tuple[int, int, str]  # the start offset, the end offset and the label


def evaluate_pii(nlp: Language, corpus: Sequence[GoldDocument]) -> Scores:
    """Anonymize every type in each text of `corpus`, and return the metrics of `score_hidden_spans`.

    The metric "texts restored" is added: the fraction that `deanonymize` restores exactly, from placeholders and from
    surrogates.
    """
    predictions, outcomes = [], []
    for seed, (gold, doc) in enumerate(zip(corpus, nlp.pipe(gold.text for gold in corpus), strict=True)):
        with_placeholders, with_surrogates = anonymize(doc, PLACEHOLDER), anonymize(doc, FAKE, seed=seed)
        predictions.append([(span.start_char, span.end_char, span.label) for span in with_placeholders.replacements])
        outcomes += [
            deanonymize(result.text, result.key) == gold.text for result in (with_placeholders, with_surrogates)
        ]
    return score_hidden_spans(corpus, predictions) | {TEXTS_RESTORED: {"r": fmean(outcomes) if outcomes else 0.0}}


def score_hidden_spans(corpus: Iterable[GoldDocument], predictions: Iterable[Sequence[HiddenSpan]]) -> Scores:
    """Return the scores of "all types", of the types that have a recognizer ("supported types"), and of each label.

    predictions: The hidden spans of each text.
    RETURNS: For each metric, those of these statistics that are defined.
        r: The fraction of gold spans in which every letter and digit is hidden, under any label.
        spans: The number of gold spans.
        p: The fraction of hidden words that overlap a gold span of any type. A word is a run of letters and digits.
    """
    span_outcomes: dict[str, list[bool]] = defaultdict(list)
    word_outcomes: dict[str, list[bool]] = defaultdict(list)
    for gold, hidden_spans in zip(corpus, predictions, strict=True):
        hidden_labels = {offset: label for start, end, label in hidden_spans for offset in range(start, end)}
        entities = gold.entities or []
        for entity in entities:
            words = _WORD.finditer(gold.text, entity.start, entity.end)
            is_hidden = _get_offsets(word.span() for word in words) <= hidden_labels.keys()
            for metric in (ALL_TYPES, entity.label, *([SUPPORTED_TYPES] if entity.label in _SUPPORTED_LABELS else [])):
                span_outcomes[metric].append(is_hidden)
        gold_offsets = _get_offsets(entity.offsets for entity in entities)
        for word in _WORD.finditer(gold.text):
            offsets = range(*word.span())
            if label := next((hidden_labels[offset] for offset in offsets if offset in hidden_labels), None):
                for metric in (ALL_TYPES, label):
                    word_outcomes[metric].append(not gold_offsets.isdisjoint(offsets))
    scores: Scores = {}
    for metric in dict.fromkeys([ALL_TYPES, SUPPORTED_TYPES, *sorted({*span_outcomes, *word_outcomes})]):
        spans, hidden_words = span_outcomes[metric], word_outcomes[metric]
        scores[metric] = {"r": fmean(spans), "spans": len(spans)} if spans else {}
        scores[metric] |= {"p": fmean(hidden_words)} if hidden_words else {}
    return scores


def _get_offsets(spans: Iterable[Offsets]) -> set[int]:
    return {offset for span in spans for offset in range(*span)}
