"""Signs that a panel's marks were missed or misread."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from docproc.charts.bars import Bar
from docproc.charts.drawn import Drawn
from docproc.charts.marks import MAX_MARKER_EM, SAME_LOOK, Marks, Patch, colour_distance, span
from docproc.charts.panels import Panel
from docproc.charts.spines import PALE
from docproc.geometry import Box

MAX_BOX_POINTS = 14


def those_present(signs: dict[str, bool]) -> list[str]:
    return [doubt for doubt, present in signs.items() if present]


def category_doubts(
    series: Sequence[Drawn], bars: Sequence[Bar], places: Sequence[float], horizontal: bool
) -> list[str]:
    """For a picture. `places` are its categories'."""
    doubts = []
    if bars and places and not _fill_table(series, places, horizontal):
        doubts.append("not every series has one bar in each category, so bars may be missed or in the wrong series")
    if len(places) > 2 and np.ptp(np.diff(places)) > 0.6 * np.min(np.diff(places)):
        doubts.append("its categories are unevenly spaced, so a label may have been missed")
    return doubts


def bar_doubts(bars: Sequence[Bar], panel: Panel, horizontal: bool, em: float) -> list[str]:
    doubts = []
    if any(_is_cut_off(bar, panel) for bar in bars):
        doubts.append("a bar ends at the edge of the plot, beyond the last tick, and may be cut off")
    scale = panel.ruler(not horizontal).scale
    if scale and any(abs(bar.end - at) < em / 2 for bar in bars for at in scale.breaks):
        doubts.append("a bar ends at the break in its axis, and may go on beyond it")
    return doubts


def box_doubts(marks: Marks, frame: Box, traced: bool, em: float) -> list[str]:
    """For a plot without bars."""
    if _has_boxes(marks, frame, em) or any(_has_whiskered_outlines(marks, way, em) for way in (True, False)):
        return ["it has floating boxes, as a box plot does, and those were not read"]
    if not traced and any(_is_block(patch, frame, em) for patch in marks.patches):
        return ["it has filled rectangles that were not read, and may be a diagram on a grid"]
    return []


def tracing_doubts(everything: Sequence[Drawn], has_categories: bool) -> list[str]:
    """Once series are named: signs that markers or curves of a picture were confused or missed."""
    series = [drawn for drawn in everything if drawn.kind != "bar"]
    names = [drawn.name for drawn in everything if drawn.name]
    twins = any(
        colour_distance(a.colour, b.colour) < SAME_LOOK and bool(a.marker or b.marker) and not (a.name and b.name)
        for a, b in combinations(series, 2)
    )
    bars = [drawn for drawn in everything if drawn.patch and not drawn.name and not has_categories]
    kinds = {bool(drawn.marker) for drawn in series if not drawn.name}
    signs = {
        "several series match one key, so they are parts of one, or colours were confused": len(set(names))
        < len(names),
        "no legend confirms how its markers were sorted into series": twins or len(kinds) > 1,
        "its bars stand on a scale in several unnamed colours, and may be parts of filled curves": len(bars) > 1,
        "an evenly spaced series has gaps, so points may be missing": any(map(_has_gaps, series)),
    }
    return those_present(signs)


def _has_gaps(drawn: Drawn) -> bool:
    if not drawn.marker or len(drawn.spots) < 5:
        return False
    steps = np.diff(sorted(spot.at[0] for spot in drawn.spots))
    multiples = steps / max(float(np.median(steps)), drawn.spots[0].tolerance)
    whole = np.abs(multiples - multiples.round()) < 0.15
    return bool(whole.all() and np.mean(multiples.round() == 1) > 0.7 and multiples.max() > 1.5)


def _fill_table(series: Sequence[Drawn], places: Sequence[float], horizontal: bool) -> bool:
    """Whether each series has one bar in each category, or each category has one bar."""
    rows = [[np.abs(np.subtract(places, spot.at[horizontal])).argmin() for spot in d.spots] for d in series if d.patch]
    counts = np.array([np.bincount(row, minlength=len(places)) for row in rows])
    return bool(counts.max() == 1 and (counts.min() == 1 or (counts.sum(axis=0) == 1).all()))


def _has_boxes(marks: Marks, frame: Box, em: float) -> bool:
    boxes = [p.box for p in marks.patches if p.look.line and 0.8 * em < p.box.width < 0.4 * frame.width]
    crossed = [
        box
        for box in boxes
        if box.height > 0.1 * em
        and not 0.9 < box.width / box.height < 1.1
        and any(rule.vertical and abs(rule.at - box.centre[0]) < 0.1 * em for rule in marks.rules)
    ]
    return len(crossed) >= 2


def _has_whiskered_outlines(marks: Marks, vertical: bool, em: float) -> bool:
    """Notched, thin or lying boxes: a line leaves the middle of both ends."""
    loops = [c.box for c in marks.curves if 4 < len(c.points) <= MAX_BOX_POINTS and (c.points[0] == c.points[-1]).all()]
    boxes = [b for b in [*loops, *(p.box for p in marks.patches if p.look.line)] if abs(b.width - b.height) > 0.1 * em]
    rules = [(rule.at, rule.low, rule.high) for rule in marks.rules if rule.vertical == vertical] if boxes else []
    if not rules:
        return False
    at, low, high = np.array(rules).T

    def is_whiskered(box: Box) -> bool:
        centred, (first, last) = np.abs(at - box.centre[not vertical]) < 0.05 * em, span(box, vertical)
        return all((np.abs(ends[centred] - end) < 0.05 * em).any() for ends, end in ((high, first), (low, last)))

    return sum(map(is_whiskered, boxes)) >= 2


def _is_block(patch: Patch, frame: Box, em: float) -> bool:
    """Too large for a marker, too small for a shaded band, and too dark for the ground of a note."""
    box, fill = patch.box, patch.look.fill
    sized = min(box.width, box.height) > MAX_MARKER_EM * em and box.width < frame.width / 2
    return bool(fill and min(fill) < PALE and sized and box.height < frame.height / 2)


def _is_cut_off(bar: Bar, panel: Panel) -> bool:
    edge, scale = panel.frame.y0 if bar.vertical else panel.frame.x1, panel.ruler(bar.vertical).scale
    slack = 3 * bar.patch.tolerance
    return bool(scale and abs(bar.end - edge) <= slack and all(abs(pin.at - edge) > 2 * slack for pin in scale.pins))
