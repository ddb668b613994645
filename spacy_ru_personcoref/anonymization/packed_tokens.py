"""Keep the tokens of a collection in memory between analysis and writing, which is faster than tokenizing twice."""

import marshal
from dataclasses import fields

from ..text.tokens import Tokens

_LIST_FIELDS = [field.name for field in fields(Tokens) if field.name != "text"]


def pack_tokens(tokens: Tokens) -> bytes:
    """Return `tokens` without their text, in a fraction of their memory. The bytes must never be stored."""
    return marshal.dumps([getattr(tokens, name) for name in _LIST_FIELDS])


def unpack_tokens(text: str, packed_tokens: bytes) -> Tokens:
    """Return the tokens of `text` from the result of `pack_tokens`."""
    return Tokens(text, *marshal.loads(packed_tokens))
