"""Opposed rolls: each side throws its own dice, and the scores are compared."""

from functools import lru_cache
from math import inf
from typing import NamedTuple, TypeAlias

from warsheet.core.caches import ChargedCache
from warsheet.core.cells import Cell, show
from warsheet.core.errors import InputError
from warsheet.core.numbers import parse_number, read_whole
from warsheet.core.words import quote, squash
from warsheet.dice.cost import charge, product_steps
from warsheet.dice.dates import DATE_REMEDY, looks_like_date
from warsheet.dice.distribution import Distribution
from warsheet.dice.notation import roll_of
from warsheet.dice.spans import Span
from warsheet.dice.targets import Target, parse_target

# A test on the margin, or "doubles" or "doubled", which depend on the scores themselves.
Outcome: TypeAlias = Target | str

WIN: Outcome = (Span(1, inf),)
_OUTCOMES: dict[str, Outcome] = {
    **dict.fromkeys(("win", "wins"), WIN),
    **dict.fromkeys(("tie", "ties", "draw"), (Span(0, 0),)),
    **dict.fromkeys(("lose", "loses", "loss"), (Span(-inf, -1),)),
    "doubles": "doubles",
    "doubled": "doubled",
}
_D6 = Distribution.even(1, 6)


class Side(NamedTuple):
    """The bonus is kept apart, so that every pair of factors with one difference shares its work."""

    roll: Distribution
    bonus: int = 0


def read_side(cell: Cell, name: str) -> Side:
    """Dice, or a bare number N for d6+N."""
    if isinstance(cell, str) and not _is_number(cell):
        return Side(roll_of(cell))
    return Side(_D6, read_whole(cell, name))


@lru_cache(maxsize=256)
def _is_number(text: str) -> bool:
    return parse_number(text) is not None


def read_outcome(cell: Cell, name: str) -> Outcome:
    if isinstance(cell, str) and (outcome := _OUTCOMES.get(squash(cell)) or parse_target(cell)) is not None:
        return outcome
    if looks_like_date(cell):
        raise InputError(
            f"{name} is {show(cell)}: the sheet turned a test like 1-2 into a date; {DATE_REMEDY}."
        )
    raise InputError(
        f"{name} is {quote(show(cell))}; give win, tie, lose, doubles, doubled,"
        ' or a test on the margin as text, such as ">=3" or "=2".'
    )


def opposed_chance(a: Side, b: Side, outcome: Outcome) -> float:
    if outcome == "doubled":
        return _doubles.get((b, a))
    if isinstance(outcome, str):
        return _doubles.get((a, b))
    return _margins.get((a.roll, b.roll, a.bonus - b.bonus, outcome))


def _charge(a: Distribution, b: Distribution, spans: int) -> None:
    charge(len(a) * (1 + spans) * (0.6 + product_steps(a.total.bit_length(), b.total.bit_length())))


def _margin_chance(contest: tuple[Distribution, Distribution, int, Target]) -> float:
    a, b, lead, target = contest
    _charge(a, b, len(target))
    ways = sum(
        [
            weight * b.weight_between(score + lead - high, score + lead - low)
            for low, high in target
            for score, weight in a.items()
        ]
    )
    return ways / (a.total * b.total)


def _doubling_chance(contest: tuple[Side, Side]) -> float:
    (a, a_bonus), (b, b_bonus) = contest
    _charge(a, b, 1)
    scores = [(value + a_bonus, weight) for value, weight in a.items()]
    ways = sum(
        weight * b.weight_between(-inf, min(score - 1, score // 2) - b_bonus) for score, weight in scores
    )
    return ways / (a.total * b.total)


_margins = ChargedCache(_margin_chance, 4096)
_doubles = ChargedCache(_doubling_chance, 4096)
