"""Calculating every formula after those that it reads.

A formula that meets a cell with no value yet stops, and is tried again once that cell has one. So there is no
graph to build, INDIRECT and OFFSET need no special care, and a chain may be of any length.
"""

import math

from warsheet.core.cells import Cell
from warsheet.core.errors import LimitError
from warsheet.core.words import quote
from warsheet.recalc.model.days import from_1904
from warsheet.recalc.model.grid import Block, Book, Task, Waiting
from warsheet.recalc.model.values import Fault, Scalar, Table, Unverified, check_size, from_scalar, stretch
from warsheet.xlsx.addresses import WHOLE_SHEET, Box, address

_MAX_PASSES = 10


def calculate(book: Book) -> None:
    """Afterwards each formula's slots hold its values, or still hold its Task, which then has a doubt."""
    tasks = [task for sheet in book.sheets.values() for task in sheet.tasks]
    date_system = from_1904.set(book.from_1904)
    try:
        _settle_spills(tasks, book)
        _work_through(tasks, book)
        _fill_stamps([task for task in tasks if task.doubt and task.program.stamp], book)
    finally:
        from_1904.reset(date_system)


def _fill_stamps(stamps: list[Task], book: Book) -> None:
    """They come last, so that every formula that reads one has shared its doubt."""
    book.last_saved = None
    for task in stamps:
        task.doubt = None
        if isinstance(task.saved, float | str):
            task.sheet.put(task.row, task.column, task.saved)
    _work_through(stamps, book)


def _settle_spills(tasks: list[Task], book: Book) -> None:
    spills = [task for task in tasks if task.block and task.block.spills]
    doubts = {task: task.doubt for task in tasks if task.doubt}
    # Cells that a spill grows into may have been read as blanks, so growth means another pass.
    for passes in range(1, 2 * _MAX_PASSES):
        before = [task.block and task.block.box for task in spills]
        _work_through(spills, book)
        moved = [
            task for task, box in zip(spills, before, strict=True) if task.block and task.block.box != box
        ]
        if not moved:
            break
        if passes >= _MAX_PASSES:
            unsettled = moved if passes < 2 * _MAX_PASSES - 2 else spills
            doubts |= dict.fromkeys(unsettled, "The size of its spill does not settle.")
        _start_again(book, tasks, doubts)


def _start_again(book: Book, tasks: list[Task], doubts: dict[Task, str]) -> None:
    book.forget()
    for task in tasks:
        if task.waiting or task.doubt:
            task.waiting, task.doubt, task.cause = False, doubts.get(task), None
        for row, column in task.block.box.places() if task.block else [(task.row, task.column)]:
            if not isinstance(task.sheet.slot(row, column), Task):
                task.sheet.put(row, column, task)


def _work_through(tasks: list[Task], book: Book) -> None:
    stack = tasks[::-1]
    while stack:
        task = stack.pop()
        slots = task.sheet.columns[task.column]
        if slots[task.row] is not task or task.doubt:
            continue
        book.calls, book.rough, book.clock_was_read, program = 0, False, False, task.program
        try:
            value = program.run(task)
            if book.clock_was_read:
                _check_steady(task, value, book)
            if task.block:
                _fill(task, task.block, value)
                continue
            if type(value) is Table:
                value = value.stored[0]
            if book.rough or program.free_running:
                value = _saved_if_as_good(task, value)
            slots[task.row] = 0.0 if value is None else value
        except Waiting as waiting:
            task.waiting = True
            if not _share_doubt(task, waiting):
                stack += task, *reversed(waiting.tasks)
        except Unverified as doubt:
            task.doubt = str(doubt)
        except RecursionError:
            task.doubt = "Its names or LAMBDAs call one another too deeply."
        except (MemoryError, LimitError):
            raise
        except Exception as error:
            # One formula that trips the program must not cost the user the rest of the workbook.
            task.doubt = (
                f"warsheet failed on it ({type(error).__name__}: {quote(error)}); please report this."
            )


def _cells(value: Scalar | Table) -> list[Cell]:
    return list(map(from_scalar, value.stored if isinstance(value, Table) else [value]))


def _check_steady(task: Task, value: Scalar | Table, book: Book) -> None:
    """A value from the clock stands only if time has not moved it since the workbook was last saved."""
    if book.last_saved is None:
        return
    now, book.moment, book.calls = book.moment, book.last_saved, 0
    try:
        then = task.program.run(task)
    finally:
        book.moment = now
    if _cells(value) != _cells(then):
        raise Unverified("It reads the clock, which has moved on since the workbook was last saved.")


def _saved_if_as_good(task: Task, value: Scalar | Table) -> Scalar | Table:
    saved = task.saved
    if task.program.free_running:
        return saved if isinstance(saved, float | str) and type(saved) is type(value) else value
    if type(saved) is float and type(value) is float and math.isclose(saved, value, rel_tol=1e-9):
        return value if value.is_integer() else saved
    return value


def _share_doubt(task: Task, waiting: Waiting) -> bool:
    for other in waiting.tasks:
        if other.doubt:
            task.cause = cause = other.cause or other
            why = "reads the clock" if cause.program.stamp else "is unverified"
            task.doubt = f"It depends on {cause}, which {why}."
            return True
        if other.waiting:
            task.doubt = f"It is part of a circular reference, through {other}."
            return True
    return False


def _fill(task: Task, block: Block, value: Scalar | Table) -> None:
    sheet, box = task.sheet, block.box
    if block.spills:
        height, width = (value.height, value.width) if isinstance(value, Table) else (1, 1)
        check_size(height, width)
        box = Box(task.row, task.column, task.row + height - 1, task.column + width - 1)
        if obstacle := _obstacle(task, box):
            value, box = Fault("#SPILL!", obstacle), Box(*box[:2], *box[:2])
    cells = stretch(value, box.height, box.width, box.height)
    if box != block.box:
        for row, column in block.box.places():
            sheet.put(row, column, None)
    block.box = box
    for (row, column), cell in zip(box.places(), cells, strict=True):
        sheet.put(row, column, 0.0 if cell is None else cell)


def _obstacle(task: Task, box: Box) -> str | None:
    if box.height == 1 == box.width:
        return None
    if WHOLE_SHEET.overlap(box) != box:
        return "The result would spill past the edge of the sheet."
    if any(box.overlap(other) for other in task.sheet.no_spill):
        return f"The result needs {box}, where there is a table or merged cells."
    for row, column in box.places():
        if task.sheet.slot(row, column) not in (None, task):
            return f"The result needs {box}; clear {address(row, column)}."
    return None
