"""A unit's charted figures as sums that a spreadsheet can do: its type's figure, plus what each word adds.

The terms are found by asking the rulebook, so they hold whatever rules lie behind them.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import TypeAlias

from warsheet.armies.game import Figure, Game
from warsheet.core.errors import InputError
from warsheet.rules.descriptions import Description, carried
from warsheet.rules.vocabulary import Unit

# No word, one word, or two that together do not add what they add apart.
Term: TypeAlias = tuple[str, ...]
# Each term's amount for each of the rulebook's units, in order. Terms that add nothing are left out.
Tariff: TypeAlias = dict[Term, list[Figure]]

# For words that the rulebook refuses together, and text that a word changes.
UNKNOWN = "?"

# Past these, the sum would be too slow to find or too long for a formula.
_MOST_PROBES = 20_000
_MOST_TERMS = 40


def roster_words(game: Game) -> list[str]:
    """Those that take no number."""
    return [name for name, word in game.words.items() if word.kind == "flag"]


def tariffs(game: Game) -> dict[str, Tariff]:
    """For those of the sheet's figures that can be summed so."""
    units, words = list(game.vocabulary.units.values()), roster_words(game)
    names = [name for name in game.shown if name in game.charted]
    if not names or len(units) * len(words) > _MOST_PROBES:
        return {}
    found: dict[str, Tariff] = {name: {} for name in names}

    def probe(term: Term) -> None:
        for name, tariff in found.items():
            amounts = [_amount(game, unit, at, term, name, tariff) for at, unit in enumerate(units)]
            if any(amounts) or not term:
                tariff[term] = amounts

    for term in [(), *((word,) for word in words)]:
        probe(term)
    priced = {word for tariff in found.values() for term in tariff for word in term}
    pairs = list(_pairs(game, words, priced))
    if len(units) * len(pairs) > _MOST_PROBES:
        return {}
    for pair in pairs:
        probe(pair)
    return {name: tariff for name, tariff in found.items() if len(tariff) <= _MOST_TERMS}


def _pairs(game: Game, words: Sequence[str], priced: set[str]) -> Iterator[Term]:
    ruled = bool(game.book.file.figure)
    for pair in combinations(words, 2):
        try:
            carried(game.vocabulary, _with(None, pair))
        except InputError:
            yield pair
        else:
            if ruled or priced.issuperset(pair):
                yield pair


def _with(unit: Unit | None, words: Term) -> Description:
    return Description(unit, tuple((word, True) for word in words))


def _amount(game: Game, unit: Unit, at: int, term: Term, name: str, tariff: Tariff) -> Figure:
    try:
        carried(game.vocabulary, _with(unit, term))
        whole = game.figure(_with(unit, term), name)
    except InputError:
        return UNKNOWN
    if not term:
        return whole
    lesser = [(), *((word,) for word in term if len(term) > 1)]
    parts = [tariff[part][at] for part in lesser if part in tariff]
    numbers = [part for part in parts if not isinstance(part, str)]
    if isinstance(whole, str) or len(numbers) < len(parts):
        return 0 if whole == parts[0] else UNKNOWN
    return whole - sum(numbers)
