"""Gives each row or column of numbers to the spine that it labels, and calibrates that."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from docproc.charts.marks import Rule, middle, span
from docproc.charts.numbers import Number
from docproc.charts.scale import Pin, Scale, fit_broken_scale, fit_scale
from docproc.charts.spines import Spine
from docproc.geometry import enclose

MAX_LABEL_GAP_EM = 2.2
MAX_RAGGED_GAP_EM = 4.5
MAX_OVERHANG_EM = 0.7
ALIGNMENT_EM = 0.3
MAX_TICK_OFFSET_EM = 0.55
TICK_TOLERANCE = 0.004
"""As a share of the axis: office programs snap ticks to a grid."""
CENTRE_TOLERANCE_EM = 0.16
MIN_LABEL_STEP_EM = 0.6
MAX_SIGN_GAP_EM = 0.2
MAX_ABUTTING_PANELS = 12


@dataclass(eq=False)
class Ruler:
    """A spine and what is known of its scale."""

    spine: Spine
    side: int = 0
    """Where its labels stand: -1 left or above, 1 right or below."""
    labels: list[Number] = field(default_factory=list)
    scale: Scale | None = None
    shared: bool = False


def with_drawn_signs(numbers: Sequence[Number], rules: Sequence[Rule]) -> list[Number]:
    """An outlined minus sign is a mere rectangle, and may not have been taken for a glyph. A tick touches its axis."""
    outlined = [n for n in numbers if not n.angle and n.value > 0 and n.words[0].glyphs[0].origin == "outline"]
    if not outlined or not rules:
        return list(numbers)
    x0, y0, x1, y1 = np.array([rule.box for rule in rules]).T
    signed = {}
    for number in outlined:
        box, em = number.box, number.size
        dashes = (y0 == y1) & (np.abs(y0 - box.centre[1]) < 0.2 * em) & (x1 - x0 > 0.15 * em) & (x1 - x0 < 0.7 * em)
        for index in np.flatnonzero(dashes & (x1 <= box.x0) & (x1 > box.x0 - MAX_SIGN_GAP_EM * em)).tolist():
            reach = rules[index].box.grown(0.25 * em)
            if np.sum((x0 <= reach.x1) & (x1 >= reach.x0) & (y0 <= reach.y1) & (y1 >= reach.y0)) == 1:
                whole = box.union(rules[index].box)
                signed[number] = replace(number, value=-number.value, text=f"-{number.text}", box=whole)
    return [signed.get(number, number) for number in numbers]


def find_rulers(spines: Sequence[Spine], numbers: Sequence[Number]) -> list[Ruler]:
    """The spines that have numbers along them. Each number serves one."""
    alone = [number for number in numbers if number.alone]
    candidates = [ruler for spine in spines for side in (-1, 1) for ruler in _rulers_of(spine, side, alone)]
    taken: set[Number] = set()
    rulers = []
    for ruler in sorted(candidates, key=_merit, reverse=True):
        # One zero at a corner may serve both axes.
        if sum(label in taken for label in ruler.labels) <= (len(ruler.labels) > 2):
            rulers.append(ruler)
            taken.update(ruler.labels)
    return rulers


def _gap(number: Number, spine: Spine, side: int) -> float:
    low, high = span(number.box, not spine.vertical)
    return low - spine.at if side > 0 else spine.at - high


def _merit(ruler: Ruler) -> tuple[float, ...]:
    spine, pins = ruler.spine, ruler.scale.pins if ruler.scale else ()
    gap = min(_gap(label, spine, ruler.side) for label in ruler.labels) / ruler.labels[0].size
    ticked = sum(any(abs(pin.at - at) < 3 * spine.tolerance for at in spine.ticks) for pin in pins)
    on_ticks = sum(pin.on_tick for pin in pins)
    return len(pins), len(ruler.labels), on_ticks, spine.drawn, ticked > len(pins) / 2, -round(gap * 2), spine.length


def _rulers_of(spine: Spine, side: int, numbers: Sequence[Number]) -> Iterator[Ruler]:
    labels = _labels_beside(spine, side, numbers)
    if len(labels) < 2:
        return
    whole = Ruler(spine, side, labels, _calibrate(spine, side, labels))
    if whole.scale and _may_lack_signs(whole.scale, spine.vertical):
        whole.scale = whole.scale.doubted("its values fall along it, which is also what unread minus signs would give")
    if whole.scale and (letter := _common_letter(labels)):
        whole.scale = whole.scale.doubted(f"the {letter} on its labels was read as a multiplier, and may be a unit")
    if whole.scale and _may_part_thousands(labels):
        whole.scale = whole.scale.doubted("the point in its labels was read as a decimal point, and may part thousands")
    if whole.scale and _may_be_powers(labels):
        whole.scale = whole.scale.doubted("its labels may be powers of 2 or 10 whose exponents were read as digits")
    parts = [] if whole.scale else _abutting(spine, side, labels)
    yield from parts or [whole]


def _common_letter(labels: Sequence[Number]) -> str | None:
    """K and M also stand for kelvin and molar. As multipliers, they are left off a zero."""
    return next((letter for letter in "KM" if all(label.text.endswith(letter) for label in labels)), None)


def _may_part_thousands(labels: Sequence[Number]) -> bool:
    """Few would write 2.000 and 2.500 for two and two and a half, and those would write 0.000 too."""
    pointed = [label.text for label in labels if "." in label.text]
    return bool(pointed) and all(re.fullmatch(r"-?[1-9][0-9]{0,2}\.[0-9]00", text) for text in pointed)


def _may_be_powers(labels: Sequence[Number]) -> bool:
    recognised = all("ocr" in label.origins for label in labels)
    return recognised and any(all(re.fullmatch(f"{base}[0-9]", label.text) for label in labels) for base in (2, 10))


def _may_lack_signs(scale: Scale, vertical: bool) -> bool:
    """Spectra often run from right to left, so a level linear axis is not suspected."""
    reversed_ = (scale.stretches[0].slope > 0) == vertical
    unsigned = not any("-" in pin.number.text for pin in scale.pins)
    recognised = scale.pins[0].number.words[0].glyphs[0].origin != "text"
    return reversed_ and unsigned and recognised and (vertical or scale.log)


def _abutting(spine: Spine, side: int, labels: list[Number]) -> list[Ruler]:
    """Panels that touch share one line, with a scale for each."""
    em = labels[0].size
    inner = [at for at in [*spine.crossings, *spine.breaks] if spine.low + 2 * em < at < spine.high - 2 * em]
    if len(labels) < 5 or not 0 < len(inner) <= MAX_ABUTTING_PANELS:
        return []
    parts = []
    for low, high in pairwise([spine.low, *sorted(inner), spine.high]):
        part = spine.part(low, high)
        own = _labels_beside(part, side, labels)
        ends = (own, own[1:], own[:-1], own[1:-1])
        parts += [
            Ruler(part, side, some, scale) for some in ends if len(some) > 2 and (scale := _calibrate(part, side, some))
        ][:1]
    return parts if len(parts) > 1 else []


def _labels_beside(spine: Spine, side: int, numbers: Sequence[Number]) -> list[Number]:
    """The fullest aligned row of numbers on that side, in order along the spine."""
    vertical = spine.vertical
    near = [
        number
        for number in numbers
        if -0.1 * number.size <= _gap(number, spine, side) <= MAX_RAGGED_GAP_EM * number.size
        and span(number.box, vertical)[1] >= spine.low - 0.3 * number.size
        and span(number.box, vertical)[0] <= spine.high + 0.3 * number.size
        and (number.angle % 90 or spine.low - MAX_OVERHANG_EM * number.size <= middle(number.box, vertical))
        and middle(number.box, vertical) <= spine.high + MAX_OVERHANG_EM * number.size
    ]
    near.sort(key=lambda number: _gap(number, spine, side))
    best: list[Number] = []
    for first in near[:6]:
        if _gap(first, spine, side) > MAX_LABEL_GAP_EM * first.size:
            break
        peers = [number for number in near if 0.7 < number.size / first.size < 1.4]
        for weight in (0, 0.5, 1):
            edges = [_edge(number, vertical, weight) for number in (first, *peers)]
            row = [n for n, at in zip(peers, edges[1:], strict=True) if abs(at - edges[0]) <= ALIGNMENT_EM * first.size]
            # A further row, such as a table under the chart, has to be much fuller to win.
            further = best and _gap(first, spine, side) - _gap(best[0], spine, side) > first.size
            best = row if len(row) > len(best) * (2 if further else 1) else best
    return sorted(best, key=lambda number: middle(number.box, vertical))


def _edge(number: Number, vertical: bool, weight: float) -> float:
    low, high = span(number.box, not vertical)
    return low + weight * (high - low)


def _centres(label: Number, spine: Spine, side: int) -> tuple[float, ...]:
    """The places that a label may stand for, the likeliest first."""
    low, high = span(label.box, spine.vertical)
    if label.angle % 90:
        rising = math.tan(math.radians(label.angle)) > 0
        return high - 0.3 * label.size if rising == (side > 0) else low + 0.3 * label.size, (low + high) / 2
    if spine.vertical and not label.angle:
        glyphs = [g for word in label.words for g, s in zip(word.glyphs, word.scripts, strict=True) if not s]
        digits = [glyph.box for glyph in glyphs if glyph.text.isdigit()]
        return (enclose(digits or [label.box]).centre[1],)
    return ((low + high) / 2,)


def _pins(labels: list[Number], spine: Spine, side: int, ticks: list[float]) -> list[Pin]:
    pins = []
    for label in labels:
        centres = _centres(label, spine, side)
        offset, tick = min(((abs(at - centre), at) for at in ticks for centre in centres), default=(math.inf, 0.0))
        reach = MAX_TICK_OFFSET_EM * label.size + (0.2 * label.box.width if not spine.vertical else 0)
        pins.append(Pin(tick, label, True) if offset <= reach else Pin(centres[0], label, False))
    return pins


def _calibrate(spine: Spine, side: int, labels: list[Number]) -> Scale | None:
    em = labels[0].size
    places = [middle(label.box, spine.vertical) for label in labels]
    if places[-1] - places[0] < max(MIN_LABEL_STEP_EM * em * (len(labels) - 1), 0.2 * spine.length):
        return None
    tolerance = 1.5 * spine.tolerance + TICK_TOLERANCE * spine.length
    ends = [spine.low + spine.width / 2, spine.high - spine.width / 2] if spine.ticks or spine.crossings else []
    scales = []
    for ticks in (spine.major, spine.ticks, spine.crossings, spine.ticks + spine.crossings):
        spare = [end for end in ends if all(abs(end - at) > MAX_TICK_OFFSET_EM * em for at in ticks)]
        pins = _pins(labels, spine, side, ticks + spare) if ticks else []
        if sum(pin.on_tick for pin in pins) >= max(2, 0.6 * len(pins)):
            scale = fit_scale(pins, tolerance, spine.ticks)
            if scale and len(scale.pins) == len(labels) and all(pin.on_tick for pin in pins):
                return scale
            scales += [fit_broken_scale(pins, tolerance, spine.breaks), scale]
    centred = _pins(labels, spine, side, [])
    scales.append(fit_scale(centred, tolerance + CENTRE_TOLERANCE_EM * em))
    # Labels are placed less exactly than ticks, so a scale on ticks is worth two labels more.
    return max((s for s in scales if s), key=lambda s: len(s.pins) + 2 * any(p.on_tick for p in s.pins), default=None)
