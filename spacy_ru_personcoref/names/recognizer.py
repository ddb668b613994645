"""Name recognition: parses the detected name tokens into mentions."""

from bisect import bisect_right
from collections.abc import Sequence

from ..text.analysis import AnalyzedText
from ..types import Annotations, Detection, MentionRecord
from .detection.predictions import TokenPredictions
from .parsing.nicknames import add_alternate_names
from .parsing.parser import apply_forced_spans, parse_detected_names, parse_names_in_spans

_MIN_STORED_PROBABILITY = 0.002  # the anonymizer's lowest threshold


def find_names(
    tokens: AnalyzedText,
    predictions: TokenPredictions,
    *,
    forced_spans: Sequence[range] = (),
    blocked_spans: Sequence[range] = (),
) -> Annotations:
    """Return the names of a text as `Annotations.unlinked_names`, with the token probabilities that they are based on.

    predictions: The result of `detect_name_tokens` for `tokens`. It is modified.
    forced_spans: Token ranges that are known to be names.
    blocked_spans: Token ranges that are known not to be names.
    """
    predictions = apply_forced_spans(tokens, predictions, forced_spans)
    for span in blocked_spans:
        for index in span:
            predictions.pop(index, None)
    detection = _summarize_detection(tokens, predictions, blocked_spans) if predictions or blocked_spans else None
    return Annotations(
        unlinked_names=add_alternate_names(tokens, parse_detected_names(tokens, predictions)), detection=detection
    )


def _summarize_detection(
    tokens: AnalyzedText, predictions: TokenPredictions, blocked_spans: Sequence[range]
) -> Detection:
    """Return the probabilities to store on the Doc, by character offset.

    A lowercase candidate is kept at any probability, as nothing else marks it as a possible name.
    """
    probabilities = [
        (tokens.starts[index], int(probability * 10_000) / 10_000)
        for index, (probability, _) in predictions.items()
        if probability >= _MIN_STORED_PROBABILITY or tokens.forms[index].islower()
    ]
    return Detection(probabilities, [tokens.get_char_offsets(span) for span in blocked_spans if span])


def add_names_at_spans(tokens: AnalyzedText, names: list[MentionRecord], spans: Sequence[range]) -> list[MentionRecord]:
    """Return `names` and the names parsed from those `spans` that overlap none of them, in text order.

    names: Mentions in text order.
    spans: Token ranges that are known to be names.
    """
    end_chars = [name.end_char for name in names]

    def is_disjoint(start_char: int, end_char: int) -> bool:
        next_index = bisect_right(end_chars, start_char)
        return next_index == len(names) or names[next_index].start_char >= end_char

    new_spans = [span for span in spans if is_disjoint(*tokens.get_char_offsets(span))]
    parsed_names = parse_names_in_spans(tokens, new_spans) if new_spans else []
    new_names = [name for name in parsed_names if is_disjoint(name.start_char, name.end_char)]
    return sorted(names + new_names, key=lambda name: name.start_char)
