"""Find the pairs of people whom one text mentions together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_MAX_SINGLE_WINDOW_CHARS = 10_000  # a text up to this length is one co-occurrence window
_WINDOW_CHARS = 2_000  # the window size in a longer text
_MAX_NEIGHBORS = 30  # in a window with many people, each is paired with only this many of the following ones
_MIN_LIST_LENGTH = 5  # people
_MAX_LIST_GAP_CHARS = 80  # between two items; it leaves room for a title


class PersonMention(NamedTuple):
    start: int
    end: int
    person_index: int


def iter_cooccurrences(mentions: Iterable[PersonMention]) -> Iterator[tuple[int, int]]:
    """Yield the indexes of two people, in ascending order, for each window of one text that they share.

    The items of a list of names do not count: its people have nothing to do with one another.
    """
    mentions = sorted(mentions)
    window_size = _WINDOW_CHARS if mentions[-1].start > _MAX_SINGLE_WINDOW_CHARS else _MAX_SINGLE_WINDOW_CHARS + 1
    windows: dict[int, dict[int, None]] = defaultdict(dict)
    for run in _split_runs(mentions):
        if not _is_list(run):
            for mention in run:
                windows[mention.start // window_size][mention.person_index] = None
    for window in map(list, windows.values()):
        for next_position, left in enumerate(window, start=1):
            neighbors = window[next_position : next_position + _MAX_NEIGHBORS]
            yield from ((min(left, right), max(left, right)) for right in neighbors)


def _split_runs(mentions: list[PersonMention]) -> Iterator[list[PersonMention]]:
    """Yield the runs of close mentions in which nobody recurs, except directly: «Сомов, директор; Белова, врач»."""
    run: list[PersonMention] = []
    people: set[int] = set()
    for mention in mentions:
        if run and (
            mention.start - run[-1].end > _MAX_LIST_GAP_CHARS
            or (mention.person_index in people and mention.person_index != run[-1].person_index)
        ):
            yield run
            run, people = [], set()
        run.append(mention)
        people.add(mention.person_index)
    yield run


def _is_list(run: list[PersonMention]) -> bool:
    return len({mention.person_index for mention in run}) >= _MIN_LIST_LENGTH
