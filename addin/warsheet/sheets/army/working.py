"""The hidden working of a row: native formulas that find a unit's figures with no add-in.

A description that was worked out when the sheet was made is looked up. Any other is summed from the tariff if
there is one, or else put to WG_UNIT. What none of these can tell is a ?, never a guess.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TypeAlias

from warsheet.armies.game import Figure, Game
from warsheet.armies.muster import Listed
from warsheet.armies.tariff import UNKNOWN, Tariff, roster_words, tariffs
from warsheet.core.errors import InputError
from warsheet.core.numbers import plain
from warsheet.rules.descriptions import Description, spelt
from warsheet.sheets.army.columns import input_words
from warsheet.sheets.pages import Area, Book, Value
from warsheet.sheets.rulebooks import rules_argument
from warsheet.sheets.templates import quoted

# A row's own cell, by the name of its column or its working.
Reference: TypeAlias = Callable[[str], str]

ATTACHED = "attached to"

_ITEMS = 6
_LONGEST_KEY = 200
_MOST_FORESEEN = 1_500
# Spaces and hyphens within names do not matter; * and ? would be wildcards to MATCH.
_PLAINER = ((" ", ""), ("\xa0", ""), ("*", "#"), ("?", "#"), ("~", "#"), (",,", ","), (",,", ","))


def _key(text: str) -> str:
    text += ","
    for old, new in _PLAINER:
        text = text.replace(old, new)
    return text


def _key_formula(text: str) -> str:
    text = f'{text}&","'
    for old, new in _PLAINER:
        text = f'SUBSTITUTE({text},"{old}","{new}")'
    return text


def _value(figure: Figure) -> Value:
    return figure if isinstance(figure, str) else plain(figure)


def typed_parts(game: Game, description: Description) -> tuple[str, str, dict[str, Value]]:
    """A description as a row holds it: its unit cell, its abilities, and numbers with their own cells."""
    typed = dict(description.typed)
    numbers: dict[str, Value] = {}
    for word in input_words(game):
        if not isinstance(setting := typed.pop(word, ""), str | tuple):
            numbers[word] = plain(setting)
    words = ", ".join(spelt(*word) for word in typed.items())
    if not game.vocabulary.units:
        return words, "", numbers
    return description.unit.name if description.unit else "", words, numbers


class Working:
    def __init__(self, book: Book, game: Game, rows: Sequence[Listed]) -> None:
        self.book = book
        self.game = game
        self.words = input_words(game)
        self.figures = [name for name in game.shown if name not in self.words]
        self.tariffs = tariffs(game)
        # Leaders come last, so that a type's place in the list tells whether it is a unit.
        self.units = sorted(game.vocabulary.units.values(), key=lambda unit: unit.leader)
        self.troops = sum(not unit.leader for unit in self.units)
        self.flags = roster_words(game)
        known = dict(self._known(rows))
        figures = ([_value(found[name]) for found in known.values()] for name in self.figures)
        self.known = book.store([*known, "#"], *figures)

    @property
    def types(self) -> Area:
        return self.book.store([unit.name for unit in self.units])

    @cached_property
    def offered(self) -> list[str]:
        """The drop-down of abilities. A word that takes a number is offered with one, to change."""
        words = self.game.vocabulary.words.items()
        numbers = (
            f"{name}={max(1, word.least):g}"
            for name, word in words
            if word.roster and word.kind in ("number", "list") and name not in self.words
        )
        return [*self.flags, *numbers]

    @cached_property
    def _rules(self) -> str:
        return rules_argument(self.book, self.game.book, self.game.book.name)

    def source_of(self, figure: str) -> str:
        """The name of the cell in a row that holds a figure."""
        return f"word {figure}" if figure in self.words else f"figure {figure}"

    def of_type(self, values: Sequence[Value], row: Reference) -> str:
        return f"INDEX({self.book.store(values)},{row('type')})"

    def _known(self, rows: Sequence[Listed]) -> Iterator[tuple[str, dict[str, Figure]]]:
        listed = {row.description: row.figures for row in rows if row.description}
        for description, figures in listed.items():
            yield _key(self._text(description)), figures
        if self.tariffs.keys() >= set(self.figures):
            return
        # So that the drop-downs work without the add-in, for any type with the words in use or any one word.
        variants = [
            (),
            *(description.typed for description in listed),
            *(((word, True),) for word in self.flags),
        ]
        foreseen = (Description(unit, typed) for typed in dict.fromkeys(variants) for unit in self.units)
        for description in islice(foreseen, _MOST_FORESEEN):
            try:
                text = self._text(description)
                yield _key(text), self.game.figures(self.game.describe(text), self.figures)
            except InputError:
                continue

    def _text(self, description: Description) -> str:
        unit, words, numbers = typed_parts(self.game, description)
        return ", ".join(
            filter(None, (unit, words, *(f"{word}={number}" for word, number in numbers.items())))
        )

    def formulas(self, row: Reference) -> Iterator[tuple[str, str]]:
        """Each working cell's name and formula. They end with `valid` and `troop`, which are 1 or 0."""
        typed, text, key, saved = row("typed"), row("text"), row("key"), row("saved")
        parts = [f'IF({row("abilities")}="","",", "&{row("abilities")})'] if self.units else []
        numbers = {word: row(self.source_of(word)) for word in self.words}
        parts += [f'IF({cell}="","",{quoted(f", {word}=")}&{cell})' for word, cell in numbers.items()]
        yield "typed", f'SUBSTITUTE({"&".join([row("unit"), *parts])},";",",")'
        start = f'SEARCH("{ATTACHED}",{typed}&"{ATTACHED}")'
        yield "text", f'REPLACE({typed},{start},FIND(",",{typed}&",",{start})-{start},"")'
        yield "squeezed", _key_formula(text)
        yield "key", f'MID({row("squeezed")},IF(LEFT({row("squeezed")},1)=",",2,1),5000)'
        yield "saved", f'IF({key}="",0,IFERROR(MATCH({key},{self.known.column(1)},0),0))'
        if self.units:
            keys = self.book.store([_key(unit.name) for unit in self.units])
            yield "type", f"IFERROR(MATCH({_key_formula(row('unit'))},{keys},0),0)"
            yield "troop type", f'IF(AND({row("type")}>0,{row("type")}<={self.troops}),{row("type")},"")'
        if self.tariffs:
            yield from self._items(row)
        for at, name in enumerate(self.figures, 2):
            if name in self.tariffs:
                other = self._sum(self.tariffs[name], row)
            else:
                # In a cell of its own, so that freezing the WG_ results leaves the look-up alive.
                call = f"WG_UNIT({self._rules},{text},{quoted(name)})"
                yield f"asked {name}", f'IF(OR({saved}>0,{key}=""),"",IFERROR({call},"{UNKNOWN}"))'
                other = f'IF({row(f"asked {name}")}="","{UNKNOWN}",{row(f"asked {name}")})'
            found = f"INDEX({self.known.column(at)},{saved})"
            yield f"figure {name}", f'IF({key}="","",IF({saved}>0,IF({found}="","",{found}),{other}))'
        yield "valid", f"IF(AND({','.join(self._tests(row))}),1,0)"
        yield "troop", f"IF({row('type')}>{self.troops},0,1)" if self.units else "1"

    def _tests(self, row: Reference) -> Iterator[str]:
        yield f'{row("key")}<>""'
        yield from (f'{row(f"figure {name}")}<>"{UNKNOWN}"' for name in self.figures)
        if self.units and not self.figures:
            yield f"{row('saved')}+{row('type')}>0"
        elif not self.figures:
            yield f'OR({row("saved")}>0,{row("unit")}="")'

    def _items(self, row: Reference) -> Iterator[tuple[str, str]]:
        """Each ability's place among the roster's words: 0 for none, -1 for one that is not there."""
        words = self.game.vocabulary.words
        spellings = {
            _key(spelling)[:-1]: at
            for at, name in enumerate(self.flags, 1)
            for written in (name, *words[name].also)
            for spelling in (written, written.replace("-", ""))
        }
        table = self.book.store([*spellings, "#"], [*spellings.values(), -1])
        key, wide = row("key"), _LONGEST_KEY
        for at in range(1, _ITEMS + 1):
            item = f'TRIM(MID(SUBSTITUTE({key},",",REPT(" ",{wide})),{wide * at},{wide}))'
            place = f"IFERROR(INDEX({table.column(2)},MATCH({item},{table.column(1)},0)),-1)"
            yield f"item {at}", f"IF(OR({row('saved')}>0,{row('commas')}<={at}),0,{place})"
        yield "commas", f'LEN({key})-LEN(SUBSTITUTE({key},",",""))'

    def _sum(self, tariff: Tariff, row: Reference) -> str:
        items = f"{row('item 1')}:{row(f'item {_ITEMS}')}"
        order = {unit.name: at for at, unit in enumerate(self.game.vocabulary.units.values())}
        amounts, pairs = [], []
        for term, by_unit in tariff.terms.items():
            amount = self.of_type([_value(by_unit[order[unit.name]]) for unit in self.units], row)
            has = "*".join(f"(COUNTIF({items},{self.flags.index(word) + 1})>0)" for word in term)
            amounts.append(f"IF({has},{amount},0)" if term else amount)
            pairs += [has] * (len(term) > 1)
        base, added = amounts[0], "+".join(amounts[1:]) or "0"
        doubts = [f"{row('type')}=0", f"MIN({items})<0", f"{row('commas')}>{_ITEMS + 1}"]
        doubts += [f"LEN({row('key')})>={_LONGEST_KEY}"]
        # Two corrections at once may overlap, which no sum of pairs can show.
        doubts += [f"{'+'.join(pairs)}>1"] * (len(pairs) > 1)
        total = f'IF({added}=0,IF({base}="","",{base}),{base}+{added})'
        return f'IF(OR({",".join(doubts)}),"{UNKNOWN}",IFERROR({total},"{UNKNOWN}"))'
