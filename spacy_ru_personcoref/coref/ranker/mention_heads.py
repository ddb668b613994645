"""Choose the head token of each given phrase: its name, or else its first nominal."""

from bisect import bisect_left
from collections.abc import Sequence

from ...morphology.person_nouns import is_relational_person_noun
from ...text.lexemes import get_lexeme, get_person_noun_tags
from ...text.tokens import Tokens
from ...types import ChainRecord

_NOMINAL_TAGS = frozenset(["NOUN", "LATN", "UNKN"])
_MAX_PHRASE_TOKENS = 60


def choose_head_indexes(tokens: Tokens, spans: Sequence[range], name_chains: list[ChainRecord]) -> list[int]:
    """Return the head index of each of `spans`. Two spans share a head only if one has no other token."""
    names = {}
    for chain in name_chains:
        for name in chain.mentions:
            name_span = tokens.get_token_range(name.start_char, name.end_char)
            names[name_span.start] = (
                name_span,
                tokens.get_token_range(name.phrase_start, name.end_char).start,
                len(chain.mentions) > 1,
            )
    name_starts = sorted(names)
    head_indexes = [0] * len(spans)
    nested_indexes: set[int] = set()
    for span_index in sorted(range(len(spans)), key=lambda span_index: len(spans[span_index])):
        span = spans[span_index]
        free_indexes = [index for index in span[:_MAX_PHRASE_TOKENS] if index not in nested_indexes] or [span.start]
        head_index = _find_first_nominal(tokens, free_indexes)
        for start in name_starts[bisect_left(name_starts, span.start) : bisect_left(name_starts, span.stop)]:
            if start in free_indexes and _is_headed_by_name(tokens, span, head_index, *names[start]):
                head_index = start
                break
        head_indexes[span_index] = head_index
        nested_indexes.update(span[:_MAX_PHRASE_TOKENS])
    return head_indexes


def _find_first_nominal(tokens: Tokens, indexes: list[int]) -> int:
    def get_rank(index: int) -> int:
        norm = tokens.norms[index]
        tag = get_lexeme(norm).tag
        if not norm[0].isalnum():
            return 4
        if not _NOMINAL_TAGS.isdisjoint(tag) or get_person_noun_tags(norm):
            return 0
        return 1 if "NPRO" in tag else 3 if "PREP" in tag or "PRCL" in tag else 2

    return min(indexes, key=get_rank)


def _is_headed_by_name(
    tokens: Tokens, span: range, nominal_index: int, name: range, descriptor_start: int, is_repeated: bool
) -> bool:
    """Return True if the phrase refers to the name in it: «министр Иванов», but not «жена Иванова»."""
    if nominal_index >= descriptor_start:
        return True
    norm = tokens.norms[nominal_index]
    closes_phrase = span.stop == name.stop and not is_relational_person_noun(norm)
    return bool(get_person_noun_tags(norm)) and (is_repeated or closes_phrase)
