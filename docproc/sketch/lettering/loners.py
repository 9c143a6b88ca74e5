"""Judges what stands alone: a letter that may be a piece of drawing, and a bar that may be a letter."""

from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np

from docproc.geometry import Box, Point, bounds, enclose, runs
from docproc.sketch.lettering.forms import read_forms
from docproc.sketch.lettering.joining import join_parts
from docproc.sketch.lettering.pieces import Piece
from docproc.sketch.lettering.rows import STICKS, Row
from docproc.sketch.marks import Image, Shape
from docproc.sketch.recognise import metrics
from docproc.sketch.sketch import Sketch

MIN_SURE_FIT = 0.3
MIN_LONE_FIT = 0.1
MIN_SIZE_PT = 1.5
MAX_HEIGHT_ERROR = 0.045
STEM_EM = (0.075, 0.17)
CROSS_CORNERS = 12
JUNCTIONS = frozenset("VLTYIXvxyΓΛΠΔνγλ<>[]()")
GRAZE_EM = 0.12
CLEARANCE_EM = 0.05
SIDE_CLEARANCE_EM = 0.08
MAX_STACKED_GAP_EM = 0.4
SAME_THICKNESS = 0.04
MIN_BONDS = 3
MAX_BITMAP_REACH_EM = 3.0


class Surroundings:
    """The lines of a drawing, for asking whether any comes near a box."""

    def __init__(self, shapes: list[Shape]) -> None:
        self._shapes = shapes
        self._corners: np.ndarray | None = None

    def crosses(self, box: Box, piece: Piece) -> bool:
        if self._corners is None:
            self._corners = np.array([shape.box for shape in self._shapes]).reshape(-1, 4) * (1, 1, -1, -1)
        touching = (self._corners <= (box.x1, box.y1, -box.x0, -box.y0)).all(axis=1)
        own = piece.outlines[0]
        paths = (path for index in np.flatnonzero(touching) for path in self._shapes[index].paths)
        return any(
            _enters(box, path.points + path.points[:1] * path.closed)
            for path in paths
            if path.points != own and not piece.box.covers(bounds(path.points))
        )


def _enters(box: Box, points: tuple[Point, ...]) -> bool:
    steps = 1000
    grid = [(round((x - box.x0) / box.width * steps), round((y - box.y0) / box.height * steps)) for x, y in points]
    return any(cv2.clipLine((0, 0, steps, steps), start, end)[0] for start, end in pairwise(grid))


def credible_rows(rows: list[Row], sketch: Sketch, drawing: Surroundings) -> list[Row]:
    """A row of shapes that a drawing could hold needs text of its size elsewhere, and must touch no line."""
    rows = [row for row in rows if row.size >= MIN_SIZE_PT]
    sure = {row for row in rows if _speaks_for_itself(row)}
    sizes = {round(row.size, 1) for row in sure} | {round(glyph.size, 1) for glyph in sketch.glyphs}

    def supported(row: Row) -> bool:
        form = row.forms[0]
        if max(row.fit(each) for each in row.forms) < MIN_LONE_FIT:
            return False
        if form.traced:
            return True
        text = row.reading(form).text
        star = text == "+" and len(form.pieces[0].outlines[0]) < CROSS_CORNERS
        unsure = text in "lιτ" or (
            text in JUNCTIONS and text.isalpha() and form.reading.chance_of((text, text.lower())) < 0.9
        )
        if star or (len(row.forms) == 1 and unsure):
            return False
        low, high = (0.65, 1.15) if text.isalnum() else (0.5, 1.35)
        # A bond may graze an atom's box, whereas a junction of bonds is continued from its very tips.
        margin = 0.01 if text in JUNCTIONS else -GRAZE_EM
        clear = (text.isalnum() and text not in JUNCTIONS) or not drawing.crosses(
            form.pieces[0].box.grown(margin * row.size), form.pieces[0]
        )
        return any(low * size <= row.size <= high * size for size in sizes) and clear

    return [row for row in rows if row in sure or supported(row)]


