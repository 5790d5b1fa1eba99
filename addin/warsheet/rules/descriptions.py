"""Reading what a player typed about a side or the situation, as text or as a range."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from warsheet.core.cells import Cell, Grid, is_blank, show, trim
from warsheet.core.errors import InputError, LimitError, MissingError, WarsheetError
from warsheet.core.limits import MAX_DESCRIPTION
from warsheet.core.numbers import Number, parse_number, written
from warsheet.core.words import listing, name_key, quote, read_tick, squash, suggest, tidy
from warsheet.rules import schema
from warsheet.rules.vocabulary import Setting, Unit, Vocabulary, exact

_BETWEEN = re.compile(r"[,;\n\r，；、]")
_NAMED = re.compile(r"([^=:]*)[=:](.*)", re.DOTALL)
_BRACKETS = re.compile(r"[()\[\]]")
_LAST_NUMBER = re.compile(r"(?:[+-] ?)?(?<![\d.])[\d.]+ ?%?$")


class Description(NamedTuple):
    """A unit and the words typed with it, in the rulebook's spelling and the player's order."""

    unit: Unit | None = None
    typed: tuple[tuple[str, Setting], ...] = ()

    def having(self, word: str, setting: Setting) -> "Description":
        return self._replace(typed=tuple((dict(self.typed) | {word: setting}).items()))

    def __str__(self) -> str:
        unit = [self.unit.name] if self.unit else []
        return ", ".join(unit + [spelt(word, setting) for word, setting in self.typed])


class _Item(NamedTuple):
    name: str
    value: str | None


def spelt(word: str, setting: Setting) -> str:
    """A word and its setting as a player would type them."""
    if isinstance(setting, tuple):
        return ", ".join(spelt(word, each) for each in setting)
    if setting is True:
        return word
    return f"{word}={setting if isinstance(setting, str) else written(setting)}"


def with_a_number(name: str, word: schema.Word) -> str:
    """A number word as it might be typed, for a remedy or a drop-down."""
    return f"{name}={max(word.least, 1):g}"


def describe(vocabulary: Vocabulary, given: str | Grid, name: str) -> Description:
    """`name` is the argument's, for messages; `situation` takes the situation's words."""
    if isinstance(given, str):
        return _describe(vocabulary, ((given,),), name)
    # Two columns with nothing ticked are still a checklist.
    grid = given if given and len(given[0]) <= 2 else trim(given)
    return _describe(vocabulary, tuple([tuple(map(show, row)) for row in grid]), name)


@lru_cache(maxsize=4096)
def _describe(vocabulary: Vocabulary, rows: tuple[tuple[str, ...], ...], name: str) -> Description:
    if sum(len(cell) for row in rows for cell in row) > MAX_DESCRIPTION:
        raise LimitError(f"{name} is past the limit of {MAX_DESCRIPTION:,} characters; use a smaller range.")
    try:
        items = _read_items(vocabulary, rows)
        return _gather(vocabulary, items, name == "situation")
    except WarsheetError as error:
        raise type(error)(f"{name}: {error}") from None


def _read_items(vocabulary: Vocabulary, rows: tuple[tuple[str, ...], ...]) -> list[_Item]:
    if len(rows) > 1 and len(rows[0]) == 2 and all(_is_checklist_row(vocabulary, *row) for row in rows):
        return [item for words, mark in rows for item in _checklist_items(vocabulary, words, mark)]
    items: list[_Item] = []
    for cell in (cell for row in rows for cell in row if cell):
        for piece in [tidy(cell)] if _is_mark(cell) else _pieces(vocabulary, cell):
            awaited = items and items[-1].value is None and _is_value_of(vocabulary, items[-1].name, piece)
            if awaited or (items and _is_mark(cell)):
                items[-1] = _marked(items[-1], piece)
            elif not items and _says_no(piece):
                # A skipped argument, or an IF with no else.
                continue
            elif _is_mark(piece):
                raise InputError(
                    f"{quote(piece)} follows no word that it could belong to; put one before it."
                )
            else:
                items.append(_item(vocabulary, piece))
    return items


def _pieces(vocabulary: Vocabulary, text: str) -> Iterator[str]:
    """Brackets part words as commas do, unless they are part of a name."""
    for piece in _BETWEEN.split(text):
        whole = not _BRACKETS.search(piece) or vocabulary.glossary.find(re.split("[=:]", piece)[0])
        yield from filter(None, map(tidy, [piece] if whole else _BRACKETS.split(piece)))


def _is_mark(cell: Cell) -> bool:
    return parse_number(cell) is not None or read_tick(cell) is not None


def _is_value_of(vocabulary: Vocabulary, name: str, text: str) -> bool:
    word = vocabulary.words.get(name)
    if _is_mark(text) or word is None:
        return _is_mark(text)
    if word.kind == "letters":
        return vocabulary.glossary.find(text) is None and squash(text).isalpha() and len(text) <= 6
    if word.kind == "choice":
        return name_key(text) in map(name_key, word.choices)
    return parse_number(text.removesuffix("%")) is not None


def _is_checklist_row(vocabulary: Vocabulary, words: str, mark: str) -> bool:
    return is_blank(mark) or _is_value_of(vocabulary, vocabulary.glossary.find(words) or "", mark)


def _checklist_items(vocabulary: Vocabulary, words: str, mark: str) -> list[_Item]:
    items = [_item(vocabulary, piece) for piece in _pieces(vocabulary, words)]
    if is_blank(mark) or _says_no(mark):
        return []
    if not items:
        raise InputError(f"{quote(mark)} has no word beside it; fill the word in.")
    return [*items[:-1], _marked(items[-1], tidy(mark))]


def _says_no(mark: str) -> bool:
    return read_tick(mark) is False or parse_number(mark) == 0


def _marked(item: _Item, mark: str) -> _Item:
    """The item with the number or tick from the next cell."""
    if _says_no(mark):
        return item._replace(value="no")
    if item.value is not None and not (read_tick(mark) or parse_number(mark) == 1):
        raise InputError(f"{quote(item.name)} is given both {item.value} and {mark}; keep one.")
    return item if item.value is not None else item._replace(value=mark)


def _item(vocabulary: Vocabulary, text: str) -> _Item:
    find = vocabulary.glossary.find
    if name := find(text):
        return _Item(name, None)
    if named := _NAMED.fullmatch(text):
        typed, value = named[1].strip(), named[2].strip()
    elif number := _LAST_NUMBER.search(text):
        typed, value = text[: number.start()], number[0]
    else:
        typed, _, value = text.rpartition(" ")
        if not _is_value_of(vocabulary, find(typed) or "", value):
            typed = text
    if name := find(typed):
        return _Item(name, value)
    # As it is spoken: "3 armies", "partly obscured".
    value, _, after = text.partition(" ")
    if (name := find(after)) in vocabulary.units and _is_mark(value):
        raise InputError(f"{quote(text)} has a count, but a description is of one unit; leave the count out.")
    word = vocabulary.words.get(name or "")
    if name and word and word.kind in ("number", "choice") and _is_value_of(vocabulary, name, value):
        return _Item(name, value)
    raise InputError(
        f"{quote(typed or text)} is not a word of {vocabulary.game}; {_remedy(vocabulary, typed)}"
    )


def _remedy(vocabulary: Vocabulary, typed: str) -> str:
    """The nearest word; or a unit of that kind; or the commas, if the text is known words run together."""
    key = name_key(typed)
    for unit in vocabulary.units.values():
        if key in map(name_key, unit.traits):
            return f"that is a kind of unit, so name one of them, such as {quote(unit.name)}."
    names, rest = [], typed.split()[:12]
    while rest:
        starts = ((size, vocabulary.glossary.find(" ".join(rest[:size]))) for size in range(len(rest), 0, -1))
        size, name = next(((size, name) for size, name in starts if name), (0, ""))
        if not name:
            break
        names.append(name)
        rest = rest[size:]
    if len(set(names)) > 1 and not rest and sum(name in vocabulary.units for name in names) < 2:
        return f"did you mean {quote(', '.join(names))}, with commas?"
    return suggest(typed, vocabulary.glossary)


def _gather(vocabulary: Vocabulary, items: list[_Item], situation: bool) -> Description:
    unit: Unit | None = None
    typed: dict[str, Setting] = {}
    for name, value in items:
        setting = _setting(name, vocabulary.words.get(name, schema.Word()), value)
        if setting is None:
            continue
        if (name in vocabulary.situation) != situation:
            home = "the attacker or the defender" if situation else "the situation"
            raise InputError(f"{quote(name)} describes {home}; move it there.")
        if name in vocabulary.units:
            if unit and unit.name != name:
                raise InputError(f"{quote(unit.name)} and {quote(name)} are both unit types; keep one.")
            unit = vocabulary.units[name]
        elif isinstance(setting, tuple) and isinstance(earlier := typed.get(name, ()), tuple):
            typed[name] = earlier + setting
        elif name in typed and vocabulary.words[name].kind == "number":
            raise InputError(f"{quote(name)} is given twice; give it once, with the whole number.")
        elif typed.setdefault(name, setting) != setting:
            raise InputError(f"{spelt(name, typed[name])} and {spelt(name, setting)} disagree; keep one.")
    description = Description(unit, tuple(typed.items()))
    carried(vocabulary, description)
    return description


def _setting(name: str, word: schema.Word, value: str | None) -> Setting | None:
    """None if the word is left out."""
    if value == "":
        raise MissingError(f"{quote(name)} has nothing after its = sign; fill it in or leave the word out.")
    if word.kind == "choice" and value is not None:
        for choice in word.choices:
            if name_key(choice) == name_key(value):
                return choice
    if value is not None and read_tick(value) is False:
        return None
    bare = value is None or read_tick(value) is True
    if word.kind == "flag":
        if not bare and parse_number(value) not in (0, 1):
            raise InputError(f"{quote(name)} takes no {quote(value)}; give the word alone, or with a tick.")
        return True if bare or parse_number(value) else None
    if word.kind in ("choice", "letters"):
        if parse_number(value) == 0:
            return None
        letters = re.sub(r"[ /+&-]", "", value or "").upper()
        # Three letters running are a word, which might hold the wanted letter by chance.
        spelt_out = letters.isalpha() and not re.search(r"\w{3}", value or "")
        if word.kind == "letters" and spelt_out and (len(letters) == 1 or not bare):
            return letters
        wanted = listing([f"{name}={choice}" for choice in word.choices]) or f"its letters, as in {name}=A/B"
        raise InputError(
            f"{quote(name)} {'needs more' if bare else f'cannot be {quote(value)}'}; write {wanted}."
        )
    if value is None or bare:
        if word.bare is None:
            raise InputError(f"{quote(name)} needs a number; write it as in {with_a_number(name, word)}.")
        return exact(word.bare)
    number = _number(name, word, value)
    if word.kind == "list":
        return (number,) if number or word.zero_counts else None
    return number


def _number(name: str, word: schema.Word, value: str) -> Number:
    number = parse_number(value.removesuffix("%"))
    if number is None or not (word.decimals or isinstance(number, int)):
        raise InputError(f"{name} is {quote(value)}; give a {'' if word.decimals else 'whole '}number.")
    if not exact(word.least) <= number <= exact(word.most):
        raise InputError(f"{name} is {value}; give a number from {word.least:,} to {word.most:,}.")
    return number


def is_given(word: schema.Word, setting: Setting) -> bool:
    """Most number words count as absent at 0."""
    return bool(setting) or word.zero_counts


def carried(vocabulary: Vocabulary, description: Description) -> dict[str, Setting]:
    """The unit's own words, the typed ones, and those that they bring. A typed word displaces the unit's."""
    words = vocabulary.words
    typed = dict(description.typed)
    sets = {words[name].set for name in typed} - {""}
    own = description.unit.words if description.unit else {}
    found = {name: setting for name, setting in own.items() if words[name].set not in sets} | typed
    given = [name for name, setting in found.items() if is_given(words[name], setting)]
    in_set: dict[str, str] = {}
    for name in given:
        for brought in words[name].brings:
            if brought not in found:
                found[brought] = True
                given.append(brought)
    for name in given:
        word = words[name]
        rival = in_set.setdefault(word.set, name) if word.set else name
        rival = next((other for other in word.excludes if other in given), rival)
        if rival != name:
            first, second = sorted((rival, name), key=given.index)
            raise InputError(f"{quote(first)} and {quote(second)} exclude each other; keep one.")
    return found
