"""Fights to the finish beside icepool and dyce. Run: python -m benchmarks.fights

warsheet starts cold: it loads the rulebook, reads the descriptions and draws up every ledger. The peers are
spared all that. They are handed each side's totals, and work each different round out only once.
In the row marked "peer hand-tuned", the peer also solves each different chain only once, as warsheet does.
"""

import sys
import warnings
from fractions import Fraction
from functools import cache

import dyce
import icepool

import warsheet
from benchmarks.harness import Job, report

ARMIES = 100
# The state before the first round.
CONTACT = (-1, -1)
UNITS = [
    row[0] for row in warsheet.wg_table("adlg.units")[1:] if row[0] not in ("Crossbowmen", "Handgunners")
]


def pairs_lost(attack, defence):
    pairs = list(zip(sorted(attack, reverse=True), sorted(defence, reverse=True), strict=False))
    lost = sum(mine <= theirs for mine, theirs in pairs)
    return lost, len(pairs) - lost


def risk_in_icepool():
    d6 = icepool.Die(range(1, 7))

    @cache
    def losses(attack, defence):
        # Its own sort_pair is wrong when the right-hand pool is the larger.
        return icepool.map(pairs_lost, d6.pool(attack).expand(), d6.pool(defence).expand(), star=False)

    def step(attack, defence):
        if not attack or not defence:
            return attack, defence
        return losses(min(attack, 3), min(defence, 2)).map(lambda a, d: (attack - a, defence - d), star=True)

    # No fight is longer than this; repeat="inf" gives the same answer, but takes minutes.
    end = icepool.Die([(ARMIES, ARMIES)]).map(step, star=True, repeat=2 * ARMIES)
    return end.marginals[1].probability(0)


def risk_in_dyce():
    """dyce has no chain solver: it gives each round, and a table of exact fractions does the rest."""

    def lost(attack, defence):
        return pairs_lost(attack.roll, defence.roll)[0]

    @cache
    def losses(attack, defence):
        rolled = dyce.expand(lost, attack @ dyce.P(6), defence @ dyce.P(6))
        return [(a, min(attack, defence) - a, Fraction(ways, rolled.total)) for a, ways in rolled.items()]

    @cache
    def wins(attack, defence):
        if not attack or not defence:
            return int(attack > 0)
        return sum(p * wins(attack - a, defence - d) for a, d, p in losses(min(attack, 3), min(defence, 2)))

    return wins(ARMIES, ARMIES)


def adlg_pairing(attacker, defender):
    """Cohesion, armour, and the attacker's lead in the first round and in a later one between fresh units."""
    sides = (attacker, defender)
    cohesion = tuple(warsheet.wg_unit("adlg", side, "cohesion") for side in sides)
    armour = [
        sum(warsheet.wg_unit("adlg", side, word) for word in ("armour", "heavy armour")) for side in sides
    ]
    cleaves = [warsheet.wg_unit("adlg", side, "2HW") for side in sides]
    saves = (armour[0] > armour[1] and not cleaves[1], armour[1] > armour[0] and not cleaves[0])
    leads = [
        warsheet.wg_total("adlg", *sides, situation)
        - warsheet.wg_total("adlg", *sides, situation, "defender")
        for situation in ("first round", "")
    ]
    classes = [warsheet.wg_unit("adlg", side, "class") for side in sides]
    for caught, lead in ((0, -99), (1, 99)):
        if classes[caught] == "LI" and classes[1 - caught] in ("LMI", "MI", "HI", "Cv", "Ct", "HCh", "Kn"):
            leads = [lead, lead]
    return cohesion, saves, *leads


def adlg_in_icepool(pairings, remember):
    difference = icepool.Die(range(1, 7)) - icepool.Die(range(1, 7))

    def loss(beaten_by):
        return 99 if beaten_by >= 7 else max(0, (beaten_by + 1) // 2)

    @cache
    def losses(lead, saves):
        return (difference + lead).map(lambda margin: (loss(-margin - saves[0]), loss(margin - saves[1])))

    def chance(full, saves, first_lead, later_lead):
        def after(left, lead):
            return losses(lead, saves).map(lambda a, d: (max(left[0] - a, 0), max(left[1] - d, 0)), star=True)

        def step(*left):
            if left == CONTACT:
                return after(full, first_lead)
            return after(left, later_lead - (left[0] < full[0]) + (left[1] < full[1])) if all(left) else left

        return icepool.Die([CONTACT]).map(step, star=True, repeat="inf").marginals[1].probability(0)

    solve = cache(chance) if remember else chance
    return [[solve(*pairing) for pairing in row] for row in pairings]


def jobs():
    pairings = [[adlg_pairing(attacker, defender) for defender in UNITS] for attacker in UNITS]
    return [
        Job(
            f"Risk {ARMIES} v {ARMIES} to the finish",
            lambda: warsheet.wg_fight("risk", f"armies={ARMIES}", f"armies={ARMIES}"),
            {"icepool": risk_in_icepool, "dyce": risk_in_dyce},
            {"icepool": 5, "dyce": 1},
        ),
        Job(
            f"ADLG, {len(UNITS)} x {len(UNITS)} fights",
            lambda: warsheet.wg_matchups("adlg", UNITS, UNITS),
            {"icepool": lambda: adlg_in_icepool(pairings, remember=False)},
            {"icepool": 5},
        ),
        Job(
            "The same, peer hand-tuned",
            lambda: warsheet.wg_matchups("adlg", UNITS, UNITS),
            {"icepool": lambda: adlg_in_icepool(pairings, remember=True)},
        ),
    ]


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "`expand` is experimental")
    sys.exit(report(jobs()))
