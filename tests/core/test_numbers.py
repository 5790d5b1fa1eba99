from fractions import Fraction

import pytest

from warsheet import wg_crt_column
from warsheet.core.numbers import parse_number


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        (0.1 + 0.2, Fraction(3, 10)),
        (4 / 3, Fraction(4, 3)),
        ("0.666666666666667", Fraction(2, 3)),
        (-100 / 7, Fraction(-100, 7)),
        (0.333, Fraction(333, 1000)),
        (0.3333333333, Fraction(3333333333, 10**10)),
        (1e-9, Fraction(1, 10**9)),
        ("− 2,5", Fraction(-5, 2)),
        ("１２", 12),
        ("1,500", None),
        (True, None),
        (float("nan"), None),
    ],
)
def test_a_number_is_read_as_it_was_meant(cell, number):
    assert parse_number(cell) == number


def test_strengths_cut_to_a_third_keep_their_column():
    table = [["d6", "1:1", "2:1", "3:1"], ["1-6", "A", "B", "C"]]
    for defence in range(1, 30):
        assert wg_crt_column(table, 2 * defence / 3, defence / 3) == "2:1"
