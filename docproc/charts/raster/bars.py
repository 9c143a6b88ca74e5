"""Bars in pixels, from their skyline: that works alike for plain, hatched and empty ones."""

from itertools import pairwise

import cv2
import numpy as np

from docproc.charts.marks import Look
from docproc.charts.raster.picture import Ints, Mask, morph, run_lengths, spans, with_holes_filled
from docproc.charts.texture import look_of
from docproc.geometry import Box
from docproc.sketch import Pixels

MIN_BAR_WIDTH_EM = 0.28
MIN_BAR_WIDTH_PX = 3
MIN_EXPLAINED_SHARE = 0.8
MAX_CAP_RISE_EM = 0.6
MIN_PART_PX = 3
MIN_PART_CONTRAST = 28
MIN_STREAK_CONTRAST = 12
SAME_PART = 0.13
MAX_PARTS = 7
MIN_STACKED_SHARE = 0.5
MAX_OUTLINE_LIGHT = 190

_Plateau = tuple[int, int, int]
"""Its first column, the column past its last, and its height."""


def standing_bars(pixels: Pixels, ink: Mask, em: float) -> list[Box]:
    """Of arrays whose first row lies on the bars' foot. A stacked bar gives a box for each part."""
    if len(ink) < MIN_PART_PX:
        return []
    # Wiping the axis may have taken the bars' first row too.
    ink = np.vstack([ink[:1] | ink[1:2] | ink[2:3], ink[1:2] | ink[2:3], ink[2:]])
    solid = with_holes_filled(np.vstack([np.ones_like(ink[:1]), morph(ink, cv2.MORPH_CLOSE, 1, 3)]))[1:]
    narrowest = max(MIN_BAR_WIDTH_PX, round(MIN_BAR_WIDTH_EM * em))
    skyline = run_lengths(morph(solid, cv2.MORPH_OPEN, narrowest + 1, 1))
    plateaus = _without_caps(_plateaus(skyline), em)
    tall = [end - start for start, end, height in plateaus if height > 0.6 * em]
    if not tall:
        return []
    width = max(sorted(tall), key=lambda w: sum(abs(other - w) <= 0.15 * w + 1.5 for other in tall))
    bars = []
    levelled = morph(skyline.astype(np.float32)[None], cv2.MORPH_OPEN, max(1, round(0.7 * width) - 1), 1)[0]
    for start, end, height in _without_caps(_plateaus(levelled.astype(int)), em):
        count = max(1, round((end - start) / width))
        if abs((end - start) / count - width) <= 0.22 * width + 2:
            bars += [(round(a), round(b), height) for a, b in pairwise(np.linspace(start, end, count + 1))]
    bars = [bar for bar in bars if bar[2] <= MIN_PART_PX or _has_sides(ink, *bar)]
    if sum((end - start) * height for start, end, height in bars) < MIN_EXPLAINED_SHARE * skyline.sum():
        return []
    # A filled peak has a skyline of many small steps, without gaps.
    steps = [abs(a[2] - b[2]) if b[0] - a[1] < 2 else em for a, b in pairwise(bars)]
    if width < 0.6 * em and np.median(steps or [em]) < 0.3 * em:
        return []
    parts = [_parts(pixels[:height, start:end], em) for start, end, height in bars]
    # In a thin bar, an error bar can look like a part of another colour.
    if sum(len(own) > 1 for own in parts) < MIN_STACKED_SHARE * len(bars):
        parts = [[(0, own[-1][1])] for own in parts]
    return [Box(start, low, end, high) for (start, end, _), own in zip(bars, parts, strict=True) for low, high in own]


def _has_sides(ink: Mask, start: int, end: int, height: int) -> bool:
    """The area under a curve has a skyline too, but is empty."""
    return all(ink[:height, max(0, at - 3) : at + 3].any(axis=1).mean() > 0.85 for at in (start, end))


def _plateaus(skyline: Ints) -> list[_Plateau]:
    found: list[_Plateau] = []
    heights, start = skyline.tolist(), 0
    for column in range(1, len(heights) + 1):
        level = heights[min(start + 1, column - 1)]
        if column == len(heights) or abs(heights[column] - level) > 1 or (heights[column] == 0) != (level == 0):
            height = int(np.median(heights[start:column]))
            if column - start >= MIN_BAR_WIDTH_PX and height:
                # An error bar may leave a notch.
                if (
                    found
                    and abs(height - found[-1][2]) <= 1
                    and min(heights[found[-1][1] - 1 : start + 1]) > height / 3
                ):
                    start = found.pop()[0]
                found.append((start, column, height))
            start = column
    return found


