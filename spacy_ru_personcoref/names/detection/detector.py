"""Runs name detection: the token classifier or two passes of patterns, and then the postprocessing rules."""

from collections.abc import Iterator, Sequence

from ...data import Arrays
from ...text.analysis import AnalyzedText
from ...text.phonetic_keys import get_stem
from ...text.speaker_labels import LabelType
from . import thresholds
from .candidates import find_candidates, is_code
from .classifier import classify_tokens
from .patterns import LIKELY_ACTION, NAME_ACTION, NEVER_ACTION, UNLIKELY_ACTION, PatternMatch, PatternPass
from .postprocessing import POSTPROCESSING_RULES
from .predictions import (
    FORCED_NAME_CONTINUATION,
    FORCED_NAME_START,
    LIKELY_THRESHOLD,
    TokenPrediction,
    TokenPredictions,
    get_name_token_probability,
)
from .word_classes import CLASS_BITS, get_candidate_classes, get_context_classes

FIRST_PASS, SECOND_PASS = PatternPass("first_pass"), PatternPass("second_pass")
# The patterns of the first pass that also apply with the classifier.
OVERRIDES = PatternPass("first_pass", overrides_only=True)

_RULE_ONLY_PROBABILITIES = {
    LIKELY_ACTION: thresholds.LIKELY_PROBABILITY,
    UNLIKELY_ACTION: thresholds.UNLIKELY_PROBABILITY,
}
_CONTEXT_TOKENS = 2  # on each side of a candidate
_MAX_WINDOW_TOKENS = 40  # a longer window is split at the next non-candidate
_OPENER_BIT, _LABEL_BIT, _FOUND_BIT, _KNOWN_BIT, _STOPPED_BIT, _ALSO_LOWER_BIT, _BLANK_BIT, _FIRST_BIT = (
    CLASS_BITS[name] for name in ("Opener", "Label", "Found", "Known", "Stopped", "AlsoLower", "Blank", "First")
)
# A capitalized common word with a surname suffix: «Змеин».
_HOMONYMOUS_SURNAME_MASK = CLASS_BITS["Cap"] | CLASS_BITS["Suffixed"] | CLASS_BITS["Plain"]


def detect_name_tokens(tokens: AnalyzedText, weights: Arrays | None) -> TokenPredictions:
    """Return the prediction for each candidate token. If the classifier's `weights` are None, only rules are used."""
    (predictions,) = detect_name_tokens_batch([tokens], weights)
    return predictions


def detect_name_tokens_batch(texts: Sequence[AnalyzedText], weights: Arrays | None) -> list[TokenPredictions]:
    """Return the result of `detect_name_tokens` for each text.

    Each stage runs over all texts before the next. That is faster on short texts, as its data stays in the CPU cache.
    """
    candidates_by_text = list(map(find_candidates, texts))
    predictions_by_text = [
        _score_candidates(tokens, candidates, lowercase_candidates, weights)
        for tokens, (candidates, lowercase_candidates) in zip(texts, candidates_by_text, strict=True)
    ]
    return [
        _apply_rules(tokens, predictions, use_model=weights is not None) if predictions else {}
        for tokens, predictions in zip(texts, predictions_by_text, strict=True)
    ]


def _score_candidates(
    tokens: AnalyzedText, candidates: list[int], lowercase_candidates: set[int], weights: Arrays | None
) -> TokenPredictions:
    if weights is None or not candidates:
        default = TokenPrediction(thresholds.DEFAULT_PROBABILITY, thresholds.DEFAULT_CONTINUATION_PROBABILITY)
        return dict.fromkeys(candidates, default)
    return classify_tokens(tokens, candidates, lowercase_candidates, weights)


