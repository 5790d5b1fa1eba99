"""`warsheet eval`: one formula's value."""

import sys
from typing import Annotated

import typer

from warsheet.cli.console import ATTENTION, complain, print_table
from warsheet.core.cells import show

_EXAMPLES = """Examples:

warsheet eval '=WG_CHANCE("2d6", "8+")'

warsheet eval '=WG_DIST("4d6kh3")'

In Windows' Command Prompt, double the quotes: warsheet eval "=WG_MEAN(""2d6"")"

Or type the formula on a line of its own, with no extra quotes: warsheet eval -"""


def _eval(
    formula: Annotated[
        str, typer.Argument(help="The formula, as in a cell; - reads it from the keyboard or a pipe.")
    ],
) -> None:
    """Print the value or table that a formula gives; for an error, the reason too."""
    from warsheet.recalc.formula import evaluate

    value, reason = evaluate(sys.stdin.readline() if formula == "-" else formula)
    if isinstance(value, list):
        print_table(value, headed=len(value) > 1 and all(isinstance(cell, str) for cell in value[0]))
    else:
        print(show(value))
    if reason:
        complain(reason)
        raise typer.Exit(ATTENTION)


def register(app: typer.Typer) -> None:
    # A formula may start with a minus sign.
    app.command("eval", epilog=_EXAMPLES, context_settings={"ignore_unknown_options": True})(_eval)
