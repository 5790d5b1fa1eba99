"""The kinds of argument that a worksheet function takes, and how each is read from cells."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any

from warsheet.core.cells import Cell, show
from warsheet.core.numbers import read_number, read_whole


class Shape(Enum):
    ONE = "one value; a range gives an array of results"
    RANGE = "a cell or a range, handed over whole as a Grid less its trailing blank rows"
    RAW = "whatever the host sent, error cells too"


def _as_it_is(cell: Cell, _name: str) -> Cell:
    return cell


def _as_text(cell: Cell, _name: str) -> str:
    return show(cell)


@dataclass(frozen=True)
class Arg:
    """Goes in an `Annotated` hint. `read` takes a cell that is neither blank nor an error, and its name."""

    help: str
    shape: Shape = Shape.ONE
    read: Callable[[Cell, str], Any] = _as_it_is


def number(help: str) -> Arg:
    return Arg(help, read=read_number)


def whole(help: str) -> Arg:
    return Arg(help, read=read_whole)


def text(help: str) -> Arg:
    return Arg(help, read=_as_text)


def cells(help: str) -> Arg:
    return Arg(help, Shape.RANGE)


def raw(help: str) -> Arg:
    return Arg(help, Shape.RAW)
