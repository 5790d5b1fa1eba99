"""WG_CHECK tells what kind of thing it was given."""

import pytest

from warsheet import wg_check
from warsheet.core.cells import CellError
from warsheet.functions.catalogue import CATALOGUE

TABLE = [["d6", "1:1", "2:1"], ["1-3", "AR", "EX"], ["4-6", "DR", "DE"]]


@pytest.mark.parametrize(
    "subject",
    [
        "2d6+1",
        [["4d6kh3"]],
        "(2d6)>=8",
        "d6r<=5",
        ["d6", "2d8", None, "4dF"],
        TABLE,
        [["Hill", 1], ["Wall", 2]],
        [1, 2],
        "hexwar.land",
        "adlg",
    ],
)
def test_sound_subjects_are_ok(subject):
    assert wg_check(subject) == "OK"


@pytest.mark.parametrize(
    ("subject", "said"),
    [
        ("2d", "end too soon"),
        ("2d6+", "end too soon"),
        ("2d6>=8", "always give 0"),
        ("1001d6", "limit of 1,000 dice"),
        ("100d100kh50", "work budget"),
        (["d6", "d1!", "3d6+q"], "Row 2, column 1: Every face explodes"),
        (["d6", "d1!", "3d6+q"], "Row 3, column 1: The dice '3d6+q'"),
        ("hexwar.lund", "land"),
        ("hexwor.land", "hexwar"),
        ([["adlg", None], ["no such rule", 1]], "no such rule"),
        ([["Hill", "two"], ["Wall", 1], ["Ford", "?"]], "Row 3, 'Ford'"),
        ([*TABLE[:2], ["4-6", CellError("#REF!"), "DE"]], "Row 3, column 2 holds the error #REF!"),
    ],
)
def test_faults_come_in_words(subject, said):
    assert said in wg_check(subject)


def test_a_table_is_checked_with_its_options():
    table = [["d6", 0.5, 1.5], ["1-6", "AR", "EX"]]
    assert "columns=" in wg_check(table)
    assert wg_check(table, "columns=odds") == "OK"


@pytest.mark.parametrize(
    ("subject", "code"), [(CellError("#REF!"), "#REF!"), ([[CellError("#NUM!")]], "#NUM!"), (None, "#N/A")]
)
def test_one_error_or_blank_cell_gives_an_error(subject, code):
    assert CATALOGUE["WG_CHECK"].answer([subject]).value == CellError(code)


def test_a_report_fits_in_a_cell():
    report = wg_check([["Hill", 1], *[["Wall", "two"]] * 2000])
    assert len(report) < 32_767
    assert report.endswith(" more.")


@pytest.mark.parametrize(
    ("headings", "sound"),
    [
        (["<50%", "50-99%", "150%+"], False),
        (["<50%", "50-99%", "100%+"], True),
        (["1-2", "3-4", "7-8"], False),
        (["1-2", "3-4", "5-8"], True),
        ([0, 2, 5], True),
    ],
)
def test_a_gap_after_a_heading_that_is_a_range(headings, sound):
    found = wg_check([["d6", *headings], ["1-6", "a", "b", "c"]])
    assert found == "OK" if sound else "leave a gap" in found
