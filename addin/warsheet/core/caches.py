"""A bounded cache that cannot change an answer: a remembered result costs what it cost to work out."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from threading import Lock
from typing import Generic, TypeVar

from warsheet.core.errors import BudgetError, WarsheetError
from warsheet.core.limits import WORK_BUDGET, Budget, _spent

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

# Memory grows with work, so this bounds the bytes held as the size bounds the count.
_MOST_STEPS_HELD = 2 * WORK_BUDGET


@dataclass(slots=True)
class _Entry(Generic[Value]):
    value: Value | WarsheetError
    steps: float
    payer: list[float]


class ChargedCache(Generic[Key, Value]):
    """Remembers what `work` gives or raises for each key.

    Each worksheet call pays once for each key, warm or cold; otherwise a call that the budget refused
    would pass on a second try. `work` must not itself use a charged cache.
    """

    def __init__(self, work: Callable[[Key], Value], size: int) -> None:
        self._work = work
        self._size = size
        self._entries: OrderedDict[Key, _Entry[Value]] = OrderedDict()
        self._steps = 0.0
        self._lock = Lock()

    def get(self, key: Key) -> Value:
        spent = _spent.get()
        if spent is None:
            with Budget():
                return self.get(key)
        entry = self._entries.get(key)
        if entry is None:
            entry = self._work_out(key, spent)
        elif entry.payer is not spent:
            if spent[0] + entry.steps > WORK_BUDGET:
                # Go the cold way, to be refused in the same words.
                entry = self._work_out(key, spent)
            else:
                spent[0] += entry.steps
                entry.payer = spent
                with self._lock:
                    if key in self._entries:
                        self._entries.move_to_end(key)
        if isinstance(entry.value, WarsheetError):
            raise entry.value.with_traceback(None)
        return entry.value

    def _work_out(self, key: Key, spent: list[float]) -> _Entry[Value]:
        before = spent[0]
        value: Value | WarsheetError
        try:
            value = self._work(key)
        except BudgetError:
            raise
        except WarsheetError as error:
            value = error
        entry = _Entry(value, spent[0] - before, spent)
        with self._lock:
            if key not in self._entries:
                self._entries[key] = entry
                self._steps += entry.steps
            while len(self._entries) > self._size or self._steps > _MOST_STEPS_HELD:
                self._steps -= self._entries.popitem(last=False)[1].steps
        return entry

    def cache_clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self._steps = 0.0
