import pytest

from tests.recalc.books import SHEET, Formula, book, parts_of, saved_values
from warsheet.xlsx.formulas import rewrite_formulas, rewrite_other_formulas
from warsheet.xlsx.package import Package
from warsheet.xlsx.spelling import find_calls, respell


def test_every_call_is_respelt():
    formula = "[2]!WG_MEAN(A1)+_xludf.wg_mean(_xldudf_WG_UNIT(A2))"
    assert respell(formula, "[1]!") == "[1]!WG_MEAN(A1)+[1]!WG_MEAN([1]!WG_UNIT(A2))"
    assert [call.link for call in find_calls(formula)] == [2, None, None]


@pytest.mark.parametrize(
    "formula",
    ['"say ""WG_MEAN("" here"', "'WG_MEAN(x)'!A1", "Units[WG_MEAN(x)]", "MY_WG_MEAN(1)", "WG_TOTAL+1"],
)
def test_what_only_looks_like_a_call_is_left_alone(formula):
    assert respell(formula, "[1]!") == formula


def test_a_dropped_formula_leaves_its_value_and_so_do_those_that_share_it():
    shared = ' t="shared" si="0"'
    cells = {
        "A1": Formula("WG_CRT(B1)", "DE", shared),
        "A2": Formula("", "AR", shared),
        "B1": Formula("1+1", 2),
    }
    package = Package(book(cells))
    assert rewrite_formulas(package, SHEET, lambda text: None if find_calls(text) else text) == 2
    assert saved_values(package.to_bytes()) == {"A1": "DE", "A2": "AR", "B1": 2}
    assert parts_of(package.to_bytes())[SHEET].count(b"<f") == 1


def test_names_and_conditional_formats_are_rewritten_too():
    rule = (
        "<conditionalFormatting><cfRule><formula>WG_MEAN(A1)&gt;7</formula></cfRule></conditionalFormatting>"
    )
    package = Package(book({}, rule, names={"Mean": "WG_MEAN(A1)"}))
    assert rewrite_other_formulas(package, lambda text: respell(text, "[1]!")) == 2
    assert b"[1]!WG_MEAN(A1)&gt;7" in package.read(SHEET)
    assert b"[1]!WG_MEAN(A1)" in package.read("xl/workbook.xml")
