"""Score each name's hypotheses by its local context and by the other names in the document."""

from collections import defaultdict
from dataclasses import dataclass, field
from math import exp, log
from operator import add
from statistics import mode

from ...caching import medium_lru_cache
from ...ml.activations import softmax
from ...morphology.declension import FAMILY
from ...text.normalization import normalize_word
from ...text.phonetic_keys import get_stem
from ...types import FEMALE, LAST, MALE
from . import thresholds
from .case_features.scores import get_allowed_scores, select_case
from .component_spans import ComponentSpan
from .components import ComponentClass, NameComponent
from .context import NameContext
from .hypotheses import WORD_WITH_INITIALS, NameHypothesis

# Pseudo-parts in the keys of `_ExpectedCounts`.
_ANY_PART, _SURNAME_WITH_INITIALS = "", "surname with initials"
_MIN_COUNT = 1e-3
_MAX_EXPONENT = 40.0

_ExpectedCounts = dict[tuple[str, str, str], float]  # summed posteriors, by (part, lemma, gender)


@dataclass(slots=True)
class Occurrence:
    """One name in a text, with its hypotheses. `scores`, `posterior` and `bonuses` are parallel to `hypotheses`."""

    spans: list[ComponentSpan]
    components: tuple[NameComponent, ...]
    hypotheses: tuple[NameHypothesis, ...]
    context: NameContext
    case_log_odds: tuple[float, ...]  # from `compute_case_scores`
    has_shared_surname: bool  # its plural surname also applies to the first names before it
    scores: list[float] = field(default_factory=list)
    posterior: list[float] = field(default_factory=list)
    bonuses: list[float] = field(default_factory=list)  # the log odds added by the document's other names

    def get_best_hypothesis(self) -> NameHypothesis:
        """Return the hypothesis with the highest posterior, weighted by the gender prior."""
        if len(self.hypotheses) == 1:
            return self.hypotheses[0]
        odds = [
            probability * thresholds.MALE_PRIOR_ODDS if hypothesis.gender == MALE else probability
            for hypothesis, probability in zip(self.hypotheses, self.posterior, strict=True)
        ]
        return self.hypotheses[odds.index(max(odds))]

    def predict_case(self, hypothesis: NameHypothesis) -> tuple[int, float]:
        """Return the most probable case that `hypothesis` allows, and its probability."""
        case, log_odds = select_case(self.case_log_odds, hypothesis.gender, hypothesis.cases)
        return case, exp(log_odds - _marginalize_cases(self.case_log_odds, hypothesis.gender, hypothesis.cases))

    def predict_gender(self, hypothesis: NameHypothesis) -> str | None:
        """Return the gender of the lemmas in `hypothesis`, or None if both genders are nearly as probable."""
        probabilities = {MALE: 0.0, FEMALE: 0.0, FAMILY: 0.0}
        for candidate, probability in zip(self.hypotheses, self.posterior, strict=True):
            if candidate.slots == hypothesis.slots and candidate.lemmas == hypothesis.lemmas:
                probabilities[candidate.gender] += probability
        threshold = thresholds.MIN_GENDER_PROBABILITY * (probabilities[MALE] + probabilities[FEMALE])
        return next((gender for gender in (MALE, FEMALE) if probabilities[gender] >= threshold > 0), None)


@medium_lru_cache
def _marginalize_cases(case_log_odds: tuple[float, ...], gender: str, allowed_cases: int) -> float:
    """Return the log of the summed odds of `allowed_cases`."""
    return log(sum(map(exp, get_allowed_scores(case_log_odds, gender, allowed_cases).values())))


def score_in_context(occurrence: Occurrence) -> None:
    """Set the `scores` and the `posterior` of `occurrence` from the lexicon and the case features."""
    occurrence.scores = []
    for hypothesis in occurrence.hypotheses:
        case_score = _marginalize_cases(occurrence.case_log_odds, hypothesis.gender, hypothesis.cases)
        if hypothesis.gender == FAMILY:
            case_score += thresholds.PLURAL_SURNAME_LOG_PRIOR
        occurrence.scores.append(hypothesis.score + case_score)
    occurrence.posterior = softmax(occurrence.scores).tolist()


