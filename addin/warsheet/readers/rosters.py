"""A roster from a player's file: CSV, a workbook, a filled-in army sheet or BattleScribe."""

import string
from fractions import Fraction
from pathlib import Path

from warsheet.armies.headings import Vocabulary, find_headings
from warsheet.armies.roster import Entry, Roster, read_roster
from warsheet.core.cells import Grid
from warsheet.core.errors import FileError, InputError
from warsheet.core.files import read_whole_file
from warsheet.core.numbers import simplest
from warsheet.readers.battlescribe import ScribedRoster, read_battlescribe, roster_xml
from warsheet.readers.grids import grids_of
from warsheet.readers.sheet import Sheet

_NOT_TEXT = (".xlsx", ".xlsm", ".ros", ".rosz")


def load_roster(path: Path, vocabulary: Vocabulary | None) -> Roster | ScribedRoster:
    data, name = read_whole_file(path), str(path)
    if xml := roster_xml(data, name):
        return read_battlescribe(xml, name)
    sheets = grids_of(data, name)
    is_text = sheets[0].place == name
    if is_text and path.suffix.lower() in _NOT_TEXT and not find_headings(sheets[0].cells, vocabulary):
        raise FileError(f"{name} is damaged, or is not the kind of file its name says; save it again.")
    sheet = _roster_sheet(sheets, vocabulary)
    roster = read_roster(_typed_cells(sheet, vocabulary), sheet.place, vocabulary)
    if not roster.entries:
        raise InputError(f"{sheet.place} lists no units; add some below its heading row.")
    stem = path.stem.replace("_", " ").replace("-", " ").strip()
    roster.title = roster.title or (string.capwords(stem) if stem.islower() else stem)
    return roster


def _roster_sheet(sheets: list[Sheet], vocabulary: Vocabulary | None) -> Sheet:
    """An army sheet of ours; or else the one whose headings are most like a roster's, if just one is."""
    if len(sheets) == 1:
        return sheets[0]
    likeness = []
    for sheet in sheets:
        headings = find_headings(sheet.cells, vocabulary)
        columns = headings.columns if headings and headings.row + 1 < len(sheet.cells) else {}
        likeness.append(("mark" in columns, "qty" in columns, len(columns)))
    best = [sheet for sheet, score in zip(sheets, likeness, strict=True) if score == max(likeness)]
    if len(best) > 1 and any(max(likeness)):
        raise InputError(
            f"{best[0].place} and {best[1].place.rpartition(', ')[2]} both look like rosters;"
            " hide one, or save the other by itself."
        )
    return best[0]


def _typed_cells(sheet: Sheet, vocabulary: Vocabulary | None) -> Grid:
    """On an army sheet of ours, points and totals that are still formulas are not the player's own."""
    headings = find_headings(sheet.cells, vocabulary)
    if not headings or "mark" not in headings.columns:
        return sheet.cells
    mark, points = headings.columns["mark"], headings.columns.get("points")
    return [
        [
            None
            if (down, across) in sheet.formulas and (row[mark] or (across == points and vocabulary))
            else cell
            for across, cell in enumerate(row)
        ]
        for down, row in enumerate(sheet.cells)
    ]


def as_roster(scribed: ScribedRoster) -> Roster:
    """For a rulebook to read: each unit's name and options are its description, and its cost its points."""
    cost = scribed.main_cost
    roster = Roster(scribed.place, title=scribed.title, limit=scribed.limit)
    for force in scribed.forces:
        for unit in force.options:
            if unit.is_unit:
                qty = max(1, unit.number)
                roster.entries.append(
                    Entry(
                        line=len(roster.entries) + 1,
                        unit=", ".join(part.name for part in unit.walk()),
                        qty=qty,
                        group=force.name,
                        points=simplest(Fraction(unit.costs.get(cost, 0), qty)) if cost else None,
                        notes=unit.notes,
                    )
                )
    return roster
