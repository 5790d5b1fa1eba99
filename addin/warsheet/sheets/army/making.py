"""From a player's files to the book of an army sheet."""

from pathlib import Path

from warsheet.armies.game import Game
from warsheet.armies.muster import Muster, muster
from warsheet.armies.roster import Roster
from warsheet.core.numbers import Number, written
from warsheet.readers.battlescribe import ScribedRoster
from warsheet.readers.rosters import as_roster, load_roster
from warsheet.rules.model import Rulebook
from warsheet.sheets.army.book import army_book
from warsheet.sheets.army.scribed import scribed_book, scribed_problems
from warsheet.sheets.army.template import ArmyTemplate
from warsheet.sheets.pages import Made


def make_army_sheet(
    path: Path | None,
    rulebook: Rulebook | None,
    template: ArmyTemplate,
    limit: Number | None = None,
    against: Path | None = None,
    pdf: bool = False,
) -> Made:
    """With no `path`, an empty sheet to fill in."""
    game = Game(rulebook) if rulebook else None
    roster = load_roster(path, game) if path else Roster("", title=template.say("new_army"))
    if isinstance(roster, ScribedRoster) and not game:
        problems = [f"{roster.place}: {text}" for text in scribed_problems(roster, template, limit)]
        costs = ", ".join(f"{written(stated)} {cost}" for cost, stated in roster.costs.items())
        return Made(scribed_book(roster, template, limit, pdf), costs, problems)
    army = _mustered(roster, game)
    opponent = _mustered(load_roster(against, game), game) if against else None
    limit = limit or army.roster.limit
    problems = army.problems(limit)
    if opponent:
        problems += [opponent.problem(row, row.fault) for row in opponent.rows if row.fault]
    return Made(army_book(army, template, limit, opponent), _summary(army), problems)


def _mustered(roster: Roster | ScribedRoster, game: Game | None) -> Muster:
    return muster(as_roster(roster) if isinstance(roster, ScribedRoster) else roster, game)


def _summary(army: Muster) -> str:
    if not army.rows:
        return ""
    figures = [f"{army.units} unit{'s' * (army.units != 1)}"]
    if any(row.points is not None for row in army.rows):
        figures.append(f"{written(army.points)} points")
    if army.break_point is not None:
        figures.append(f"break point {army.break_point}")
    if flagged := sum(bool(row.fault) for row in army.rows):
        figures.append(f"which may be short by {flagged} flagged row{'s' * (flagged != 1)}")
    return ", ".join(figures)