def rescore_in_document(occurrences: list[Occurrence]) -> None:
    """Update the scores in place, to favor the lemmas that other forms in the document support.

    occurrences: Every name of one document, after `score_in_context`.
    """
    _favor_repeated_patronymics(occurrences)
    occurrences_by_form: dict[tuple, list[Occurrence]] = defaultdict(list)
    for occurrence in occurrences:
        hypotheses = occurrence.hypotheses
        form = occurrence.components, occurrence.has_shared_surname, len(hypotheses), hypotheses[0].gender
        occurrences_by_form[form].append(occurrence)
    counts_by_form = {form: _count_lemmas(repeats) for form, repeats in occurrences_by_form.items()}
    document_counts: _ExpectedCounts = defaultdict(float)
    for form_counts in counts_by_form.values():
        for key, count in form_counts.items():
            document_counts[key] += count
    for form, repeats in occurrences_by_form.items():
        hypotheses = repeats[0].hypotheses
        if len(hypotheses) > 1:
            bonuses = _compute_bonuses(hypotheses, document_counts, counts_by_form[form])
            for occurrence in repeats:
                occurrence.bonuses = bonuses
                occurrence.scores = list(map(add, occurrence.scores, bonuses, strict=True))
                occurrence.posterior = softmax(occurrence.scores).tolist()
            _pool_contexts(repeats)
    _unify_single_words(occurrences)


def _favor_repeated_patronymics(occurrences: list[Occurrence]) -> None:
    """Favor the patronymic in a frequent «Карл Карлович». If it were a surname, it would also occur alone."""
    by_stem: dict[str, list[Occurrence]] = defaultdict(list)
    for occurrence in occurrences:
        word = occurrence.components[-1]
        if ComponentClass.PATRONYMIC in word.classes and len(occurrence.components) <= 2:
            by_stem[get_stem(normalize_word(word.form))].append(occurrence)
    for repeats in by_stem.values():
        pairs = [occurrence for occurrence in repeats if len(occurrence.components) == 2]
        if len(pairs) >= thresholds.MIN_PATRONYMIC_REPEATS * (1 + len(repeats) - len(pairs)):
            for occurrence in pairs:
                _favor_hypotheses(
                    occurrence, [parse.slots == ("first", "patronymic") for parse in occurrence.hypotheses]
                )


def _unify_single_words(occurrences: list[Occurrence]) -> None:
    """Give all one-word names with one lemma its usual name part, so that its cases are not two people."""
    by_lemmas: dict[tuple[str, ...], list[tuple[tuple[str, ...], Occurrence]]] = defaultdict(list)
    for occurrence in occurrences:
        if len(occurrence.components) == 1:
            best = occurrence.get_best_hypothesis()
            by_lemmas[best.lemmas].append((best.slots, occurrence))
    for lemmas, repeats in by_lemmas.items():
        if len(repeats) < thresholds.MIN_SINGLE_WORD_REPEATS:
            continue
        usual_slots = mode(slots for slots, _ in repeats)
        for slots, occurrence in repeats:
            if slots != usual_slots:
                is_favored = [(parse.slots, parse.lemmas) == (usual_slots, lemmas) for parse in occurrence.hypotheses]
                _favor_hypotheses(occurrence, is_favored)


def _favor_hypotheses(occurrence: Occurrence, is_favored: list[bool]) -> None:
    """Raise the score of each hypothesis whose item in `is_favored` is True."""
    bonuses = (thresholds.CONSISTENCY_BONUS * flag for flag in is_favored)
    occurrence.scores = list(map(add, occurrence.scores, bonuses, strict=True))
    occurrence.posterior = softmax(occurrence.scores).tolist()


