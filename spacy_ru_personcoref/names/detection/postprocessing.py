"""Rules that need agreement or the whole text, which patterns cannot express. They run after the patterns.

Each rule modifies `predictions` in place.
"""

from collections.abc import Callable

from ...data import load_word_labels, load_word_set
from ...morphology.person_nouns import get_honorific_lemma, is_job_title
from ...rule_set import RuleSet
from ...syntax.government import LOCATIVE_PREPOSITIONS
from ...text.lexemes import NOM
from ...text.phonetic_keys import get_stem
from ...text.tokens import SPACE, Tokens
from ...types import FEMALE, FIRST, LAST, MALE, PATRONYMIC
from ..lexicon.lookup import is_first_name
from ..word_analyses import ALL_CASES_MASK, NameWordAnalysis, analyze_name_word
from . import thresholds
from .predictions import (
    FORCED_NAME_CONTINUATION,
    FORCED_NAME_START,
    LIKELY_THRESHOLD,
    POSSIBLE_THRESHOLD,
    TokenPredictions,
    get_name_token_probability,
)
from .sentence_initial import (
    accept_noun_with_gender_mismatch,
    reject_genitive_plural,
    reject_noun_before_possessor,
    reject_noun_with_complement,
)
from .toponyms import reject_abbreviated_street, reject_toponym
from .word_classes import CLASS_BITS, get_candidate_classes

_RECENT_MENTION_WINDOW = 1500  # tokens
_CASE_SCORE_MARGIN = 4  # an analysis counts within this log probability of the best one


def accept_surname_before_given_names(tokens: Tokens, predictions: TokenPredictions) -> None:
    """Accept any capitalized word that agrees with the next first name and patronymic: «Скатерть Олег Данилович»."""
    first_name_indexes = [
        index
        for index, prediction in predictions.items()
        if prediction.person_probability == 1 and predictions.get(index + 1) == FORCED_NAME_CONTINUATION
    ]
    for first_name_index in first_name_indexes:
        index = first_name_index - 1
        lacks_surname = (
            tokens.separators[first_name_index] == SPACE
            and get_name_token_probability(predictions, index) < 1
            and get_name_token_probability(predictions, first_name_index + 2) < LIKELY_THRESHOLD
        )
        if (
            not lacks_surname
            or not get_candidate_classes(tokens.forms[first_name_index + 1]) & CLASS_BITS["Patronymic"]
        ):
            continue
        # An uppercase heading often leaves a male surname undeclined: «СЫЧ ОЛЕГА ИЛЬИЧА».
        is_in_heading = (
            tokens.get_form(index).isupper()
            and get_name_token_probability(predictions, index) >= thresholds.MIN_VOCABULARY_PROBABILITY
        )
        if (is_in_heading and len(tokens.forms[index]) > 2) or _can_be_surname(tokens, index):
            predictions[index], predictions[first_name_index] = FORCED_NAME_START, FORCED_NAME_CONTINUATION
    sorted_items = sorted(predictions.items())  # restore text order, as a surname may be a new entry
    predictions.clear()
    predictions.update(sorted_items)


def _can_be_surname(tokens: Tokens, index: int) -> bool:
    """Return True if the token may be the surname of the first name and the patronymic that follow it."""
    class_mask, lexeme = get_candidate_classes(tokens.forms[index]), tokens.get_lexeme(index)

    def has_class(name: str) -> bool:
        return bool(class_mask & CLASS_BITS[name])

    if (
        not (has_class("Cap") and (has_class("Nounlike") or lexeme.morph.noun_cases))
        or has_class("Blank")
        or has_class("Kind")
        or len(tokens.forms[index]) < 2
        or tokens.norms[index] in load_word_set("short_titles")
    ):
        return False
    case_mask, is_known_surname = _compute_agreement_mask(tokens.norms[index : index + 3]), has_class("Surname")
    if tokens.is_capital_expected[index] or tokens.forms[index].isupper():  # the capital is no evidence
        verb_tag = tokens.get_lexeme(index + 3).tag
        is_object = "tran" in verb_tag and "PRTS" not in verb_tag and not is_known_surname
        is_common = lexeme.lemma in load_word_set("time_nouns") or (
            (has_class("Common") or not is_known_surname) and _is_recently_mentioned(tokens, index + 1)
        )
        return (
            bool(case_mask & 1 << NOM)
            and not (has_class("Person") or is_object or is_common)
            and (is_known_surname or any("nomn" in tag for tag in lexeme.morph.tags))
        )
    is_governed_location = has_class("Place") and (
        tokens.get_norm(index - 1) in LOCATIVE_PREPOSITIONS
        or not tokens.get_lexeme(index - 1).tag.isdisjoint(("NOUN", "ADJF"))
    )
    return (
        bool(case_mask)
        and not is_governed_location
        and not (has_class("Person") and not is_known_surname and _is_title(tokens, index))
        and not has_class("Body")
    )


