"""Where a page is drawn on: clusters of shapes and pictures."""

import math

import numpy as np
from numpy.typing import NDArray

from docproc.geometry import Box, enclose
from docproc.layout.page import Page
from docproc.sketch import Shape

CLUSTER_GAP_EM = 0.7
MAX_GRID_CELLS = 400
"""Along the page's longer side."""
MAX_RULE_THICKNESS_PT = 3.0
MAX_SLIVER_PT = 1.2
"""A lone line this thin is a piece of a frame, however short."""
MIN_RULE_LENGTH_EM = 6.0
MIN_PAPER_WHITE = 252
SWARM_CELL_PT = 3.0
MAX_SCAN_INK_GREY = 170
MIN_SCAN_SPECK_EM = 1.2


def _shows(shape: Shape) -> bool:
    return min(shape.colour) < MIN_PAPER_WHITE or bool(shape.pattern)


def _is_rule(box: Box, em: float) -> bool:
    return min(box.width, box.height) <= MAX_RULE_THICKNESS_PT and max(box.width, box.height) >= MIN_RULE_LENGTH_EM * em


def _trimmed(box: Box, obstacles: list[Box]) -> Box:
    """The largest part that is left when the sides are cut back from each obstacle."""
    for other in obstacles:
        if box.x_overlap(other) > 0 and box.y_overlap(other) > 0:
            cuts = (
                box._replace(y1=other.y0),
                box._replace(y0=other.y1),
                box._replace(x1=other.x0),
                box._replace(x0=other.x1),
            )
            box = max(cuts, key=lambda cut: max(cut.width, 0) * max(cut.height, 0))
    return box


def _labelled(mask: NDArray[np.uint8]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    import cv2

    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    return np.asarray(labels, np.int32), np.asarray(stats, np.int32)[1:]


def cluster(boxes: list[Box], page: Box, gap: float) -> list[list[Box]]:
    """Boxes that come within about `gap` of each other, found on a grid so that crowded plots stay quick."""
    if not boxes:
        return []
    cell = max(gap / 2, max(page.width, page.height) / MAX_GRID_CELLS)
    mask = np.zeros((math.ceil(page.height / cell) + 3, math.ceil(page.width / cell) + 3), np.uint8)
    corner, limit = np.array(page[:2] * 2), np.array(mask.shape[::-1] * 2) - 1
    cells = np.clip((np.array(boxes) - corner) // cell, 0, limit).astype(int).tolist()
    for x0, y0, x1, y1 in cells:
        mask[y0 : y1 + 2, x0 : x1 + 2] = 1
    labels, _ = _labelled(mask)
    groups: dict[int, list[Box]] = {}
    for box, (x0, y0, _, _) in zip(boxes, cells, strict=True):
        groups.setdefault(labels[y0, x0], []).append(box)
    return list(groups.values())


def _scanned_ink(page: Page, obstacles: list[Box], em: float) -> list[Box]:
    """On a scan only the pixels say where the drawings are: they are the ink that no word explains."""
    area = page.sketch.box
    scale = 2 * MAX_GRID_CELLS / max(area.width, area.height)
    ink = (page.sketch.pixels(scale)[:, :, 1] < MAX_SCAN_INK_GREY).astype(np.uint8)
    words = [line.box for line in page.furniture + page.line_numbers] if not page.quarters else []
    for box in obstacles + words:
        x0, y0, x1, y1 = (
            max(0, round((v - o) * scale)) for v, o in zip(box.grown(0.3 * em), area[:2] * 2, strict=True)
        )
        ink[y0:y1, x0:x1] = 0
    boxes = [Box(x, y, x + w, y + h) for x, y, w, h, _ in (_labelled(ink)[1] / scale).tolist()]
    moved = [Box(b.x0 + area.x0, b.y0 + area.y0, b.x1 + area.x0, b.y1 + area.y0) for b in boxes]
    return [box for box in moved if max(box.width, box.height) > MIN_SCAN_SPECK_EM * em]


def _thinned(page: Page) -> list[Shape]:
    """One marker a cell shows where a crowded plot lies as well as all of them."""
    markers = (shape for shape in page.sketch.shapes if shape in page.swarm)
    sample = {(shape.box.x0 // SWARM_CELL_PT, shape.box.y0 // SWARM_CELL_PT): shape for shape in markers}
    return [*page.without_swarm(page.sketch).shapes, *sample.values()]


def find_graphics(page: Page, obstacles: list[Box], em: float) -> tuple[list[Box], list[Box]]:
    """The clusters of drawing outside the obstacles, and apart from them the long rules, which may be frames."""
    if page.scanned:
        drawn, pictures = _scanned_ink(page, obstacles, em), []
    else:
        drawn = [shape.box.grown(shape.width / 2) for shape in _thinned(page) if _shows(shape)]
        pictures = [image.box for image in page.sketch.images]
    centres = [obstacle.centre for obstacle in obstacles]

    def is_free(box: Box) -> bool:
        """Neither a mark inside text nor a frame or tint around it."""
        centre = box.centre
        if any(obstacle.holds(centre) for obstacle in obstacles):
            return False
        return box.area < em * em or not any(box.holds(point) for point in centres)

    drawn = [box for box in drawn if is_free(box)]
    for picture in pictures:
        # A picture's blank margin can lie under its caption.
        rest = _trimmed(picture, obstacles)
        if min(rest.width, rest.height) > 0 and rest.area > 0.5 * picture.area:
            drawn.append(rest)
    rules = [box for box in drawn if _is_rule(box, em) and box not in pictures]
    others = [box for box in drawn if not _is_rule(box, em) or box in pictures]
    clusters = []
    for group in cluster(others, page.sketch.box, CLUSTER_GAP_EM * em):
        whole = enclose(group)
        clusters += [whole] if not any(whole.holds(point) for point in centres) else _parted(group, obstacles)
    slivers = [
        box for box in clusters if min(box.width, box.height) < MAX_SLIVER_PT and max(box.width, box.height) > em
    ]
    return [box for box in clusters if box not in slivers], rules + slivers


def _parted(boxes: list[Box], obstacles: list[Box]) -> list[Box]:
    """A cluster that bends around text, as pieces that each keep clear of it."""
    pieces: list[Box] = []
    for box in sorted(boxes, key=lambda box: -box.area):
        for index, piece in enumerate(pieces):
            union = piece.union(box)
            if union == piece or not any(union.touches(obstacle.grown(-1)) for obstacle in obstacles):
                pieces[index] = union
                break
        else:
            pieces.append(box)
    return pieces
