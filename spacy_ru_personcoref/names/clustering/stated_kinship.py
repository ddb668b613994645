"""Find two mentions of one chain that the text calls relatives, and that are therefore namesakes."""

from collections.abc import Iterator
from itertools import pairwise

from ...morphology.kinship import get_kinship_label
from ...morphology.person_nouns import get_noun_gender
from ...morphology.pronouns import SELF, load_pronouns
from ...text.lexemes import ACC, GEN, NOM, get_person_noun_tags, is_adjective
from ...text.tokens import DASHES, Tokens
from ...types import ChainRecord, MentionRecord

_MAX_GAP_CHARS = 160  # between the two names
_MAX_TITLE_TOKENS = 4  # between a kinship noun and a name


def find_related_namesakes(
    tokens: Tokens, names: list[MentionRecord], chains: list[ChainRecord]
) -> Iterator[list[MentionRecord]]:
    """Yield the mentions to detach from a chain: the second of two relatives, and its repetitions if its name differs.

    names: Every mention of `chains`, in text order.
    """
    chain_by_mention = {id(mention): chain for chain in chains for mention in chain.mentions}
    for first, second in pairwise(names):
        chain = chain_by_mention[id(first)]
        is_candidate = chain is chain_by_mention[id(second)] and second.start_char - first.end_char <= _MAX_GAP_CHARS
        if is_candidate and _are_stated_relatives(tokens, first, second):
            repetitions = [
                mention
                for mention in chain.mentions
                if mention.start_char > second.start_char
                and first.name.parts != mention.name.parts == second.name.parts
            ]
            yield [second, *repetitions] if second.name.firstname else [second]


def _are_stated_relatives(tokens: Tokens, first: MentionRecord, second: MentionRecord) -> bool:
    first_span, second_span = (tokens.get_token_range(name.start_char, name.end_char) for name in (first, second))
    gap = range(first_span.stop, second_span.start)
    if (noun := _find_kinship_noun(tokens, second_span.start, gap.start)) is not None:
        is_apposed = noun > gap.start and _is_separator(tokens.norms[gap.start]) and _has_only_titles(tokens, gap[1:])
        if is_apposed and second.case in (GEN, ACC) and _can_describe(tokens, noun, first):
            return first.case == NOM  # «Сергей Бодров, сын Сергея Бодрова»
        return _can_describe(tokens, noun, second) and _is_possessor(tokens, first, range(gap.start, noun))
    # «отец Сергея Бодрова, режиссёр Сергей Бодров»
    noun = _find_kinship_noun(tokens, first_span.start, 0)
    is_adjacent = _has_only_titles(tokens, gap[_is_separator(tokens.get_norm(gap.start)) :])
    return (
        noun is not None
        and is_adjacent
        and first.case in (GEN, ACC)
        and second.case == NOM
        and _can_describe(tokens, noun, second)
    )


def _find_kinship_noun(tokens: Tokens, name_start: int, min_index: int) -> int | None:
    """Return the kinship noun before a name, from which only titles and punctuation separate it."""
    for index in reversed(range(max(min_index, name_start - _MAX_TITLE_TOKENS), name_start)):
        if get_kinship_label(tokens.norms[index]) and get_person_noun_tags(tokens.norms[index]):
            return index
        if not _is_separator(tokens.norms[index]) and not _has_only_titles(tokens, range(index, index + 1)):
            break
    return None


def _is_possessor(tokens: Tokens, name: MentionRecord, gap: range) -> bool:
    """Return True if `name` possesses the kinship noun after the tokens `gap`: «Бодров и его сын», «Бодров с сыном»."""
    if any(get_person_noun_tags(tokens.norms[index]) for index in gap):
        return False
    if len(gap) == 1 and tokens.norms[gap.start] in ("с", "со"):
        return True
    pronouns = filter(None, (load_pronouns().get(tokens.norms[index]) for index in gap[-2:]))
    return name.case == NOM and any(
        pronoun.can_be_possessive and (pronoun.label == SELF or pronoun.gender == (name.name.gender or ""))
        for pronoun in pronouns
    )


def _can_describe(tokens: Tokens, noun: int, name: MentionRecord) -> bool:
    has_gender = get_noun_gender(tokens.norms[noun]) in (None, name.name.gender)
    return has_gender and name.case in tokens.get_lexeme(noun).morph.noun_cases


def _is_separator(norm: str) -> bool:
    return norm == "," or norm in DASHES


def _has_only_titles(tokens: Tokens, span: range) -> bool:
    return all(
        get_person_noun_tags(tokens.norms[index]) or is_adjective(tokens.get_lexeme(index).tag) for index in span
    )
