"""From a pasted range to a Table. A table is read once, however many cells use it."""

import re
from collections.abc import Iterator, Sequence
from math import inf

from warsheet.core.caches import ChargedCache
from warsheet.core.cells import Cell, Grid, show
from warsheet.core.errors import InputError
from warsheet.core.limits import spend
from warsheet.core.words import name_key, quote, suggest
from warsheet.dice.distribution import Distribution
from warsheet.dice.notation import fresh_roll_of
from warsheet.dice.spans import Span
from warsheet.tables.headings import read_headings, restored
from warsheet.tables.ladder import Ladder
from warsheet.tables.layout import find_layout
from warsheet.tables.options import Options, read_options
from warsheet.tables.results import NO_RESULT, Column, result_key
from warsheet.tables.rolls import Rolls, Scale, choose_dice, extent, in_words, read_rolls
from warsheet.tables.spots import HeadingRow, Layout, TableError, label_text, sheet_of
from warsheet.tables.table import Headed, Table

Entries = list[tuple[Span, Cell]]


def read_table(grid: Grid, options: str = "") -> Table:
    """The table in a range. Faults that spoil all of it raise TableError; the others are its `faults`."""
    # TRUE equals 1 in Python, and must not find the other's table in the cache.
    content = tuple(
        tuple(show(cell) if type(cell) is bool else cell for cell in row)
        if bool in map(type, row)
        else tuple(row)
        for row in grid
    )
    return _tables.get((content, read_options(options)))


def table_faults(grid: Grid, options: str = "") -> list[str]:
    """Every fault in a table, in words."""
    try:
        return list(read_table(grid, options).faults)
    except TableError as error:
        return list(error.faults)


def _read(asked: tuple[Grid, Options]) -> Table:
    grid, options = asked
    layout = find_layout(sheet_of(grid), options.rolls)
    ladders = _ladders(layout, options)
    cells = [spot.cell for spot in layout.rolls]
    rows = read_rolls(cells)
    for spot, row in zip(layout.rolls, rows, strict=True):
        if row is None:
            layout.faults.append(spot.fault("roll", "cannot be read; write it like 4, 2-3, <=1 or 7+"))
    if layout.faults:
        raise TableError(layout.faults)
    dice = choose_dice(options.dice, layout.corners, cells)
    roll = fresh_roll_of(dice) if dice else None
    scale, reach = Scale.of(dice), extent(rows)
    entries = _entries(layout, [row or () for row in rows], reach, roll)
    names = _heading_names(layout.heading_rows)
    chosen = _chosen(names, options.heading)
    by_heading = [
        (ladder, [(place, Column(heading, entries[place])) for place, heading in headings.items()])
        for ladder, headings in (ladders if chosen is None else [ladders[chosen]])
    ]
    columns = list(dict(pair for _, pairs in reversed(by_heading) for pair in pairs).values())
    printed: list[Cell] = [result for column in entries for _, result in column if result is not None]
    return Table(
        grid=_tidy_copy(layout, dice),
        listed=layout.listed,
        heading_names=tuple(names),
        headed=None
        if chosen is None
        else Headed(by_heading[0][0], tuple(pair[1] for pair in by_heading[0][1])),
        dice=dice,
        known_roll=roll,
        scale=scale,
        extent=reach,
        results=_by_key(printed),
        faults=(
            *(
                fault
                for column in columns
                for fault in column.faults(lambda span: _reachable(span, scale, roll))
            ),
            *_doubts(layout, ladders, printed),
            *_unlisted_rolls(layout, rows, dice, roll),
        ),
    )


def _ladders(layout: Layout, options: Options) -> list[tuple[Ladder, dict[int, Cell]]]:
    """For each heading row, its ladder and its headings by column. Faults go to the layout."""
    ladders = []
    headed = {
        at for row in layout.heading_rows for at, spot in enumerate(row.headings) if _is_given(spot.cell)
    }
    for row in layout.heading_rows:
        # Among several heading rows, one may leave some columns out.
        places = [at for at, spot in enumerate(row.headings) if _is_given(spot.cell) or at not in headed]
        try:
            kind, headings = read_headings([row.headings[at] for at in places], options.columns)
            printed = {at: heading.printed for at, heading in zip(places, headings, strict=True)}
            ladders.append((Ladder(kind, headings, options), printed))
        except TableError as error:
            layout.faults += error.faults
    return ladders


def _is_given(heading: Cell) -> bool:
    return heading is not None and label_text(heading) != "-"


def _heading_names(rows: Sequence[HeadingRow]) -> list[str]:
    """A heading row with no name of its own goes by its number."""
    names = [row.name for row in rows]
    return [name if name and names.count(name) == 1 else str(at) for at, name in enumerate(names, 1)]


