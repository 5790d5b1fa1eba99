"""A sheet is patched as text, so every other way of writing the same XML must give the same values."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from tests.recalc.books import SHEET, Formula, book, parts_of, saved_values, zipped
from warsheet.recalc.workbook import recalculate
from warsheet.xlsx.markup import decode, escape, unescape

CELLS = {"A1": 2, "B1": "a<b", "C1": Formula("A1*3", "old"), "A2": Formula("B1&C1", 0)}
FORMS = {
    "prefixed tags": lambda xml: re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x="),
    "single quotes": lambda xml: xml.replace('"', "'"),
    "no addresses": lambda xml: re.sub(r' r="\w+"', "", xml),
    "address last": lambda xml: re.sub(r'( r="\w+")( t="\w+")', r"\2\1", xml),
    "indented": lambda xml: xml.replace("><", ">\r\n  <"),
    "spaces in tags": lambda xml: xml.replace(">", " >"),
    "a cell in a comment": lambda xml: xml.replace("</row>", '<!--<c r="A1"><v>9</v></c>--></row>'),
    "CDATA": lambda xml: xml.replace("B1&amp;C1", "<![CDATA[B1&C1]]>"),
    "numbered characters": lambda xml: xml.replace("&lt;", "&#60;").replace("&amp;", "&#x26;"),
    "UTF-16": lambda xml: ('<?xml version="1.0" encoding="UTF-16"?>' + xml).encode("utf-16"),
    "byte-order mark": lambda xml: xml.encode("utf-8-sig"),
}


@pytest.mark.parametrize("form", FORMS)
def test_any_form_of_the_same_sheet(form):
    parts = parts_of(book(CELLS))
    parts[SHEET] = FORMS[form](parts[SHEET].decode())
    assert saved_values(recalculate(zipped(parts)).data) == {"A1": 2, "B1": "a<b", "C1": 6, "A2": "a<b6"}


@given(
    st.lists(st.text() | st.sampled_from(["_x000D_", "_x005F_", "&amp;", "]]>", "\r\n", "\0"])).map("".join)
)
def test_any_text_is_stored_as_well_formed_xml_and_read_back(text):
    assert decode(etree.fromstring(f"<v>{escape(text)}</v>").text or "") == text
    assert unescape(escape(text)) == text
