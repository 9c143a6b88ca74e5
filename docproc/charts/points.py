"""Series of markers and of lines. A line through markers joins them; a smooth one among them is a fit."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from docproc.charts.drawn import Drawn, Spot
from docproc.charts.marks import Curve, Floats, Look, Marker, Marks, by_look, colour_distance, distances_to_line
from docproc.charts.mending import mended
from docproc.geometry import Box

MIN_CURVE_SHARE = 0.1
"""Of the plot's width or height."""
MIN_DENSE_POINTS = 60
MAX_BRACKET_POINTS = 8
MIN_STAIRCASE_POINTS = 5
MIN_JOINED_SHARE = 0.6
MAX_FIT_DISTANCE = 0.12
"""From the median marker, as a share of the plot's height."""
MAX_FIT_TURNS = 12
MAX_ARROWS = 8
MAX_SCRAPS = 15
MAX_SHARED_MARKERS = 3000
"""More are not dealt out to the lines through them, which takes quadratic time."""


def point_series(marks: Marks, keys: Sequence[Look], frame: Box, em: float, alike: float) -> list[Drawn]:
    """`keys` are the looks of the lines that a legend names as data."""
    curves = mended([curve for curve in marks.curves if not _is_ruled(curve)], em)
    groups = _without_doubles([_distinct(g, False) for g in by_look(marks.markers, lambda m: m.look, alike)])
    groups = [group for group in groups if not _are_arrowheads(group, marks.curves)]
    centres = [np.array([marker.centre for marker in group]) for group in groups]
    joints: dict[int, list[Curve]] = {}
    free: list[Curve] = []
    scraps = []
    for curve in curves:
        index = _joined_group(curve, groups, centres)
        if index is not None:
            joints.setdefault(index, []).append(curve)
        elif _is_data(curve, frame, em):
            named = any(curve.look.distance(key) <= alike for key in keys)
            free += [curve] * (named or not any(_is_fit(curve, places, frame) for places in centres))
        elif len(curve.points) > 2:
            scraps.append(curve)
    bent = [curve for curve in free if not _is_straight(curve) or any(curve.look.distance(k) <= alike for k in keys)]
    series = [drawn for i, group in enumerate(groups) for drawn in _marker_series(group, joints.get(i, []), alike)]
    series += [_line_series(curve) for curve in _without_repeats(bent if bent or series else free)]
    if series and len(scraps) >= MAX_SCRAPS:
        series[0].doubts.append("many short pieces of line were not read, so its series may be parts of one curve")
    return series


def _without_doubles(groups: list[list[Marker]]) -> list[list[Marker]]:
    """Fills and outlines that were painted in turns of their own are one set of markers."""
    kept: list[list[Marker]] = []
    for group in groups:
        places = np.array([marker.centre for marker in group])
        for index, other in enumerate(kept):
            same_size = len(other) == len(group) and 1 / 1.5 < _size(other) / _size(group) < 1.5
            own, theirs = group[0].look, other[0].look
            parts = (own.fill is None) != (theirs.fill is None) or own.colour == theirs.colour
            if same_size and parts and _gaps(places, np.array([m.centre for m in other])).max() < 0.1 * _size(group):
                kept[index] = other if other[0].look.fill else group
                break
        else:
            kept.append(group)
    return kept


def _are_arrowheads(markers: list[Marker], curves: list[Curve]) -> bool:
    form = markers[0].look.form
    if len(markers) > MAX_ARROWS or not form or np.ptp(form.corners) < 0.15:
        return False
    # A level or upright line that ends at a triangle is its error bar, unless it was drawn as a curve.
    shafts = [c.points.tolist() for c in curves if len(c.points) == 2 and (c.smooth or not _is_ruled(c))]
    boxes = [marker.box.grown(0.2 * marker.box.width) for marker in markers]
    tipped = [ends for ends in shafts if sum(any(box.holds(end) for box in boxes) for end in ends) == 1]
    return all(any(box.holds(end) for ends in tipped for end in ends) for box in boxes)


def _is_straight(curve: Curve) -> bool:
    """A line that is straight through many points is computed, and beside other data it is a fit."""
    distances = distances_to_line(curve.points, curve.points[[0, -1]])
    return len(curve.points) > 20 and bool(distances.max() <= 0.004 * curve.box.width + 2 * curve.tolerance)


def _is_ruled(curve: Curve) -> bool:
    """A grid line, an error bar or a bracket."""
    if len(curve.points) > MAX_BRACKET_POINTS or _is_staircase(curve):
        return False
    steps = np.abs(np.diff(curve.points, axis=0))
    flat_data = len(steps) > 2 and bool((steps[:, 0] > steps[:, 1]).all())
    return bool((steps.min(axis=1) <= curve.tolerance + 0.004 * steps.max(axis=1)).all()) and not flat_data


