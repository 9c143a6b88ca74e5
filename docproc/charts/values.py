"""A Plot's places become the values of a Chart."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from docproc.charts.axes import Ruler
from docproc.charts.categories import Category
from docproc.charts.drawn import Drawn, Reach, Spot
from docproc.charts.marks import box_of, span
from docproc.charts.numbers import Number, is_arbitrary, rounded, unit_of
from docproc.charts.panels import is_ticked_scale
from docproc.charts.plot import Plot
from docproc.charts.printed import add_printed_values
from docproc.charts.scale import Scale, relative_scale
from docproc.charts.text import wording
from docproc.charts.unreadable import left_unread
from docproc.document import Axis, Chart, DataPoint, Series, Tick
from docproc.document.chart import ChartKind
from docproc.document.markup import plain
from docproc.geometry import Box, enclose
from docproc.sketch.words import Line

VECTOR_CONFIDENCE = 0.98
TRACED_CONFIDENCE = 0.85
CONFIDENCE_KEPT_PER_DOUBT = 0.6
MAX_QUOTED_LABELS = 8
MIN_SPECTRUM_POINTS = 30


@dataclass
class _Measure:
    """One axis, as it is reported and as it gives values."""

    axis: Axis
    vertical: bool
    scale: Scale | None = None
    categories: Sequence[Category] = ()

    def read(self, at: float, tolerance: float) -> tuple[float, float]:
        assert self.scale
        return self.scale.value(at), self.scale.uncertainty(at, tolerance)

    def length(self, spot: Spot) -> tuple[float, float]:
        value, uncertainty = self.read(spot.at[self.vertical], spot.tolerance)
        if spot.foot is None:
            return value, uncertainty
        under, more = self.read(spot.foot, spot.tolerance)
        return value - under, uncertainty + more

    def ends(self, spot: Spot) -> Reach:
        """Of its error bar, the lower value first."""
        reach = spot.upright_error if self.vertical else spot.level_error
        if reach == (None, None):
            return reach
        under = self.read(spot.foot, 0)[0] if spot.foot is not None else 0.0
        readings = (None if end is None else self.read(end, spot.tolerance) for end in reach)
        first, second = (reading and rounded(reading[0] - under, reading[1])[0] for reading in readings)
        at = spot.at[self.vertical]
        return (first, second) if self.read(at + 0.01, 0) > self.read(at, 0) else (second, first)


def as_chart(plot: Plot, numbers: Sequence[Number], page: int) -> Chart:
    """`numbers` are those that may be values printed at the marks."""
    panel, turned = plot.panel, plot.horizontal
    level = _measure(panel.level, plot.level_title, () if turned else plot.categories, panel.frame)
    upright = _measure(panel.upright, plot.upright_title, plot.categories if turned else (), panel.frame)
    if _is_bare_spectrum(plot) and not upright.axis.unit:
        upright = _relative(upright.axis, panel.frame)
    if upright.axis.scale == "relative" and _numbers_beside(panel.frame, numbers, -1):
        upright = _Measure(Axis(title=upright.axis.title, problem="the numbers along it could not be placed"), True)
    second = _measure(panel.second, plot.second_title, (), panel.frame) if panel.second else None
    x, y = (upright, level) if turned else (level, upright)
    doubts = list(plot.doubts)
    if not second and not turned and _numbers_beside(panel.frame, numbers, 1):
        doubts.append("numbers on its right may be a second y axis, which was not read; all values are on the left one")
    for name, measure in (("x", x), ("y", y), ("second y", second)):
        if measure:
            doubts += [f"{name} axis: {doubt}" for doubt in _axis_doubts(measure)]
    series = []
    for drawn in plot.series:
        own = second if second and drawn.on_second_axis else y
        if own.scale and (x.scale or x.categories):
            add_printed_values(drawn, numbers, own.length, panel.frame, own.vertical)
            series.append(_series(drawn, x, own))
            doubts += drawn.doubts
    if not plot.series:
        doubts = [left_unread("heat_map")] if plot.shaded else [*doubts, "no bars, markers or curves were found in it"]
    doubts = list(dict.fromkeys(doubts))
    sureness = (TRACED_CONFIDENCE if plot.traced else VECTOR_CONFIDENCE) * CONFIDENCE_KEPT_PER_DOUBT ** len(doubts)
    return Chart(
        page=page,
        bbox=_extent(plot),
        plot=panel.frame,
        kind=_kind(plot),
        panel=plot.letter,
        title=wording(plot.title) or None,
        origin="raster" if plot.traced else "vector",
        x_axis=x.axis,
        y_axis=y.axis,
        y2_axis=second.axis if second else None,
        horizontal=turned,
        stacked=any(spot.foot is not None for drawn in plot.series for spot in drawn.spots),
        series=[each for each in series if each.points],
        confidence=sureness if series else 0.0,
        doubts=doubts,
    )


def _kind(plot: Plot) -> ChartKind:
    kinds = Counter(drawn.kind for drawn in plot.series)
    if not kinds:
        return "heat_map" if plot.shaded else "unknown"
    return "bar" if "bar" in kinds else kinds.most_common(1)[0][0]


def _numbers_beside(frame: Box, numbers: Sequence[Number], side: int) -> bool:
    """Whether a column of them stands unused to the left (-1) or to the right (1) of the plot."""
    edge = frame.x0 if side < 0 else frame.x1
    beside = [
        number.box.centre[1]
        for number in numbers
        if number.alone
        and box_of(True, span(frame, True), (edge, edge + side * 2 * number.size)).holds(number.box.centre)
    ]
    return len(beside) > 1 and max(beside) - min(beside) > 0.25 * frame.height


def _axis_doubts(measure: _Measure) -> list[str]:
    unsure = [plain(category.name) for category in measure.categories if not category.sure]
    return [
        *([measure.axis.problem] if measure.axis.problem else []),
        *(measure.scale.doubts if measure.scale else ()),
        *([f"these labels may be misread: {', '.join(unsure)}"] if unsure else []),
    ]


def _extent(plot: Plot) -> Box:
    lines = [*plot.title, *plot.level_title, *plot.upright_title, *plot.second_title]
    return enclose([plot.labelled, *(line.box for line in lines)])


def _measure(ruler: Ruler, title_lines: Sequence[Line], categories: Sequence[Category], frame: Box) -> _Measure:
    vertical, scale = ruler.spine.vertical, ruler.scale
    title = wording(title_lines)
    axis = Axis(title=title or None, unit=unit_of(title), arbitrary=is_arbitrary(title), shared=ruler.shared)
    start, end = span(frame, vertical)[:: -1 if vertical else 1]
    if categories:
        axis.scale = "category"
        axis.ticks = [Tick(value=category.name, at=round(category.at, 2)) for category in categories]
        return _Measure(axis, vertical, categories=categories)
    if scale:
        axis.scale, axis.broken = "log" if scale.log else "linear", bool(scale.breaks)
        axis.factor = scale.factor if scale.factor != 1 else None
        first, last = (rounded(scale.value(at), scale.uncertainty(at, ruler.spine.tolerance))[0] for at in (start, end))
        axis.range = (first, last)
        values = (float(f"{pin.number.value * scale.factor + scale.shift:.12g}") for pin in scale.pins)
        axis.ticks = [Tick(value=value, at=round(pin.at, 2)) for pin, value in zip(scale.pins, values, strict=True)]
    elif ruler.labels:
        quoted = ", ".join(label.text for label in ruler.labels[:MAX_QUOTED_LABELS])
        axis.problem = f"its labels, read as {quoted}, fit no linear or logarithmic scale"
    elif vertical and (axis.arbitrary or (title and not axis.unit and not ruler.spine.major)):
        return _relative(axis, frame)
    else:
        axis.problem = "no labels were read along it"
    return _Measure(axis, vertical, scale)


def _relative(axis: Axis, frame: Box) -> _Measure:
    axis.scale, axis.range, axis.arbitrary, axis.problem = "relative", (0, 1), True, None
    return _Measure(axis, True, relative_scale(frame.y1, frame.y0))


def _is_bare_spectrum(plot: Plot) -> bool:
    """Curves over a scale, with nothing at all along the upright axis."""
    upright = plot.panel.upright
    bare = not (upright.scale or upright.labels or upright.spine.major or plot.horizontal)
    curves = [drawn for drawn in plot.series if not drawn.marker and len(drawn.spots) >= MIN_SPECTRUM_POINTS]
    return bare and is_ticked_scale(plot.panel.level) and bool(curves)


def _series(drawn: Drawn, x: _Measure, y: _Measure) -> Series:
    spots = drawn.spots
    if x.categories and not x.vertical and drawn.line and not drawn.marker and drawn.kind != "bar":
        spots = _at_categories(spots, x.categories)
    elif drawn.kind in ("bar", "scatter"):
        spots = sorted(spots, key=lambda spot: spot.at[x.vertical])
    return Series(
        name=drawn.name,
        kind=drawn.kind,
        axis="y2" if drawn.on_second_axis else "y",
        colour="#{:02x}{:02x}{:02x}".format(*drawn.colour),
        points=[_point(spot, x, y) for spot in spots],
    )


def _at_categories(spots: list[Spot], categories: Sequence[Category]) -> list[Spot]:
    """A line has one value for each category that it reaches."""
    ordered = sorted(spots, key=lambda spot: spot.at)
    xs, ys = zip(*(spot.at for spot in ordered), strict=True)
    if len(xs) <= len(categories):
        return spots
    reached = [c.at for c in categories if xs[0] - c.lines[0].size / 2 <= c.at <= xs[-1] + c.lines[0].size / 2]
    return [Spot((at, float(np.interp(at, xs, ys))), ordered[0].tolerance) for at in reached]


def _point(spot: Spot, x: _Measure, y: _Measure) -> DataPoint:
    value, precision = rounded(*y.length(spot))
    if spot.printed:
        value, precision = spot.printed.value, float(f"{spot.printed.step / 2:.1g}")
    low, high = y.ends(spot)
    at = (round(spot.at[0], 2), round(spot.at[1], 2))
    place: float | str
    group = x_precision = x_low = x_high = None
    if x.categories:
        category = min(x.categories, key=lambda category: abs(category.at - spot.at[x.vertical]))
        place, group = category.name, category.group
    else:
        place, x_precision = rounded(*x.read(spot.at[x.vertical], spot.tolerance))
        x_low, x_high = x.ends(spot)
    return DataPoint(
        x=place,
        y=value,
        group=group,
        x_precision=x_precision,
        y_precision=precision,
        x_low=x_low,
        x_high=x_high,
        y_low=low,
        y_high=high,
        printed=bool(spot.printed),
        at=at,
    )
