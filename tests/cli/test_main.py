import subprocess
import sys

import pytest
import typer

from warsheet import __version__
from warsheet.cli.main import build_app

HEAVY = {
    "pandas",
    "numpy",
    "openpyxl",
    "lxml",
    "formualizer",
    "ironcalc",
    "xlwings",
    "typst",
    "icepool",
    "lark",
}
COMMANDS = typer.main.get_command(build_app()).commands


@pytest.mark.parametrize(("option", "says"), [("--help", "Examples"), ("--version", __version__)])
def test_help_and_version_load_nothing_heavy(option, says):
    command = [sys.executable, "-X", "importtime", "-X", "utf8", "-m", "warsheet", option]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert says in done.stdout
    assert "typer" in imported
    assert not imported & HEAVY


@pytest.mark.parametrize("name", COMMANDS)
def test_each_commands_help_has_an_example(name):
    assert f"warsheet {name}" in COMMANDS[name].epilog


@pytest.mark.parametrize("command", ["rules show", "army", "template army -o"])
def test_a_name_that_the_system_refuses_gets_one_line(warsheet_command, tmp_path, command):
    done = warsheet_command(*command.split(), "a" * 300 + ".toml", cwd=tmp_path)
    assert done.returncode == 2
    assert len(done.stderr.splitlines()) == 1
    assert not list(tmp_path.iterdir())
