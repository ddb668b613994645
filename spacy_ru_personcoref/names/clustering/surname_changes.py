"""Link the names of a person who has had two surnames, as a married woman has."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ...morphology.surnames import has_surname_suffix
from ...text.lexemes import NOM
from ...text.normalization import normalize_word
from ...text.tokens import Tokens
from ...types import FEMALE, MentionRecord
from ..matching.comparison import MatchLevel, compare_names
from ..matching.normalized_name import normalize_name
from . import thresholds
from .link_context import ChainPair, LinkContext

# Each pattern matches the normalized text between a person's name and the other name.
_APPOSITION_GAP = re.compile(
    r"[\s,(—–-]*(?:(?:она|была) )*(?:у?рожденн\w+|в девичестве|по (?:\w+ )?мужу|в (?:замужестве|браке)"
    r"|до (?:брака|замужества)|(?:девичья|настоящая|прежняя) фамилия|(?:фамилия )?при рождении)[\s:—–-]*"
)
_RENAMING_GAP = re.compile(
    r"(?:(?:с|по|из)мени\w+\s(?:свою\s)?фамилию\s(?:с\s\w+\s)?на|(?:взя|приня)л\w*\sфамилию(?:\sмужа|\sсупруга)?"
    r"|(?:замуж|свадьбы)[^.!?]*\sстала)[\s:—–«-]*$"
)
_MARRIAGE_GAP = re.compile(r"(?:замуж(?:ем)?|\bвы(?:шла|йти|ходит|шедшая))\s+за\s+(?:[а-я-]+,?\s+){0,3}$")
_WEDDING_GAP = re.compile(r"\bжен(?:ился|ат|ится)\s+на\s+(?:[а-я-]+,?\s+){0,3}$")
_KEYWORDS = re.compile("рожден|девич|муж|брак|фамили|свадьб|жен(?:и[лт]ся|ат)|вы(?:шла|йти|ходит|шедшая) за")
_ADVERBIALS = re.compile(r"\s(?:(?!не\s|бы\s)\w+\s){0,4}")  # between a subject and «замуж»
_MAX_GAP = 120  # characters
_MAX_SKIPPED_NAMES = 2  # between a woman's name and her new surname, such as her husband's


class SurnameChange(NamedTuple):
    """A statement that a person has another surname."""

    person: MentionRecord
    source: MentionRecord  # has the other surname
    is_spouse: bool  # `source` refers to the person's husband, not to the person
    is_certain: bool = True  # if False, the statement may be about another woman, so only her first name confirms it


def find_surname_changes(tokens: Tokens, names: list[MentionRecord]) -> list[SurnameChange]:
    """Return the changes of surname that a text states. `names` are its name mentions, in text order."""
    changes = []
    for index in range(1, len(names)):
        previous, mention = names[index - 1], names[index]
        if previous.name.lastname and _is_bracketed_surname(tokens.text, previous, mention):
            changes.append(SurnameChange(previous, mention, is_spouse=False))
            continue
        gap = tokens.get_token_range(max(previous.end_char, mention.start_char - _MAX_GAP), mention.start_char)
        if _KEYWORDS.search(" ".join(tokens.norms[gap.start : gap.stop])):
            changes += _parse_statement(tokens, names[max(0, index - 1 - _MAX_SKIPPED_NAMES) : index], mention)
    return changes


def _is_bracketed_surname(text: str, previous: MentionRecord, mention: MentionRecord) -> bool:
    """Return True for a woman's second surname in parentheses: «Анна Белова (Орлова)»."""
    if mention.start_char - previous.end_char > 2 or not text.startswith(")", mention.end_char):
        return False
    return (
        text[mention.start_char - 1] == "("
        and not mention.name.firstname
        and all(
            name.gender == FEMALE and has_surname_suffix(normalize_word(name.lastname or ""))
            for name in (previous.name, mention.name)
        )
    )


