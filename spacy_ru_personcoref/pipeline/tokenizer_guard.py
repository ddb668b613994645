"""Keep spaCy's tokenizer linear. It strips one affix at a time, so it is quadratic in a run of `_` or `=`."""

import re

from spacy.language import Language
from spacy.tokenizer import Tokenizer

# The components split words themselves, so such a chunk between two spaces can stay one token.
_LONG_CHUNK = r"(?=.{64})(?:.{512}|.*?[\W_]{64})"


def guard_tokenizer(nlp: Language) -> None:
    """Make the tokenizer of `nlp` keep a very long chunk whole. A custom tokenizer or match function is not changed."""
    tokenizer = nlp.tokenizer
    if not isinstance(tokenizer, Tokenizer):
        return
    pattern = getattr(tokenizer.token_match, "__self__", None)
    if tokenizer.token_match is None:
        tokenizer.token_match = re.compile(_LONG_CHUNK).match
    elif isinstance(pattern, re.Pattern) and _LONG_CHUNK not in pattern.pattern:
        extended = re.compile(f"{pattern.pattern}|{_LONG_CHUNK}", pattern.flags)
        tokenizer.token_match = getattr(extended, tokenizer.token_match.__name__)
