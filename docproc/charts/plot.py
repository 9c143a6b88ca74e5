"""What one panel shows: its series on the page, its categories and its titles."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

import numpy as np

from docproc.charts.axes import Ruler
from docproc.charts.bars import Bar, bar_series, cluster_middles, find_bars, stick_series
from docproc.charts.categories import Category, add_groups, find_categories
from docproc.charts.doubts import bar_doubts, box_doubts, category_doubts
from docproc.charts.drawn import Drawn
from docproc.charts.legend import Entry
from docproc.charts.lookalikes import area_doubts, between_category_doubts, drawn_bar_doubts, inset_doubts
from docproc.charts.marks import (
    SAME_LOOK,
    SAME_TRACED_LOOK,
    Curve,
    Form,
    Marker,
    Marks,
    Rule,
    colour_distance,
    middle,
)
from docproc.charts.numbers import parse_number, spelt
from docproc.charts.panels import Panel
from docproc.charts.points import point_series
from docproc.charts.text import Text
from docproc.charts.texture import is_hatched, look_again
from docproc.charts.whiskers import add_error_bars
from docproc.geometry import Box, enclose, runs
from docproc.sketch import Sketch
from docproc.sketch.words import Line

MAX_OFF_NUMERIC_CATEGORY = 0.12
MAX_OFF_CATEGORY = 0.48
"""As a share of the step between categories."""
MAX_DOTS = 1000
MIN_SERIES_POINTS = 3
"""For markers that no legend names: fewer are arrowheads or signs."""


@dataclass(eq=False)
class Plot:
    panel: Panel
    traced: bool
    series: list[Drawn] = field(default_factory=list)
    shaded: bool = False
    """Whether colour fills it, as in a heat map."""
    horizontal: bool = False
    categories: list[Category] = field(default_factory=list)
    letter: str | None = None
    title: list[Line] = field(default_factory=list)
    level_title: list[Line] = field(default_factory=list)
    upright_title: list[Line] = field(default_factory=list)
    second_title: list[Line] = field(default_factory=list)
    leaders: list[Curve] = field(default_factory=list)
    """Slanted straight lines, which may lead from a label to its series."""
    doubts: list[str] = field(default_factory=list)

    @property
    def labelled(self) -> Box:
        """The frame with the labels along its axes."""
        labels = [label.box for ruler in self.panel.rulers for label in ruler.labels]
        return enclose([self.panel.frame, *labels, *(category.box for category in self.categories)])


def read_plot(
    plot: Plot, marks: Marks, around: Marks, text: Text, entries: Sequence[Entry], sketch: Sketch, em: float
) -> None:
    """`marks` are the panel's own, and `around` all the figure's."""
    panel, alike = plot.panel, SAME_TRACED_LOOK if plot.traced else SAME_LOOK
    marks = Marks() if plot.shaded else marks
    bars = find_bars(marks.patches, panel, em)
    plot.horizontal = not bars[0].vertical if bars else bool(panel.level.scale) and _has_row_labels(panel, text, em)
    keys = [entry.patch for entry in entries if entry.patch]
    dots = _dots(marks.markers, bars, em) if bars else []
    hatched = bool(bars) and not plot.traced and is_hatched([bar.patch for bar in bars], marks, dots, sketch)
    if hatched and sketch.renderer:
        look_again([*(bar.patch for bar in bars), *keys], sketch, em)
        alike = SAME_TRACED_LOOK
    rest = _clear_of_bars(marks, bars, dots, hatched, em)
    # Where a key's marker was not found in the plot, its line has to stand in for it.
    tints = {marker.look.colour for marker in rest.markers}
    lines = [
        entry.line
        for entry in entries
        if entry.line and not entry.is_fit
        if not entry.marker or all(colour_distance(entry.line.colour, tint) > alike for tint in tints)
    ]
    points = point_series(rest, lines, panel.frame, em, alike)
    plot.leaders = [c for c in marks.curves if len(c.points) == 2 and min(c.box.width, c.box.height) > em / 2]
    slots = cluster_middles(bars) if bars else [_columns(points, plot.horizontal, em)]
    if bars or not panel.ruler(plot.horizontal).scale:
        labels = find_categories(text, panel, plot.horizontal, slots, around.rules, em)
        plot.categories = _occupied(labels, panel.ruler(plot.horizontal), bars, points)
        text.take_lines(line for category in plot.categories for line in category.lines)
        add_groups(plot.categories, text, around.rules, plot.horizontal)
    places = [category.at for category in plot.categories]
    plot.series = [*(bar_series(bars, places, [key.look for key in keys], alike) if bars else []), *points]
    if not bars and panel.level.scale and not any(len(drawn.spots) >= MIN_SERIES_POINTS for drawn in points):
        plot.series += stick_series(marks.rules, panel, em)
    add_error_bars(plot.series, [r for r in marks.rules if not _is_tick(r, panel, em)], panel.frame, plot.horizontal)
    if plot.traced:
        plot.doubts += category_doubts(plot.series, bars, places, plot.horizontal)
    else:
        loose = [
            patch
            for patch in marks.patches
            if not bars or not any(b.patch.box.grown(em / 5).covers(patch.box) for b in bars)
        ]
        plot.doubts += inset_doubts(points, loose, panel.frame, em) + area_doubts(marks.areas, points, panel.frame, em)
        plot.doubts += drawn_bar_doubts(bars, marks.patches, places, em) if bars else []
    plot.doubts += between_category_doubts(points, places, panel, plot.horizontal)
    plot.doubts += (
        bar_doubts(bars, panel, plot.horizontal, em) if bars else box_doubts(marks, panel.frame, plot.traced, em)
    )


def drop_strays(plot: Plot) -> None:
    """Once series are named: the odd unnamed marker beside real series is an arrowhead or a sign."""
    longest = max((len(drawn.spots) for drawn in plot.series), default=0)
    if longest >= MIN_SERIES_POINTS or any(drawn.patch for drawn in plot.series):
        sizes = [d.spots[0].box.area for d in plot.series if d.kind == "scatter" and d.spots[0].box and not _is_few(d)]
        # Markers that are coloured by value have one form and many looks.
        forms = Counter(_cut(drawn) for drawn in plot.series for _ in drawn.spots[:MIN_SERIES_POINTS])
        plot.series = [
            d
            for d in plot.series
            if not _is_few(d)
            or (not plot.traced and (_is_plain_marker(d, sizes) or forms[_cut(d)] > MIN_SERIES_POINTS))
        ]


def _cut(drawn: Drawn) -> tuple[Form | None, int] | None:
    """The form and the size of its markers."""
    box = drawn.spots[0].box if drawn.spots else None
    return (drawn.marker.form, round(box.width)) if drawn.marker and box else None


def _is_few(drawn: Drawn) -> bool:
    return not drawn.name and drawn.kind == "scatter" and len(drawn.spots) < MIN_SERIES_POINTS


def _is_plain_marker(drawn: Drawn, areas: Sequence[float]) -> bool:
    """Solid, symmetric and about as large as those of a series."""
    form, box = drawn.marker and drawn.marker.form, drawn.spots[0].box
    symmetric = bool(form and form.solidity == 1 and np.ptp(form.corners) < 0.1)
    return bool(symmetric and box and any(0.5 < box.area / area < 5 for area in areas))


def _is_tick(rule: Rule, panel: Panel, em: float) -> bool:
    spine = panel.ruler(not rule.vertical).spine
    at_axis = min(abs(rule.low - spine.at), abs(rule.high - spine.at)) <= spine.width + 2 * rule.tolerance
    return at_axis and rule.length < 0.7 * em and colour_distance(rule.colour, spine.colour) < SAME_LOOK


def _has_row_labels(panel: Panel, text: Text, em: float) -> bool:
    """As a forest plot has."""
    frame = panel.frame
    beside = text.free(Box(frame.x0 - 1.5 * em, frame.y0, frame.x0, frame.y1))
    return not panel.upright.scale and sum(not ln.angle and ln.text[0].isalpha() for ln in beside) >= 3


def _dots(markers: Sequence[Marker], bars: Sequence[Bar], em: float) -> list[Marker]:
    """Single measurements drawn over bars. Unlike the specks of a hatch, some lie beyond the bars' ends."""
    if len(markers) > MAX_DOTS:
        return []
    boxes = [bar.patch.box.grown(0.2 * em) for bar in bars]
    looks = {marker.look for marker in markers if not any(box.holds(marker.centre) for box in boxes)}
    return [marker for marker in markers if marker.look in looks]


