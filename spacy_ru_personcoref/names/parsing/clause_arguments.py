"""Tell one name beside a verb from that verb's subject and object, side by side: «шепнул Мэри Матвей»."""

from collections.abc import Iterable
from math import inf

from ...data import load_word_set
from ...morphology.declension import FAMILY
from ...syntax.agreement import get_subject_gender, is_third_singular_predicate
from ...syntax.government import get_object_case
from ...text.lexemes import ACC, DAT, NOM, Probability
from ...text.tokens import DASHES, Tokens
from ..lexicon.diminutives import load_russian_first_names
from ..word_analyses import ALL_CASES_MASK
from . import segmentation_costs as costs
from .component_spans import ComponentSpan
from .components import ComponentClass, NameComponent
from .hypotheses import NameHypothesis, generate_hypotheses
from .templates import MAX_TEMPLATE_LENGTH

_OBLIQUE_CASES = ALL_CASES_MASK & ~(1 << NOM)
_USUAL_SLOTS = frozenset(
    [("first", "last"), ("first", "patronymic"), ("first", "patronymic", "last"), ("last", "first", "patronymic")]
)


def find_argument_boundary(tokens: Tokens, run: list[ComponentSpan]) -> int | None:
    """Return the index in `run` at which a second name starts, if the two are the arguments of an adjacent verb.

    RETURNS: None if there is no such verb, or if `run` is more probable as one name.
    """
    verb_index = _find_adjacent_verb(tokens, run) if len(run) <= MAX_TEMPLATE_LENGTH else None
    if verb_index is None or any(span.follows_break for span in run[1:]):
        return None
    verb, components = tokens.get_lexeme(verb_index), tuple([span.component for span in run])
    gender, unsplit_hypotheses = get_subject_gender(verb.tag), generate_hypotheses(components)
    if unsplit_hypotheses and _is_usual_subject(unsplit_hypotheses[0], gender):
        return None
    is_inverted_clause = verb_index < run[0].start and tokens.get_norm(verb_index - 1) in DASHES
    missing_subject_cost = costs.CASE_MISMATCH_COST if is_inverted_clause else costs.DISTANT_SUBJECT_COST
    unsplit_score = max(
        _score_subject(unsplit_hypotheses, gender),
        _get_max_score(unsplit_hypotheses) - missing_subject_cost,
    )
    governed_case = get_object_case(verb)
    object_cases = 1 << DAT | 1 << (ACC if governed_case is None else governed_case)
    # Before the subject, a name may also end a prepositional or a noun phrase: «на встрече с Эммой Кларк Званцев…».
    left_cases = _OBLIQUE_CASES if verb_index > run[0].start else object_cases
    is_governed = _is_governed(tokens, run[0].start)
    best_score, best_boundary = unsplit_score + costs.ARGUMENT_SPLIT_COST, None
    for boundary in range(1, len(run)):
        left, right = generate_hypotheses(components[:boundary]), generate_hypotheses(components[boundary:])
        is_left_object = is_governed or _is_evident_object(left, components[:boundary], is_inverted_clause)
        is_right_object = _is_evident_object(right, components[boundary:], is_inverted_clause)
        score = max(
            _score_subject(left, gender) + _score_object(right if is_right_object else (), object_cases),
            _score_object(left if is_left_object else (), left_cases) + _score_subject(right, gender),
        )
        if score > best_score:
            best_score, best_boundary = score, boundary
    return best_boundary


def _is_evident_object(
    hypotheses: tuple[NameHypothesis, ...], components: tuple[NameComponent, ...], is_inverted_clause: bool
) -> bool:
    """Return True for an inflected name, or for a known first name in a reporting clause, which often has an addressee.

    Any other indeclinable word is a part of the subject's name: «выступит Реджеп Тайип Эрдоган».
    """
    is_addressee = is_inverted_clause and len(components) == 1 and ComponentClass.FIRST_NAME in components[0].classes
    return is_addressee or (bool(hypotheses) and not hypotheses[0].cases >> NOM & 1)


def _find_adjacent_verb(tokens: Tokens, run: list[ComponentSpan]) -> int | None:
    """Return the index of a verb directly before or after `run` that has no subject on its other side."""
    start, end = run[0].start, run[-1].end
    if not tokens.is_sent_start[start] and _is_singular_verb(tokens, start - 1):
        previous_cases = tokens.get_lexeme(start - 2).morph.noun_cases
        has_subject = not tokens.is_sent_start[start - 1] and NOM in previous_cases and ACC not in previous_cases
        return None if has_subject else start - 1
    verb_index = end + (tokens.get_norm(end) == "не")
    return verb_index if _is_singular_verb(tokens, verb_index) and not tokens.is_sent_start[end] else None


def _is_governed(tokens: Tokens, index: int) -> bool:
    """Return True if the token at `index` follows a preposition, or a noun that introduces a source: «по словам»."""
    previous = tokens.get_lexeme(index - 1)
    return "PREP" in previous.tag or not load_word_set("attribution_nouns").isdisjoint(
        (previous.lemma, tokens.get_norm(index - 1))
    )


def _is_singular_verb(tokens: Tokens, index: int) -> bool:
    lexeme = tokens.get_lexeme(index)
    return (
        "VERB" in lexeme.tag
        and is_third_singular_predicate(lexeme.tag)
        and lexeme.morph.common_probability > Probability.HALF
    )


def _is_usual_subject(hypothesis: NameHypothesis, gender: str | None) -> bool:
    """Return True for an ordinary full name that agrees with the verb. This fast path covers most runs."""
    return (
        hypothesis.slots in _USUAL_SLOTS
        and _can_be_subject(hypothesis, gender)
        and hypothesis.lemmas[-1] not in load_russian_first_names()
    )


def _can_be_subject(hypothesis: NameHypothesis, gender: str | None) -> bool:
    return bool(hypothesis.cases >> NOM & 1) and hypothesis.gender != FAMILY and gender in (None, hypothesis.gender)


def _get_max_score(hypotheses: Iterable[NameHypothesis]) -> float:
    return max((hypothesis.score for hypothesis in hypotheses), default=-inf)


def _score_subject(hypotheses: Iterable[NameHypothesis], gender: str | None) -> float:
    return _get_max_score(hypothesis for hypothesis in hypotheses if _can_be_subject(hypothesis, gender))


def _score_object(hypotheses: Iterable[NameHypothesis], cases: int) -> float:
    return _get_max_score(hypothesis for hypothesis in hypotheses if hypothesis.cases & cases)
