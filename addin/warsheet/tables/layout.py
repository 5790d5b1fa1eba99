"""Finding the table in a pasted range: its headings, rolls and results among titles, notes and spacers."""

import re
from collections.abc import Sequence

from warsheet.core.cells import Cell, show
from warsheet.dice.spans import merged
from warsheet.tables.headings import is_heading, kind_of
from warsheet.tables.listed import find_listed
from warsheet.tables.results import result_key
from warsheet.tables.rolls import dice_in, dice_of_rows, extent, is_roll, names_rolls, read_rolls
from warsheet.tables.spots import HeadingRow, Layout, Sheet, Spot, TableError, label_text

_TOTAL = re.compile(r"(?:grand |sub)?(?:total|sum|average|mean)s?:?")
# Left of the rolls there may be a caption down the side, or the names of the heading rows.
_SIDE_COLUMNS = 3
_ROWS_ABOVE = 40


def find_layout(sheet: Sheet, rolls_run: str) -> Layout:
    """`rolls_run` is down, across, or empty to find out."""
    if sheet and not rolls_run and (listed := find_listed(sheet)):
        return listed
    down = None if rolls_run == "across" else _find_grid(sheet)
    if down and not rolls_run and _may_run_across(down):
        down = None
    found = down or (
        None if rolls_run == "down" else _find_grid([list(row) for row in zip(*sheet, strict=True)])
    )
    found = found or (None if rolls_run == "across" else _find_grid([row[::-1] for row in sheet]))
    if not found:
        raise TableError(
            [
                "No results table is in this range; select its headings (such as 3:1, +2 or 150%),"
                " its column of rolls and its results."
            ]
        )
    return found


def _may_run_across(layout: Layout) -> bool:
    """Odds such as 2-1 and differences look like rolls, so a table on its side can pass for an upright one."""
    side = [spot.cell for spot in layout.rolls]
    top = [spot.cell for spot in layout.heading_rows[-1].headings]
    if not all(map(is_roll, top)) or kind_of(top) != "difference":
        return False
    if kind_of(side) == "odds" and not dice_of_rows(side):
        return True
    top_dice = dice_of_rows(top)
    if not top_dice or dice_of_rows(side):
        return False
    rows = read_rolls(side)
    spans = merged([span for row in rows for span in row or ()])
    low, high = extent(read_rolls(top)) if top_dice in map(dice_in, layout.corners) else (1, 6)
    covered = bool(spans) and spans[0].low <= low and high <= spans[-1].high
    named = next(filter(None, map(dice_in, layout.corners)), "").removeprefix("1")
    if named == top_dice and not covered:
        return True
    if named or (covered and (any(map(names_rolls, layout.corners)) or not any(layout.corners))):
        return False
    raise TableError(
        ["The rolls could run down the side or across the top; add the option rolls=down or rolls=across."]
    )


def _find_grid(sheet: Sheet) -> Layout | None:
    for side in range(min(_SIDE_COLUMNS, len(sheet[0]) - 1) if sheet else 0):
        rolled = [is_roll(row[side].cell) for row in sheet]
        for first in range(1, min(len(sheet), _ROWS_ABOVE)):
            if rolled[first] and (layout := _grid_from(sheet, side, first, rolled)):
                return layout
    return None


def _filled(spots: Sequence[Spot]) -> list[Cell]:
    return [spot.cell for spot in spots if spot.cell is not None]


def _grid_from(sheet: Sheet, side: int, first: int, rolled: list[bool]) -> Layout | None:
    """The table whose first roll is in this row and column, if it has headings above."""
    end = next((at for at in range(first, len(sheet)) if not rolled[at]), len(sheet))
    width = max(len(_filled(row[side + 1 :])) for row in sheet[first : min(end, first + _ROWS_ABOVE)])
    if side and sum(row[side - 1].cell is not None for row in sheet[first:end]) * 2 > end - first + 1:
        return None
    tops = [at for at in range(first) if not rolled[at] and _heads(sheet[at][side + 1 :], width)]
    top_rows = [sheet[at] for at in tops]
    if not tops and _slipped_left(sheet[first - 1][side:], width) and not any(rolled[: first - 1]):
        tops, row = [first - 1], sheet[first - 1]
        top_rows = [[*row[:side], row[side]._replace(cell=None), *row[side:-1]]]
    if not tops:
        return None
    # One heading row may be much shorter than the others, as where mountains allow only low odds.
    if len(tops) > 1 or not rolled[tops[0]]:
        tops = [at for at in range(first) if at in tops or _is_short_heading(sheet, at, side, tops)]
        top_rows = [sheet[at] for at in tops]
    names = [show((_filled(row[: side + 1]) or [None])[-1]) for row in top_rows]
    corners = [spot.cell for row in sheet[tops[0] : first] for spot in row[: side + 1]]
    if tops[0] and not any(names):
        corners += [spot.cell for spot in sheet[tops[0] - 1][: side + 1]]
    corners += [spot.cell for row in sheet[first:end] for spot in row[:side]]
    layout = Layout([corner for corner in corners if corner is not None], [], [], [])
    below = [row[side:] for row in sheet[tops[-1] + 1 :]]
    _fill(layout, names, [row[side:] for row in top_rows], below)
    return layout if layout.columns and layout.rolls else None