def _apply_rules(tokens: AnalyzedText, predictions: TokenPredictions, *, use_model: bool) -> TokenPredictions:
    if use_model:
        candidates = _prune_candidates(tokens, predictions)
        class_masks = _compute_class_masks(tokens, candidates, predictions)
        _apply_matches(_match_patterns(OVERRIDES, class_masks, candidates, len(tokens)), predictions)
    else:
        _apply_both_passes(tokens, predictions)
    predictions = dict(sorted(predictions.items()))
    for apply_rule in POSTPROCESSING_RULES:
        apply_rule(tokens, predictions)
    return predictions


def _apply_both_passes(tokens: AnalyzedText, predictions: TokenPredictions) -> None:
    candidates = list(predictions)
    class_masks = _compute_class_masks(tokens, candidates, predictions)
    first_matches = _match_patterns(FIRST_PASS, class_masks, candidates, len(tokens))
    _apply_matches(first_matches, predictions)

    _add_second_pass_classes(tokens, class_masks, predictions, first_matches)
    undecided = [index for index in candidates if index in predictions and predictions[index].person_probability < 1]
    second_matches = _match_patterns(SECOND_PASS, class_masks, undecided, len(tokens))
    _apply_matches({index: second_matches[index] for index in undecided if index in second_matches}, predictions)


def _prune_candidates(tokens: AnalyzedText, predictions: TokenPredictions) -> list[int]:
    """Return the candidates that a pattern may correct, as matching the others only costs time.

    Clear locations and organizations are skipped, and so is a run of candidates that is clearly one name.
    """
    stems = {
        get_stem(tokens.norms[index])
        for index, prediction in predictions.items()
        if prediction.person_probability >= thresholds.MIN_PATTERN_PROBABILITY
    }
    runs: list[list[int]] = []
    for index in predictions:
        if get_stem(tokens.norms[index]) in stems:
            if not runs or index - runs[-1][-1] > _CONTEXT_TOKENS:
                runs.append([])
            runs[-1].append(index)
    return [index for run in runs if not _is_clear_name(tokens, predictions, run) for index in run]


def _is_clear_name(tokens: AnalyzedText, predictions: TokenPredictions, run: list[int]) -> bool:
    """Return True if `run` is one or two adjacent words that the classifier is sure of.

    The parser needs a pattern to join longer names and initials.
    """
    first, last = run[0], run[-1]
    return (
        last - first <= 1
        and (first == last or predictions[last].continuation_probability > thresholds.MAX_PATTERN_PROBABILITY)
        and all(
            predictions[index].person_probability > thresholds.MAX_PATTERN_PROBABILITY and len(tokens.forms[index]) > 2
            for index in run
        )
    )


def _compute_class_masks(tokens: AnalyzedText, candidates: list[int], predictions: TokenPredictions) -> dict[int, int]:
    """Return the class masks of `candidates` and their context, by token index. Outside the text, it is `Opener`."""
    forms, is_sentence_initial = tokens.forms, tokens.is_capital_expected
    indexes = {index + offset for index in candidates for offset in range(-_CONTEXT_TOKENS, _CONTEXT_TOKENS + 1)}
    class_masks = {
        index: get_context_classes(forms[index]) | _OPENER_BIT * is_sentence_initial[index]
        if 0 <= index < len(forms)
        else _OPENER_BIT
        for index in indexes
    }
    for index in indexes.intersection(predictions):
        class_masks[index] |= get_candidate_classes(forms[index])
        if class_masks[index] & _FIRST_BIT:  # the surname next to a first name need not be a candidate
            for neighbor in (index - 1, index + 1):
                if (
                    neighbor in indexes
                    and 0 <= neighbor < len(forms)
                    and (forms[neighbor][0].isupper() or _can_be_proper_noun(tokens, neighbor))
                ):
                    class_masks[neighbor] |= get_candidate_classes(forms[neighbor])
        if is_code(tokens, index):
            class_masks[index] |= _BLANK_BIT
    for label in tokens.speaker_labels:
        if label.label_type is LabelType.NAME:
            for index in label.span:
                if tokens.norms[index] in (",", "("):
                    break
                class_masks[index] = class_masks.get(index, 0) | _LABEL_BIT
    return class_masks


