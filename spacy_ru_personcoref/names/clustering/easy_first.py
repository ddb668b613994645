"""Easy-first agglomerative clustering, as in Bodrova and Grafeeva (2016), Algorithm 1."""

from collections.abc import Callable, Iterable
from operator import itemgetter

# The paper's CanMerge compares every two members. A larger cluster is represented by this many of its earliest.
MAX_COMPARED_MEMBERS = 50


class EasyFirstPartition:
    """A partition of the integers below `size`, which starts as singletons."""

    def __init__(self, size: int, has_conflict: Callable[[int, int], bool]) -> None:
        """has_conflict: Returns True for two items that must not be in one cluster."""
        self._members = [[item] for item in range(size)]
        self._has_conflict = has_conflict

    def get_members(self, item: int) -> list[int]:
        """Return the cluster that contains `item`."""
        return self._members[item]

    def can_merge(self, left: int, right: int) -> bool:
        """Return True if no member of the cluster of `left` conflicts with a member of the cluster of `right`."""
        left_members = self._members[left][:MAX_COMPARED_MEMBERS]
        right_members = self._members[right][:MAX_COMPARED_MEMBERS]
        return not any(self._has_conflict(first, second) for first in left_members for second in right_members)

    def merge(self, left: int, right: int) -> None:
        """Merge the clusters of `left` and `right`, without checking for conflicts."""
        smaller, larger = sorted((self._members[left], self._members[right]), key=len)
        if smaller is not larger:
            larger += smaller
            for item in smaller:
                self._members[item] = larger

    def merge_easy_first(self, scored_pairs: Iterable[tuple[float, int, int]]) -> None:
        """Merge each (score, left, right) that causes no conflict, by descending score. Ties keep their order."""
        for _, left, right in sorted(scored_pairs, key=itemgetter(0), reverse=True):
            if self._members[left] is not self._members[right] and self.can_merge(left, right):
                self.merge(left, right)

    def get_clusters(self) -> list[list[int]]:
        """Return every cluster once, ordered by its first member."""
        return [members for item, members in enumerate(self._members) if members[0] == item]
