"""A first look at a plate: where its drawings are, and the pen and the usual length of line of each."""

import math
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from itertools import combinations, compress
from typing import NamedTuple

import cv2
import numpy as np

from docproc.geometry import Box
from docproc.sketch.trace.blobs import Blob, gaps
from docproc.sketch.trace.segments import Scale, Segment, cosine_at, find_segments
from docproc.sketch.trace.thinning import Chain

MIN_DRAWING_PENS = 15
MAX_DRAWING_DENSITY = 0.3
MAX_DRAWING_PENS = 5
"""The mean width of its lines. More is a filled area, which is slow to thin."""
MAX_DRAWING_CHAINS = 600
MIN_BONDED_SHARE = 0.2
"""Of the length of a drawing's lines."""
MIN_OUTLINED_PENS = 50
"""Smaller blobs are thinned without a look at their outline."""
MIN_CORNERED_SHARE = 0.1
MAX_OUTLINE_ARM_RATIO = 1.5
MAX_FORMULA_PIECE_PENS = 200
MAX_PLAIN_SEGMENTS = 40
MIN_CONVINCING_ARMS = 4
MAX_NEAR_UNITS = 5
MAX_UNREAD_UNITS = 12
FIRST_UNIT_PENS = 12
MIN_ARM_PENS = 4.5
MIN_BOW_PX = 0.2
MIN_BOW_SHARE = 0.008
CORNER_COSINES = (-0.78, -0.2)
"""From 102° to 141°."""
MAX_ARM_RATIO = 1.35
SAME_LENGTH = 0.15
MIN_OWN_SCALE_ARMS = 6
MAX_SCALE_RATIO = 1.25
MIN_SKELETON_ARMS = 9
MAX_TEXT_REACH_UNITS = 14
MAX_FORMULA_BLOBS = 150
MAX_MEASURED_ARMS = 12
MIN_RULE_COSINE = 0.9995
MIN_RULE_UNITS = 5


class Territory(NamedTuple):
    """Drawings of one scale, with the ink that is nearer to them than to any other."""

    scale: Scale | None
    """None where no lines meet as bonds do."""
    blobs: list[Blob]
    drawings: list[Blob]
    skeletons: set[Blob]
    """The drawings with more corners than any letter has."""
    remote: set[Blob]
    """What lies too far from the drawings to be worth repairing."""
    tangles: list[Box]
    """Knots of lines that are left out."""
    rules: list[Segment]
    """The long level and upright lines of those: a table's grid, or axes."""


def survey(blobs: list[Blob], chains: Callable[[Blob], list[Chain]], pen: float) -> list[Territory]:
    """Nothing for a picture without a run of lines that meet as bonds do, unless it is small enough to be a formula."""

    @cache
    def segments(blob: Blob) -> list[Segment] | None:
        knotted = len(chains(blob)) > MAX_DRAWING_CHAINS
        return None if knotted else find_segments(chains(blob), Scale(pen, FIRST_UNIT_PENS * pen))

    sparse = [blob for blob in blobs if _is_sparse(blob, pen)]
    arms = {}
    for blob in (each for each in sparse if _has_cornered_outline(each, pen)):
        found = _arms(segments(blob) or [], max(pen, min(blob.pen, 2 * pen)))
        if _even_length(found) > MIN_BONDED_SHARE * sum(chain.length for chain in chains(blob)):
            arms[blob] = found
    small = len(blobs) <= MAX_FORMULA_BLOBS
    groups = [group for group in _by_scale(arms) if small or _is_convincing([arms[blob] for blob in group])]
    if not groups and not (small and all(blob.extent < MAX_FORMULA_PIECE_PENS * pen for blob in sparse)):
        return []
    others = {blob: segments(blob) for blob in sparse if blob not in arms}
    tangled = {blob: own or [] for blob, own in others.items() if own is None or len(own) > MAX_PLAIN_SEGMENTS}
    rules = [each for own in tangled.values() for each in own if max(map(abs, each.way)) > MIN_RULE_COSINE]
    blobs = [blob for blob in blobs if blob not in tangled]
    if not groups:
        return [Territory(None, blobs, [], set(), set(), [], [])] if blobs and not tangled else []
    apart = np.stack([gaps(blobs, group).min(axis=1) for group in groups])
    territories: list[Territory] = []
    for index, group in enumerate(groups):
        scale = _measure({blob: arms[blob] for blob in group})
        kept = (apart.argmin(axis=0) == index) & (apart[index] < MAX_TEXT_REACH_UNITS * scale.unit)
        own = list(compress(blobs, kept))
        drawings = [blob for blob in own if blob in arms]
        skeletons = {blob for blob in drawings if len(arms[blob]) >= MIN_SKELETON_ARMS}
        remote = set(compress(blobs, apart[index] > MAX_NEAR_UNITS * scale.unit))
        unread = [blob.box for blob in tangled if blob.extent < MAX_UNREAD_UNITS * scale.unit]
        long = [each for each in rules if each.length > MIN_RULE_UNITS * scale.unit and not territories]
        territories.append(Territory(scale, own, drawings, skeletons, remote, sorted(unread), long))
    return territories


def _is_sparse(blob: Blob, pen: float) -> bool:
    open_work = blob.extent > MIN_DRAWING_PENS * pen and blob.area < MAX_DRAWING_DENSITY * blob.box.area
    return open_work and blob.pen < MAX_DRAWING_PENS * pen