def _can_be_proper_noun(tokens: AnalyzedText, index: int) -> bool:
    return len(tokens.norms[index]) > 3 and (
        not tokens.get_lexeme(index).in_vocabulary or tokens.get_lexeme(index).morph.common_probability < 1
    )


def _match_patterns(
    patterns: PatternPass, class_masks: dict[int, int], candidates: list[int], token_count: int
) -> dict[int, PatternMatch]:
    matches = patterns.match_windows(list(_iter_windows(candidates)), class_masks)
    return {index: match for index, match in matches.items() if 0 <= index < token_count}


def _iter_windows(candidates: list[int]) -> Iterator[range]:
    """Yield each run of candidates with its context. A run continues over one other token, such as a period."""
    if not candidates:
        return
    start = last = candidates[0]
    for index in candidates[1:]:
        if index - last > _CONTEXT_TOKENS or (index - start > _MAX_WINDOW_TOKENS and index - last > 1):
            yield range(start - _CONTEXT_TOKENS, last + _CONTEXT_TOKENS + 1)
            start = index
        last = index
    yield range(start - _CONTEXT_TOKENS, last + _CONTEXT_TOKENS + 1)


def _apply_matches(matches: dict[int, PatternMatch], predictions: TokenPredictions) -> None:
    """Update `predictions` with the action of each match."""
    for index, (action, is_continuation) in matches.items():
        prediction = predictions.get(index)
        if action == NEVER_ACTION:
            predictions.pop(index, None)
        elif action == NAME_ACTION and is_continuation:
            predictions[index] = FORCED_NAME_CONTINUATION
        elif action == NAME_ACTION:
            predictions[index] = (
                TokenPrediction(1.0, prediction.continuation_probability) if prediction else FORCED_NAME_START
            )
        elif prediction:
            predictions[index] = TokenPrediction(_RULE_ONLY_PROBABILITIES[action], prediction.continuation_probability)


def _add_second_pass_classes(
    tokens: AnalyzedText,
    class_masks: dict[int, int],
    predictions: TokenPredictions,
    first_matches: dict[int, PatternMatch],
) -> None:
    """Add the classes that depend on the whole text to `class_masks`: Found, Known, Stopped and AlsoLower."""
    norms, forms = tokens.norms, set(tokens.forms)
    name_stems = _collect_name_stems(tokens, class_masks, predictions)
    non_person_stems = {
        get_stem(norms[index])
        for index, match in first_matches.items()
        if match.action == UNLIKELY_ACTION and not tokens.is_capital_expected[index]
    }
    for index in class_masks.keys() & predictions:
        token_stem = get_stem(norms[index])
        class_masks[index] |= (
            _FOUND_BIT * (predictions[index].person_probability >= LIKELY_THRESHOLD)
            | _KNOWN_BIT * (token_stem in name_stems and len(token_stem) > 1)
            | _STOPPED_BIT * (token_stem in non_person_stems)
            | _ALSO_LOWER_BIT * (norms[index] in forms and not tokens.forms[index].islower())
        )


def _collect_name_stems(tokens: AnalyzedText, class_masks: dict[int, int], predictions: TokenPredictions) -> set[str]:
    """Return the document's vocabulary of names: the stems of forced tokens, confident surnames and full names."""
    norms, min_probability = tokens.norms, thresholds.MIN_VOCABULARY_PROBABILITY
    stems = set()
    for index, (probability, continuation_probability) in predictions.items():
        if probability < min_probability:
            continue
        is_surname = class_masks.get(index, 0) & _HOMONYMOUS_SURNAME_MASK == _HOMONYMOUS_SURNAME_MASK
        if probability == 1 or (is_surname and not tokens.is_capital_expected[index]):
            stems.add(get_stem(norms[index]))
        if (
            continuation_probability > LIKELY_THRESHOLD
            and get_name_token_probability(predictions, index - 1) >= min_probability
        ):
            stems.update((get_stem(norms[index]), get_stem(norms[index - 1])))
    return stems
