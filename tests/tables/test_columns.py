"""From attack and defence to a column."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from warsheet import InputError, wg_check, wg_crt_column


def table(*headings):
    return [["d6", *headings], ["1-6", *"-" * len(headings)]]


ODDS = table("1:3", "1:2.5", "1:2", "2:3", "1:1", "1,5:1", "2:1", "4:1")
RATIOS = [Fraction(1, 3), Fraction(2, 5), Fraction(1, 2), Fraction(2, 3), 1, Fraction(3, 2), 2, 4]


@given(st.integers(0, 40), st.integers(1, 40), st.integers(-9, 9), st.sampled_from([1, 10, 100]))
def test_odds_round_down_are_held_shifted_and_held_again(attack, defence, shift, scale):
    reached = max([at for at, ratio in enumerate(RATIOS) if ratio <= Fraction(attack, defence)], default=0)
    expected = ODDS[0][1 + min(max(reached + shift, 0), 7)]
    assert wg_crt_column(ODDS, attack / scale, defence / scale, shift) == expected


@pytest.mark.parametrize(
    ("attack", "defence", "nearest", "up"),
    [
        (2, 1, "2:1", "2:1"),
        (24, 10, "2:1", "3:1"),
        (5, 2, "3:1", "3:1"),
        (9, 2, "6:1", "6:1"),
        (99, 1, "6:1", "6:1"),
        (5, 7, "1:1", "1:1"),
        (2, 3, "1:2", "1:1"),
        (10, 24, "1:2", "1:2"),
        (2, 5, "1:3", "1:2"),
        (1, 9, "1:3", "1:3"),
    ],
)
def test_rounding_options(attack, defence, nearest, up):
    odds = table("1:3", "1:2", "1:1", "2:1", "3:1", "6:1")
    assert wg_crt_column(odds, attack, defence, 0, "round=nearest") == nearest
    assert wg_crt_column(odds, attack, defence, 0, "Round = UP") == up


@pytest.mark.parametrize(
    ("headings", "columns"),
    [
        (("-6 <", -5, 0, "+1", "+8 >"), {-9: 0, -6: 0, -5: 1, -1: 1, 0: 2, 7: 3, 8: 4, 99: 4}),
        (
            ("-5 or less", "−4/−3", "-2,1", "0", "2, 3", "+4,5,6", "7+"),
            {-5: 0, -4: 1, -2: 2, -1: 2, 3: 4, 6: 5, 9: 6},
        ),
        (("-4 to -2", "-1-+1", "+2–+4"), {-2: 0, -1: 1, 1: 1, 2: 2}),
        (("-6/-4", "-3/+1", "+2/+5"), {-4: 0, -3: 1, 1: 1, 2: 2}),
        (("1-2", "3-4", "5-6"), {0: 0, 2: 0, 3: 1, 4.5: 1, 5: 2}),
        (("1-1", "2-3", "4-6"), {1: 0, 3: 1, 4: 2}),
        (("1/2", "3/4", "5+"), {2: 0, 3: 1, 5: 2}),
        (("<0", "0", ">0"), {-0.5: 0, 0: 1, 0.5: 2}),
        (("≤1", "≤3", "≤8", ">8"), {1: 0, 2: 1, 3: 1, 4: 2, 8: 2, 9: 3}),
        ((1, 2, 4, 8), {0: 0, 3: 1, 7.9: 2, 8: 3}),
        (("+1", "±0", "-1"), {1: 0, 0: 1, -1: 2}),
    ],
)
def test_differences(headings, columns):
    found = {lead: wg_crt_column(table(*headings), lead + 10, 10) for lead in columns}
    assert found == {lead: headings[at] for lead, at in columns.items()}
    assert wg_check(table(*headings)) == "OK"


def test_rounding_leaves_a_difference_inside_its_range():
    spread = table("0-3", "4-7", "12+")
    assert [wg_crt_column(spread, attack, 0, 0, "round=nearest") for attack in (3, 3.5, 9, 10)] == [
        "0-3",
        "4-7",
        "4-7",
        "12+",
    ]
    assert [wg_crt_column(spread, attack, 0, 0, "round=up") for attack in (1, 7, 8)] == ["0-3", "4-7", "12+"]


def test_percentages():
    percent = table("<50%", "50-99%", "100-150%", "150-200%", ">200%")
    attacks = [49.9, 50, 99.5, 100, 150, 200, 200.1]
    assert [wg_crt_column(percent, attack, 100) for attack in attacks] == [
        percent[0][at] for at in (1, 2, 2, 3, 4, 4, 5)
    ]


@pytest.mark.parametrize(
    ("headings", "kind", "expected"),
    [
        ((0.5, 1, 1.5, 3), "percent", "150%"),
        ((50, 100, 150, 300), "percentage", 150),
        ((0.5, 1, 1.5, 3), "odds", 1.5),
        ((0.5, 1, 1.5, 3), "difference", 3),
        (("1-2", "3-4", "5-6"), "odds", "5-6"),
    ],
)
def test_the_columns_option_settles_the_kind(headings, kind, expected):
    assert wg_crt_column(table(*headings), 8, 4, 0, f"columns={kind}") == expected


@pytest.mark.parametrize(
    ("cell", "typed"),
    [
        (181 / 1440, "3:1"),
        (0.042361, "1:1"),
        (72 / 1440, "1:12"),
        (1681 / 1440, "28:1"),
        (61.5 / 86400, "1:1.5"),
        ("01:02.5", "1:2.5"),
        ("1:01:00 PM", "13:1"),
        ("12:01 PM", "12:1"),
        ("1:10", "1:10"),
    ],
)
def test_a_heading_turned_into_a_time_is_read_back(cell, typed):
    assert wg_crt_column(table("1:20", cell), 99, 1) == typed


@pytest.mark.parametrize("heading", ["1½:1", "1 ½:1", "1 1/2:1"])
def test_half_signs(heading):
    assert wg_crt_column(table("1:1", heading, "2:1"), [14, 15], 10) == [["1:1"], [heading]]


def test_below_the_first_column_may_be_forbidden():
    assert wg_crt_column(ODDS, 1, 3, -1, "below=forbid") == "1:3"
    assert wg_crt_column(table("1:3 or less", "1:2"), 1, 9, 0, "below=forbid") == "1:3 or less"
    with pytest.raises(InputError, match="below the first column"):
        wg_crt_column(ODDS, 1, 4, 2, "below=forbid")


@pytest.mark.parametrize(("attack", "defence"), [(3, 0), (0, 0), (-1, 2), (-4, -2)])
def test_strengths_that_make_no_odds(attack, defence):
    with pytest.raises(InputError, match="makes no odds"):
        wg_crt_column(ODDS, attack, defence)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("nearest", "has no name"),
        ("rund=up", "did you mean 'round'"),
        ("round=sideways", "down, nearest or up"),
        ("round=up; round=down", "twice"),
        ("dice=", "no value"),
        ("dice=2d", "end too soon"),
    ],
)
def test_bad_options(options, said):
    with pytest.raises(InputError, match=said):
        wg_crt_column(ODDS, 1, 1, 0, options)
