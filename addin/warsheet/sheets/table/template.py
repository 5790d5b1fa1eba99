"""The settings of the results table worksheet's template."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from warsheet.sheets.combat.template import part_faults
from warsheet.sheets.templates import Faults, Template, load_template, outside

PARTS = ("title", "combat", "odds", "table", "chart", "chances")


@dataclass(frozen=True, kw_only=True)
class TableTemplate(Template):
    layout: tuple[str, ...] = PARTS
    chart_results: int = 60
    spare_rows: int = 2
    heat: tuple[float, ...] = ()

    def faults(self) -> Faults:
        yield from super().faults()
        yield from part_faults("layout", self.layout, PARTS, "combat", "table")
        if "chart" in self.layout and "chances" not in self.layout:
            yield ("layout",), 'the chart is drawn from "chances"; put that back, or leave out both.'
        yield from outside(("chart_results",), self.chart_results, 1, 100)
        yield from outside(("spare_rows",), self.spare_rows, 0, 50)
        if len(self.heat) != 4 or any(low >= high for low, high in pairwise((0, *self.heat, 1))):
            yield ("heat",), "give four rising chances, such as [0.0001, 0.2, 0.4, 0.6]."


def table_template(path: Path | None = None) -> TableTemplate:
    return load_template("table", TableTemplate, path)
