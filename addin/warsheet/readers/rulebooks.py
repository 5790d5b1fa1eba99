"""The rulebook that a command's RULES names: a built-in one, or a user's file."""

from pathlib import Path

from warsheet.core.limits import MAX_RULEBOOK
from warsheet.core.words import squash
from warsheet.readers.text import read_text
from warsheet.rules.library import shipped, shipped_names
from warsheet.rules.loading import load_rulebook
from warsheet.rules.model import Rulebook

_BYTES_PER_CHARACTER = 4


def rulebook_from(typed: str) -> Rulebook:
    path = Path(typed)
    if not path.is_file() and Path(f"{typed}.toml").is_file():
        path = Path(f"{typed}.toml")
    if squash(typed) in shipped_names() or not (path.suffix.lower() == ".toml" or path.is_file()):
        return shipped(typed)
    return load_rulebook(read_text(path, MAX_RULEBOOK * _BYTES_PER_CHARACTER), str(path))
