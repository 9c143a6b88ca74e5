"""Wavy lines, drawn whole or as a row of small arcs."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from docproc.chemistry.ink.marks import Ink, Outline, Stroke
from docproc.chemistry.plane import close_pairs, direction, farthest_pair, mean_point, moved
from docproc.geometry import Point, connected_groups, offset

MIN_SWINGS = 3
MAX_HEIGHT_SHARE = 0.55
"""Of its length."""
MAX_ARC_PENS = 10
MAX_STEP_PENS = 4.5
MIN_PIECES = 3


def with_waves(ink: Ink) -> Ink:
    waves: list[Stroke] = []
    used: set[Outline | Stroke] = set()
    pieces = _pieces(ink)
    alone: list[list[Outline | Stroke]] = [[each] for each in ink.curves]
    for group in _chains(pieces) + alone:
        if used.isdisjoint(group) and (wave := _wave([e if isinstance(e, Outline) else pieces[e] for e in group])):
            waves.append(wave)
            used.update(group)
    return replace(
        ink,
        strokes=[each for each in ink.strokes if each not in used] + waves,
        curves=[each for each in ink.curves if each not in used],
    )


def _pieces(ink: Ink) -> dict[Outline | Stroke, Outline]:
    """The marks that are small enough to be part of a wave, as outlines."""
    pieces: dict[Outline | Stroke, Outline] = {}
    for stroke in ink.strokes:
        if stroke.style == "plain" and stroke.length < MAX_STEP_PENS * stroke.width:
            pieces[stroke] = Outline((stroke.a, stroke.b), stroke.shapes)
    for curve in ink.curves:
        if max(curve.box.width, curve.box.height) < MAX_ARC_PENS * curve.shapes[0].width:
            pieces[curve] = curve
    return pieces


def _chains(pieces: dict[Outline | Stroke, Outline]) -> list[list[Outline | Stroke]]:
    marks = list(pieces)
    ends = [each.points[index] for each in pieces.values() for index in (0, -1)]
    reaches = [each.shapes[0].width / 2 + 2 * each.shapes[0].tolerance for each in pieces.values() for _ in range(2)]
    groups = connected_groups(len(marks), [(i // 2, j // 2) for i, j in close_pairs(ends, reaches)])
    return [[marks[index] for index in group] for group in groups if len(group) >= MIN_PIECES]


def _swings(places: Sequence[Point], threshold: float) -> list[float]:
    """Where along its axis the line passes from one side to the other."""
    sides = [(along, across > 0) for along, across in places if abs(across) > threshold]
    return [(a + b) / 2 for (a, left), (b, right) in pairwise(sides) if left != right]


def _wave(parts: Sequence[Outline]) -> Stroke | None:
    points = [point for part in parts for point in part.points]
    a, b = farthest_pair(points)
    chord = direction(a, b)
    ordered = sorted(points, key=lambda point: offset(point, a, chord)[0])
    half = len(ordered) // 2
    way, centre = direction(mean_point(ordered[:half]), mean_point(ordered[half:])), mean_point(points)
    places = [offset(point, centre, way) for point in ordered]
    low, high = min(across for _, across in places), max(across for _, across in places)
    length, height = math.dist(a, b), high - low
    if not 2 * parts[0].shapes[0].tolerance < height < MAX_HEIGHT_SHARE * length:
        return None
    swings = _swings([(along, across - (low + high) / 2) for along, across in places], height / 6)
    steps = [abs(second - first) for first, second in pairwise(swings)]
    if len(swings) < MIN_SWINGS or max(steps) > 2.5 * min(steps) or sum(steps) < length / 3:
        return None
    first, last = (moved(centre, way, offset(end, centre, way)[0]) for end in (a, b))
    shapes = tuple(dict.fromkeys(shape for part in parts for shape in part.shapes))
    return Stroke(first, last, height, shapes, "wavy", slack=height / 2)
