"""Error bars: rules that pass through a point, or start at it."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from docproc.charts.drawn import Drawn, Reach, Spot
from docproc.charts.marks import Rule, colour_distance, span
from docproc.geometry import Box
from docproc.sketch import Colour

MAX_WHISKER_SHARE = 0.9
"""Of the plot: a longer rule is a grid line."""
MAX_MARKED_POINTS = 2000
MIN_CONNECTORS = 3


class _Rules:
    def __init__(self, rules: Sequence[Rule], vertical: bool, frame: Box) -> None:
        low, high = span(frame, vertical)
        short = (
            r for r in rules if r.vertical == vertical and not r.edge and r.length < MAX_WHISKER_SHARE * (high - low)
        )
        self._rules = sorted(short, key=lambda rule: rule.at)
        self._places = [rule.at for rule in self._rules]

    def near(self, at: float, reach: float) -> list[Rule]:
        return self._rules[bisect_left(self._places, at - reach) : bisect_right(self._places, at + reach)]


def add_error_bars(series: Sequence[Drawn], rules: Sequence[Rule], frame: Box, horizontal: bool) -> None:
    upright, level = _Rules(rules, True, frame), _Rules(rules, False, frame)
    for drawn in series:
        if drawn.kind == "curve" or len(drawn.spots) > MAX_MARKED_POINTS or _has_risers(drawn):
            continue
        is_bar = drawn.kind == "bar"
        for spot in drawn.spots if drawn.patch or not is_bar else ():
            if not (is_bar and horizontal):
                spot.upright_error = _reach(spot, upright, True, is_bar, drawn.colour)
            if horizontal or drawn.marker:
                reach = _reach(spot, level, False, is_bar, drawn.colour)
                # A flat piece of line, or the cap of a tiny error bar, also runs level through a marker.
                if is_bar or drawn.kind == "scatter" or _is_capped(spot, reach, upright):
                    spot.level_error = reach
    for drawn in [drawn for drawn in series if drawn.marker and _are_connectors(drawn, series)]:
        for spot in drawn.spots:
            spot.upright_error = (None, None)


def _has_risers(drawn: Drawn) -> bool:
    """The upright pieces of a step plot start at its points too."""
    bare = drawn.kind == "line" and not drawn.marker
    return bare and any(
        abs(a.at[0] - b.at[0]) <= a.tolerance < abs(a.at[1] - b.at[1]) for a, b in pairwise(drawn.spots)
    )


def _are_connectors(drawn: Drawn, series: Sequence[Drawn]) -> bool:
    """Stems run from the points to one base line, and the bars of a dumbbell plot to other points."""
    found = [(spot.at[0], end) for spot in drawn.spots for end in spot.upright_error if end is not None]
    if len(found) < MIN_CONNECTORS or any(None not in spot.upright_error for spot in drawn.spots):
        return False
    ends, slack = np.array(found), 3 * drawn.spots[0].tolerance
    places = np.array([spot.at for other in series if other.marker for spot in other.spots])
    return bool(np.ptp(ends[:, 1]) <= slack or all(np.abs(places - end).max(axis=1).min() <= slack for end in ends))


def _is_capped(spot: Spot, reach: Reach, upright: _Rules) -> bool:
    def cap_at(end: float) -> bool:
        caps = upright.near(end, 3 * spot.tolerance)
        return any(abs((cap.low + cap.high) / 2 - spot.at[1]) < 3 * spot.tolerance for cap in caps)

    return all(end is not None and cap_at(end) for end in reach)


def _reach(spot: Spot, rules: _Rules, vertical: bool, is_bar: bool, colour: Colour) -> Reach:
    at, slack = spot.at[vertical], 3 * spot.tolerance
    low, high = span(spot.box, vertical) if spot.box else (at, at)
    radius = 0.0 if is_bar else (high - low) / 2
    touching = [
        rule
        for rule in rules.near(spot.at[not vertical], slack + 0.15 * radius)
        if rule.low - 1.3 * radius - slack <= at <= rule.high + 1.3 * radius + slack
        and not (is_bar and abs(rule.low - low) + abs(rule.high - high) < 2 * slack + 2 * rule.width)
    ]
    if not is_bar and not vertical:
        touching = [rule for rule in touching if max(at - rule.low, rule.high - at) > 2.2 * radius]

    def unlikeness(rule: Rule) -> tuple[float, float, bool, int]:
        """Where series overlap, the point's own bar is centred on it or starts at it."""
        off_centre = abs((rule.low + rule.high) / 2 - at)
        misfit = min(
            off_centre,
            *(abs(abs(end - at) - r) for end in (rule.low, rule.high) for r in (0, radius)),
        )
        tint = round(colour_distance(rule.colour, colour), 1)
        return misfit > slack + rule.width, tint, off_centre > slack, abs(rule.order - spot.order)

    before = min(
        (rule for rule in touching if at - rule.low > max(slack, 0.2 * rule.length)), key=unlikeness, default=None
    )
    after = min(
        (rule for rule in touching if rule.high - at > max(slack, 0.2 * rule.length)), key=unlikeness, default=None
    )
    return before.low if before else None, after.high if after else None