def _without_caps(plateaus: list[_Plateau], em: float) -> list[_Plateau]:
    """A short error bar merges with the top of its bar, and leaves a bump between equal shoulders."""
    kept: list[_Plateau] = []
    for plateau in plateaus:
        kept.append(plateau)
        if len(kept) >= 3:
            left, cap, right = kept[-3:]
            joined = cap[0] - left[1] <= 3 and right[0] - cap[1] <= 3
            even = abs(left[2] - right[2]) <= 1 and abs((left[1] - left[0]) - (right[1] - right[0])) <= 3
            slim = abs((left[1] - left[0]) - (cap[1] - cap[0])) > 2
            stem = cap[1] - cap[0] < 0.5 * (left[1] - left[0])
            if joined and even and slim and cap[2] > left[2] and (stem or cap[2] - left[2] <= MAX_CAP_RISE_EM * em):
                kept[-3:] = [(left[0], right[1], left[2])]
    return kept


def _parts(bar: Pixels, em: float) -> list[tuple[float, float]]:
    height, width = bar.shape[:2]
    rim = min(max(2, round(0.15 * em)), (width - 1) // 2)
    inner = bar[:, rim : width - rim]

    def look(low: int, high: int) -> Look:
        margin = min(rim, (high - low - 1) // 2)
        return look_of(inner[low + margin : high - margin])

    # A hatch changes from row to row, so there only an outline marks the next part.
    streaked = any(
        np.abs(np.diff(inner.mean(axis=2), axis=axis)).sum() > MIN_STREAK_CONTRAST * inner[..., 0].size
        for axis in (0, 1)
    )
    cuts = [0, height] if streaked else _changes(inner, rim)
    ruled = [
        (a + b) // 2
        for a, b in spans((bar[:, 1:-1].max(axis=2) < MAX_OUTLINE_LIGHT).mean(axis=1) > 0.92)
        if b - a <= rim + 1
    ]
    if len(ruled) > MAX_PARTS:
        # Of a level hatch, only the first and the last line can be outlines.
        steps = np.diff([0, *ruled, height])
        regular = np.abs(steps - np.median(steps)) <= 1.5
        ruled = [at for index, at in enumerate(ruled) if not (regular[index] and regular[index + 1])]
    if len(ruled) <= MAX_PARTS:
        cuts = sorted([*cuts, *(at for at in ruled if min(abs(at - cut) for cut in cuts) > 2 * rim)])
    while len(cuts) > 2:
        looks = [look(low, high) for low, high in pairwise(cuts)]
        hatched = [any(each.texture) for each in looks]
        thin = np.diff(cuts) < em
        distances = [
            0
            if (hatched[i] or hatched[i + 1] or len(looks) > 8) and (thin[i] or thin[i + 1])
            else a.distance(b) / (1 + 0.5 * (hatched[i] and hatched[i + 1]))
            for i, (a, b) in enumerate(pairwise(looks))
        ]
        if min(distances) > SAME_PART:
            break
        del cuts[1 + int(np.argmin(distances))]
    return list(pairwise([*cuts[:-1], height - _outline(inner, rim) / 2]))


def _changes(inner: Pixels, rim: int) -> list[int]:
    """The rows at which the colour changes for good, with the first and the last."""
    rows = np.median(inner, axis=1)
    steady = np.flatnonzero(
        np.abs(rows[MIN_PART_PX - 1 :] - rows[: len(rows) - MIN_PART_PX + 1]).max(axis=1) < MIN_PART_CONTRAST / 2
    )
    steady = steady[np.abs(rows[steady + 1] - rows[steady]).max(axis=1) < MIN_PART_CONTRAST / 2]
    cuts = [0]
    for before, after in pairwise(steady.tolist()):
        at = round((before + MIN_PART_PX + after) / 2)
        clear = at - cuts[-1] > rim + 1 and len(rows) - at > rim + 1
        if after > before + 1 and clear and np.abs(rows[after] - rows[before]).max() > MIN_PART_CONTRAST:
            cuts.append(at)
    return [*cuts, len(rows)]


def _outline(inner: Pixels, rim: int) -> float:
    """The width of the line around the bar, whose middle is the value; 1 for a soft edge."""
    light = np.median(inner[-2 * rim - 2 :], axis=1).mean(axis=1)[::-1]
    darker = np.count_nonzero(light[: rim + 2] < light[-1] - MIN_PART_CONTRAST)
    return float(darker + (light[0] > light[: rim + 2].min() + MIN_PART_CONTRAST))