def _heads(spots: Sequence[Spot], width: int) -> bool:
    cells = [cell for cell in _filled(spots) if label_text(cell) != "-"]
    count = sum(map(is_heading, cells))
    return count > 0 and count * 2 >= max(len(cells), width)


def _is_short_heading(sheet: Sheet, at: int, side: int, tops: list[int]) -> bool:
    cells = [cell for cell in _filled(sheet[at][side + 1 :]) if label_text(cell) != "-"]
    beside = tops[0] - 2 <= at and not is_roll(sheet[at][side].cell)
    return beside and len(cells) > 1 and all(map(is_heading, cells))


def _slipped_left(spots: Sequence[Spot], width: int) -> bool:
    """Headings copied without their corner cell start above the rolls and stop one column short."""
    cells = _filled(spots)
    return len(cells) == width > 1 and spots[-1].cell is None and all(map(is_heading, cells))


def _fill(layout: Layout, names: list[str], tops: Sheet, below: Sheet) -> None:
    """Every row of `tops` and `below` starts at the column of rolls."""
    headed = [at for at in range(1, len(tops[0])) if any(is_heading(row[at].cell) for row in tops)]
    rows = _result_rows(below, tops, headed)
    known = {result_key(cell) for row in rows for cell in _filled([row[at] for at in headed])}
    places = [at for at in range(1, len(tops[0])) if at in headed or _holds_results(rows, at, headed, known)]
    layout.rolls = [row[0] for row in rows]
    layout.columns = [[(down, row[at]) for down, row in enumerate(rows)] for at in places]
    seen = set()
    for name, row in zip(names, tops, strict=True):
        if (cells := (name, *(row[at].cell for at in places))) not in seen:
            seen.add(cells)
            layout.heading_rows.append(HeadingRow(name, [row[at] for at in places]))


def _holds_results(rows: Sheet, at: int, headed: list[int], known: set[str]) -> bool:
    """A column with no readable heading is a fault, unless it is a spacer, the rolls again, or notes."""
    cells = _filled([row[at] for row in rows])
    if sum(row[at].cell == row[0].cell for row in rows) * 2 > len(rows):
        return False
    if len(cells) * 2 <= len(rows):
        return False
    inside = headed[0] < at < headed[-1]
    return inside or sum(result_key(cell) in known or not _is_prose(cell) for cell in cells) * 2 > len(cells)


def _is_prose(cell: Cell) -> bool:
    return isinstance(cell, str) and len(cell) > 7 and sum(map(str.isalpha, cell)) > 5


def _result_rows(below: Sheet, tops: Sheet, headed: list[int]) -> Sheet:
    """The rows of the table proper. One that holds results stays even if its roll cannot be read."""
    again = {tuple(row[at].cell for at in headed) for row in tops}
    below = [
        row
        for row in below
        if (tuple(row[at].cell for at in headed) not in again or is_roll(row[0].cell))
        and not _TOTAL.fullmatch(label_text(row[0].cell))
    ]
    results = [_filled([row[at] for at in headed]) for row in below]
    full = [len(cells) * 2 > len(headed) for cells in results]
    rows: Sheet = []
    known: set[str] = set()
    last_full = max((at for at, row in enumerate(below) if full[at] and is_roll(row[0].cell)), default=0)
    for at, (row, cells) in enumerate(zip(below, results, strict=True)):
        new_prose = sum(_is_prose(cell) and result_key(cell) not in known for cell in cells)
        worded = bool(cells) and new_prose * 2 >= len(cells)
        if not is_roll(row[0].cell):
            wanted = full[at] and not worded
        elif not rows or _follows(rows[-1][0], row[0]):
            wanted = True
        elif worded and (at > last_full or len(cells) == 1):
            wanted = False
        else:
            wanted = at <= last_full or bool(cells)
        if wanted:
            rows.append(row)
            known.update(map(result_key, cells))
    return rows


def _follows(before: Spot, roll: Spot) -> bool:
    """Whether a roll carries on from the one before, as a key to the results under the table does not."""
    first, second = read_rolls([before.cell, roll.cell])
    if not first or not second or label_text(roll.cell)[:1] == "+" or label_text(roll.cell) == "-":
        return False
    steps = (second[0].low - first[-1].high, first[0].low - second[-1].high)
    # On d66, 21 is the next roll after 16.
    return 1 in steps or (5 in steps and min(first[-1].high, second[-1].high) % 10 == 6)
