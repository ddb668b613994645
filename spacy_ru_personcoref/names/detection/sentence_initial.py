"""Postprocessing rules for sentence-initial homonyms, whose capital is no evidence: «Роман», «Надежда», «Комаров».

Each rule modifies `predictions` in place.
"""

from collections.abc import Iterator
from functools import cache

from ...data import read_data_table
from ...morphology.person_nouns import is_job_title
from ...syntax.agreement import get_subject_gender, get_tag_gender, is_third_singular_predicate
from ...text.lexemes import NOM, Probability, Tag, is_adjective
from ...text.phonetic_keys import get_stem
from ...text.tokens import Tokens
from .. import priors
from ..lexicon.lookup import SURNAME_COLUMN, get_lexicon_probability, is_first_name
from .predictions import (
    FORCED_NAME_START,
    LIKELY_THRESHOLD,
    NON_NAME_PREDICTION,
    POSSIBLE_THRESHOLD,
    TokenPredictions,
    get_name_token_probability,
)


def _iter_initial_homonyms(tokens: Tokens, predictions: TokenPredictions) -> Iterator[int]:
    """Yield the indexes of the sentence-initial candidates that may be common words."""
    return (
        index
        for index in predictions
        if tokens.is_capital_expected[index]
        and tokens.get_lexeme(index).in_vocabulary
        and tokens.get_lexeme(index).morph.common_probability > Probability.VERY_LOW
    )


def _find_first_name_homonym_tag(tokens: Tokens, index: int) -> Tag | None:
    """Return the tag of a first name as an inanimate noun in the nominative singular, or None."""
    tags = tokens.get_lexeme(index).morph.tags if is_first_name(tokens.norms[index]) else ()
    return next((tag for tag in tags if {"inan", "nomn", "sing"} <= tag), None)


def _find_surname_homonym_tag(tokens: Tokens, index: int) -> Tag | None:
    """Return the tag of a frequent surname as a noun, or None if it may be an object or has common gender («врач»)."""
    lexeme = tokens.get_lexeme(index)
    has_common_gender = "ms-f" in lexeme.tag or (
        is_job_title(lexeme.lemma) and lexeme.morph.get_probability("Surn") == 0
    )
    is_subject = lexeme.morph.noun_cases == {NOM} and not lexeme.morph.adjective_cases and get_tag_gender(lexeme.tag)
    is_surname = is_subject and get_lexicon_probability(tokens.norms[index], SURNAME_COLUMN) > priors.FREQUENT_SURNAME
    return lexeme.tag if is_surname and not has_common_gender else None


def reject_noun_before_possessor(tokens: Tokens, predictions: TokenPredictions) -> None:
    """Reject a homonym before a first name in an oblique case: «Роман Ивана Шмелёва» is a novel."""
    for index in _iter_initial_homonyms(tokens, predictions):
        next_tag = tokens.get_lexeme(index + 1).tag
        if (
            _find_first_name_homonym_tag(tokens, index)
            and get_name_token_probability(predictions, index + 1) > LIKELY_THRESHOLD
            and {"Name", "sing"} <= next_tag
            and "nomn" not in next_tag
        ):
            predictions[index] = NON_NAME_PREDICTION


def accept_noun_with_gender_mismatch(tokens: Tokens, predictions: TokenPredictions) -> None:
    """Accept a homonym if the next verb disagrees with the common noun in gender: «Слава ушёл», «Коваль уехала»."""
    for index in _iter_initial_homonyms(tokens, predictions):
        noun_tag = _find_first_name_homonym_tag(tokens, index) or _find_surname_homonym_tag(tokens, index)
        if noun_tag and get_subject_gender(tokens.get_lexeme(index + 1).tag) not in (None, get_tag_gender(noun_tag)):
            predictions[index] = FORCED_NAME_START


@cache
def _load_noun_government() -> dict[tuple[str, str], int]:
    return {
        (noun, preposition): int(case) for noun, preposition, case in read_data_table("lexicons/noun_government.txt")
    }


def reject_noun_with_complement(tokens: Tokens, predictions: TokenPredictions) -> None:
    """Reject a homonym before a prepositional phrase that it governs: «Надежда на помощь», «Роман о блокаде»."""
    for index in _iter_initial_homonyms(tokens, predictions):
        case = _load_noun_government().get((tokens.norms[index], tokens.get_norm(index + 1)))
        complement = tokens.get_lexeme(index + 2 + is_adjective(tokens.get_lexeme(index + 2).tag))
        if case in complement.morph.noun_cases and ("NPRO" not in complement.tag or tokens.norms[index + 2] == "себя"):
            predictions[index] = NON_NAME_PREDICTION


def reject_genitive_plural(tokens: Tokens, predictions: TokenPredictions) -> None:
    """Reject a possible genitive plural if no verb of its sentence takes one person as subject: «Комаров не было»."""
    mid_sentence_stems = None
    for index in _iter_initial_homonyms(tokens, predictions):
        if (
            get_name_token_probability(predictions, index + 1) > POSSIBLE_THRESHOLD
            or not tokens.get_form(index + 1).islower()
            or tokens.get_norm(index + 1) in ("и", "с")
            or not any({"gent", "plur"} <= tag and "Surn" not in tag for tag in tokens.get_lexeme(index).morph.tags)
            or is_first_name(tokens.norms[index])
        ):
            continue
        tags = (tokens.get_lexeme(other).tag for other in tokens.get_sentence(index))
        verb_tags = [tag for tag in tags if tag & {"VERB", "PRED", "PRTS"}]
        if mid_sentence_stems is None:
            mid_sentence_stems = {
                get_stem(tokens.norms[other]) for other in predictions if not tokens.is_capital_expected[other]
            }
        if (
            verb_tags
            and not any(map(is_third_singular_predicate, verb_tags))
            and get_stem(tokens.norms[index]) not in mid_sentence_stems
        ):
            predictions[index] = NON_NAME_PREDICTION
