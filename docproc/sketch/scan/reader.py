"""From the pixels of a page, or of a picture on it, to glyphs, rules and drawings."""

import math
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from statistics import fmean

import cv2
import numpy as np

from docproc.geometry import Box, runs, turn_box
from docproc.sketch.marks import BLACK, MIN_SURE_PROBABILITY, Colour, Glyph, Image, Pixels, Shape, rectangle
from docproc.sketch.scan.blots import Piece, survey
from docproc.sketch.scan.detected import read_detected
from docproc.sketch.scan.ink import quick_mask
from docproc.sketch.scan.letters import Letter
from docproc.sketch.scan.parts import Parts, find_parts
from docproc.sketch.scan.pose import Pose
from docproc.sketch.scan.rows import Row, turned_over
from docproc.sketch.scan.transcribe import LineReader, confidence_of, transcribe
from docproc.sketch.scan.typeset import typeset
from docproc.sketch.sketch import Sketch, turn_glyph

MAX_PIXELS = 16_000_000
MIN_EM_PX = 26
MAX_EM_PX = 60
WORKING_EM_PX = 36
MIN_SKEW_DEGREES = 0.06
MIN_WORD_LETTERS = 8
MIN_LINE_PIECES = 28
MIN_LINES_BESIDE_DRAWINGS = 4
MIN_PLAIN_PICTURE_PIECES = 20
MAX_TABLE_DRAWN_SHARE = 0.15
HEAD_SHARE = 0.13
SAMPLE_ROWS = 4
MIN_UPRIGHT_CONFIDENCE = 0.95
MAX_GRAIN = 12.0
MIN_GRAINY_PAGE_LETTERS = 100
MIN_PROSE_WORD_LETTERS = 5
MIN_JUDGED_LETTERS = 40
MIN_SURE_SHARE = 0.95
MIN_DETECTED_SHARE = 0.8


@dataclass(frozen=True)
class Scan:
    sketch: Sketch
    """Upright. Ink that is neither text nor a rule is in its images."""
    pose: Pose


def _grey(pixels: Pixels) -> Pixels:
    grey = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)
    sample = grey[::8, ::8]
    negative = np.median(sample) < 80 and np.mean(sample > 160) < 0.25
    return 255 - grey if negative else grey


def _own_scale(sketch: Sketch, box: Box) -> float:
    """The pixels to a unit of the largest picture there. A scan may hold its text in a finer mask above that."""
    pictures = [image for image in sketch.images if image.box.touches(box) and image.box.area > 0]
    largest = max((image.box.area for image in pictures), default=0)
    scales = [image.columns / image.box.width for image in pictures if image.box.area > 0.25 * largest]
    return min(max(scales, default=math.inf), math.sqrt(MAX_PIXELS / box.area))


def _looks_like_text(parts: Parts, em: float) -> bool:
    """As against a structure, a chart or a photograph, whose few words are labels."""
    rows = parts.level + parts.steep
    drawn = sum(box.area for box in parts.drawings)
    written = sum(row.box.width * 1.2 * row.em for row in rows)
    if sum(len(row.pieces) >= MIN_LINE_PIECES or row.box.width > 16 * em for row in rows) >= MIN_LINES_BESIDE_DRAWINGS:
        return written > 0.1 * drawn
    pieces = sum(len(row.pieces) for row in rows)
    tabular = len(parts.rules) > 1 and len(rows) > 15 and written > MAX_TABLE_DRAWN_SHARE * drawn
    return pieces >= MIN_PLAIN_PICTURE_PIECES and (drawn < MAX_TABLE_DRAWN_SHARE * written or tabular)


def _is_upside_down(rows: list[Row], reader: LineReader) -> bool:
    sample = sorted(rows, key=lambda row: -len(row.pieces))[:SAMPLE_ROWS]
    if not sample or (upright := confidence_of(sample, reader)) > MIN_UPRIGHT_CONFIDENCE:
        return False
    return confidence_of([turned_over(row) for row in sample], reader) > upright + 0.05


