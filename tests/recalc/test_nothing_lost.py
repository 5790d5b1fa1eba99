"""One workbook with every kind of content: only saved values may change."""

import io
import re
import zipfile
from importlib.metadata import distribution

import openpyxl
import pytest
from lxml import etree
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.formatting.rule import CellIsRule
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table

from tests.recalc.books import MAIN, OFFICE, SHEET, changed, parts_of, relationships, saved_values, zipped
from warsheet.recalc.workbook import recalculate

CHART, TYPED_CHART = "xl/charts/chart1.xml", "xl/charts/chart2.xml"
SPARKLINES = (
    '<extLst><ext uri="{05C60535-1F16-4fd2-B633-F4F36F0B64E0}"><x14:sparklineGroups '
    'xmlns:x14="http://schemas.microsoft.com/office/spreadsheetml/2009/9/main"/></ext></extLst></worksheet>'
)


def _drawn():
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.title = "Army"
    sheet.append(["Unit", "Qty", "Each", "Cost"])
    for unit in (["Pikes", 4, 11], ["Bows", 2, 7], ["Knights", 3, 14]):
        sheet.append([*unit, "=Units[[#This Row],[Qty]]*Units[[#This Row],[Each]]"])
    sheet.add_table(Table(displayName="Units", ref="A1:D4"))
    workbook.defined_names["Limit"] = DefinedName("Limit", attr_text="Notes!$B$1")
    sheet["F1"], sheet["F2"], sheet["F3"] = "=Limit-SUM(Units[Cost])", "=B2*2", "=B3*2"
    sheet["G1"] = '=_xldudf_WG_CHANCE("d6",">="&B2)'
    sheet["H1"] = ArrayFormula("H1:H2", "=_xlfn.SEQUENCE(B2)")
    sheet["A2"].comment = Comment("Veterans", "Umpire")
    sheet.add_data_validation(DataValidation("whole", "1", "9", sqref="B2:B4"))
    sheet.conditional_formatting.add("F1", CellIsRule("lessThan", ["0"]))
    sheet.merge_cells("A9:C9")
    for column in (4, 3):
        chart = BarChart()
        chart.add_data(Reference(sheet, column, 1, column, 4), titles_from_data=True)
        sheet.add_chart(chart, f"J{column * 20}")
    workbook.create_sheet("Notes").append(["Limit", 200])
    data = io.BytesIO()
    workbook.save(data)
    return data.getvalue()


@pytest.fixture(scope="module")
def before():
    """As last calculated with 4 pikes; the player has since typed 5."""
    data = _drawn()
    for part, old, new in [
        (SHEET, "<f>B2*2</f>", '<f t="shared" ref="F2:F3" si="0">B2*2</f>'),
        (SHEET, "<f>B3*2</f>", '<f t="shared" si="0"/>'),
        (SHEET, '<c r="H1"', '<c r="H1" cm="1"'),
        (SHEET, "</worksheet>", SPARKLINES),
        ("[Content_Types].xml", "</Types>", '<Default Extension="bin" ContentType="x/vba"/></Types>'),
    ]:
        data = changed(data, part, old, new)
    links = f'<Relationship Id="i" Type="{OFFICE}/image" Target="../media/banner.png"/></Relationships>'
    data = changed(data, "xl/drawings/_rels/drawing1.xml.rels", "</Relationships>", links)
    with zipfile.ZipFile(distribution("xlwings").locate_file("xlwings/quickstart_standalone.xlsm")) as macros:
        extras = {
            "xl/vbaProject.bin": macros.read("xl/vbaProject.bin"),
            "xl/media/banner.png": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
            "xl/metadata.xml": f'<metadata xmlns="{MAIN}"/>',
            "xl/webextensions/webextension1.xml": '<we><property name="main.py" value="import x"/></we>',
            "xl/webextensions/_rels/taskpanes.xml.rels": relationships(("webextension", "webextension1.xml")),
        }
    data = recalculate(zipped(parts_of(data) | extras)).data
    return changed(data, SHEET, '<c r="B2" t="n"><v>4</v>', '<c r="B2" t="n"><v>5</v>')


@pytest.fixture(scope="module")
def after(before):
    return recalculate(before).data


def test_every_other_part_is_byte_for_byte_the_same_and_in_its_place(before, after):
    old, new = parts_of(before), parts_of(after)
    assert list(new) == list(old)
    assert {name for name in old if old[name] != new[name]} == {SHEET, CHART}
    for kind in ("comment", "tables/", "media/", "vbaProject", "webextension1", TYPED_CHART):
        assert any(kind in name for name in new), kind


def test_in_the_sheet_only_saved_values_and_the_spill_change(before, after):
    def without_values(data):
        text = parts_of(data)[SHEET].decode().replace('<row r="5"><c r="H5"><v>5</v></c></row>', "")
        return re.sub(r'<v>[^<]*</v>| ref="H1:H\d"', "", text)

    assert without_values(after) == without_values(before)
    for kept in ("dataValidation", "conditionalFormatting", "mergeCell", "sparklineGroups", 'cm="1"'):
        assert kept in without_values(after)


@pytest.mark.filterwarnings("ignore:Sparkline")
def test_the_values_are_fresh(after):
    values = saved_values(after)
    assert [values[place] for place in ("D2", "D3", "D4", "F1", "F2", "F3")] == [55, 14, 42, 89, 10, 4]
    assert values["G1"] == pytest.approx(2 / 6)
    assert [values[f"H{row}"] for row in range(1, 6)] == [1, 2, 3, 4, 5]


def test_a_chart_s_copy_of_its_series_is_refreshed(before, after):
    def points(data):
        return [v.text for v in etree.fromstring(parts_of(data)[CHART]).iterfind(".//{*}val//{*}v")]

    assert (points(before), points(after)) == (["44", "14", "42"], ["55", "14", "42"])


def test_a_workbook_that_is_up_to_date_comes_back_as_the_very_same_bytes(after):
    done = recalculate(after)
    assert (done.data, done.findings) == (after, [])
