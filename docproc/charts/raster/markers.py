"""Markers in a layer of ink: learns their shapes from those that stand clear, then finds the overlapping ones."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from docproc.charts.marks import MAX_MARKER_EM, Floats, Look, form_of
from docproc.charts.raster.layers import Layer
from docproc.charts.raster.picture import Mask, as_bytes, components, grown, morph, window_of, with_holes_filled
from docproc.geometry import Box, Point
from docproc.sketch import Colour

MIN_MARKER_PX = 4
MIN_MARKER_EM = 0.22
MAX_ELONGATION = 1.55
MAX_SAMPLES = 150
SAME_SHAPE = 0.24
"""The share of ink in which two samples of one marker may differ."""
MIN_SAMPLES = 2
MIN_SAMPLES_ON_LINE = 3
MIN_CLUSTER_SHARE = 0.12
MIN_HOLLOWNESS = 0.07
MAX_CROWDING = 0.3
MAX_MISSING = 0.13
MIN_LIKENESS = 0.6
MIN_OWN_STROKES = 0.62
MIN_OWN = 0.35
MIN_NEW = 0.3
MAX_CANDIDATES = 20_000
MIN_HIDDEN_SHOWING = 0.04
"""The share of a hidden marker's ink that has to lie clear of the other markers."""
MIN_HIDDEN_SHOWING_PX = 3


@dataclass(eq=False)
class Stamp:
    """One kind of marker, and where it stands, in pixels."""

    cover: Floats
    """A square of odd side."""
    look: Look
    box: Box
    """Around its ink, from the square's middle."""
    places: list[Point]
    overlapping: int = 0

    @property
    def body(self) -> Mask:
        return np.asarray(self.cover > 0.45 * self.cover.max())


def pen_width(mask: Mask) -> float:
    """Of the thinner strokes."""
    depth = cv2.distanceTransform(as_bytes(mask), cv2.DIST_L2, 3)
    ridge = depth[mask & (depth >= morph(depth, cv2.MORPH_DILATE, 3, 3))]
    return max(1.0, 2 * float(np.percentile(ridge, 40)) - 0.5) if len(ridge) else 1.0


def marker_look(mask: Mask, colour: Colour) -> Look:
    """Of one marker's ink."""
    solid = with_holes_filled(mask)
    ys, xs = np.nonzero(solid)
    corners = np.concatenate(
        [np.column_stack([xs + dx, ys + dy]) for dx, dy in ((0.2, 0.2), (0.8, 0.2), (0.2, 0.8), (0.8, 0.8))]
    )
    hull = cv2.contourArea(cv2.convexHull(corners.astype(np.float32)))
    solidity = 1.0 if solid.sum() > 0.85 * hull else 0.5
    hollow = np.count_nonzero(solid & ~mask) > 0.08 * solid.sum()
    return Look(None if hollow or solidity < 1 else colour, colour, form_of(corners.tolist(), solidity))


def find_stamps(layer: Layer, hidden: Mask, em: float) -> list[Stamp]:
    """`hidden` is where other ink may lie over this layer's."""
    stamps = [_stamp(cover, layer.colour) for cover in _shapes(layer, em)]
    if stamps:
        _place(stamps, layer, hidden)
    return [stamp for stamp in stamps if stamp.places]


def _compact(mask: Mask, em: float) -> list[tuple[Point, int]]:
    """The centroids and sizes of the components that could be markers."""
    labels, stats = components(mask)
    sides = np.sort(stats[:, 2:4], axis=1)
    sized = (sides[:, 0] >= max(MIN_MARKER_PX, MIN_MARKER_EM * em)) & (sides[:, 1] <= MAX_MARKER_EM * em)
    found = []
    for index in np.flatnonzero(sized & (sides[:, 1] <= MAX_ELONGATION * sides[:, 0]))[:MAX_SAMPLES].tolist():
        x, y, width, height, _ = stats[index].tolist()
        ys, xs = np.nonzero(labels[y : y + height, x : x + width] == index + 1)
        narrow, wide = np.linalg.eigvalsh(np.cov(xs, ys))
        if wide <= MAX_ELONGATION**2 * narrow:
            found.append(((x + float(xs.mean()), y + float(ys.mean())), max(width, height)))
    return found


