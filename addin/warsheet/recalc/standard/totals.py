"""Sums, counts and statistics. In a range only numbers count; typed as an argument, TRUE and "3" do too."""

import math
import statistics
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import accumulate
from operator import add

from warsheet.recalc.model.conversions import number_in, round15, snap, to_number, to_plain
from warsheet.recalc.model.grid import Areas, Ref, Value, contents, to_ref, to_table
from warsheet.recalc.model.values import Fault, Scalar, Table, Unverified, broadcast, raise_faults
from warsheet.recalc.standard.maths import combin, strict_number
from warsheet.recalc.standard.registry import STANDARD, Array, ArrayOrRef, one_value, require, standard

_LONG_COLUMN = 64
_RUNNING_TOTALS = 1_000


def pieces(values: Sequence[Value]) -> Iterator[Scalar | Table]:
    """The arguments, each range as a Table however small."""
    for value in values:
        if type(value) is Ref:
            yield value.table()
        elif isinstance(value, Areas):
            yield from (ref.table() for ref in value.refs)
        else:
            yield value if isinstance(value, Table) else contents(value)


def numbers_of(cells: Sequence[Scalar]) -> list[float]:
    found = [cell for cell in cells if type(cell) is float]
    if len(found) < len(cells):
        raise_faults(cells)
    return found


def _numbers_in(table: Table) -> list[float]:
    return numbers_of(table.filled())


def numbers(values: Sequence[Value]) -> list[float]:
    found: list[float] = []
    for piece in pieces(values):
        found += piece.derived(_numbers_in) if type(piece) is Table else [to_number(piece)]  # type: ignore[arg-type]
    return found


def total(found: Sequence[float]) -> float:
    # One term after another, as Excel adds; Python's own sum is more exact from 3.12.
    return snap(reduce(add, found), found[-1]) if found else 0.0


def mean(found: Sequence[float]) -> float:
    return total(found) / len(found)


def _mode(found: Sequence[float]) -> float:
    common = Counter(found).most_common(1)
    require(common and common[0][1] > 1, "#N/A")
    return common[0][0]


def _variance(found: Sequence[float], lost: int) -> float:
    middle = math.fsum(found) / len(found)
    return math.fsum((number - middle) ** 2 for number in found) / (len(found) - lost)


_STATISTICS: dict[str, Callable[[Sequence[float]], float]] = {
    "AVERAGE": mean,
    "MAX": lambda found: max(found, default=0.0),
    "MIN": lambda found: min(found, default=0.0),
    "PRODUCT": lambda found: math.prod(found) if found else 0.0,
    "SUMSQ": lambda found: total([number * number for number in found]),
    "MEDIAN": statistics.median,
    "MODE MODE.SNGL": _mode,
    "STDEV STDEV.S": lambda found: math.sqrt(_variance(found, 1)),
    "STDEVP STDEV.P": lambda found: math.sqrt(_variance(found, 0)),
    "VAR VAR.S": lambda found: _variance(found, 1),
    "VARP VAR.P": lambda found: _variance(found, 0),
}


def _statistic(names: str, work: Callable[[Sequence[float]], float]) -> None:
    def of_range(table: Table) -> float:
        return work(table.derived(_numbers_in))

    def body(first: Value, *others: Value) -> float:
        if type(first) is Ref and not others:
            return first.table().derived(of_range)
        return work(numbers((first, *others)))

    standard(*names.split())(body)


for _names, _work in _STATISTICS.items():
    _statistic(_names, _work)


@standard()
def sum_(first: Value, *others: Value) -> float:
    if type(first) is not Ref or others:
        return total(numbers((first, *others)))
    top, left, bottom, right = first.box
    if bottom == top:
        return total(numbers_of(first.sheet.row(top, left, right)))
    if left < right or bottom - top < _LONG_COLUMN:
        return total(first.table().derived(_numbers_in))
    # A running total, SUM(A$1:A9), goes on from the one above instead of starting again.
    known, key = first.sheet.book.running_totals, (first.sheet, top, left)
    height, so_far = known.get(key, (0, 0.0))
    if height > first.height:
        height, so_far = 0, 0.0
    if height < first.height:
        so_far = total([so_far, *numbers([first.part(height, 0, first.height - height, 1)])])
    if len(known) > _RUNNING_TOTALS:
        known.clear()
    known[key] = first.height, so_far
    return so_far


