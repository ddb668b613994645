"""The sizes of the network's hidden layers."""

from typing import NamedTuple

_MIN_LARGE_WIDTH = 320


class HiddenSizes(NamedTuple):
    boundary: int
    mention: int
    pair: int
    score: int


def get_hidden_sizes(width: int) -> HiddenSizes:
    """Return the hidden sizes for a token state size of `width`. Saved weights store only `width`."""
    return HiddenSizes(96, 192, 160, 64) if width >= _MIN_LARGE_WIDTH else HiddenSizes(48, 160, 128, 48)
