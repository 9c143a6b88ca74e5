"""Replaces the letters that a file holds as outlines or tiny pictures by glyphs."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from docproc.sketch.lettering.crowds import without_crowds
from docproc.sketch.lettering.directions import find_rows
from docproc.sketch.lettering.forms import read_forms
from docproc.sketch.lettering.joining import cut_touching
from docproc.sketch.lettering.loners import Surroundings, credible_rows, lone_stems, stray_bitmaps
from docproc.sketch.lettering.pieces import Piece, picture_pieces, shape_pieces
from docproc.sketch.lettering.rows import Row
from docproc.sketch.lettering.spelling import spell
from docproc.sketch.lettering.tiles import whole_pictures
from docproc.sketch.marks import Image, Shape, box_of
from docproc.sketch.sketch import Sketch

MIN_TOUCHING_CHANCE = 0.3
MAX_ECHO_SHIFT = 0.08
"""Of the shorter side of the box."""
MIN_READ_INK = 0.75
"""The share of a picture's ink that must be letters for it to be lettering and not a drawing."""


def read_lettering(sketch: Sketch) -> Sketch:
    """The Sketch with outlined and bitmap letters moved from its shapes and images to its glyphs."""
    pictures = whole_pictures(sketch.images)
    echoes = _echoes(sketch.shapes)
    pieces = _pieces([shape for shape in sketch.shapes if shape not in echoes], pictures)
    letters = [piece for piece in pieces if not piece.plain]
    if not letters and not any(isinstance(piece.source, Image) for piece in pieces):
        return sketch
    drawing = Surroundings(sketch.shapes)
    rows = credible_rows(find_rows(pieces, letters), sketch, drawing)
    read = _pieces_of(rows)
    free = [piece for piece in pieces if piece not in read]
    rows += [
        *lone_stems([p for p in free if isinstance(p.source, Shape)], rows, drawing),
        *stray_bitmaps(free, rows, sketch),
    ]
    rows = _without_drawings(rows, pieces)
    if not rows:
        return sketch
    read = _pieces_of(rows)
    tiles = {tile for piece in read if isinstance(piece.source, Image) for tile in pictures[piece.source]}
    return replace(
        sketch,
        shapes=_remaining_shapes(sketch.shapes, read, echoes),
        glyphs=sorted([*sketch.glyphs, *spell(sorted(rows, key=_first_rank))], key=lambda glyph: glyph.order),
        images=[image for image in sketch.images if image not in tiles],
    )


def _echoes(shapes: list[Shape]) -> dict[Shape, Shape]:
    """The shapes that repeat the filled one next to them, as the rim, halo or second coat of its letters."""
    echoes: dict[Shape, Shape] = {}
    for first, second in pairwise(shapes):
        a, b = first.box, second.box
        slack = MAX_ECHO_SHIFT * min(a.x1 - a.x0, a.y1 - a.y0)
        if abs(a.x0 - b.x0) < slack and max(abs(a.y0 - b.y0), abs(a.x1 - b.x1), abs(a.y1 - b.y1)) < slack:
            shape, echo = sorted((first, second), key=lambda each: (not each.filled, each.box.area))
            if shape.filled and shape not in echoes and len(echo.paths) >= len(shape.paths):
                echoes[echo] = shape
    return echoes


def _pieces(shapes: list[Shape], pictures: Iterable[Image]) -> list[Piece]:
    pieces = [piece for shape in shapes if shape.origin == "vector" for piece in shape_pieces(shape)]
    pieces += [piece for image in pictures for piece in picture_pieces(image)]
    pieces = without_crowds(pieces)
    formed = read_forms([(piece,) for piece in pieces if not piece.plain], 0)
    touching = {form.pieces[0] for form in formed if form.reading.touching >= MIN_TOUCHING_CHANCE}
    pieces = [part for piece in pieces for part in (cut_touching(piece) if piece in touching else [piece])]
    for rank, piece in enumerate(pieces):
        piece.rank = rank
    return pieces


def _pieces_of(rows: list[Row]) -> set[Piece]:
    return {piece for row in rows for form in row.forms for piece in form.pieces}


def _first_rank(row: Row) -> int:
    return row.forms[0].pieces[0].rank


def _without_drawings(rows: list[Row], pieces: list[Piece]) -> list[Row]:
    """Gives back the letters of the pictures that hold much else: those are traced whole."""
    read = _pieces_of(rows)
    surplus: dict[Image, float] = defaultdict(float)
    for piece in pieces:
        if isinstance(piece.source, Image):
            surplus[piece.source] += piece.area * ((piece in read) - MIN_READ_INK)
    drawings = {image for image, ink in surplus.items() if ink < 0}
    kept = (replace(row, forms=[form for form in row.forms if form.pieces[0].source not in drawings]) for row in rows)
    return [row for row in kept if row.forms]


def _remaining_shapes(shapes: list[Shape], read: set[Piece], echoes: dict[Shape, Shape]) -> list[Shape]:
    taken: dict[Shape | Image, set[int]] = defaultdict(set)
    for piece in read:
        taken[piece.source].update(piece.path_numbers)
    for echo, shape in echoes.items():
        if len(echo.paths) == len(shape.paths):
            taken[echo] = taken[shape]
        elif len(taken[shape]) == len(shape.paths):
            taken[echo] = set(range(len(echo.paths)))
    remaining = []
    for shape in shapes:
        if not (numbers := taken.get(shape)):
            remaining.append(shape)
            continue
        paths = tuple(path for number, path in enumerate(shape.paths) if number not in numbers)
        if paths and (visible := box_of(paths).intersection(shape.box)):
            remaining.append(replace(shape, paths=paths, box=visible))
    return remaining
