"""TEXT and FIXED, with the decimal point and the names of months of English. An odd format is unverified."""

import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

from warsheet.core.words import quote
from warsheet.recalc.model.conversions import exact, is_regional, number_in, number_text, to_number, to_text
from warsheet.recalc.model.days import SECONDS, calendar_date, from_1904
from warsheet.recalc.model.values import Fault, Plain, Unverified
from warsheet.recalc.standard import dates
from warsheet.recalc.standard.maths import rounded
from warsheet.recalc.standard.registry import require, standard

_TOKEN = re.compile(
    r'"[^"]*"|[\\_].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL
)
_COLOUR = re.compile(r"\[(black|blue|cyan|green|magenta|red|white|yellow|color ?\d+)\]", re.IGNORECASE)
_FRACTION = re.compile(r"(?:([#0]) )?(\?{1,3}|[#0])/(\?{1,3}|[1-9]\d{0,3})")
_SCIENTIFIC = re.compile(r"0(?:\.(0+))?([eE])\+(0+)")
_GENERAL_WIDTH = 11
_DIGITS = ("0", "#", "?")
_BLANK_DIGIT = {"0": "0", "#": "", "?": " "}
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday"


class _Unknown(Exception):
    """A code that is not followed here."""


@standard()
def text(value: Plain, code: str) -> str:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        elif not _COLOUR.fullmatch(token):
            sections[-1].append(token)
    try:
        if isinstance(value, bool) or (
            isinstance(value, str) and number_in(value) is None and not is_regional(value)
        ):
            section = sections[-1] if len(sections) == 4 or "@" in sections[-1] else ["@"]
            return "".join(to_text(value) if token == "@" else _literal(token) for token in section)
        if len(sections) > 1 and "@" in sections[-1]:
            sections.pop()
        return _number(to_number(value), sections)
    except _Unknown:
        raise Unverified(f"warsheet does not know the number format {quote(code)}.") from None


def _literal(token: str) -> str:
    if token[0] == '"' and len(token) > 1:
        return token[1:-1]
    if token[0] in "\\_" and len(token) > 1:
        return token[1] if token[0] == "\\" else " "
    # A bare letter may be a code in another language: TT.MM.JJJJ is a German date.
    if len(token) > 1 or (token.isalpha() and token != "x") or token in '*@/#?0"[\\_':
        raise _Unknown
    return token


def _number(number: float, sections: Sequence[list[str]]) -> str:
    which = 1 if number < 0 and len(sections) > 1 else 2 if number == 0 and len(sections) > 2 else 0
    tokens = sections[which]
    if any(map(_unit, tokens)):
        if number < 0 and from_1904.get():
            raise _Unknown
        require(number >= 0, "#VALUE!")
        return _moment(number, tokens)
    shown = _unsigned(abs(number), tokens)
    # A negative number that rounds to nothing loses its sign.
    return "-" + shown if number < 0 and not which and shown != _unsigned(0.0, tokens) else shown


def _unit(token: str) -> str:
    """The letter of a date's or a time's code; `[h]` counts hours past 24."""
    found = re.fullmatch(r"([ymdhs])\1*|\[([hms])\2?\]", token.lower())
    return (found[1] or found[2]) if found else ""


def _general(number: float) -> str:
    """As a cell with no format shows it, in at most 11 characters."""
    if len(whole := number_text(number)) <= _GENERAL_WIDTH and "E" not in whole:
        return whole
    power = exact(number).adjusted()
    if -4 <= power < _GENERAL_WIDTH - 1:
        return number_text(float(rounded(number, max(_GENERAL_WIDTH - 2 - max(power, 0), 0))))
    if -10 < power < _GENERAL_WIDTH or abs(power) > 98:
        raise _Unknown
    value = rounded(number, 5 - power).normalize()
    return f"{value.scaleb(-value.adjusted()):f}E{value.adjusted():+03d}"


