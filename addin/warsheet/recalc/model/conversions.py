"""How a spreadsheet turns one kind of value into another, and compares them."""

import math
import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from warsheet.core.words import quote
from warsheet.recalc.model.days import YEAR_FIRST, real_day
from warsheet.recalc.model.values import Fault, Plain, Scalar, Unverified

_NUMBER = re.compile(r" *([+-]?) *((?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?) *(%?) *", re.ASCII)
_TIME = re.compile(r" *(\d{1,4}):([0-5]?\d)(?::([0-5]?\d(?:\.\d+)?))? *", re.ASCII)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
# Dates, money and grouped digits: whether they are numbers, and which, depends on the computer's region.
_REGIONAL = re.compile(
    rf"(?! *[+-]{{2}})[ ($€£¥+-]*+(?:{_MONTH}[ ,./-]*+)?\d(?:[\d ,./:%$€£¥)-]|{_MONTH}|[ap]m?\b)*+(?<![:/])",
    re.IGNORECASE,
)
# The order in which Excel sorts signs, all before digits and letters. It passes over ' and -.
_SIGNS = ' \xa0\t\n\r!"#$%&()*,./:;?@[\\]^_`{|}~+<=>'
_SIGN_ORDER = str.maketrans(
    dict(zip(_SIGNS, map(chr, range(len(_SIGNS))), strict=True)) | dict.fromkeys("'-–—")
)
_KIND_ORDER = {float: 0, str: 1, bool: 2}
_BLANKS: dict[type, Plain] = {float: 0.0, str: "", bool: False, type(None): 0.0}
_LONGEST_DECIMAL = 20


def round15(number: float) -> float:
    """A number as the sheet sees it, to 15 digits."""
    return float(f"{number:.15g}")


def exact(number: float) -> Decimal:
    return Decimal(f"{number:.15g}")


def number_in(text: str) -> float | None:
    """The number that text spells in every region: digits, a percentage, a time, or a date year first."""
    if found := _NUMBER.fullmatch(text):
        number = float(found[1] + found[2]) / (100 if found[3] else 1)
        return number if math.isfinite(number) else None
    if found := _TIME.fullmatch(text):
        return (int(found[1]) * 3600 + int(found[2]) * 60 + float(found[3] or 0)) / 86400
    if found := YEAR_FIRST.fullmatch(text):
        day = real_day(int(found[1]), int(found[3]), int(found[4]))
        return None if day is None else day + (number_in(found[5] or "0") or 0.0)
    return None


def is_regional(text: str) -> bool:
    return bool(_REGIONAL.fullmatch(text)) and not YEAR_FIRST.fullmatch(text.strip())


def to_number(value: Scalar) -> float:
    if type(value) is float:
        return value
    if isinstance(value, Fault):
        raise value
    if not isinstance(value, str):
        return float(value or 0)
    if (number := number_in(value)) is not None:
        return number
    if is_regional(value):
        raise Unverified(
            f"Which number the text {quote(value)} is depends on the region; enter it as a number."
        )
    raise Fault("#VALUE!", f"The text {quote(value)} is used as a number.")


def to_whole(value: Scalar) -> int:
    number = value if type(value) is float else to_number(value)
    return int(number if number.is_integer() else round15(number))


def number_text(number: float) -> str:
    text = f"{number + 0.0:.15G}"
    if "E" in text and len(written_out := f"{Decimal(text):f}") - (number < 0) <= _LONGEST_DECIMAL:
        return written_out
    return text


def to_text(value: Scalar) -> str:
    if type(value) is str:
        return value
    if type(value) is float:
        return number_text(value)
    if isinstance(value, Fault):
        raise value
    return "" if value is None else str(value).upper()


def to_logical(value: Scalar) -> bool:
    if isinstance(value, Fault):
        raise value
    if not isinstance(value, str):
        return bool(value)
    if value.lower() not in ("true", "false"):
        raise Fault("#VALUE!", f"The text {quote(value)} is used as TRUE or FALSE.")
    return value.lower() == "true"


def to_plain(value: Scalar) -> Plain:
    if isinstance(value, Fault):
        raise value
    return value


@lru_cache(maxsize=65_536)
def text_order(text: str) -> tuple[str, str, int, str]:
    """Text in alphabetical order: case never counts, accents and hyphens only to break a tie."""
    lower = text.lower()
    accented = unicodedata.normalize("NFD", lower).translate(_SIGN_ORDER)
    bare = "".join(letter for letter in accented if not unicodedata.combining(letter))
    if not bare.isascii():
        raise Unverified(f"Where {quote(text)} comes in alphabetical order depends on the region.")
    return bare, accented, len(lower), lower


def compare(left: Plain, right: Plain) -> int:
    """Below, at or above zero. Numbers come before text, and text before FALSE and TRUE."""
    if left is None:
        left = _BLANKS[type(right)]
    if right is None:
        right = _BLANKS[type(left)]
    if type(left) is not type(right):
        return _KIND_ORDER[type(left)] - _KIND_ORDER[type(right)]
    if left == right:
        return 0
    if isinstance(left, str) and isinstance(right, str):
        first, second = text_order(left), text_order(right)
        return (first > second) - (first < second)
    assert isinstance(left, float | bool)
    assert isinstance(right, float | bool)
    if abs(left - right) < 1e-14 * abs(left) and round15(left) == round15(right):
        return 0
    return 1 if left > right else -1


def equal(left: Plain, right: Plain) -> bool:
    if type(left) is str or type(right) is str:
        left, right = ("" if side is None else side for side in (left, right))
        return type(left) is str and type(right) is str and left.lower() == right.lower()
    return compare(left, right) == 0


def snap(total: float, last: float) -> float:
    """Excel calls a sum zero when its last term cancels the rest but for rounding."""
    return 0.0 if abs(total) < abs(last) * 2**-50 else total


@lru_cache(maxsize=1024)
def wildcards(pattern: str, whole: bool = True) -> re.Pattern[str]:
    """`*`, `?` and `~` as a pattern for lower-case text. No `*` but the last is ever tried twice."""
    pieces = [""]
    for token in re.findall(r"~[*?~]|.", pattern.lower(), re.DOTALL):
        if token == "*":
            pieces.append("")
        else:
            pieces[-1] += "." if token == "?" else re.escape(token[-1])
    first, *others = pieces
    last = f".*{others.pop()}" if whole and others else ""
    return re.compile(first + "".join(f"(?>.*?{piece})" for piece in others) + last, re.DOTALL)


def has_wildcards(text: str) -> bool:
    return "*" in text or "?" in text or "~" in text
