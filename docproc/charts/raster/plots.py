"""The marks inside one panel of a picture."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from docproc.charts.bars import feet_of
from docproc.charts.marks import Curve, Look, Marker, Marks, Patch, Rule, box_of, span
from docproc.charts.panels import Panel
from docproc.charts.raster.bars import standing_bars
from docproc.charts.raster.layers import Layer, find_layers, ink_depth
from docproc.charts.raster.lines import draw_line, has_bare_corners, joining_line, trace_curves, trace_whisker
from docproc.charts.raster.markers import Stamp, find_stamps, hides_markers, pen_width
from docproc.charts.raster.picture import TOLERANCE_PX, Mask, Picture, components, grown, morph, window_of
from docproc.charts.texture import look_of
from docproc.geometry import Box
from docproc.sketch import Pixels

GROUND_EM = 2.2
"""Anything wider is ground to the markers and curves on it."""
MIN_SHARE_AMONG_MARKERS = 0.4
MAX_UNREAD_SHARE = 0.2
MAX_OVERLAPPING_SHARE = 0.15
MIN_SHADED_SHARE = 0.55
MAX_BARRED_SHARE = 0.9
MIN_REGULARITY = 0.3
MIN_FILLED_SHARE = 0.03
MIN_CAP_SHARE = 0.7
MIN_UNREAD_MARKERS = 2


@dataclass
class Tracing:
    marks: Marks = field(default_factory=Marks)
    doubts: list[str] = field(default_factory=list)
    shaded: bool = False
    """Whether colour fills the plot, as in a heat map."""


def trace_plot(part: Picture, ink: Mask, wiped: Mask, panel: Panel, em: float) -> Tracing:
    """`ink` is all that is not paper in `part`, and `wiped` what is known not to be data."""
    em_px = em * part.scale
    data = ink & ~wiped
    tracing = Tracing(_bars(part, data, panel, em_px))
    areas = morph(data & (part.darkness > 70), cv2.MORPH_OPEN, round(GROUND_EM * em_px), round(GROUND_EM * em_px))
    filled = float(areas[part.window(panel.frame)].mean())
    columns = max(len({round(patch.box[side]) for patch in tracing.marks.patches}) for side in (0, 3))
    if filled > MAX_BARRED_SHARE or (filled > MIN_SHADED_SHARE and columns < 3):
        return Tracing(shaded=True)
    if tracing.marks.patches:
        return tracing
    depth = ink_depth(part.pixels, round(GROUND_EM * em_px))
    depth[wiped] = 0
    layers = find_layers(part.pixels, depth)
    everything = np.logical_or.reduce([np.zeros_like(ink), *(layer.mask for layer in layers)])
    explained = np.zeros_like(ink)
    found = Marks()
    stamps = {layer: find_stamps(layer, (everything & ~layer.mask) | (wiped & ink), em_px) for layer in layers}
    traced = {s: _stamp_marks(s, layer, everything, explained, em_px) for layer, own in stamps.items() for s in own}
    for stamp, marks in traced.items():
        whiskers = [rule for other in traced if other is not stamp for rule in traced[other].rules]
        found += Marks() if _are_caps(stamp, marks, whiskers) else marks
    bare = False
    for layer in layers:
        rest = layer.mask & ~explained
        hidden = grown((everything & ~rest) | (wiped & ink), 1)
        curves = trace_curves(rest, hidden, layer.colour, pen_width(rest), em_px)
        # What is left beside markers of its colour is mostly scraps of their line.
        found.curves += [c for c in curves if not stamps[layer] or c.box.width > MIN_SHARE_AMONG_MARKERS * ink.shape[1]]
        bare = bare or any(has_bare_corners(c, s.places, s.box.height) for c in curves for s in stamps[layer])
    tracing.marks = _on_page(found, part)
    for curve in found.curves:
        draw_line(explained, curve.points, 2 * curve.width + 4)
    tracing.doubts = _missing_point_doubts(everything, everything & ~explained, found.markers, stamps)
    # A thick line through its markers also sticks out from them.
    scattered = [layer for layer, own in stamps.items() if own and not any(traced[stamp].curves for stamp in own)]
    if not tracing.doubts and any(hides_markers(stamps[layer], layer) for layer in scattered):
        tracing.doubts.append("markers overlap and leave ink that was not read, so points may be missing")
    if not tracing.doubts and bare:
        tracing.doubts.append("a line has corners or ends where no marker was found, so points may be missing")
    if filled > MIN_FILLED_SHARE:
        tracing.doubts.append("it has filled areas, which were not read and may disturb the curves")
    return tracing


def _missing_point_doubts(
    ink: Mask, unread: Mask, markers: list[Marker], stamps: dict[Layer, list[Stamp]]
) -> list[str]:
    doubts = []
    if np.count_nonzero(unread) > MAX_UNREAD_SHARE * np.count_nonzero(ink):
        doubts.append("much of its ink fits no marker or curve, so points may be missing or wrong")
    if markers and _count_blobs(unread, markers[0].box) >= MIN_UNREAD_MARKERS:
        doubts.append("some marks as large as its markers were not read, so points or a series may be missing")
    if any(stamp.overlapping > MAX_OVERLAPPING_SHARE * len(stamp.places) for own in stamps.values() for stamp in own):
        doubts.append("many markers overlap, so their number and places are uncertain")
    return doubts


def _count_blobs(ink: Mask, marker: Box) -> int:
    _, stats = components(morph(ink, cv2.MORPH_CLOSE, 3, 3))
    sides, size = np.sort(stats[:, 2:4], axis=1), max(marker.width, marker.height)
    return int(np.sum((sides[:, 0] >= 0.5 * size) & (sides[:, 1] <= 2.5 * size) & (stats[:, 4] >= 0.15 * marker.area)))


def _are_caps(stamp: Stamp, marks: Marks, whiskers: list[Rule]) -> bool:
    """The ends of error bars are small shapes that repeat too."""
    if marks.curves or stamp.look.fill or not whiskers:
        return False
    (x, y), size = np.array(stamp.places).T[..., None], stamp.box.height
    at, low, high = np.array([(rule.at, rule.low, rule.high) for rule in whiskers]).T
    on_whisker = (np.abs(x - at) <= 2) & (np.minimum(np.abs(y - low), np.abs(y - high)) <= size)
    return bool(on_whisker.any(axis=1).mean() >= MIN_CAP_SHARE)


def _stamp_marks(stamp: Stamp, layer: Layer, everything: Mask, explained: Mask, em: float) -> Marks:
    marks = Marks()
    x0, y0, x1, y1 = stamp.box
    size = max(stamp.box.width, stamp.box.height)
    line = joining_line(stamp.places, size, everything, layer.mask)
    if line is not None:
        pen = pen_width(layer.mask)
        marks.curves.append(Curve(line, Look(line=layer.colour), pen, TOLERANCE_PX))
        draw_line(explained, line, min(pen, size / 2) + 4)
    for x, y in stamp.places:
        box = Box(x + x0, y + y0, x + x1, y + y1)
        marks.markers.append(Marker((x, y), box, stamp.look, TOLERANCE_PX))
        explained[window_of(box.grown(1.5))] = True
        whiskers = (trace_whisker(everything, (x, y), abs(end), way, em, explained) for way, end in ((-1, y0), (1, y1)))
        marks.rules += [whisker for whisker in whiskers if whisker]
    return marks


def _bars(part: Picture, data: Mask, panel: Panel, em: float) -> Marks:
    options = [
        (_bars_on(part, data, panel, vertical, foot, em), vertical)
        for vertical in (True, False)
        if panel.ruler(vertical).scale or not panel.ruler(not vertical).scale
        for foot in {round(at * part.scale / 2): at for at in feet_of(panel, vertical)[::-1]}.values()
    ]
    best, vertical = max(options, key=lambda option: sum(patch.box.area for patch in option[0].patches))
    # On two scales, only a regular row of bars is credible: peaks and steps have skylines too.
    places = np.unique(np.round([patch.box.centre[not vertical] * part.scale for patch in best.patches]))
    steps = np.diff(places)
    pairs = np.triu_indices(len(steps), 1)
    regular = len(steps) > 1 and np.mean(np.abs(steps[pairs[0]] - steps[pairs[1]]) <= 2) >= MIN_REGULARITY
    return best if regular or not (panel.level.scale and panel.upright.scale) else Marks()


def _bars_on(part: Picture, data: Mask, panel: Panel, vertical: bool, foot: float, em: float) -> Marks:
    pixels, ink = (part.pixels, data) if vertical else (part.pixels.transpose(1, 0, 2), data.T)
    scale = panel.ruler(vertical).scale
    for gap in scale.breaks if scale else ():
        pixels, ink = _bridged(pixels, ink, round((gap - part.origin[vertical]) * part.scale), round(em))
    at = (foot - part.origin[vertical]) * part.scale
    spine = panel.ruler(not vertical).spine
    clearance = 1.3 + (spine.width * part.scale / 2 if abs(spine.at - foot) * part.scale < 3 else 0.7)
    low, high = span(part.pixel_box(panel.frame), vertical)
    marks = Marks()
    for way in (-1, 1):
        if (at - low if way < 0 else high - at) < 0.5 * em:
            continue
        first = int(at + way * clearance + 0.5 * way)
        rows = slice(max(first, 0), None, way)
        edge = first + (way < 0)
        for box in standing_bars(pixels[rows], ink[rows], em):
            ends = (at if box.y0 == 0 else edge + way * box.y0, edge + way * box.y1)
            bar = box_of(vertical, ends, (box.x0, box.x1))
            rim = min(max(2, 0.15 * em) + clearance / 2, 0.3 * min(bar.width, bar.height))
            marks.patches.append(Patch(bar, look_of(part.pixels[window_of(bar.grown(-rim))]), TOLERANCE_PX))
            whisker = trace_whisker(ink, (box.centre[0], ends[1]), 1.5, way, em, np.zeros(ink.shape, bool))
            if (
                whisker
                and not ink[int(np.clip(ends[1] + 3 * way, 0, len(ink) - 1)), int(box.x0) + 2 : int(box.x1) - 2].all()
            ):
                marks.rules.append(replace(whisker, vertical=vertical))
    return _on_page(marks, part)


def _bridged(pixels: Pixels, ink: Mask, row: int, reach: int) -> tuple[Pixels, Mask]:
    """With the bars that go on beyond a break in the axis made whole."""
    low, high = max(0, row - reach), min(len(ink) - 1, row + reach)
    pixels, ink, through = pixels.copy(), ink.copy(), ink[low] & ink[high]
    pixels[low:high, through], ink[low:high, through] = pixels[high, through], True
    return pixels, ink


def _on_page(marks: Marks, part: Picture) -> Marks:
    def rule_on_page(rule: Rule) -> Rule:
        box = part.page_box(rule.box)
        low, high = span(box, rule.vertical)
        at = box.centre[not rule.vertical]
        return replace(rule, at=at, low=low, high=high, width=rule.width / part.scale, tolerance=part.tolerance)

    return Marks(
        [rule_on_page(rule) for rule in marks.rules],
        [replace(patch, box=part.page_box(patch.box), tolerance=part.tolerance) for patch in marks.patches],
        [Marker(part.page_point(*m.centre), part.page_box(m.box), m.look, part.tolerance) for m in marks.markers],
        [
            replace(
                c,
                points=c.points / part.scale + part.origin,
                width=c.width / part.scale,
                tolerance=c.tolerance / part.scale,
            )
            for c in marks.curves
        ],
    )
