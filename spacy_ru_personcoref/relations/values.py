"""The value of a relation: its job title, organization or kinship word, in the nominative."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from rapidfuzz.distance import Prefix

from ..data import load_word_labels
from ..morphology.declension import restore_spelling
from ..morphology.kinship import DIVORCED, get_kinship_noun
from ..syntax.agreement import is_modifier_of_next
from ..syntax.appositions import is_job_adjective
from ..syntax.title_phrases import TitlePhrase, normalize_title
from ..text.lexemes import CASES, GEN, MAX_WORD_LENGTH, NOM, get_person_noun_tags, get_tag_cases, is_adjective
from ..text.morph_analyzer import get_morph_analyzer
from ..text.tokens import QUOTES, Tokens

_MAX_QUOTATION_TOKENS = 8
_ACTING_PREFIXES = (["и", ".", "о", "."], ["врио"], ["ио"], ["врид"])
_GOVERNING_BODIES = ("совет", "правление", "пресс-служба", "руководство", "редакция")  # they take a genitive
_TRAILING_PARTS_OF_SPEECH = frozenset(["PREP", "CONJ", "PRCL"])


def adjust_phrase(tokens: Tokens, span: range, head: int, limit: int) -> range:
    """Return `span` with its remaining genitives and its quotation closed, and without a dangling word or mark.

    limit: The token index that the genitives must end before.
    """
    start, stop = span.start, span.stop
    while start < head and not tokens.forms[start][0].isalnum():
        start += 1
    while head + 1 < stop < limit and _continues_phrase(tokens, stop):
        stop += 1
    while stop > head + 1 and _is_dangling(tokens, stop - 1):
        stop -= 1
    marks = [index for index in range(start, stop) if tokens.norms[index] in QUOTES]
    if not marks or (len(marks) % 2 == 0 and tokens.separators[marks[-1]] == 0):
        return range(start, stop)
    following = range(stop, min(stop + _MAX_QUOTATION_TOKENS, len(tokens)))
    closing = next((index for index in following if tokens.norms[index] in QUOTES), None)
    return range(start, max(marks[0], head + 1) if closing is None else closing + 1)


def _continues_phrase(tokens: Tokens, index: int) -> bool:
    """Return True for the noun of the preceding adjective, and for a word of an inanimate genitive."""
    noun = index + is_modifier_of_next(tokens, index)
    lexeme = tokens.get_lexeme(noun)
    is_genitive = "inan" in lexeme.tag and GEN in lexeme.morph.noun_cases and tokens.forms[index - 1][0].isalpha()
    return is_modifier_of_next(tokens, index - 1) or (is_genitive and (noun > index or "gent" in lexeme.tag))


def _is_dangling(tokens: Tokens, index: int) -> bool:
    form = tokens.forms[index]
    return not form[0].isalnum() or (
        form.islower() and not _TRAILING_PARTS_OF_SPEECH.isdisjoint(tokens.get_lexeme(index).tag)
    )


def format_position(tokens: Tokens, span: range, head: int) -> str:
    """Return the job title in `span`, in the singular, with the adjectives that belong to it: «бывший», «главный»."""
    case, start = _choose_person_noun_case(tokens, head), span.start
    while start and not tokens.is_sent_start[start] and is_job_adjective(tokens.norms[start - 1], case):
        start -= 1
    for prefix in _ACTING_PREFIXES:  # the office after it stays in the genitive
        if tokens.norms[max(0, start - len(prefix)) : start] == prefix:
            return f"{''.join(prefix)} {tokens.join_forms(start, span.stop)}"
    return normalize_title(tokens, TitlePhrase(range(start, span.stop), [head], case))


def format_kinship_term(tokens: Tokens, index: int, label: str, gender: str | None) -> str:
    """Return the kinship noun at `index`, with a modifier that changes its meaning: «бывшая жена».

    label, gender: What the word's referent is, from which a verb gets its noun: «женился» gives «муж».
    """
    if not get_person_noun_tags(tokens.norms[index]):
        return get_kinship_noun(DIVORCED if tokens.get_lexeme(index).lemma.startswith("разв") else label, gender)
    has_modifier = tokens.get_lexeme(index - 1).lemma in load_word_labels("kinship_modifiers")
    phrase = TitlePhrase(range(index - has_modifier, index + 1), [index], _choose_person_noun_case(tokens, index))
    return normalize_title(tokens, phrase)


def _choose_person_noun_case(tokens: Tokens, index: int) -> int:
    """Return a case of the noun, preferably a singular one that the preceding adjective has too."""
    tags = get_person_noun_tags(tokens.norms[index]) or tokens.get_lexeme(index).morph.tags
    adjective_cases = tokens.get_lexeme(index - 1).morph.adjective_cases
    best_tag = max(tags, key=lambda tag: (bool(get_tag_cases([tag]) & adjective_cases), "sing" in tag))
    return min(get_tag_cases([best_tag]), default=NOM)


def format_organization(tokens: Tokens, span: range, head: int) -> str:
    """Return the organization in `span` with its head and the agreeing adjectives in the nominative."""
    if head > span.start and tokens.forms[head][0].isupper() and _is_inanimate_common_noun(tokens, head - 1):
        head -= 1  # a noun that is also an adjective: «сборной Франции»
    parse = _choose_head_parse(tokens, span, head)
    nominatives = {} if parse is None else dict(_inflect_agreeing_words(tokens, span, head, parse))
    return tokens.join_forms(span.start, span.stop, nominatives)


def _is_inanimate_common_noun(tokens: Tokens, index: int) -> bool:
    tags = tokens.get_lexeme(index).morph.tags
    return tokens.forms[index].islower() and any("NOUN" in tag and "inan" in tag for tag in tags)


def _choose_head_parse(tokens: Tokens, span: range, head: int) -> Any:
    """Return pymorphy3's analysis of an organization's head, or None if it must not be inflected."""
    form, governor = tokens.forms[head], span.start - 1
    if form.isupper() or form.isascii() or not form.replace("-", "").isalpha():
        return None
    while tokens.get_norm(governor) in QUOTES:
        governor -= 1
    follows_title = bool(get_person_noun_tags(tokens.get_norm(governor)))
    parses = [parse for parse in _parse_word(form) if parse.tag.case]
    # A quoted name does not decline after a generic noun: «газеты «Ведомости»».
    is_apposed = governor < span.start - 1 and "NOUN" in tokens.get_lexeme(governor).tag and not follows_title
    if is_apposed and tokens.get_lexeme(governor).lemma not in _GOVERNING_BODIES:
        return None
    modifier_cases = tokens.get_lexeme(head - 1).morph.adjective_cases if head > span.start else ()
    return max(
        parses,
        key=lambda parse: (
            parse.tag.case in [CASES[case] for case in modifier_cases],
            parse.tag.case == "gent" if follows_title else "nomn" not in parse.tag or tokens.is_sent_start[span.start],
            parse.tag.POS == "NOUN",
            "Surn" not in parse.tag,
        ),
        default=None,
    )


def _inflect_agreeing_words(tokens: Tokens, span: range, head: int, head_parse: Any) -> Iterator[tuple[int, str]]:
    tag = head_parse.tag
    agreement = {tag.number, tag.gender if tag.number == "sing" else None} - {None}
    for index in range(span.start, head + 1):
        form = tokens.forms[index]
        adjectives = (parse for parse in _parse_word(form) if is_adjective(parse.tag.grammemes))
        parse = head_parse if index == head else next(adjectives, None)
        if parse is None:
            continue
        grammemes = {"nomn", *agreement} if index < head else {"nomn", tag.number}
        words = [inflected.word for inflected in parse.lexeme if grammemes <= inflected.tag.grammemes]
        if words:  # the nearest of the variants: «высшая», not «высочайшая»
            word = max(words, key=partial(Prefix.similarity, parse.word))
            prefix = form[: form.rfind("-") + 1]
            yield index, prefix + restore_spelling(form.removeprefix(prefix), word.replace("ё", "е"))


def _parse_word(form: str) -> list[Any]:
    """Return the analyses of the last component of `form`."""
    return get_morph_analyzer().parse(form.rpartition("-")[2].lower()[-MAX_WORD_LENGTH:])