def _parse_statement(tokens: Tokens, preceding: list[MentionRecord], mention: MentionRecord) -> Iterator[SurnameChange]:
    """Yield the change that the text before `mention` states, if any. `preceding` are the last names before it."""

    def get_gap(previous: MentionRecord, end_char: int) -> str:
        """Return the normalized text from `previous` to `end_char` with single spaces, or "" if it is too long."""
        if not 0 < end_char - previous.end_char <= _MAX_GAP:
            return ""
        gap = tokens.get_token_range(previous.end_char, end_char)
        before, after = (" " * tokens.text[offset].isspace() for offset in (previous.end_char, end_char - 1))
        return before + normalize_word(tokens.join_forms(gap.start, gap.stop)) + after

    previous = preceding[-1]
    woman = next((other for other in reversed(preceding) if other.name.gender == FEMALE), None)
    if mention.name.gender == FEMALE and _WEDDING_GAP.search(get_gap(previous, mention.phrase_start)):
        if previous.name.lastname:
            yield SurnameChange(mention, previous, is_spouse=True, is_certain=False)
    elif not mention.name.lastname:
        return
    elif _APPOSITION_GAP.fullmatch(get_gap(previous, mention.phrase_start)):
        yield SurnameChange(previous, mention, is_spouse=False)
    elif woman and (match := _MARRIAGE_GAP.search(gap := get_gap(woman, mention.start_char))):
        is_subject = woman.case == NOM and _ADVERBIALS.fullmatch(gap[: match.start()]) is not None
        yield SurnameChange(woman, mention, is_spouse=True, is_certain=is_subject)
    elif _RENAMING_GAP.search(get_gap(woman or previous, mention.phrase_start)):
        yield SurnameChange(woman or previous, mention, is_spouse=False)


def link_changed_surnames(context: LinkContext, changes: list[SurnameChange]) -> Iterator[ChainPair]:
    """Yield the pairs of chains that are one person although their surnames may differ.

    changes: The result of `find_surname_changes`. Each `source` that is not a spouse must be alone in its chain.
    """
    by_surname: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for index, chain in enumerate(context.chains if changes else ()):
        by_surname[normalize_name(chain.name).last].append(index)
    for change in changes:
        person_index, source_index = context.get_chain_index(change.person), context.get_chain_index(change.source)
        if not change.is_spouse:
            yield person_index, source_index
        family = by_surname[normalize_name(change.source.name).last][: thresholds.MAX_FAMILY_SIZE]
        yield from ((person_index, index) for index in family if _can_be_renamed_person(context, change, index))
    yield from _link_by_polite_name(context)


def _can_be_renamed_person(context: LinkContext, change: SurnameChange, chain_index: int) -> bool:
    """Return True if the chain has the person's first name, or has none and is used only after the change."""
    person, other = context.chains[context.get_chain_index(change.person)], context.chains[chain_index]
    comparison = compare_names(normalize_name(person.name), normalize_name(other.name))
    if comparison._replace(last=MatchLevel.MISSING).has_conflict or comparison.gender != MatchLevel.SAME:
        return False
    if other.name.firstname:
        return comparison.first <= MatchLevel.INITIAL
    return not change.is_spouse or (change.is_certain and other.mentions[0].start_char > change.source.start_char)


def _link_by_polite_name(context: LinkContext) -> Iterator[ChainPair]:
    """Link two women with one first name and patronymic, if the text often uses that name without either surname.

    A writer gives no two characters the same polite name, while a list of namesakes always has their surnames.
    """
    by_polite_name: dict[tuple, list[int]] = defaultdict(list)
    for index, chain in enumerate(context.chains):
        if chain.name.gender == FEMALE and chain.name.patronymic and chain.name.lastname:
            name = normalize_name(chain.name)
            by_polite_name[name.first, name.patronymic].append(index)
    for first_index, *other_indexes in by_polite_name.values():
        mentions = (mention for index in (first_index, *other_indexes) for mention in context.chains[index].mentions)
        polite_count = sum(bool(mention.name.patronymic and not mention.name.lastname) for mention in mentions)
        if other_indexes and polite_count >= thresholds.FREQUENT_NAME_COUNT:
            yield from ((first_index, index) for index in other_indexes)
