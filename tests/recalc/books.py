"""Workbooks written as XML, so that a test says exactly what is in the file."""

import io
import re
import zipfile
from typing import NamedTuple
from xml.sax.saxutils import escape

import openpyxl
from openpyxl.utils import coordinate_to_tuple

from warsheet.recalc.workbook import recalculate

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
SHEET = "xl/worksheets/sheet1.xml"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"


class Formula(NamedTuple):
    text: str
    saved: object = None
    options: str = ""
    cell_options: str = ""


def array(text, ref, saved=None):
    return Formula(text, saved, f' t="array" ref="{ref}"')


def spill(text, ref, saved=None):
    return array(text, ref, saved)._replace(cell_options=' cm="1"')


def _cell(place, value):
    if isinstance(value, str) and value.startswith("="):
        value = Formula(value[1:])
    formula, own = "", ""
    if isinstance(value, Formula):
        formula, own, value = f"<f{value.options}>{escape(value.text)}</f>", value.cell_options, value.saved
    if isinstance(value, str) and not formula:
        return f'<c r="{place}" t="inlineStr"><is><t xml:space="preserve">{escape(value)}</t></is></c>'
    own += {str: ' t="str"', bool: ' t="b"'}.get(type(value), "")
    stored = "" if value is None else f"<v>{escape(value) if isinstance(value, str) else value + 0}</v>"
    return f'<c r="{place}"{own}>{formula}{stored}</c>'


def sheet_xml(cells, after=""):
    rows = {}
    for place in sorted(cells, key=coordinate_to_tuple):
        rows.setdefault(coordinate_to_tuple(place)[0], []).append(_cell(place, cells[place]))
    data = "".join(f'<row r="{row}">{"".join(each)}</row>' for row, each in rows.items())
    return f'<worksheet xmlns="{MAIN}" xmlns:r="{OFFICE}"><sheetData>{data}</sheetData>{after}</worksheet>'


def relationships(*links):
    """Each link is a type, or its last word, and a target."""
    entries = "".join(
        f'<Relationship Id="rId{n}" Type="{kind if "/" in kind else f"{OFFICE}/{kind}"}" Target="{target}"/>'
        for n, (kind, target) in enumerate(links, 1)
    )
    return f'<Relationships xmlns="{PACKAGE}/relationships">{entries}</Relationships>'


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def book(cells, after="", names=None, settings="", saved_on=None, **others):
    """The sheet Main, and one for each keyword. `after` follows Main's cells; `settings` precede the tabs."""
    sheets = [sheet_xml(cells, after), *map(sheet_xml, others.values())]
    paths = [f"worksheets/sheet{n}.xml" for n in range(1, len(sheets) + 1)]
    tabs = "".join(
        f'<sheet name="{name}" sheetId="{n}" r:id="rId{n}"/>' for n, name in enumerate(["Main", *others], 1)
    )
    defined = "".join(
        f'<definedName name="{name}">{escape(text)}</definedName>' for name, text in (names or {}).items()
    )
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Default Extension="xml" ContentType="application/xml"/>'
        f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
        + "".join(f'<Override PartName="/xl/{path}" ContentType="{_TYPE}.worksheet+xml"/>' for path in paths)
        + "</Types>",
        "_rels/.rels": relationships(
            ("officeDocument", "xl/workbook.xml"),
            *[(f"{PACKAGE}/relationships/metadata/core-properties", "core.xml")] * bool(saved_on),
        ),
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{OFFICE}">{settings}<sheets>{tabs}</sheets>'
        f"<definedNames>{defined}</definedNames></workbook>",
        "xl/_rels/workbook.xml.rels": relationships(*(("worksheet", path) for path in paths)),
    }
    if saved_on:
        parts["core.xml"] = f"<coreProperties><modified>{saved_on}</modified></coreProperties>"
    return zipped(parts | {f"xl/{path}": sheet for path, sheet in zip(paths, sheets, strict=True)})


def changed(data, part, old, new):
    parts = parts_of(data)
    assert old.encode() in parts[part]
    return zipped(parts | {part: parts[part].replace(old.encode(), new.encode())})


def saved_values(data, sheet=0):
    """As openpyxl reads them."""
    workbook = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
    rows = workbook.worksheets[sheet].iter_rows()
    return {cell.coordinate: cell.value for row in rows for cell in row if cell.value is not None}


def calculated(cells, **options):
    return saved_values(recalculate(book(cells, **options)).data)


def statuses(done):
    return {finding.cell: finding.status for finding in done.findings}


def formula_element(data, place):
    return re.search(rf'<c r="{place}"[^>]*>(<f.*?</f>)', parts_of(data)[SHEET].decode())[1]
