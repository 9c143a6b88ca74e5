"""MuPDF paths as flattened polylines in page coordinates."""

import math
from collections import deque
from collections.abc import Iterable
from typing import Any, NamedTuple

from docproc.geometry import Box, Point
from docproc.pdf.engine import Matrix, mupdf
from docproc.sketch import Path
from docproc.sketch.marks import box_of

MAX_FLATTENING_ERROR_PT = 0.02
MIN_CURVE_STEPS = 3
MAX_CURVE_STEPS = 24
MAX_EDGE_SLANT_PT = 0.01
RECENT_PATHS = 4

# The weights of a curve's four points at each inner step, for each number of steps.
_WEIGHTS = {
    steps: [
        ((1 - t) ** 3, 3 * (1 - t) ** 2 * t, 3 * (1 - t) * t**2, t**3) for t in (i / steps for i in range(1, steps))
    ]
    for steps in range(MIN_CURVE_STEPS, MAX_CURVE_STEPS + 1)
}


def flatten_curve(start: Point, first: Point, second: Point, end: Point) -> list[Point]:
    """The points of a cubic Bézier curve after its start."""
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = start, first, second, end
    bend = max(math.hypot(x0 - 2 * x1 + x2, y0 - 2 * y1 + y2), math.hypot(x1 - 2 * x2 + x3, y1 - 2 * y2 + y3))
    # A chord over 1/n of the curve strays from it by at most 3/4 · bend / n².
    steps = min(MAX_CURVE_STEPS, max(MIN_CURVE_STEPS, math.ceil(math.sqrt(0.75 * bend / MAX_FLATTENING_ERROR_PT))))
    points = [(a * x0 + b * x1 + c * x2 + d * x3, a * y0 + b * y1 + c * y2 + d * y3) for a, b, c, d in _WEIGHTS[steps]]
    points.append(end)
    return points


def is_upright_rectangle(paths: tuple[Path, ...]) -> bool:
    if len(paths) != 1 or len(paths[0].points) != 4:
        return False
    a, b, c, d = paths[0].points
    return all(
        abs(p[0] - q[0]) <= MAX_EDGE_SLANT_PT or abs(p[1] - q[1]) <= MAX_EDGE_SLANT_PT
        for p, q in ((a, b), (b, c), (c, d), (d, a))
    )


Step = tuple[float, ...]
"""Told apart by length: () closes, (x, y) is a line, (x, y, 0) a move, and six numbers are a curve."""


class Outline(NamedTuple):
    paths: tuple[Path, ...]
    box: Box

    def moved(self, dx: float, dy: float) -> "Outline":
        paths = tuple([Path(tuple([(x + dx, y + dy) for x, y in p.points]), p.closed, p.curved) for p in self.paths])
        x0, y0, x1, y1 = self.box
        return Outline(paths, Box(x0 + dx, y0 + dy, x1 + dx, y1 + dy))


def outline_of(steps: Iterable[Step], matrix: Matrix) -> Outline | None:
    """None if nothing would be drawn."""
    a, b, c, d, e, f = matrix
    paths: list[Path] = []
    points: list[Point] = []
    curved = False
    for step in (*steps, (0.0, 0.0, 0.0)):
        if len(step) == 6:
            x1, y1, x2, y2, x3, y3 = step
            first = a * x1 + c * y1 + e, b * x1 + d * y1 + f
            second, end = (a * x2 + c * y2 + e, b * x2 + d * y2 + f), (a * x3 + c * y3 + e, b * x3 + d * y3 + f)
            points += flatten_curve(points[-1] if points else first, first, second, end)
            curved = True
            continue
        if len(step) != 2:
            if len(points) > 1:
                paths.append(_path(points, not step, curved))
            points, curved = [] if step else points[:1], False
        if step:
            points.append((a * step[0] + c * step[1] + e, b * step[0] + d * step[1] + f))
    return Outline(tuple(paths), box_of(paths)) if paths else None


def _path(points: list[Point], closed: bool, curved: bool) -> Path:
    if len(points) > 3 and math.dist(points[0], points[-1]) < 1e-3:
        points, closed = points[:-1], True
    return Path(tuple(points), closed and len(points) > 2, curved)


class PathReader(mupdf.FzPathWalker2):  # type: ignore[misc]
    """Reusable, since building a walker costs more than walking a short path."""

    def __init__(self) -> None:
        super().__init__()
        self.use_virtual_moveto()
        self.use_virtual_lineto()
        self.use_virtual_curveto()
        self.use_virtual_closepath()
        self._native = self.m_internal
        self._steps: list[Step] = []
        self._recent: deque[tuple[list[Step], Matrix, Outline]] = deque(maxlen=RECENT_PATHS)
        self._last: tuple[list[Step], Matrix | None, Outline | None] = [], None, None

    def read(self, path: Any, matrix: Matrix) -> Outline | None:
        """A plot's marker is flattened once, and a path that is filled and then stroked too."""
        self._steps = []
        mupdf.ll_fz_walk_path(path, self._native, self._native)
        if self._last[:2] != (self._steps, matrix):
            self._last = self._steps, matrix, self._outline(self._steps, matrix)
        return self._last[2]

    def _outline(self, steps: list[Step], matrix: Matrix) -> Outline | None:
        for known, at, outline in self._recent:
            if known == steps and at[:4] == matrix[:4]:
                return outline.moved(matrix[4] - at[4], matrix[5] - at[5])
        if found := outline_of(steps, matrix):
            self._recent.appendleft((steps, matrix, found))
        return found

    def moveto(self, _context: Any, x: float, y: float) -> None:
        self._steps.append((x, y, 0.0))

    def lineto(self, _context: Any, x: float, y: float) -> None:
        self._steps.append((x, y))

    def curveto(self, _context: Any, *numbers: float) -> None:
        self._steps.append(numbers)

    def closepath(self, _context: Any) -> None:
        self._steps.append(())
