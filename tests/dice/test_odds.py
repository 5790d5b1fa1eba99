"""Tests on a roll, opposed rolls, and the distribution table."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from warsheet import InputError, wg_chance, wg_dist, wg_opposed

THROWS = list(product(range(1, 7), repeat=2))


@pytest.mark.parametrize(
    ("test", "passing"),
    [
        *(
            (test, range(8, 13))
            for test in (">=8", "≥ 8", "8+", ">7", "=>8", "8 or more", "At least 8", ">7.5")
        ),
        *((test, range(2, 5)) for test in ("<5", "<=4", "4-", "4 or less", "under 5", "-3-4")),
        *((test, range(6, 9)) for test in ("6-8", "6 – 8", "6 to 8", "8-6", "6,7,8", "6-7|7-8")),
        *((test, [7]) for test in (7, 7.0, "7", "=7", "+7")),
        *((test, [2, 3, 12]) for test in ("2, 3, 12", "<4 or 12", "<>4-11", "not 4-11")),
        (13, []),
        (0, []),
    ],
)
def test_tests_as_players_write_them(test, passing):
    assert wg_chance("2d6", test) == sum(a + b in passing for a, b in THROWS) / 36


@pytest.mark.parametrize(
    "test", ["eight", ">=", "8 9", 7.5, "7.5", True, "3<", ">3,5", "4 or better", ">=3, <=5"]
)
def test_an_unclear_test_is_an_error(test):
    with pytest.raises(InputError, match="write it like"):
        wg_chance("2d6", test)


@pytest.mark.parametrize("test", [46181, 46181.0, 24412, "08-Jun", "2026-06-08", "6/8/2026"])
def test_a_test_turned_into_a_date_says_so(test):
    with pytest.raises(InputError, match="date"):
        wg_chance("2d6", test)


def test_a_large_number_that_the_dice_can_make_is_no_date():
    assert wg_chance("d6*10000", 40000) == 1 / 6


OUTCOMES = {
    "win": lambda a, b: a > b,
    "TIE": lambda a, b: a == b,
    "lose": lambda a, b: a < b,
    "doubles": lambda a, b: a > b and a >= 2 * b,
    "doubled": lambda a, b: b > a and b >= 2 * a,
    ">=3": lambda a, b: a - b >= 3,
    "=0": lambda a, b: a == b,
    "-2--1": lambda a, b: -2 <= a - b <= -1,
    "<>1": lambda a, b: a - b != 1,
}


@pytest.mark.parametrize("outcome", OUTCOMES)
def test_opposed_factors_match_every_throw(outcome):
    factors = range(-7, 6)
    expected = [
        [sum(OUTCOMES[outcome](x + a, y + b) for x, y in THROWS) / 36 for b in factors] for a in factors
    ]
    assert wg_opposed([[a] for a in factors], [list(factors)], outcome) == expected


@pytest.mark.parametrize("outcome", OUTCOMES)
def test_opposed_dice_match_every_throw(outcome):
    ways = sum(OUTCOMES[outcome](x + y - 3, z + 1) for x, y in THROWS for z in range(1, 7))
    assert wg_opposed("2d6-3", "+1", outcome) == ways / 216


SIDES = st.integers(-8, 8) | st.sampled_from(["2d6", "d10+1", "4dF", "3d6kh2", "5d6>=4", "d6!", "d66"])


@given(SIDES, SIDES)
def test_swapping_sides_swaps_win_and_lose(a, b):
    assert wg_opposed(a, b) == wg_opposed(b, a, "lose")
    assert wg_opposed(a, b, "doubles") == wg_opposed(b, a, "doubled") <= wg_opposed(a, b)
    assert sum(wg_opposed(a, b, outcome) for outcome in ("win", "tie", "lose")) == pytest.approx(1)


def test_large_rolls_can_be_opposed():
    assert 2 * wg_opposed("1000d6", "1000d6") + wg_opposed("1000d6", "1000d6", "tie") == pytest.approx(1)


@pytest.mark.parametrize(
    ("arguments", "said"), [((1, 1, 2), "as text"), ((1.5, 1), "whole"), ((1, 1, 46024), "date")]
)
def test_bad_opposed_arguments(arguments, said):
    with pytest.raises(InputError, match=said):
        wg_opposed(*arguments)


def test_the_distribution_table():
    assert wg_dist("d{1,1,2,5}") == [
        ["Value", "Chance", "At least", "At most"],
        [1, 0.5, 1, 0.5],
        [2, 0.25, 0.5, 0.75],
        [5, 0.25, 0.25, 1],
    ]
