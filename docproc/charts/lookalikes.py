"""Signs that what was read is not what it looks like: an arrow, an inset, a sign, or one part of the data."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from docproc.charts.axes import Ruler
from docproc.charts.bars import FOOT_EM, Bar
from docproc.charts.doubts import those_present
from docproc.charts.drawn import Drawn
from docproc.charts.marks import MAX_MARKER_EM, SAME_LOOK, Curve, Patch, distances_to_line, span
from docproc.charts.panels import Panel
from docproc.charts.text import Text
from docproc.geometry import Box, bounds, enclose
from docproc.sketch import WHITE

MAX_ARROW_SHARE = 0.3
"""Of the plot's width."""
MAX_INSET_SHARE = 0.6
"""Of the plot's area."""
MAX_SIZE_RATIO = 1.4
"""Between the markers of one series."""
MAX_DRIFT = 0.15
"""Of a line's points against their categories, as a share of the step between those."""
MAX_SAG_SHARE = 0.06
"""Of a curve from the straight lines between its categories, as a share of the plot's height."""
MIN_BAR_WIDTH_EM = 0.3
MIN_AREA_SHARE = 0.3
"""Of the plot's width."""
MIN_CONTOURS = 3


def drawn_bar_doubts(bars: Sequence[Bar], patches: Sequence[Patch], places: Sequence[float], em: float) -> list[str]:
    """For vector bars. `places` are the categories'."""
    ground = [bar for bar in bars if not bar.storey]
    taken = {min(places, key=lambda at: abs(at - bar.at)) for bar in ground} if places else set()
    level = not places and np.ptp([bar.end for bar in bars]) < FOOT_EM * em
    footless = any(_overshoot(bar, bar.start) > FOOT_EM * em for bar in ground)
    mixed = len(ground) < len(bars) and len({bar.patch.look for bar in ground}) > 1
    used = {bar.patch for bar in bars}
    return those_present(
        {
            "a bar goes on beyond the edge of the plot, so its value is too small": any(
                _overshoot(bar, bar.end) > FOOT_EM * em for bar in bars
            ),
            "the axis cuts off the foot of its stacks, so the lowest part shown may be too long": footless and mixed,
            "rectangles that float or differ in width were not read, so bars may be missing": any(
                _is_like_a_bar(patch, bars, em) for patch in patches if patch not in used
            ),
            "a category has no bar, so its value is zero or was missed": len(taken) < len(places),
            "its bars are all of one length, and may only mark periods": bool(level),
        }
    )


def _overshoot(bar: Bar, end: float) -> float:
    """How far the rectangle was drawn beyond this end of what shows."""
    low, high = span(bar.patch.unclipped or bar.patch.box, bar.vertical)
    return high - end if end == max(bar.start, bar.end) else end - low


def _is_like_a_bar(patch: Patch, bars: Sequence[Bar], em: float) -> bool:
    box, first, slack = patch.box, bars[0], FOOT_EM * em
    short, long = sorted((box.width, box.height))
    marker = long < min(MAX_MARKER_EM * em, 1.2 * short)
    if patch.look.fill in (None, WHITE) or short < MIN_BAR_WIDTH_EM * em or marker:
        return False
    ends = span(box, first.vertical)
    # A gradient is painted in strips, along its bar or across it.
    if holder := next((bar for bar in bars if bar.patch.box.grown(slack).covers(box)), None):
        narrower = np.ptp(span(box, not first.vertical)) < holder.width - 2 * slack
        to_start, to_end = (min(abs(at - end) for at in ends) for end in (holder.start, holder.end))
        return bool(narrower and to_start < slack < to_end)
    return any(patch.look.distance(bar.patch.look) < SAME_LOOK for bar in bars)


def inset_doubts(series: Sequence[Drawn], patches: Sequence[Patch], frame: Box, em: float) -> list[str]:
    """Markers or lines that were painted onto a white box. `patches` are those that are no bars."""
    boxes = [
        patch
        for patch in patches
        if patch.look.fill == WHITE
        and min(patch.box.width, patch.box.height) > MAX_MARKER_EM * em
        and patch.box.area < MAX_INSET_SHARE * frame.area
    ]
    boxed = any(
        spot.order > patch.order and patch.box.holds(spot.at)
        for patch in boxes
        for drawn in series
        for spot in (drawn.spots if drawn.marker else drawn.spots[:1])
        if not drawn.patch
    )
    return ["some of its points lie in a box of their own, which may be an inset or a legend"] * boxed


def between_category_doubts(
    series: Sequence[Drawn], places: Sequence[float], panel: Panel, vertical: bool
) -> list[str]:
    """Dates and other words may label a continuous axis. `vertical` is the direction of that axis."""
    if len(places) < 2:
        return []
    labels, step = np.array(places), float(np.median(np.diff(places)))
    for drawn in (drawn for drawn in series if drawn.line and drawn.kind != "bar"):
        along, across = np.array(sorted(spot.at[:: -1 if vertical else 1] for spot in drawn.spots)).T
        if drawn.kind == "curve":
            straight = np.interp(along, labels, np.interp(labels, along, across))
            astray = np.abs(across - straight).max() > MAX_SAG_SHARE * panel.frame.height
        else:
            astray = np.ptp(along - labels[np.abs(along[:, None] - labels).argmin(axis=1)]) > MAX_DRIFT * step
        if astray:
            return ["a line has points between the labels of its x axis, so that may be a scale, such as dates"]
    return []


