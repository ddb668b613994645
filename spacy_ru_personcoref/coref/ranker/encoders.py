"""The interface of a contextual encoder, whose states the ranker takes beside its token features."""

from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np

from ...text.tokens import Tokens
from .adapter import Adapter


class Encoder(Protocol):
    def encode_windows(self, tokens: Tokens, windows: Sequence[range], adapter: Adapter) -> Iterator[np.ndarray]:
        """Yield, for each of `windows`, a matrix with a row for each of its tokens.

        adapter: The network's updates of the encoder's weights.
        """


class NoEncoder:
    """The encoder of the small network, which uses only its token features."""

    def encode_windows(self, tokens: Tokens, windows: Sequence[range], adapter: Adapter) -> Iterator[np.ndarray]:
        return (np.zeros((len(window), 0), np.float16) for window in windows)
