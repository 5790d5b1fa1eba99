"""Dice and table odds beside icepool and dyce. Run: python -m benchmarks.odds

The peers build their dice once and then answer each cell with their own operators. In the rows marked
"peer hand-tuned", their code also does what warsheet does inside: it works out each different question once.
"""

import sys
from bisect import bisect_right
from fractions import Fraction
from functools import cache
from math import comb
from pathlib import Path

import dyce
import icepool

import warsheet

if not __package__:
    sys.path.insert(0, str(Path(__file__).parent.parent))
from benchmarks.harness import Job, report

FACTORS = range(-10, 11)

ODDS = [(1, 4), (1, 3), (1, 2), (1, 1), (3, 2), (2, 1), (3, 1), (4, 1), (5, 1), (6, 1), (7, 1)]
RESULTS = ["AE", "AL", "AR", "NE", "EX", "DR", "DL", "DE"]
COLUMNS = [{roll: RESULTS[(roll - 2 + at) * 8 // 21] for roll in range(2, 13)} for at in range(len(ODDS))]
TABLE = [
    ["2d6", *(f"{attack}:{defence}" for attack, defence in ODDS)],
    *([roll, *(column[roll] for column in COLUMNS)] for roll in range(2, 13)),
]
# No two of the 10,000 are the same.
COMBATS = [
    (attack, defence, drm) for attack in range(1, 51) for defence in range(1, 41) for drm in range(-2, 3)
]
STARTS = [attack / defence for attack, defence in ODDS]


def icepool_d6():
    # icepool.d6 would keep its sums from one run to the next.
    return icepool.Die(range(1, 7))


def dyce_chance(histogram, outcome=True):
    return histogram.get(outcome, 0) / histogram.total


def opposed_in_warsheet():
    return warsheet.wg_opposed([[a] for a in FACTORS], [list(FACTORS)])


def opposed_in_icepool():
    d6 = icepool_d6()
    sides = [d6 + factor for factor in FACTORS]
    return [[(a > b).probability(True) for b in sides] for a in sides]


def opposed_in_dyce():
    sides = [dyce.H(6) + factor for factor in FACTORS]
    return [[dyce_chance(a.gt(b)) for b in sides] for a in sides]


def opposed_in_tuned_icepool():
    margin = icepool_d6() - icepool_d6()
    beats = cache(lambda lead: margin.probability(">", lead))
    return [[beats(b - a) for b in FACTORS] for a in FACTORS]


def opposed_in_tuned_dyce():
    margin = dyce.H(6) - dyce.H(6)
    beats = cache(lambda lead: dyce_chance(margin.gt(lead)))
    return [[beats(b - a) for b in FACTORS] for a in FACTORS]


def table_in_one_call():
    attacks, defences, drms = zip(*COMBATS, strict=True)
    return warsheet.wg_crt_odds(TABLE, attacks, defences, "DR", drms)


def table_in_many_calls():
    return [warsheet.wg_crt_odds(TABLE, attack, defence, "DR", drm) for attack, defence, drm in COMBATS]


def table_odds(chance):
    return [
        chance(max(bisect_right(STARTS, attack / defence) - 1, 0), drm) for attack, defence, drm in COMBATS
    ]


def icepool_table():
    roll = 2 @ icepool_d6()
    return lambda at, drm: roll.map(lambda made: COLUMNS[at][min(max(made + drm, 2), 12)]).probability("DR")


def dyce_table():
    roll = 2 @ dyce.H(6)
    return lambda at, drm: dyce_chance(
        roll.apply(lambda made: COLUMNS[at][min(max(made + drm, 2), 12)]), "DR"
    )


def chances_in_warsheet(dice):
    return [row[1] for row in warsheet.wg_dist(dice)[1:]]


def hundred_in_dyce():
    roll = 100 @ dyce.H(6)
    total = roll.total
    return [count / total for count in roll.counts()]


def check_thousand():
    """No peer is timed on 1000d6, so it is checked against the sum by inclusion and exclusion."""
    ways = sum((-1) ** n * comb(1000, n) * comb(3499 - 6 * n, 999) for n in range(2500 // 6 + 1))
    if warsheet.wg_chance("1000d6", 3500) != float(Fraction(ways, 6**1000)):
        raise SystemExit("1000d6 gives a wrong chance of 3500.")


TABLE_PEERS = {"icepool": lambda: table_odds(icepool_table()), "dyce": lambda: table_odds(dyce_table())}
JOBS = [
    Job(
        "21 x 21 opposed d6 rolls",
        opposed_in_warsheet,
        {"icepool": opposed_in_icepool, "dyce": opposed_in_dyce},
        {"icepool": 10, "dyce": 1},
    ),
    Job("10,000 CRT odds on 2d6", table_in_one_call, TABLE_PEERS, {"icepool": 15, "dyce": 1}),
    Job("The same, as 10,000 calls", table_in_many_calls, TABLE_PEERS, {"dyce": 1}),
    Job(
        "100d6",
        lambda: chances_in_warsheet("100d6"),
        {"icepool": lambda: (100 @ icepool_d6()).probabilities(), "dyce": hundred_in_dyce},
        {"icepool": 30, "dyce": 1},
    ),
    Job("1000d6", lambda: chances_in_warsheet("1000d6"), {}),
    Job(
        "Opposed rolls, peer hand-tuned",
        opposed_in_warsheet,
        {"icepool": opposed_in_tuned_icepool, "dyce": opposed_in_tuned_dyce},
    ),
    Job(
        "CRT odds, peer hand-tuned",
        table_in_one_call,
        {
            "icepool": lambda: table_odds(cache(icepool_table())),
            "dyce": lambda: table_odds(cache(dyce_table())),
        },
    ),
]

if __name__ == "__main__":
    check_thousand()
    sys.exit(report(JOBS))
