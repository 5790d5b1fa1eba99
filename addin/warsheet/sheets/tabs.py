"""The names of a workbook's tabs."""

import re

from warsheet.core.words import one_line

LISTS, RULES = "Lists", "Rules"
# Excel keeps History for itself.
_RESERVED = (LISTS, RULES, "History")
_NOT_IN_A_TAB = re.compile(r"[\[\]:*?/\\'\"!\x00-\x1f]")
# A tab's name holds 31 characters, of which a number may need some.
_LONGEST_TAB = 27


def tab_name(title: str, taken: list[str]) -> str:
    """A name that a spreadsheet accepts, and that no other tab has. It joins those `taken`."""
    name = stem = one_line(_NOT_IN_A_TAB.sub(" ", title))[:_LONGEST_TAB].strip() or "Combat"
    number = 1
    while name.casefold() in map(str.casefold, (*_RESERVED, *taken)):
        number += 1
        name = f"{stem} {number}"
    taken.append(name)
    return name