def _count_numbers(table: Table) -> int:
    return list(map(type, table.filled())).count(float)


def _count_filled(table: Table) -> int:
    return len(table.filled()) - table.filled().count(None)


@standard()
def count(*values: Value) -> int:
    return sum(
        piece.derived(_count_numbers)
        if isinstance(piece, Table)
        else (number_in(piece) is not None if isinstance(piece, str) else not isinstance(piece, Fault))
        for piece in pieces(values)
    )


@standard()
def counta(*values: Value) -> int:
    return sum(piece.derived(_count_filled) if isinstance(piece, Table) else 1 for piece in pieces(values))


@standard()
def countblank(cells: Ref) -> int:
    table = cells.table()
    return table.size - table.derived(_count_filled) + table.stored.count("")


def _product(*cells: Scalar) -> Scalar:
    result = 1.0
    for cell in cells:
        if type(cell) is Fault:
            return cell
        result *= cell if type(cell) is float else 0.0
    return result


@standard()
def sumproduct(first: Array, *others: Array) -> float:
    if any((other.height, other.width) != (first.height, first.width) for other in others):
        raise Fault("#VALUE!", "SUMPRODUCT's ranges are not all of one size.")
    if first.size == 1 and any(type(table.stored[0]) is str for table in (first, *others)):
        raise Unverified("SUMPRODUCT is given a single cell of text, which Excel may refuse.")
    products = broadcast(_product, (first, *others)) if others else first
    tail = total(numbers_of(products.stored[-products.width :])) * (products.height - products.depth)
    return total(numbers_of(products.stored)) + tail


def _sorted(table: Table) -> list[float]:
    return sorted(table.derived(_numbers_in))


def _ordered(value: Value) -> list[float]:
    return value.table().derived(_sorted) if isinstance(value, Ref) else sorted(numbers([value]))


def _nth(found: Sequence[float], place: float) -> float:
    require(1 <= place <= len(found))
    if place % 1:
        raise Unverified("LARGE or SMALL is asked for a place that is not a whole number.")
    return found[int(place) - 1]


@standard()
def small(values: Value, place: float) -> float:
    return _nth(_ordered(values), place)


@standard()
def large(values: Value, place: float) -> float:
    found = _ordered(values)
    return _nth(found, len(found) + 1 - place)


def _rank(number: float, values: Value, rising: bool) -> tuple[int, int]:
    found = _ordered(values)
    below, up_to = bisect_left(found, number), bisect_right(found, number)
    require(below < up_to, "#N/A")
    return (below if rising else len(found) - up_to) + 1, up_to - below


@standard("RANK", "RANK.EQ")
def rank(number: float, values: Value, rising: bool = False) -> float:
    return _rank(number, values, rising)[0]


@standard("RANK.AVG")
def rank_average(number: float, values: Value, rising: bool = False) -> float:
    first, ties = _rank(number, values, rising)
    return first + (ties - 1) / 2


@standard("PERCENTILE", "PERCENTILE.INC")
def percentile(values: Value, share: float) -> float:
    found = _ordered(values)
    require(found and 0 <= share <= 1)
    index, part = divmod(round15(share * (len(found) - 1)), 1)
    low = found[int(index)]
    return low + part * (found[int(index) + 1] - low) if part else low


@standard("QUARTILE", "QUARTILE.INC")
def quartile(values: Value, quarter: int) -> float:
    return percentile(values, quarter / 4)


