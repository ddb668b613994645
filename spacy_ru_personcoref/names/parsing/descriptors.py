"""Extract a name's honorific and its descriptor: «фотограф агентства»."""

from typing import NamedTuple

from ...data import load_word_set
from ...morphology.person_nouns import get_honorific_lemma, get_noun_gender, is_job_title, is_relational_person_noun
from ...syntax.appositions import (
    MAX_DESCRIPTOR_LENGTH,
    TitleHead,
    find_modifiers_start,
    get_title_tags,
    skip_title_modifiers,
)
from ...syntax.title_phrases import TitlePhrase, normalize_title
from ...text.lexemes import ACC, CASES, GEN, get_person_noun_tags, is_adjective
from ...text.tokens import DASHES, LINE_BREAK, QUOTES, SENTENCE_ENDS, Tokens

_NON_FINAL_POS = frozenset(["CONJ", "PREP", "PRCL", "ADVB", "VERB"])


class Description(NamedTuple):
    """What the text around a name states about the person. All strings are in the nominative."""

    phrase_start: int  # the first token of the name with its honorific and preceding descriptor
    honorific: str | None = None
    descriptor: str | None = None


class DescribedName(NamedTuple):
    """The properties of a name that a descriptor must agree with."""

    span: range
    case: int
    gender: str | None
    is_bare_surname: bool


def extract_description(tokens: Tokens, name: DescribedName, heads: list[TitleHead], limit: int) -> Description:
    """Return the description of `name`. A descriptor before the name takes precedence over one after it.

    heads: The result of `find_title_heads` for the name.
    limit: The token index at which a phrase after the name must end, at the latest.
    """
    agreeing_heads = [head for head in heads if _is_agreeing_head(tokens, head, name)]
    honorific, title_end = None, name.span.start
    is_adjacent = agreeing_heads and agreeing_heads[0].is_adjacent
    if is_adjacent and (honorific := get_honorific_lemma(tokens.norms[agreeing_heads[0].token_index])):
        title_end = agreeing_heads.pop(0).token_index
    phrase_start = find_modifiers_start(tokens, title_end, name.case) if honorific else title_end
    head_indexes = _select_coreferent_heads(tokens, agreeing_heads, name.case)
    phrase: TitlePhrase | None
    if head_indexes and _is_complete_phrase(tokens, head_indexes[-1], title_end):
        phrase_start = find_modifiers_start(tokens, head_indexes[0], name.case)
        phrase = TitlePhrase(range(phrase_start, title_end), head_indexes, name.case)
    else:
        phrase = _find_following_apposition(tokens, name, limit)
    return Description(phrase_start, honorific, normalize_title(tokens, phrase) if phrase else None)


def _is_agreeing_head(tokens: Tokens, head: TitleHead, name: DescribedName) -> bool:
    norm = tokens.norms[head.token_index]
    if name.gender and get_noun_gender(norm) not in (None, name.gender):
        return False
    can_be_possessor = name.case in (GEN, ACC) and head.is_adjacent and name.is_bare_surname
    if can_be_possessor and is_relational_person_noun(norm) and not get_honorific_lemma(norm):
        return False  # in «у брата Иванова», the surname is far more likely the possessor
    is_list_start = (
        head.is_adjacent
        and tokens.get_norm(name.span.stop) in ("и", ",")
        and name.case != GEN
        and tokens.get_form(name.span.stop + 1).istitle()
    )
    return not head.tags or any(CASES[name.case] in tag and ("sing" in tag or is_list_start) for tag in head.tags)


