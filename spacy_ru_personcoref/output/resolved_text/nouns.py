"""Replace a noun phrase that refers to a named person, such as «новый директор», by the name."""

from bisect import bisect_left
from collections.abc import Iterator

from ...data import load_word_set
from ...morphology.pronouns import is_object_or_possessive
from ...syntax.agreement import are_in_agreement, infer_gender_from_predicate
from ...syntax.government import load_preposition_cases
from ...syntax.pronoun_case import analyze_object
from ...syntax.title_phrases import find_phrase_head
from ...text.edits import Edit
from ...text.lexemes import ACC, GEN, INS, NOM, get_person_noun_tags, get_tag_cases
from ...text.tokens import DASHES, QUOTES, Tokens
from ...types import ChainRecord, MentionRecord
from .name_insertion import format_names, replace_tokens

_MAX_APPOSITION_GAP_CHARS = 3
_MAX_COPULA_DISTANCE = 4  # tokens
_OFFICE_NOUNS = frozenset(["пост", "должность", "кресло", "роль", "качество", "обязанность", "звание", "чин"])


def find_noun_edits(tokens: Tokens, mention: MentionRecord, chain: ChainRecord) -> Iterator[Edit]:
    """Yield the edit for the noun `mention` of `chain`, unless it describes the person or its case is unclear."""
    head = find_phrase_head(tokens, tokens.get_token_range(mention.start_char, mention.end_char))
    phrase = tokens.get_token_range(mention.phrase_start, mention.phrase_end)
    stop = next((index for index in range(head + 1, phrase.stop) if _ends_phrase(tokens.norms[index])), phrase.stop)
    start = head
    while start > phrase.start and (
        are_in_agreement(tokens, start - 1, head) or is_object_or_possessive(tokens.norms[start - 1])
    ):
        start -= 1
    span = range(start, stop)
    if _adjoins_name(tokens, span, chain) or sum(tokens.norms[index] in QUOTES for index in span) % 2:
        return
    cases = _find_cases(tokens, span, head)
    if _is_predicative(tokens, span, cases) or (
        cases == {NOM} and infer_gender_from_predicate(tokens, span[-1]) not in (None, chain.name.gender)
    ):
        return
    forms = {format_names([chain.name], case) for case in cases}
    if len(forms) == 1:
        yield replace_tokens(tokens, span, forms.pop())


def _ends_phrase(norm: str) -> bool:
    return norm in (",", "(", ":") or norm in DASHES


def _adjoins_name(tokens: Tokens, span: range, chain: ChainRecord) -> bool:
    """Return True if `span` contains a name of `chain`, or is in apposition to one."""
    start, end = tokens.get_char_offsets(span)
    index = bisect_left(chain.mentions, start, key=lambda mention: mention.start_char)
    return any(
        mention.kind == "name"
        and start - _MAX_APPOSITION_GAP_CHARS <= mention.end_char
        and mention.phrase_start <= end + _MAX_APPOSITION_GAP_CHARS
        and not tokens.is_sent_start[
            max(span.start, tokens.get_token_range(mention.phrase_start, mention.end_char).start)
        ]
        for mention in chain.mentions[max(index - 1, 0) : index + 2]
    )


def _find_cases(tokens: Tokens, span: range, head: int) -> frozenset[int]:
    """Return the cases that the noun at `head` may have, given its adjective and its governor."""
    cases = get_tag_cases([tag for tag in get_person_noun_tags(tokens.norms[head]) if "sing" in tag])
    adjective_cases = tokens.get_lexeme(head - 1).morph.adjective_cases if head > span.start else frozenset()
    for allowed in (adjective_cases, load_preposition_cases().get(tokens.get_norm(span.start - 1), ())):
        cases = cases.intersection(allowed) or cases
    if cases == {GEN, ACC}:
        follows_noun = "NOUN" in tokens.get_lexeme(span.start - 1).tag and not tokens.is_sent_start[span.start]
        return frozenset([GEN if follows_noun else analyze_object(tokens, span.start).case])
    return cases


def _is_predicative(tokens: Tokens, span: range, cases: frozenset[int]) -> bool:
    """Return True for «стал директором», «на посту директора», «как директор», «он — директор» and a vocative."""
    sentence = tokens.get_sentence(span.start)
    before, after = ("" if span.start == sentence.start else tokens.norms[span.start - 1]), tokens.get_norm(span.stop)
    if before in ("как", "это") or tokens.get_lexeme(span.start - 1).lemma in _OFFICE_NOUNS:
        return True
    if NOM in cases:
        return (
            before in DASHES
            or tokens.get_lexeme(span.start - 1).lemma == "быть"
            or (not before.isalnum() and after in (",", "!", "?", ".", ""))
        )
    nearby = range(
        max(sentence.start, span.start - _MAX_COPULA_DISTANCE), min(sentence.stop, span.stop + _MAX_COPULA_DISTANCE)
    )
    has_copula = any(tokens.get_lexeme(index).lemma in load_word_set("appointment_verbs") for index in nearby)
    return INS in cases and has_copula and before not in load_preposition_cases()
