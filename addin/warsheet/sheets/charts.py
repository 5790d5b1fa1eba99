"""A chart of chances, as the spreadsheet's own and as data for the PDF to draw."""

from typing import Any

from openpyxl.chart import BarChart, Reference, Series
from openpyxl.chart.data_source import AxDataSource, StrRef
from openpyxl.chart.layout import Layout, ManualLayout
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor

from warsheet.core.cells import show
from warsheet.sheets.pages import Area, Chart
from warsheet.sheets.styles import Theme
from warsheet.sheets.values import Values, values_in

# Neighbours differ in lightness, so that a stack can be read in black and white.
_SHADES = ("heat4", "heat2", "heat5", "heat3", "accent", "heat1", "soft", "tint", "warning", "rule")


def _shade(theme: Theme, series: int) -> str:
    return theme.colours[_SHADES[series % len(_SHADES)]]


def native_chart(chart: Chart, area: Area, theme: Theme) -> BarChart:
    drawn: Any = BarChart()
    for at, (name, source) in enumerate(chart.series):
        series: Any = Series(Reference(range_string=str(source)), title=name)
        series.cat = AxDataSource(strRef=StrRef(str(chart.labels)))
        outline = LineProperties(solidFill=theme.colours["ink"], w=6350)
        series.graphicalProperties = GraphicalProperties(solidFill=_shade(theme, at), ln=outline)
        drawn.series.append(series)
    drawn.gapWidth, drawn.varyColors, drawn.roundedCorners, drawn.visible_cells_only = 45, False, False, False
    drawn.graphical_properties = GraphicalProperties(noFill=True, ln=LineProperties(noFill=True))
    drawn.x_axis.delete = False
    drawn.y_axis.majorGridlines = None
    drawn.y_axis.scaling.min = 0
    drawn.y_axis.number_format = "0%"
    if len(chart.series) == 1:
        drawn.type, drawn.legend, drawn.y_axis.delete = "bar", None, True
        drawn.x_axis.scaling.orientation = "maxMin"
        drawn.x_axis.delete = True
        drawn.layout = Layout(ManualLayout("inner", "edge", "edge", x=0.01, y=0, w=0.98, h=1))
    else:
        drawn.grouping, drawn.overlap, drawn.y_axis.delete = "stacked", 100, False
        drawn.y_axis.scaling.max, drawn.y_axis.majorUnit = 1, 0.25
        drawn.legend.position = "b"
    drawn.anchor = TwoCellAnchor(
        _from=AnchorMarker(col=area.left - 1, row=area.top - 1),
        to=AnchorMarker(col=area.right, row=area.bottom),
    )
    return drawn  # type: ignore[no-any-return]


def chart_data(chart: Chart, theme: Theme, values: Values) -> dict[str, Any]:
    """Points with a blank label are spare rows, and are left out."""
    labels = {at: show(label) for at, label in enumerate(values_in(values, chart.labels)) if show(label)}
    series = []
    for at, (name, source) in enumerate(chart.series):
        cells = values_in(values, source)
        numbers = [cell if isinstance(cell := cells[point], int | float) else 0 for point in labels]
        series.append({"name": name, "fill": _shade(theme, at), "values": numbers})
    return {"labels": list(labels.values()), "series": series, "rows": len(values_in(values, chart.labels))}