def _select_coreferent_heads(tokens: Tokens, agreeing_heads: list[TitleHead], case: int) -> list[int]:
    """Return the indexes of the heads that denote the named person, in text order.

    A genitive noun after another head is that head's dependent.
    """
    indexes: list[int] = []
    for head in agreeing_heads:
        if indexes and tokens.get_norm(find_modifiers_start(tokens, indexes[0], case) - 1) == "и":
            if not (is_job_title(head.lemma) and is_job_title(tokens.get_lexeme(indexes[0]).lemma)):
                break
            indexes.insert(0, head.token_index)
        elif not indexes or GEN not in tokens.get_lexeme(indexes[0]).morph.noun_cases:
            indexes.insert(0, head.token_index)
        # A relational noun is the exception: in «адвоката бизнесмена Петрова», the name is the businessman's.
        elif head.lemma in load_word_set("deputies") or not is_relational_person_noun(tokens.norms[head.token_index]):
            indexes = [head.token_index]
    return indexes


def _is_complete_phrase(tokens: Tokens, head_index: int, end: int) -> bool:
    """Return False if the phrase from `head_index` to `end` is truncated: «княжна и», «президент прежнего»."""
    last_index = end - 1
    if any(
        tokens.norms[index] == "и" and "PREP" in tokens.get_lexeme(index + 1).tag
        for index in range(head_index, last_index)
    ):
        return False
    form, norm, lexeme = tokens.forms[last_index], tokens.norms[last_index], tokens.get_lexeme(last_index)
    is_initial = len(norm) == 1 and form.isupper()
    if last_index > head_index and (is_initial or lexeme.lemma == tokens.get_lexeme(head_index).lemma):
        return False  # truncated at an initial, or a reciprocal: «друг друга»
    if last_index == head_index or norm == "." or not form.islower() or form.isascii():
        return sum(map(QUOTES.__contains__, tokens.norms[head_index:end])) != 1
    return _NON_FINAL_POS.isdisjoint(lexeme.tag) and (not is_adjective(lexeme.tag) or bool(get_person_noun_tags(norm)))


def _find_following_apposition(tokens: Tokens, name: DescribedName, limit: int) -> TitlePhrase | None:
    """Return the title that follows the name after a comma, and agrees with it: «Сорока, бухгалтер из Твери,»."""
    if tokens.get_norm(name.span.stop) != ",":
        return None
    start = name.span.stop + 1
    limit, case = min(limit, start + MAX_DESCRIPTOR_LENGTH), name.case
    head_index = skip_title_modifiers(tokens, start, limit, case)
    if head_index >= limit or not _is_agreeing_noun(tokens, head_index, name):
        return None
    end = _find_phrase_end(tokens, head_index, limit)
    if end is None or not _is_complete_phrase(tokens, head_index, end):
        return None
    conjunct_indexes = [
        index
        for index in range(head_index + 2, end)
        if tokens.norms[find_modifiers_start(tokens, index, case) - 1] == "и" and _is_agreeing_noun(tokens, index, name)
    ]
    if tokens.get_norm(head_index + 1) == "и" and head_index + 1 < end and not conjunct_indexes:
        return None  # a list of different people: «Пьер, офицер и солдаты»
    return TitlePhrase(range(start, end), [head_index, *conjunct_indexes], case)


def _is_agreeing_noun(tokens: Tokens, index: int, name: DescribedName) -> bool:
    """Return True if the token is a singular, non-generic person noun that agrees with `name`."""
    tags = get_title_tags(tokens, index)
    return (
        tokens.get_lexeme(index).lemma not in load_word_set("generic_person_nouns")
        and any("sing" in tag for tag in tags)
        and _is_agreeing_head(tokens, TitleHead(index, "", tags, is_adjacent=False), name)
    )


def _find_phrase_end(tokens: Tokens, head_index: int, limit: int) -> int | None:
    """Return the index of the punctuation mark that ends the phrase, or None if a verb or `limit` comes first."""
    for index in range(head_index + 1, limit + 1):
        if index >= len(tokens):
            return index
        norm = tokens.norms[index]
        if norm in ",;:()|" or norm in SENTENCE_ENDS or norm in DASHES or tokens.separators[index] >= LINE_BREAK:
            return index
        if "VERB" in tokens.get_lexeme(index).tag:
            break
    return None
