"""The strokes of a layer: lines between markers, error bars and curves. All is in pixels."""

from dataclasses import dataclass, replace
from itertools import combinations, pairwise

import cv2
import numpy as np

from docproc.charts.marks import Curve, Floats, Look, Rule, distances_to_line
from docproc.charts.raster.corners import find_corners
from docproc.charts.raster.keys import TRACED_DASH
from docproc.charts.raster.picture import TOLERANCE_PX, Mask, as_bytes, grown, run_lengths
from docproc.charts.raster.tracks import Track, follow
from docproc.geometry import Point
from docproc.sketch import BLACK, Colour

MIN_JOINED_SHARE = 0.6
MIN_DASH_COVER = 0.45
MAX_GAP_EM = 1.6
MIN_TRACK_SHARE = 0.06
MIN_CURVE_SHARE = 0.15
MIN_INKED_SHARE = 0.3
MAX_BAND_PENS = 4.0
MAX_WHISKER_EM = 12.0
MAX_MINGLED_SHARE = 0.2
MIN_CORNER_DEGREES = 35

CROSSING = "curves of one colour cross or touch, and may have been swapped or merged there"
BAND = "a curve is a band of ink, from noise or from several curves, and only its middle and extremes were read"
MINGLED = "a dashed curve runs along other marks, and may have been confused with them"
PIECES = "a curve was put together from pieces with long gaps between them"


def joining_line(places: list[Point], size: float, ink: Mask, own: Mask) -> Floats | None:
    """The markers in order, if most of them are joined by straight lines of their colour."""
    points = np.array(sorted(places))
    near, near_own = grown(ink, 1), grown(own, 1)
    joined = []
    for start, end in pairwise(points):
        length = float(np.hypot(*(end - start)))
        if length > 1.4 * size + 3:
            shares = np.linspace(0.7 * size / length, 1 - 0.7 * size / length, 24)[:, None]
            xs, ys = (start + shares * (end - start)).astype(int).T
            joined.append(near[ys, xs].mean() >= MIN_DASH_COVER and near_own[ys, xs].mean() >= MIN_DASH_COVER / 2)
    return points if joined and np.mean(joined) >= MIN_JOINED_SHARE else None


def has_bare_corners(curve: Curve, places: list[Point], size: float) -> bool:
    """Whether a line with sharp corners runs through these markers, and has none at a corner or at an end."""
    markers = np.array(places)
    if np.sum(distances_to_line(markers, curve.points) <= 1.5 * size) < max(2, MIN_JOINED_SHARE * len(markers)):
        return False
    corners = cv2.approxPolyDP(curve.points.astype(np.float32), max(2.0, size / 3), False)[:, 0]
    steps = np.diff(corners, axis=0)
    turns = np.abs(np.diff(np.unwrap(np.arctan2(steps[:, 1], steps[:, 0]))))
    sharp = corners[1:-1][turns > np.radians(MIN_CORNER_DEGREES)]
    wanted = np.concatenate([sharp, corners[[0, -1]]])
    return bool(len(sharp) and np.linalg.norm(wanted[:, None] - markers, axis=2).min(axis=1).max() > 1.5 * size)


def draw_line(mask: Mask, points: Floats, width: float) -> None:
    cv2.polylines(mask.view(np.uint8), [np.round((points - 0.5) * 4).astype(np.int32)], False, 1, round(width), shift=2)


def trace_whisker(ink: Mask, at: Point, radius: float, way: int, em: float, wiped: Mask) -> Rule | None:
    """From a point upwards (-1) or downwards (1). Its pixels and its cap's are set in `wiped`."""
    column, start = int(at[0]), int(at[1] + way * (radius + 1))
    reach, length = round(em), round(MAX_WHISKER_EM * em)
    if not (0 <= start < len(ink) and 2 <= column < ink.shape[1] - 2):
        return None
    rows = np.arange(start, min(len(ink), start + length)) if way > 0 else np.arange(start, max(-1, start - length), -1)
    runs = run_lengths(ink[rows, column - 1 : column + 2])
    run, column = int(runs.max()), column - 1 + int(runs.argmax())
    if run < 2:
        return None
    left = run_lengths(ink[rows[:run], max(0, column - reach) : column][:, ::-1].T)
    right = run_lengths(ink[rows[:run], column + 1 : column + 1 + reach].T)
    stem = float(np.percentile(left + right, 30)) + 1
    tip = np.flatnonzero(np.minimum(left, right) >= stem / 2 + 1.5)
    tip = tip[tip >= run - stem - 2]
    if stem > 0.35 * em + 1 or not (len(tip) or run > max(2 * radius, 0.5 * em)):
        return None
    end = rows[0] + 0.5 + way * (float(tip.mean()) if len(tip) else run - 0.5)
    half = round(stem / 2) + 1
    wiped[rows[:run], max(0, column - half) : column + half + 1] = True
    for index in tip.tolist():
        wiped[
            max(0, rows[index] - 1) : rows[index] + 2, max(0, column - left[index] - 1) : column + right[index] + 2
        ] = True
    low, high = sorted((at[1], float(end)))
    return Rule(True, at[0], low, high, stem, BLACK, TOLERANCE_PX)


