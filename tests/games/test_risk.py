from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from warsheet import InputError, wg_fight, wg_outcomes, wg_result


@cache
def round_of(attack, defence):
    throws = Counter()
    for dice in product(range(6), repeat=attack + defence):
        pairs = list(zip(sorted(dice[:attack])[::-1], sorted(dice[attack:])[::-1], strict=False))
        lost = sum(mine <= theirs for mine, theirs in pairs)
        throws[lost, len(pairs) - lost] += Fraction(1, 6 ** (attack + defence))
    return throws


def by_brute_force(attacker, defender, rounds):
    states, fought = Counter({(attacker, defender): Fraction(1)}), 0
    for _ in range(rounds):
        after = Counter()
        for (a, d), chance in states.items():
            fought += chance * bool(a and d)
            for (lost, killed), odds in (round_of(min(a, 3), min(d, 2)) if a and d else {(0, 0): 1}).items():
                after[a - lost, d - killed] += chance * odds
        states = after
    return {
        "win": sum(chance for (_, d), chance in states.items() if not d),
        "lose": sum(chance for (a, _), chance in states.items() if not a),
        "undecided": sum(chance for state, chance in states.items() if all(state)),
        "rounds": fought,
        "attacker left": sum(a * chance for (a, _), chance in states.items()),
        "defender left": sum(d * chance for (_, d), chance in states.items()),
    }


@pytest.mark.parametrize("armies", [(1, 1), (1, 4), (2, 2), (3, 1), (5, 3), (7, 9)], ids=str)
@pytest.mark.parametrize("rounds", [None, 1, 3, 7, 40])
def test_every_figure_of_a_fight(armies, rounds):
    sides = [f"armies={count}" for count in armies]
    for outcome, expected in by_brute_force(*armies, rounds or 20).items():
        assert wg_fight("risk", *sides, "", outcome, rounds) == float(expected), outcome


@pytest.mark.parametrize(("attack", "defence"), list(product((1, 2, 3), (1, 2))))
def test_one_round(attack, defence):
    names = {(2, 0): "attacker loses 2", (1, 0): "attacker loses 1", (1, 1): "each loses 1"}
    names |= {(0, 1): "defender loses 1", (0, 2): "defender loses 2"}
    found = dict(wg_outcomes("risk", f"armies={attack}", f"armies={defence}")[1:])
    assert found == {name: float(round_of(attack, defence)[losses]) for losses, name in names.items()}


def test_dice_really_rolled_are_paired_highest_first():
    assert wg_result("risk", "armies=5", "armies=5", "", "2 6 4", "4, 5") == "each loses 1"
    assert wg_result("risk", "armies=5", "armies=1", "", 631, 6) == "attacker loses 1"
    with pytest.raises(InputError, match="each of the 3 dice"):
        wg_result("risk", "armies=5", "armies=5", "", 6, "4 5")
