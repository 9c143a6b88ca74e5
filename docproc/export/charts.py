"""Charts as CSV, Markdown and HTML."""

from html import escape as escape_html
from urllib.parse import quote

from docproc.describe.charts import KINDS
from docproc.document import Axis, Chart, DataPoint, Document, Figure, Series
from docproc.document.chart import COLUMNS, named_axes
from docproc.document.markup import escape
from docproc.export.text import as_html, as_markdown
from docproc.spreadsheet import csv_bytes

MAX_LISTED_POINTS = 40
SAMPLE_POINTS = 20

_KINDS = KINDS | {"pie": "pie chart", "heat_map": "heat map", "3d": "3-D chart", "unknown": "chart"}


def chart_files(document: Document) -> dict[str, bytes]:
    return {_csv_path(chart): csv_bytes([COLUMNS, *chart_rows(chart)]) for chart in document.charts if chart.series}


def chart_rows(chart: Chart) -> list[list[object]]:
    """Under `COLUMNS`."""
    return [[row[column] for column in COLUMNS] for row in chart.rows()]


def charts_markdown(figure: Figure, document: Document) -> str:
    return "\n\n".join(chart_markdown(chart) for chart in document.charts if chart.figure == figure.id)


def chart_markdown(chart: Chart) -> str:
    facts = [*axis_facts(chart), *(_series(series, number) for number, series in enumerate(chart.series, start=1))]
    facts += [f"Warning: {escape(doubt)}" for doubt in chart.doubts]
    return "\n".join([as_markdown(chart_heading(chart)), "", *(f"- {as_markdown(fact)}" for fact in facts)])


def charts_html(figure: Figure, document: Document) -> str:
    return "".join(_chart_html(chart) for chart in document.charts if chart.figure == figure.id)


def _chart_html(chart: Chart) -> str:
    link = f' <a href="{quote(_csv_path(chart))}">CSV</a>' if chart.series else ""
    image = f'<img src="{quote(chart.image)}" alt="{escape_html(chart.id)}" loading="lazy">' if chart.image else ""
    facts = "".join(f"<li>{as_html(fact)}</li>" for fact in [*axis_facts(chart), *map(escape, chart.doubts)])
    return f"<details><summary>{as_html(chart_heading(chart))}{link}</summary>{image}<ul>{facts}</ul></details>"


def _csv_path(chart: Chart) -> str:
    return f"charts/{chart.id}.csv"


def chart_heading(chart: Chart) -> str:
    name = f"Panel {escape(chart.panel)}" if chart.panel else "Chart"
    kind = "stacked " * chart.stacked + "horizontal " * chart.horizontal + _KINDS[chart.kind]
    source = "traced from a picture" if chart.origin == "raster" else "read from the drawing"
    return (
        f"<b>{name}</b>: {kind}{f', {chart.title}' if chart.title else ''} ({source if chart.series else 'not read'})"
    )


def axis_facts(chart: Chart) -> list[str]:
    return [f"{name} axis: {_axis(axis)}" for name, axis in named_axes(chart)]


def _axis(axis: Axis) -> str:
    scales = {
        "category": "categories",
        "unknown": "not calibrated",
        "relative": "no scale, given as shares of its length",
    }
    parts = [
        axis.title,
        scales.get(axis.scale, axis.scale),
        axis.range and axis.scale != "relative" and f"{_number(axis.range[0])} to {_number(axis.range[1])}",
        axis.broken and "broken",
        axis.arbitrary and "arbitrary units",
    ]
    return "; ".join(part for part in parts if part)


def _series(series: Series, number: int) -> str:
    name = (series.name or f"Series {number}") + " (second y axis)" * (series.axis == "y2")
    points = series.points
    if len(points) <= MAX_LISTED_POINTS:
        return f"{name}: {'; '.join(map(_point, points))}"
    xs = [point.x for point in points if not isinstance(point.x, str)]
    lowest, highest = min(points, key=lambda point: point.y), max(points, key=lambda point: point.y)
    sample = [points[round(index * (len(points) - 1) / (SAMPLE_POINTS - 1))] for index in range(SAMPLE_POINTS)]
    reach = f", x from {_number(min(xs))} to {_number(max(xs))}" if xs else ""
    extremes = f"lowest {_point(lowest)}, highest {_point(highest)}"
    return f"{name}: {len(points)} points{reach}, {extremes}. A sample: {'; '.join(map(_point, sample))}"


def _point(point: DataPoint) -> str:
    ends = (("from", point.y_low), ("to", point.y_high))
    error = " ".join(f"{word} {_number(end)}" for word, end in ends if end is not None)
    y = _number(point.y) + (f", error bar {error}" if error else "")
    if isinstance(point.x, str):
        return f"({f'{point.group} / ' if point.group else ''}{point.x}, {y})"
    return f"({_number(point.x)}, {y})"


def _number(value: float) -> str:
    return f"{value:.10g}"
