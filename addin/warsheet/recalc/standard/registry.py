"""A standard function is a typed Python function: its hints say how each argument is read.

`float`, `int`, `str`, `bool`, `Plain` and `Scalar` take one value, and an array there gives an array of
results. `Table`, `Ref` and `Value` take a range whole. A first parameter of type `Place` is the formula's.
A skipped argument is a blank, unless its default is None.
"""

import math
import operator
from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import cached_property
from inspect import Parameter, signature
from typing import Annotated, Any, NamedTuple, TypeAlias, TypeVar

from warsheet.core.limits import MAX_CELL_TEXT
from warsheet.recalc.model.conversions import to_logical, to_number, to_plain, to_text, to_whole
from warsheet.recalc.model.grid import Lambda, Place, Ref, Run, Value, contents, to_ref, to_table
from warsheet.recalc.model.values import Fault, Plain, Scalar, Table, Unverified, broadcast

# These are calculated as arrays even inside an ordinary formula, as SUMPRODUCT's arguments are.
Array: TypeAlias = Annotated[Table, "array"]
ArrayOrRef: TypeAlias = Annotated[Value, "array"]

Body = TypeVar("Body", bound=Callable[..., Any])


class Takes(Enum):
    ONE = auto()
    RANGE = auto()
    ARRAY = auto()


class Kind(NamedTuple):
    takes: Takes
    convert: Callable[[Any], Any]
    skippable: bool = False


def as_it_is(value: Value) -> Value:
    return value


def _to_lambda(value: Value) -> Lambda:
    if isinstance(value, Lambda):
        return value
    raise value if isinstance(value, Fault) else Fault("#VALUE!")


_REQUIRED: dict[Any, Kind] = {
    float: Kind(Takes.ONE, to_number),
    int: Kind(Takes.ONE, to_whole),
    str: Kind(Takes.ONE, to_text),
    bool: Kind(Takes.ONE, to_logical),
    Plain: Kind(Takes.ONE, to_plain),
    Scalar: Kind(Takes.ONE, as_it_is),
    Table: Kind(Takes.RANGE, to_table),
    Ref: Kind(Takes.RANGE, to_ref),
    Value: Kind(Takes.RANGE, as_it_is),
    Lambda: Kind(Takes.RANGE, _to_lambda),
    Array: Kind(Takes.ARRAY, to_table),
    ArrayOrRef: Kind(Takes.ARRAY, as_it_is),
}
KINDS = {hint | None: kind for hint, kind in _REQUIRED.items()} | _REQUIRED


class Standard:
    """`pairs`: the kinds that the trailing arguments take in turn, where they are not all alike."""

    def __init__(self, body: Callable[..., Any], pairs: Sequence[Any] = ()) -> None:
        self.body = body
        self._pairs = pairs

    @cached_property
    def _parameters(self) -> list[Parameter]:
        return list(signature(self.body).parameters.values())

    @property
    def wants_place(self) -> bool:
        return bool(self._parameters) and self._parameters[0].annotation is Place

    def kinds(self, count: int) -> list[Kind] | None:
        """How each of `count` arguments is read; None if the function does not take that many."""
        kinds: list[Kind] = []
        for parameter in self._parameters[self.wants_place :]:
            if parameter.kind is Parameter.VAR_POSITIONAL:
                cycle = [KINDS[hint] for hint in self._pairs or [parameter.annotation]]
                kinds += cycle * ((count - len(kinds)) // len(cycle))
            elif len(kinds) < count:
                kinds.append(KINDS[parameter.annotation]._replace(skippable=parameter.default is None))
            elif parameter.default is Parameter.empty:
                return None
        return kinds if len(kinds) == count else None

    def caller(self, kinds: Sequence[Kind], arguments: Callable[[Place], list[Any]]) -> Run:
        """One call in a formula. The first of the `arguments` is the Place, if the function wants one."""
        kinds = [KINDS[Value]] * self.wants_place + list(kinds)
        body, converters = self.body, [kind.convert for kind in kinds]
        singles = [index for index, kind in enumerate(kinds) if kind.takes is Takes.ONE]

        def once(values: list[Any]) -> Value:
            try:
                result = body(*map(operator.call, converters, values))
                if type(result) is float:
                    return result + 0.0 if math.isfinite(result) else Fault("#NUM!")
                if type(result) is str and len(result) > MAX_CELL_TEXT:
                    return Fault("#VALUE!", "The text is longer than a cell can hold.")
                return float(result) if type(result) is int else result
            except Fault as fault:
                return fault.settled()
            except ZeroDivisionError:
                return Fault("#DIV/0!")
            except (OverflowError, ValueError):
                return Fault("#NUM!")

        def call(at: Place) -> Value:
            values = arguments(at)
            if Table not in map(type, values):
                return once(values)
            spread = [index for index in singles if type(values[index]) is Table]

            def element(*cells: Scalar) -> Scalar:
                for index, cell in zip(spread, cells, strict=True):
                    values[index] = cell
                return one_value(once(values))

            return broadcast(element, [values[index] for index in spread]) if spread else once(values)

        return call


def one_value(value: Value) -> Scalar:
    found = contents(value)
    if isinstance(found, Table):
        raise Unverified("It makes an array of arrays.")
    return found


STANDARD: dict[str, Standard] = {}


def standard(*names: str, pairs: Sequence[Any] = ()) -> Callable[[Body], Body]:
    """Register a function under `names`, or under its own in capitals."""

    def register(body: Body) -> Body:
        STANDARD.update(dict.fromkeys(names or [body.__name__.strip("_").upper()], Standard(body, pairs)))
        return body

    return register


def require(condition: object, code: str = "#NUM!") -> None:
    if not condition:
        raise Fault(code)
