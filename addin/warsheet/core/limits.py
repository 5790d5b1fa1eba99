"""Size limits, and the work budget that keeps one call from freezing a sheet."""

from contextvars import ContextVar

from warsheet.core.errors import BudgetError, LimitError

MAX_DICE = 1_000
MAX_VALUES = 10_000
MAX_EXPLOSIONS = 20
MAX_NOTATION = 1_000
MAX_UNITS = 10_000
MAX_UNPACKED = 1 << 30
MAX_RESULT_CELLS = 250_000
MAX_RULEBOOK = 300_000
MAX_RULES = 500
MAX_COMBATS = 30
MAX_DESCRIPTION = 5_000
MAX_CELL_TEXT = 32_767
MAX_POINTS = 10**9

# A step is about a microsecond of CPython on an ordinary laptop.
WORK_BUDGET = 5_000_000

_spent: ContextVar[list[float] | None] = ContextVar("spent", default=None)


def check_result_size(cells: int, remedy: str = "use smaller ranges") -> None:
    if cells > MAX_RESULT_CELLS:
        raise LimitError(f"The result is past the limit of {MAX_RESULT_CELLS:,} cells; {remedy}.")


class Budget:
    """`with Budget():` holds all the work inside it to one budget. Every worksheet call has its own."""

    __slots__ = ("_token",)

    def __enter__(self) -> None:
        self._token = _spent.set([0.0])

    def __exit__(self, *_: object) -> None:
        _spent.reset(self._token)


def afford(steps: float, job: str, remedy: str) -> None:
    """Refuse `job` if its estimated cost does not fit in what is left of the budget."""
    spent = _spent.get()
    if steps > WORK_BUDGET - (spent[0] if spent else 0):
        raise BudgetError(f"{job} is past the work budget of a few seconds for one call; {remedy}.")


def spend(steps: float, job: str, remedy: str) -> None:
    """Charge the estimated cost of `job` before starting it, or refuse it."""
    afford(steps, job, remedy)
    if spent := _spent.get():
        spent[0] += steps
