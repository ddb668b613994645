import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_ru_personcoref.text.ranges import RangeSet, include_paired_brackets

RANGES = st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), max_size=8)


@given(RANGES)
def test_ranges_added_in_any_order_form_their_union(ranges):
    range_set = RangeSet()
    for start, end in ranges:
        range_set.add_range(start, end)
    expected = sorted({offset for start, end in ranges for offset in range(start, end)})
    assert [offset for start, end in range_set for offset in range(start, end)] == expected
    assert list(range_set) == list(RangeSet(ranges))
    assert [offset for offset in range(31) if range_set.covers(offset, offset + 1)] == expected


def test_adjoining_ranges_are_merged():
    assert list(RangeSet([(4, 6), (0, 2), (2, 4), (8, 9)])) == [(0, 6), (8, 9)]


def test_uncovered_ranges_are_trimmed_to_letters_and_digits():
    text = "д. 7, тел. 12-34, кв. 5."
    uncovered = RangeSet([(6, 16)]).find_uncovered(text, 0, len(text))
    assert [text[start:end] for start, end in uncovered] == ["д. 7", "кв. 5"]


@pytest.mark.parametrize(
    ("before", "inner", "after", "expected"),
    [
        ("тел. (", "495) 123-45-67", ".", "(495) 123-45-67"),
        ("тел. ( ", "495) 123-45-67", "", "( 495) 123-45-67"),
        ("", "Кировск (Ленин", ".), д. 5", "Кировск (Ленин.)"),
        ("", 'СНТ "Заря', '", уч. 5', 'СНТ "Заря"'),
        ("(", "123-45-67", ")", "123-45-67"),
        ("", "СНТ «Зар", "я»", "СНТ «Зар"),
    ],
)
def test_range_includes_paired_brackets(before, inner, after, expected):
    text = before + inner + after
    assert text[slice(*include_paired_brackets(text, len(before), len(before + inner)))] == expected
