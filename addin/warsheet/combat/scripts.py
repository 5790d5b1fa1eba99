"""What happens once the dice are down: the named values that follow from a throw."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from warsheet.combat.throws import JOB, Facts, Hand, Throw, every_throw
from warsheet.core.limits import spend
from warsheet.rules.expressions import Expression
from warsheet.rules.model import Combat, Rule
from warsheet.rules.totals import Account, Meeting
from warsheet.rules.vocabulary import WORKING_NAMES


class Stance(NamedTuple):
    """All about one side that a script depends on. Rounds with equal stances are worked out once."""

    hand: Hand
    lets: int
    values: tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class Script:
    """Only the lets and the values that some expressions need."""

    combat: Combat
    lets: tuple[Rule[Any], ...]
    bits: int
    reads: tuple[str, ...]
    by_margin: bool
    steps: int

    def stances(self, meeting: Meeting) -> tuple[Stance, Stance]:
        _, attacker, defender = meeting
        # Where only the margin matters, so does only the difference of the totals.
        level = defender.values["total"] if self.by_margin and not self.combat.table else 0
        return self._stance(attacker, defender, level), self._stance(defender, attacker, level)

    def _stance(self, me: Account, foe: Account, level: int) -> Stance:
        values = me.values
        die, no_dice = self._first("die", me, foe), self._first("no_dice", me, foe)
        hand = Hand(values["total"] - level, die, no_dice, values.get(self.combat.pool, 0))
        return Stance(hand, me.active & self.bits, tuple([values.get(name, 0) for name in self.reads]))

    def _first(self, section: str, me: Account, foe: Account) -> Rule[Any] | None:
        for rule in self.combat.book.each(me.active & self.combat.sections[section]):
            if not rule.test or rule.test(me.values, foe.values):
                return rule
        return None

    def every_ending(self, attacker: Stance, defender: Stance) -> Iterator[Throw]:
        throws = every_throw(self.combat, attacker.hand, defender.hand, self.by_margin)
        spend(len(throws) * self.steps, *JOB)
        return (self.play(throw, attacker, defender) for throw in throws)

    def play(self, throw: Throw, attacker: Stance, defender: Stance) -> Throw:
        """The throw with each side's values and lets added."""
        first: Facts = dict(zip(self.reads, attacker.values, strict=True), attacker=1, **throw.attacker)
        second: Facts = dict(zip(self.reads, defender.values, strict=True), defender=1, **throw.defender)
        for rule in self.lets:
            for stance, me, foe in ((attacker, first, second), (defender, second, first)):
                if rule.bit & stance.lets and rule.value and (not rule.test or rule.test(me, foe)):
                    me[rule.spec.id] = rule.value(me, foe)
        return Throw(throw.weight, first, second)


@lru_cache(maxsize=128)
def script_for(combat: Combat, expressions: tuple[Expression, ...], by_roll: bool = False) -> Script:
    """`by_roll` keeps each natural roll apart even if no expression reads it."""
    needed = {name for expression in expressions for name in expression.names}
    lets: list[Rule[Any]] = []
    for rule in reversed(combat.rules("let")):
        if rule.id in needed:
            lets.insert(0, rule)
            needed |= rule.names
    told = {*WORKING_NAMES, "attacker", "defender", *(rule.id for rule in lets)} - {"total"}
    steps = 2 * sum(rule.steps for rule in lets) + sum(expression.steps for expression in expressions)
    return Script(
        combat,
        tuple(lets),
        sum(rule.bit for rule in lets),
        tuple(sorted(needed - told)),
        not by_roll and needed.isdisjoint(("roll", "score")),
        # Most evaluations are remembered ones.
        5 + steps // 2,
    )
