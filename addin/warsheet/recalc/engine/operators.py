"""Arithmetic, comparison and `&`, on values and on arrays."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from warsheet.core.limits import MAX_CELL_TEXT
from warsheet.recalc.engine import sweeps
from warsheet.recalc.model.conversions import compare, equal, snap, to_number, to_text
from warsheet.recalc.model.grid import Place
from warsheet.recalc.model.values import Fault, Scalar, Table, broadcast
from warsheet.recalc.standard.maths import power

Read: TypeAlias = Callable[[Place], Scalar | Table]
Operation: TypeAlias = Callable[[Scalar, Scalar], Scalar]


def _arithmetic(work: Callable[[float, float], float]) -> Operation:
    def operate(left: Scalar, right: Scalar) -> Scalar:
        try:
            if type(left) is float and type(right) is float:
                result = work(left, right)
            else:
                result = work(to_number(left), to_number(right))
        except Fault as fault:
            return fault.settled()
        except ZeroDivisionError:
            return Fault("#DIV/0!")
        except OverflowError:
            return Fault("#NUM!")
        return result + 0.0 if math.isfinite(result) else Fault("#NUM!")

    return operate


def _comparison(holds: Callable[[float, float], bool], ordered: bool = True) -> Operation:
    def operate(left: Scalar, right: Scalar) -> Scalar:
        if type(left) is float and type(right) is float and abs(left - right) > 1e-14 * abs(left):
            return holds(left, right)
        if isinstance(left, Fault):
            return left
        if isinstance(right, Fault):
            return right
        return holds(compare(left, right) if ordered else not equal(left, right), 0)

    return operate


def _join(left: Scalar, right: Scalar) -> Scalar:
    try:
        text = left + right if type(left) is str and type(right) is str else to_text(left) + to_text(right)
    except Fault as fault:
        return fault.settled()
    return (
        text if len(text) <= MAX_CELL_TEXT else Fault("#VALUE!", "The text is longer than a cell can hold.")
    )


OPERATIONS: dict[str, Operation] = {
    "+": _arithmetic(operator.add),
    "-": _arithmetic(operator.sub),
    "*": _arithmetic(operator.mul),
    "/": _arithmetic(operator.truediv),
    "^": _arithmetic(power),
    "&": _join,
    "=": _comparison(operator.eq, ordered=False),
    "<>": _comparison(operator.ne, ordered=False),
    "<": _comparison(operator.lt),
    "<=": _comparison(operator.le),
    ">": _comparison(operator.gt),
    ">=": _comparison(operator.ge),
}
# Excel clears away rounding only in a formula's very last step.
LAST_OPERATIONS = OPERATIONS | {
    "+": _arithmetic(lambda left, right: snap(left + right, right)),
    "-": _arithmetic(lambda left, right: snap(left - right, right)),
}


# On two ordinary numbers, these need none of the care above.
_DIRECT = {
    OPERATIONS["+"]: operator.add,
    OPERATIONS["-"]: operator.sub,
    OPERATIONS["*"]: operator.mul,
}
_SWEEPS = {operate: sweeps.arithmetic(work) for operate, work in _DIRECT.items()} | {
    OPERATIONS["="]: sweeps.equality(True),
    OPERATIONS["<>"]: sweeps.equality(False),
}


def _over_arrays(operate: Operation) -> Callable[[Scalar | Table, Scalar | Table], Table]:
    """Down a column of formulas, a step such as `$A:$A<>""` is the same each time, so the last is kept."""
    sweep = _SWEEPS.get(operate)
    last: list[Any] = [None, None]

    def over(left: Scalar | Table, right: Scalar | Table) -> Table:
        sides = type(left), left, type(right), right
        if sides == last[0]:
            return last[1]  # type: ignore[no-any-return]
        result = (sweep and sweep(left, right)) or broadcast(operate, (left, right))
        # One formula that stands alone must not keep its arrays for good.
        last[:] = (sides, result) if last[0] is not None else ((), None)
        return result

    return over


def binary(operate: Operation, read_left: Read, read_right: Read) -> Read:
    direct, over_arrays = _DIRECT.get(operate), _over_arrays(operate)

    def run(at: Place) -> Scalar | Table:
        left, right = read_left(at), read_right(at)
        if type(left) is float and type(right) is float:
            if direct and -1e308 < (result := direct(left, right)) < 1e308:
                return result + 0.0  # type: ignore[no-any-return]
        elif type(left) is Table or type(right) is Table:
            return over_arrays(left, right)
        return operate(left, right)  # type: ignore[arg-type]

    return run


def gather(runs: Sequence[Callable[[Place], Any]]) -> Callable[[Place], list[Any]]:
    """A call's arguments. Spelt out for a few, since a loop costs as much as the arguments do."""
    match runs:
        case [first]:
            return lambda at: [first(at)]
        case [first, second]:
            return lambda at: [first(at), second(at)]
        case [first, second, third]:
            return lambda at: [first(at), second(at), third(at)]
    return lambda at: [run(at) for run in runs]
