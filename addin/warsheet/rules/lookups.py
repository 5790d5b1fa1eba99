"""Looking a number up in one of a rulebook's tables, as `table.column[key]` does."""

from bisect import bisect_right
from collections.abc import Callable

from warsheet.core.cells import Cell, Grid, show
from warsheet.core.errors import InputError
from warsheet.core.limits import spend
from warsheet.core.numbers import Number, parse_number, plain
from warsheet.core.words import quote, squash
from warsheet.rules.names import Glossary

LookUp = Callable[[Number | str], Number]


def look_up(name: str, rows: Grid, column: str) -> LookUp:
    """The first column holds the keys. A number between two rounds down; text must match."""
    spend(20 * (len(rows) + len(rows[0])), "This rulebook", "use fewer look-ups or smaller tables")
    headings = [show(cell) for cell in rows[0]]
    across = headings.index(Glossary(headings[1:]).need(column, f"a column of the table {quote(name)}"), 1)
    by_text = {squash(show(row[0])): row[across] for row in rows[1:]}
    by_number = {key: row[across] for row in rows[1:] if (key := parse_number(row[0])) is not None}
    steps = sorted(by_number)

    def find(key: Number | str) -> Number:
        cell: Cell = None
        if isinstance(key, str):
            cell = by_text.get(squash(key))
        elif at := bisect_right(steps, key):
            cell = by_number[steps[at - 1]]
        number = parse_number(cell)
        if number is None:
            shown = quote(key if isinstance(key, str) else plain(key))
            raise InputError(
                f"The table {quote(name)} has no number for {shown} under {quote(headings[across])}; add one."
            )
        return number

    return find