def _is_staircase(curve: Curve) -> bool:
    """Level and upright by turns, and never back, as a survival curve is."""
    if len(curve.points) < MIN_STAIRCASE_POINTS or curve.smooth:
        return False
    steps = np.diff(curve.points, axis=0)
    if np.abs(steps).min(axis=1).max() > curve.tolerance:
        return False
    travelled, net = np.abs(steps).sum(axis=0), np.abs(steps.sum(axis=0))
    treads, risers = (np.abs(steps) > curve.tolerance).sum(axis=0)
    return bool(min(treads, risers) >= 2 and (travelled - net).max() <= curve.tolerance)


def _size(markers: Sequence[Marker]) -> float:
    return median(max(marker.box.width, marker.box.height) for marker in markers[:20])


def _gaps(first: Floats, second: Floats) -> Floats:
    """From each of the first to the nearest of the second."""
    if len(first) * len(second) > 20_000:
        from scipy.spatial import KDTree

        return np.asarray(KDTree(second).query(first)[0])
    return np.asarray(np.linalg.norm(first[:, None] - second, axis=2).min(axis=1))


def _joined_group(curve: Curve, groups: list[list[Marker]], centres: list[Floats]) -> int | None:
    ranks = []
    for index, (group, places) in enumerate(zip(groups, centres, strict=True)):
        if len(group) < 2:
            continue
        size = _size(group)
        gaps = _gaps(curve.points, places)
        few = len(curve.points) <= 2 * len(places) < 2 * MIN_DENSE_POINTS
        # Origin stops the line short of each marker.
        share = max(np.mean(gaps <= 0.4 * size), 0.9 * np.mean(gaps <= 1.5 * size) * few)
        # The markers on the treads of a survival curve are censored cases, and the curve is data too.
        if np.mean(gaps <= 0.1 * size) < 0.4 and _is_staircase(curve):
            continue
        if share < MIN_JOINED_SHARE and len(places) < 1000 and len(curve.points) > 2:
            share = 0.8 * np.mean(distances_to_line(places, curve.points) <= 0.2 * size + curve.tolerance)
        if share >= MIN_JOINED_SHARE and not _leaves(curve, places, size):
            tint = colour_distance(curve.look.colour, group[0].look.colour)
            delay = min(abs(marker.order - curve.order) for marker in group)
            ranks.append((-round(share, 1), round(tint, 1), delay, index))
    return min(ranks)[-1] if ranks else None


def _leaves(curve: Curve, places: Floats, size: float) -> bool:
    """Whether it is a measured curve with a few points marked on it, such as a chromatogram's peaks."""
    if len(curve.points) < max(MIN_DENSE_POINTS, 4 * len(places)):
        return False
    x, y = curve.points.T
    between = np.interp(x, *places[places[:, 0].argsort()].T)
    return bool(np.abs(y - between).max() > max(3 * size, 0.25 * np.ptp(y)))


def _is_data(curve: Curve, frame: Box, em: float) -> bool:
    box = curve.box
    tall = box.height > 3 * MIN_CURVE_SHARE * frame.height and box.width > 0.2 * MIN_CURVE_SHARE * frame.width
    if len(curve.points) < 3 or not (tall or box.width >= MIN_CURVE_SHARE * frame.width):
        return False
    closed = bool((curve.points[0] == curve.points[-1]).all())
    if closed and (len(curve.points) <= MAX_BRACKET_POINTS or (curve.smooth and box.width < 0.3 * frame.width)):
        return False
    return not _is_bracket(curve, em)


def _is_bracket(curve: Curve, em: float) -> bool:
    """Level, with both ends turned the same way at once."""
    box, (x, y) = curve.box, curve.points.T
    inner = y[(x > box.x0 + 0.5 * em) & (x < box.x1 - 0.5 * em)]
    ends_off = min(abs(y[0] - np.median(y)), abs(y[-1] - np.median(y))) > 0.1 * em
    return bool(box.height < 2 * em and ends_off and (not len(inner) or np.ptp(inner) < 0.02 * em) and len(x) > 3)


