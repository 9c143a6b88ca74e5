"""Centre lines into straight segments that meet exactly at their corners."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations, count, pairwise
from typing import NamedTuple

import cv2
import numpy as np

from docproc.geometry import Point, connected_groups
from docproc.sketch.trace.thinning import Chain, Floats

MAX_WOBBLE_PENS = 0.45
MAX_WOBBLE_UNITS = 0.04
MAX_JOINT_PENS = 2.0
MAX_JOINT_UNITS = 0.2
"""Shorter pieces are part of the corner that they lie in."""
MAX_WEDGE_JOINT_RADII = 5
MIN_STRAIGHT_COSINE = 0.975
MIN_PARALLEL_COSINE = 0.96
MAX_CROSSED_UNITS = 1.5
MAX_LOOSE_CROSSED_UNITS = 1.2
MIN_ARM_UNITS = 0.55


class Scale(NamedTuple):
    """Of a drawing, in pixels."""

    pen: float
    unit: float
    """The usual length of its lines: for a structure, a bond."""


@dataclass(eq=False, slots=True)
class Segment:
    points: Floats
    radii: Floats
    nodes: list[int]
    centre: Point = (0.0, 0.0)
    way: Point = (1.0, 0.0)
    """From its first node to its second."""
    a: Point = (0.0, 0.0)
    b: Point = (0.0, 0.0)
    free: tuple[bool, bool] = (True, True)
    """Whether each end meets nothing."""

    @property
    def length(self) -> float:
        return math.dist(self.a, self.b)

    @property
    def width(self) -> float:
        return 2 * float(np.sort(self.radii)[len(self.radii) // 2])

    def aside(self, point: Point) -> float:
        return abs((point[1] - self.centre[1]) * self.way[0] - (point[0] - self.centre[0]) * self.way[1])

    def foot(self, point: Point) -> Point:
        along = (point[0] - self.centre[0]) * self.way[0] + (point[1] - self.centre[1]) * self.way[1]
        return self.centre[0] + along * self.way[0], self.centre[1] + along * self.way[1]

    def away_from(self, node: int) -> Point:
        return self.way if self.nodes[0] == node else (-self.way[0], -self.way[1])


def cosine_at(first: Segment, second: Segment, node: int) -> float:
    """Of the angle between two segments that meet at a node."""
    u, v = first.away_from(node), second.away_from(node)
    return u[0] * v[0] + u[1] * v[1]


def bends(points: Floats, wobble: float) -> list[int]:
    """The indices at which to cut a chain so that no piece strays further than this from straight, with both ends."""
    cuts, spans = [0, len(points) - 1], [(0, len(points) - 1)]
    while spans:
        first, last = spans.pop()
        if last - first < 3:
            continue
        shifted = points[first : last + 1] - points[first]
        x, y = shifted[-1].tolist()
        chord = math.hypot(x, y)
        strays = np.abs(shifted @ (y / chord, -x / chord)) if chord > 2 * wobble else np.hypot(*shifted.T)
        worst = int(strays.argmax())
        if strays[worst] > wobble and 0 < worst < last - first:
            cuts.append(first + worst)
            spans += [(first, first + worst), (first + worst, last)]
    return sorted(cuts)


def _fitted(points: Floats, radii: Floats, nodes: list[int]) -> Segment:
    """Thinning bends a line where it meets another, so its ends have no say in its direction."""
    head, tail = (min(len(points) // 4, round(1.5 * radius) + 1) for radius in radii[[0, -1]].tolist())
    middle = points[head : len(points) - tail].astype(np.float32)
    dx, dy, x, y = cv2.fitLine(middle, cv2.DIST_L2, 0, 0.01, 0.01).ravel().tolist()
    first, last = points[[0, -1]].tolist()
    sign = 1 if (last[0] - first[0]) * dx + (last[1] - first[1]) * dy >= 0 else -1
    segment = Segment(points, radii, nodes, (x, y), (sign * dx, sign * dy))
    segment.a, segment.b = segment.foot(first), segment.foot(last)
    return segment


def straight_pieces(chains: list[Chain], scale: Scale) -> list[Segment]:
    wobble = max(1.3, MAX_WOBBLE_PENS * scale.pen, MAX_WOBBLE_UNITS * scale.unit)
    fresh, pieces = count(-1, -1), []
    for chain in chains:
        cuts = bends(chain.points, wobble)
        nodes = [chain.start, *(next(fresh) for _ in cuts[2:]), chain.end]
        pieces += [
            _fitted(chain.points[i : j + 1], chain.radii[i : j + 1], list(pair))
            for (i, j), pair in zip(pairwise(cuts), pairwise(nodes), strict=True)
        ]
    return pieces


def find_segments(chains: list[Chain], scale: Scale) -> list[Segment]:
    segments = _straightened(straight_pieces(chains, scale), scale, crossings=False)
    segments = _straightened(_without_joints(segments, scale), scale, crossings=True)
    for node, meeting in _by_node(segments).items():
        if len(meeting) > 1:
            _meet(node, meeting, scale)
    return segments


def _by_node(segments: list[Segment]) -> dict[int, list[Segment]]:
    found = defaultdict(list)
    for segment in segments:
        for node in segment.nodes:
            found[node].append(segment)
    return found


def _lies_in_wedge(segment: Segment, segments: list[Segment], scale: Scale) -> bool:
    """The centre line of a wedge turns towards the next bond before it leaves the broad end."""
    radius = float(segment.radii.max())
    if segment.length > min(MAX_WEDGE_JOINT_RADII * radius, 0.5 * scale.unit):
        return segment.length < 1.6 * radius
    root = segment.nodes[int(segment.radii[-1] > segment.radii[0])]
    others = [each for each in segments if each is not segment and root in each.nodes]
    wedged = any(each.width > 1.3 * scale.pen and each.length > segment.length for each in others)
    return segment.length < 1.6 * radius or (wedged and radius > scale.pen)


def _without_joints(segments: list[Segment], scale: Scale) -> list[Segment]:
    limit = max(MAX_JOINT_PENS * scale.pen, MAX_JOINT_UNITS * scale.unit)
    joints = [each for each in segments if each.length < limit or _lies_in_wedge(each, segments, scale)]
    if len(joints) == len(segments):
        return [max(segments, key=lambda each: each.length)] if segments else []
    numbers = {node: number for number, node in enumerate(_by_node(segments))}
    links = [(numbers[each.nodes[0]], numbers[each.nodes[1]]) for each in joints]
    merged = {member: group[0] for group in connected_groups(len(numbers), links) for member in group}
    kept = [each for each in segments if each not in joints]
    for segment in kept:
        segment.nodes = [merged[numbers[node]] for node in segment.nodes]
    return [each for each in kept if each.nodes[0] != each.nodes[1]]


def _continues(first: Segment, second: Segment, node: int, scale: Scale) -> bool:
    short, long = sorted((first, second), key=lambda each: each.length)
    stub = short.length < 0.35 * scale.unit
    reach = max(1.5, (0.9 if stub else 0.6) * scale.pen, (1.5 if stub else 1) * MAX_WOBBLE_UNITS * scale.unit)
    if cosine_at(first, second, node) > -0.8:
        return False
    if max(long.aside(short.a), long.aside(short.b)) < reach:
        return True
    near = short.a if short.nodes[0] == node else short.b
    return cosine_at(first, second, node) < -MIN_STRAIGHT_COSINE and long.aside(near) < reach


def _passes_through(first: Segment, second: Segment, loose: set[int], scale: Scale) -> bool:
    """Two arms of a junction are one line if they are too short to be two. A label shortens an arm too."""
    short, total = min(first, second, key=lambda each: each.length), first.length + second.length
    limit = MAX_CROSSED_UNITS if loose.isdisjoint(short.nodes) else MAX_LOOSE_CROSSED_UNITS
    return total < limit * scale.unit and short.length < MIN_ARM_UNITS * scale.unit


def _shortest_first(meeting: list[Segment]) -> list[tuple[Segment, Segment]]:
    return sorted(combinations(meeting, 2), key=lambda pair: pair[0].length + pair[1].length)


def _straightened(segments: list[Segment], scale: Scale, crossings: bool) -> list[Segment]:
    by_node, kept = _by_node(segments), dict.fromkeys(segments)
    loose = {node for node, meeting in by_node.items() if len(meeting) == 1}
    for node, meeting in by_node.items():
        # Where one line passes through a crossing, so does the other.
        plain = len(meeting) == 2
        for first, second in _shortest_first(meeting) if plain or crossings else ():
            if first not in kept or second not in kept or set(first.nodes) == set(second.nodes):
                continue
            if not _continues(first, second, node, scale) or not (
                plain or _passes_through(first, second, loose, scale)
            ):
                continue
            one, two = (1 if first.nodes[1] == node else -1), (1 if second.nodes[0] == node else -1)
            whole = _fitted(
                np.concatenate([first.points[::one], second.points[::two]]),
                np.concatenate([first.radii[::one], second.radii[::two]]),
                [first.nodes[::one][0], second.nodes[::two][1]],
            )
            for old, far in zip((first, second), whole.nodes, strict=True):
                by_node[far][by_node[far].index(old)] = whole
                del kept[old]
            kept[whole] = None
            plain = len(meeting) == 4
    return list(kept)


def _nearest_point(lines: list[Segment], guess: Point) -> Point:
    """The point nearest to all the lines; the guess settles what they leave open."""
    xx = yy = pull = 0.02
    xy, x, y = 0.0, pull * guess[0], pull * guess[1]
    for line in lines:
        nx, ny = -line.way[1], line.way[0]
        offset = nx * line.centre[0] + ny * line.centre[1]
        xx, xy, yy, x, y = xx + nx * nx, xy + nx * ny, yy + ny * ny, x + nx * offset, y + ny * offset
    determinant = xx * yy - xy * xy
    return (yy * x - xy * y) / determinant, (xx * y - xy * x) / determinant


def _meet(node: int, meeting: list[Segment], scale: Scale) -> None:
    """Moves the ends to their corner. Lines that run side by side keep their distance."""
    ends = [each.a if each.nodes[0] == node else each.b for each in meeting]
    guess = sum(x for x, _ in ends) / len(ends), sum(y for _, y in ends) / len(ends)
    pairs = [pair for pair in combinations(meeting, 2) if cosine_at(*pair, node) > MIN_PARALLEL_COSINE]
    singles = [each for each in meeting if not any(each in pair for pair in pairs)]
    angled = any(abs(cosine_at(*pair, node)) < MIN_PARALLEL_COSINE for pair in combinations(singles, 2))
    corner = _nearest_point(singles if angled else meeting, guess)
    if math.dist(corner, guess) > 0.3 * scale.unit + scale.pen:
        corner = guess
    for segment in meeting:
        end = corner if segment in singles else segment.foot(corner)
        if segment.nodes[0] == node:
            segment.a, segment.free = end, (False, segment.free[1])
        else:
            segment.b, segment.free = end, (segment.free[0], False)
