import os

import pytest

from warsheet import FileError
from warsheet.core.files import read_whole_file, write_whole_file


@pytest.mark.parametrize(
    ("step", "error", "says"),
    [
        ("fsync", OSError(28, "No space left"), "No space left"),
        ("replace", PermissionError(), "open in Excel"),
    ],
)
def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch, step, error, says):
    def fail(*_):
        raise error

    path = tmp_path / "army.xlsx"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, step, fail)
    with pytest.raises(FileError, match=says):
        write_whole_file(path, b"new")
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("army.xlsx", b"old")]


def test_a_folder_is_neither_read_nor_replaced(tmp_path):
    for use in (read_whole_file, lambda path: write_whole_file(path, b"")):
        with pytest.raises(FileError, match="is a folder"):
            use(tmp_path)
