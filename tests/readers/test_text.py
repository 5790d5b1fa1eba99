import subprocess
import sys

import pytest

from warsheet.core.errors import FileError
from warsheet.readers.text import decode, read_text

TEXT = "unit,name\nLevy,Légion d’élite – Größe\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_any_encoding_and_line_end_gives_the_same_text(tmp_path, encoding, line_end):
    path = tmp_path / "лист.csv"
    path.write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert read_text(path) == TEXT


@pytest.mark.parametrize(
    ("name", "encoding"), [("Дружина", "cp1251"), ("Légion", "mac-roman"), ("Légion", "cp850")]
)
def test_another_code_page_is_refused_rather_than_garbled(name, encoding):
    with pytest.raises(FileError, match=r"list\.csv, line 2, .*UTF-8"):
        decode(f"name\n{name}\n".encode(encoding), "list.csv")


def test_the_code_page_of_a_windows_machine_is_understood_there(monkeypatch):
    monkeypatch.setattr("locale.getencoding", lambda: "cp1251")
    assert decode("Дружина".encode("cp1251"), "list.csv") == "Дружина"


def test_a_binary_file_is_refused():
    with pytest.raises(FileError, match="not a text file"):
        decode(b"%PDF-1.7 and then some\0 bytes that are no text", "list.csv")


def test_reading_text_does_not_load_pandas():
    code = "import sys, warsheet.readers.text; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
