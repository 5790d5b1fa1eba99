"""The whole dice notation: its grammar, what each part means, and errors that point at the place."""

import re
from collections import Counter
from functools import cache
from math import inf
from typing import NamedTuple

from lark import Lark, Token, Transformer_NonRecursive, UnexpectedInput, UnexpectedToken, v_args
from lark.exceptions import VisitError

from warsheet.core.errors import InputError
from warsheet.core.words import quote
from warsheet.dice.cost import charge
from warsheet.dice.distribution import Distribution, certain, check_size
from warsheet.dice.faces import check_dice, exploded, numbered_die, rerolled, rerolled_once, success
from warsheet.dice.pools import Cut, afford_pools, kept_roll
from warsheet.dice.spans import Bounds, Span, merged
from warsheet.dice.sums import mixed, multiplied, repeated_by_roll, summed
from warsheet.dice.targets import Target

_GRAMMAR = r"""
?sum: product ("+" product | less)*
less: "-" product -> negative
?product: signed | product ("*" | "x") signed -> times
?signed: term | "+" signed | "-" signed -> negative
?term: count | pool | "(" sum ")" test -> passed
?count: NUMBER -> number | "(" sum ")"
pool: [count] die cuts [test]

die: "d" faces [rerolls] [EXPLODE [rerolls]]
faces: NUMBER -> numbered | "%" -> percentile | "f" -> fudge | "{" run (("," | ";") run)* "}" -> listed
run: whole [".." whole]
rerolls: reroll+
reroll: REROLL (test | face)
face: whole
cuts: cut*
cut: CUT [NUMBER]
test: COMPARE whole
whole: [MINUS] NUMBER

NUMBER: /[0-9]+/
MINUS: "-"
EXPLODE: /!!?(?!=)/
REROLL: /ro?/
CUT.2: /k[hl]?|d[hl]/
COMPARE: /<>|[<>]=?|=/
"""
_STEPS_PER_CHARACTER = 25
_SPACE_IN_NUMBER = re.compile(r"(?<=\d) (?=\d)")
_HINTS = {
    "/": "dice are not divided, as games round in different ways; list the faces, as in d{1,1,2,2,3,3}",
    ".": "use whole numbers",
    "<>=": "a test follows its dice, as in 10d6>=4, or a total in brackets, as in (2d6+1)>=8",
    "r!k": "write rerolls and ! first, then keep or drop, then a test, as in 5d6ro1kh3>=4",
    "d": "put + between dice, and a rolled number of dice in brackets, as in (d3)d6",
}
_EXAMPLES = "write dice like 2d6+1, 4d6kh3 or 10d6>=4"

Rerolls = list[tuple[str, Target]]


class Part(NamedTuple):
    """A roll, and the most dice that it has on the table at once."""

    roll: Distribution
    dice: int = 0


@v_args(inline=True)
class _Meaning(Transformer_NonRecursive[Token, Part]):
    def sum(self, *parts: Part) -> Part:
        dice = sum(part.dice for part in parts)
        check_dice(dice)
        return Part(summed([part.roll for part in parts]), dice)

    def times(self, first: Part, second: Part) -> Part:
        check_dice(first.dice + second.dice)
        return Part(multiplied(first.roll, second.roll), first.dice + second.dice)

    def negative(self, part: Part) -> Part:
        charge(len(part.roll) * (0.3 + part.roll.total.bit_length() / 8_000))
        return Part(part.roll.negated(), part.dice)

    def passed(self, part: Part, target: Target) -> Part:
        return Part(success(part.roll, target), part.dice)

    def number(self, digits: str) -> Part:
        return Part(certain(int(digits)))

    def pool(self, count: Part | None, die: Distribution, cuts: list[Cut], target: Target | None) -> Part:
        counts, dice = count or Part(certain(1))
        if counts.values[0] < 0:
            raise InputError(f"The number of dice can fall to {counts.values[0]}; keep it at 0 or more.")
        check_dice(counts.values[-1])
        if cuts:
            afford_pools(die, counts, cuts, target)
            roll = mixed(counts, lambda thrown: kept_roll(die, thrown, cuts, target), die.total)
        else:
            roll = repeated_by_roll(die if target is None else success(die, target), counts)
        return Part(roll, max(dice, counts.values[-1]))

    def die(
        self, faces: Distribution, before: Rerolls | None, explodes: str | None, after: Rerolls | None
    ) -> Distribution:
        die = _with_rerolls(faces, before or [])
        return _with_rerolls(exploded(die, faces.values[-1]), after or []) if explodes else die

    def numbered(self, sides: str) -> Distribution:
        return numbered_die(int(sides))

    def percentile(self) -> Distribution:
        return numbered_die(100)

    def fudge(self) -> Distribution:
        return Distribution.even(-1, 1)

    def listed(self, *runs: range) -> Distribution:
        charge(sum(map(len, runs)) / 2)
        return Distribution.of(Counter(face for run in runs for face in run)).reduced()

    def run(self, first: int, last: int | None) -> range:
        low, high = sorted((first, first if last is None else last))
        check_size(high - low + 1)
        return range(low, high + 1)

    def rerolls(self, *rerolls: tuple[str, Target]) -> Rerolls:
        return list(rerolls)

    def reroll(self, kind: str, target: Target) -> tuple[str, Target]:
        return str(kind), target

    def face(self, value: int) -> Target:
        return (Span(value, value),)

    def cuts(self, *cuts: Cut) -> list[Cut]:
        return list(cuts)

    def cut(self, kind: str, count: str | None) -> Cut:
        return Cut(keep=kind[0] == "k", highest=kind[-1] != "l", dice=int(count or 1))

    def test(self, sign: str, value: int) -> Target:
        if sign == "<>":
            return Span(-inf, value - 1), Span(value + 1, inf)
        return (Bounds(str(sign), value).span(),)

    def whole(self, minus: str | None, digits: str) -> int:
        return certain(-int(digits) if minus else int(digits)).values[0]


def _with_rerolls(die: Distribution, rerolls: Rerolls) -> Distribution:
    """ro1ro2 is one reroll of a 1 or a 2, as at the table, and not a reroll of a reroll."""
    for kind, apply in (("r", rerolled), ("ro", rerolled_once)):
        if spans := [span for written, target in rerolls if written == kind for span in target]:
            die = apply(die, merged(spans))
    return die


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="sum", parser="lalr")


def evaluate(text: str) -> Distribution:
    """The distribution of tidied dice notation."""
    charge(50 + len(text) * _STEPS_PER_CHARACTER)
    # Spaces do not matter, except that "2d6 1" must not become 2d61.
    if gap := _SPACE_IN_NUMBER.search(text):
        raise _fault(text, gap.end(), "put + or - between two numbers")
    places = [at for at, character in enumerate(text) if character != " "]
    bare = "".join(text[at].lower()[0] for at in places)
    try:
        tree = _parser().parse(bare)
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            remedy = "close the bracket" if bare.count("(") > bare.count(")") else _EXAMPLES
            raise InputError(f"The dice {quote(text)} end too soon; {remedy}.") from None
        at = error.pos_in_stream or 0
        hint = next((hint for marks, hint in _HINTS.items() if at and bare[at] in marks), _EXAMPLES)
        raise _fault(text, places[at], hint) from None
    try:
        return _Meaning().transform(tree).roll
    except VisitError as error:
        raise error.orig_exc from None


def _fault(text: str, at: int, remedy: str) -> InputError:
    return InputError(
        f"The dice {quote(text)} go wrong at character {at + 1}, {quote(text[at:][:12])}; {remedy}."
    )
