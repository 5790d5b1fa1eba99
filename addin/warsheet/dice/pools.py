"""Pools in which the highest or lowest dice are kept or dropped."""

from collections.abc import Sequence
from typing import NamedTuple

from warsheet.dice.cost import charge
from warsheet.dice.distribution import Distribution, certain
from warsheet.dice.faces import passes
from warsheet.dice.targets import Target


class Cut(NamedTuple):
    keep: bool
    highest: bool
    count: int


def _kept(thrown: int, cuts: Sequence[Cut]) -> range:
    """The places that are left when the dice are laid out from lowest to highest."""
    places = range(thrown)
    for keep, highest, count in cuts:
        left = min(count, len(places)) if keep else max(len(places) - count, 0)
        places = places[len(places) - left :] if keep == highest else places[:left]
    return places


def kept_roll(die: Distribution, thrown: int, cuts: Sequence[Cut], target: Target | None) -> Distribution:
    from icepool import Die

    places = _kept(thrown, cuts)
    if not places:
        return certain(0)
    charge(len(die) ** 2 * thrown**2 * len(places))
    pool = Die(dict(die.items())).pool(thrown)[places.start : places.stop]
    if target is None:
        return Distribution.of(dict(pool.sum().items()))
    return Distribution.of(dict(pool.sum(lambda face: int(passes(face, target))).items()))
