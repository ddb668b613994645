"""Write CoNLL-U with CorefUD's Entity notation. It passes level 2 of the UD validator, with a flat tree and no tags."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..results import Chain, Chains
from ..text.tokens import NO_SPACE, Tokens
from ..types import MentionRecord


class _Phrase(NamedTuple):
    token_range: range
    mention: MentionRecord
    chain: Chain


class _EntitySpan(NamedTuple):
    token_range: range
    entity_id: str
    opening_bracket: str


def to_conllu(chains: Chains, tokens: Tokens, title: str, document_number: int) -> str:
    """Return one text as a CoNLL-U document, or "" if it has no tokens. Sentences that share a mention are merged.

    title: The document's id.
    document_number: The prefix of the sentence and entity ids, which must be unique within a file.
    """
    if not tokens:
        return ""
    spans = list(_iter_entity_spans(chains, tokens, document_number))
    sentence_start_flags = list(tokens.is_sent_start)
    for token_range, _, _ in spans:
        sentence_start_flags[token_range.start + 1 : token_range.stop] = [False] * (len(token_range) - 1)
    boundaries = [index for index, is_start in enumerate(sentence_start_flags) if is_start] + [len(tokens)]
    brackets = _build_brackets(spans)
    lines = [f"# newdoc id = {'_'.join(title.split())}", "# global.Entity = eid-etype-head-other"]
    for sentence_number, (start, end) in enumerate(pairwise(boundaries), start=1):
        lines.append(f"# sent_id = d{document_number}s{sentence_number}")
        lines += [*_format_sentence(tokens, range(start, end), brackets), ""]
    return unicodedata.normalize("NFC", "\n".join(lines) + "\n")


def _iter_entity_spans(chains: Chains, tokens: Tokens, document_number: int) -> Iterator[_EntitySpan]:
    """Yield the phrase of each mention, outer phrases first.

    Brackets cannot represent phrases that coincide, or that cross within a chain, so the later one shrinks to the
    mention's own tokens.
    """
    phrases = [
        _Phrase(tokens.get_token_range(mention.phrase_start, mention.phrase_end), mention, chain)
        for chain in chains
        for mention in chain.record.mentions
    ]
    last_stop_by_chain: dict[int, int] = {}
    used_ranges = set()
    for token_range, mention, chain in sorted(phrases, key=_get_nesting_order):
        mention_range = tokens.get_token_range(mention.start_char, mention.end_char)
        if token_range.start < last_stop_by_chain.get(chain.index, 0) < token_range.stop or token_range in used_ranges:
            token_range = mention_range
        if token_range and token_range not in used_ranges:
            used_ranges.add(token_range)
            last_stop_by_chain[chain.index] = token_range.stop
            entity_id = f"d{document_number}e{chain.index + 1}"
            entity_type = "person" if chain.is_person else "other"
            # A noun follows its adjectives.
            head_index = mention_range.stop - 1 if mention.kind == "noun" else mention_range.start
            head_position = min(max(head_index - token_range.start, 0), len(token_range) - 1) + 1
            yield _EntitySpan(token_range, entity_id, f"({entity_id}-{entity_type}-{head_position}")


def _get_nesting_order(span: _Phrase | _EntitySpan) -> tuple[int, int]:
    """Return the sort key for text order, with outer spans first."""
    return span.token_range.start, -span.token_range.stop


def _build_brackets(spans: list[_EntitySpan]) -> dict[int, str]:
    """Return the value of the Entity attribute by token index."""
    opening, closing, single = (defaultdict[int, str](str) for _ in range(3))
    for token_range, entity_id, bracket in sorted(spans, key=_get_nesting_order):
        if len(token_range) == 1:
            single[token_range.start] += bracket + ")"
        else:
            opening[token_range.start] += bracket
            closing[token_range[-1]] = f"{entity_id})" + closing[token_range[-1]]
    return {
        index: closing[index] + opening[index] + single[index] if opening[index] else single[index] + closing[index]
        for index in {*opening, *closing, *single}
    }


def _format_sentence(tokens: Tokens, token_range: range, brackets: dict[int, str]) -> list[str]:
    text, rows = "", []
    for token_id, index in enumerate(token_range, start=1):
        form = "".join(tokens.text[tokens.starts[index] : tokens.ends[index]].split())
        has_space_after = index + 1 == len(tokens) or tokens.separators[index + 1] != NO_SPACE
        text += form + " " if has_space_after else form
        misc = [f"Entity={brackets[index]}"] if index in brackets else []
        if not has_space_after:
            misc.append("SpaceAfter=No")
        head, relation = (0, "root") if token_id == 1 else (1, "dep")
        rows.append(f"{token_id}\t{form}\t_\tX\t_\t_\t{head}\t{relation}\t_\t{'|'.join(misc) or '_'}")
    return [f"# text = {text.strip()}", *rows]
