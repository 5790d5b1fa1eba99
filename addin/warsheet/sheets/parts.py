"""Pieces that several kinds of sheet share."""

from collections.abc import Sequence

from warsheet.sheets.pages import Area, Field, Formula, Page, Value


def masthead(page: Page, title: Value | Formula, subtitle: Value | Formula) -> None:
    page.line(title, "title", keep=True)
    page.line(subtitle, "subtitle", keep=True)


def section(page: Page, title: str) -> None:
    page.line(title, "section", keep=True)


def tiles(page: Page, figures: Sequence[tuple[str, Field]]) -> list[Area]:
    """Large figures side by side under their labels, four to a row. Gives the cell of each figure."""
    cells = []
    most = min(4, len(page.widths))
    page.gap(1.5, keep=True)
    for start in range(0, len(figures), most):
        top, column, count = page.next_row, 1, len(figures[start : start + most])
        spans = page.shares(*[1] * (count - 1), 5 - count)
        for (label, figure), across in zip(figures[start:], spans, strict=False):
            page.put(top, column, Field(label, "label", across))
            cells.append(
                page.put(top + 1, column, figure._replace(style=f"figure {figure.style}", across=across))
            )
            column += across
        page.keep_together(top, top + 2)
    return cells