def _compute_agreement_mask(norms: list[str]) -> int:
    """Return the mask of the cases in which three words may be one person's surname, first name and patronymic."""
    agreement_mask = 0
    for gender in (MALE, FEMALE):
        case_mask = ALL_CASES_MASK
        for norm, part in zip(norms, (LAST, FIRST, PATRONYMIC), strict=True):
            case_mask &= _merge_case_masks(analyze_name_word(norm).get((part, gender), ()))
        agreement_mask |= case_mask
    return agreement_mask


def _merge_case_masks(analyses: tuple[NameWordAnalysis, ...]) -> int:
    """Return the union of the case masks of the analyses within `_CASE_SCORE_MARGIN` of the best."""
    best_score = max((score for score, _, _ in analyses), default=0.0)
    merged_mask = 0
    for score, _, case_mask in analyses:
        if score > best_score - _CASE_SCORE_MARGIN:
            merged_mask |= case_mask
    return merged_mask


def _is_recently_mentioned(tokens: Tokens, index: int) -> bool:
    """Return True if the first name and the patronymic at `index` also occur shortly before it."""
    preceding_text = " ".join(tokens.norms[max(0, index - _RECENT_MENTION_WINDOW) : index])
    return " ".join(tokens.norms[index : index + 2]) in preceding_text


def _is_title(tokens: Tokens, index: int) -> bool:
    lemma = tokens.get_lexeme(index).lemma
    return (
        is_job_title(lemma)
        or get_honorific_lemma(tokens.norms[index]) is not None
        or lemma in load_word_labels("parties")
    )


def accept_surname_of_full_name(tokens: Tokens, predictions: TokenPredictions) -> None:
    """Accept a doubtful word that is elsewhere the surname of a confident full name: «Илья Ростов… Ростов был весел».

    A word that the classifier clearly rejects is left alone, so that one wrong full name does not spread.
    """
    doubtful_indexes = [
        index
        for index, (probability, _) in predictions.items()
        if POSSIBLE_THRESHOLD <= probability < LIKELY_THRESHOLD and tokens.forms[index].istitle()
    ]
    if not doubtful_indexes:
        return
    surname_stems = {
        get_stem(tokens.norms[index])
        for index, (probability, continuation_probability) in predictions.items()
        if min(probability, continuation_probability, get_name_token_probability(predictions, index - 1))
        >= thresholds.MIN_VOCABULARY_PROBABILITY
        and len(tokens.norms[index]) > 2
        and tokens.forms[index - 1].istitle()
        and not is_first_name(tokens.get_lexeme(index).lemma)
    }
    for index in doubtful_indexes:
        if get_stem(tokens.norms[index]) in surname_stems and tokens.get_norm(index - 1) not in LOCATIVE_PREPOSITIONS:
            predictions[index] = predictions[index]._replace(person_probability=thresholds.LIKELY_PROBABILITY)


POSTPROCESSING_RULES: RuleSet[Callable[[Tokens, TokenPredictions], None]] = RuleSet.from_functions(
    "corrections",
    reject_noun_before_possessor,
    accept_noun_with_gender_mismatch,
    reject_noun_with_complement,
    reject_genitive_plural,
    accept_surname_before_given_names,
    accept_surname_of_full_name,
    reject_toponym,
    reject_abbreviated_street,
)
