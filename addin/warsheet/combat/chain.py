"""A fight as a chain of falling strengths, solved exactly in whole numbers over one common scale."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import lcm
from typing import NamedTuple, TypeAlias

from warsheet.core.limits import afford, spend

JOB = ("This fight", "use smaller forces or fewer rounds")

State: TypeAlias = tuple[int, int]


class Exchange(NamedTuple):
    """One round: each side's loss, with its weight out of `total`. The rest is a stand-off."""

    losses: tuple[tuple[int, int, int], ...]
    total: int

    @property
    def moving(self) -> int:
        return sum(weight for _, _, weight in self.losses)


class Chain(NamedTuple):
    """`later[attacker[a]][defender[d]]` is the exchange at strengths a and d; index 0 is not used."""

    opening: Exchange
    later: tuple[tuple[Exchange, ...], ...]
    attacker: tuple[int, ...]
    defender: tuple[int, ...]
    most_rounds: int | None


@dataclass(slots=True)
class Finish:
    """Chances and means, each times `scale`. `endless` is the part that would fight on for ever."""

    scale: int
    win: int = 0
    lose: int = 0
    draw: int = 0
    undecided: int = 0
    endless: int = 0
    rounds: int = 0
    attacker_left: int = 0
    defender_left: int = 0

    def end(self, attacker: int, defender: int, weight: int) -> None:
        if attacker and defender:
            self.undecided += weight
        elif attacker:
            self.win += weight
        elif defender:
            self.lose += weight
        else:
            self.draw += weight
        self.attacker_left += attacker * weight
        self.defender_left += defender * weight


def solve(chain: Chain) -> Finish:
    exchanges = {exchange for row in chain.later for exchange in row}
    longest = len(chain.attacker) + len(chain.defender) - 3
    always_moves = all(exchange.moving == exchange.total for exchange in exchanges)
    if chain.most_rounds is None or (always_moves and chain.most_rounds > longest):
        return _to_the_finish(chain, exchanges, longest)
    return _round_by_round(chain, exchanges, chain.most_rounds)


def _step_cost(exchanges: Iterable[Exchange], bits: int) -> float:
    return (1 + max(len(exchange.losses) for exchange in exchanges)) * (0.25 + bits / 14_000)


def _to_the_finish(chain: Chain, exchanges: set[Exchange], longest: int) -> Finish:
    """Visits each state once, strongest first. Stand-offs are divided out, so every division is exact."""
    unit = lcm(*(exchange.moving or 1 for exchange in exchanges))
    top, right = len(chain.attacker) - 1, len(chain.defender) - 1
    spend(top * right * _step_cost(exchanges, unit.bit_length() * longest), *JOB)
    share = unit**longest
    finish = Finish(share * chain.opening.total, rounds=share * chain.opening.total)
    weights = [[0] * (right + 1) for _ in range(top + 1)]
    weights[top][right] = share * (chain.opening.total - chain.opening.moving)
    for lost, killed, weight in chain.opening.losses:
        weights[max(top - lost, 0)][max(right - killed, 0)] += share * weight
    rows = [[(*exchange, exchange.moving) for exchange in row] for row in chain.later]
    for attacker in range(top, 0, -1):
        row, exchange_at = weights[attacker], rows[chain.attacker[attacker]]
        for defender in range(right, 0, -1):
            if not (here := row[defender]):
                continue
            losses, total, moving = exchange_at[chain.defender[defender]]
            if not moving:
                finish.endless += here
                finish.end(attacker, defender, here)
                continue
            share = here // moving
            finish.rounds += here if moving == total else share * total
            for lost, killed, weight in losses:
                below = weights[attacker - lost if attacker > lost else 0]
                below[defender - killed if defender > killed else 0] += share * weight
        finish.end(attacker, 0, row[0])
        row.clear()
    for defender, weight in enumerate(weights[0]):
        finish.end(0, defender, weight)
    return finish


def _round_by_round(chain: Chain, exchanges: set[Exchange], most_rounds: int) -> Finish:
    exchanges = exchanges | {chain.opening}
    unit = lcm(*(exchange.total for exchange in exchanges))
    cost = 2 * _step_cost(exchanges, unit.bit_length() * most_rounds)
    afford(most_rounds * cost, *JOB)
    finish = Finish(unit**most_rounds)
    fighting = {(len(chain.attacker) - 1, len(chain.defender) - 1): finish.scale}
    for fought in range(most_rounds):
        # How many states a round reaches is known only when it comes, so each is charged as it starts.
        spend(len(fighting) * cost, *JOB)
        after: Counter[State] = Counter()
        for (attacker, defender), here in fighting.items():
            exchange = (
                chain.later[chain.attacker[attacker]][chain.defender[defender]] if fought else chain.opening
            )
            share = here // exchange.total
            finish.rounds += here
            for lost, killed, weight in (*exchange.losses, (0, 0, exchange.total - exchange.moving)):
                after[max(attacker - lost, 0), max(defender - killed, 0)] += share * weight
        fighting = {}
        for state, weight in after.items():
            if not all(state):
                finish.end(*state, weight)
            elif weight:
                fighting[state] = weight
    for state, weight in fighting.items():
        finish.end(*state, weight)
    return finish
