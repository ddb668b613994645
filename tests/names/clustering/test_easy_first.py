"""Easy-first agglomerative clustering."""

import pytest

from spacy_ru_personcoref.names.clustering.easy_first import EasyFirstPartition


@pytest.mark.parametrize(
    ("scored_pairs", "expected"),
    [
        ([(1.0, 0, 1), (2.0, 1, 2)], [[0], [1, 2]]),
        ([(2.0, 0, 1), (1.0, 1, 2)], [[0, 1], [2]]),
        ([(1.0, 1, 2), (1.0, 0, 1)], [[0], [1, 2]]),
    ],
    ids=["second_is_higher", "first_is_higher", "tie_keeps_order"],
)
def test_higher_score_wins_conflict(scored_pairs, expected):
    partition = EasyFirstPartition(3, lambda left, right: {left, right} == {0, 2})
    partition.merge_easy_first(scored_pairs)
    assert sorted(map(sorted, partition.get_clusters())) == expected
