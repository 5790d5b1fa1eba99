"""Dates and times as serial numbers, in both date systems. In the usual one, 1900 has a 29 February."""

import re
from calendar import monthrange
from datetime import date, datetime, timedelta

from warsheet.core.words import quote
from warsheet.recalc.model.grid import Place
from warsheet.recalc.model.values import Plain, Unverified
from warsheet.recalc.standard.maths import strict_number
from warsheet.recalc.standard.registry import require, standard
from warsheet.xlsx.cells import DAYS_1900_TO_1904

_DAY_ZERO = date(1899, 12, 30)
_LAST_DAY = 2_958_465
_FALSE_LEAP_DAY = 60
_SECONDS = 86_400
# WEEKDAY's kinds: the day that starts the week (Sunday is 0), and its number.
_WEEKS = {1: (0, 1), 2: (1, 1), 3: (1, 0)} | {kind: (kind - 10, 1) for kind in range(11, 18)}


def _shift(at: Place) -> int:
    return DAYS_1900_TO_1904 if at.sheet.book.from_1904 else 0


def day_number(at: Place, serial: float) -> int:
    """The day as the 1900 system numbers it."""
    day = int(serial + 0.5 / _SECONDS) + _shift(at)
    require(serial >= 0 and day <= _LAST_DAY)
    return day


def calendar_date(at: Place, serial: float) -> tuple[int, int, int]:
    day = day_number(at, serial)
    if day in (0, _FALSE_LEAP_DAY):
        return (1900, 2, 29) if day else (1900, 1, 0)
    found = _DAY_ZERO + timedelta(day + (day < _FALSE_LEAP_DAY))
    return found.year, found.month, found.day


def _serial(at: Place, year: int, month: int, day: int) -> int:
    years, month = divmod(month - 1, 12)
    first = (date(year + years, month + 1, 1) - _DAY_ZERO).days
    serial = first - (first <= _FALSE_LEAP_DAY) + day - 1
    require(_shift(at) <= serial <= _LAST_DAY)
    return serial - _shift(at)


@standard()
def date_(at: Place, year: int, month: float, day: float) -> int:
    require(0 <= year <= 9999)
    return _serial(at, year + 1900 * (year < 1900), int(month // 1), int(day // 1))


@standard()
def datevalue(at: Place, text: str) -> int:
    found = re.fullmatch(r" *(\d{4})[-/](\d\d?)[-/](\d\d?) *", text)
    if not found:
        raise Unverified(f"Which day the text {quote(text)} is depends on the region; use DATE.")
    year, month, day = map(int, found.groups())
    require(year >= 1900 and 1 <= month <= 12 and 1 <= day <= monthrange(year, month)[1], "#VALUE!")
    return _serial(at, year, month, day)


@standard()
def year(at: Place, serial: float) -> int:
    return calendar_date(at, serial)[0]


@standard()
def month(at: Place, serial: float) -> int:
    return calendar_date(at, serial)[1]


@standard()
def day(at: Place, serial: float) -> int:
    return calendar_date(at, serial)[2]


@standard()
def weekday(at: Place, serial: float, kind: int = 1) -> int:
    require(kind in _WEEKS)
    first, number = _WEEKS[kind]
    return (day_number(at, serial) - 1 - first) % 7 + number


@standard()
def eomonth(at: Place, start: Plain, months: Plain) -> int:
    year, month, _ = calendar_date(at, strict_number(start))
    return _serial(at, year, month + int(strict_number(months)) + 1, 0)


@standard()
def edate(at: Place, start: Plain, months: Plain) -> int:
    year, month, _ = calendar_date(at, eomonth(at, start, months))
    return _serial(at, year, month, min(day(at, strict_number(start)), monthrange(year, month)[1]))


@standard()
def days(at: Place, end: float, start: float) -> int:
    return day_number(at, end // 1) - day_number(at, start // 1)


@standard()
def time(hours: int, minutes: int, seconds: int) -> float:
    total = hours * 3600 + minutes * 60 + seconds
    require(total >= 0 and max(hours, minutes, seconds) <= 32_767)
    return total % _SECONDS / _SECONDS


def _seconds(serial: float) -> int:
    require(0 <= serial < _LAST_DAY + 1)
    return int(serial % 1 * _SECONDS + 0.5) % _SECONDS


@standard()
def hour(serial: float) -> int:
    return _seconds(serial) // 3600


@standard()
def minute(serial: float) -> int:
    return _seconds(serial) // 60 % 60


@standard()
def second(serial: float) -> int:
    return _seconds(serial) % 60


@standard()
def now(at: Place) -> float:
    moment = datetime.now()
    return _serial(at, moment.year, moment.month, moment.day) + time(
        moment.hour, moment.minute, moment.second
    )


@standard()
def today(at: Place) -> int:
    return int(now(at))