def _is_fit(curve: Curve, places: Floats, frame: Box) -> bool:
    box = curve.box
    among = places[(places[:, 0] >= box.x0 - 0.02 * frame.width) & (places[:, 0] <= box.x1 + 0.02 * frame.width)]
    if len(among) < 3 or _is_staircase(curve):
        return False
    if (curve.points[0] == curve.points[-1]).all():
        return curve.smooth
    steps = np.diff(curve.points[:: 1 + len(curve.points) // 100, 1])
    turns = np.count_nonzero(np.diff(np.sign(steps[np.abs(steps) > 2 * curve.tolerance])))
    smooth = turns <= min(MAX_FIT_TURNS, len(curve.points) // 8) and (len(curve.points) > len(among) or not turns)
    distance = np.median(distances_to_line(among[:: 1 + len(among) // 200], curve.points))
    return bool(smooth and distance <= MAX_FIT_DISTANCE * frame.height)


def _without_repeats(curves: list[Curve]) -> list[Curve]:
    kept: dict[tuple[object, ...], Curve] = {}
    for curve in curves:
        kept.setdefault((curve.look, curve.points.tobytes()), curve)
    return list(kept.values())


def _spot(marker: Marker) -> Spot:
    return Spot(marker.centre, marker.tolerance, marker.box, order=marker.order)


def _marker_series(markers: list[Marker], joints: list[Curve], alike: float) -> list[Drawn]:
    look = markers[0].look
    lines = _separate_lines(joints, alike)
    if len(lines) < 2 or len(markers) > MAX_SHARED_MARKERS:
        spots = [_spot(marker) for marker in _distinct(markers, bool(joints))]
        spots = _at_corners(spots, joints[0]) if len(joints) == 1 else spots
        return [Drawn("line" if joints else "scatter", spots, marker=look, line=joints[0].look if joints else None)]
    # Several series with one marker: each takes the markers on its own line.
    left, series = list(markers), []
    for line in lines:
        own = _markers_on(np.concatenate([curve.points for curve in line]), line[0], left)
        taken = set(own)
        left = [marker for marker in left if marker not in taken]
        series.append(Drawn("line", [_spot(marker) for marker in own], marker=look, line=line[0].look))
    doubts = ["markers of one kind lie on several lines and beside them, and may be one series"] * (len(left) > 2)
    series.append(Drawn("scatter", [_spot(marker) for marker in left], marker=look, doubts=doubts))
    return [drawn for drawn in series if drawn.spots]


def _distinct(markers: list[Marker], joined: bool) -> list[Marker]:
    """A marker may be painted twice. In a scatter plot, a few equal ones are equal measurements."""
    reach = 0.08 * _size(markers)
    ordered = sorted(markers, key=lambda marker: marker.centre[0])
    centres = np.array([marker.centre for marker in ordered])
    close = (np.flatnonzero(np.hypot(*(centres[step:] - centres[:-step]).T) < reach) + step for step in (1, 2, 3))
    repeats = {ordered[index] for indices in close for index in indices.tolist()}
    return (
        [marker for marker in markers if marker not in repeats]
        if joined or len(repeats) >= len(markers) / 2
        else markers
    )


def _separate_lines(joints: list[Curve], alike: float) -> list[list[Curve]]:
    lines: list[list[Curve]] = []
    for curve in joints:
        for line in lines:
            beside = any(curve.box.x_overlap(each.box) > 0.5 * curve.box.width for each in line)
            if (not beside and curve.look.distance(line[0].look) <= alike) or len(curve.points) == 2:
                line.append(curve)
                break
        else:
            lines.append([curve])
    return lines


def _markers_on(points: Floats, curve: Curve, markers: list[Marker]) -> list[Marker]:
    if not markers:
        return []
    distances = distances_to_line(np.array([marker.centre for marker in markers]), points)
    size = _size(markers)
    reach = size * (0.05 if not curve.smooth and np.sum(distances <= 0.05 * size) >= len(points) / 2 else 0.5)
    near = [marker for marker, distance in zip(markers, distances, strict=True) if distance <= reach + curve.tolerance]
    own: list[Marker] = []
    for marker in sorted(near, key=lambda marker: abs(marker.order - curve.order)):
        if all(abs(marker.centre[0] - other.centre[0]) > 0.05 * size for other in own):
            own.append(marker)
    return sorted(own, key=lambda marker: marker.centre)


def _at_corners(spots: list[Spot], curve: Curve) -> list[Spot]:
    """Where every marker is on a corner of its line, the corners are more exact, and show hidden markers too."""
    if curve.smooth or len(curve.points) > 3 * len(spots) or len(spots) * len(curve.points) > 250_000:
        return spots
    distances = np.linalg.norm(np.array([spot.at for spot in spots])[:, None] - curve.points, axis=2)
    size = max(spot.box.height for spot in spots if spot.box)
    if distances.min(axis=1).max() > 0.25 * size:
        return spots
    found: list[Spot] = []
    for index, (x, y) in enumerate(curve.points.tolist()):
        marked = distances[:, index].min() <= 0.25 * size
        repeated = any(math.dist((x, y), spot.at) < curve.tolerance for spot in found[-MIN_DENSE_POINTS:])
        # A line that runs out of the plot is cut at its edge, which is no point.
        if (marked or 0 < index < len(curve.points) - 1) and not repeated:
            nearest = spots[int(distances[:, index].argmin())]
            found.append(replace(nearest, at=(x, y), box=nearest.box if marked else None))
    return found


def _line_series(curve: Curve) -> Drawn:
    points = curve.points[np.r_[True, np.abs(np.diff(curve.points, axis=0)).max(axis=1) > 1e-6]]
    dense = curve.smooth or len(points) >= MIN_DENSE_POINTS
    spots = [Spot((x, y), curve.tolerance, order=curve.order) for x, y in points.tolist()]
    return Drawn("curve" if dense else "line", spots, line=curve.look, doubts=list(curve.doubts))
