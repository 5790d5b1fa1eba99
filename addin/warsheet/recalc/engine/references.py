"""The text of a reference, as a function from a formula's place to the cells that it means."""

import re
from collections.abc import Callable
from typing import NamedTuple

from warsheet.core.words import quote
from warsheet.recalc.model.grid import Areas, Book, Place, Ref, Run, Sheet, Task, Value, Waiting
from warsheet.recalc.model.values import Fault, Scalar, Unverified
from warsheet.xlsx.addresses import LAST_COLUMN, LAST_ROW, Box, column_number
from warsheet.xlsx.outline import ListTable

_SHEET = re.compile(r"(?:'((?:[^']|'')+)'|((?:\[[^\[\]]*\])?[^'\[\]!]*))!(.*)", re.DOTALL)
_CORNER = re.compile(r"(?:(\$?)([A-Za-z]{1,3}))??(?:(\$?)([0-9]{1,7}))?")
_STRUCTURED = re.compile(r"([^\[\]]*)\[(.*)\]", re.DOTALL)
_ITEM = re.compile(r"\[((?:'.|[^\[\]'])*)\]", re.DOTALL)


class Line(NamedTuple):
    """A row or a column: a fixed number, or a distance from the formula's own."""

    number: int
    moves: bool


class Address(NamedTuple):
    top: Line
    left: Line
    bottom: Line
    right: Line

    def box(self, at: Place) -> Box:
        # A name's relative reference wraps round the edge of the sheet.
        first, start, last, end = self.top.number, self.left.number, self.bottom.number, self.right.number
        first = (at.row + first - 1) % LAST_ROW + 1 if self.top.moves else first
        last = (at.row + last - 1) % LAST_ROW + 1 if self.bottom.moves else last
        start = (at.column + start - 1) % LAST_COLUMN + 1 if self.left.moves else start
        end = (at.column + end - 1) % LAST_COLUMN + 1 if self.right.moves else end
        if first > last or start > end:
            return Box(min(first, last), min(start, end), max(first, last), max(start, end))
        return Box(first, start, last, end)


def split_sheet(text: str) -> tuple[str | None, str]:
    """The sheet's name, if there is one, and the rest. `[0]` is the workbook itself."""
    found = _SHEET.fullmatch(text)
    if not found:
        return None, text
    name = (found[1].replace("''", "'") if found[1] else found[2]).removeprefix("[0]")
    if "[" in name or re.search(r"\.xl\w+$|[\\/]", name):
        raise Unverified("It reads another workbook, which warsheet never opens.")
    return name or None, found[3]


def read_address(text: str, row: int, column: int) -> Address | None:
    """`B2`, `$B2:D$9`, `B:D` or `2:9`, as written in the cell at `row` and `column`."""
    corners = [found for corner in text.split(":") if corner and (found := _CORNER.fullmatch(corner))]
    if len(corners) != text.count(":") + 1 or len(corners) > 2:
        return None
    rows = [(int(found[4]), not found[3]) for found in corners if found[4]]
    columns = [(column_number(found[2]), not found[1]) for found in corners if found[2]]
    if (len(rows), len(columns), len(corners)) not in ((1, 1, 1), (2, 2, 2), (2, 0, 2), (0, 2, 2)):
        return None
    if any(not 0 < n <= LAST_ROW for n, _ in rows) or any(n > LAST_COLUMN for n, _ in columns):
        return None
    down = [Line(n - row * moves, moves) for n, moves in rows] or [Line(1, False), Line(LAST_ROW, False)]
    across = [Line(n - column * moves, moves) for n, moves in columns] or [
        Line(1, False),
        Line(LAST_COLUMN, False),
    ]
    return Address(down[0], across[0], down[-1], across[-1])


def find_sheet(book: Book, name: str) -> Sheet:
    if name.lower() not in book.sheets:
        raise Fault("#REF!", f"There is no sheet named {quote(name)}.")
    return book.sheets[name.lower()]


def range_reader(home: Sheet, sheet_name: str | None, address: Address) -> Run:
    if sheet_name and ":" in sheet_name:
        first, last = sorted(find_sheet(home.book, name).index for name in sheet_name.split(":", 1))
        sheets = list(home.book.sheets.values())[first : last + 1]
        return lambda at: Areas([Ref(sheet, address.box(at)) for sheet in sheets])
    sheet = find_sheet(home.book, sheet_name) if sheet_name else home
    if any(line.moves for line in address):
        return lambda at: Ref(sheet, address.box(at))
    fixed = Ref(sheet, address.box(Place(sheet, 1, 1)))
    return lambda _: fixed


def cell_reader(sheet: Sheet, address: Address) -> Callable[[Place], Scalar]:
    """The commonest step of all, so it makes no Ref on the way."""
    (down, row_moves), (across, column_moves) = address.top, address.left
    column_at = sheet.columns.get

    def read(at: Place) -> Scalar:
        slots = column_at(at.column + across if column_moves else across, ())
        row = at.row + down if row_moves else down
        value = slots[row] if row < len(slots) else None
        if type(value) is Task:
            raise Waiting((value,))
        return value

    return read


def table_reader(book: Book, text: str) -> Run | None:
    """`Units`, `Units[Cost]`, `Units[[#This Row],[Qty]:[Cost]]`; None if it is no table's reference."""
    found = _STRUCTURED.fullmatch(text)
    name, inside = (found[1], found[2]) if found else (text, "")
    if name and name.lower() not in book.tables:
        if found:
            raise Unverified(f"It reads a table, {quote(name)}, that the workbook does not have.")
        return None
    parts = {"#this row"} if inside.startswith("@") else set()
    inside = inside.removeprefix("@")
    columns = []
    for item in _ITEM.findall(inside) if inside.lstrip().startswith("[") else filter(None, [inside]):
        if item.startswith("#"):
            parts.add(item.lower())
        else:
            columns.append(re.sub("'(.)", r"\1", item).lower())

    def read(at: Place) -> Value:
        sheet, table = book.tables[name.lower()] if name else _table_around(at)
        known = [column.lower() for column in table.columns]
        if not set(columns) <= set(known):
            raise Unverified(f"It reads a column that the table {quote(table.name)} does not have.")
        across = [table.box.left + known.index(column) for column in columns] or [
            table.box.left,
            table.box.right,
        ]
        down = _table_rows(table, parts, at.row)
        if not down:
            return Fault("#VALUE!" if "#this row" in parts else "#REF!", "The table has no such row.")
        return Ref(sheet, Box(min(down), min(across), max(down), max(across)))

    return read


def _table_around(at: Place) -> tuple[Sheet, ListTable]:
    for sheet, table in at.sheet.book.tables.values():
        if sheet is at.sheet and table.box.holds(at.row, at.column):
            return sheet, table
    raise Unverified("It names a table's column, but stands in no table.")


def _table_rows(table: ListTable, parts: set[str], row: int) -> list[int]:
    top, _, bottom, _ = table.box
    first, last = top + table.headings, bottom - table.totals
    rows = {
        "#all": [top, bottom],
        "#data": [first, last],
        "#headers": [top] * table.headings,
        "#totals": [bottom] * table.totals,
        "#this row": [row] * (first <= row <= last),
    }
    return [line for part in parts or ["#data"] for line in rows.get(part, ())]