def _pool_contexts(repeats: list[Occurrence]) -> None:
    """Combine the context evidence of the occurrences of one form, which add no lemma counts for each other."""
    if len(repeats) == 1:
        return
    is_single_word = len(repeats[0].components) == 1
    smoothing = thresholds.SINGLE_WORD_SMOOTHING if is_single_word else thresholds.FULL_NAME_SMOOTHING
    totals = [sum(column) for column in zip(*(occurrence.posterior for occurrence in repeats), strict=True)]
    for occurrence in repeats:
        leave_one_out_scores = (
            log(smoothing + abs(total - probability) / len(repeats))
            for total, probability in zip(totals, occurrence.posterior, strict=True)
        )
        occurrence.posterior = softmax(list(map(add, occurrence.scores, leave_one_out_scores, strict=True))).tolist()


def _count_lemmas(repeats: list[Occurrence]) -> _ExpectedCounts:
    """Return the expected lemma counts of one form. A single word may be any name part, so it counts for all."""
    counts: _ExpectedCounts = defaultdict(float)
    is_single_word = len(repeats[0].components) == 1
    surname_part = _SURNAME_WITH_INITIALS if _has_initials(repeats[0].hypotheses[0]) else LAST
    for occurrence in repeats:
        for hypothesis, probability in zip(occurrence.hypotheses, occurrence.posterior, strict=True):
            if probability > _MIN_COUNT:
                for part, lemma, _ in hypothesis.evidence:
                    if part == WORD_WITH_INITIALS and probability < thresholds.MIN_INITIALS_POSTERIOR:
                        continue
                    counted_part = _ANY_PART if is_single_word else surname_part if part == LAST else part
                    counts[counted_part, lemma, hypothesis.gender] += probability
    return counts


def _has_initials(hypothesis: NameHypothesis) -> bool:
    return any(part == WORD_WITH_INITIALS for part, _, _ in hypothesis.evidence)


def _compute_bonuses(
    hypotheses: tuple[NameHypothesis, ...], document_counts: _ExpectedCounts, form_counts: _ExpectedCounts
) -> list[float]:
    """Return the log odds that the other forms add to each of `hypotheses`.

    form_counts: The counts of the form being scored, which are subtracted from `document_counts`.
    """
    has_initials, is_full_name = _has_initials(hypotheses[0]), len(hypotheses[0].slots) > 1
    # A single-word count raises all parts of a lemma by one factor, which preserves the odds between them.
    max_scores: dict[str, float] = {}
    for hypothesis in hypotheses:
        for _, lemma, score in hypothesis.evidence:
            max_scores[lemma] = max(score, max_scores.get(lemma, score))

    def compute_repeat_odds(part: str, lemma: str, gender: str, score: float) -> float:
        """Return the odds that the word repeats another name's lemma, against its lexicon log probability `score`."""
        count, other_gender_weight = 0.0, 0 if part == WORD_WITH_INITIALS else thresholds.OTHER_GENDER_WEIGHT
        for counted_part in (LAST, _SURNAME_WITH_INITIALS) if part == LAST else (part,):
            # A different first name or different initials imply another person, whose gender is no evidence.
            is_other_person = part == LAST and is_full_name and has_initials == (counted_part == _SURNAME_WITH_INITIALS)
            for counted_gender in (MALE, FEMALE):
                if (key := (counted_part, lemma, counted_gender)) in document_counts:
                    weight = 1 if counted_gender == gender or is_other_person else other_gender_weight
                    count += (document_counts[key] - form_counts.get(key, 0.0)) * weight
        if count <= _MIN_COUNT:
            return 0.0
        repeat_probability = thresholds.REPEAT_PROBABILITY * min(count, thresholds.MAX_EXPECTED_COUNT)
        return repeat_probability * exp(min(-score, _MAX_EXPONENT))

    def compute_word_bonus(part: str, lemma: str, gender: str, score: float) -> float:
        full_name_odds = compute_repeat_odds(part, lemma, gender, score)
        single_word_odds = compute_repeat_odds(_ANY_PART, lemma, gender, max_scores[lemma])
        return log(1 + full_name_odds + thresholds.SINGLE_WORD_WEIGHT * single_word_odds)

    return [
        sum([compute_word_bonus(part, lemma, hypothesis.gender, score) for part, lemma, score in hypothesis.evidence])
        for hypothesis in hypotheses
    ]
