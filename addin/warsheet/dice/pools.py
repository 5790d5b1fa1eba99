"""Pools in which the highest or lowest dice are kept or dropped."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import comb, log2
from typing import NamedTuple

from warsheet.core.errors import LimitError
from warsheet.dice.cost import afford_roll, charge, product_steps
from warsheet.dice.distribution import Distribution, certain
from warsheet.dice.faces import passes, success
from warsheet.dice.sums import repeated
from warsheet.dice.targets import Target

# icepool goes one call deeper for each face, and Python allows about a thousand.
MAX_POOL_FACES = 500


class Cut(NamedTuple):
    """One of kh, kl, dh and dl, with its number."""

    keep: bool
    highest: bool
    dice: int


def kept_roll(die: Distribution, thrown: int, cuts: Sequence[Cut], target: Target | None) -> Distribution:
    """The sum of the dice that are left after the cuts, or with a target the count of those that pass."""
    charge(10 + len(cuts))
    kept = _kept_places(thrown, cuts)
    if not kept:
        return certain(0)
    if len(kept) == thrown:
        return repeated(die if target is None else success(die, target), thrown)
    if _is_one_end(kept, thrown):
        one = _highest(die, thrown) if kept[0] else _highest(die.negated(), thrown).negated()
        return one if target is None else success(one, target)
    return _by_icepool(die, thrown, kept, target)


def afford_pools(die: Distribution, counts: Distribution, cuts: Sequence[Cut], target: Target | None) -> None:
    """A rolled number of dice makes a pool of each size; all are priced before the first is worked out."""
    if len(die) <= MAX_POOL_FACES:
        charge(len(counts) * len(cuts))
        pools = ((thrown, _kept_places(thrown, cuts)) for thrown in counts.values)
        hard = [
            (thrown, kept)
            for thrown, kept in pools
            if 0 < len(kept) < thrown and not _is_one_end(kept, thrown)
        ]
        afford_roll(sum(_icepool_steps(die, *pool, counting=target is not None) for pool in hard))


def _is_one_end(kept: range, thrown: int) -> bool:
    return len(kept) == 1 and kept[0] in (0, thrown - 1)


def _kept_places(thrown: int, cuts: Sequence[Cut]) -> range:
    """The places that are left when the dice are laid out from lowest to highest."""
    places = range(thrown)
    for keep, highest, dice in cuts:
        left = min(dice, len(places)) if keep else max(len(places) - dice, 0)
        places = places[len(places) - left :] if keep == highest else places[:left]
    return places


def _highest(die: Distribution, thrown: int) -> Distribution:
    bits = thrown * log2(die.total)
    charge(len(die) * (1 + 4 * product_steps(bits) + product_steps(bits / 2, bits / 2)))
    none_above = (weight**thrown for weight in accumulate(die.weights, initial=0))
    return Distribution(die.values, [upper - lower for lower, upper in pairwise(none_above)])


def _by_icepool(die: Distribution, thrown: int, kept: range, target: Target | None) -> Distribution:
    if len(die) > MAX_POOL_FACES:
        raise LimitError(
            f"Keeping or dropping is past the limit of {MAX_POOL_FACES} faces on a die; use smaller dice."
        )
    charge(_icepool_steps(die, thrown, kept, counting=target is not None))
    from icepool import Die, Pool
    from icepool.evaluator import SumEvaluator
    from icepool.math import comb_row_cache

    scores = {face: face if target is None else int(passes(face, target)) for face in die.values}
    pool = Die(dict(die.items())).pool(thrown)[kept.start : kept.stop]
    try:
        return Distribution.of(dict(SumEvaluator(scores).evaluate(pool).items()))
    finally:
        # These two grow without bound, as does the evaluator that pool.sum() would share.
        Pool.clear_cache()
        comb_row_cache.clear()


def _icepool_steps(die: Distribution, thrown: int, kept: range, counting: bool) -> float:
    """Fitted to timings. Face by face, icepool tries each number of dice until all those kept are placed."""
    depth = min(kept.stop, thrown - kept.start)
    bits = thrown * log2(die.total)
    spread = 1 if counting else die.values[-1] - die.values[0]
    sums = min(spread * (len(kept) / 6 + 1), comb(len(kept) + len(die) - 1, len(kept)))
    splits = len(die) * depth * thrown * (12 + thrown / 30 + product_steps(bits, bits))
    tallies = len(die) * depth * (depth + 1) / 2 * sums * (0.7 + product_steps(bits / 2, bits / 2))
    binomials = sum(thrown**2 / 2 * (0.2 + thrown * log2(1 + weight) / 1_500) for weight in set(die.weights))
    return 500 + splits + tallies + binomials
