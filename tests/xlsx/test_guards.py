import struct

import pytest

from tests.recalc.books import SHEET, book, changed, parts_of, zipped
from warsheet.core.errors import FileError, LimitError
from warsheet.recalc.workbook import recalculate
from warsheet.xlsx.guards import parse_xml

PLAIN = book({"A1": 2, "B1": "=A1*2"})
DOCTYPES = {
    "expanding": '<!DOCTYPE x [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>',
    "reading a file": '<!DOCTYPE x [<!ENTITY b SYSTEM "no-such-file.txt">]>',
}


def with_directory_field(offset, form, value):
    """The zip, with one field of the sheet's entry in its directory changed."""
    data = bytearray(PLAIN)
    struct.pack_into(form, data, data.rindex(b"PK\1\2") + offset, value)
    return bytes(data)


def test_a_zip_that_unpacks_past_the_limit_is_refused_unread():
    with pytest.raises(LimitError, match="1 GiB"):
        recalculate(with_directory_field(24, "<I", 2**30 + 1))


def test_a_zip_that_understates_its_size_is_refused():
    with pytest.raises(FileError, match="damaged"):
        recalculate(with_directory_field(24, "<I", 20))


def test_a_zip_with_a_password_is_refused():
    with pytest.raises(FileError, match="password"):
        recalculate(with_directory_field(8, "<H", 1))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("doctype", DOCTYPES)
@pytest.mark.parametrize("part", [SHEET, "xl/workbook.xml", "_rels/.rels"])
def test_xml_entities_are_refused(part, doctype, encoding):
    parts = parts_of(PLAIN)
    parts[part] = (DOCTYPES[doctype] + parts[part].decode()).encode(encoding)
    with pytest.raises(FileError, match="entities"):
        recalculate(zipped(parts))


def test_a_part_too_large_for_a_tree_is_refused():
    with pytest.raises(LimitError, match="tags"):
        parse_xml(b"<a>" + b"<b/>" * 8_000_000 + b"</a>", "It")


def test_stray_cells_far_down_many_columns_are_refused(monkeypatch):
    monkeypatch.setattr("warsheet.xlsx.cells.MAX_EMPTY_CELLS", 1_500_000)
    with pytest.raises(LimitError, match="stray cells"):
        recalculate(book({"A1048576": 1, "B1048576": 1}))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({"content.xml": "<document/>"}), "not an .xlsx"),
        (zipped({name: part for name, part in parts_of(PLAIN).items() if name != SHEET}), "lacks its part"),
        (changed(PLAIN, SHEET, "<v>2</v>", "<v>two</v>"), "damaged value"),
        (changed(PLAIN, SHEET, '<c r="A1">', '<c r="A1" t="s">'), "damaged value"),
        (changed(PLAIN, SHEET, 'r="A1"', 'r="A0"'), "no valid address"),
    ],
    ids=["another kind", "no sheet", "bad number", "bad shared text", "bad address"],
)
def test_a_broken_workbook_is_named_with_the_cause(data, cause):
    with pytest.raises(FileError, match=f"army.xlsx.*{cause}"):
        recalculate(data, "army.xlsx")
