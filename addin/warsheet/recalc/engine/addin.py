"""Calls from formulas to the WG_ catalogue. The same question is answered once."""

from collections.abc import Hashable, Sequence
from typing import Any

from warsheet.core.cells import Cell
from warsheet.core.words import quote, suggest
from warsheet.functions.function import Function
from warsheet.recalc.engine.operators import Read, gather
from warsheet.recalc.model.grid import SMALL_RANGE, Place
from warsheet.recalc.model.values import Fault, Scalar, Table, Unverified, from_scalar, in_rows, to_scalar

_REMEMBERED_CELLS = 2_000_000


def _key(value: Scalar | Table) -> Hashable:
    """TRUE must not pass for 1. A large range is one object for all who read it, so it stands for itself."""
    if type(value) is Table:
        small = len(value.stored) <= SMALL_RANGE
        return (value.width, value.height, *map(_key, value.stored)) if small else value
    return (value,) if type(value) is bool else value


def _rows(table: Table, depth: int = 0) -> list[list[Cell]]:
    cells: list[Any] = table.down_to(depth) if table.filled() is table.stored else table.filled()
    return in_rows(list(map(from_scalar, cells)) if Fault in map(type, cells) else cells, table.width)


def _arguments(values: Sequence[Scalar | Table]) -> list[Cell | list[list[Cell]]]:
    """Whole columns are cut short, but never to one row, and all to one length."""
    depth = max([2] + [value.depth for value in values if type(value) is Table])
    return [
        (value.derived(_rows) if value.depth == value.height else _rows(value, depth))
        if isinstance(value, Table)
        else from_scalar(value)
        for value in values
    ]


class Addin:
    def __init__(self) -> None:
        self._answers: dict[Hashable, Scalar | Table] = {}
        # The ranges and arrays that the answers keep alive, and their size.
        self._tables: set[Table] = set()
        self._cells = 0

    def call(self, name: str, reads: Sequence[Read]) -> Read:
        # The rulebooks take a while to load, and not every workbook has a WG_ call.
        from warsheet.functions.catalogue import CATALOGUE

        if name not in CATALOGUE:
            raise Unverified(f"{quote(name)} is not a warsheet function; {suggest(name, CATALOGUE)}")
        function, answers, arguments = CATALOGUE[name], self._answers, gather(reads)

        def run(at: Place) -> Scalar | Table:
            values = arguments(at)
            key = [name, *values]
            for value in values:
                if type(value) is bool or (type(value) is Table and len(value.stored) <= SMALL_RANGE):
                    key[1:] = map(_key, values)
                    break
            if (answer := answers.get(question := tuple(key))) is None:
                answer = _ask(function, values)
                self._remember(question, answer, values)
            return answer

        return run

    def _remember(self, key: Hashable, answer: Scalar | Table, values: Sequence[Scalar | Table]) -> None:
        self._cells += 16
        for table in (answer, *values):
            if type(table) is Table and table not in self._tables:
                self._tables.add(table)
                self._cells += len(table.stored)
        if self._cells > _REMEMBERED_CELLS:
            self._answers.clear()
            self._tables.clear()
            self._cells = 0
        self._answers[key] = answer


def _ask(function: Function, values: Sequence[Scalar | Table]) -> Scalar | Table:
    answer, reason = function.answer(_arguments(values))
    reason = f"{function.name}: {reason}" if reason else ""
    if not isinstance(answer, list):
        return "" if answer is None else to_scalar(answer, reason)
    return Table.of_rows(
        [["" if cell is None else to_scalar(cell, reason) for cell in row] for row in answer]
    )