@dataclass(eq=False)
class _Path:
    tracks: list[Track]

    @property
    def start(self) -> int:
        return int(self.tracks[0].columns[0])

    @property
    def end(self) -> int:
        return int(self.tracks[-1].columns[-1])


def trace_curves(mask: Mask, hidden: Mask, colour: Colour, pen: float, em: float) -> list[Curve]:
    """`hidden` is where other marks may lie over them."""
    width = mask.shape[1]
    tracks = follow(mask, MAX_GAP_EM * em, max(MIN_TRACK_SHARE * width, 1.5 * em))
    paths = [path for path in _end_to_end(tracks, hidden | mask) if _is_curve(path, width)]
    curves = [_curve(path, hidden, colour, pen, em) for path in paths]
    for (a, first), (b, second) in combinations(enumerate(curves), 2):
        if len(curves) == 2 and np.abs(first.points[[0, -1]] - second.points[[0, -1]]).max() < em + 2 * pen:
            loop = [track.points(pen) for index in (a, b) for track in paths[index].tracks]
            split = len(paths[a].tracks)
            points = np.vstack([*loop[:split], np.vstack(loop[split:])[::-1]])
            doubts = tuple(doubt for doubt in first.doubts + second.doubts if doubt != CROSSING)
            return [replace(first, points=points, smooth=True, doubts=doubts)]
    return curves


def _end_to_end(tracks: list[Track], ink: Mask) -> list[_Path]:
    """Pieces of one colour that follow each other are one curve, hidden by others in between."""
    paths: list[_Path] = []
    for track in sorted(tracks, key=lambda track: track.columns[0]):
        start = track.middles[0]
        before = [path for path in paths if path.end < track.columns[0] + 3]
        before = [path for path in before if _is_covered(path.tracks[-1].middles[-1], start, ink)]
        if before:
            min(before, key=lambda path: abs(path.tracks[-1].middles[-1, 1] - start[1])).tracks.append(track)
        else:
            paths.append(_Path([track]))
    return paths


def _is_covered(start: Floats, end: Floats, ink: Mask) -> bool:
    """Whether one body of ink leads from the one place to the other."""
    left, right = sorted((int(start[0]), int(end[0])))
    labels = cv2.connectedComponents(as_bytes(grown(ink[:, left : right + 1], 2)))[1]
    return bool(labels[int(start[1]), int(start[0]) - left] == labels[int(end[1]), int(end[0]) - left])


def _is_curve(path: _Path, width: int) -> bool:
    own = sum(len(track.columns) - track.shared for track in path.tracks)
    spanned = sum(np.ptp(track.columns) + 1 for track in path.tracks)
    inked = sum(len(track.columns) for track in path.tracks)
    heights = np.concatenate([track.middles[:, 1] for track in path.tracks])
    if np.mean(np.abs(heights - np.median(heights)) < 0.6) > 0.93 and path.end - path.start < 0.6 * width:
        return False  # A scale bar, a bracket or the side of a box.
    return bool(
        path.end - path.start >= MIN_CURVE_SHARE * width and own > 0.1 * width and inked >= MIN_INKED_SHARE * spanned
    )


def _curve(path: _Path, hidden: Mask, colour: Colour, pen: float, em: float) -> Curve:
    middles = np.vstack([track.middles for track in path.tracks])
    heights = np.concatenate([track.bottoms - track.tops for track in path.tracks])
    steps = np.diff(middles[:, 0])
    gaps = np.flatnonzero(steps > 1)
    halfway = ((middles[gaps] + middles[gaps + 1]) / 2).astype(int)
    bare = ~hidden[halfway[:, 1], halfway[:, 0]]
    look = Look(line=colour, dash=TRACED_DASH if bare.sum() > max(4, len(middles) / (4 * em)) else ())
    slopes = np.abs(np.gradient(middles[:, 1])) if len(middles) > 1 else 0
    signs = {
        CROSSING: sum(track.shared for track in path.tracks) > 0,
        BAND: np.mean(heights > MAX_BAND_PENS * pen * (1 + slopes) + 0.3 * em) > 0.2,
        MINGLED: bool(look.dash) and hidden[tuple(middles.astype(int).T[::-1])].mean() > MAX_MINGLED_SHARE,
        PIECES: bool((steps[gaps][bare] > 3 * em).any()),
    }
    doubts = tuple(doubt for doubt, present in signs.items() if present)
    corners = find_corners(middles, pen)
    points = np.vstack([track.points(pen) for track in path.tracks]) if corners is None else corners
    return Curve(points, look, pen, max(TOLERANCE_PX, pen / 3), smooth=corners is None, doubts=doubts)
