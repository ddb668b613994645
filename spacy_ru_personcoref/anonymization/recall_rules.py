"""Rules that raise recall: each accepts a token that the detector rejected but that may still be a name."""

from collections.abc import Callable
from operator import attrgetter

from ..data import load_word_labels, load_word_set
from ..morphology.person_nouns import get_honorific_lemma, is_job_title, is_relational_person_noun
from ..names import priors
from ..names.detection.candidates import is_common_non_name
from ..names.detection.predictions import TokenPredictions, get_name_token_probability
from ..names.lexicon.lookup import SURNAME_COLUMN, get_entity_type_ratios, get_lexicon_probability
from ..rule_set import RuleSet
from ..text.lexemes import NOM
from ..text.normalization import is_cyrillic, is_latin
from ..text.tokens import NO_SPACE, QUOTES, SPACE, Tokens
from ..types import FIRST, LAST, PATRONYMIC
from . import thresholds
from .name_context import WordNeighbors, find_initial_pair, get_trigger_type, is_after_name_trigger
from .name_words import (
    compute_name_ratio,
    find_lexicon_analyses,
    get_cyrillic_spellings,
    get_name_parts,
    is_common_lexeme,
    is_organization_name,
    is_suffixed_surname,
    is_unambiguous_name,
)
from .non_name_rules import NON_NAME_RULES
from .span_index import SpanIndex
from .spans import NameSpan

_MAX_ACRONYM_LENGTH = 4
_LITIGANT_PHRASES = (("взыскать", "с"), ("в", "пользу"), ("по", "иску"))


class RecallContext:
    """The input of the rules: a text's tokens, its masked spans and the detector's predictions."""

    def __init__(self, span_index: SpanIndex, predictions: TokenPredictions) -> None:
        self.span_index, self.predictions = span_index, predictions
        self.tokens, self.masked = span_index.tokens, span_index.masked
        neighbors = WordNeighbors(self.tokens)
        self.get_neighbors, self._has_tags = neighbors.get_indexes, neighbors.has_tags

    def get_probability(self, index: int) -> float:
        """Return the detector's P(person) for the token at `index`."""
        return get_name_token_probability(self.predictions, index)

    def get_adjacent_spans(self, index: int) -> dict[int, NameSpan]:
        """Return the span of each masked neighbor of the token at `index`, by the neighbor's index."""
        if not self._has_tags and index - 1 not in self.masked and index + 1 not in self.masked:
            return {}
        spans = ((neighbor, self.span_index.get_span(neighbor)) for neighbor in self.get_neighbors(index))
        return {neighbor: span for neighbor, span in spans if span}

    def score_token(self, index: int) -> float:
        """Return the confidence that the token at `index` is a name, or 0 if it must not be masked."""
        if self._is_ordinary_word(index):
            return 0.0
        rules = RECALL_RULES if len(self.tokens.norms[index]) > 1 else (_is_initial,)
        rule = next((rule for rule in rules if rule(self, index)), None)
        if rule is None or any(is_non_name(self.tokens, index) for is_non_name in NON_NAME_RULES):
            return 0.0
        return max(self.get_probability(index), _RULE_CONFIDENCES.get(rule, thresholds.MIN_INITIAL_PROBABILITY))

    def _is_ordinary_word(self, index: int) -> bool:
        """Return True if no rule need test the token: it is no word, or a common one without an unexpected capital."""
        form, norm = self.tokens.forms[index], self.tokens.norms[index]
        if not form[0].isalpha():
            return True
        if len(form) == 1 or self.get_probability(index) >= thresholds.MIN_COMMON_WORD_PROBABILITY:
            return False
        is_capital_expected = self.tokens.is_capital_expected[index] and index + 1 not in self.masked
        has_expected_casing = form.islower() or is_capital_expected
        return norm in load_word_set("function_words") or (has_expected_casing and is_common_non_name(norm))


