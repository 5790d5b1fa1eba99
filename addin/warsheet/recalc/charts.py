"""Bringing charts' copies of cell values up to date after a recalculation."""

from collections.abc import Mapping, Sequence

from warsheet.recalc.engine.addin import Addin
from warsheet.recalc.engine.compiler import Compiler, Mode, parse
from warsheet.recalc.engine.forms import FORMS
from warsheet.recalc.model.grid import Areas, Book, Place, Ref, Sheet, Task, Waiting
from warsheet.recalc.model.values import Table, Unverified, from_scalar, in_rows
from warsheet.xlsx.charts import Series, refresh_caches
from warsheet.xlsx.package import Package


def refresh_charts(package: Package, book: Book, changed: Mapping[Sheet, Sequence[Task]]) -> None:
    def was_recalculated(ref: Ref) -> bool:
        return any(
            ref.box.overlap(task.block.box.span(task.block.saved_box))
            if task.block
            else ref.box.holds(task.row, task.column)
            for task in changed.get(ref.sheet, ())
        )

    def look_up(reference: str) -> Series | None:
        home = next(iter(book.sheets.values()))
        try:
            found = Compiler(home, Addin(), FORMS).compile(parse(reference), Mode.ARRAY)(Place(home, 1, 1))
            refs = found.refs if isinstance(found, Areas) else [found] if isinstance(found, Ref) else []
            tables = [found] if isinstance(found, Table) else [ref.table() for ref in refs]
            cells = [from_scalar(cell) for table in tables for cell in table.cells()]
        except (Unverified, Waiting, RecursionError):
            return None
        if not tables:
            return None
        first = tables[0]
        if len(tables) > 1 or 1 in (first.height, first.width):
            lines = [cells]
        elif first.height >= first.width:
            lines = [cells[column :: first.width] for column in range(first.width)]
        else:
            lines = in_rows(cells, first.width)
        # A name may stand for other cells now, so what it gives is always written out.
        return Series(lines, ("$" not in reference and bool(changed)) or any(map(was_recalculated, refs)))

    refresh_caches(package, look_up)
