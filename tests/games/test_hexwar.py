import re
from itertools import product

import pytest

from warsheet import wg_crt, wg_expect, wg_odds, wg_result, wg_table, wg_total

STACKS = [
    [("armour", 6), ("infantry", 5), ("infantry", 5)],
    [("armour", 2), ("other", 1)],
    [("infantry", 3)],
    [("armour", 9), ("armour", 9)],
]
EXTRAS = [
    [word for word in words if word]
    for words in product(*((word, "") for word in ("minor city", "fortress", "river")))
]


def strength(stack, terrain, defends):
    city = "fortress" in terrain or "hexcity" in terrain
    armour, others = (-2, 2) if city else (-1, 1) if "forest" in terrain else (0, 0)
    defence = ("rough" in terrain and not city) + ("minor city" in terrain)
    either = defence if defends else -("river" in terrain)
    return sum(max(1, n + either + (armour if kind == "armour" else others * defends)) for kind, n in stack)


@pytest.mark.parametrize("ground", ["clear", "forest", "rough", "hexcity"])
def test_terrain_changes_each_unit_and_results_are_decoded(ground):
    table = wg_table("hexwar.land")
    for extras, attackers, defenders in product(EXTRAS, STACKS, STACKS):
        terrain = [ground, *extras]
        sides = [", ".join(f"{kind}={n}" for kind, n in stack) for stack in (attackers, defenders)]
        contest = ("hexwar.land", *sides, ", ".join(terrain))
        attack, defence = strength(attackers, terrain, False), strength(defenders, terrain, True)
        assert (wg_total(*contest), wg_total(*contest, "defender")) == (attack, defence), contest
        cells = [row[7 + max(-6, min(8, attack - defence))] for row in table[1:]]
        losses = [list(map(int, re.findall(r"\d", cell))) for cell in cells]
        stands = "fortress" in terrain or "hexcity" in terrain
        assert wg_result(*contest, 4) == cells[3]
        assert wg_expect(*contest, "attacker loss") == sum(lost for lost, _ in losses) / 6
        assert wg_expect(*contest, "defender loss") == sum(lost for _, lost in losses) / 6
        assert wg_odds(*contest, "attacker retreats") == sum(cell[0] == "R" for cell in cells) / 6
        assert wg_odds(*contest, "defender retreats") == sum(c[-1] == "R" and not stands for c in cells) / 6


def test_the_legend_decodes_every_cell_of_the_land_table():
    legend = {row[0]: row[1:] for row in wg_table("hexwar.legend")[1:]}
    for cell in {cell for row in wg_table("hexwar.land")[1:] for cell in row[1:]}:
        back, lost, killed, routed = re.fullmatch(r"(R?)(\d)-(\d)(R?)", cell).groups()
        assert legend[cell] == [int(lost), int(killed), len(back), len(routed)]


@pytest.mark.parametrize("difference", range(-9, 10))
def test_air_combat_is_the_difference_against_two_dice(difference):
    column = [row[8 + max(-7, min(7, difference))] for row in wg_table("hexwar.air")[1:]]
    throws = [column[first + second] for first, second in product(range(6), repeat=2)]
    for result in "ADE-":
        chance = wg_odds("hexwar.air", f"strength={10 + difference}", "strength=10", "", result)
        assert chance == throws.count(result) / 36
    assert wg_crt("hexwar.air", 10 + difference, 10, 5) == column[3]


@pytest.mark.parametrize(
    ("fire", "sixths"), [(0, 0), (1, 1), (2, 1 + 2), (3, 1 + 2 + 3), (4, 1 + 1 + 3 + 4), (5, 11), (9, 11)]
)
def test_anti_air_reduction(fire, sixths):
    assert wg_expect("hexwar.aa", f"strength={fire}", "", "", "reduction") == sixths / 6
