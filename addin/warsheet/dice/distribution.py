"""The exact distribution of a roll: whole values, each with a whole weight."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import accumulate
from math import gcd
from operator import mul

from warsheet.core.errors import LimitError
from warsheet.core.limits import MAX_VALUES

# A cell holds 15 digits.
MAX_DIGITS = 15
_LARGEST = 10**MAX_DIGITS - 1


def check_size(count: int) -> None:
    if count > MAX_VALUES:
        raise LimitError(
            f"The roll is past the limit of {MAX_VALUES:,} different values; use fewer or smaller dice."
        )


class Distribution:
    """Immutable. `values` rise, every weight is above 0, and a value's chance is its weight over `total`."""

    __slots__ = ("_below", "_mean", "total", "values", "weights")

    def __init__(self, values: Iterable[int], weights: Iterable[int]) -> None:
        self.values = tuple(values)
        self.weights = tuple(weights)
        check_size(len(self.values))
        if self.values[0] < -_LARGEST or self.values[-1] > _LARGEST:
            raise LimitError(f"The roll is past the limit of {MAX_DIGITS} digits; use smaller numbers.")
        self._below = (0, *accumulate(self.weights))
        self.total = self._below[-1]
        self._mean: Fraction | None = None

    @classmethod
    def of(cls, weights: Mapping[int, int]) -> "Distribution":
        values = sorted(value for value, weight in weights.items() if weight)
        return cls(values, map(weights.__getitem__, values))

    @classmethod
    def even(cls, low: int, high: int) -> "Distribution":
        """A fair die numbered from `low` to `high`."""
        check_size(high - low + 1)
        return cls(range(low, high + 1), (1,) * (high - low + 1))

    def __len__(self) -> int:
        return len(self.values)

    def __contains__(self, value: int) -> bool:
        return self.weight_between(value, value) > 0

    def items(self) -> Iterator[tuple[int, int]]:
        """Each value and its weight, lowest value first."""
        return zip(self.values, self.weights, strict=True)

    def weight_between(self, low: float, high: float) -> int:
        """The weight of the values from `low` to `high`, both included; either may be infinite."""
        if low > high:
            return 0
        return self._below[bisect_right(self.values, high)] - self._below[bisect_left(self.values, low)]

    def mean(self) -> Fraction:
        if self._mean is None:
            self._mean = Fraction(sum(map(mul, self.values, self.weights)), self.total)
        return self._mean

    def plus(self, bonus: int) -> "Distribution":
        return Distribution([value + bonus for value in self.values], self.weights) if bonus else self

    def negated(self) -> "Distribution":
        return Distribution([-value for value in reversed(self.values)], reversed(self.weights))

    def reduced(self) -> "Distribution":
        """The same chances in the smallest weights, which keeps the sum of many such dice cheap."""
        common = gcd(*self.weights)
        return Distribution(self.values, [weight // common for weight in self.weights])


def certain(value: int) -> Distribution:
    return Distribution((value,), (1,))
