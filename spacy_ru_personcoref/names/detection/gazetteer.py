"""Matches a user's list of names or stop words in any grammatical case."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ...caching import medium_lru_cache
from ...text.lexemes import get_lexeme
from ...text.tokenizer import tokenize_text
from ...text.tokens import Tokens
from ..word_analyses import get_name_lemmas


@medium_lru_cache
def _get_lemmas(norm: str) -> frozenset[str]:
    return frozenset([norm, get_lexeme(norm).lemma, *get_name_lemmas(norm)])


@dataclass(slots=True)
class _TrieNode:
    children: dict[str, _TrieNode] = field(default_factory=dict)
    is_terminal: bool = False
    matches_lowercase: bool = False


class Gazetteer:
    """A trie of phrases, so that thousands that share a first name cost no more to match than one."""

    def __init__(self, phrases: Iterable[str]) -> None:
        """Index `phrases`, given in the nominative. A capitalized phrase does not match a lowercase first token."""
        self._root = _TrieNode()
        for tokens in filter(None, map(tokenize_text, phrases)):
            node = self._root
            for norm in tokens.norms:
                node = node.children.setdefault(norm, _TrieNode())
            node.is_terminal = True
            node.matches_lowercase |= tokens.forms[0].islower()
        self._first_letters = {norm[:1] for norm in self._root.children}

    def find_matches(self, tokens: Tokens) -> list[range]:
        """Return the token range of every match, sorted by start and then by end. Matches may overlap."""
        if not self._first_letters:
            return []
        starts = [start for start, norm in enumerate(tokens.norms) if norm[0] in self._first_letters]
        return [span for start in starts for span in self._iter_matches_at(tokens, start)]

    def _iter_matches_at(self, tokens: Tokens, start: int) -> Iterator[range]:
        nodes, end = [self._root], start
        while nodes and end < len(tokens):
            lemmas = _get_lemmas(tokens.norms[end])
            nodes = [node.children[lemma] for node in nodes for lemma in lemmas if lemma in node.children]
            end += 1
            if any(
                node.is_terminal and (node.matches_lowercase or not tokens.forms[start].islower()) for node in nodes
            ):
                yield range(start, end)
