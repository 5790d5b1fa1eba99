from tests.recalc.books import (
    Formula,
    array,
    book,
    calculated,
    formula_element,
    saved_values,
    spill,
    statuses,
)
from warsheet.recalc.workbook import recalculate


def test_a_spill_grows_and_those_who_read_its_new_cells_see_them():
    cells = {"A1": "=SUM(C1:D9)", "A2": "=SUM(_xlfn.ANCHORARRAY(C1))", "C1": spill("SEQUENCE(3,2)", "C1", 1)}
    data = recalculate(book(cells)).data
    assert saved_values(data) == {"A1": 21, "A2": 21, "C1": 1, "D1": 2, "C2": 3, "D2": 4, "C3": 5, "D3": 6}
    assert 'ref="C1:D3"' in formula_element(data, "C1")


def test_a_spill_shrinks_and_leaves_nothing_behind():
    done = recalculate(book({"A1": spill("SEQUENCE(2)", "A1:A3", 1), "A2": 2, "A3": 3, "B1": "=SUM(A:A)"}))
    assert saved_values(done.data) == {"A1": 1, "A2": 2, "B1": 3}
    assert 'ref="A1:A2"' in formula_element(done.data, "A1")
    assert statuses(done) == {"A3": "changed", "B1": "changed"}


def test_a_spill_never_overwrites_a_cell_in_its_way():
    done = recalculate(book({"A1": spill("SEQUENCE(4)", "A1:A2", 1), "A2": 2, "A4": "mine"}))
    assert saved_values(done.data) == {"A1": "#VALUE!", "A4": "mine"}
    assert "clear A4" in done.findings[0].message


def test_merged_cells_stop_a_spill():
    data = book({"A1": spill("SEQUENCE(3)", "A1")}, '<mergeCells><mergeCell ref="A3:B3"/></mergeCells>')
    assert statuses(recalculate(data)) == {"A1": "error"}


def test_one_spill_may_feed_another():
    values = calculated({"A1": spill("ANCHORARRAY(B1)*10", "A1"), "B1": spill("SEQUENCE(2)", "B1")})
    assert values == {"A1": 10, "A2": 20, "B1": 1, "B2": 2}


def test_a_table_from_the_add_in_spills():
    values = calculated({"A1": spill('WG_DIST("d4")', "A1")})
    assert [values[f"{column}5"] for column in "ABCD"] == [4, 0.25, 0.25, 1]


def test_a_fixed_array_keeps_its_size():
    assert calculated({"A1": array("{1;2}", "A1:A3"), "B1": array("{1;2;3}", "B1:B2")}) == {
        "A1": 1, "A2": 2, "A3": "#N/A", "B1": 1, "B2": 2,
    }  # fmt: skip


def test_an_ordinary_formula_does_not_spill():
    assert calculated({"A1": Formula("SEQUENCE(3,1,7)")}) == {"A1": 7}


def test_an_unverified_spill_keeps_all_its_values():
    done = recalculate(book({"A1": spill("_xlfn.RANDARRAY(2)", "A1:A2", 0.5), "A2": 0.25}))
    assert saved_values(done.data) == {"A1": 0.5, "A2": 0.25}
    assert statuses(done) == {"A1": "unverified", "A2": "unverified"}
