"""The rulebooks that ship, and their tables by name."""

from functools import cache, lru_cache

from warsheet.core.cells import Grid
from warsheet.core.errors import InputError
from warsheet.core.files import templates
from warsheet.core.words import listing, quote, squash
from warsheet.rules.listings import table_of
from warsheet.rules.loading import load_rulebook
from warsheet.rules.model import Rulebook


@cache
def shipped_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in (templates() / "rulebooks").glob("*.toml")))


def shipped(typed: str) -> Rulebook:
    """The name is matched against a list, so that a formula can never open a path."""
    if squash(typed) not in shipped_names():
        raise InputError(f"{quote(typed)} is not a rulebook; write {listing(shipped_names())}.")
    return _shipped(squash(typed))


@lru_cache(maxsize=16)
def _shipped(name: str) -> Rulebook:
    return load_rulebook((templates() / "rulebooks" / f"{name}.toml").read_text(encoding="utf-8"), name)


def named_table(name: str) -> Grid:
    """A table such as `hexwar.land`."""
    game, _, table = name.partition(".")
    return table_of(shipped(game), table)
