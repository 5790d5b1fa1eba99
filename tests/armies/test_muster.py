"""An army's figures and checks, through WG_ARMY. Pikemen cost 11, Levy 3 and a strategist 10."""

import pytest

from warsheet import WarsheetError, wg_army

HEADINGS = ["Corps", "Qty", "Name", "Unit", "Points"]
PHALANX = ["Left", 2, "Phalanx", "Pikemen", None]


def army(*rows, field, group=""):
    return wg_army("adlg", [HEADINGS, PHALANX, *rows], field, group)


def test_own_points_win_and_a_general_joins_the_corps_of_his_unit():
    rows = ["Right", 3, "Mob", "Levy", 2.5], [None, 1, "King", "Strategist, attached to phalanx", None]
    rows += (["right", 1, "Camp", "Levy", None],)
    assert army(*rows, field="points") == 22 + 7.5 + 10 + 3
    assert army(*rows, field="points", group="left") == 22 + 10
    assert [army(*rows, field=name) for name in ("units", "break point", "generals", "check")] == [
        6,
        6,
        1,
        "OK",
    ]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (["Left", 1, "King", "Strategist, attached to Falanx", None], "did you mean 'Phalanx'"),
        (["Right", 1, "King", "Strategist, attached to Phalanx", None], "not in 'Right'"),
        (["Total", None, None, None, 30], "says 30, but the units cost 22"),
        (["Left", 1, "Nobody", None, None], "row 3: the unit is blank"),
    ],
)
def test_the_check_names_what_needs_attention(row, reason):
    assert reason in army(row, field="check")


def test_an_unknown_row_is_an_error_not_a_short_total():
    with pytest.raises(WarsheetError, match=r"row 3.*did you mean 'Levy'"):
        army(["Left", 1, None, "Levvy", None], field="points")


def test_points_that_may_be_for_whole_rows_are_not_multiplied():
    with pytest.raises(WarsheetError, match="head their column Total"):
        wg_army("adlg", [["Qty", "Unit", "Points"], [2, "Pikemen", 22], [None, "Total", 22]], "points")