def _is_initial(context: RecallContext, index: int) -> bool:
    """Return True for a probable initial, and for a one-letter surname before a name: «Е Сяоин»."""
    tokens = context.tokens
    if tokens.get_norm(index + 1) == ".":
        is_probable = context.get_probability(index) >= thresholds.MIN_INITIAL_PROBABILITY
        return is_probable and tokens.forms[index] not in "IVX"
    is_before_name = index + 1 in context.masked and tokens.separators[index + 1] == SPACE
    return is_before_name and tokens.get_form(index - 1).islower() and tokens.forms[index].isupper()


def has_min_probability(context: RecallContext, index: int) -> bool:
    """Accept a token by its P(person). A lowercase or common word, an acronym and a title need a higher one."""
    tokens, lexeme = context.tokens, context.tokens.get_lexeme(index)
    if is_common_lexeme(lexeme) and "inan" in lexeme.tag and lexeme.lemma != tokens.norms[index]:
        return False  # «Стороны» of a contract
    is_unlikely = is_common_lexeme(lexeme) or tokens.forms[index].islower()
    threshold = thresholds.MIN_COMMON_WORD_PROBABILITY if is_unlikely else thresholds.MIN_PROBABILITY
    form = tokens.forms[index]
    is_acronym = form.isupper() and len(form) <= _MAX_ACRONYM_LENGTH and is_cyrillic(form) and not lexeme.in_vocabulary
    if is_acronym or (_is_in_title(tokens, index) and not find_lexicon_analyses(tokens.norms[index])):
        threshold = thresholds.MIN_TITLE_PROBABILITY
    return context.get_probability(index) >= threshold


def _is_in_title(tokens: Tokens, index: int) -> bool:
    """Return True for a word with a number, a quotation's first word, and a word of a Latin phrase."""
    form = tokens.forms[index]
    if form[-1].isdigit() or (tokens.get_norm(index - 1) in QUOTES and tokens.separators[index] == NO_SPACE):
        return True
    return is_latin(form) and sum(map(is_latin, tokens.forms[max(index - 3, 0) : index + 4])) > 2


def is_adjacent_to_name(context: RecallContext, index: int) -> bool:
    """Accept a token next to a masked one, such as the rest of a foreign name: «Абдель Фаттах»."""
    tokens = context.tokens
    spans = context.get_adjacent_spans(index)
    if not spans or (tokens.is_capital_expected[index] and is_common_lexeme(tokens.get_lexeme(index))):
        return False
    if min(spans) > index and _is_inanimate_before_surname(context, index):
        return context.get_probability(index) >= thresholds.MIN_INANIMATE_PROBABILITY
    is_probable = context.get_probability(index) >= thresholds.MIN_ADJACENT_PROBABILITY
    return is_probable or _is_unknown_proper_noun(tokens, index)


def _is_inanimate_before_surname(context: RecallContext, index: int) -> bool:
    """Return True for an inanimate noun before a name with a surname: «Фонд Прохорова», «Центра Олег Сомов».

    Before a name without a surname, the noun may be that surname.
    """
    lexeme, span = context.tokens.get_lexeme(index), context.span_index.get_span(index + 1)
    is_inanimate = (
        context.tokens.forms[index].istitle()
        and lexeme.in_vocabulary
        and lexeme.morph.common_probability == 1
        and "inan" in lexeme.tag
    )
    if not is_inanimate or span is None:
        return False
    best_analysis = max(find_lexicon_analyses(context.tokens.norms[index + 1]), key=attrgetter("score"), default=None)
    return any(item.part == LAST for item in (*span.parts, best_analysis) if item)


def _is_unknown_proper_noun(tokens: Tokens, index: int) -> bool:
    """Return True for a capitalized Cyrillic token that is no dictionary word, location or organization."""
    _, location_ratio, organization_ratio = get_entity_type_ratios(tokens.norms[index])
    is_known = tokens.get_lexeme(index).in_vocabulary or location_ratio or organization_ratio
    return tokens.forms[index].istitle() and is_cyrillic(tokens.norms[index]) and not is_known


