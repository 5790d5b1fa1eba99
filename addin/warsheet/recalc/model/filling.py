"""A formula as it reads when filled into other cells, so that a column of them is compiled once."""

import re

from warsheet.xlsx.addresses import LAST_COLUMN, LAST_ROW, column_letters, column_number

_COLUMN, _ROW = r"(\$?[A-Za-z]{1,3})", r"(\$?[0-9]{1,7})"
_REFERENCE = re.compile(
    rf"""
    "(?:[^"]|"")*+" | '(?:[^']|'')*+' | \[(?:'.|[^\[\]'])*+\] | [\w.]++:[\w.]++!
    | (?: {_COLUMN}{_ROW} | {_COLUMN}:{_COLUMN} | {_ROW}:{_ROW} ) (?![\w.(\[!?\\])
    | [\w.?\\]++
    """,
    re.VERBOSE,
)
# `A1:Sheet2!B2` and `Q1:Q4!B2` look alike, so such a formula is never taken for another cell's.
_UNCLEAR = re.compile(r":[\w.]+!")


class Pattern:
    """A formula with its relative rows and columns taken out. Cells with equal `key`s calculate alike."""

    __slots__ = ("_columns", "_rows", "clear", "key")

    def __init__(self, text: str, row: int, column: int) -> None:
        rows: dict[int, int] = {}
        columns: dict[int, int] = {}

        def line(part: str) -> str:
            if part.startswith("$"):
                return part
            if part.isdigit():
                return f"{{{rows.setdefault(int(part) - row, len(rows))}}}"
            return f"{{c[{columns.setdefault(column_number(part) - column, len(columns))}]}}"

        def hollow(found: re.Match[str]) -> str:
            parts = [part for part in found.groups() if part]
            if not parts or not all(map(_on_sheet, parts)):
                return found[0]
            return ("" if found[1] else ":").join(map(line, parts))

        form = _REFERENCE.sub(hollow, text.replace("{", "{{").replace("}", "}}"))
        self._rows, self._columns = tuple(rows), tuple(columns)
        self.clear = not _UNCLEAR.search(text)
        self.key = (form, self._rows, self._columns, None if self.clear else (row, column))

    def text_at(self, row: int, column: int) -> str:
        letters = [column_letters(column + offset) for offset in self._columns]
        return self.key[0].format(*[row + offset for offset in self._rows], c=letters)

    def cut_at_row(self, column: int) -> list[str]:
        """The text in one column, cut wherever its own row's number goes; nothing if it reads other rows."""
        if not self.clear or self._rows not in ((), (0,)) or "\0" in self.key[0]:
            return []
        letters = [column_letters(column + offset) for offset in self._columns]
        return self.key[0].format("\0", c=letters).split("\0")


def _on_sheet(part: str) -> bool:
    part = part.lstrip("$")
    return 0 < int(part) <= LAST_ROW if part.isdigit() else column_number(part) <= LAST_COLUMN
