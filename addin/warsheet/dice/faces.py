"""One die: its faces, and what rerolls and explosions make of them."""

from collections import defaultdict
from itertools import product

from warsheet.core.errors import InputError, LimitError
from warsheet.core.limits import MAX_DICE, MAX_EXPLOSIONS
from warsheet.dice.cost import charge, product_steps
from warsheet.dice.distribution import Distribution, check_size
from warsheet.dice.targets import Target, passing_weight


def check_dice(count: int) -> None:
    if count > MAX_DICE:
        raise LimitError(f"The roll is past the limit of {MAX_DICE:,} dice; use fewer.")


def numbered_die(sides: int) -> Distribution:
    """The die that "d" and this number stand for: d66 and d666 are six-sided dice read as digits."""
    if sides in (66, 666):
        faces = [int("".join(digits)) for digits in product("123456", repeat=len(str(sides)))]
        return Distribution(faces, [1] * len(faces))
    if sides < 1:
        raise InputError("d0 has no faces; give the die one side or more.")
    check_size(sides)
    charge(sides / 4)
    return Distribution.even(1, sides)


def passes(value: int, target: Target) -> bool:
    return any(low <= value <= high for low, high in target)


def _charge_faces(die: Distribution, passes_over: float) -> None:
    bits = die.total.bit_length()
    charge(len(die) * passes_over * (0.5 + product_steps(bits, bits)))


def rerolled_once(die: Distribution, target: Target) -> Distribution:
    _charge_faces(die, 3 + len(target))
    again = passing_weight(die, target)
    weights = [
        weight * (again if passes(face, target) else again + die.total) for face, weight in die.items()
    ]
    return Distribution.of(dict(zip(die.values, weights, strict=True))).reduced()


def rerolled(die: Distribution, target: Target) -> Distribution:
    """Rolled again until it shows some other face."""
    _charge_faces(die, 2 + len(target))
    kept = {face: weight for face, weight in die.items() if not passes(face, target)}
    if not kept:
        raise InputError(
            "Every face is rerolled, so the roll never ends; leave at least one face that stands."
        )
    return Distribution.of(kept).reduced()


def exploded(die: Distribution, top: int) -> Distribution:
    """On the face `top` it is rolled again and added; the last extra roll allowed stands as it falls."""
    again = die.weight_between(top, top)
    if again == die.total:
        raise InputError("Every face explodes, so the roll never ends; give the die a lower face too.")
    if not again:
        return die
    charge(len(die) * (MAX_EXPLOSIONS + 1) * 6 * product_steps(MAX_EXPLOSIONS * die.total.bit_length()))
    weights: defaultdict[int, int] = defaultdict(int)
    for depth in range(MAX_EXPLOSIONS + 1):
        scale = again**depth * die.total ** (MAX_EXPLOSIONS - depth)
        for face, weight in die.items():
            if face != top or depth == MAX_EXPLOSIONS:
                weights[depth * top + face] += weight * scale
    return Distribution.of(weights)


def success(roll: Distribution, target: Target) -> Distribution:
    """1 if the roll passes, else 0."""
    hits = passing_weight(roll, target)
    charge(10 * product_steps(roll.total.bit_length(), roll.total.bit_length()))
    return Distribution.of({0: roll.total - hits, 1: hits}).reduced()