def is_missing_name_part(context: RecallContext, index: int) -> bool:
    """Accept a lexicon name, in any casing and alphabet, as a part that an adjacent name lacks: «платон Жарков».

    A common word must agree with that name, and be cased like it unless it precedes a patronymic.
    """
    tokens = context.tokens
    for neighbor, span in context.get_adjacent_spans(index).items():
        parts = {part_span.part for part_span in span.parts}
        analyses = [analysis for analysis in find_lexicon_analyses(tokens.norms[index]) if analysis.part not in parts]
        if not analyses:
            continue
        lexeme = tokens.get_lexeme(index)
        if not lexeme.in_vocabulary or lexeme.morph.common_probability < thresholds.MIN_COMMON_RATIO:
            return True
        neighbor_analyses = find_lexicon_analyses(tokens.norms[neighbor])
        agreeing_parts = {
            (analysis.part, other.part)
            for analysis in analyses
            for other in neighbor_analyses
            if analysis.gender == other.gender and analysis.cases & other.cases and other.part in parts
        }
        if (FIRST, PATRONYMIC) in agreeing_parts and index < neighbor:
            return True
        is_lowercase = tokens.forms[index].islower() and tokens.forms[neighbor].islower()
        if (
            is_lowercase
            and agreeing_parts
            and (is_suffixed_surname(tokens.norms[index]) or not is_common_lexeme(lexeme))
        ):
            return True
    return False


def is_foreign_name_part(context: RecallContext, index: int) -> bool:
    """Accept a Latin word that completes a Latin name («карта brenda Whitmore»), or a name with a patronymic."""
    tokens, form = context.tokens, context.tokens.forms[index]
    if not is_latin(form) or is_organization_name(tokens.norms[index]):
        return False
    for neighbor, span in context.get_adjacent_spans(index).items():
        neighbor_form, neighbor_parts = tokens.forms[neighbor], get_name_parts(tokens.norms[neighbor])
        parts = {part_span.part for part_span in span.parts}
        if {FIRST, LAST, PATRONYMIC} <= parts:
            continue
        if not is_latin(neighbor_form):
            if PATRONYMIC in neighbor_parts | parts:
                return True
        elif len(parts) == 1:
            is_surname = FIRST in neighbor_parts and neighbor < index and form[0].isupper()
            if is_surname or (index < neighbor and not is_latin(tokens.get_form(index - 1))):
                return True
    return False


def is_after_latin_first_name(context: RecallContext, index: int) -> bool:
    """Accept a capitalized Latin word after a first name that starts a Latin phrase: «получит edgar Blackwood»."""
    tokens, form = context.tokens, context.tokens.forms[index]
    if not is_latin(form) or form.islower() or tokens.separators[index] != SPACE:
        return False
    previous_norm = tokens.get_norm(index - 1)
    is_phrase_start = is_latin(previous_norm) and not is_latin(tokens.get_norm(index - 2))
    return is_phrase_start and any(
        analysis.part == FIRST and analysis.lemma in get_cyrillic_spellings(previous_norm)
        for analysis in find_lexicon_analyses(previous_norm)
    )


def is_noun_before_given_names(context: RecallContext, index: int) -> bool:
    """Accept a capitalized noun before a first name and a patronymic that lack a surname: «Скатерть Олег Ильич».

    The noun must be a lexicon surname, or else be no title and start a phrase that ends with the patronymic.
    """
    tokens = context.tokens
    span = context.get_adjacent_spans(index).get(index + 1)
    if span is None or len(span.parts) != 2 or span.parts[0].case != NOM or tokens.forms[index].islower():
        return False
    norm, lexeme = tokens.norms[index], tokens.get_lexeme(index)
    if PATRONYMIC not in get_name_parts(tokens.get_norm(index + 2)) or NOM not in lexeme.morph.noun_cases:
        return False
    if get_honorific_lemma(norm) or is_relational_person_noun(norm):
        return False
    is_title = is_job_title(norm) or norm in load_word_labels("parties") or norm in load_word_set("court_roles")
    is_phrase_end = not tokens.get_norm(index + 3).isalpha()
    return get_lexicon_probability(norm, SURNAME_COLUMN) > priors.RARE_SURNAME or (is_phrase_end and not is_title)


