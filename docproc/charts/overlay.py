"""A picture of what was read, laid over the original, for checking by eye."""

import math

import numpy as np

from docproc.document import Axis, Chart, Series
from docproc.document.markup import plain
from docproc.geometry import Box, Point
from docproc.sketch import Colour, Pixels, Sketch
from docproc.sketch.picture import encode_png

LONG_SIDE_PX = 800
MARGIN = 0.03
FADE = 0.55
KEY_ROW_PX = 18
MAX_KEY_ROWS = 12
TICK_COLOUR: Colour = (0, 110, 0)
SERIES_COLOURS: tuple[Colour, ...] = (
    (230, 0, 130),
    (0, 90, 255),
    (240, 120, 0),
    (0, 160, 140),
    (130, 40, 220),
    (150, 130, 0),
    (200, 0, 0),
    (0, 170, 240),
)
_ASCII = str.maketrans({"−": "-", "–": "-", "μ": "u", "µ": "u", "°": "o", "×": "x"})
"""The font has no other characters."""


def overlay_png(chart: Chart, sketch: Sketch) -> bytes:
    """`sketch` is the page's or the figure's."""
    import cv2

    box = chart.bbox.grown(MARGIN * max(chart.bbox.width, chart.bbox.height))
    scale = LONG_SIDE_PX / max(box.width, box.height)
    faded = cv2.convertScaleAbs(sketch.pixels(scale, box), alpha=1 - FADE, beta=255 * FADE)
    key_rows = min(len(chart.series), MAX_KEY_ROWS)
    footer = np.full((key_rows * KEY_ROW_PX + 4, *faded.shape[1:]), 255, np.uint8)
    canvas = _Canvas(np.vstack([faded, footer], dtype=np.uint8), box, scale)
    if chart.plot:
        level, upright = (chart.y_axis, chart.x_axis) if chart.horizontal else (chart.x_axis, chart.y_axis)
        _draw_ticks(canvas, level, False, chart.plot.y1)
        _draw_ticks(canvas, upright, True, chart.plot.x0)
        _draw_ticks(canvas, chart.y2_axis, True, chart.plot.x1)
    for index, series in enumerate(chart.series):
        colour = SERIES_COLOURS[index % len(SERIES_COLOURS)]
        _draw_series(canvas, series, colour)
        if index < key_rows:
            axis = ", right axis" if series.axis == "y2" else ""
            label = f"{plain(series.name or f'series {index + 1}')} ({series.kind}, {len(series.points)} points{axis})"
            canvas.write(label, (6, len(faded) + (index + 1) * KEY_ROW_PX - 3), colour)
    return encode_png(canvas.pixels)


class _Canvas:
    def __init__(self, pixels: Pixels, box: Box, scale: float) -> None:
        self.pixels, self._box, self._scale = pixels, box, scale

    def place(self, at: Point) -> tuple[int, int]:
        return math.floor((at[0] - self._box.x0) * self._scale), math.floor((at[1] - self._box.y0) * self._scale)

    def write(self, text: str, at: tuple[int, int], colour: Colour) -> None:
        import cv2

        ascii_text = text.translate(_ASCII).encode("ascii", "replace").decode()
        cv2.putText(self.pixels, ascii_text, at, cv2.FONT_HERSHEY_SIMPLEX, 0.5, colour, 1, cv2.LINE_AA)


def _draw_ticks(canvas: _Canvas, axis: Axis | None, vertical: bool, edge: float) -> None:
    import cv2

    for tick in axis.ticks if axis else ():
        x, y = canvas.place((edge, tick.at) if vertical else (tick.at, edge))
        cv2.drawMarker(canvas.pixels, (x, y), TICK_COLOUR, cv2.MARKER_CROSS, 9)
        text = plain(tick.value)[:12] if isinstance(tick.value, str) else f"{tick.value:g}"
        canvas.write(text, (x + 5, y - 5), TICK_COLOUR)


def _draw_series(canvas: _Canvas, series: Series, colour: Colour) -> None:
    import cv2

    places = [canvas.place(point.at) for point in series.points if point.at]
    if series.kind == "curve":
        cv2.polylines(canvas.pixels, [np.array(places, np.int32)], False, colour, 1, cv2.LINE_AA)
        return
    for place in dict.fromkeys(places):
        cv2.circle(canvas.pixels, place, 5, colour, 1, cv2.LINE_AA)
        cv2.circle(canvas.pixels, place, 1, colour, -1)
