"""Dice notation in, an exact distribution out."""

import re

from warsheet.core.caches import ChargedCache
from warsheet.core.errors import LimitError
from warsheet.core.limits import MAX_NOTATION
from warsheet.core.words import tidy
from warsheet.dice.cost import charge
from warsheet.dice.distribution import Distribution
from warsheet.dice.faces import check_dice, numbered_die
from warsheet.dice.sums import repeated

_PLAIN = re.compile(r"(\d{1,9})? ?d ?(\d{1,9})(?: ?([+-]) ?(\d{1,9}))?", re.ASCII | re.IGNORECASE)


def roll_of(text: str) -> Distribution:
    """The distribution of dice such as "2d6+1", "4d6kh3" or "(10d6>=3)d6>=4"."""
    return _rolls.get(text)


def fresh_roll_of(text: str) -> Distribution:
    """`roll_of` without its cache, for work whose own result is cached."""
    if len(text) > MAX_NOTATION:
        raise LimitError(f"The dice are past the limit of {MAX_NOTATION:,} characters; shorten them.")
    text = tidy(text)
    plain = _PLAIN.fullmatch(text)
    if not plain:
        # The parser takes a tenth of a second to load, and most sheets never need it.
        from warsheet.dice.grammar import evaluate

        return evaluate(text)
    count = int(plain[1] or 1)
    check_dice(count)
    roll = repeated(numbered_die(int(plain[2])), count)
    charge(20 + len(roll) / 2)
    return roll.plus(int(plain[3] + plain[4])) if plain[3] else roll


_rolls = ChargedCache(fresh_roll_of, 2048, lambda roll: len(roll) * (120 + roll.total.bit_length() // 4))