def _chosen(names: list[str], wanted: str) -> int | None:
    if not wanted:
        return 0 if len(names) == 1 else None
    key = name_key(wanted)
    # A row may be named "Woods, Broken": either word finds it.
    for found in (
        [at for at, name in enumerate(names) if name_key(name) == key],
        [at for at, name in enumerate(names) if key in map(name_key, re.split(r"[,;/&]| or | and ", name))],
        [at for at in range(len(names)) if str(at + 1) == key],
    ):
        if len(found) == 1:
            return found[0]
    if len(names) == 1:
        raise InputError(f"The table has one heading row, which is not {quote(wanted)}; leave heading= out.")
    raise InputError(f"The table has no heading row {quote(wanted)}; {suggest(wanted, names)}")


def _entries(layout: Layout, rows: list[Rolls], reach: Span, roll: Distribution | None) -> list[Entries]:
    """Each column's rolls and results. The first and last rows run on for ever, which holds a roll to them."""
    spend(
        3 * sum(len(rows[down]) for column in layout.columns for down, _ in column),
        "The table",
        "cut it down",
    )
    spans = [span for row in rows for span in row]
    first, last = min(span.low for span in spans), max(span.high for span in spans)
    if layout.listed:
        first, last = (
            (min(reach.low, roll.values[0]), max(reach.high, roll.values[-1])) if roll else (-inf, inf)
        )
    held = [
        [Span(-inf if low <= first else low, inf if high >= last else high) for low, high in row]
        for row in rows
    ]
    columns = [
        [(span, spot.cell) for down, spot in column for span in held[down]] for column in layout.columns
    ]
    return [_with_misses(column) for column in columns] if layout.listed else columns


def _with_misses(entries: Entries) -> Entries:
    low = min((span.low for span, _ in entries), default=inf)
    high = max((span.high for span, _ in entries), default=inf)
    below: Entries = [(Span(-inf, low - 1), NO_RESULT)] if low > -inf else []
    return below + entries + ([(Span(high + 1, inf), NO_RESULT)] if high < inf else [])


def _by_key(printed: list[Cell]) -> dict[str, Cell]:
    results: dict[str, Cell] = {}
    for result in dict.fromkeys(printed):
        results.setdefault(result_key(result), result)
    return results


def _reachable(span: Span, scale: Scale, roll: Distribution | None) -> Span | None:
    """The part of a gap or overlap that can matter."""
    if roll and roll.values[0] < span.low and span.high < roll.values[-1] and not roll.weight_between(*span):
        return None
    return scale.within(span)


def _doubts(
    layout: Layout, ladders: list[tuple[Ladder, dict[int, Cell]]], printed: list[Cell]
) -> Iterator[str]:
    """What does not stop a look-up, but is more often a slip than meant."""
    for row, (ladder, _) in zip(layout.heading_rows, ladders, strict=True):
        if not (ladder.in_order or layout.listed):
            start = row.headings[0]
            yield f"The headings from row {start.row}, column {start.column} are out of order; look for a slip."
    spellings: dict[str, str] = {}
    for text in dict.fromkeys(show(result).replace(" ", "") for result in printed):
        first = spellings.setdefault(text.casefold(), text)
        if first != text:
            yield f"{quote(first)} and {quote(text)} count as one result, as case is ignored; rename one."


def _unlisted_rolls(
    layout: Layout, rows: list[Rolls | None], dice: str, roll: Distribution | None
) -> Iterator[str]:
    if roll is None or layout.listed:
        return
    spans = [span for row in rows for span in row or ()]
    below = Span(roll.values[0], min(roll.values[-1], min(span.low for span in spans) - 1))
    above = Span(max(roll.values[0], max(span.high for span in spans) + 1), roll.values[-1])
    for missed in (below, above):
        if missed.low <= missed.high:
            yield f"No row has {in_words(missed)}, which {quote(dice)} can make; add it, or the nearest row is used."


def _tidy_copy(layout: Layout, dice: str) -> Grid:
    if layout.listed:
        headings = zip(layout.heading_rows[0].headings, layout.columns, strict=True)
        lines = [
            [restored(top.cell), layout.rolls[down].cell, spot.cell]
            for top, cells in headings
            for down, spot in cells
        ]
        return [["Column", dice or "Roll", "Result"], *lines]
    alone = len(layout.heading_rows) == 1
    tops: list[list[Cell]] = [
        [(dice or "Roll") if alone else row.name or None, *(restored(spot.cell) for spot in row.headings)]
        for row in layout.heading_rows
    ]
    return tops + [
        [spot.cell, *(column[down][1].cell for column in layout.columns)]
        for down, spot in enumerate(layout.rolls)
    ]


_tables = ChargedCache(_read, 64)
