"""Making small workbooks, and reading them back by other means than warsheet's own."""

import io
import json
import warnings
import zipfile

import openpyxl
from lxml import etree

from warsheet.recalc.workbook import recalculate


def saved(book):
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def workbook(**cells):
    book = openpyxl.Workbook()
    for place, value in cells.items():
        book.active[place] = value
    return book


def calculated(book):
    return recalculate(saved(book)).data


def opened(data, **options):
    return openpyxl.load_workbook(io.BytesIO(data), **options)


def values(data):
    """openpyxl reads an empty text as None when a formula gave it, so here it always is."""
    return {
        sheet.title: [tuple(None if cell == "" else cell for cell in row) for row in sheet.values]
        for sheet in opened(data, data_only=True)
    }


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def edited(data, part, old, new):
    files = parts(data)
    assert old.encode() in files[part]
    return zipped(files | {part: files[part].replace(old.encode(), new.encode())})


def vba_modules(data):
    with warnings.catch_warnings(action="ignore"):  # oletools uses old names of pyparsing's.
        from oletools.olevba import VBA_Parser

    parser = VBA_Parser("book.xlsm", data=data)
    return {name.rpartition(".")[0]: code for _, _, name, code in parser.extract_macros()}


def lite_properties(data, part="xl/webextensions/webextension1.xml"):
    root = etree.fromstring(parts(data)[part])
    return {entry.get("name"): json.loads(entry.get("value")) for entry in root.iter("{*}property")}
