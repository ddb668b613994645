"""A spaCy tokenizer that builds the Doc from the components' own tokens, so that a text is tokenized once."""

import re

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer
from spacy.vocab import Vocab

from ..errors import check_text_length
from ..text.analysis import analyze_text
from ..text.tokens import Tokens
from .analysis_cache import cache_analyzed_text

_GAP_TOKEN = re.compile(r"(\s+|\S+)((?<=\S) |)")


class Tokenizer(DummyTokenizer):
    """It has no settings, so there is nothing to save."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        """Tokenize a text.

        text (str): The text.
        RETURNS (Doc): A Doc with exactly that text. Extra whitespace and skipped markup are tokens, too.
        """
        check_text_length(len(text))
        tokens = analyze_text(text)
        doc = Doc(self.vocab, *_split_words(tokens))
        cache_analyzed_text(doc, tokens)
        return doc


def create_tokenizer(nlp: Language) -> Tokenizer:
    """Return a tokenizer with the vocabulary of `nlp`."""
    return Tokenizer(nlp.vocab)


def _split_words(tokens: Tokens) -> tuple[list[str], list[bool]]:
    """Return the words of a Doc that covers the whole text, and whether a space follows each."""
    text, words, spaces = tokens.text, [], []
    position = 0
    for start, end in zip([*tokens.starts, len(text)], [*tokens.ends, len(text)], strict=True):
        if position < start:
            for word, space in _GAP_TOKEN.findall(text[position:start]):
                words.append(word)
                spaces.append(bool(space))
        if start < end:
            has_space = text[end : end + 1] == " "
            words.append(text[start:end])
            spaces.append(has_space)
            position = end + has_space
    return words, spaces
