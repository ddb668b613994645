"""The antecedent probabilities of every mention, in packed arrays, because a novel has millions of them."""

from array import array

import numpy as np

_MIN_PROBABILITY = 1e-3


class AntecedentProbabilities:
    """Maps a mention index to its probable antecedents."""

    def __init__(self) -> None:
        self._antecedents, self._probabilities, self._width = array("i"), array("f"), 1

    def extend(self, antecedents: np.ndarray, probabilities: np.ndarray) -> None:
        """Append a row of antecedent indexes and a row of their `probabilities` for each new mention."""
        self._width = antecedents.shape[1]
        self._antecedents.frombytes(antecedents.astype(np.intc).tobytes())
        self._probabilities.frombytes(probabilities.astype(np.float32).tobytes())

    def __getitem__(self, mention: int) -> list[tuple[int, float]]:
        """Return the (antecedent, probability) pairs of `mention`, without the improbable ones."""
        row = slice(mention * self._width, (mention + 1) * self._width)
        pairs = zip(self._antecedents[row], self._probabilities[row], strict=True)
        return [
            (index, probability) for index, probability in pairs if probability > _MIN_PROBABILITY and index < mention
        ]
