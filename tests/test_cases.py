"""Formulas with the value that each must give, through a real workbook and the batch command.

A line of cases/*.tsv is a formula, its value and the reason. The value is a number or fraction (`x±t` sets a
tolerance), text (in quotes where it looks like a number), `~text` (contains it) or `#ERROR`.
"""

import re
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest

NUMBER = re.compile(r"(-?[\d.]+(?:/[1-9]\d*)?)(?:±([\d.]+))?")
FILES = sorted((Path(__file__).parent / "cases").glob("*.tsv"))


def holds(expected, cell):
    if expected == "#ERROR" or cell.data_type == "e":
        return expected == "#ERROR" and cell.data_type == "e" and cell.value != "#NAME?"
    if expected.startswith("~"):
        return expected[1:].casefold() in str(cell.value).casefold()
    if number := NUMBER.fullmatch(expected):
        return cell.value == pytest.approx(float(Fraction(number[1])), abs=float(number[2] or 1e-9))
    return cell.value == expected.strip('"')


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_case_holds(path, warsheet_command, tmp_path):
    cases = [line.split("\t")[:2] for line in path.read_text(encoding="utf-8").splitlines()]
    book = openpyxl.Workbook()
    for formula, _ in cases:
        book.active.append([formula])
    book.save(tmp_path / "cases.xlsx")
    warsheet_command("recalc", tmp_path / "cases.xlsx", "--in-place")
    cells = openpyxl.load_workbook(tmp_path / "cases.xlsx", data_only=True).active["A"]
    results = zip(cases, cells, strict=True)
    assert [
        (formula, value, cell.value) for (formula, value), cell in results if not holds(value, cell)
    ] == []
