"""Rosters from files, read with a rulebook's help."""

import openpyxl
import pytest

from warsheet.armies.game import Game
from warsheet.core.errors import InputError
from warsheet.readers.rosters import load_roster
from warsheet.rules.library import shipped

LIST = [
    ["My Greeks"],
    [],
    [None, "Command", "No.", "Type", "Elite", "Armour", "Name"],
    [None, "I", 2, "Heavy spearmen", "x", True, "Old_x000D_\nGuard"],
    [None, None, "3x", "Light infantry, bow", None, "no"],
    [None, "Total", 5],
]


def load(path):
    roster = load_roster(path, Game(shipped("adlg")))
    return roster.title, [(entry.group, entry.qty, entry.unit, entry.name) for entry in roster.entries]


def saved(path, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_the_list_may_be_on_a_later_sheet_with_columns_of_ticks(tmp_path):
    assert load(saved(tmp_path / "list.xlsx", Notes=[["Read me first"]], List=LIST)) == (
        "My Greeks",
        [("I", 2, "Heavy spearmen, Elite, Armour", "Old Guard"), ("I", 3, "Light infantry, bow", "")],
    )


def test_two_lists_in_one_workbook_are_not_chosen_between(tmp_path):
    with pytest.raises(InputError, match="'One' and sheet 'Two' both look like rosters"):
        load(saved(tmp_path / "list.xlsx", One=LIST, Two=LIST))


def test_bare_descriptions_are_a_list_named_after_its_file(tmp_path):
    (path := tmp_path / "early_greeks.txt").write_text("Heavy spearmen, elite\n2x Levy\n")
    assert load(path) == ("Early Greeks", [("", 1, "Heavy spearmen, elite", ""), ("", 2, "Levy", "")])
