"""Pairs axes into panels, and lends scales between panels that share an axis."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from docproc.charts.axes import Ruler
from docproc.charts.marks import MAX_TICK_EM, box_of, span
from docproc.charts.spines import Spine
from docproc.geometry import Box

MAX_CORNER_GAP_EM = 1.6
MAX_DETACHED_SHARE = 0.3
"""Of their lengths: R draws an axis only between its outer ticks."""
OPEN_SIDE_SHARE = 0.07
MIN_TICKS = 3
SAME_EXTENT_EM = 0.35


@dataclass(eq=False)
class Panel:
    frame: Box
    level: Ruler
    upright: Ruler
    second: Ruler | None = None
    """An upright axis on the other side, with a scale of its own."""
    reach: Box = Box(0, 0, 0, 0)  # noqa: RUF009
    """Where its marks may lie: beyond the frame on the sides that have no line."""
    has_second_level: bool = False
    """Whether a level axis on the other side has a scale of its own."""

    def ruler(self, vertical: bool) -> Ruler:
        return self.upright if vertical else self.level

    @property
    def rulers(self) -> list[Ruler]:
        return [self.level, self.upright, *([self.second] if self.second else [])]


def find_panels(spines: Sequence[Spine], rulers: Sequence[Ruler], em: float) -> list[Panel]:
    """In rows from the top, each from the left."""
    tabular = {line for ruler in rulers for line in _cut_off_table(ruler, spines, em)}
    spines, rulers = [s for s in spines if s not in tabular], [r for r in rulers if r.spine not in tabular]
    labelled = {ruler.spine for ruler in rulers}
    everything = [*rulers, *(Ruler(spine) for spine in spines if spine not in labelled)]
    panels: list[Panel] = []
    used: set[Spine] = set()
    for ruler in sorted(everything, key=_precedence):
        if ruler.spine in used or not (ruler.scale or _is_ticked(ruler.spine)):
            continue
        if owner := next((panel for panel in panels if _borders(ruler, panel, em)), None):
            _adopt(owner, ruler)
            continue
        partners = [other for other in everything if other.spine not in used and _meets(ruler, other, em)]
        partner = max(partners, key=lambda other: _fitness(ruler, other, em), default=None)
        if not ruler.scale and not (partner and _is_ticked(partner.spine)):
            continue
        partner = _lengthened(partner, partners, em) if partner else _missing_partner(ruler, spines, em)
        level, upright = (partner, ruler) if ruler.spine.vertical else (ruler, partner)
        frame = _frame(level.spine, upright.spine, em)
        if ruler.scale or not any(panel.frame.grown(-em).touches(frame) for panel in panels):
            panels.append(Panel(frame, level, upright))
            used.update(each.spine for each in (ruler, partner) if each.labels)
    for panel in panels:
        _close(panel, spines, em)
    _share_scales(panels, em)
    return sorted(panels, key=lambda p: (min(o.frame.y0 for o in panels if _in_row(o.frame, p.frame)), p.frame.x0))


def _cut_off_table(ruler: Ruler, spines: Sequence[Spine], em: float) -> list[Spine]:
    """Office programs hang a table of the values from the plot. Ends the axis above it, and gives the table's lines."""
    axis = ruler.spine
    if not ruler.scale or not axis.vertical:
        return []
    foot = max(pin.at for pin in ruler.scale.pins)
    rows = [s for s in spines if not s.vertical and s.drawn and s.low - em < axis.at < s.high and s.length > 8 * em]
    under = [row for row in rows if foot + em / 2 < row.at < axis.high + em / 2]
    if len(under) < 2:
        return []
    left, right = min(row.low for row in under) - em, min(row.high for row in under) + em
    inside = [s for s in spines if s.vertical and s is not axis and left < s.at < right and s.high < axis.high + em / 2]
    if sum(s.drawn and abs(s.low - foot) < em / 2 and s.high > axis.high - em / 2 for s in inside) < 2:
        return []
    below = [s for s in spines if not s.vertical and foot + em / 2 < s.at < axis.high + em / 2 and s.low < right]
    axis.high = foot
    return [*(s for s in below if s.high > left), *(s for s in inside if s.low > foot - em / 2)]


def is_evident(panel: Panel) -> bool:
    """Whether it is plainly a chart, even if nothing can be read from it. Tables and molecules have numbers too."""
    spines = [ruler.spine for ruler in panel.rulers]
    scales = [ruler.scale for ruler in panel.rulers if ruler.scale and len(ruler.scale.pins) >= MIN_TICKS]
    on_ticks = any(pin.on_tick for scale in scales for pin in scale.pins)
    return len(scales) > 1 or (on_ticks and all(s.drawn for s in spines)) or all(map(_is_ticked, spines))


