"""warsheet template: a copy of a sheet's template, to change."""

from pathlib import Path
from typing import Annotated

import typer

from warsheet.core.errors import FileError
from warsheet.core.files import write_whole_file

_EXAMPLE = """Example:

warsheet template army -o club.toml

warsheet army my-list.csv --rules adlg --template club.toml"""


def template(
    kind: Annotated[str, typer.Argument(metavar="KIND", help="The kind of sheet, such as army.")],
    out: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="Default: KIND-template.toml.")
    ] = None,
) -> None:
    """Write a copy of a sheet's template, to change its layout, wording or colours."""
    from warsheet.sheets.templates import shipped_text

    text, path = shipped_text(kind), out or Path(f"{kind}-template.toml")
    if path.exists():
        raise FileError(f"{path} already exists and may hold your changes; choose another name with -o.")
    write_whole_file(path, text.encode())
    print(f"Wrote {path}. Change it in any text editor, then name it with --template.")


def register(app: typer.Typer) -> None:
    app.command(epilog=_EXAMPLE)(template)
