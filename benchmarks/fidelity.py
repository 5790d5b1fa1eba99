"""How many of the values that Excel saved does warsheet work out again?

    python benchmarks/fidelity.py FOLDER... [-v]

Each workbook's formulas lose their saved values, so that none can be echoed, and are recalculated.
openpyxl reads both versions. Formulas that roll dice or read the clock are not counted, though those that
depend on them are. -v lists the cells that are silently wrong.
"""

import io
import math
import re
import sys
import warnings
from collections import Counter
from pathlib import Path

import openpyxl

from warsheet.core.errors import WarsheetError
from warsheet.recalc.workbook import recalculate
from warsheet.xlsx.package import Package

NEVER_THE_SAME = re.compile(r"\b(RAND\w*|NOW|TODAY|CELL|INFO)\(")
VERDICTS = ("Reproduced", "Reported", "Silently wrong")


def without_values(data):
    package = Package(data)
    for sheet in package.worksheets():
        root = package.xml(sheet.part)
        for cell in root.iterfind(".//{*}c[{*}f]"):
            cell[:] = cell.findall("{*}f")
            cell.attrib.pop("t", None)
            cell.attrib.pop("vm", None)
        package.write(sheet.part, root)
    return package.to_bytes()


def read(data, saved):
    """The saved values, or the formulas, by sheet and cell."""
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=saved)
    # Dates are compared as the numbers that they are.
    book._date_formats = book._timedelta_formats = set()
    found = {}
    for sheet in book.worksheets:
        sheet.reset_dimensions()
        for cell in (cell for row in sheet.iter_rows() for cell in row):
            value = getattr(cell.value, "text", cell.value)
            if value is not None and (saved or (cell.data_type == "f" and isinstance(value, str))):
                found[sheet.title, cell.coordinate] = value
    return found


def agree(excel, ours):
    if {type(excel), type(ours)} <= {int, float}:
        return math.isclose(excel, ours, rel_tol=1e-9, abs_tol=1e-12)
    return (type(excel), excel) == (type(ours), ours)


def verdicts(path):
    data = path.read_bytes()
    formulas = {place: text for place, text in read(data, False).items() if not NEVER_THE_SAME.search(text)}
    try:
        done = recalculate(without_values(data), list_changes=False)
    except WarsheetError:
        yield from ["Reported"] * len(formulas)
        return
    said = {(finding.sheet, finding.cell): finding.status for finding in done.findings}
    sides = read(data, True), read(done.data, True)
    for place, formula in formulas.items():
        values = [side.get(place, "") for side in sides]
        if said.get(place) != "unverified" and agree(*values):
            yield "Reproduced"
        elif place in said:
            yield "Reported"
        else:
            yield "Silently wrong"
            if "-v" in sys.argv:
                print(path.name, *place, formula, values)


def main():
    warnings.simplefilter("ignore")
    folders = [Path(word) for word in sys.argv[1:] if word != "-v"] or sys.exit(__doc__)
    print(f"| Folder | Workbooks | Formulas | {' | '.join(VERDICTS)} |\n{'|---' * 6}|")
    for folder in folders:
        paths = sorted(folder.glob("*.xlsx"))
        tally = Counter(verdict for path in paths for verdict in verdicts(path))
        shares = " | ".join(f"{tally[verdict] / max(tally.total(), 1):.2%}" for verdict in VERDICTS)
        print(f"| {folder.name} | {len(paths)} | {tally.total():,} | {shares} |", flush=True)


if __name__ == "__main__":
    main()
