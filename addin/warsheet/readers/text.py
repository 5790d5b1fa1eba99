"""A text file as people save it: any Unicode form or a Windows code page, with any line ends."""

import codecs
import locale
import re
from contextlib import suppress
from pathlib import Path

from warsheet.core.errors import FileError
from warsheet.core.files import read_whole_file

MAX_TEXT = 20_000_000

# UTF-32 comes first, since its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
# What Cyrillic, Greek, Japanese, DOS or old Mac text looks like when it is read as Windows-1252.
_GARBLED = re.compile(r"[À-ÖØ-öø-ÿ]{4}|[A-Za-z][‚ƒˆ‰ŠŒŽŸ¤¢¥³¹¿][a-z]|(?:ƒ.){2}|[ÃÂ][\xa1-\xbf]")
_REMEDY = "save it again as UTF-8 (in Excel, 'CSV UTF-8')"


def read_text(path: Path, most: int = MAX_TEXT) -> str:
    """The file's text, with no byte order mark and with \\n for every line end. `most` is in bytes."""
    return decode(read_whole_file(path, most), str(path))


def decode(data: bytes, name: str) -> str:
    text = _characters(data, name)
    # A final Ctrl-Z is how DOS tools end a file.
    text = text.lstrip("\ufeff").rstrip("\0\x1a")
    if "\0" in text:
        raise FileError(f"{name} is not a text file; {_REMEDY}.")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _characters(data: bytes, name: str) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _unmarked_utf16(data)
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
    if not encoding:
        with suppress(UnicodeDecodeError):
            if (page := _code_page()) != "cp1252":
                return data.decode(page)
            if not _GARBLED.search(text := data.decode(page)):
                return text
    raise FileError(f"{name}, line {line}, is in an encoding that cannot be told for sure; {_REMEDY}.")


def _unmarked_utf16(data: bytes) -> str | None:
    start = data.rstrip(b"\0")[:2000]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) * 8 <= len(start):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _code_page() -> str:
    """The one in which Excel on this machine saves a plain CSV file."""
    page = locale.getencoding().lower()
    return page if re.fullmatch(r"cp(125\d|874|9\d\d)", page) else "cp1252"
