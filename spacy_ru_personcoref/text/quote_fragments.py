"""The punctuation that joins the parts of a quote once its reporting clauses are removed."""

import re
from collections.abc import Sequence
from itertools import pairwise

_SENTENCE_END = re.compile(r"[.!?…]\W*$")
_LEADING_MARK = re.compile(r"[\s»\"”]*([,;:.!?…]+)")
_MAX_MARK_LENGTH = 12


def find_fragment_endings(text: str, spans: Sequence[Sequence[int]]) -> list[str]:
    """Return the mark to add after each of `spans`, which are the character offsets of one quote's parts.

    «— Да, — сказал он, — иду» has a comma after «Да», and «— Да, — сказал он. — Иду» has a period.
    """
    endings = []
    for (_, end), (next_start, _) in pairwise(spans):
        mark = _LEADING_MARK.match(text, end, next_start)
        ending = mark[1] if mark and text[end - 1] not in ",.!?…" else ""
        starts_sentence = _SENTENCE_END.search(text, max(end, next_start - _MAX_MARK_LENGTH), next_start)
        endings.append("." if ending == "," and starts_sentence else ending)
    return [*endings, ""]
