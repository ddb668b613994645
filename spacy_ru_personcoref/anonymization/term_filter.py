"""Tell a document's own terms from names, by the evidence of the whole text."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from statistics import fmean

from ..names.detection.predictions import TokenPredictions, get_name_token_probability
from ..text.lexemes import get_lexeme, get_person_noun_tags
from ..text.phonetic_keys import get_stem
from ..text.tokens import Tokens
from . import thresholds
from .name_words import find_lexicon_analyses, is_unambiguous_name
from .spans import NameSpan


def find_terms(
    tokens: Tokens, capitalized: Iterable[int], predictions: TokenPredictions, spans: Iterable[NameSpan]
) -> set[int]:
    """Return the indexes of the tokens whose word the text repeats with a low mean P(person).

    capitalized: The indexes of the tokens to test.
    spans: The detected names. A word that occurs in a name of several parts is no term.
    """
    name_stems = {
        get_stem(tokens.norms[index])
        for span in spans
        if len(span.parts) > 1 and span.confidence >= thresholds.MIN_STRONG_CONFIDENCE
        for index in tokens.get_token_range(span.start, span.end)
    }
    indexes_by_stem: dict[str, list[int]] = defaultdict(list)
    for index in capitalized:
        indexes_by_stem[get_stem(tokens.norms[index])].append(index)

    def is_term(indexes: list[int]) -> bool:
        norm = tokens.norms[indexes[0]]
        mean_probability = fmean(get_name_token_probability(predictions, index) for index in indexes)
        if len(indexes) >= thresholds.MIN_FREQUENT_TERM_COUNT:
            is_name = get_lexeme(norm).in_vocabulary and is_unambiguous_name(norm)
            return mean_probability < thresholds.MAX_FREQUENT_TERM_PROBABILITY and not is_name
        may_be_name = find_lexicon_analyses(norm) or get_person_noun_tags(norm)  # «Батиста», «Мадонна»
        return mean_probability < thresholds.MAX_TERM_PROBABILITY and not may_be_name

    return {
        index
        for stem, indexes in indexes_by_stem.items()
        if len(stem) > 1 and len(indexes) >= thresholds.MIN_TERM_COUNT and stem not in name_stems and is_term(indexes)
        for index in indexes
    }


def is_doubtful_term(tokens: Tokens, span: NameSpan, terms: Collection[int]) -> bool:
    """Return True if `span` is uncertain, and all its tokens are among the `terms` that `find_terms` returned."""
    if not terms or span.confidence >= thresholds.MIN_STRONG_CONFIDENCE:
        return False
    return all(index in terms for index in tokens.get_token_range(span.start, span.end))
