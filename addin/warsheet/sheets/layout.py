"""Fits a page to the paper: column widths, row heights that hold their text, and page breaks."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from warsheet.sheets.pages import BOX, Formula, Page
from warsheet.sheets.styles import Style, Theme
from warsheet.sheets.values import Values, shown, value_of

POINT = 25.4 / 72
PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
# The page number stands in this much more margin.
FOOT = 4
# Between a cell's edges and its text, in all.
PADDING = 2

_LEADING = 1.25
_TALLEST = 409 * POINT
# A page this much too long is shrunk, since its last lines would look lost on a sheet of their own.
_SQUEEZE = 1.25
# Spreadsheets round each row's height, and refit some.
_SAFE = 0.96
_NARROW_FONTS = ("Calibri", "Carlito")
_EMS = (
    dict.fromkeys(" .,:;'’|!iIjl", 0.25)
    | dict.fromkeys('-()[]/"ftr', 0.35)
    | dict.fromkeys("cksvxyz", 0.44)
    | dict.fromkeys("mwMW%@…—", 0.85)
    | {BOX: 0.92}
)


@dataclass(frozen=True)
class Layout:
    """`parts` holds the rows on each sheet of paper. `fill` is the share of the last that they take."""

    widths: Sequence[float]
    heights: Sequence[float]
    parts: Sequence[Sequence[int]]
    fill: float


def printable(page: Page, theme: Theme, paper: str) -> tuple[float, float]:
    width, height = PAPERS[paper][:: -1 if page.landscape else 1]
    return width - 2 * theme.margin, height - 2 * theme.margin - FOOT


def lay_out(page: Page, theme: Theme, paper: str, values: Values, pdf: bool = False) -> Layout:
    across, down = printable(page, theme, paper)
    if not page.printed:
        return Layout([*page.widths, *page.beside], [], [], 0)
    stretch = max(1, across / sum(page.widths))
    widths = [*(width * stretch for width in page.widths), *page.beside]
    heights = _heights(page, theme, widths, values, len(page.widths) if pdf else len(widths))
    rows = [number for number in range(1, page.next_row) if _is_shown(page, number, values, pdf)]
    room = down * max(1, sum(page.widths) / across)
    parts = _paginate(page, rows, heights, room)
    return Layout(widths, heights, parts, sum(heights[number - 1] for number in parts[-1]) / room)


def _is_shown(page: Page, number: int, values: Values, pdf: bool) -> bool:
    row = page.row(number)
    if pdf and row.shown == "if filled":
        printed = [(at, item) for at, item in row.fields.items() if at <= len(page.widths)]
        return any(shown(value_of(values, page, number, *placed)) for placed in printed)
    return row.shown == "always" or (row.shown in ("if filled", "workbook") and not pdf)


def _heights(page: Page, theme: Theme, widths: Sequence[float], values: Values, last: int) -> list[float]:
    heights = [row.height or (0 if row.fields else 5) for row in page.rows]
    placed = [
        (number, column, item)
        for number, row in enumerate(page.rows, 1)
        for column, item in row.fields.items()
        if column <= last and widths[column - 1]
    ]
    for number, column, item in sorted(placed, key=lambda entry: entry[2].down):
        style = theme.style(item.style)
        text = shown(value_of(values, page, number, column, item), item.format)
        lines = max(item.lines, line_count(text, style, sum(widths[column - 1 :][: item.across])))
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
    return _EMS.get(character, 0.61 if character.isupper() or ord(character) > 0x24F else 0.52)


def text_width(text: str, style: Style) -> float:
    """An estimate that errs on the wide side, since the reader's fonts are not known."""
    wider = 1 if style.font[0] in _NARROW_FONTS or BOX in text else 1.15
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

    if height(rows) <= room * _SQUEEZE and not any(page.row(number).new_page for number in rows[1:]):
        return [rows]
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
