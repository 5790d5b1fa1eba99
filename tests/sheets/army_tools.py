"""Making army sheets, and reading and filling them in as a player does: by what is printed on them."""

import io
from pathlib import Path

import openpyxl
import pypdf

from warsheet.readers.rulebooks import rulebook_from
from warsheet.recalc.workbook import recalculate
from warsheet.sheets.army.making import make_army_sheet
from warsheet.sheets.army.template import army_template
from warsheet.sheets.finish import Target, render

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "workbooks"
LONG_NAME = "The Most Honourable and Ancient Company of Gentlemen Pensioners of the Marches"
AWKWARD_NAMES = ["=1+1", "#table[", "Дружина", '"@a" *b* $c$ _x0041_', LONG_NAME]


def make(roster=None, rules="adlg", kind="xlsx", paper="a4", template=None, host="plain", **options):
    """The file's bytes, and all that needs attention."""
    rulebook, target = rules and rulebook_from(str(rules)), Target(Path(f"army.{kind}"), host, paper)
    sheet = make_army_sheet(roster, rulebook, army_template(template), pdf=target.is_pdf, **options)
    data, problems = render(sheet.book, target)
    return data, [*sheet.problems, *problems]


def write_roster(folder, *rows, name="list.csv"):
    path = folder / name
    lines = (",".join('"' + str(cell).replace('"', '""') + '"' for cell in row) for row in rows)
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def pdf_pages(data):
    return [" ".join(page.extract_text().split()) for page in pypdf.PdfReader(io.BytesIO(data)).pages]


class Sheet:
    def __init__(self, data, name="Army"):
        self.data = data
        self.name = name
        self.page = openpyxl.load_workbook(io.BytesIO(data), data_only=True)[name]
        hidden = {key for key, column in self.page.column_dimensions.items() if column.hidden}
        self.cells = [
            cell
            for row in self.page.iter_rows()
            for cell in row
            if cell.value not in (None, "")
            if cell.column_letter not in hidden and not self.page.row_dimensions[cell.row].hidden
        ]
        self.text = "\n".join(str(cell.value) for cell in self.cells)

    def find(self, text):
        return next(cell for cell in self.cells if cell.value == text)

    def tile(self, label):
        return self.find(label).offset(1, 0).value

    def cell(self, row, heading):
        """`row` is a row's number, or some text in it."""
        top = self.find("Qty" if self.name == "Army" else "Your unit").row
        column = next(cell.column for cell in self.page[top] if cell.value == heading)
        return self.page.cell(row if isinstance(row, int) else self.find(row).row, column)

    def row(self, row, *headings):
        return [self.cell(row, heading).value for heading in headings]

    def changed(self, changes):
        """After typing in cells, given by row and heading."""
        book = openpyxl.load_workbook(io.BytesIO(self.data))
        for place, value in changes.items():
            book[self.name][place if isinstance(place, str) else self.cell(*place).coordinate] = value
        book.save(stream := io.BytesIO())
        return Sheet(recalculate(stream.getvalue()).data, self.name)
