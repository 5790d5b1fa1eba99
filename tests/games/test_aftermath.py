from random import Random

from warsheet import wg_odds, wg_total

# At most one of each group, with what the chart adds for it.
ATTACKER = [
    {
        "prone": -10,
        "kneeling": -5,
        "sitting": -5,
        "kneeling, unarmed combat": 0,
        "prone, unarmed combat": -10,
    },
    {"to side hex": -5, "to long hex": -5, "to long hex, long weapon": -1, "to rear hex, long weapon": -10},
    {"above": 1, "below": -1},
    {"wounded=49": 0, "wounded=50": -2, "wounded 74%": -2, "wounded=75": -4, "wounded=100": -4},
    {"restrictions=2": -2, "distractions=3": -3, "thrust, format=T": 0},
]
DEFENDER = [
    {"prone": 2, "kneeling": 2, "sitting": 2},
    {"ODA=4": -4, "WDA=3": -3, "WDA=3, CDA=2": -5, "WDA=1, CDA=2, movement=3": -7, "CDA=2, movement=0": 0},
]
SITUATION = [
    {"from side": 5, "from behind": 10},
    {"dim light": -3, "poor light": -5, "darkness": -9, "blind": -11},
]
BASES = {
    "BCS=15": 15,
    "BCS=15, secondary": 7,
    "BCS=15, averaged with=8": 11,
    "BCS=15, averaged with=19": 15,
    "BCS=15, averaged with=0": 15,
}


def test_the_adjusted_bcs_and_the_chance_to_hit():
    random = Random(1)
    for _ in range(400):
        parts = [
            dict(random.choice(list(group.items())) for group in groups if random.random() < 0.6)
            for groups in (ATTACKER, DEFENDER, SITUATION)
        ]
        parts[0].update([random.choice(list(BASES.items()))])
        contest = ("aftermath", *(", ".join(part) for part in parts))
        total = sum(sum(part.values()) for part in parts)
        assert wg_total(*contest) == total, contest
        assert wg_odds(*contest, "hit") == min(19, max(1, total)) / 20
