"""Fights to the finish: the same rules, round after round, as each side's strength falls."""

from collections import Counter
from functools import lru_cache
from math import gcd
from typing import NamedTuple

from warsheet.combat.chain import JOB, Chain, Exchange, Finish, solve
from warsheet.combat.scripts import Script, Stance, script_for
from warsheet.core.caches import ChargedCache
from warsheet.core.errors import InputError
from warsheet.core.limits import afford, spend
from warsheet.core.numbers import plain
from warsheet.core.words import quote
from warsheet.rules.descriptions import Description
from warsheet.rules.model import Combat
from warsheet.rules.names import Glossary
from warsheet.rules.sides import Side, side_of, side_steps
from warsheet.rules.totals import Account, Meeting, engage, meet

OUTCOMES = ("win", "lose", "draw", "undecided", "rounds", "attacker left", "defender left")
OUTCOME_NAMES = Glossary(OUTCOMES)


class _Decline(NamedTuple):
    """A side at each strength: `sides[at[strength]]`. Strengths that the rules treat alike share one."""

    sides: tuple[Side, ...]
    at: tuple[int, ...]


def fight(
    combat: Combat, attacker: Description, defender: Description, situation: Description, rounds: int | None
) -> Finish:
    if combat.loses is None:
        raise InputError(f"{combat.full_name} is settled in one round; use WG_ODDS, or WG_TOTAL.")
    if rounds is not None and rounds < 1:
        raise InputError(f"rounds is {rounds}; give 1 or more, or leave it out to fight to the finish.")
    script = script_for(combat, (combat.loses,))
    opening = meet(combat, attacker, defender, _opening(combat, situation))
    strengths = [_strength(combat, account) for account in opening[1:]]
    afford(strengths[0] * strengths[1] / 4, *JOB)
    later = _lasting(combat, situation)
    first = _declines.get((script, _lasting(combat, attacker), later, "attacker", strengths[0]))
    second = _declines.get((script, _lasting(combat, defender), later, "defender", strengths[1]))
    spend(20 * len(first.sides) * len(second.sides) + sum(strengths), *JOB)
    exchanges = tuple(
        tuple([_exchange(script, engage(combat, me, foe, opening=False)) for foe in second.sides])
        for me in first.sides
    )
    return _finishes.get(Chain(_exchange(script, opening), exchanges, first.at, second.at, rounds))


def figure_of(finish: Finish, typed: str) -> float:
    outcome = OUTCOME_NAMES.need(typed, "an outcome of a fight")
    if outcome == "rounds" and finish.endless:
        raise InputError("This fight may never end, so it has no mean length; give a number of rounds.")
    weight: int = getattr(finish, outcome.replace(" ", "_"))
    return weight / finish.scale


def _opening(combat: Combat, situation: Description) -> Description:
    """A fight has its usual start unless the player typed another word of that set."""
    words = combat.book.vocabulary.words
    if not combat.starts or any(
        words[name].set == (words[combat.starts].set or None) for name, _ in situation.typed
    ):
        return situation
    return situation.having(combat.starts, True)


def _lasting(combat: Combat, description: Description) -> Description:
    words = combat.book.vocabulary.words
    return Description(description.unit, tuple([w for w in description.typed if not words[w[0]].one_round]))


def _strength(combat: Combat, account: Account) -> int:
    strength = account.side.values.get(combat.track, 0) if combat.track else 1
    if not isinstance(strength, int) or strength < 1:
        raise InputError(
            f"{account.side.role} has no {combat.track} to fight with; give a whole number from 1."
        )
    return strength


@lru_cache(maxsize=64)
def _watched(script: Script) -> tuple[str, ...]:
    rules = script.combat.rules("cancel", "line", "group", "die", "no_dice")
    return tuple({script.combat.pool, *script.reads, *(name for rule in rules for name in rule.names)})


def _decline(asked: tuple[Script, Description, Description, str, int]) -> _Decline:
    script, description, situation, role, strength = asked
    combat = script.combat
    spend(strength * side_steps(combat, description), *JOB)
    seen: dict[object, tuple[int, Side]] = {}
    at = [0]
    for left in range(1, strength + 1):
        side = side_of(
            combat, description.having(combat.track, left) if combat.track else description, situation, role
        )
        look = (side.tags, *map(side.values.get, _watched(script)))
        at.append(seen.setdefault(look, (len(seen), side))[0])
    return _Decline(tuple(side for _, side in seen.values()), tuple(at))


def _exchange(script: Script, meeting: Meeting) -> Exchange:
    return _exchanges.get((script, *script.stances(meeting)))


def _work_out_exchange(asked: tuple[Script, Stance, Stance]) -> Exchange:
    script, attacker, defender = asked
    loses = script.combat.loses
    assert loses is not None
    weights: Counter[tuple[int, int]] = Counter()
    for weight, me, foe in script.every_ending(attacker, defender):
        lost, killed = loses(me, foe), loses(foe, me)
        if not (isinstance(lost, int) and isinstance(killed, int)) or min(lost, killed) < 0:
            shown = f"{plain(lost)} and {plain(killed)}"
            raise InputError(
                f"The fight's rule {quote(loses.text)} gives {shown}; make it whole, and 0 or more."
            )
        weights[lost, killed] += weight
    common = gcd(*weights.values())
    losses = sorted((*loss, weight // common) for loss, weight in weights.items() if any(loss))
    return Exchange(tuple(losses), weights.total() // common)


_declines = ChargedCache(_decline, 1024)
_exchanges = ChargedCache(_work_out_exchange, 4096)
_finishes = ChargedCache(solve, 2048)
