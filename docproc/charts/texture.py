"""Tells hatches apart by how they look, since programs draw them in too many ways to compare their shapes."""

from collections.abc import Sequence

import numpy as np

from docproc.charts.marks import Look, Marker, Marks, Patch
from docproc.geometry import enclose
from docproc.sketch import Pixels, Sketch

PIXELS_PER_EM = 24
EDGE_EM = 0.1
MIN_HATCH_MARKS = 8
MAX_HATCH_LINES = 2000
MIN_HATCH_CONTRAST = 6.0
"""The mean change in grey level between neighbouring pixels."""


def look_of(pixels: Pixels) -> Look:
    """Of the inside of a bar or a key."""
    grey = pixels.mean(axis=2)
    red, green, blue = (round(value) for value in pixels.reshape(-1, 3).mean(axis=0).tolist())
    if min(grey.shape) < 3:
        return Look((red, green, blue), texture=(0.0,) * 4)
    pairs = (
        (grey[:, 1:], grey[:, :-1]),
        (grey[1:], grey[:-1]),
        (grey[1:, 1:], grey[:-1, :-1]),
        (grey[1:, :-1], grey[:-1, 1:]),
    )
    contrast = np.array([np.abs(a - b).mean() for a, b in pairs])
    if contrast.max() < MIN_HATCH_CONTRAST:
        red, green, blue = (round(value) for value in np.median(pixels.reshape(-1, 3), axis=0).tolist())
        return Look((red, green, blue), texture=(0.0,) * 4)
    return Look((red, green, blue), texture=tuple(np.round(0.5 * contrast / contrast.max(), 2).tolist()))


def is_hatched(patches: Sequence[Patch], marks: Marks, dots: Sequence[Marker], sketch: Sketch) -> bool:
    """Whether these have more inside them than an error bar and `dots`, which are data."""
    if any(patch.look.pattern for patch in patches):
        return True
    boxes = [shape.box for shape in sketch.shapes] + [image.box for image in sketch.images]
    boxes += [curve.box for curve in marks.curves[:MAX_HATCH_LINES]]
    x0, y0, x1, y1 = np.array(boxes).reshape(-1, 4).T
    x, y = (x0 + x1) / 2, (y0 + y1) / 2
    for dot in dots:
        apart = np.hypot(x - dot.box.centre[0], y - dot.box.centre[1]) > 2 * dot.tolerance
        x, y = x[apart], y[apart]
    insides = (patch.box.grown(-0.02 * min(patch.box.width, patch.box.height)) for patch in patches)
    counts = [((box.x0 < x) & (x < box.x1) & (box.y0 < y) & (y < box.y1)).sum() for box in insides]
    return bool(max(counts) >= MIN_HATCH_MARKS)


def look_again(patches: Sequence[Patch], sketch: Sketch, em: float) -> None:
    """Sets each patch's look to what its inside shows."""
    whole, scale = enclose(patch.box for patch in patches), PIXELS_PER_EM / em
    pixels = sketch.pixels(scale, whole)
    for patch in patches:
        x0, y0, x1, y1 = patch.box.grown(-min(EDGE_EM * em, 0.3 * min(patch.box.width, patch.box.height)))
        left, right = round((x0 - whole.x0) * scale), round((x1 - whole.x0) * scale)
        top, bottom = round((y0 - whole.y0) * scale), round((y1 - whole.y0) * scale)
        inside = pixels[top : max(bottom, top + 1), left : max(right, left + 1)]
        if inside.size:
            patch.look = look_of(inside)._replace(line=patch.look.line)
