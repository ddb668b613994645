"""Split each run of name components into the most probable sequence of names."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from math import inf, log

from ...morphology.person_nouns import is_relational_person_noun
from ...morphology.surnames import has_surname_suffix, is_masculine_only_surname
from ...syntax.government import load_preposition_cases
from ...text.lexemes import GEN, make_case_mask
from ...text.normalization import normalize_word
from ...text.phonetic_keys import get_stem
from ...text.tokens import Tokens
from ...types import FEMALE, LAST, MALE
from ..detection.predictions import FORCED_NAME_CONTINUATION
from ..word_analyses import ALL_CASES_MASK, analyze_name_word
from . import segmentation_costs as costs
from .clause_arguments import find_argument_boundary
from .component_spans import ComponentSpan
from .components import ComponentClass, NameComponent
from .hypotheses import generate_hypotheses
from .templates import MAX_TEMPLATE_LENGTH

_MIN_SEPARATE_USES = 3
_MIN_MASCULINE_RATIO = 8
_MAX_FAST_PATH_LENGTH = 3  # in components


def split_runs(tokens: Tokens, runs: list[list[ComponentSpan]]) -> Iterator[list[ComponentSpan]]:
    """Yield the components of each name, in text order. Components that fit no name are dropped.

    runs: Every run of the document, from `find_runs`.
    """
    runs = [line for run in runs for line in _split_lines(run)]
    statistics = _RunStatistics(tokens, runs)
    for run in runs:
        if len(run) > 1:
            boundary = find_argument_boundary(tokens, run)
            yield from (
                (run[:boundary], run[boundary:]) if boundary else _RunSegmenter(tokens, run, statistics).find_names()
            )
        elif generate_hypotheses((run[0].component,)):
            yield run


def _split_lines(run: list[ComponentSpan]) -> list[list[ComponentSpan]]:
    """Split a long run, which is a list with one name per line. A short run may be one wrapped name, and is kept."""
    if len(run) <= MAX_TEMPLATE_LENGTH:
        return [run]
    boundaries = [0, *(index for index in range(1, len(run)) if _is_unforced_break(run[index])), len(run)]
    return [run[start:end] for start, end in pairwise(boundaries)]


def _is_unforced_break(span: ComponentSpan) -> bool:
    """Return True if `span` starts a new line or table cell, and no pattern forces the name to continue."""
    return span.follows_break and span.join_probability < FORCED_NAME_CONTINUATION.continuation_probability


class _RunStatistics:
    """Document-level counts of how each name word is used."""

    def __init__(self, tokens: Tokens, runs: list[list[ComponentSpan]]) -> None:
        norms = tokens.norms
        self.first_stem_counts = Counter(get_stem(norms[run[0].end - 1]) for run in runs)
        self.last_stem_counts = Counter(get_stem(norms[run[-1].end - 1]) for run in runs)
        self.last_norm_counts = Counter(norms[run[-1].end - 1] for run in runs)
        self.surname_stem_counts = Counter(get_stem(norms[run[-1].end - 1]) for run in runs if len(run) > 1)
        leading_initials = sum(run[0].component.classes == ComponentClass.INITIAL for run in runs)
        trailing_initials = sum(run[-1].component.classes == ComponentClass.INITIAL for run in runs)
        self.prefers_leading_initials = leading_initials > trailing_initials
        # Pairs of consecutive one-word runs in one sentence.
        self.cooccurrence_counts = Counter(
            frozenset([get_stem(norms[left[0].start]), get_stem(norms[right[0].start])])
            for left, right in pairwise(runs)
            if len(left) == len(right) == 1 and not any(tokens.is_sent_start[left[0].end : right[0].end])
        )

    def is_masculine(self, norm: str) -> bool:
        """Return True if `norm` is masculine by its form or by the document's counts.

        «Бегушева» is masculine in a document where «Бегушев» is frequent and «Бегушевой» is rare.
        """
        if is_masculine_only_surname(norm):
            return True
        counts, base = self.last_norm_counts, norm[:-1]
        return norm.endswith(("а", "у")) and counts[base] > _MIN_MASCULINE_RATIO * (counts[base + "ой"] + 1)


def _is_feminine_name(components: tuple[NameComponent, ...]) -> bool:
    hypotheses = generate_hypotheses(components)
    return bool(hypotheses) and hypotheses[0].gender == FEMALE


def _is_indeclinable_surname(form: str) -> bool:
    analyses = analyze_name_word(normalize_word(form)).get((LAST, MALE), ())
    min_score = max((score for score, _, _ in analyses), default=-inf) - costs.ANALYSIS_MARGIN
    return any(cases == ALL_CASES_MASK and score > min_score for score, _, cases in analyses)


class _RunSegmenter:
    """Viterbi segmentation of one run. Indexes refer to components; boundary `index` is before component `index`."""

    def __init__(self, tokens: Tokens, run: list[ComponentSpan], statistics: _RunStatistics) -> None:
        self.run, self.statistics = run, statistics
        self.components = tuple([span.component for span in run])
        self.norms = [tokens.norms[span.end - 1] for span in run]
        self.stems = [get_stem(norm) for norm in self.norms]
        # If the document often uses two adjacent words separately, only agreement is evidence that they are one name.
        self.is_used_separately = [False] + [
            min(statistics.last_stem_counts[left], statistics.first_stem_counts[right]) >= _MIN_SEPARATE_USES
            for left, right in pairwise(self.stems)
        ]
        self.join_probabilities = [self._estimate_join_probability(index) for index in range(len(run))]
        self.previous_norm = tokens.get_norm(run[0].start - 1)
        hypotheses = generate_hypotheses(self.components) if len(run) <= MAX_TEMPLATE_LENGTH else ()
        self.unsplit_hypothesis = hypotheses[0] if hypotheses else None
        # After a relational noun, the run may start with its possessor: «вдова Ельцина Наина».
        self.has_possessor = is_relational_person_noun(self.previous_norm) and not self._is_complete_name()
        # The cases that the context allows for the whole run as one name, and for the first of several names.
        governed_cases = make_case_mask(load_preposition_cases().get(self.previous_norm, ()))
        self.unsplit_cases = self.prefix_cases = governed_cases or ALL_CASES_MASK
        if self.has_possessor:
            self.prefix_cases = 1 << GEN
            self.unsplit_cases = 1 << GEN | make_case_mask(tokens.get_lexeme(run[0].start - 1).morph.noun_cases)

    def _estimate_join_probability(self, index: int) -> float:
        probability, is_used_separately = self.run[index].join_probability, self.is_used_separately[index]
        if is_used_separately and (
            self._is_gender_boundary(index) or self._is_first_name_boundary(index) or self._is_person_pair()
        ):
            return costs.DISTINCT_PERSON_JOIN_PROBABILITY
        if probability == FORCED_NAME_CONTINUATION.continuation_probability:
            return probability
        if is_used_separately:
            return costs.NEUTRAL_JOIN_PROBABILITY
        return min(max(probability, costs.MIN_JOIN_PROBABILITY), costs.MAX_JOIN_PROBABILITY)

    def _is_person_pair(self) -> bool:
        """Return True if the run is two words that name different people: «сказал Трамп Абэ».

        Either each word is the surname of a full name elsewhere, or the words often co-occur in a sentence and the
        second is indeclinable, so that agreement is no evidence.
        """
        if len(self.run) != 2:
            return False
        is_frequent_pair = self.statistics.cooccurrence_counts[frozenset(self.stems)] >= _MIN_SEPARATE_USES
        if is_frequent_pair and _is_indeclinable_surname(self.components[-1].form):
            return True
        left_count, right_count = (self.statistics.surname_stem_counts[word_stem] for word_stem in self.stems)
        return left_count > 0 and right_count > 1 and not (self._is_first_name(0) or self._is_first_name(1))

    def _is_first_name_boundary(self, index: int) -> bool:
        """Return True between a first name with a patronymic and another first name, in either order.

        An example is «сказала Анна Петровна Любаше».
        """
        if self._is_first_name_with_patronymic(index - 2):
            extra_index = index
        elif self._is_first_name_with_patronymic(index):
            extra_index = index - 1
        else:
            return False
        return self._is_first_name(extra_index) and not has_surname_suffix(self.stems[extra_index])

    def _is_first_name(self, index: int) -> bool:
        return ComponentClass.FIRST_NAME in self.components[index].classes

    def _is_first_name_with_patronymic(self, start: int) -> bool:
        return (
            0 <= start < len(self.run) - 1
            and self._is_first_name(start)
            and ComponentClass.PATRONYMIC in self.components[start + 1].classes
        )

    def _is_gender_boundary(self, index: int) -> bool:
        """Return True between a feminine name and a masculine word, in either order.

        Examples are «сказала Домна Осиповна Бегушеву» and «спросил Бегушев Домну Осиповну».
        """
        left, right = self.components[max(0, index - 2) : index], self.components[index : index + 2]
        if self.statistics.is_masculine(self.norms[index]) and _is_feminine_name(left):
            return True
        return self.statistics.is_masculine(self.norms[index - 1]) and _is_feminine_name(right)

    def _is_complete_name(self) -> bool:
        """Return True for a first name with a surname, and for a whole genitive: «представителя Пак Олега Ильича»."""
        if (hypothesis := self.unsplit_hypothesis) is None:
            return False
        if hypothesis.slots == ("last", "first", "patronymic"):
            return bool(hypothesis.cases >> GEN & 1)
        return hypothesis.slots == ("first", "last") and self._is_first_name(0)

    def find_names(self) -> list[list[ComponentSpan]]:
        """Return the components of each name in the best segmentation."""
        if self._is_single_name():
            return [self.run]
        # For each prefix of the run: its best score, the start of its last segment, and whether that is a name.
        scores, backpointers = [0.0], [(0, False)]
        for end in range(1, len(self.run) + 1):
            is_word = ComponentClass.WORD in self.components[end - 1].classes
            skip_cost = costs.SKIPPED_WORD_COST if is_word else costs.SKIPPED_MARKER_COST
            starts = range(max(end - MAX_TEMPLATE_LENGTH, 0), end)
            candidates = [(scores[start] + self._score_segment(start, end), start, True) for start in starts]
            score, start, is_name = max((scores[-1] - skip_cost, end - 1, False), *candidates)
            scores.append(score)
            backpointers.append((start, is_name))
        names, end = [], len(self.run)
        while end:
            start, is_name = backpointers[end]
            if is_name:
                names.append(self.run[start:end])
            end = start
        return names[::-1]

    def _is_single_name(self) -> bool:
        """Return True if the run is clearly one name. This fast path skips the search for most runs."""
        hypothesis, length = self.unsplit_hypothesis, len(self.run)
        if hypothesis is None or self.has_possessor or length > _MAX_FAST_PATH_LENGTH:
            return False
        return (
            not any(span.follows_break for span in self.run[1:])
            and hypothesis.score > costs.MIN_FAST_PATH_WORD_SCORE * length
            and bool(hypothesis.cases & self.unsplit_cases)
            and min(self.join_probabilities[1:]) > costs.MIN_FAST_PATH_JOIN_PROBABILITY
        )

    def _score_segment(self, start: int, end: int) -> float:
        """Return the log probability that the components from `start` to `end` are one name."""
        score = self._score_prefix_parse(end) if start == 0 else self._score_parse(start, end)
        for index in range(start + 1, end):
            is_break = _is_unforced_break(self.run[index])
            score += -costs.LINE_BREAK_COST if is_break else log(self.join_probabilities[index])
        if start and not _is_unforced_break(self.run[start]):
            split_cost = 0 if self.is_used_separately[start] else costs.SPLIT_COST
            score += log(1 - self.join_probabilities[start]) - split_cost
        initial_index = start if self.statistics.prefers_leading_initials else end - 1
        if self.components[initial_index].classes == ComponentClass.INITIAL:
            score += costs.INITIALS_ORDER_BONUS
        return score

    def _score_parse(self, start: int, end: int) -> float:
        hypotheses = generate_hypotheses(self.components[start:end])
        return hypotheses[0].score if hypotheses else -inf

    def _score_prefix_parse(self, end: int) -> float:
        """Return the best parse score of the run's first segment, which the preceding token constrains."""
        is_whole_run = end == len(self.run)
        hypotheses = generate_hypotheses(self.components[:end])
        if end > 1 and self.previous_norm == "и":
            hypotheses += generate_hypotheses(self.components[:end], shared_surname=True)
        allowed_cases = self.unsplit_cases if is_whole_run else self.prefix_cases
        scores = [
            hypothesis.score - (0 if hypothesis.cases & allowed_cases else costs.CASE_MISMATCH_COST)
            for hypothesis in hypotheses
        ]
        score = max(scores, default=-inf)
        if self.has_possessor and not is_whole_run:
            is_known = self.statistics.last_stem_counts[self.stems[end - 1]]
            score += costs.KNOWN_POSSESSOR_BONUS if is_known else costs.SPLIT_COST
        return score
