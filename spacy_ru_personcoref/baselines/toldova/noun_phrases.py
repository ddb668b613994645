"""Noun phrases and pronouns with their heads: from the dependency parse if there is one, otherwise by chunking."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from spacy.tokens import Doc, Token

from ...morphology.pronouns import get_pronoun_label, is_object_or_possessive
from ...types import GivenMention
from .tagged_tokens import TaggedToken, tag_tokens

NOUN_TAGS = ("NOUN", "PROPN")
_MODIFIER_TAGS = ("ADJ", "DET", "NUM")
_MAX_SIDE_TOKENS = 12
_EXCLUDED_DEPENDENCIES = frozenset(
    "acl acl:relcl advcl ccomp parataxis conj cc case mark punct cop nsubj advmod discourse orphan obl csubj".split()
)


@dataclass(eq=False)
class NounPhrase:
    """A phrase as indexes into `document_tokens`. `last_index` is inclusive."""

    document_tokens: list[TaggedToken]
    first_index: int
    last_index: int
    head_index: int

    @cached_property
    def head(self) -> TaggedToken:
        return self.document_tokens[self.head_index]

    @cached_property
    def tokens(self) -> list[TaggedToken]:
        return self.document_tokens[self.first_index : self.last_index + 1]

    @cached_property
    def pronoun(self) -> str | None:
        """A label of data/lexicons/pronouns.txt, "other" for any other pronoun, or None."""
        label = get_pronoun_label(self.head.norm)
        return label or ("other" if self.head.pos in ("PRON", "DET") else None)

    def to_given_mention(self) -> GivenMention:
        """Return the character offsets of the phrase and its head."""
        return GivenMention(self.tokens[0].start_char, self.tokens[-1].end_char, self.head.start_char)


def find_noun_phrases(doc: Doc) -> list[NounPhrase]:
    """Return a phrase for each noun and each personal, possessive, reflexive or relative pronoun, in head order."""
    tokens = tag_tokens(doc)
    index_by_doc_index = {token.doc_index: index for index, token in enumerate(tokens)}
    is_parsed = doc.has_annotation("DEP")
    phrases = []
    for index, token in enumerate(tokens):
        if get_pronoun_label(token.norm):
            phrases.append(NounPhrase(tokens, index, index, index))
        elif token.pos in NOUN_TAGS and token.form[0].isalpha():
            if is_parsed:
                indexes = [
                    index_by_doc_index[doc_index]
                    for doc_index in _collect_subtree(doc[token.doc_index])
                    if doc_index in index_by_doc_index
                ]
                phrases.append(NounPhrase(tokens, min(indexes), max(indexes), index))
            else:
                phrases.append(
                    NounPhrase(tokens, _find_left_edge(tokens, index), _find_right_edge(tokens, index), index)
                )
    return phrases


def build_given_phrases(doc: Doc, mentions: Iterable[GivenMention]) -> list[NounPhrase]:
    """Return a phrase for each of `mentions` that covers a token, in head order. The default head is the first noun."""
    tokens = tag_tokens(doc)
    starts, ends = [token.start_char for token in tokens], [token.end_char for token in tokens]
    phrases = []
    for start, end, head_char in mentions:
        span = range(bisect_right(ends, start), bisect_left(starts, end))
        if span:
            first_noun = next((index for index in span if tokens[index].pos in NOUN_TAGS), span.start)
            head = first_noun if head_char is None else bisect_right(ends, head_char)
            phrases.append(NounPhrase(tokens, span[0], span[-1], head if head in span else first_noun))
    return sorted(phrases, key=lambda phrase: phrase.head_index)


def _collect_subtree(head: Token) -> list[int]:
    """Return the Doc indexes of `head` and its descendants, except clauses, particles and punctuation."""
    indexes, stack = [head.i], [child for child in head.children if child.dep_ not in _EXCLUDED_DEPENDENCIES]
    while stack:
        token = stack.pop()
        if abs(token.i - head.i) <= 2 * _MAX_SIDE_TOKENS:
            indexes.append(token.i)
            stack += [
                child
                for child in token.children
                if child.dep_ in ("case", "conj") or child.dep_ not in _EXCLUDED_DEPENDENCIES
            ]
    return indexes


def _find_left_edge(tokens: list[TaggedToken], head: int) -> int:
    """Return the index of the first token of a phrase, including the modifiers before `head`."""
    edge = head
    while edge > max(0, head - _MAX_SIDE_TOKENS) and tokens[edge - 1].sentence_index == tokens[head].sentence_index:
        if tokens[edge - 1].pos not in _MODIFIER_TAGS and not is_object_or_possessive(tokens[edge - 1].norm):
            break
        edge -= 1
    return edge


def _find_right_edge(tokens: list[TaggedToken], head: int) -> int:
    """Return the index of the last token of a phrase, including genitives and appositive names after `head`."""
    edge = head
    for index in range(head + 1, min(len(tokens), head + _MAX_SIDE_TOKENS)):
        token = tokens[index]
        if token.sentence_index != tokens[head].sentence_index:
            break
        if token.pos == "PROPN" or (token.pos == "NOUN" and token.case == "Gen"):
            edge = index
        elif token.pos not in _MODIFIER_TAGS:
            break
    return edge