def is_ticked_scale(ruler: Ruler) -> bool:
    return ruler.scale is not None and sum(pin.on_tick for pin in ruler.scale.pins) >= MIN_TICKS


def _in_row(first: Box, second: Box) -> bool:
    return first.y_overlap(second) > 0.5 * max(first.height, second.height)


def _precedence(ruler: Ruler) -> tuple[bool, bool, bool, float]:
    usual_side = ruler.side == (-1 if ruler.spine.vertical else 1)
    return not ruler.scale, not usual_side, not ruler.spine.vertical, -ruler.spine.length


def _is_ticked(spine: Spine) -> bool:
    steps = np.diff(spine.major)
    return spine.drawn and len(steps) >= MIN_TICKS - 1 and bool(np.ptp(steps) < 0.1 * steps.mean())


def _borders(ruler: Ruler, panel: Panel, em: float) -> bool:
    """Whether it runs along a side of the panel, with its labels outside."""
    spine = ruler.spine
    low, high = span(panel.frame, spine.vertical)
    first, last = span(panel.frame, not spine.vertical)
    shared = min(high, spine.high) - max(low, spine.low)
    if shared < 0.5 * (high - low) or shared < 0.8 * spine.length:
        return False
    # A bare line that stands off may be the axis of the next panel in a tight grid.
    gap = (MAX_CORNER_GAP_EM if ruler.labels else SAME_EXTENT_EM) * em
    before = ruler.side <= 0 and -MAX_TICK_EM * em <= first - spine.at <= gap
    after = ruler.side >= 0 and -MAX_TICK_EM * em <= spine.at - last <= gap
    return before or after


def _adopt(panel: Panel, ruler: Ruler) -> None:
    vertical = ruler.spine.vertical
    own = panel.ruler(vertical)
    if not ruler.labels:
        return
    if ruler.scale and not own.labels:
        panel.upright, panel.level = (ruler, panel.level) if vertical else (panel.upright, ruler)
    elif own.scale and ruler.side != own.side:
        low, high = span(panel.frame, vertical)
        same = ruler.scale and all(
            abs(ruler.scale.value(at) - own.scale.value(at)) <= own.scale.uncertainty(at, 0.01 * (high - low))
            for at in (low, high)
        )
        if same or not (ruler.scale or ruler.spine.ticks):
            return
        if vertical:
            panel.second = panel.second or ruler
        else:
            panel.has_second_level = True


def _shortfall(spine: Spine, at: float) -> float:
    return max(spine.low - at, at - spine.high, 0.0)


def _meets(ruler: Ruler, other: Ruler, em: float) -> bool:
    spine, cross = ruler.spine, other.spine
    if spine.vertical == cross.vertical:
        return False
    loose = bool(other.labels or not cross.drawn)
    for first, second in ((spine, cross), (cross, spine)):
        if _shortfall(first, second.at) > max(MAX_CORNER_GAP_EM * em, loose * MAX_DETACHED_SHARE * first.length):
            return False
    # The plot lies on the side away from the labels.
    inward = spine.at - cross.low if ruler.side > 0 else cross.high - spine.at
    outward = cross.length - inward
    crossing = bool(other.labels or cross.ticks) and spine.low < cross.at < spine.high
    return not ruler.side or (inward > 2 * em and (outward < 2 * em or crossing or not cross.drawn))


def _fitness(ruler: Ruler, other: Ruler, em: float) -> tuple[float, ...]:
    spine, cross = ruler.spine, other.spine
    apart = _shortfall(spine, cross.at) + _shortfall(cross, spine.at)
    touching = apart < MAX_CORNER_GAP_EM * em
    usual = other.side == (-1 if cross.vertical else 1)
    inset = other.scale is not None and not touching and spine.low + em < cross.at < spine.high - em
    from_corner = abs(cross.at - (spine.high if spine.vertical else spine.low)) / em
    # A label row that belongs to the panel above or beside has its plot on the far side.
    facing = not other.side or (cross.at - (spine.low + spine.high) / 2) * other.side > -0.3 * spine.length
    known = facing and not inset
    return (
        known and bool(other.scale) and usual,
        known and bool(other.scale),
        known and bool(other.labels) and usual,
        touching and cross.drawn and len(cross.ticks) >= MIN_TICKS,
        touching and from_corner < MAX_CORNER_GAP_EM,
        -round(from_corner),
        cross.length * (1.3 if cross.drawn else 1),
    )


