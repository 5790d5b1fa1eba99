"""Fits a page to the paper: column widths, row heights that hold their text, and page breaks."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from warsheet.sheets.pages import BOX, Formula, Page, Row
from warsheet.sheets.styles import Style, Theme
from warsheet.sheets.values import Values, shown, value_of

POINT = 25.4 / 72
PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
# The page number stands in this much more margin.
FOOT = 4
# Between a cell's edges and its text, in all.
PADDING = 2

_LEADING = 1.25
_EMPTY_ROW = 5
_TALLEST = 409 * POINT
# Spreadsheets round each row's height, and refit some.
_SAFE = 0.96
_NARROW_FONTS = ("Calibri", "Carlito")
# Calibri's letters by their width in ems, rounded up.
_LETTERS = {
    0.24: " \xa0'’ijl",
    0.27: ",.I:;",
    0.34: "()-J[]f!t",
    0.35: "r",
    0.4: "/sz",
    0.44: '"Lcx',
    0.48: "FSkvy?Zag",
    0.5: "#*+<=>ETY_e",
    0.52: "0123456789KPX",
    0.58: "BRAV",
    0.72: "GHNUOQ&%w",
    0.8: "m",
    0.9: "M@W…—",
    0.92: BOX,
}
_EMS = {letter: ems for ems, letters in _LETTERS.items() for letter in letters}
# Rows are stretched until this share of the paper is filled.
_WELL_FILLED = 0.95


@dataclass(frozen=True)
class Layout:
    """`parts` holds the rows on each sheet of paper. `fill` is the share of the last that they take.

    `least` is the height of each row before its text is counted.
    """

    widths: Sequence[float]
    heights: Sequence[float]
    least: Sequence[float]
    parts: Sequence[Sequence[int]]
    fill: float


class _Measured(NamedTuple):
    widths: list[float]
    heights: list[float]
    room: float
    used: float


def printable(page: Page, theme: Theme, paper: str) -> tuple[float, float]:
    width, height = PAPERS[paper][:: -1 if page.landscape else 1]
    return width - 2 * theme.margin, height - 2 * theme.margin - FOOT


def lay_out(page: Page, theme: Theme, paper: str, values: Values, pdf: bool = False) -> Layout:
    across, down = printable(page, theme, paper)
    if not page.printed:
        return Layout([*page.widths, *page.beside], [], [], [], 0)
    rows = [number for number in range(1, page.next_row) if _is_shown(page, number, values, pdf)]

    def measure(scale: float) -> _Measured:
        """The page drawn this much larger than the paper, to be printed smaller."""
        widths = [*(width * scale * across / sum(page.widths) for width in page.widths), *page.beside]
        heights = _heights(page, theme, widths, values, pdf)
        return _Measured(widths, heights, down * scale, sum(heights[number - 1] for number in rows))

    scale = max(1, sum(page.widths) / across)
    widths, heights, room, used = measure(scale)
    whole = not any(page.row(number).new_page for number in rows[1:])
    if whole and room < used < 2 * room:
        tries = (measure(scale * percent / 100) for percent in range(102, round(100 * page.squeeze) + 2, 3))
        widths, heights, room, used = next(
            (tried for tried in tries if tried.used <= tried.room), measure(scale)
        )
    share = min(
        1, max(0, room * _WELL_FILLED - used) / (sum(page.row(number).stretch for number in rows) or 1)
    )
    least = [_least_height(row, theme) + row.stretch * share for row in page.rows]
    heights = list(map(max, heights, least))
    parts = [rows] if whole and used <= room else _paginate(page, rows, heights, room)
    return Layout(widths, heights, least, parts, sum(heights[number - 1] for number in parts[-1]) / room)


def _least_height(row: Row, theme: Theme) -> float:
    styled = (theme.style(item.style).height for item in row.fields.values() if item.down == 1)
    return max(row.height or (0 if row.fields else _EMPTY_ROW), *styled, 0)


def _is_shown(page: Page, number: int, values: Values, pdf: bool) -> bool:
    row = page.row(number)
    if pdf and row.shown == "if filled":
        printed = [(at, item) for at, item in row.fields.items() if at <= len(page.widths)]
        return any(shown(value_of(values, page, number, *placed)) for placed in printed)
    return row.shown == "always" or (row.shown in ("if filled", "workbook") and not pdf)


def _heights(page: Page, theme: Theme, widths: Sequence[float], values: Values, pdf: bool) -> list[float]:
    last = len(page.widths) if pdf else len(widths)
    heights = [row.height or (0 if row.fields else _EMPTY_ROW) for row in page.rows]
    placed = [
        (number, column, item)
        for number, row in enumerate(page.rows, 1)
        for column, item in row.fields.items()
        if column <= last and widths[column - 1]
    ]
    for number, column, item in sorted(placed, key=lambda entry: entry[2].down):
        style = theme.style(item.style)
        text = shown(value_of(values, page, number, column, item), item.format)
        lines = max(
            1 if pdf else item.lines, line_count(text, style, sum(widths[column - 1 :][: item.across]))
        )
        needed = max(style.height, lines * style.size * _LEADING * POINT + 0.9)
        array = isinstance(item.value, Formula) and item.value.array
        rows = range(number - 1, number - 1 + (1 if array else item.down))
        lacking = max(0, needed - sum(heights[at] for at in rows))
        for at in rows:
            heights[at] = min(_TALLEST, heights[at] + lacking / len(rows))
    return heights


@lru_cache(maxsize=4096)
def _ems(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.05
    return _EMS.get(character, 0.62 if character.isupper() or ord(character) > 0x24F else 0.53)


def text_width(text: str, style: Style) -> float:
    """An estimate that errs on the wide side, since the reader's fonts are not known."""
    wider = 1 if style.font[0] in _NARROW_FONTS else 1.02 if BOX in text else 1.15
    return sum(map(_ems, text)) * style.size * POINT * wider * (1.04 if style.bold else 1)


def line_count(text: str, style: Style, width: float) -> int:
    room, space, lines = max(1, width - PADDING), text_width(" ", style), 0
    for paragraph in text.split("\n"):
        used = -space
        lines += 1
        for word in paragraph.split(" "):
            length = text_width(word, style)
            if used + space + length <= room:
                used += space + length
            else:
                lines += (used > 0) + max(0, math.ceil(length / room) - 1)
                used = length % room
    return lines


def _paginate(page: Page, rows: list[int], heights: Sequence[float], room: float) -> list[list[int]]:
    def height(numbers: Sequence[int]) -> float:
        return sum(heights[number - 1] for number in numbers)

    heading = heights[page.repeat.top - 1] if page.repeat else 0
    blocks: list[list[int]] = [[]]
    for number in rows:
        if blocks[-1] and (page.row(number).new_page or not page.row(blocks[-1][-1]).keep):
            blocks.append([])
        blocks[-1].append(number)

    def fill(most: float) -> list[list[int]]:
        parts: list[list[int]] = []
        used = math.inf
        for block in blocks:
            # What is too long to keep together flows on.
            for piece in [block] if height(block) <= room * _SAFE - heading else [[at] for at in block]:
                if page.row(piece[0]).new_page or used + height(piece) > most:
                    used = heading if parts else 0
                    parts.append([])
                parts[-1] += piece
                used += height(piece)
        return parts

    parts = fill(room * _SAFE)
    # Earlier sheets give up some rows rather than leave the last nearly empty.
    for percent in range(94, 60, -2):
        if height(parts[-1]) > room / 3 or len(evener := fill(room * percent / 100)) > len(parts):
            break
        parts = evener
    return parts
