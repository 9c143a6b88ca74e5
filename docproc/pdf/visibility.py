"""From what a page paints to what a reader sees."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median
from typing import TypeVar

import numpy as np

from docproc.geometry import Box
from docproc.pdf.device import Cover, Painting
from docproc.pdf.text import NOMINAL_INK_EM
from docproc.sketch import WHITE, Glyph, Image, Shape, Sketch
from docproc.sketch.recognise import MARKERS
from docproc.sketch.sketch import Renderer

Mark = TypeVar("Mark", Shape, Glyph, Image)

MIN_COVER_SIDE_PT = 3.0
MAX_COVERS = 400
"""Only the largest are tried, which bounds the work on a plot made of many squares."""
MAX_MARKER_PT = 12.0
MIN_SCAN_PAGE_SHARE = 0.6
MAX_OVERPRINT_SHIFT_EM = 0.06
CELLS_PER_ROW = 1_000_003
"""Numbers the square points of a page, in which overprints are sought."""
MIN_PAPER_WHITE = 250
MIN_LEGIBLE_SIZE_PT = 0.8
MIN_USUAL_ADVANCE_EM = 0.44
MAX_OCR_SIZE_WOBBLE = 0.22


def _uncovered(marks: Sequence[Mark], covers: list[Cover]) -> list[Mark]:
    if not marks or not covers:
        return list(marks)
    boxes = np.array([mark.box for mark in marks])
    # A stroke along the edge of a later fill still shows by half its width.
    reach = np.array([max(mark.width, 0.1) / 2 if isinstance(mark, Shape) and not mark.filled else 0 for mark in marks])
    x0, y0, x1, y1 = boxes[:, 0] - reach, boxes[:, 1] - reach, boxes[:, 2] + reach, boxes[:, 3] + reach
    orders = np.array([mark.order for mark in marks])
    hidden = np.zeros(len(marks), bool)
    for box, order in covers:
        hidden |= (orders < order) & (x0 >= box.x0) & (y0 >= box.y0) & (x1 <= box.x1) & (y1 <= box.y1)
    return [mark for mark, gone in zip(marks, hidden.tolist(), strict=True) if not gone]


def without_rims(shapes: list[Shape]) -> list[Shape]:
    """For a crowded plot: a marker's edge in the colour of its face says nothing, and doubles all later work."""

    def is_rim(before: Shape, shape: Shape) -> bool:
        same = before.filled and not shape.filled and before.box == shape.box and before.colour == shape.colour
        return same and max(shape.box.width, shape.box.height) < MAX_MARKER_PT

    return shapes[:1] + [shape for before, shape in pairwise(shapes) if not is_rim(before, shape)]


def _without_overprints(glyphs: list[Glyph]) -> list[Glyph]:
    """Letters painted twice on one spot, for a bold look or by accident, count once."""
    cells_by_text: dict[str, dict[int, int]] = defaultdict(dict)
    kept: list[Glyph] = []
    for glyph in glyphs:
        x, y = glyph.start
        seen, cell = cells_by_text[glyph.text], int(y) * CELLS_PER_ROW + int(x)
        index = seen.get(cell)
        if index is None:
            index = seen.get(cell - 1, seen.get(cell + 1))
        if index is not None:
            twin = kept[index]
            if abs(twin.start[0] - x) + abs(twin.start[1] - y) <= 2 * MAX_OVERPRINT_SHIFT_EM * min(
                glyph.size, twin.size
            ):
                kept[index] = replace(twin, bold=twin.bold or glyph.bold)
                continue
        seen[cell] = len(kept)
        # Its twin may lie just across the edge of the row. A plot's markers that close are points of their own.
        if glyph.text not in MARKERS:
            seen.setdefault(cell + CELLS_PER_ROW if y % 1 > 0.5 else cell - CELLS_PER_ROW, len(kept))
        kept.append(glyph)
    return kept


def _legible(glyphs: list[Glyph], shapes: list[Shape], images: list[Image]) -> list[Glyph]:
    """Drops specks of text, and white letters that have only the paper behind them."""
    glyphs = [glyph for glyph in glyphs if glyph.size >= MIN_LEGIBLE_SIZE_PT]
    white = [glyph for glyph in glyphs if glyph.colour[0] >= MIN_PAPER_WHITE and min(glyph.colour) >= MIN_PAPER_WHITE]
    if not white:
        return glyphs
    grounds = [image.box for image in images] + [s.box.grown(s.width / 2) for s in shapes if s.colour != WHITE]
    x0, y0, x1, y1 = np.array(grounds).reshape(-1, 4).T
    unseen = set()
    for glyph in white:
        x, y = glyph.box.centre
        if not ((x0 <= x) & (x <= x1) & (y0 <= y) & (y <= y1)).any():
            unseen.add(glyph)
    return [glyph for glyph in glyphs if glyph not in unseen]


def _ocr_layer(painting: Painting, page: Box, seen: list[Glyph], covers: list[Cover]) -> list[Glyph]:
    """A scan's recognised text lies invisibly on its picture, or under it."""
    if sum(image.box.area for image in painting.images) < MIN_SCAN_PAGE_SHARE * page.area:
        return []
    pictures = {image.order for image in painting.images}
    shown = set(_uncovered(painting.glyphs, [cover for cover in covers if cover.order in pictures]))
    layer = painting.hidden_glyphs + [glyph for glyph in painting.glyphs if glyph not in shown]
    if len(layer) <= len(seen):
        return []
    return _evened_out(layer)


def _evened_out(layer: list[Glyph]) -> list[Glyph]:
    """An OCR layer fits a stand-in font to each word, so its sizes wobble and can be far too tall for its widths."""
    usual = median(glyph.size for glyph in layer)
    scale = min(1.0, median(glyph.advance for glyph in layer) / MIN_USUAL_ADVANCE_EM / usual) or 1.0
    evened = []
    for glyph in layer:
        size = scale * (usual if abs(glyph.size - usual) < MAX_OCR_SIZE_WOBBLE * usual else glyph.size)
        box = glyph.box if glyph.angle else glyph.box._replace(y0=glyph.start[1] + NOMINAL_INK_EM[0] * size)
        evened.append(replace(glyph, box=box, size=size, origin="ocr", bold=False, italic=False))
    return evened


def visible_sketch(painting: Painting, page: Box, renderer: Renderer) -> Sketch:
    covers = [cover for cover in painting.covers if min(cover.box.width, cover.box.height) >= MIN_COVER_SIDE_PT]
    covers = sorted(covers, key=lambda cover: -cover.box.area)[:MAX_COVERS]
    shapes, images = _uncovered(painting.shapes, covers), _uncovered(painting.images, covers)
    glyphs = _legible(_uncovered(painting.glyphs, covers), shapes, images)
    glyphs += _ocr_layer(painting, page, glyphs, covers)
    return Sketch(page, shapes, _without_overprints(glyphs), images, renderer)
