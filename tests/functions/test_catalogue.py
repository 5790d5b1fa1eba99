import pytest

import warsheet
from warsheet.functions.catalogue import CATALOGUE
from warsheet.recalc.formula import evaluate

# Formulas written against a release depend on these names and this order. Add to them; change none.
RELEASED = """
WG_CHANCE(dice, test)
WG_MEAN(dice)
WG_DIST(dice)
WG_OPPOSED(a, b, [outcome])
WG_MODIFIERS(lines)
WG_CRT(table, attack, defence, roll, [drm], [shift], [options])
WG_CRT_ODDS(table, attack, defence, result, [drm], [shift], [options])
WG_CRT_DIST(table, attack, defence, [drm], [shift], [options])
WG_CRT_COLUMN(table, attack, defence, [shift], [options])
WG_CRT_GRID(table, [drm], [options])
WG_CHECK(subject, [options])
WG_TOTAL(combat, attacker, defender, [situation], [side])
WG_EXPLAIN(combat, attacker, defender, [situation], [side])
WG_ODDS(combat, attacker, defender, situation, outcome)
WG_OUTCOMES(combat, attacker, defender, [situation])
WG_EXPECT(combat, attacker, defender, situation, quantity)
WG_RESULT(combat, attacker, defender, situation, roll, [defender_roll])
WG_FIGHT(combat, attacker, defender, [situation], [outcome], [rounds])
WG_MATCHUPS(combat, attackers, defenders, [situation], [outcome])
WG_ARMY(rules, roster, field, [group])
WG_UNIT(rules, unit, field)
WG_TABLE(name, [table])
WG_VERSION([rules])
WG_WHY(function, [argument1], [argument2], [argument3], [argument4], [argument5], [argument6], [argument7])
"""


def test_released_functions_keep_their_arguments():
    for usage in RELEASED.strip().splitlines():
        name = usage.partition("(")[0]
        today = CATALOGUE[name].usage
        assert today == usage or today.startswith(usage.removesuffix(")") + ", [")
        assert callable(getattr(warsheet, name.lower()))


@pytest.mark.parametrize("function", CATALOGUE.values(), ids=list(CATALOGUE))
def test_its_examples_hold_as_formulas(function):
    assert function.examples
    for example in function.examples:
        expected = example.gives if isinstance(example.gives, str) else pytest.approx(example.gives)
        assert evaluate(example.formula(function.name)).value == expected


@pytest.mark.parametrize("function", CATALOGUE.values(), ids=list(CATALOGUE))
def test_its_help_fits_excels_function_wizard(function):
    texts = [function.summary, *(parameter.arg.help for parameter in function.parameters)]
    assert all(0 < len(text) <= 255 for text in texts)
