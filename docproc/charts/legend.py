"""Finds legends: text beside small keys, set in a column or a row."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from docproc.charts.marks import SAME_LOOK, SAME_TRACED_LOOK, Curve, Look, Marker, Marks, Patch, Rule, box_of
from docproc.charts.panels import Panel
from docproc.charts.text import Text, has_letters, wording
from docproc.geometry import Box, connected_groups, enclose
from docproc.sketch.words import Line, Word

MAX_KEY_GAP_EM = 2.6
MAX_KEY_WIDTH_EM = 5.5
MAX_KEY_HEIGHT_EM = 1.8
MIN_KEY_LINE_EM = 0.5
MAX_KEY_OFFSET_EM = 0.38
MAX_ROW_STEP_EM = 3.2
MAX_COLUMN_GAP_EM = 12.0
MIN_LONE_MARKER_GAP_EM = 0.7

_FIT = re.compile(r"\b(?:fit|regression|trend|linear|poly|expon|guide)", re.IGNORECASE)
_Mark = Patch | Marker | Curve | Rule


@dataclass(eq=False)
class Entry:
    lines: list[Line]
    key: Box
    patch: Patch | None
    marker: Marker | None
    line: Look | None
    overrun: bool = False
    """Whether its first character is the last dash of its key."""

    @property
    def name(self) -> str:
        return wording(self.lines)[self.overrun :].strip()

    @property
    def is_fit(self) -> bool:
        return bool(_FIT.search(self.name))

    @property
    def box(self) -> Box:
        return enclose([self.key, *(line.box for line in self.lines)])

    @property
    def looks(self) -> tuple[Look | None, Look | None, Look | None]:
        return self.patch.look if self.patch else None, self.marker.look if self.marker else None, self.line


def find_entries(text: Text, ticks: set[Word], marks: Marks, panels: Sequence[Panel], traced: bool) -> list[Entry]:
    """`ticks` are the words that label axes."""
    lines = [line for line in text.free() if not line.angle and any(c.isalnum() for c in line.text)]
    # A lone stroke in a picture is more often the side of the legend's box.
    lines = [line for line in lines if ticks.isdisjoint(line.words) and not (traced and line.text in ("1", "l", "I"))]
    rules = [rule for rule in marks.rules if not rule.vertical and not rule.edge]
    keys: list[_Mark] = [*marks.patches, *marks.markers, *marks.curves, *rules]
    if not lines or not keys:
        return []
    boxes = np.array([key.box for key in keys])
    groups = []
    for side in (-1, 1):
        entries = [entry for line in lines if (entry := _entry(line, side, keys, boxes))]
        entries = [entry for entry in entries if not _on_axis(entry, panels) and not _obstructed(entry, lines)]
        pairs = [(a, b) for a, b in combinations(range(len(entries)), 2) if _neighbours(entries[a], entries[b])]
        for members in connected_groups(len(entries), pairs):
            group = [entries[index] for index in members]
            if _is_legend(group, entries, marks, panels, side, SAME_TRACED_LOOK / 2 if traced else SAME_LOOK / 2):
                groups.append(group)
    found: list[Entry] = []
    for group in sorted(groups, key=len, reverse=True):
        if not any(entry.lines[0] is old.lines[0] or entry.key.touches(old.key) for entry in group for old in found):
            found += group
    text.take_lines(entry.lines[0] for entry in found)
    for entry in found:
        _continue(entry, text)
        entry.overrun = traced and _is_overrun(entry, found)
    return found


def _is_overrun(entry: Entry, entries: Sequence[Entry]) -> bool:
    """A minus sign starts where the other names do, and a dash of the key before that."""
    line = entry.lines[0]
    if len(line.glyphs) < 2 or entry.name[0] not in "-−–—·." or entry.key.x0 > line.box.x0:
        return False
    starts = (other.lines[0].box.x0 for other in entries if other.name[0].isalnum())
    return line.glyphs[1].text.isalpha() or any(abs(at - line.glyphs[1].box.x0) < 0.25 * line.size for at in starts)


def without_legends(marks: Marks, entries: Sequence[Entry]) -> Marks:
    """Drops the keys, the error bars drawn on them and the boxes around them."""
    if not entries:
        return marks
    keys = [entry.key.grown(0.15 * entry.lines[0].size, 0.6 * entry.lines[0].size) for entry in entries]
    centres = [entry.key.centre for entry in entries]
    whole = enclose(keys)

    def is_key(box: Box) -> bool:
        return whole.covers(box) and any(key.covers(box) for key in keys)

    rest = marks.where(lambda box: not is_key(box))
    rest.patches = [patch for patch in rest.patches if not any(patch.box.covers(entry.box) for entry in entries)]
    rest.curves = [c for c in rest.curves if not (_is_closed_box(c) and any(map(c.box.holds, centres)))]
    return rest


def _is_closed_box(curve: Curve) -> bool:
    box = curve.box
    to_side = np.abs(curve.points[:, [0, 1, 0, 1]] - box).min(axis=1)
    return bool((curve.points[0] == curve.points[-1]).all() and to_side.max() < 0.1 * min(box.width, box.height))


def text_middle(line: Line) -> float:
    return line.baseline - 0.32 * line.size


def _entry(line: Line, side: int, keys: Sequence[_Mark], boxes: np.ndarray) -> Entry | None:
    em = line.size
    x0, y0, x1, y1 = boxes.T
    gaps = line.box.x0 - x1 if side < 0 else x0 - line.box.x1
    fitting = (np.abs((y0 + y1) / 2 - text_middle(line)) <= MAX_KEY_OFFSET_EM * em) & (gaps >= -0.05 * em)
    fitting &= (x1 - x0 <= MAX_KEY_WIDTH_EM * em) & (y1 - y0 <= MAX_KEY_HEIGHT_EM * em)
    near = sorted(np.flatnonzero(fitting & (gaps < (MAX_KEY_GAP_EM + MAX_KEY_WIDTH_EM) * em)).tolist(), key=gaps.item)
    parts: list[_Mark] = []
    box = None
    for index in near:
        key = keys[index]
        if isinstance(key, Curve) and key.box.height > 0.1 * em:
            continue
        if (key.box.gap_to(box) > 0.45 * em) if box else (gaps[index] > MAX_KEY_GAP_EM * em):
            break
        parts.append(key)
        box = key.box.union(box or key.box)
    if box is None or box.width > MAX_KEY_WIDTH_EM * em:
        return None
    patches = [part for part in parts if isinstance(part, Patch) and part.box.height > 0.25 * em]
    markers = [part for part in parts if isinstance(part, Marker)]
    # ggplot sets each key on a grey square, which is painted first. A hatch may leave specks in a key.
    patch = max(patches, key=lambda patch: (patch.box.area > 0.5 * box.area, patch.order), default=None)
    marker = max(markers, key=lambda marker: (marker.box.width > 0.2 * em, marker.order), default=None)
    stroke = _stroke(parts, marker, em)
    return Entry([line], box, patch, marker, stroke) if patch or marker or stroke else None


def _stroke(parts: list[_Mark], marker: Marker | None, em: float) -> Look | None:
    strokes: list[Curve | Rule] = [part for part in parts if isinstance(part, Curve)]
    strokes = strokes or [part for part in parts if isinstance(part, Rule)]
    if not strokes:
        return None
    width = enclose(stroke.box for stroke in strokes).width
    if width < max(MIN_KEY_LINE_EM * em, 1.3 * marker.box.width if marker else 0):
        return None
    longest = max(strokes, key=lambda stroke: stroke.box.width)
    return longest.look if isinstance(longest, Curve) else Look(line=longest.colour)


def _on_axis(entry: Entry, panels: Sequence[Panel]) -> bool:
    """A tick or a short bar beside its label."""
    key = entry.key.grown(0.1 * entry.lines[0].size)
    spines = (ruler.spine for panel in panels for ruler in panel.rulers)
    return any(key.touches(box_of(spine.vertical, (spine.low, spine.high), (spine.at, spine.at))) for spine in spines)


def _obstructed(entry: Entry, lines: Sequence[Line]) -> bool:
    line = entry.lines[0]
    left, right = sorted((entry.key.centre[0], line.box.centre[0]))
    between = Box(left, text_middle(line), right, text_middle(line))
    return any(other is not line and other.box.touches(between) for other in lines)


def _neighbours(first: Entry, second: Entry) -> bool:
    a, b = first.lines[0], second.lines[0]
    em = max(a.size, b.size)
    if min(a.size, b.size) < 0.7 * em:
        return False
    step = abs(first.key.centre[1] - second.key.centre[1])
    if step < 0.15 * em:
        return first.box.gap_to(second.box) < MAX_COLUMN_GAP_EM * em and not first.key.touches(second.key)
    return 0.7 * em < step < MAX_ROW_STEP_EM * em and abs(first.key.centre[0] - second.key.centre[0]) < 0.25 * em


def _difference(first: Entry, second: Entry) -> float:
    pairs = zip(first.looks, second.looks, strict=True)
    return sum(a.distance(b) if a and b else float(a is not b) for a, b in pairs)


def _is_legend(
    group: list[Entry], everywhere: list[Entry], marks: Marks, panels: Sequence[Panel], side: int, alike: float
) -> bool:
    """Labelled points look like entries too, but there one look has many names."""
    first = group[0]
    if len(group) > 1:
        repeats = sum(any(_difference(a, b) < alike for b in group[:index]) for index, a in enumerate(group))
        # Hatches drawn as lines are not part of a key's look yet.
        return repeats < len(group) / 2 or all(entry.patch and entry.patch.look.line for entry in group)
    line = first.lines[0]
    if not has_letters(line) or (first.marker and "=" in line.text):
        return False
    if first.line or not first.marker:
        return side < 0 or any(panel.frame.covers(first.box) for panel in panels)
    if any(other.name != first.name and _difference(first, other) < alike for other in everywhere):
        return False
    outside = not any(panel.reach.holds(first.key.centre) for panel in panels)
    boxed = any(patch.box.covers(first.box) and patch.box.height < 4 * line.size for patch in marks.patches)
    return (outside and side < 0) or boxed or first.key.gap_to(line.box) >= MIN_LONE_MARKER_GAP_EM * line.size


def _continue(entry: Entry, text: Text) -> None:
    """A long name goes on under its first line."""
    last = entry.lines[-1]
    for line in text.free(last.box.grown(0, last.size)):
        step = (line.baseline - last.baseline) / last.size
        aligned = abs(line.box.x0 - last.box.x0) < 0.2 * last.size and math.isclose(line.size, last.size, rel_tol=0.15)
        # In a picture, the next line may be an entry whose key was missed.
        follows = line.glyphs[0].origin != "ocr" or line.text[0] == "(" or line.text[:2].islower()
        if not line.angle and aligned and follows and 0.9 < step < 1.35:
            entry.lines.append(line)
            text.take_lines([line])
            _continue(entry, text)
            return
