"""A worksheet function's parameter: how what a host sends for it is read, and read only once."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from warsheet.core.cells import (
    PLAIN,
    Cell,
    CellError,
    is_blank,
    is_range,
    pass_on_errors,
    to_cell,
    to_grid,
    trim,
)
from warsheet.core.errors import MissingError, WarsheetError
from warsheet.core.limits import spend
from warsheet.functions.arguments import Arg

_ROWS = frozenset({list, tuple})
_MOST_CELLS_REMEMBERED = 60_000
_STEPS_PER_LETTER = 1


class Snapshot(list[Sequence[Cell]]):
    """A range as it was read. It is never changed, so a cache may know it by its identity."""

    __slots__ = ()
    __hash__ = object.__hash__  # type: ignore[assignment]


class _Remembered:
    """The last range given. Python finds TRUE equal to 1, so cells of 0 and 1 are also checked by type."""

    __slots__ = ("_doubtful", "given", "grid")

    def __init__(self, given: Any, grid: Snapshot) -> None:
        self.given, self.grid = given, grid
        self._doubtful: list[tuple[int, int, type]] | None = None

    def matches(self, value: Any) -> bool:
        try:
            if value != self.given:
                return False
        except (TypeError, ValueError):
            # An array or a data frame, which cannot be compared so.
            return False
        if self._doubtful is None:
            rows = () if type(self.given) is str else self.given
            self._doubtful = [
                (down, across, type(cell))
                for down, row in enumerate(rows)
                for across, cell in enumerate(row)
                if cell in (0, 1)
            ]
        return not self._doubtful or all(
            [type(value[down][across]) is kind for down, across, kind in self._doubtful]  # noqa: C419
        )


class Parameter:
    def __init__(self, name: str, arg: Arg, optional: bool, default: Any) -> None:
        self.name, self.arg, self.optional, self.default = name, arg, optional, default
        self.read_one = lru_cache(maxsize=256, typed=True)(self._read_one)
        self._last: _Remembered | None = None

    def cache_clear(self) -> None:
        self.read_one.cache_clear()
        self._last = None

    def _read_one(self, cell: Cell) -> Any:
        if type(cell) is CellError:
            pass_on_errors([[cell]], self.name)
        # Hosts differ on whether a skipped argument arrives as a blank, "" or 0.
        if self.optional and (cell == 0 or is_blank(cell)):
            return self.default
        if is_blank(cell):
            raise MissingError(f"{self.name} is blank; fill it in.")
        return self.arg.read(cell, self.name)

    def read_range(self, value: Any) -> Snapshot:
        """Many cells in a row ask about one table; they all get the same Snapshot."""
        last = self._last
        if last and last.matches(value):
            return last.grid
        memorable = type(value) is str
        if _is_small_grid(value):
            value, memorable = type(value)([row[:] for row in value]), True
        grid = Snapshot(to_grid(value))
        pass_on_errors(grid, self.name)
        if memorable:
            self._last = _Remembered(value, grid)
        return grid

    def read_or_fail(self, cell: Cell) -> Any:
        try:
            return self.read_one(cell)
        except WarsheetError as error:
            return error.with_traceback(None)


def _is_small_grid(value: Any) -> bool:
    return (
        type(value) in _ROWS
        and len(value) < _MOST_CELLS_REMEMBERED
        and _ROWS.issuperset(map(type, value))
        and sum(map(len, value)) < _MOST_CELLS_REMEMBERED
    )


def size_of(given: Sequence[Any]) -> tuple[int, int]:
    return len(given) or 1, (len(given[0]) if given and is_range(given[0]) else 1) or 1


def only_cell(value: Any) -> Cell:
    """The cell in a value that is not a range, or is a range of one."""
    return (to_grid(value) or [[None]])[0][0] if is_range(value) else to_cell(value)


class Elements:
    """A range given where one value is expected, less its trailing blanks, row after row in one list."""

    def __init__(self, given: Sequence[Any], parameter: Parameter) -> None:
        self._parameter = parameter
        self._given = size_of(given)
        self._cells, self.width = _flattened(given)
        self.height = len(self._cells) // self.width

    def stretched(self, height: int, width: int) -> list[Any]:
        """Each element read, or its error. Only a range given as one row or column repeats, as in Excel."""
        parameter = self._parameter
        if str in map(type, self._cells):
            letters = sum(len(cell) for cell in self._cells if type(cell) is str)
            spend(letters * _STEPS_PER_LETTER, "An array of this much text", "use smaller ranges")
        try:
            values = list(map(parameter.read_one, self._cells))
        except WarsheetError:
            values = list(map(parameter.read_or_fail, self._cells))
        if (self.height, self.width) == (height, width):
            return values
        blank = parameter.read_or_fail(None)
        outside = MissingError(
            f"{parameter.name} is a smaller range than the others; make them the same size."
        )

        def extend(line: list[Any], given: int, wanted: int, fill: Callable[[Any], Any]) -> list[Any]:
            if given == 1 == len(line):
                return line * wanted
            line = line + [fill(blank)] * (min(given, wanted) - len(line))
            return line + [fill(outside)] * (wanted - len(line))

        rows = [
            extend(row, self._given[1], width, lambda value: value) for row in in_rows(values, self.width)
        ]
        return list(chain.from_iterable(extend(rows, self._given[0], height, lambda value: [value] * width)))


def _flattened(given: Sequence[Any]) -> tuple[list[Cell], int]:
    corner = given[-1][-1] if is_range(given[-1]) and given[-1] else given[-1]
    # With its last cell filled, a rectangle of plain cells needs no trimming and no converting.
    if not is_blank(corner):
        in_even_rows = _ROWS.issuperset(map(type, given)) and len(set(map(len, given))) == 1
        cells = list(chain.from_iterable(given) if in_even_rows else given)
        if cells and PLAIN.issuperset(map(type, cells)):
            return cells, len(cells) // len(given)
    grid = trim(to_grid(given)) or [[None]]
    return list(chain.from_iterable(grid)), len(grid[0])


def in_rows(values: list[Any], width: int) -> list[list[Any]]:
    return list(map(list, zip(*[iter(values)] * width, strict=True)))
