"""A table of any shape, on a page whose columns are many, narrow and alike."""

from collections.abc import Sequence
from math import ceil

from warsheet.core.cells import Grid, show
from warsheet.sheets.pages import Field, Page

_MOST_ACROSS = 16
_MOST_DOWN = 36
# In characters: a column of longer text is set to the left, and may wrap.
_SHORT = 12
_LONG = 60
_CHARACTER = 1.5
_PADDING = 2.5


def draw_grid(page: Page, grid: Grid) -> None:
    """A wide or long one is drawn in parts, each with the heading row and the first column."""
    width = max(map(len, grid))
    heading, *rows = [[*map(show, row), *[""] * (width - len(row))] for row in grid]
    for left in range(1, max(2, width), _MOST_ACROSS - 1):
        places = [0, *range(left, min(width, left + _MOST_ACROSS - 1))]
        longest = [max((len(row[at]) for row in rows), default=0) for at in places]
        words = [max(map(len, heading[at].split()), default=0) for at in places]
        spans = _spans(page, list(map(max, longest, words)))
        looks = ["center" if size <= _SHORT else "left" for size in longest]
        looks[0] += " bold"
        for top in range(0, max(1, len(rows)), _MOST_DOWN):
            if top or left > 1:
                page.gap(2)
            start = page.next_row
            for row in (heading, *rows[top : top + _MOST_DOWN]):
                style = "heading" if row is heading else "profile"
                cells = zip(places, looks, spans, strict=True)
                page.add(*(Field(row[at], f"{style} {look}", span, format="@") for at, look, span in cells))
            page.keep_together(start, page.next_row - 1)


def _spans(page: Page, lengths: Sequence[int]) -> list[int]:
    """Long text gives way first; room to spare is shared out evenly, up to a point."""
    room = len(page.widths)
    spans = [ceil((min(length, _LONG) * _CHARACTER + _PADDING) / page.widths[0]) for length in lengths]
    while sum(spans) > room:
        spans[spans.index(max(spans))] -= 1
    for _ in range(min(room - sum(spans), 5 * len(spans))):
        spans[spans.index(min(spans))] += 1
    return spans
