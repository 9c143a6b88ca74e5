"""A picture of what was understood, drawn over the page."""

from functools import partial

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from docproc.chemistry.ink import Style
from docproc.chemistry.labels.tokens import PLAIN_DIGITS
from docproc.chemistry.plane import direction, moved
from docproc.chemistry.record import confidence_of
from docproc.chemistry.structure import Bond, Scheme, Structure
from docproc.document.base import SURE_CONFIDENCE
from docproc.geometry import Box, Point
from docproc.sketch import Colour, Pixels, Sketch

PAGE_STRENGTH = 0.35
FONT_PX = 12
LINE_SPACING_BONDS = 0.14
STYLE_COLOURS: dict[Style, Colour] = {
    "plain": (0, 70, 220),
    "bold": (0, 0, 0),
    "wedge": (220, 0, 0),
    "hash": (0, 160, 0),
    "hashed_bar": (0, 170, 170),
    "dashed": (130, 130, 0),
    "wavy": (200, 0, 200),
}
LABEL_COLOUR: Colour = (150, 60, 0)
ARROW_COLOUR: Colour = (255, 150, 0)


def _to_pixels(origin: Box, scale: float, point: Point) -> Point:
    return (point[0] - origin.x0) * scale, (point[1] - origin.y0) * scale


def debug_picture(sketch: Sketch, scheme: Scheme, scale: float = 3.0, box: Box | None = None) -> Pixels:
    """The faded page under coloured bonds, labels as read, arrows, and each structure's box, label and confidence."""
    box = box or sketch.box
    faded = 255 - (255 - sketch.pixels(scale, box).astype(np.float32)) * PAGE_STRENGTH
    picture = Image.fromarray(faded.astype(np.uint8))
    canvas, place = ImageDraw.Draw(picture), partial(_to_pixels, box, scale)
    for arrow in scheme.arrows:
        canvas.line([place(arrow.tail), place(arrow.tip)], ARROW_COLOUR)
        canvas.circle(place(arrow.tip), 2, ARROW_COLOUR)
    for structure in scheme.structures:
        for bond in structure.bonds:
            _draw_bond(canvas, place, bond, structure.bond_length)
        _draw_texts(canvas, place, structure)
    return np.asarray(picture)


def _draw_bond(canvas: ImageDraw.ImageDraw, place: "partial[Point]", bond: Bond, length: float) -> None:
    (a, b), colour = bond.ends, STYLE_COLOURS[bond.style]
    x, y = direction(a, b)
    if bond.style in ("wedge", "hash"):
        broad = [place(moved(b, (-y, x), side * LINE_SPACING_BONDS * length)) for side in (-1, 1)]
        canvas.polygon([place(a), *broad], outline=colour)
        return
    for line in range(bond.order):
        aside = (line - (bond.order - 1) / 2) * LINE_SPACING_BONDS * length
        canvas.line([place(moved(end, (-y, x), aside)) for end in (a, b)], colour)


def _draw_texts(canvas: ImageDraw.ImageDraw, place: "partial[Point]", structure: Structure) -> None:
    font, box, confidence = ImageFont.load_default(FONT_PX), structure.box, confidence_of(structure)
    colour = (0, 150, 0) if confidence >= SURE_CONFIDENCE else (230, 0, 0)
    canvas.rectangle([place((box.x0, box.y0)), place((box.x1, box.y1))], outline=colour)
    title = f"{', '.join(structure.labels) or structure.name or ''} {confidence:.2f}"
    canvas.text(place((box.x0, box.y0)), title, colour, font, "lb")
    for atom in structure.atoms:
        if atom.fragment or atom.charge:
            text = (atom.text.translate(PLAIN_DIGITS) or "*") if atom.fragment else f"C{atom.charge:+d}"
            canvas.text(place(atom.at), text, LABEL_COLOUR, font, "mm", stroke_width=2, stroke_fill="white")