def _read_rows(rows: list[Row], dashes: list[Piece], reader: LineReader, em: float) -> tuple[list[list[Glyph]], int]:
    """The glyphs of each row, and the quarter turns that made them readable: 0 or 2."""
    quarters = 2 * _is_upside_down(rows, reader)
    if quarters:
        rows, dashes = [turned_over(row) for row in reversed(rows)], [dash.turned(2) for dash in dashes]
    letters = transcribe(rows, reader, em) + [[Letter("-", dash, 1.0)] for dash in dashes]
    rows = rows + [Row([dash], dash.box.centre[1] + 0.27 * em, em) for dash in dashes]
    return typeset(rows, letters), quarters


def _glyphs(parts: Parts, reader: LineReader, em: float) -> list[Glyph]:
    glyphs: list[Glyph] = []
    for direction, rows in enumerate((parts.level, parts.steep)):
        dashes = [dash for quarters, dash in parts.dashes if quarters == direction and rows]
        read, quarters = _read_rows(rows, dashes, reader, em)
        back = -direction - quarters
        glyphs += [turn_glyph(glyph, back) if back else glyph for row in read for glyph in row]
    return glyphs


def _quarters_to_upright(glyphs: list[Glyph], page: Box) -> int:
    """A page with an upright running head stays as it is, as a sideways table in a journal does."""
    angles = [glyph.angle for glyph in glyphs]
    outer = page.grown(0, -HEAD_SHARE * page.height)
    head = sum(not glyph.angle and not outer.holds(glyph.box.centre) for glyph in glyphs)
    if head >= 2 * MIN_WORD_LETTERS:
        return 0
    return int(max((0, 90, 180, 270), key=angles.count) // 90)


def _rectangle(box: Box, colour: Colour, tolerance: float) -> Shape:
    return Shape((rectangle(box),), box, True, colour, origin="raster", tolerance=tolerance)


def _scan(page: Sketch, pose: Pose, shape: tuple[int, ...], parts: Parts, glyphs: list[Glyph]) -> Scan | None:
    """Everything moves from the pixels of the level picture to the units of the upright page."""
    if not glyphs:
        return None
    if pose.displayed == page.box:  # A part of a page cannot turn on its own.
        pose = replace(pose, quarters=_quarters_to_upright(glyphs, Box(0, 0, shape[1], shape[0])))
    box, quarters = pose.upright, pose.quarters
    frame = turn_box(Box(0, 0, shape[1], shape[0]), quarters)
    across, down = box.width / frame.width, box.height / frame.height
    left, top = box.x0 - frame.x0 * across, box.y0 - frame.y0 * down
    render = pose.renderer(lambda part, scale: page.pixels(scale, part))

    def moved(old: Box) -> Box:
        x0, y0, x1, y1 = turn_box(old, quarters)
        return Box(left + x0 * across, top + y0 * down, left + x1 * across, top + y1 * down)

    shapes = [_rectangle(moved(shade), (grey, grey, grey), 3 * across) for shade, grey in parts.shades]
    shapes += [_rectangle(moved(rule), BLACK, across) for rule in parts.rules]
    placed = [
        replace(
            glyph,
            box=moved(glyph.box),
            start=moved(Box(*glyph.start, *glyph.start))[:2],
            advance=glyph.advance * across,
            size=glyph.size * across,
            angle=(glyph.angle - 90 * quarters) % 360,
            order=order,
        )
        for order, glyph in enumerate(glyphs, 1)
    ]
    scale = _own_scale(page, pose.displayed)
    areas = [moved(drawing.grown(2)) for drawing in parts.drawings]
    images = [
        Image(a, max(1, round(a.width * scale)), max(1, round(a.height * scale)), partial(render, a, scale))
        for a in areas
    ]
    return Scan(Sketch(box, shapes, placed, images, render), pose)


def _level_picture(page: Sketch, pose: Pose, scale: float) -> Pixels:
    def without_live_text(box: Box, scale: float) -> Pixels:
        pixels = page.pixels(scale, box)
        for glyph in page.glyphs:
            if glyph.origin != "ocr" and glyph.box.touches(box):
                corners = zip(glyph.box.grown(1 / scale), box[:2] * 2, strict=True)
                x0, y0, x1, y1 = (max(0, round((value - origin) * scale)) for value, origin in corners)
                pixels[y0:y1, x0:x1] = 255
        return pixels

    return _grey(pose.renderer(without_live_text)(pose.displayed, scale))


def _is_patterned(mask: Pixels) -> bool:
    """Whether there is ink all over, which may hide words."""
    return bool(np.mean(cv2.resize(mask * 255, (16, 16), interpolation=cv2.INTER_AREA) > 4) > 0.9)


def _prose_letters(glyphs: list[Glyph]) -> list[bool]:
    """For each letter of the long plain words, whether it reads well and lies in line. Formulas do not count."""
    words = runs(glyphs, lambda a, b: b.space_before or not (a.text.islower() and b.text.islower()))
    return [
        b.candidates[0][1] >= MIN_SURE_PROBABILITY and a.size == b.size
        for word in words
        if len(word) >= MIN_PROSE_WORD_LETTERS
        for a, b in pairwise(word)
    ]


def _by_detector(page: Sketch, pose: Pose, grey: Pixels, reader: LineReader, rules: list[Box]) -> Scan | None:
    """The whole picture stays, as under a file's OCR layer, since nothing is known of its drawings."""
    whole = Box(2, 2, grey.shape[1] - 2, grey.shape[0] - 2)
    return _scan(page, pose, grey.shape, Parts([], [], [], rules, [], [whole]), read_detected(grey, reader))


def read_scan(page: Sketch, reader: LineReader, box: Box | None = None, only_if_text: bool = False) -> Scan | None:
    """Read the pixels in `box`, by default the whole Sketch. Live text there, such as a stamp, is left out.

    None where there are no words. With `only_if_text`, also where the words are only the labels of a drawing.
    """
    pose = Pose(box or page.box)
    scale = _own_scale(page, pose.displayed)
    grey = _level_picture(page, pose, scale)
    mask = quick_mask(grey)
    found = survey(mask)
    if found is None or found.letters < MIN_WORD_LETTERS:
        return _by_detector(page, pose, grey, reader, []) if _is_patterned(mask) and not only_if_text else None
    zoom = 1.0 if MIN_EM_PX <= found.em <= MAX_EM_PX else WORKING_EM_PX / found.em
    zoom = min(zoom, max(1.0, math.sqrt(MAX_PIXELS / grey.size)))
    if abs(found.skew) >= MIN_SKEW_DEGREES:
        pose = replace(pose, skew=found.skew)
    if pose.skew or zoom != 1:
        grey = _level_picture(page, pose, scale * zoom)
    em = found.em * zoom
    parts = find_parts(grey, em, enlarged=zoom > 1)
    is_text = not only_if_text or _looks_like_text(parts, em)
    grainy = found.grain > MAX_GRAIN and (is_text or found.letters >= MIN_GRAINY_PAGE_LETTERS)
    if grainy and (scan := _by_detector(page, pose, grey, reader, parts.rules)):
        return scan
    glyphs = _glyphs(parts, reader, em) if is_text else []
    sure = _prose_letters(glyphs)
    if not grainy and len(sure) >= MIN_JUDGED_LETTERS and sum(sure) < MIN_SURE_SHARE * len(sure):
        scan = _by_detector(page, pose, grey, reader, parts.rules)
        other = _prose_letters(scan.sketch.glyphs) if scan else []
        if len(other) > MIN_DETECTED_SHARE * len(sure) and fmean(other) > fmean(sure):
            return scan
    return _scan(page, pose, grey.shape, parts, glyphs)
