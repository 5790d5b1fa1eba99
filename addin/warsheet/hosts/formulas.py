"""Every formula of a stored workbook, to read or to rewrite."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from warsheet.xlsx.formulas import rewrite_formulas, rewrite_other_formulas
from warsheet.xlsx.markup import CELL, attributes, sheet_text, unescape
from warsheet.xlsx.package import Package


class Formula(NamedTuple):
    """`saved` is its value as the file spells it, if it has one."""

    sheet: str
    cell: str
    text: str
    saved: str | None
    options: dict[str, str]


def read_formulas(package: Package) -> Iterator[Formula]:
    """The formula of each cell; a cell that shares one is given its first cell's text."""
    for sheet in package.worksheets():
        shared: dict[str | None, str] = {}
        for cell in CELL.finditer(sheet_text(package, sheet.part)):
            letters, row, own, element, options, text, value, _ = cell.groups()
            if not element:
                continue
            group = attributes(options).get("si")
            if text and group:
                shared[group] = text
            if text := text or shared.get(group):
                is_empty_text = attributes(own).get("t") == "str" and "<v" in cell[0]
                saved = value or ("" if is_empty_text else None)
                yield Formula(sheet.name, letters + row, unescape(text), saved, attributes(options))


def rewrite_all_formulas(package: Package, rewrite: Callable[[str], str]) -> int:
    cells = sum(rewrite_formulas(package, sheet.part, rewrite) for sheet in package.worksheets())
    return cells + rewrite_other_formulas(package, rewrite)