def is_surname_with_initials(context: RecallContext, index: int) -> bool:
    """Accept a lexicon surname beside two initials in any casing («полянский к.в.»), and that of «им. М. Горького»."""
    tokens = context.tokens
    if (
        tokens.get_norm(index - 4) == "им"
        and tokens.get_norm(index - 1) == "."
        and tokens.get_form(index - 2).isupper()
    ):
        return tokens.forms[index].istitle()
    if not find_initial_pair(tokens, index):
        return False
    return is_suffixed_surname(tokens.norms[index]) or (
        not is_common_lexeme(tokens.get_lexeme(index)) and LAST in get_name_parts(tokens.norms[index])
    )


def is_name_after_trigger(context: RecallContext, index: int) -> bool:
    """Accept a lowercase surname that is also a common word, where a name is expected: «мой врач — седых»."""
    tokens = context.tokens
    return tokens.forms[index].islower() and is_after_name_trigger(tokens, index)


def is_dictionary_name(context: RecallContext, index: int) -> bool:
    """Accept a word that the dictionary has almost only as a name, even in a street name: «улица Пушкина»."""
    tokens, lexeme = context.tokens, context.tokens.get_lexeme(index)
    if tokens.forms[index].islower() or is_latin(tokens.forms[index]):
        return is_unambiguous_name(tokens.norms[index])
    is_listed = get_trigger_type(tokens, index) == "person"
    return is_listed or (lexeme.in_vocabulary and compute_name_ratio(lexeme) >= thresholds.UNAMBIGUOUS_NAME_RATIO)


def is_lexicon_surname(context: RecallContext, index: int) -> bool:
    """Accept a form of a suffixed surname in the lexicon, unless the dictionary has it mostly as another word.

    Court documents write surnames in upper case. If the dictionary lacks such a word, it needs no suffix, and after
    «взыскать с» no lexicon entry.
    """
    tokens = context.tokens
    norm, lexeme = tokens.norms[index], tokens.get_lexeme(index)
    if tokens.forms[index].isupper() and len(norm) > _MAX_ACRONYM_LENGTH and not lexeme.in_vocabulary:
        is_litigant = (tokens.get_norm(index - 2), tokens.get_norm(index - 1)) in _LITIGANT_PHRASES
        return is_cyrillic(norm) and (is_litigant or LAST in get_name_parts(norm))
    return (
        is_cyrillic(norm)
        and (not tokens.forms[index].islower() or tokens.is_in_uncased_sentence(index))
        and (not lexeme.in_vocabulary or lexeme.morph.get_probability("Surn") >= thresholds.MIN_SURNAME_RATIO)
        and is_suffixed_surname(norm)
    )


# The rules with their confidences, the highest first. These are hand-set estimates of a rule's precision.
_RULE_CONFIDENCES: dict[Callable[[RecallContext, int], bool], float] = {
    is_surname_with_initials: 0.5,
    is_name_after_trigger: 0.5,
    is_noun_before_given_names: 0.5,
    is_missing_name_part: 0.3,
    is_foreign_name_part: 0.3,
    is_dictionary_name: 0.3,
    is_adjacent_to_name: 0.3,
    is_after_latin_first_name: 0.2,
    is_lexicon_surname: 0.15,
    has_min_probability: 0.0,
}
RECALL_RULES: RuleSet[Callable[[RecallContext, int], bool]] = RuleSet.from_functions("doubts", *_RULE_CONFIDENCES)
