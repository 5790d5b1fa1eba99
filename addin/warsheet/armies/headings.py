"""Finds a roster's heading row, and what each of its columns holds, under the names that players use."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Protocol

from warsheet.core.cells import Cell, Grid, is_blank, show
from warsheet.core.numbers import parse_number
from warsheet.core.words import name_key, one_line, squash, tidy

# Heads the hidden column in which an army sheet tells its own rows apart.
MARK = "warsheet row"
GROUP_WORDS = ("corps", "command", "group", "division", "brigade", "wing", "formation", "detachment")

# Within a field, an earlier name wins over a later one.
_NAMES = {
    "unit": "troop type, unit type, type, unit, troop, unit description, description, figure, model, npc",
    "name": "name, unit name, character, title, label",
    "qty": "qty, quantity, count, number of units, no of units, how many, amount, number, no, nr, nb, num, #",
    "group": ", ".join(
        (*GROUP_WORDS, "corp", "cmd", "battle", "force", "platoon", "squad", "section", "team")
    ),
    "points": "points each, pts each, cost each, each, points per unit, pts per unit, cost per unit,"
    " unit cost, unit points, points, pts, cost, points cost, points value, price, budget, ap",
    "total": "total, total points, total pts, total cost, points total, subtotal, line total",
    "attached": "attached to, attached",
    "abilities": "abilities, quality, options, upgrades, special, special abilities, traits",
    "notes": "notes, comments, remarks",
    "mark": MARK,
}
_IN_POINTS = re.compile(r"(?<=\w) ?(?:\((?:in )?(?:points|pts|ap)\.?\)|in (?:points|pts))$", re.IGNORECASE)
_PIECES = ("bases", "elements", "stands", "counters")
_ROWS_ABOVE = 40
_SAMPLE = 50


class Vocabulary(Protocol):
    """What a rulebook tells the reader, to settle what the headings leave open."""

    @property
    def group(self) -> str: ...

    @property
    def has_types(self) -> bool: ...

    def knows(self, description: str) -> bool: ...

    def is_word(self, name: str) -> bool: ...


def _key(heading: Cell) -> str:
    text = _IN_POINTS.sub("", tidy(show(heading)[:60])).replace("/", " per ")
    return name_key(re.sub(r"[().:*]", " ", text))


_FIELDS = {
    _key(name): (purpose, rank)
    for purpose, names in _NAMES.items()
    for rank, name in enumerate(names.split(", "))
}


@dataclass
class Headings:
    """`row` counts from 0, and is -1 for a bare list of descriptions.

    `words` are the columns that add to the description: each a column, and the word that its numbers or ticks
    belong to. `extras` are the other headed columns. `like_counts` is one that may be the missing counts.
    """

    row: int
    columns: dict[str, int] = field(default_factory=dict)
    words: list[tuple[int, str]] = field(default_factory=list)
    extras: list[tuple[int, str]] = field(default_factory=list)
    like_counts: int | None = None

    @property
    def width(self) -> int:
        return 1 + max([*self.columns.values(), *(at for at, _ in (*self.words, *self.extras))])


def find_headings(grid: Grid, vocabulary: Vocabulary | None) -> Headings | None:
    """The row with the most known headings, one of which must stand over the units."""
    filled = (at for at, row in enumerate(grid) if not all(map(is_blank, row)))
    candidates = []
    for at in islice(filled, _ROWS_ABOVE):
        purposes = {_FIELDS[key][0] for cell in grid[at] if cell and (key := _key(cell)) in _FIELDS}
        if purposes & {"unit", "name"}:
            candidates.append(("mark" in purposes, len(purposes), -at))
    if candidates:
        return _assign(grid, -max(candidates)[2], vocabulary)
    if vocabulary and any(isinstance(row[0], str) and vocabulary.knows(row[0]) for row in grid[:_SAMPLE]):
        return Headings(-1, {"unit": 0})
    return None


def _assign(grid: Grid, row: int, vocabulary: Vocabulary | None) -> Headings | None:
    samples = [_sample(grid, row, at) if cell else [] for at, cell in enumerate(grid[row])]
    claims: dict[str, list[int]] = {purpose: [] for purpose in _NAMES}
    fields = _FIELDS | ({_key(vocabulary.group): ("group", -1)} if vocabulary else {})
    keys = [_key(cell) for cell in grid[row]]
    for at in sorted(
        (at for at, key in enumerate(keys) if key in fields), key=lambda at: fields[keys[at]][1]
    ):
        purpose = fields[keys[at]][0]
        # "Units" and "Figures" often head a count.
        counts = purpose == "unit" and samples[at] and None not in map(parse_number, samples[at])
        claims["qty" if counts else purpose].append(at)
    if vocabulary:
        claims["unit"].sort(key=lambda at: -sum(vocabulary.knows(show(cell)) for cell in samples[at]))
    if not claims["unit"]:
        claims["unit"], claims["name"] = claims["name"][:1], claims["name"][1:]
    elif not claims["name"]:
        claims["name"] = [at for at in claims["unit"][1:] if not _holds_words(samples[at], vocabulary)]
    if not claims["unit"]:
        return None
    if vocabulary and not (claims["qty"] or claims["points"]):
        # Beside points, these may as well be the size of one unit.
        pieces = (at for at, cell in enumerate(grid[row]) if squash(show(cell)) in _PIECES)
        claims["qty"] = [at for at in pieces if not vocabulary.is_word(keys[at])]
    abilities = claims.pop("abilities")
    headings = Headings(row, {purpose: columns[0] for purpose, columns in claims.items() if columns})
    for at, cell in enumerate(grid[row]):
        heading = one_line(cell)
        if not heading or at in headings.columns.values():
            continue
        if vocabulary and vocabulary.is_word(heading):
            headings.words.append((at, heading))
        elif at in abilities or _holds_words(samples[at], vocabulary):
            headings.words.append((at, ""))
        else:
            headings.extras.append((at, heading))
    if vocabulary and any(word for _, word in headings.words) and "name" not in headings.columns:
        # Name, then a column for each figure: there the first column is no description.
        names = samples[headings.columns["unit"]]
        if not vocabulary.has_types and not any(vocabulary.knows(show(cell)) for cell in names):
            headings.columns["name"] = headings.columns.pop("unit")
    if vocabulary and "qty" not in headings.columns:
        used = {*headings.columns.values(), *(at for at, _ in headings.words)}
        unused = (at for at in range(headings.width) if at not in used)
        headings.like_counts = next((at for at in unused if _may_be_counts(_sample(grid, row, at))), None)
    return headings


def _may_be_counts(cells: Sequence[Cell]) -> bool:
    numbers = [parse_number(cell) for cell in cells]
    numbered = numbers == list(range(1, len(numbers) + 1))
    return not numbered and all(isinstance(number, int) and 0 <= number < 100 for number in numbers)


def _sample(grid: Grid, row: int, column: int) -> list[Cell]:
    return [line[column] for line in grid[row + 1 : row + 1 + _SAMPLE] if not is_blank(line[column])]


def _holds_words(cells: Sequence[Cell], vocabulary: Vocabulary | None) -> bool:
    """Half the column is in the rulebook's words, so one misspelt cell is flagged, not passed over."""
    if not vocabulary or not cells:
        return False
    return 2 * sum(vocabulary.is_word(re.split("[,;=]", show(cell))[0]) for cell in cells) >= len(cells)
