"""The four ways to roll a round. Each lists what the dice can tell the two sides, with whole weights."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from math import comb, factorial, prod
from typing import Any, NamedTuple, TypeAlias

from warsheet.core.cells import show
from warsheet.core.errors import InputError
from warsheet.core.limits import MAX_DICE, spend
from warsheet.core.numbers import Number, plain
from warsheet.dice.distribution import Distribution, certain
from warsheet.rules.model import Combat, Rule
from warsheet.tables.results import result_key

Facts: TypeAlias = dict[str, Any]

JOB = ("This round", "use smaller dice or fewer of them")


class Hand(NamedTuple):
    """All about one side that the dice depend on."""

    total: Number
    die: Rule[Any] | None
    no_dice: Rule[Any] | None
    pool: Number


class Throw(NamedTuple):
    weight: int
    attacker: Facts
    defender: Facts


def dice_of(combat: Combat) -> Distribution:
    if combat.dice is None:
        raise InputError(f"{combat.full_name} is a total only, with no roll; use WG_TOTAL or WG_EXPLAIN.")
    return combat.dice


def every_throw(combat: Combat, attacker: Hand, defender: Hand, by_margin: bool) -> list[Throw]:
    """With `by_margin`, one throw stands for all those of the same margin."""
    dice = dice_of(combat)
    if attacker.no_dice or defender.no_dice:
        return [throw_of(combat, attacker, defender, (), ())]
    if combat.spec.kind == "paired":
        return _paired_throws(combat, attacker, defender)
    other = dice if combat.spec.kind == "opposed" else certain(0)
    spend(3 * len(dice) * len(other), *JOB)
    throws: dict[object, Throw] = {}
    for roll, weight in dice.items():
        for answer, times in other.items():
            throw = throw_of(combat, attacker, defender, (roll,), (answer,))
            key = throw.attacker.get("margin", roll) if by_margin else (roll, answer)
            earlier = throws[key].weight if key in throws else 0
            throws[key] = Throw(earlier + weight * times, throw.attacker, throw.defender)
    return list(throws.values())


def throw_of(
    combat: Combat, attacker: Hand, defender: Hand, rolls: Sequence[int], answers: Sequence[int]
) -> Throw:
    """What these natural rolls tell each side. If both sides need no dice, the attacker's rule stands."""
    if rule := attacker.no_dice or defender.no_dice:
        margin = (rule.spec.margin or 0) * (1 if attacker.no_dice else -1)
        told = {"result": rule.spec.result}
        first, second = (
            {"score": attacker.total, "margin": margin},
            {"score": defender.total, "margin": -margin},
        )
        return Throw(1, told | first, told | second)
    if combat.table:
        table = combat.table
        cell = table.result(table.column(attacker.total, defender.total), rolls[0])
        told = {"roll": rolls[0], "result": show(table.results[result_key(cell)])}
        return Throw(1, told, told)
    if combat.spec.kind == "paired":
        lost = _pairs_lost(combat, _ranked(combat, attacker, rolls), _ranked(combat, defender, answers))
        return Throw(1, {"lost": lost}, {"lost": min(len(rolls), len(answers)) - lost})
    score = _score(combat, attacker, rolls[0])
    opposed = combat.spec.kind == "opposed"
    answer, against = (answers[0], _score(combat, defender, answers[0])) if opposed else (0, defender.total)
    return Throw(
        1,
        {"roll": rolls[0], "score": score, "margin": score - against},
        {"roll": answer, "score": against, "margin": against - score},
    )


def _score(combat: Combat, hand: Hand, roll: int) -> Number:
    face: int = hand.die.spec.faces[dice_of(combat).values.index(roll)] if hand.die else roll
    return face + hand.total


def pool_size(hand: Hand, role: str) -> int:
    if not isinstance(hand.pool, int) or not 1 <= hand.pool <= MAX_DICE:
        raise InputError(
            f"{role} would roll {plain(hand.pool)} dice; make it a whole number from 1 to {MAX_DICE:,}."
        )
    return hand.pool


def _ranked(combat: Combat, hand: Hand, rolls: Sequence[int]) -> tuple[Number, ...]:
    return tuple(sorted([_score(combat, hand, roll) for roll in rolls], reverse=True))


def _pairs_lost(combat: Combat, scores: Sequence[Number], answers: Sequence[Number]) -> int:
    """The attacker's, highest meeting highest."""
    if combat.spec.ties == "defender":
        return sum([score <= answer for score, answer in zip(scores, answers, strict=False)])
    return sum([score < answer for score, answer in zip(scores, answers, strict=False)])


def _paired_throws(combat: Combat, attacker: Hand, defender: Hand) -> list[Throw]:
    sizes = pool_size(attacker, "attacker"), pool_size(defender, "defender")
    pairs = min(sizes)
    faces = len(dice_of(combat))
    handfuls = sum(comb(faces + size - 1, size) * (4 + size) for size in sizes)
    spend(min(handfuls + comb(faces + pairs - 1, pairs) ** 2 * (1 + pairs // 8), 10**12), *JOB)
    answers = _best(combat, defender, sizes[1], pairs)
    weights: Counter[int] = Counter()
    for scores, weight in _best(combat, attacker, sizes[0], pairs).items():
        for answer, times in answers.items():
            weights[_pairs_lost(combat, scores, answer)] += weight * times
    return [Throw(weight, {"lost": lost}, {"lost": pairs - lost}) for lost, weight in sorted(weights.items())]


def _best(combat: Combat, hand: Hand, size: int, kept: int) -> Counter[tuple[Number, ...]]:
    """The weight of each set of highest scores."""
    weights: Counter[tuple[Number, ...]] = Counter()
    for rolls, weight in _handfuls(dice_of(combat), size):
        weights[_ranked(combat, hand, rolls)[:kept]] += weight
    return weights


def _handfuls(dice: Distribution, size: int) -> Iterator[tuple[tuple[int, ...], int]]:
    weights = dict(dice.items())
    for rolls in combinations_with_replacement(dice.values, size):
        orders = factorial(size) // prod(factorial(rolls.count(roll)) for roll in set(rolls))
        yield rolls, orders * prod(map(weights.__getitem__, rolls))
