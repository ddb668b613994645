"""Select the turns of speech whose speaker and addressee the network predicts."""

from bisect import bisect_left

import numpy as np

from ...speech.utterance import Utterance
from ..document_context import DocumentContext


def select_turns(context: DocumentContext, window: range) -> tuple[list[Utterance], np.ndarray]:
    """Return the unlabeled turns that start in `window`, and the window index of each one's first and last token."""
    utterances = context.unlabeled_turns
    first, stop = (
        bisect_left(utterances, boundary, key=lambda utterance: utterance.turn.start)
        for boundary in (window.start, window.stop)
    )
    selected = utterances[first:stop]
    spans = [(utterance.turn.start, min(utterance.turn.stop, window.stop) - 1) for utterance in selected]
    return selected, np.array(spans, np.int64).reshape(-1, 2) - window.start
