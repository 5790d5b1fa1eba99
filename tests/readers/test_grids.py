import datetime

import openpyxl
import pytest

from warsheet.core.cells import CellError
from warsheet.core.errors import FileError, LimitError
from warsheet.readers.grids import grids_of, read_grids, text_grid
from warsheet.readers.sheet import UNCALCULATED


@pytest.mark.parametrize(
    "text",
    [
        'unit,qty\n"Levy, mediocre",2\n',
        'unit , qty\n "Levy, mediocre" , 2\xa0\n\n,\n',
        "unit;qty\nLevy, mediocre;2",
        "unit\tqty\nLevy, mediocre\t2\n",
        "unit|qty\nLevy, mediocre|2\n",
    ],
)
def test_any_separator_gives_the_same_grid(text):
    assert text_grid(text, "list.csv") == [["unit", "qty"], ["Levy, mediocre", 2]]


def test_a_sep_line_decides_and_rows_keep_their_numbers():
    assert text_grid("sep=;\na,b;c,d\n", "list.csv") == [[None, None], ["a,b", "c,d"]]


def test_a_title_and_decimal_commas_do_not_mislead():
    grid = text_grid("Romans, 200 points\n\nunit;points\nLevy;3,5\nPikemen;11,5\n", "list.csv")
    assert grid[2:] == [["unit", "points"], ["Levy", "3,5"], ["Pikemen", "11,5"]]


def test_text_stays_text():
    cells = ["2-1", "NA", "007", "+3", "1:2", "1e3", "null", "=1+1", "TRUE"]
    assert text_grid(",".join(cells) + ",-4", "table.csv") == [[*cells, -4]]


def test_an_open_quote_is_named_rather_than_swallowing_rows():
    with pytest.raises(FileError, match=r"list\.csv, line 2, has a quotation mark"):
        text_grid('unit,qty\n"Levy,2\nPikemen,3\n"Elephant, elite",1\n', "list.csv")


def test_a_workbook_gives_each_visible_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.create_sheet("Secret").sheet_state = "hidden"
    book["Secret"]["A1"] = "x"
    book.create_sheet("List").append(["007", 2.5, "#REF!", "=1+1", datetime.time(3, 0)])
    book.save(path := tmp_path / "list.xlsx")
    [sheet] = read_grids(path)
    assert sheet.place.endswith("list.xlsx, sheet 'List'")
    assert sheet.cells == [["007", 2.5, CellError("#REF!"), UNCALCULATED, 0.125]]


def test_a_stray_cell_in_the_far_corner_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD90000"] = "unit", "x"
    book.save(path := tmp_path / "list.xlsx")
    with pytest.raises(LimitError, match="2,000,000 cells"):
        read_grids(path)


@pytest.mark.parametrize(
    ("data", "reason"),
    [(b" \n\n", "is empty"), (b"PK\x03\x04 cut short", "damaged"), (b"\xd0\xcf\x11\xe0\xa1", "old .xls")],
)
def test_a_file_with_no_grid_says_why(data, reason):
    with pytest.raises(FileError, match=reason):
        grids_of(data, "list")


def test_a_percentage_cell_is_read_as_it_is_shown(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([2, 0.07, 2])
    book.active["A1"].number_format = book.active["B1"].number_format = "0%"
    book.save(tmp_path / "table.xlsx")
    assert list(read_grids(tmp_path / "table.xlsx")[0].cells[0]) == ["200%", "7%", 2]
