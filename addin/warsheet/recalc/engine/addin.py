"""Calls from formulas to the WG_ catalogue. The same question is answered once."""

from collections.abc import Hashable, Sequence
from typing import Any

from warsheet.core.cells import Cell
from warsheet.core.words import quote, suggest
from warsheet.functions.catalogue import CATALOGUE
from warsheet.functions.function import Function
from warsheet.recalc.engine.operators import Read
from warsheet.recalc.model.grid import SMALL_RANGE, Place
from warsheet.recalc.model.values import Fault, Scalar, Table, Unverified, from_scalar, in_rows, to_scalar

_REMEMBERED_CELLS = 500_000


def _key(value: Scalar | Table) -> Hashable:
    """TRUE must not pass for 1. A large range is one object for all who read it, so it stands for itself."""
    if type(value) is Table:
        small = value.size <= SMALL_RANGE
        return (value.width, value.height, *map(_key, value.stored)) if small else value
    return (value,) if type(value) is bool else value


def _argument(value: Scalar | Table, depth: int) -> Cell | list[list[Any]]:
    if not isinstance(value, Table):
        return from_scalar(value)
    # A whole column is cut short, but never to one row, and to the same length as the others.
    cells: list[Any] = value.filled() if value.filled() is not value.stored else value.down_to(depth)
    return in_rows(list(map(from_scalar, cells)) if Fault in map(type, cells) else cells, value.width)


class Addin:
    def __init__(self) -> None:
        self._answers: dict[Hashable, Scalar | Table] = {}
        self._cells = 0

    def call(self, name: str, reads: Sequence[Read]) -> Read:
        if name not in CATALOGUE:
            raise Unverified(f"{quote(name)} is not a warsheet function; {suggest(name, CATALOGUE)}")
        function, answers = CATALOGUE[name], self._answers

        def run(at: Place) -> Scalar | Table:
            values = [read(at) for read in reads]
            kinds = set(map(type, values))
            key = (name, *map(_key, values)) if Table in kinds or bool in kinds else (name, *values)
            if (answer := answers.get(key)) is None:
                answer = _ask(function, values)
                self._remember(key, answer, values)
            return answer

        return run

    def _remember(self, key: Hashable, answer: Scalar | Table, values: Sequence[Scalar | Table]) -> None:
        self._cells += 4 + sum(len(table.stored) for table in (answer, *values) if type(table) is Table)
        if self._cells > _REMEMBERED_CELLS:
            self._answers.clear()
            self._cells = 0
        self._answers[key] = answer


def _ask(function: Function, values: Sequence[Scalar | Table]) -> Scalar | Table:
    depth = max((value.depth for value in values if type(value) is Table), default=0)
    answer, reason = function.answer([_argument(value, max(depth, 2)) for value in values])
    reason = f"{function.name}: {reason}" if reason else ""
    if not isinstance(answer, list):
        return "" if answer is None else to_scalar(answer, reason)
    return Table.of_rows(
        [["" if cell is None else to_scalar(cell, reason) for cell in row] for row in answer]
    )