def _shapes(layer: Layer, em: float) -> list[Floats]:
    """Each is the ink that most of its samples share, which leaves out the lines through them."""
    solid = with_holes_filled(layer.mask, 0.9 * MAX_MARKER_EM * em)
    clear = _compact(solid, em)
    side = round(pen_width(layer.mask) * 1.3 + 2) | 1
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
    opened = cv2.morphologyEx(as_bytes(solid), cv2.MORPH_OPEN, disc)
    swellings = [
        (at, size + 2)
        for at, size in _compact(opened.view(bool), em)
        if size > side and all(abs(at[0] - x) + abs(at[1] - y) > size / 2 for (x, y), _ in clear)
    ]
    window = max((size for _, size in clear + swellings), default=0) + 4 | 1
    clusters = _clusters(_samples(clear, layer.cover, layer.cover, window), MIN_SAMPLES)
    # A line runs through an open marker at any angle, so those on lines are compared by their silhouettes.
    silhouettes = np.maximum(opened, layer.cover * grown(opened.view(bool), 1), dtype=np.float32)
    samples = [sample for sample in _samples(swellings, layer.cover, silhouettes, window) if not sample.crowded]
    clusters += _clusters(samples, MIN_SAMPLES_ON_LINE)
    clusters.sort(key=len, reverse=True)
    shapes: list[Floats] = []
    for cluster in (cluster for cluster in clusters if len(cluster) >= MIN_CLUSTER_SHARE * len(clusters[0])):
        shape = np.percentile([sample.cover for sample in cluster], 35, axis=0).astype(np.float32)
        if (shape > 0.5).sum() > 6 and all(_difference(shape, other) > 0.6 * SAME_SHAPE for other in shapes):
            shapes.append(shape)
    return shapes


class _Sample(NamedTuple):
    cover: Floats
    likeness: Floats
    """What it is compared by."""
    hollowness: float
    crowded: bool