def _unsigned(number: float, tokens: list[str]) -> str:
    places = [n for n, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        return "".join(
            _general(number) if token.lower() in ("general", "@") else _literal(token) for token in tokens
        )
    start, end = places[0], places[-1] + 1
    start -= tokens[start - 1 : start] == ["."]
    while end < len(tokens) and (
        tokens[end] in ",./" or ("/" in tokens[start:end] and tokens[end].isdigit())
    ):
        end += 1
    before, after = ("".join(map(_literal, side)) for side in (tokens[:start], tokens[end:]))
    value, body = exact(number).scaleb(2 * tokens.count("%")), "".join(tokens[start:end])
    if found := _FRACTION.fullmatch(body):
        return before + _fraction(Fraction(value), *found.groups()) + after
    if found := _SCIENTIFIC.fullmatch(body):
        decimals = len(found[1] or "")
        value = rounded(float(value), decimals - value.adjusted()) if value else value
        power = value.adjusted() if value else 0
        return f"{before}{value.scaleb(-power):.{decimals}f}{found[2]}{power:+0{len(found[3]) + 1}d}{after}"
    if re.fullmatch(r"0+(?:[- :]0+)+", body):
        return before + _grouped(value, body) + after
    return before + _decimal(value, body) + after


def _grouped(value: Decimal, body: str) -> str:
    """Digits laid into a pattern such as 00-00, from the right."""
    digits = list(_decimal(value, "0" * body.count("0")))
    laid = [digits.pop() if slot == "0" else slot for slot in reversed(body)]
    return "".join(digits + laid[::-1])


def _decimal(value: Decimal, body: str) -> str:
    found = re.fullmatch(r"([0#?]+(?:,[0#?]+)*)?(\.?)([0#?]*)(,*)", body)
    # 0,00 and #.##0 are written for a region with a decimal comma.
    if not found or "#0" in found[3] or re.search(r"^0,0+$|,[0#?]{1,2}$", found[1] or ""):
        raise _Unknown
    whole, point, decimals, thousands = found.groups("")
    value = value.scaleb(len(decimals) - 3 * len(thousands)).to_integral_value(ROUND_HALF_UP)
    digits = f"{value:f}".zfill(len(decimals))
    cut = len(digits) - len(decimals)
    left, right = digits[:cut].lstrip("0"), digits[cut:].rstrip("0")
    slots = whole.replace(",", "")
    left = "".join(_BLANK_DIGIT[slot] for slot in slots[: max(len(slots) - len(left), 0)]) + left
    if "," in whole:
        left = re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", left)
        if " " in left:
            raise _Unknown
    return left + point + right + "".join(_BLANK_DIGIT[slot] for slot in decimals[len(right) :])


def _fraction(value: Fraction, whole: str | None, above: str, below: str) -> str:
    units, rest = divmod(value, 1) if whole else (0, value)
    if below.isdigit():
        top, bottom = int(rest * int(below) + Fraction(1, 2)), int(below)
    else:
        top, bottom = rest.limit_denominator(10 ** len(below) - 1).as_integer_ratio()
        # Excel stops at the last step of the continued fraction that fits, which may not be the closest.
        if abs(rest - Fraction(top, bottom)) * 2 * bottom**2 >= 1:
            raise _Unknown
    if whole and top in (0, bottom):
        if above[0] != "?":
            raise _Unknown
        return f"{units + top // bottom}{' ' * (len(above) + len(below) + 2)}"
    lead = f"{units or _BLANK_DIGIT[whole]} " if whole else ""
    return f"{lead}{top:>{len(above)}}/{bottom:<{len(below)}}"


def _moment(serial: float, tokens: Sequence[str]) -> str:
    try:
        year, month, day = calendar_date(serial)
    except Fault:
        raise Fault("#VALUE!") from None
    hour, weekday = dates.hour(serial), _DAYS.split()[dates.weekday(serial) - 1]
    lower = [token.lower() for token in tokens]
    codes = [(n, token) for n, token in enumerate(lower) if _unit(token)]
    units = "".join(_unit(code) for _, code in codes)
    if "sm" in units or (any(code[0] == "[" for _, code in codes) and units not in "hms"):
        raise _Unknown
    clock = (hour - 1) % 12 + 1 if {"am/pm", "a/p"} & set(lower) else hour
    name = _MONTHS.split()[month - 1]
    words = {"mmm": name[:3], "mmmm": name, "mmmmm": name[0], "ddd": weekday[:3], "dddd": weekday}
    words |= dict.fromkeys(("y", "yy"), f"{year % 100:02}") | dict.fromkeys(
        ("yyy", "yyyy", "yyyyy"), str(year)
    )
    words |= {"ddddd": weekday, "am/pm": "AM" if hour < 12 else "PM", "/": "/"}
    figures = {"m": month, "d": day, "h": clock, "s": dates.second(serial)}
    shown = {n: token[0 if hour < 12 else 2] for n, token in enumerate(tokens) if lower[n] == "a/p"}
    for index, (place, code) in enumerate(codes):
        after_hour = index > 0 and _unit(codes[index - 1][1]) == "h"
        before_second = index + 1 < len(codes) and _unit(codes[index + 1][1]) == "s"
        if code[0] == "[":
            elapsed = int(serial * SECONDS + 0.5) // {"h": 3600, "m": 60, "s": 1}[code[1]]
            shown[place] = f"{elapsed:0{len(code) - 2}}"
        elif len(code) <= 2 and code[0] in figures:
            minutes = code[0] == "m" and (after_hour or before_second)
            shown[place] = f"{dates.minute(serial) if minutes else figures[code[0]]:0{len(code)}}"
    return "".join(shown.get(n) or words.get(lower[n]) or _literal(token) for n, token in enumerate(tokens))


@standard()
def fixed(number: float, decimals: int | None = None, no_commas: bool = False) -> str:
    decimals = 2 if decimals is None else decimals
    require(decimals <= 127, "#VALUE!")
    return f"{rounded(number, decimals) + 0:{'' if no_commas else ','}.{max(decimals, 0)}f}"
