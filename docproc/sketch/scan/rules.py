"""Trace the level and upright rules of tables, and take them out of the ink to free the letters that touch them."""

import cv2
import numpy as np

from docproc.geometry import Box
from docproc.sketch.marks import Pixels
from docproc.sketch.scan.blots import Blots

MIN_LONE_LENGTH_EM = 2.6
"""A bond between two atom labels is shorter."""
MIN_LENGTH_EM = 4.0
MIN_CROSS_LENGTH_EM = 1.15
"""Of a rule that meets a longer one. The stem of a letter is shorter."""
MAX_THICKNESS_EM = 0.33
MAX_LOOSE_END_EM = 2.5
"""Ink that hangs on to rules and is larger than this makes them the axes of a chart or the bonds of a structure."""
MAX_BREAK_EM = 0.3
MIN_TICK_EM = 0.08
MIN_TICKS = 5
MIN_PEAKS = 3


def take_rules(mask: Pixels, em: float) -> list[Box]:
    """The rules' boxes. Their pixels are cleared in `mask`."""
    _mend(mask, em)
    blots = Blots(mask)
    rules = []
    for index in np.flatnonzero(np.maximum(blots.widths, blots.heights) >= MIN_LONE_LENGTH_EM * em).tolist():
        box, own = blots.box(index), blots.mask(index)
        if min(box.width, box.height) <= MAX_THICKNESS_EM * em:
            found, ruled = [Box(0, 0, box.width, box.height)], own
        else:
            found, ruled = _lattice(own, em)
        if found:
            mask[blots.window(index)] &= ~(ruled & own)
            rules += [Box(b.x0 + box.x0, b.y0 + box.y0, b.x1 + box.x0, b.y1 + box.y0) for b in found]
    return rules


def _mend(mask: Pixels, em: float) -> None:
    """Join the dots of a dotted rule, and the pieces of a thin one that a scanner broke."""
    blots = Blots(mask)
    for across, along, shape in ((blots.heights, blots.widths, (1, -1)), (blots.widths, blots.heights, (-1, 1))):
        # In a tight column, brackets or ones line up too.
        like_a_letter = (blots.heights > 0.35 * em) & (blots.heights < MIN_CROSS_LENGTH_EM * em)
        thin = np.flatnonzero((across <= 0.14 * em) & (along >= 0.8 * across) & ~like_a_letter)
        if len(thin) < 2:
            continue
        pieces = np.zeros_like(mask)
        for index in thin.tolist():
            pieces[blots.window(index)] = 1
        joined = cv2.morphologyEx(pieces, cv2.MORPH_CLOSE, _bar(MAX_BREAK_EM * em).reshape(shape))
        mask |= cv2.morphologyEx(joined, cv2.MORPH_OPEN, _bar(MIN_LENGTH_EM * em).reshape(shape)).view(np.uint8)


def _bar(length: float) -> Pixels:
    return np.ones(round(length) | 1, np.uint8)


def _runs(ink: Pixels, length: float, level: bool) -> Pixels:
    """The ink that lies in straight runs, which may wander by a pixel."""
    along, across = ((1, -1), (3, 1)) if level else ((-1, 1), (1, 3))
    wide = cv2.dilate(ink, np.ones(across, np.uint8))
    runs = cv2.morphologyEx(wide, cv2.MORPH_OPEN, _bar(length).reshape(along), borderValue=(0,))
    return np.asarray(runs, np.uint8)


def _has_ticks(rest: Blots, em: float) -> bool:
    """Whether what hangs on to the rules is mostly short, straight marks, as on a chart's axes."""
    longer, shorter = np.maximum(rest.widths, rest.heights), np.minimum(rest.widths, rest.heights)
    seen = longer > MIN_TICK_EM * em
    ticks = seen & (longer < 0.7 * em) & (shorter < 0.6 * longer) & (rest.areas > 0.7 * longer * shorter)
    return bool(ticks.sum() >= max(MIN_TICKS, 0.5 * seen.sum()))


def _has_peaks(rules: list[Box], em: float) -> bool:
    """Whether upright lines end in the air at different heights, as in a spectrum. A table's end at rules, or level."""
    level = [box.grown(0.3 * em) for box in rules if box.width > box.height]
    tops = [(box.centre[0], box.y0) for box in rules if box.height > box.width]
    return len({round(top[1] / em) for top in tops if not any(box.holds(top) for box in level)}) >= MIN_PEAKS


def _lattice(own: Pixels, em: float) -> tuple[list[Box], Pixels]:
    """The rules in a blot and their pixels. No rules if it is a drawing that merely has straight parts."""
    long = _runs(own, MIN_LENGTH_EM * em, True)
    if not long.any() and own.shape[0] < MIN_LENGTH_EM * em:
        return [], own
    found, ruled = [], np.zeros_like(own)
    for level in (True, False):
        runs = Blots(_runs(own, MIN_CROSS_LENGTH_EM * em, level))
        for index in range(len(runs.boxes)):
            box = runs.box(index)
            length = box.width if level else box.height
            thickness = max(1.0, runs.areas[index] / length - 2)
            if thickness > MAX_THICKNESS_EM * em:
                return [], own
            ruled[runs.window(index)] |= runs.mask(index)
            (x, y), half = box.centre, thickness / 2
            found.append(box._replace(y0=y - half, y1=y + half) if level else box._replace(x0=x - half, x1=x + half))
    rest = Blots(own & ~ruled)
    drawn = (rest.heights > 1.3 * em) & (np.maximum(rest.widths, rest.heights) > MAX_LOOSE_END_EM * em)
    # One slanted line may divide a corner cell, and an underline carries its letters.
    loose = rest.areas[drawn].sum() > 0.05 * own.sum() or rest.areas.sum() > 0.8 * own.sum()
    if (
        loose
        or _has_ticks(rest, em)
        or _has_peaks(found, em)
        or max((max(box.width, box.height) for box in found), default=0) < MIN_LENGTH_EM * em
    ):
        return [], own
    return found, ruled
