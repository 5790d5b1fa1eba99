"""The values of a calculated workbook, and the text that each field shows for its own."""

import io
import re
from decimal import ROUND_HALF_UP, Decimal
from typing import TypeAlias

import openpyxl
from openpyxl.utils.escape import unescape

from warsheet.core.cells import Cell, CellError, show, to_cell
from warsheet.sheets.pages import Area, Field, Formula, Page, Value

# By page, row and column.
Values: TypeAlias = dict[tuple[str, int, int], Cell]

_FORMAT = re.compile(r"([+-]?)0(?:\.(0+))?(%?)")


def saved_values(workbook: bytes) -> Values:
    book = openpyxl.load_workbook(io.BytesIO(workbook), read_only=True, data_only=True)
    return {
        (sheet.title, cell.row, cell.column): _value(cell.value, cell.data_type)
        for sheet in book.worksheets
        for row in sheet.iter_rows()
        for cell in row
        if cell.value is not None and cell.row and cell.column
    }


def _value(value: object, kind: str) -> Cell:
    if kind == "e":
        return CellError(str(value))
    return unescape(value) if isinstance(value, str) else to_cell(value)


def value_of(values: Values, page: Page, row: int, column: int, item: Field) -> Cell:
    if isinstance(item.value, Formula) or item.value is None:
        return values.get((page.name, row, column))
    constant: Value = None if isinstance(item.value, tuple) else item.value
    return constant


def values_in(values: Values, area: Area) -> list[Cell]:
    rows, columns = range(area.top, area.bottom + 1), range(area.left, area.right + 1)
    return [values.get((area.page, row, column)) for row in rows for column in columns]


def shown(value: Cell, number_format: str = "General") -> str:
    """As a spreadsheet shows it: a half rounds away from zero."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return show(value)
    parts = number_format.split(";")
    part = 1 if value < 0 else 2 if value == 0 else 0
    chosen = parts[part] if part < len(parts) else parts[0]
    if not chosen:
        return ""
    form = _FORMAT.fullmatch(chosen)
    if not form or abs(value) >= 1e15:
        return f"{value:.10g}"
    sign = "-" if value < 0 and len(parts) == 1 else form[1]
    exact = Decimal(f"{abs(value):.15g}") * (100 if form[3] else 1)
    return f"{sign}{exact.quantize(Decimal(10) ** -len(form[2] or ''), ROUND_HALF_UP)}{form[3]}"