def _lengthened(partner: Ruler, others: Sequence[Ruler], em: float) -> Ruler:
    """Without an axis line, the first bar's foot is found as one. The line under all the bars is the better."""
    spine = partner.spine
    in_line = [other for other in others if not other.spine.drawn and abs(other.spine.at - spine.at) < 0.4 * em]
    longest = max(in_line, key=lambda other: other.spine.length, default=partner)
    return (
        longest if not (partner.labels or _is_ticked(spine)) and longest.spine.length > 1.3 * spine.length else partner
    )


def _missing_partner(ruler: Ruler, spines: Sequence[Spine], em: float) -> Ruler:
    """For a lone axis, as under a spectrum: the plot is taken to reach to the next such axis, or to be square."""
    spine = ruler.spine
    beyond = [
        distance - 3 * em
        for other in spines
        if other.vertical == spine.vertical
        and _is_ticked(other)
        and min(other.high, spine.high) > max(other.low, spine.low)
        and (distance := (spine.at - other.at) * ruler.side) > 5 * em
    ]
    low, high = sorted((spine.at, spine.at - ruler.side * min([spine.length, *beyond])))
    corner = spine.high if spine.vertical else spine.low
    return Ruler(Spine(not spine.vertical, corner, low, high, spine.tolerance, drawn=False))


def _frame(level: Spine, upright: Spine, em: float) -> Box:
    def extent(spine: Spine, other: Spine) -> tuple[float, float]:
        # An outward tick of the other axis makes a spine look longer than it is.
        low = other.at if other.at - spine.low < MAX_TICK_EM * em else spine.low
        high = other.at if spine.high - other.at < MAX_TICK_EM * em else spine.high
        return low, high

    return box_of(False, extent(level, upright), extent(upright, level))


def _close(panel: Panel, spines: Sequence[Spine], em: float) -> None:
    """Sets the frame's far sides on their lines, and the reach beyond the open ones."""
    sides, reach = list(panel.frame), list(panel.frame)
    for index, at in enumerate(panel.frame):
        vertical, outward = index % 2 == 0, 1 if index > 1 else -1
        low, high = span(panel.frame, vertical)
        size = panel.frame.width if vertical else panel.frame.height
        lines = [
            spine.at
            for spine in spines
            if spine.vertical == vertical
            and spine.drawn
            and abs(spine.at - at) < 0.7 * em
            and min(high, spine.high) - max(low, spine.low) > 0.7 * (high - low)
        ]
        sides[index] = min(lines, key=lambda line: abs(line - at), default=at)
        reach[index] = sides[index] + outward * (0.3 * em if lines else max(0.5 * em, OPEN_SIDE_SHARE * size))
    panel.frame, panel.reach = Box(*sides), Box(*reach)


def _share_scales(panels: list[Panel], em: float) -> None:
    for vertical in (True, False):
        lenders = [panel for panel in panels if panel.ruler(vertical).scale]
        for panel in panels:
            own = panel.ruler(vertical)
            peers = [other for other in lenders if not own.labels and _aligned(panel, other, vertical, em)]
            if lender := min(peers, key=lambda other: other.frame.gap_to(panel.frame), default=None):
                lent = replace(own, scale=lender.ruler(vertical).scale, shared=True)
                panel.upright, panel.level = (lent, panel.level) if vertical else (panel.upright, lent)


def _aligned(panel: Panel, lender: Panel, vertical: bool, em: float) -> bool:
    """Same extent and the same ticks, on the side where the labelled panel usually stands."""
    ends = zip(span(panel.frame, vertical), span(lender.frame, vertical), strict=True)
    if any(abs(a - b) > SAME_EXTENT_EM * em for a, b in ends):
        return False
    if not (lender.frame.x0 < panel.frame.x0 if vertical else lender.frame.y1 > panel.frame.y1):
        return False
    own, theirs = panel.ruler(vertical).spine, lender.ruler(vertical)
    places = own.ticks + own.crossings
    if len(places) < MIN_TICKS:
        return not vertical and panel.frame.gap_to(lender.frame) < 1.5 * em
    pins = theirs.scale.pins if theirs.scale else ()
    return all(min(abs(pin.at - at) for at in places) <= 0.1 * em + 2 * own.tolerance for pin in pins)