@standard()
def frequency(values: Array, bins: Array) -> Table:
    found, tops = values.derived(_sorted), _numbers_in(bins) or [0.0]
    counts, taken = {}, 0
    for top in sorted(set(tops)):
        counts[top] = bisect_right(found, top) - taken
        taken += counts[top]
    return Table([*(float(counts.pop(top, 0)) for top in tops), float(len(found) - taken)])


def _whole_numbers(values: Sequence[Value]) -> list[int]:
    found = []
    for index, piece in enumerate(pieces(values)):
        cells = piece.filled() if isinstance(piece, Table) else [piece]
        # Excel passes over a blank cell after the first two numbers; elsewhere it follows no one rule.
        if cells == [None] and index > 1:
            continue
        if None in cells:
            raise Unverified("GCD, LCM or MULTINOMIAL is given a blank.")
        found += [strict_number(to_plain(cell)) for cell in cells]
    require(all(0 <= number <= 2**53 for number in found))
    return list(map(int, found))


@standard()
def gcd(first: Value, *others: Value) -> int:
    return math.gcd(*_whole_numbers((first, *others)))


@standard()
def lcm(first: Value, *others: Value) -> int:
    multiple = math.lcm(*_whole_numbers((first, *others)))
    require(multiple <= 2**53)
    return multiple


@standard()
def multinomial(first: Value, *others: Value) -> float:
    counts = _whole_numbers((first, *others))
    return math.prod(map(combin, accumulate(counts), counts), start=1.0)


# SUBTOTAL's and AGGREGATE's numbers for the functions, from 1.
_NUMBERED = "AVERAGE COUNT COUNTA MAX MIN PRODUCT STDEV STDEVP SUM VAR VARP MEDIAN MODE".split()  # noqa: SIM905
_NUMBERED_WITH_PLACE: dict[int, Callable[[Value, float], float]] = {
    14: large,
    15: small,
    16: percentile,
    17: lambda values, quarter: quartile(values, int(quarter)),
}


def _is_subtotal(ref: Ref, row: int, column: int) -> bool:
    task = ref.sheet.task_at(row, column)
    return bool(task and ("SUBTOTAL(" in (text := task.program.text.upper()) or "AGGREGATE(" in text))


def _shown(value: Value, hidden: bool, subtotals: bool) -> list[Scalar]:
    """The cells, less those in hidden rows and other subtotals unless these are wanted."""
    if not isinstance(value, Ref):
        return to_table(value).filled()
    return [
        cell
        for (row, column), cell in zip(value.box.places(), value.table().stored, strict=False)
        if (hidden or row not in value.sheet.hidden_rows)
        and (subtotals or not _is_subtotal(value, row, column))
    ]


def _numbered(function: int, cells: list[Scalar]) -> Value:
    return STANDARD[_NUMBERED[function - 1]].body(Table(cells or [None]))  # type: ignore[no-any-return]


@standard()
def subtotal(function: int, first: Value, *others: Value) -> Value:
    require(1 <= function % 100 <= 11 and 0 < function < 200, "#VALUE!")
    refs = map(to_ref, (first, *others))
    cells = [cell for ref in refs for cell in _shown(ref, function < 100 and not ref.sheet.filtered, False)]
    return _numbered(function % 100, cells)


@standard()
def aggregate(function: int, options: int, first: ArrayOrRef, *others: Value) -> Value:
    require(1 <= function <= 19 and 0 <= options <= 7, "#VALUE!")
    placed = function > len(_NUMBERED)
    if placed and (function not in _NUMBERED_WITH_PLACE or len(others) != 1):
        raise Unverified("warsheet does not know this form of AGGREGATE.")
    ranges = [first] if placed else map(to_ref, (first, *others))
    cells = [cell for value in ranges for cell in _shown(value, not options & 1, options >= 4)]
    if options & 2:
        cells = [cell for cell in cells if not isinstance(cell, Fault)]
    if placed:
        return _NUMBERED_WITH_PLACE[function](Table(cells or [None]), to_number(one_value(others[0])))
    return _numbered(function, cells)
