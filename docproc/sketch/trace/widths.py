"""Segments into marks by how their width changes: lines, bold lines, and the triangles of wedges and arrowheads."""

import math

import cv2
import numpy as np

from docproc.geometry import Point
from docproc.sketch.marks import Pixels
from docproc.sketch.trace.marks import Fill, Stroke, along, longest_run, way_to
from docproc.sketch.trace.segments import Scale, Segment
from docproc.sketch.trace.thinning import Floats

MIN_THICK_PENS = 1.35
MIN_THICK_UNITS = 0.17
"""How long a thick stretch must be, not to be a blot or a corner."""
MIN_TAPER = 1.45
MIN_BROAD_PENS = 1.7
MIN_BOLD_PENS = 1.8
MIN_REST_UNITS = 0.45
SAMPLE_PX = 0.5
MIN_HEAVY_SHARE = 0.45
HEAVY_PENS = 1.3
"""The width given to a line that is thicker than the others, though neither a wedge nor bold."""


def profile(mask: Pixels, a: Point, b: Point, reach: float) -> Floats:
    """The ink's width across the line, for each pixel of the way."""
    (dx, dy), half = way_to(a, b), math.ceil(reach / SAMPLE_PX)
    x, y = along(a, (dx, dy), 0, -half * SAMPLE_PX)
    to_plate = np.array([[-dy * SAMPLE_PX, dx, x - 0.5], [dx * SAMPLE_PX, dy, y - 0.5]])
    size = 2 * half + 1, max(2, round(math.dist(a, b)) + 1)
    strip = cv2.warpAffine(mask, to_plate, size, flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP)
    strip[:, half - 1 : half + 2] = strip[:, half - 2 : half + 3].max(axis=1, keepdims=True)
    left, right = (
        np.minimum.accumulate(side, axis=1).sum(axis=1) for side in (strip[:, half::-1], strip[:, half + 1 :])
    )
    # A bond that joins from one side widens only that side.
    widths: Floats = SAMPLE_PX * np.minimum(left + right, 2.0 * np.minimum(left, right) + 3)
    return widths


def to_marks(segment: Segment, mask: Pixels, scale: Scale) -> list[Stroke | Fill]:
    a, b = segment.a, segment.b
    limit = MIN_THICK_PENS * scale.pen + 0.5
    thick = 2 * segment.radii > limit - 1
    capped = [free and bool(part.any()) for free, part in zip(segment.free, (thick[:3], thick[-3:]), strict=True)]
    if not any(capped) and np.count_nonzero(thick) < 0.7 * MIN_THICK_UNITS * scale.unit:
        return [Stroke((a, b), scale.pen)]
    # Thinning stops short of a broad end, and loses its way in an arrowhead.
    a = _last_ink(mask, segment.b, segment.a, scale) if capped[0] else a
    b = _last_ink(mask, segment.a, segment.b, scale) if capped[1] else b
    widths = profile(mask, a, b, 0.3 * scale.unit + scale.pen)
    start, stop = longest_run(widths > limit)
    heavy = np.mean(widths > limit) > MIN_HEAVY_SHARE
    plain = Stroke((segment.a, segment.b), HEAVY_PENS * scale.pen if heavy else scale.pen)
    if stop - start < max(MIN_THICK_UNITS * scale.unit, 2 * scale.pen):
        return [plain]
    slope, level = _trend(widths[start:stop], scale.pen)
    if slope < 0:
        a, b, start, stop = b, a, len(widths) - stop, len(widths) - start
        slope, level = -slope, level + slope * (stop - start)
    return _thick_marks(a, b, (start, stop), slope, level, scale) or [Stroke((a, b), plain.width)]


def _last_ink(mask: Pixels, start: Point, end: Point, scale: Scale) -> Point:
    """Where the line from start to end, continued, leaves the ink."""
    way = way_to(start, end)
    for step in range(1, round(scale.unit)):
        x, y = along(end, way, step)
        if not (0 <= y < mask.shape[0] and 0 <= x < mask.shape[1] and mask[int(y), int(x)]):
            return along(end, way, step - 1)
    return end


def _trend(widths: Floats, pen: float) -> tuple[float, float]:
    """The median slope and the starting width, which the bonds that join at the ends do not disturb."""
    trim = min(len(widths) // 6, round(pen))
    inner = widths[trim : len(widths) - trim]
    lag = max(1, len(inner) // 3)
    slope = float(np.median(inner[lag:] - inner[:-lag])) / lag
    return slope, float(np.median(widths - slope * np.arange(len(widths))))


def _thick_marks(
    a: Point, b: Point, span: tuple[int, int], slope: float, level: float, scale: Scale
) -> list[Stroke | Fill]:
    """For a thick stretch that widens towards b, if at all. Nothing where it is neither a wedge nor bold."""
    way, length, rest = way_to(a, b), math.dist(a, b), MIN_REST_UNITS * scale.unit
    start, stop = float(span[0]), float(span[1])
    broad = level + slope * (stop - start)
    tapers = broad > MIN_TAPER * max(level, scale.pen) or (
        broad > 1.25 * level and 0.2 * length < start < 0.7 * length and level < 2 * scale.pen + 1
    )
    if tapers and broad > MIN_BROAD_PENS * scale.pen + 0.7:
        start -= max(0, level - scale.pen) / slope
    elif tapers or level < MIN_BOLD_PENS * scale.pen + 0.5 or stop - start < min(0.6 * length, rest):
        return []
    first = a if start < rest else along(a, way, start)
    last = b if length - stop < rest else along(a, way, stop)
    marks: list[Stroke | Fill] = [Stroke(ends, scale.pen) for ends in ((a, first), (last, b)) if ends[0] != ends[1]]
    if tapers:
        return [*marks, Fill((first, along(last, way, 0, broad / 2), along(last, way, 0, -broad / 2)))]
    return [*marks, Stroke((first, last), max(2.6 * scale.pen, (level + broad) / 2))]
