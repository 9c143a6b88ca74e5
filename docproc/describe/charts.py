"""A Chart as a statement."""

import math
from collections.abc import Sequence

from docproc.describe.form import Trace
from docproc.document import Axis, Chart, DataPoint, Series
from docproc.document.chart import named_axes
from docproc.document.markup import flat_text

MAX_POINTS = 60
"""For each series. A drawn curve has thousands."""
DEFAULT_DIGITS = 4

KINDS = {"bar": "bar chart", "line": "line chart", "scatter": "scatter plot", "curve": "plot of curves"}


def _number(value: float, precision: float | None = None) -> str:
    """With no more digits than the reading supports."""
    if precision:
        value = round(value, -math.floor(math.log10(2 * precision)))
    return f"{float(f'{value:.{15 if precision else DEFAULT_DIGITS}g}') + 0.0:.12g}"


def _with_bar(value: float, precision: float | None, low: float | None, high: float | None) -> str:
    if low is None and high is None:
        return _number(value, precision)
    ends = (_number(value if end is None else end, precision) for end in (low, high))
    return f"{_number(value, precision)} [error bar {' to '.join(ends)}]"


def _point(point: DataPoint) -> tuple[str, str]:
    if isinstance(point.x, str):
        x = " / ".join(f'"{flat_text(name)}"' for name in (point.group, point.x) if name is not None)
    else:
        x = _with_bar(point.x, point.x_precision, point.x_low, point.x_high)
    exact = point.printed and point.y_low is None and point.y_high is None
    return x, f"{point.y:.12g}" if exact else _with_bar(point.y, point.y_precision, point.y_low, point.y_high)


def _thinned(points: Sequence[DataPoint]) -> list[DataPoint]:
    """Both ends, and the lowest and highest point of each stretch, so that every peak keeps its height."""
    stretches = (MAX_POINTS - 2) // 2
    kept = {0, len(points) - 1}
    for number in range(stretches):
        span = range(number * len(points) // stretches, (number + 1) * len(points) // stretches)
        kept |= {choose(span, key=lambda index: points[index].y) for choose in (min, max)}
    return [points[index] for index in sorted(kept)]


def trace_of(series: Series) -> Trace:
    numeric = not any(isinstance(point.x, str) for point in series.points)
    points = _thinned(series.points) if numeric and len(series.points) > MAX_POINTS else series.points
    remarks = [
        *([f"colour {series.colour}"] if series.colour and not series.name else []),
        *(["on the second y axis"] if series.axis == "y2" else []),
        *([f"{len(points)} of its {len(series.points)} points"] if len(points) < len(series.points) else []),
    ]
    return Trace(series.name and flat_text(series.name), tuple(map(_point, points)), ", ".join(remarks) or None)


def _axis(axis: Axis) -> str:
    title = f'"{flat_text(axis.title)}"' if axis.title else "no title read"
    scale = {
        "log": "logarithmic",
        "category": "categories",
        "relative": "no numbers printed, so values run from 0 to 1 across the plot",
        "unknown": "scale not read",
    }.get(axis.scale, axis.scale)
    numbers = [tick.value for tick in axis.ticks if not isinstance(tick.value, str)]
    span = [f"labelled from {min(numbers):g} to {max(numbers):g}"] if numbers else []
    return ", ".join([title, scale, *span, *["broken"] * axis.broken])


def axes_of(chart: Chart) -> tuple[tuple[str, str], ...]:
    return tuple((name, _axis(axis)) for name, axis in named_axes(chart))


def kind_of(chart: Chart) -> str:
    panel = f"panel {chart.panel}: " if chart.panel else ""
    kind = KINDS.get(chart.kind, "chart" if chart.kind == "unknown" else f"{chart.kind.replace('_', ' ')} chart")
    return f"{panel}{'stacked ' * chart.stacked}{'horizontal ' * chart.horizontal}{kind}"
