"""The ADLG rulebook against a second, plain reading of the chart, which shares nothing with the engine."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random
from typing import NamedTuple

import pytest

from warsheet import wg_expect, wg_explain, wg_fight, wg_matchups, wg_odds, wg_outcomes, wg_total, wg_unit

# Class, points, cohesion and the abilities on the chart. Mounted troops start at light cavalry.
CHART = {
    "Light infantry": ("LI", 4, 2, ""),
    "Javelinmen": ("LMI", 7, 3, "javelin"),
    "Bowmen": ("LMI", 7, 3, ""),
    "Medium swordsmen": ("MI", 7, 3, ""),
    "Medium spearmen": ("MI", 7, 3, ""),
    "Heavy swordsmen": ("HI", 8, 4, ""),
    "Foot knights": ("HI", 12, 4, "heavy armour,2HW"),
    "Heavy spearmen": ("HI", 8, 4, ""),
    "Pikemen": ("HI", 11, 4, ""),
    "Levy": ("HI", 3, 3, ""),
    "War wagons": ("WWg", 10, 4, ""),
    "War wagons with blades": ("WWg", 10, 4, ""),
    "Artillery": ("Art", 6, 2, ""),
    "Light cavalry": ("LH", 6, 2, ""),
    "Light camelry": ("LH", 7, 2, ""),
    "Light chariot": ("Cv", 7, 3, ""),
    "Medium cavalry": ("Cv", 7, 3, ""),
    "Medium camelry": ("Cv", 8, 3, ""),
    "Heavy cavalry": ("Cv", 9, 3, "armour"),
    "Heavy chariot": ("HCh", 10, 3, "armour"),
    "Cataphract": ("Ct", 11, 3, "heavy armour,impact"),
    "Cataphract camelry": ("Ct", 12, 3, "heavy armour,impact"),
    "Medium knight": ("Kn", 10, 3, "armour"),
    "Heavy knight": ("Kn", 12, 3, "heavy armour"),
    "Elephant": ("El", 13, 3, "impact"),
    "Scythed chariot": ("SCh", 3, 1, ""),
}
TYPES = list(CHART)
MOUNTED = {"LH", "Cv", "HCh", "Ct", "Kn", "El", "SCh"}
SPEARS = ("Medium spearmen", "Heavy spearmen", "Pikemen")
SWORDS = ("Medium swordsmen", "Heavy swordsmen", "Foot knights")


class Unit(NamedTuple):
    name: str
    words: tuple = ()
    supported: int = 0
    penalty: int = 0
    lost: int = 0
    struck: bool = False

    @property
    def kind(self):
        return CHART[self.name][0]

    @property
    def left(self):
        return CHART[self.name][2] - self.lost

    def has(self, word):
        charge = "impetuous" in self.words and word in ("impact", "furious charge")
        return charge or word in self.words or word in CHART[self.name][3].split(",")

    def __str__(self):
        numbers = f"supported={self.supported}, terrain penalty={self.penalty}, cohesion={self.left}"
        return ", ".join([self.name, *self.words, numbers])


class Scene(NamedTuple):
    first: bool = False
    rough: bool = False
    flank: bool = False

    def __str__(self):
        return ", ".join(word for word, on in zip(("first round", "rough", "flank"), self, strict=True) if on)


def base(me, foe):
    kind = foe.kind
    match me.name, me.kind:
        case "Javelinmen", _:
            return int(kind in ("LI", "Art", "LH", "El", "SCh"))
        case "Pikemen", _:
            return 3 if kind == "Art" else 2
        case "Levy", _:
            return int(kind in ("LI", "LMI", "Art", "LH"))
        case _, "LMI":
            return int(kind in ("LI", "Art", "LH"))
        case _, "MI":
            return {"Art": 2, "HCh": 0, "Ct": 0, "Kn": 0}.get(kind, 1)
        case _, "HI":
            return 2 if kind in ("Art", "LH") else 1
        case name, "WWg":
            return 2 if kind in MOUNTED and (kind != "El" or "blades" in name) else int(kind in ("LI", "Art"))
        case _, "Cv":
            return int(kind not in ("HI", "WWg") or foe.name == "Levy")
        case _, "HCh" | "Ct" | "Kn":
            return (
                2 if kind in ("LMI", "Art", "LH") or (me.kind, kind) == ("Kn", "Cv") else int(kind != "WWg")
            )
        case _, "El":
            return 2 if kind in MOUNTED or kind == "Art" else 1
    return int((me.kind, kind) == ("SCh", "Art"))


def chart_factor(me, foe, scene):
    if me.struck or (scene.first and foe.kind == "SCh" and me.kind in ("MI", "HI", "Cv", "HCh", "Ct", "Kn")):
        return 0
    notes = [
        me.kind == "HI" and me.name not in ("Pikemen", "Levy") and foe.kind == "LMI" and not scene.rough,
        me.kind == "WWg" and me.has("battle ready") and not me.has("mediocre"),
        me.kind == "LH" and foe.kind == "LI" and not scene.rough,
        me.kind == "Cv" and foe.kind == "HI" and foe.struck,
    ]
    first_round = [
        me.name == "Bowmen" and foe.kind in MOUNTED,
        me.name in SPEARS and foe.kind in MOUNTED - {"El"},
        me.kind == "Cv"
        and (foe.kind == "LMI" or foe.name == "Medium swordsmen")
        and not (me.has("impact") or me.penalty),
    ]
    return base(me, foe) + sum(notes) + scene.first * sum(first_round)


def charges(me, foe, scene, word):
    wagons = foe.name == "War wagons with blades" or (foe.name == "War wagons" and me.kind != "El")
    if not scene.first or not me.has(word) or me.struck or wagons:
        return False
    stopped = [
        foe.name in SWORDS and me.has("impetuous") and me.kind not in MOUNTED and me.name != "Levy",
        foe.name in SPEARS and me.kind in MOUNTED - {"El"},
        me.kind in ("HCh", "Ct") and foe.kind == "Kn" and foe.has("impact"),
    ]
    light = me.kind == "El" and (foe.kind in ("LI", "LH") or foe.name == "Javelinmen")
    return word != "impact" or not (light or (any(stopped) and not foe.struck))


def total(me, foe, scene):
    camel, horse = "camelry" in me.name, me.kind in MOUNTED - {"El"} and "camelry" not in me.name
    panic = (foe.kind == "El" and (camel or horse)) or (horse and "camelry" in foe.name)
    support = 0 if scene.first and foe.kind == "SCh" else min(me.supported, 2)
    plus = [charges(me, foe, scene, "impact"), charges(me, foe, scene, "javelin"), support, foe.struck]
    plus += [me.has("commander"), me.has("uphill")]
    minus = [panic, me.penalty, bool(me.lost or me.has("disordered"))]
    return chart_factor(me, foe, scene) + sum(plus) - sum(minus)


def armour(unit):
    return 0 if unit.struck else 2 if unit.has("heavy armour") else int(unit.has("armour"))


def loss(me, foe, scene, beaten_by):
    furious = charges(foe, me, scene, "furious charge")
    if armour(me) > armour(foe) and not furious and not (foe.has("2HW") and not foe.struck):
        beaten_by -= 1
    if beaten_by <= 0:
        return 0
    return me.left if beaten_by >= 7 else min(me.left, (beaten_by + 1) // 2 + furious)


def die(unit):
    return [n + (unit.has("elite") and n <= 3) - (unit.has("mediocre") and n >= 4) for n in range(1, 7)]


def losses(attacker, defender, scene):
    """Each pair of losses, with its throws of 36."""
    catchers = ("LMI", "MI", "HI", "Cv", "Ct", "HCh", "Kn")
    if not scene.rough and attacker.kind == "LI" and defender.kind in catchers:
        return Counter({(attacker.left, 0): 36})
    if not scene.rough and defender.kind == "LI" and attacker.kind in catchers:
        return Counter({(0, defender.left): 36})
    lead = total(attacker, defender, scene) - total(defender, attacker, scene)
    margins = Counter(lead + mine - theirs for mine, theirs in product(die(attacker), die(defender)))
    throws = Counter()
    for margin, ways in margins.items():
        throws[loss(attacker, defender, scene, -margin), loss(defender, attacker, scene, margin)] += ways
    return throws


@cache
def wins(attacker, defender, scene):
    if not attacker.left or not defender.left:
        return Fraction(attacker.left > 0)
    throws = losses(attacker, defender, scene)
    if not scene.first:
        del throws[0, 0]
    later = scene._replace(first=False)
    after = (
        ways
        * wins(attacker._replace(lost=attacker.lost + a), defender._replace(lost=defender.lost + d), later)
        for (a, d), ways in throws.items()
    )
    return sum(after) / throws.total()


def random_contests(count):
    random = Random(4)
    words = ["impact", "javelin", "impetuous", "furious charge", "armour", "heavy armour", "2HW"]
    words += ["battle ready", "commander", "uphill", "disordered"]

    def unit(struck):
        name = random.choice(TYPES)
        chosen = random.sample(words, random.randint(0, 3)) + random.choice([[], [], ["elite"], ["mediocre"]])
        numbers = random.choice([0, 0, 1, 3]), random.choice([0, 0, 0, 1, 2])
        return Unit(name, tuple(chosen), *numbers, random.choice([0, 0, CHART[name][2] - 1]), struck)

    for _ in range(count):
        scene = Scene(random.random() < 0.7, random.random() < 0.3, random.random() < 0.3)
        yield unit(False), unit(scene.flank), scene


@pytest.mark.parametrize("scene", [Scene(*flags) for flags in product((False, True), repeat=3)], ids=str)
def test_every_pairing_has_the_charts_totals(scene):
    for first, second in product(TYPES, repeat=2):
        attacker, defender = Unit(first), Unit(second, struck=scene.flank)
        totals = [wg_total("adlg", first, second, str(scene), side) for side in ("attacker", "defender")]
        assert totals == [total(attacker, defender, scene), total(defender, attacker, scene)], (first, second)


def test_every_pairing_fought_to_the_finish():
    expected = [[float(wins(Unit(a), Unit(d), Scene(first=True))) for d in TYPES] for a in TYPES]
    assert wg_matchups("adlg", TYPES, TYPES) == expected


def test_units_with_any_words_in_one_round():
    for attacker, defender, scene in random_contests(600):
        contest = ("adlg", str(attacker), str(defender), str(scene))
        assert wg_total(*contest) == total(attacker, defender, scene), contest
        assert sum(row[1] for row in wg_explain(*contest, "defender")[1:]) == total(defender, attacker, scene)
        throws = losses(attacker, defender, scene)
        named = Counter()
        for (a, d), ways in throws.items():
            side, unit, lost = ("attacker", attacker, a) if a else ("defender", defender, d)
            named[
                "tie" if not lost else f"{side} routs" if lost == unit.left else f"{side} loses {lost}"
            ] += ways
        found = {name: chance for name, chance in wg_outcomes(*contest)[1:] if chance}
        assert found == {name: ways / 36 for name, ways in named.items()}, contest
        assert wg_odds(*contest, "win") == sum(ways for (_, d), ways in throws.items() if d) / 36
        assert wg_expect(*contest, "attacker loss") == sum(a * ways for (a, _), ways in throws.items()) / 36


def test_units_with_any_words_fought_to_the_finish():
    for attacker, defender, scene in random_contests(200):
        contest = ("adlg", str(attacker), str(defender), str(scene))
        assert wg_fight(*contest) == float(wins(attacker, defender, scene._replace(first=True))), contest


def test_every_types_class_points_and_cohesion():
    for name, row in CHART.items():
        assert tuple(wg_unit("adlg", name, field) for field in ("class", "points", "cohesion")) == row[:3]


@pytest.mark.parametrize("name", ["Crossbowmen", "Handgunners"])
def test_the_bow_row_is_three_types(name):
    for foe in TYPES:
        assert wg_total("adlg", name, foe, "first round") == total(
            Unit("Bowmen"), Unit(foe), Scene(first=True)
        )
