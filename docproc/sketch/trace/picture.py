"""The pixels of a Sketch's pictures, and traced marks back in the Sketch's units."""

from dataclasses import dataclass, replace

import numpy as np

from docproc.geometry import Box, Point, bounds
from docproc.sketch.marks import Glyph, Path, Pixels, Shape
from docproc.sketch.sketch import Sketch
from docproc.sketch.trace.ink import Exposure, Plate, make_plate
from docproc.sketch.trace.marks import Fill, Stroke
from docproc.sketch.trace.tracer import trace_plate

MIN_SIDE_PX = 24
MAX_PIXELS = 36_000_000
TOLERANCE_PX = 0.5
TOLERANCE_PENS = 0.15


@dataclass(frozen=True)
class Tracing:
    sketch: Sketch
    """The traced shapes and glyphs, with the live glyphs that lay over the picture."""
    unread: list[Box]
    """Ink that is neither letters nor clean lines."""


@dataclass(frozen=True)
class Picture:
    """What a Sketch's box shows apart from its glyphs, ready to be traced in several ways."""

    source: Sketch
    box: Box
    plate: Plate

    @classmethod
    def of(cls, sketch: Sketch) -> "Picture | None":
        """None where the Sketch's box shows no picture, or one that is blank or full of tones like a photograph."""
        shown = [(image, box) for image in sketch.images if (box := image.box.intersection(sketch.box)) and box.area]
        if not shown:
            return None
        box = sketch.box
        main = max(shown, key=lambda each: each[1].area)[0]
        density = max(main.columns / main.box.width, main.rows / main.box.height)
        density = min(density, (MAX_PIXELS / box.area) ** 0.5)
        if min(box.width, box.height) * density < MIN_SIDE_PX:
            return None
        pixels = sketch.pixels(density, box)
        plate = make_plate(_without_live_text(pixels, box, sketch.glyphs))
        return cls(sketch, box, plate) if plate else None

    @property
    def pixel(self) -> float:
        """The size of one of the picture's own pixels."""
        return self._step * self.plate.zoom

    @property
    def _step(self) -> float:
        return float(self.box.width / self.plate.darkness.shape[1])

    def part(self, box: Box) -> "Picture":
        """What lies in a box that overlaps the picture."""
        rows, columns = self.plate.darkness.shape
        x0, x1 = (round((x - self.box.x0) / self.box.width * columns) for x in (box.x0, box.x1))
        y0, y1 = (round((y - self.box.y0) / self.box.height * rows) for y in (box.y0, box.y1))
        window = max(0, x0), max(0, y0), min(columns, x1), min(rows, y1)
        return Picture(self.source.crop(box), self._box(Box(*window)), self.plate.window(*window))

    def trace(self, exposure: Exposure) -> Tracing:
        shapes: list[Shape] = []
        glyphs = list(self.source.glyphs)
        unread: list[Box] = []
        for marks in trace_plate(self.plate, exposure):
            tolerance = self._step * max(TOLERANCE_PX, TOLERANCE_PENS * marks.scale.pen)
            shapes += [self._shape(line, order, tolerance) for order, line in enumerate(marks.lines)]
            glyphs += map(self._glyph, marks.glyphs)
            unread += map(self._box, marks.unread)
        return Tracing(replace(self.source, shapes=shapes, glyphs=glyphs, images=[]), unread)

    def _point(self, point: Point) -> Point:
        rows, columns = self.plate.darkness.shape
        x, y = float(point[0]) / columns, float(point[1]) / rows
        return self.box.x0 + x * self.box.width, self.box.y0 + y * self.box.height

    def _box(self, box: Box) -> Box:
        return Box(*self._point((box.x0, box.y0)), *self._point((box.x1, box.y1)))

    def _shape(self, mark: Stroke | Fill, order: int, tolerance: float) -> Shape:
        points = tuple(map(self._point, mark.points))
        if isinstance(mark, Fill):
            path, width = Path(points, True), 0.0
        else:
            path, width = Path(points, mark.closed, mark.curved), float(mark.width) * self._step
        filled = isinstance(mark, Fill)
        return Shape((path,), bounds(points), filled, width=width, order=order, origin="raster", tolerance=tolerance)

    def _glyph(self, glyph: Glyph) -> Glyph:
        return replace(
            glyph,
            box=self._box(glyph.box),
            start=self._point(glyph.start),
            advance=glyph.advance * self._step,
            size=glyph.size * self._step,
        )


def _without_live_text(pixels: Pixels, box: Box, glyphs: list[Glyph]) -> Pixels:
    """Paints over the letters that are known, in the colour around them."""
    covered = [glyph for glyph in glyphs if glyph.box.touches(box)]
    pixels = pixels.copy() if covered else pixels
    density = pixels.shape[1] / box.width
    for glyph in covered:
        x0, y0, x1, y1 = ((value - origin) * density for value, origin in zip(glyph.box, box[:2] * 2, strict=True))
        patch = pixels[max(0, int(y0) - 1) : int(y1) + 2, max(0, int(x0) - 1) : int(x1) + 2]
        if patch.size:
            patch[:] = np.median(np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]]), axis=0)
    return pixels
