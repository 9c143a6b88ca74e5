"""Shapes as the single paths that their author meant, however a program has cut or doubled them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from docproc.geometry import Box, Point, bounds, signed_area
from docproc.sketch import Colour, Shape


@dataclass(slots=True, eq=False)
class Piece:
    """One path with its paint."""

    points: Sequence[Point]
    closed: bool
    curved: bool
    box: Box
    fill: Colour | None
    line: Colour | None
    shape: Shape


def _over_white(colour: Colour, opacity: float) -> Colour:
    red, green, blue = (round(255 - (255 - value) * opacity) for value in colour)
    return red, green, blue


def pieces_of(shape: Shape, em: float) -> Iterator[Piece]:
    colour = shape.colour if shape.opacity == 1 else _over_white(shape.colour, shape.opacity)
    previous = None
    for path in shape.paths:
        if shape.filled and len(path.points) < 3:
            continue
        box = shape.box if len(shape.paths) == 1 and not shape.clip else bounds(path.points)
        if shape.clip and not box.touches(shape.clip):
            continue
        fill, line = (colour, None) if shape.filled else (None, colour)
        piece = Piece(path.points, path.closed, path.curved, box, fill, line, shape)
        if previous and shape.filled and (ring := _as_ring(previous, piece, em)):
            previous = ring
            continue
        if previous:
            yield previous
        previous = piece
    if previous:
        yield previous


def _as_ring(first: Piece, second: Piece, em: float) -> Piece | None:
    """Office programs draw an outline as the area between two paths."""
    outer, inner = (first, second) if first.box.area > second.box.area else (second, first)
    margins = [abs(a - b) for a, b in zip(outer.box, inner.box, strict=True)]
    if not outer.fill or not outer.box.covers(inner.box) or not 0 < min(margins) <= max(margins) < 0.4 * em:
        return None
    box = Box(*((a + b) / 2 for a, b in zip(outer.box, inner.box, strict=True)))
    points = corners(box) if abs(signed_area(outer.points)) > 0.93 * outer.box.area else inner.points
    return Piece(points, True, points is inner.points and inner.curved, box, None, outer.fill, outer.shape)


def corners(box: Box) -> list[Point]:
    return [(box.x0, box.y0), (box.x1, box.y0), (box.x1, box.y1), (box.x0, box.y1)]


def with_edges_joined(pieces: list[Piece]) -> list[Piece]:
    """A fill and the stroke around it are one piece."""
    fills: dict[tuple[int, int], list[Piece]] = {}
    kept = []
    for piece in pieces:
        x, y = (round(value) for value in piece.box.centre)
        if piece.fill:
            fills.setdefault((x, y), []).append(piece)
        elif len(piece.points) > 2:
            slack = 0.1 + 0.6 * piece.shape.width + 0.02 * min(piece.box.width, piece.box.height)
            near = (
                fill for dx in (0, -1, 1) for dy in (0, -1, 1) for fill in fills.get((x + dx, y + dy), [])[::-1][:8]
            )
            twin = next((fill for fill in near if not fill.line and math.dist(fill.box, piece.box) < 2 * slack), None)
            if twin and (piece.closed or len(piece.points) <= 5):
                twin.line = piece.line
                continue
        kept.append(piece)
    return kept


def chained(strokes: list[Piece]) -> list[Piece]:
    """Many programs draw a line a segment at a time."""
    chains: list[Piece] = []
    ends: dict[object, tuple[Piece, list[Point]]] = {}
    for piece in strokes:
        pen = (piece.line, piece.shape.width, piece.shape.dash)
        chain, points = ends.get(pen, (None, []))
        reach = 2 * piece.shape.tolerance
        if chain and not chain.closed and math.dist(points[-1], piece.points[0]) <= reach:
            points += piece.points[1:]
            chain.box, chain.curved = chain.box.union(piece.box), chain.curved or piece.curved
            if len(points) > 3 and math.dist(points[0], points[-1]) <= reach / 4:
                points.pop()
                chain.closed = True
        else:
            points = list(piece.points)
            chains.append(replace(piece, points=points))
            ends[pen] = (chains[-1], points)
    return chains