def _clear_of_bars(marks: Marks, bars: Sequence[Bar], dots: Sequence[Marker], hatched: bool, em: float) -> Marks:
    """Without the bars themselves, their hatching and their outlines."""
    if not bars:
        return marks
    boxes = [bar.patch.box for bar in bars]
    width = median(bar.width for bar in bars)

    def in_bar(box: Box) -> bool:
        same = any(max(abs(a - b) for a, b in zip(box, other, strict=True)) < 0.2 * em for other in boxes)
        return same or (hatched and any(other.grown(0.2 * em).holds(box.centre) for other in boxes))

    def spans_bars(points: np.ndarray) -> bool:
        inside = np.zeros(len(points), bool)
        for x0, y0, x1, y1 in (box.grown(0.2 * em) for box in boxes):
            inside |= (points[:, 0] >= x0) & (points[:, 0] <= x1) & (points[:, 1] >= y0) & (points[:, 1] <= y1)
        steps = np.abs(np.diff(points, axis=0))
        outline = inside.all() and (steps.min(axis=1) < 0.05 * em).all()
        return bool(np.ptp(points[:, int(not bars[0].vertical)]) > 1.5 * width and not outline)

    curves = [c for c in marks.curves if (len(c.points) > 2 or not hatched) and spans_bars(c.points)]
    kept = set(dots)
    return Marks(markers=[m for m in marks.markers if m in kept or not in_bar(m.box)], curves=curves)


