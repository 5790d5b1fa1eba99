"""Finding a rulebook's own spelling of a name that a player typed."""

from collections.abc import Iterable, Iterator

from warsheet.core.errors import InputError
from warsheet.core.words import name_key, quote, squash, suggest


class Glossary:
    """Names and their other spellings. An exact spelling wins, so `target` and `targets` can both exist."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._exact: dict[str, str] = {}
        self._loose: dict[str, str] = {}
        self._spellings: list[str] = []
        for name in names:
            self.add(name, name)

    def add(self, spelling: str, name: str) -> str:
        """Returns the name that the spelling stands for: another one if it was taken."""
        self._loose.setdefault(name_key(spelling), name)
        self._spellings.append(spelling)
        return self._exact.setdefault(squash(spelling.replace("_", " ")), name)

    def find(self, typed: str) -> str | None:
        return self._exact.get(squash(typed.replace("_", " "))) or self._loose.get(name_key(typed))

    def need(self, typed: str, what: str) -> str:
        name = self.find(typed)
        if name is None:
            raise InputError(f"{quote(typed)} is not {what}; {suggest(typed, self)}")
        return name

    def __iter__(self) -> Iterator[str]:
        return iter(self._spellings)
