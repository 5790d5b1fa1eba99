"""One sheet of a user's file, as every reader hands it over."""

from typing import NamedTuple

from warsheet.core.cells import CellError, Grid

MAX_CELLS = 2_000_000

# Stands for a formula whose value was never saved, which must not pass for a blank.
UNCALCULATED = CellError("#CALC!")


class Sheet(NamedTuple):
    """`place` names the file and sheet for messages. `formulas` holds their rows and columns, from 0."""

    place: str
    cells: Grid
    formulas: frozenset[tuple[int, int]] = frozenset()