def _columns(series: Sequence[Drawn], vertical: bool, em: float) -> list[float]:
    places = sorted(spot.at[vertical] for drawn in series if drawn.kind != "curve" for spot in drawn.spots)
    return [(column[0] + column[-1]) / 2 for column in runs(places, lambda a, b: b - a > 0.6 * em)]


def _occupied(found: list[Category], ruler: Ruler, bars: Sequence[Bar], points: Sequence[Drawn]) -> list[Category]:
    """The labels, if the marks stand at them."""
    if not found:
        return []
    places = np.array([category.at for category in found])
    step = float(np.median(np.diff(places))) if len(found) > 1 else ruler.spine.length / 2
    marked = [bar.at for bar in bars if not bar.storey]
    marked = marked or [spot.at[ruler.spine.vertical] for d in points if d.kind != "curve" for spot in d.spots]
    offsets = np.array([at - places[np.abs(places - at).argmin()] for at in marked])
    if ruler.scale:
        return found if _stand_at_labels(bars, places, offsets, step) else []
    numeric = sum(parse_number(spelt(category.lines[0].words)) is not None for category in found) >= len(found) / 2
    if not marked:
        # A traced line has no corners to go by.
        return found if points and not numeric and len(found) > 2 else []
    limit = MAX_OFF_NUMERIC_CATEGORY if numeric and not bars else MAX_OFF_CATEGORY
    return found if np.mean(np.abs(offsets) <= limit * step) >= (1 if bars else 0.85) else []


def _stand_at_labels(bars: Sequence[Bar], places: np.ndarray, offsets: np.ndarray, step: float) -> bool:
    """Numbers under bars are categories, unless bars stand between them as in a histogram."""
    ground = [bar for bar in bars if not bar.storey]
    seen: dict[object, list[float]] = {}
    for bar, offset in zip(ground, offsets.tolist(), strict=True):
        seen.setdefault(bar.patch.look.colour if bar.patch.tolerance < 0.1 else None, []).append(offset)
    labels = np.array([np.abs(places - middle(bar.patch.box, not bar.vertical)).argmin() for bar in ground])
    middles = [offsets[labels == label].mean() for label in set(labels.tolist())]
    gapless = max(bar.sides[1] for bar in ground) - min(bar.sides[0] for bar in ground) < 1.03 * sum(
        b.width for b in ground
    )
    steady = all(np.ptp(own) < 0.05 * step for own in seen.values()) and np.abs(offsets).max() < MAX_OFF_CATEGORY * step
    centred = np.abs(middles).max() < 0.04 * step
    return bool((steady or centred) and not (gapless and len(ground) > len(places)))
