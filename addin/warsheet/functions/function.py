"""One worksheet function: a typed Python function, and all that every host derives from it."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import wraps
from typing import Any, NamedTuple, get_type_hints

from warsheet.core.cells import (
    Cell,
    CellError,
    Grid,
    is_blank,
    is_range,
    pass_on_errors,
    to_cell,
    to_grid,
    trim,
)
from warsheet.core.errors import (
    BudgetError,
    InputError,
    LimitError,
    MissingError,
    UpstreamError,
    WarsheetError,
)
from warsheet.core.limits import MAX_RESULT_CELLS, Budget, spend
from warsheet.functions.arguments import Arg, Shape
from warsheet.functions.examples import Example

_STEPS_PER_ELEMENT = 4


@dataclass(frozen=True)
class Parameter:
    name: str
    arg: Arg
    optional: bool
    default: Any

    def read_one(self, cell: Cell) -> Any:
        if type(cell) is CellError:
            pass_on_errors([[cell]], self.name)
        # Hosts differ on whether a skipped argument arrives as a blank, "" or 0.
        if self.optional and (cell == 0 or is_blank(cell)):
            return self.default
        if is_blank(cell):
            raise MissingError(f"{self.name} is blank; fill it in.")
        return self.arg.read(cell, self.name)

    def read_range(self, value: Any) -> Grid:
        grid = to_grid(value)
        pass_on_errors(grid, self.name)
        return grid


class Answer(NamedTuple):
    """What a cell shows, and the reason for the first error in it."""

    value: Cell | list[list[Cell]]
    reason: str | None = None


class Function:
    """A body returns a value or a list of rows. A row may hold a WarsheetError where one element failed."""

    def __init__(
        self, body: Callable[..., Any], examples: Sequence[Example], array: bool, tells_faults: bool
    ) -> None:
        self.body = body
        self.name = body.__name__.upper()
        self.examples = tuple(examples)
        self.array = array
        self.tells_faults = tells_faults
        summary, _, self.details = inspect.cleandoc(body.__doc__ or "").partition("\n\n")
        self.summary = " ".join(summary.split())
        hints = get_type_hints(body, include_extras=True)
        self._signature = inspect.signature(body)
        self.parameters = tuple(
            Parameter(name, hints[name].__metadata__[0], given.default is not given.empty, given.default)
            for name, given in self._signature.parameters.items()
        )
        self._required = sum(not parameter.optional for parameter in self.parameters)
        self.api = self._python_function()

    @property
    def usage(self) -> str:
        names = (f"[{p.name}]" if p.optional else p.name for p in self.parameters)
        return f"{self.name}({', '.join(names)})"

    def answer(self, arguments: Sequence[Any]) -> Answer:
        """The call as a host makes it: bad input gives an error value, never an exception."""
        try:
            value = self._run(arguments)
        except WarsheetError as error:
            if self.tells_faults and not isinstance(error, UpstreamError):
                return Answer([[str(error)]], str(error))
            return Answer(CellError(error.code), str(error))
        if type(value) is not list:
            return Answer(_plain(value))
        failure = _first_failure(value)
        return Answer([[_plain(cell) for cell in row] for row in value], str(failure) if failure else None)

    def _python_function(self) -> Callable[..., Any]:
        @wraps(self.body)
        def api(*arguments: Any, **named: Any) -> Any:
            if named:
                given = self._signature.bind(*arguments, **named).arguments
                arguments = tuple(given.get(parameter.name) for parameter in self.parameters)
            value = self._run(arguments)
            if type(value) is not list:
                return _plain(value)
            if failure := _first_failure(value):
                raise failure
            return [[_plain(cell) for cell in row] for row in value]

        return api

    def _run(self, arguments: Sequence[Any]) -> Any:
        if not self._required <= len(arguments) <= len(self.parameters):
            fault = MissingError if len(arguments) < self._required else InputError
            raise fault(f"{self.name} was given {len(arguments)} arguments; write {self.usage}.")
        values: list[Any] = []
        spread: dict[int, Any] = {}
        for parameter, value in zip(self.parameters, arguments, strict=False):
            shape = parameter.arg.shape
            if shape is Shape.RANGE:
                value = parameter.read_range(value)
            elif shape is Shape.ONE:
                if not is_range(value):
                    value = parameter.read_one(to_cell(value))
                elif _size(value) == (1, 1):
                    value = parameter.read_one((to_grid(value) or [[None]])[0][0])
                else:
                    spread[len(values)] = value
            values.append(value)
        with Budget():
            return self._spread(values, spread) if spread else self.body(*values)

    def _spread(self, values: list[Any], spread: dict[int, Any]) -> list[list[Any]]:
        """One result for each element, a single row or column being repeated as Excel does."""
        if self.array:
            name = self.parameters[next(iter(spread))].name
            raise InputError(f"{self.name} gives a table, so {name} must be one cell, not a range.")
        filled = {at: trim(to_grid(given)) or [[None]] for at, given in spread.items()}
        height = max(map(len, filled.values()))
        width = max(len(grid[0]) for grid in filled.values())
        if height * width > MAX_RESULT_CELLS:
            raise LimitError(
                f"The result is past the limit of {MAX_RESULT_CELLS:,} cells; use smaller ranges."
            )
        spend(height * width * _STEPS_PER_ELEMENT, "An array this large", "use smaller ranges")
        read = {
            at: _stretch(grid, _size(spread[at]), self.parameters[at], height, width)
            for at, grid in filled.items()
        }
        results = []
        for down in range(height):
            row = []
            for across in range(width):
                try:
                    for at, grid in read.items():
                        values[at] = value = grid[down][across]
                        if isinstance(value, WarsheetError):
                            raise value.with_traceback(None)
                    row.append(self.body(*values))
                except BudgetError:
                    raise
                except WarsheetError as error:
                    row.append(error.with_traceback(None))
            results.append(row)
        return results


def _size(given: Sequence[Any]) -> tuple[int, int]:
    return len(given) or 1, (len(given[0]) if given and is_range(given[0]) else 1) or 1


def _stretch(
    filled: Grid, size: tuple[int, int], parameter: Parameter, height: int, width: int
) -> list[list[Any]]:
    """Only a range given as one row or column repeats: a column with one cell filled so far must not."""

    def read(cell: Cell) -> Any:
        try:
            return parameter.read_one(cell)
        except WarsheetError as error:
            return error.with_traceback(None)

    blank = read(None)
    outside = MissingError(f"{parameter.name} is a smaller range than the others; make them the same size.")

    def extend(line: list[Any], given: int, wanted: int, fill: Callable[[Any], Any]) -> list[Any]:
        if given == 1 == len(line):
            return line * wanted
        line = line + [fill(blank)] * (min(given, wanted) - len(line))
        return line + [fill(outside)] * (wanted - len(line))

    rows = [extend([read(cell) for cell in row], size[1], width, lambda value: value) for row in filled]
    return extend(rows, size[0], height, lambda value: [value] * width)


def _first_failure(rows: list[list[Any]]) -> WarsheetError | None:
    return next((cell for row in rows for cell in row if isinstance(cell, WarsheetError)), None)


def _plain(value: Any) -> Cell:
    if type(value) is Fraction:
        return value.numerator / value.denominator
    return CellError(value.code) if isinstance(value, WarsheetError) else value  # type: ignore[no-any-return]


def worksheet_function(
    *examples: Example, array: bool = False, tells_faults: bool = False
) -> Callable[[Callable[..., Any]], Function]:
    """Define a function. `array`: it always gives a table. `tells_faults`: bad input gives its reason."""
    return lambda body: Function(body, examples, array, tells_faults)
