"""A BattleScribe or New Recruit roster, .ros or zipped as .rosz, of any game system."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from warsheet.core.errors import FileError, LimitError
from warsheet.core.limits import MAX_UNITS
from warsheet.core.numbers import Number, parse_number, simplest
from warsheet.core.words import one_line, quote
from warsheet.xlsx.guards import Element, open_zip, parse_xml, read_member

# A parsed roster takes about ten times its size in memory.
MAX_ROSTER = 50_000_000
# Each may take a line of the sheet.
MAX_ENTRIES = 30_000

_XML = re.compile(rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<\0?[?!r]")
_POINTS = re.compile(r"pts?\.?|points?", re.IGNORECASE)


class Profile(NamedTuple):
    kind: str
    name: str
    figures: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Selection:
    """A unit, or an option within one. `costs` include those of its options, for its whole `number`."""

    name: str
    number: int
    category: str
    notes: str
    costs: dict[str, Number]
    options: tuple["Selection", ...]
    profiles: tuple[Profile, ...]
    rules: tuple[tuple[str, str], ...]

    @property
    def is_unit(self) -> bool:
        """A force's other entries are settings, such as the size of the battle."""
        return any(self.costs.values()) or any(part.profiles for part in self.walk())

    def walk(self) -> Iterator["Selection"]:
        yield self
        for option in self.options:
            yield from option.walk()


@dataclass(frozen=True)
class ScribedRoster:
    """Each force is a selection whose options are its units. `costs` are as stated, the points first."""

    place: str
    title: str
    game: str
    costs: dict[str, Number]
    limits: dict[str, Number]
    forces: tuple[Selection, ...]

    @property
    def main_cost(self) -> str:
        """The name of the cost that stands for points; empty if nothing costs anything."""
        return next(iter(self.costs), "")

    @property
    def limit(self) -> Number | None:
        return self.limits.get(self.main_cost)

    def summed(self, cost: str) -> Number:
        return sum(force.costs.get(cost, 0) for force in self.forces)


def is_points(cost: str) -> bool:
    return bool(_POINTS.fullmatch(cost))


def roster_xml(data: bytes, name: str) -> bytes | None:
    """The XML in the file, or None if it is some other kind of file."""
    if not data.startswith(b"PK\x03\x04"):
        return data if _XML.match(data) else None
    archive = open_zip(data, name)
    members = [
        member
        for member in archive.infolist()
        if member.filename.lower().endswith(".ros") and not member.filename.startswith("__MACOSX")
    ]
    if len(members) > 1:
        raise FileError(f"{name} holds {len(members)} rosters; unpack it and name the one to print.")
    if members:
        _check_size(members[0].file_size, name)
    return read_member(archive, members[0], name) if members else None


def _check_size(size: int, name: str) -> None:
    if size > MAX_ROSTER:
        raise LimitError(f"{name} is past the limit of {MAX_ROSTER:,} bytes for a roster; split it.")


def read_battlescribe(xml: bytes, name: str) -> ScribedRoster:
    _check_size(len(xml), name)
    root = parse_xml(xml, name)
    if str(root.tag).rpartition("}")[2] != "roster":
        raise FileError(f"{name} is XML but not a BattleScribe roster; save the roster as .ros or .rosz.")
    if len(root.findall(".//{*}force/{*}selections/{*}selection")) > MAX_UNITS:
        raise LimitError(f"{name} is past the limit of {MAX_UNITS:,} units; split it.")
    if sum(1 for _ in root.iter("{*}force", "{*}selection", "{*}profile", "{*}rule")) > MAX_ENTRIES:
        raise LimitError(
            f"{name} is past the limit of {MAX_ENTRIES:,} options, profiles and rules; split it."
        )
    forces = tuple(_selection(force, name) for force in root.iterfind(".//{*}forces/{*}force"))
    if not any(force.options for force in forces):
        raise FileError(f"{name} has no units; add some in BattleScribe and save it again.")
    costs = _total([force.costs for force in forces]) | _costs(root, "costs", name)
    # -1 is BattleScribe's "no limit".
    limits = {cost: most for cost, most in _costs(root, "costLimits", name).items() if most > 0}
    used = [cost for cost in costs if costs[cost] or any(force.costs.get(cost) for force in forces)]
    used.sort(key=lambda cost: (not is_points(cost), -costs[cost]))
    stated = {cost: costs[cost] for cost in used}
    return ScribedRoster(name, _name(root), one_line(root.get("gameSystemName")), stated, limits, forces)


def _name(element: Element) -> str:
    name, custom = one_line(element.get("name")), one_line(element.get("customName"))
    if catalogue := one_line(element.get("catalogueName")):
        name = f"{catalogue}: {name}"
    return f"{custom} ({name})" if custom else name


def _number(element: Element, attribute: str, default: str, name: str) -> Number:
    text = element.get(attribute, default)
    if (number := parse_number(text)) is None:
        raise FileError(
            f"{name}, line {element.sourceline}, has {quote(text)} where a number belongs;"
            " save it again from BattleScribe."
        )
    # Costs are saved as binary floats, such as 0.30000000000000004.
    return simplest(round(Fraction(number), 6))


def _costs(element: Element, within: str, name: str) -> dict[str, Number]:
    costs = element.iterfind(f"{{*}}{within}/{{*}}*")
    return _total(
        [{one_line(cost.get("name")) or "pts": _number(cost, "value", "0", name)} for cost in costs]
    )


def _total(costs: list[dict[str, Number]]) -> dict[str, Number]:
    total: Counter[str] = Counter()
    for more in costs:
        total.update(more)
    return dict(total)


def _selection(element: Element, name: str) -> Selection:
    options = tuple(_selection(inner, name) for inner in element.iterfind("{*}selections/{*}selection"))
    # Some programs also save a force's subtotal, which must not count twice.
    own = {} if str(element.tag).endswith("force") else _costs(element, "costs", name)
    category = element.find("{*}categories/{*}category[@primary='true']")
    return Selection(
        name=_name(element),
        number=int(_number(element, "number", "1", name)),
        category="" if category is None else one_line(category.get("name")),
        notes=one_line(element.findtext("{*}customNotes")),
        costs=_total([own, *(option.costs for option in options)]),
        options=options,
        profiles=tuple(map(_profile, _shown(element, "{*}profiles/{*}profile"))),
        rules=tuple(
            (one_line(rule.get("name")), one_line(rule.findtext("{*}description")))
            for rule in _shown(element, "{*}rules/{*}rule")
        ),
    )


def _shown(element: Element, path: str) -> Iterator[Element]:
    return (found for found in element.iterfind(path) if found.get("hidden") != "true")


def _profile(element: Element) -> Profile:
    """Before version 2.02 the kind was `profileTypeName`, and each figure an attribute."""
    figures = tuple(
        (one_line(figure.get("name")), one_line(figure.text or figure.get("value")))
        for figure in element.iterfind("{*}characteristics/{*}characteristic")
    )
    kind = one_line(element.get("typeName") or element.get("profileTypeName"))
    return Profile(kind, one_line(element.get("name")), figures)
