"""`warsheet install` and `warsheet uninstall`."""

from pathlib import Path
from typing import Annotated

import typer

from warsheet.hosts.installers import installer

Host = Annotated[
    str,
    typer.Argument(
        metavar="HOST",
        help="excel (Windows), lite (Excel on Windows, Mac or the web, through xlwings Lite) or libreoffice.",
    ),
]
Folder = Annotated[
    Path | None,
    typer.Option(
        help="Instead of the usual place: Excel's XLSTART folder, a folder for Lite's main.py, "
        "or LibreOffice's user profile.",
    ),
]

_EXAMPLES = """Examples:

warsheet {0} excel

warsheet {0} libreoffice

warsheet {0} lite --folder Desktop"""


def install(host: Host, folder: Folder = None) -> None:
    """Make the WG_ functions work in a spreadsheet program."""
    print(*installer(host).install(folder), sep="\n")


def uninstall(host: Host, folder: Folder = None) -> None:
    """Remove just what `install` put in place."""
    print(*installer(host).uninstall(folder), sep="\n")


def register(app: typer.Typer) -> None:
    for command in (install, uninstall):
        app.command(epilog=_EXAMPLES.format(command.__name__))(command)