def series_doubts(series: Sequence[Drawn], panel: Panel, text: Text, traced: bool, em: float) -> list[str]:
    """Once series are named, and the text around the plot is taken."""
    unnamed = [drawn for drawn in series if not drawn.name]
    return those_present(
        {
            "it has a second x axis, and all values are on the first": panel.has_second_level and len(series) > 1,
            "unnamed markers may be stars or arrowheads, and no data": len(series) > 1
            and any(_are_signs(drawn, series) for drawn in unnamed),
            "its markers differ in size, so they may be several series, and large ones may be missing": not traced
            and any(map(_differ_in_size, series)),
            "its closed curves lie within each other, and may be contours": _are_contours(unnamed),
            "a point stands at a label that is no number, so its x may be meaningless": not traced
            and _stands_at_word(series, panel.level, text),
            "an error bar ends at the edge of the plot, and may be cut off": _has_cut_error(series, panel.frame, em),
        }
    )


def area_doubts(areas: Sequence[Curve], series: Sequence[Drawn], frame: Box, em: float) -> list[str]:
    """An area under a line that was read is only its shading."""
    lines = [np.array([spot.at for spot in drawn.spots]) for drawn in series if areas and len(drawn.spots) > 1]
    for area in (area for area in areas if area.box.width > MIN_AREA_SHARE * frame.width):
        sample = area.points[:: 1 + len(area.points) // 20]
        if all(np.median(distances_to_line(sample, line)) > em / 4 for line in lines):
            return ["it has a filled area with no line along its edge, which was not read"]
    return []


def arrow_doubts(series: Sequence[Drawn], text: Text, frame: Box, em: float) -> list[str]:
    """Once the legend has named its series."""
    for drawn in series:
        if drawn.kind == "curve" and not drawn.name and len(series) > 1:
            first, last = drawn.spots[0].at, drawn.spots[-1].at
            width = bounds([spot.at for spot in drawn.spots[:: 1 + len(drawn.spots) // 20]]).width
            if width < MAX_ARROW_SHARE * frame.width and any(
                text.free(Box(*at, *at).grown(em)) for at in (first, last)
            ):
                return ["a short curve starts at a label, and may be an arrow"]
    return []


def _are_signs(drawn: Drawn, series: Sequence[Drawn]) -> bool:
    """Star-shaped among bars, or in a level row over everything else."""
    if drawn.kind != "scatter" or not drawn.marker:
        return False
    spiky = bool(drawn.marker.form and drawn.marker.form.solidity < 1)
    if spiky and any(other.patch for other in series):
        return True
    heights, slack = [spot.at[1] for spot in drawn.spots], 2 * drawn.spots[0].tolerance
    others = (spot.at[1] for other in series if other is not drawn for spot in other.spots)
    return bool(len(heights) > 2 and np.ptp(heights) < slack and all(y > heights[0] + slack for y in others))


def _differ_in_size(drawn: Drawn) -> bool:
    widths = [spot.box.width for spot in drawn.spots if spot.box] if drawn.marker else []
    return bool(widths) and max(widths) > MAX_SIZE_RATIO * min(widths)


def _are_contours(series: Sequence[Drawn]) -> bool:
    loops = [bounds([s.at for s in d.spots]) for d in series if d.line and d.spots[0].at == d.spots[-1].at]
    loops.sort(key=lambda box: box.area)
    return sum(outer.covers(inner) for inner, outer in pairwise(loops)) >= MIN_CONTOURS - 1


def _stands_at_word(series: Sequence[Drawn], ruler: Ruler, text: Text) -> bool:
    """As "Control" does at the start of a row of doses."""
    if not ruler.scale or not ruler.labels:
        return False
    y, spine = enclose(label.box for label in ruler.labels).centre[1], ruler.spine
    words = text.free(Box(spine.low, y, spine.high, y))
    marked = [drawn for drawn in series if drawn.kind != "curve"]
    return any(abs(s.at[0] - word.box.centre[0]) < word.size / 4 for word in words for d in marked for s in d.spots)


def _has_cut_error(series: Sequence[Drawn], frame: Box, em: float) -> bool:
    """A point that itself lies at the edge does not count."""
    edges = ((frame.y0, 1), (frame.y1, 1), (frame.x0, 0), (frame.x1, 0))
    return any(
        end is not None and abs(end - edge) < FOOT_EM * em and abs(spot.at[way] - edge) > em
        for drawn in series
        if drawn.kind != "curve"
        for spot in drawn.spots
        if spot.upright_error != (None, None) or spot.level_error != (None, None)
        for end, (edge, way) in zip((*spot.upright_error, *spot.level_error), edges, strict=True)
    )