def _samples(places: list[tuple[Point, int]], cover: Floats, likeness: Floats, window: int) -> Iterator[_Sample]:
    radii = np.hypot(*(np.indices((window, window)) - window // 2))
    for at, size in places:
        whole, outline = (cv2.getRectSubPix(each, (window, window), at) for each in (cover, likeness))
        within = radii <= 0.72 * size + 0.5
        ring = whole[~within & (radii <= 0.72 * size + 3)]
        hollowness = 1 - float((whole * outline).sum() / (outline**2).sum())
        yield _Sample(whole * within, outline * within, hollowness, bool(ring.size and ring.mean() > MAX_CROWDING))


def _clusters(samples: Iterable[_Sample], least: int) -> list[list[_Sample]]:
    clusters: list[list[_Sample]] = []
    for sample in samples:
        differences = [
            _difference(sample.likeness, np.mean([each.likeness for each in cluster[:5]], axis=0))
            + ((sample.hollowness > MIN_HOLLOWNESS) != (cluster[0].hollowness > MIN_HOLLOWNESS))
            for cluster in clusters
        ]
        if min(differences, default=1) <= SAME_SHAPE:
            clusters[int(np.argmin(differences))].append(sample)
        else:
            clusters.append([sample])
    return [cluster for cluster in clusters if len(cluster) >= least]


def _difference(first: Floats, second: Floats) -> float:
    a, b = (cv2.GaussianBlur(each, (3, 3), 0.6) for each in (first, second))
    return float(np.abs(a - b).sum() / np.maximum(a, b).sum())


def _stamp(cover: Floats, colour: Colour) -> Stamp:
    mask = cover > 0.4
    x, y, width, height = cv2.boundingRect(as_bytes(mask))
    half = len(cover) / 2
    return Stamp(cover, marker_look(mask, colour), Box(x - half, y - half, x + width - half, y + height - half), [])


def _share(values: Floats, weights: Floats | Mask) -> Floats:
    """The weighted mean around each pixel."""
    kernel = weights.astype(np.float32)
    return np.asarray(cv2.filter2D(values, -1, kernel / max(float(kernel.sum()), 1e-6), borderType=cv2.BORDER_CONSTANT))


def _place(stamps: list[Stamp], layer: Layer, hidden: Mask) -> None:
    """Takes the best fits first, each only if it accounts for ink that no earlier one did."""
    candidates = [
        (-score, number, *rest) for number, stamp in enumerate(stamps) for score, *rest in _fits(stamp, layer, hidden)
    ]
    half = len(stamps[0].cover) // 2
    unclaimed = np.pad(layer.cover, half)
    for _, number, x, y, crowding in sorted(candidates)[:MAX_CANDIDATES]:
        stamp = stamps[int(number)]
        window = unclaimed[int(y) : int(y) + 2 * half + 1, int(x) : int(x) + 2 * half + 1]
        if np.minimum(window, stamp.cover).sum() >= MIN_NEW * stamp.cover.sum():
            window[:] = np.maximum(window - 1.5 * cv2.GaussianBlur(stamp.cover, (3, 3), 0.6), 0)
            stamp.places.append((x + 0.5, y + 0.5))
            stamp.overlapping += crowding > 0.4


def _fits(stamp: Stamp, layer: Layer, hidden: Mask) -> list[list[float]]:
    """The score, the place and the share of ink around it, wherever the stamp's ink is all there or could be."""
    body = stamp.body
    solid = with_holes_filled(body)
    inked = np.minimum(layer.cover / (0.4 * stamp.cover.max()), 1)
    own, present = _share(inked, body), _share(np.maximum(inked, hidden), body)
    around = _share(layer.cover, grown(solid, 2) & (stamp.cover < 0.15) & ~solid)
    inside = _share(layer.cover, solid & (stamp.cover < 0.25))
    energy = _share(layer.cover**2, grown(solid, 1)) * np.count_nonzero(grown(solid, 1))
    likeness = _share(layer.cover, stamp.cover) * stamp.cover.sum() / np.sqrt((energy + 1e-3) * (stamp.cover**2).sum())
    score = likeness + 0.5 * present - 0.1 * around
    slight = stamp.look.fill is None
    good = (present >= 1 - MAX_MISSING) & (own >= (MIN_OWN_STROKES if slight else MIN_OWN)) & (inside < 0.75)
    ys, xs = np.nonzero(good & (likeness > MIN_LIKENESS) & (score >= morph(score, cv2.MORPH_DILATE, 3, 3) - 1e-6))
    return np.column_stack([score[ys, xs], xs, ys, around[ys, xs]]).tolist()  # type: ignore[no-any-return]


def hides_markers(stamps: list[Stamp], layer: Layer) -> bool:
    """Whether ink sticks out from the markers that were placed, in a spot where one more would fit whole."""
    side = len(stamps[0].cover)
    placed = np.pad(np.zeros_like(layer.mask), side // 2)
    for stamp in stamps:
        for x, y in stamp.places:
            placed[int(y) : int(y) + side, int(x) : int(x) + side] |= stamp.cover > 0.25
    claimed = grown(placed, 1)[side // 2 : -(side // 2), side // 2 : -(side // 2)]
    left = layer.mask & ~claimed
    ys, xs = np.nonzero(left & grown(claimed, 1))
    if not len(xs):
        return False
    window = window_of(Box(xs.min(), ys.min(), xs.max(), ys.max()).grown(side))
    inked, showing = (layer.cover[window] > 0.3).astype(np.float32), layer.cover[window] * left[window]
    for stamp in stamps:
        body = stamp.body
        least = max(MIN_HIDDEN_SHOWING, MIN_HIDDEN_SHOWING_PX / np.count_nonzero(body))
        if ((_share(inked, body) >= 1 - MAX_MISSING) & (_share(showing, body) >= least)).any():
            return True
    return False