def _has_cornered_outline(blob: Blob, pen: float) -> bool:
    """Whether some of its outline is made as bonds are. That is much quicker to learn than its centre lines."""
    if blob.extent < MIN_OUTLINED_PENS * pen:
        return True
    whole = cornered = 0.0
    for outline in cv2.findContours(blob.mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if cv2.arcLength(outline, True) < MIN_DRAWING_PENS * pen:
            continue
        points = cv2.approxPolyDP(outline, 0.5 * pen + 1, True)[:, 0].astype(np.float64)
        sides = np.roll(points, -1, axis=0) - points
        whole += np.hypot(*sides.T).sum()
        sides = sides[np.hypot(*sides.T) > MIN_ARM_PENS * pen]
        lengths = np.hypot(*sides.T)
        ratios = lengths / np.roll(lengths, 1)
        cosines = -(sides * np.roll(sides, 1, axis=0)).sum(axis=1) * ratios / lengths**2
        alike = np.abs(np.log(ratios)) < math.log(MAX_OUTLINE_ARM_RATIO)
        cornered += lengths[alike & (CORNER_COSINES[0] < cosines) & (cosines < CORNER_COSINES[1])].sum()
    return cornered > MIN_CORNERED_SHARE * whole


def _even_length(arms: list[Segment]) -> float:
    """Of those that are about as long as most."""
    lengths = [arm.length for arm in arms]
    unit = _commonest(lengths) if lengths else 0
    return sum(length for length in lengths if abs(length / unit - 1) < 2 * SAME_LENGTH)


def _is_convincing(arms: list[list[Segment]]) -> bool:
    return max(map(len, arms)) >= MIN_CONVINCING_ARMS or sum(len(own) > 2 for own in arms) >= 3


def _arms(segments: list[Segment], pen: float) -> list[Segment]:
    """The segments that meet another of their length as bonds do."""
    meeting = defaultdict(list)
    for segment in segments:
        for node in segment.nodes if segment.length > MIN_ARM_PENS * pen and not _is_bowed(segment) else ():
            meeting[node].append(segment)
    found: list[Segment] = []
    for node, arms in meeting.items():
        for first, second in combinations(arms, 2):
            alike = abs(math.log(first.length / second.length)) < math.log(MAX_ARM_RATIO)
            if alike and CORNER_COSINES[0] < cosine_at(first, second, node) < CORNER_COSINES[1]:
                found += first, second
    return list(dict.fromkeys(found))


def _is_bowed(segment: Segment) -> bool:
    """Whether it is a piece of a curve. Its ends are left out, since thinning rounds every corner."""
    trim = len(segment.points) // 6
    asides = (segment.points[trim : -trim or None] - segment.centre) @ (-segment.way[1], segment.way[0])
    quarter = max(1, len(asides) // 4)
    bow = (asides[:quarter].sum() + asides[-quarter:].sum()) / (2 * quarter)
    return bool(abs(bow) > max(MIN_BOW_PX, MIN_BOW_SHARE * segment.length))


def _commonest(lengths: list[float]) -> float:
    """The middle of the cluster of lengths that holds the most ink."""
    table = np.sort(lengths)
    sums = np.concatenate([[0], table.cumsum()])
    low, high = np.searchsorted(table, table * (1 - SAME_LENGTH)), np.searchsorted(table, table * (1 + SAME_LENGTH))
    best = int((sums[high] - sums[low]).argmax())
    return float(np.median(table[low[best] : high[best]]))


def _by_scale(arms: dict[Blob, list[Segment]]) -> list[list[Blob]]:
    """A figure may put large structures beside small ones. Only a ring's worth of even lines makes a new scale."""
    if not arms:
        return []
    lengths = {blob: [arm.length for arm in own] for blob, own in arms.items()}
    units = {blob: _commonest(own) for blob, own in lengths.items()}
    first = _commonest([length for own in lengths.values() for length in own])
    groups = {first: [blob for blob in arms if abs(math.log(units[blob] / first)) < math.log(MAX_SCALE_RATIO)]}
    for blob in [blob for blob in arms if blob not in groups[first]]:
        even = sum(abs(length / units[blob] - 1) < SAME_LENGTH / 2 for length in lengths[blob])
        if even >= max(MIN_OWN_SCALE_ARMS, 0.6 * len(lengths[blob])):
            alike = (unit for unit in groups if abs(math.log(units[blob] / unit)) < math.log(MAX_SCALE_RATIO))
            groups.setdefault(next(alike, units[blob]), []).append(blob)
    return [group for group in groups.values() if group] or [list(arms)]


def _line_widths(blob: Blob, segments: list[Segment]) -> list[float]:
    """From the runs of ink across the middle half of each."""
    reach = math.ceil(max((each.width for each in segments), default=0) / 2) + 2
    padded, offsets = np.pad(blob.mask, reach + 1), np.arange(-reach, reach + 1)[:, None]
    widths = []
    for segment in segments:
        quarter = len(segment.points) // 4
        columns, rows = (segment.points[quarter : -quarter or None] - (blob.x, blob.y)).astype(int).T + reach + 1
        level = abs(segment.way[0]) > abs(segment.way[1])
        across = padded[rows + offsets * level, columns + offsets * (not level)]
        run = sum(np.minimum.accumulate(side).sum(axis=0).mean() for side in (across[reach:], across[reach::-1])) - 1
        widths.append(float(run) * max(map(abs, segment.way)))
    return widths


def _measure(arms: dict[Blob, list[Segment]]) -> Scale:
    unit = _commonest([arm.length for own in arms.values() for arm in own])
    usual = {blob: [arm for arm in own if abs(arm.length / unit - 1) < 0.3] for blob, own in arms.items()}
    widths = [width for blob, own in usual.items() for width in _line_widths(blob, own[:MAX_MEASURED_ARMS])]
    return Scale(max(1.0, float(np.median(widths))), unit)