def _speaks_for_itself(row: Row) -> bool:
    letters = [
        text
        for form in row.forms
        if not form.plain and row.fit(form) >= MIN_SURE_FIT and (text := row.reading(form).text).isalnum()
    ]
    brackets = [form.reading.text for form in row.forms if not form.plain] == ["(", ")"]
    return (
        (brackets and row.fit(row.forms[-1]) >= 2 * MIN_SURE_FIT)
        or len(set(letters)) > 1
        or any(text.isascii() and text not in STICKS for text in letters)
    )


def lone_stems(free: list[Piece], rows: list[Row], drawing: Surroundings) -> Iterator[Row]:
    """The upright bars that are as tall as the capitals, as thick as a stem and clear of the drawing: iodine, or II."""
    capital = metrics("I").top - metrics("I").bottom
    heights = sorted(
        {
            round(form.box.height, 2)
            for row in rows
            for form in row.forms
            if not row.angle and not form.traced and form.reading.text in "ABDEFHKLMNPRTbdhkl"
        }
        | {round(row.size * capital, 2) for row in rows if not row.angle}
    )
    bars = []
    for piece in free:
        box, size = piece.box, piece.box.height / capital
        if len(piece.outlines[0]) > 5 or not STEM_EM[0] < box.width / size < STEM_EM[1] or piece.area < 0.9 * box.area:
            continue
        as_tall = any(abs(box.height / height - 1) < MAX_HEIGHT_ERROR for height in heights)
        if as_tall and not drawing.crosses(box.grown(SIDE_CLEARANCE_EM * size, CLEARANCE_EM * size), piece):
            bars.append(piece)
    forms = read_forms([(bar,) for bar in bars], 0)
    for numeral in runs(forms, lambda first, second: first.box.gap_to(second.box) > 0.4 * first.box.height):
        row = Row(numeral, *numeral[0].implied("I"), 0)
        if not _is_bond(row, rows, free, drawing):
            yield row


def _is_bond(row: Row, rows: list[Row], free: list[Piece], drawing: Surroundings) -> bool:
    """Whether upright bars lead to a letter, are as thick as the drawing's bonds, or are a pair among lines."""
    bar = row.forms[0].pieces[0]
    ends = enclose(form.box for form in row.forms).grown(0, MAX_STACKED_GAP_EM * row.size)
    if any(ends.touches(form.box) for other in rows if len(other.forms) < 5 for form in other.forms):
        return True
    slanted = (piece for piece in free if piece.plain and piece.area < 0.4 * piece.box.area)
    if (
        sum(abs(min(cv2.minAreaRect(each.contours[0])[1]) / bar.box.width - 1) < SAME_THICKNESS for each in slanted)
        >= MIN_BONDS
    ):
        return True
    return len(row.forms) > 1 and drawing.crosses(bar.box.grown(0, MAX_STACKED_GAP_EM * row.size), bar)


def stray_bitmaps(free: list[Piece], rows: list[Row], sketch: Sketch) -> Iterator[Row]:
    """Bars and dots in one-bit pictures near text are characters too: such files draw their lines as shapes."""
    pieces = [piece for piece in free if isinstance(piece.source, Image) and piece.source.stencil]
    if not pieces:
        return
    texts = [(form.box, row.baseline, row.size) for row in rows if not row.angle for form in row.forms]
    texts += [(glyph.box, glyph.start[1], glyph.size) for glyph in sketch.glyphs if not glyph.angle]
    centres = np.array([box.centre for box, _, _ in texts]).reshape(-1, 2)
    for form in join_parts(read_forms([(piece,) for piece in pieces], 0), 0) if texts else ():
        nearest, baseline, size = texts[int(np.hypot(*(centres - form.box.centre).T).argmin())]
        if nearest.gap_to(form.box) > MAX_BITMAP_REACH_EM * size:
            continue
        if nearest.grown(0.05 * size).covers(form.box):
            continue
        options = [Row([form], baseline, size, 0)]
        for text, _ in form.reading.candidates:
            typical = metrics(text)
            options += [
                Row([form], form.box.centre[1] + each * (typical.top + typical.bottom) / 2, each, 0)
                for each in (size, 0.75 * size)
            ]
        best = options[0] if options[0].fit(form) >= MIN_LONE_FIT else max(options, key=lambda row: row.fit(form))
        if best.fit(form) >= MIN_LONE_FIT and best.reading(form).text != "¯":
            yield best
