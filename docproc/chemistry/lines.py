"""An island's strokes into bond lines: broken ones mended, and parallel ones gathered into multiple bonds."""

import math
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from statistics import median

from docproc.chemistry.ink import Stroke, Style
from docproc.chemistry.ink.marks import is_pale
from docproc.chemistry.plane import close_pairs, dot, mean_point, moved, pairs_within, segments_cross
from docproc.geometry import Point, connected_groups, offset

MIN_LENGTH_BONDS = 0.05
MAX_LENGTH_BONDS = 6
MAX_WIDTH_BONDS = 0.55
MIN_BOLD_PENS = 1.9
MIN_WEDGE_PENS = 1.5
MAX_SPACING_BONDS = 0.32
MIN_PARALLEL_COSINE = 0.988
MIN_CROSSED_COSINE = 0.85
MIN_OVERLAP = 0.55
"""Of the shorter of two lines."""
MIN_UNLIKE_OVERLAP = 0.8
MAX_DASH_SHARE = 0.4
MAX_BREAK_BONDS = 0.2
MAX_MENDED_BONDS = 1.35
MAX_CROSSING_GAP_BONDS = 0.55
MIN_OVERHANG_BONDS = 0.45
_STRENGTH: dict[Style, int] = {"plain": 0, "dashed": -1, "bold": 1, "hashed_bar": 2, "wavy": 2, "hash": 3, "wedge": 3}


@dataclass(slots=True, eq=False)
class BondLine:
    """The one, two or three strokes of a bond."""

    main: Stroke
    """From atom to atom, as far as it is drawn: between the strokes where they are centred."""
    strokes: list[Stroke]
    crossed: bool = False
    delocalised: bool = False
    """Whether its second line is broken."""

    @property
    def order(self) -> int:
        return 1 if self.delocalised else len(self.strokes)

    def tips(self, side: int) -> list[Point]:
        """The places at one end where another bond may meet it."""
        own = (self.main.a, self.main.b)[side]
        if len(self.strokes) == 1 or self.main in self.strokes:
            return [own]
        return [own, *(min(each.a, each.b, key=lambda end: math.dist(end, own)) for each in self.strokes)]


def bond_lines(strokes: list[Stroke], length: float) -> list[BondLine]:
    strokes = [each for each in strokes if each.length < MAX_LENGTH_BONDS * length or each.style == "wavy"]
    strokes = [each for each in strokes if each.width < MAX_WIDTH_BONDS * length]
    drawn = _with_bold(strokes)
    neighbours = _neighbours(drawn, length)
    strokes = _mended(_without_repeats(drawn, neighbours), length)
    strokes = [each for each in strokes if each.length > MIN_LENGTH_BONDS * length]
    if strokes != drawn:
        neighbours = _neighbours(strokes, length)
    if len(pieces := _cut_at_overhangs(strokes, neighbours, length)) > len(strokes):
        strokes, neighbours = pieces, _neighbours(pieces, length)
    pairs = [(i, j) for i, j in neighbours if _are_one_bond(strokes[i], strokes[j], length)]
    groups = [[strokes[index] for index in group] for group in connected_groups(len(strokes), pairs)]
    singles = [end for group in groups if len(group) == 1 for end in (group[0].a, group[0].b)]
    return [_gathered(group, singles, length) for group in groups]


def _with_bold(strokes: list[Stroke]) -> list[Stroke]:
    widths = sorted(each.width for each in strokes if each.style == "plain")
    if not widths:
        return strokes
    pen = widths[len(widths) // 3]

    def restyled(stroke: Stroke) -> Stroke:
        if stroke.style == "wedge" and stroke.width < MIN_WEDGE_PENS * pen:
            return replace(stroke, style="plain")
        bold = stroke.style == "plain" and stroke.width > MIN_BOLD_PENS * pen + stroke.tolerance
        return replace(stroke, style="bold") if bold else stroke

    # Among dark bonds, a broad pale stroke is a highlight.
    dark = 2 * sum(is_pale(each.shapes[0]) for each in strokes) < len(strokes)
    return [s for s in map(restyled, strokes) if not (dark and s.style in ("bold", "wedge") and is_pale(s.shapes[0]))]


def _neighbours(strokes: list[Stroke], length: float) -> list[tuple[int, int]]:
    """The pairs that lie close and run roughly the same way."""
    middles = [each.middle for each in strokes]
    reaches = [each.length / 2 + each.width + MAX_SPACING_BONDS * length for each in strokes]
    pairs = {(i, j) if i < j else (j, i) for i, j in pairs_within(middles, middles, reaches) if i != j}
    return sorted((i, j) for i, j in pairs if abs(dot(strokes[i].way, strokes[j].way)) > MIN_CROSSED_COSINE)


def _beside(first: Stroke, second: Stroke) -> tuple[float, float]:
    """How far the shorter stroke lies beside the longer, and which share of it runs along that."""
    short, long = sorted((first, second), key=lambda stroke: stroke.length)
    (s0, t0), (s1, t1) = sorted(offset(end, long.a, long.way) for end in (short.a, short.b))
    return abs(t0 + t1) / 2, (min(s1, long.length) - max(s0, 0)) / short.length if short.length else 0.0


def _without_repeats(strokes: list[Stroke], neighbours: list[tuple[int, int]]) -> list[Stroke]:
    """Of strokes on top of each other, the one that says most."""
    dropped = set()
    for i, j in neighbours:
        first, second = strokes[i], strokes[j]
        if abs(dot(first.way, second.way)) < MIN_PARALLEL_COSINE:
            continue
        aside, overlap = _beside(first, second)
        if overlap > 0.8 and aside < min(first.width, second.width) / 2 + first.tolerance:
            weaker = min(
                second,
                first,
                key=lambda s: (
                    not is_pale(s.shapes[0]),
                    s.length > 0.7 * max(first.length, second.length),
                    _STRENGTH[s.style],
                    s.length,
                ),
            )
            dropped.add(weaker)
    return [each for each in strokes if each not in dropped]


def _mended(strokes: list[Stroke], length: float) -> list[Stroke]:
    """Joins the pieces of a bond: those that touch, and those that another bond passes between."""
    while True:
        ends = [point for each in strokes for point in (each.a, each.b)]
        near = close_pairs(ends, [MAX_CROSSING_GAP_BONDS * length] * len(ends))
        in_line = [(i, j) for i, j in near if _run_alike(strokes[i // 2], strokes[j // 2])]
        if not in_line:
            return strokes
        in_line.sort(key=lambda pair: math.dist(ends[pair[0]], ends[pair[1]]))
        met = {
            end for i, j in near if math.dist(ends[i], ends[j]) < 0.06 * length and i // 2 != j // 2 for end in (i, j)
        }
        joined: dict[Stroke, Stroke | None] = {}
        for i, j in in_line:
            first, second = strokes[i // 2], strokes[j // 2]
            if first is second or first in joined or second in joined:
                continue
            whole = _continued(first, second, ends[i ^ 1], ends[j ^ 1])
            if whole and _is_break(ends[i], ends[j], first, second, strokes, met.isdisjoint((i, j)), length):
                joined |= {first: whole, second: None}
        if not joined:
            return strokes
        strokes = [kept for each in strokes if (kept := joined.get(each, each))]


def _run_alike(first: Stroke, second: Stroke) -> bool:
    """The direction of a short traced stroke is only roughly known."""
    slant = 0.0
    if first.shapes[0].origin == "raster":
        slant = 4 * first.tolerance / max(min(first.length, second.length), 8 * first.tolerance)
    return abs(dot(first.way, second.way)) >= MIN_PARALLEL_COSINE - slant**2 / 2


def _continued(first: Stroke, second: Stroke, a: Point, b: Point) -> Stroke | None:
    """One stroke between the far ends of two, if both lie on it."""
    styles = {first.style, second.style}
    if len(styles) > 1 and not styles <= {"wedge", "bold", "plain"}:
        return None
    short, long = sorted((first, second), key=lambda each: each.length)
    spare = first.width + second.width + 4 * first.tolerance + 0.05 * short.length
    if abs(offset(short.middle, long.a, long.way)[1]) > spare:
        return None
    lead = max(first, second, key=lambda each: (_STRENGTH[each.style], each.length))
    if dot(lead.way, (b[0] - a[0], b[1] - a[1])) < 0:
        a, b = b, a
    whole = replace(lead, a=a, b=b, shapes=first.shapes + second.shapes)
    reach = min(first.width, second.width) / 2 + 2 * first.tolerance
    straight = all(abs(offset(end, a, whole.way)[1]) <= reach for each in (first, second) for end in (each.a, each.b))
    return whole if straight and whole.length > max(first.length, second.length) else None


def _is_break(
    a: Point, b: Point, first: Stroke, second: Stroke, strokes: list[Stroke], loose: bool, length: float
) -> bool:
    if math.dist(a, b) <= min(first.width, second.width) + 2 * first.tolerance:
        shorter, total = min(first.length, second.length), first.length + second.length
        meeting = (min(math.dist(a, each.a), math.dist(a, each.b)) < 0.06 * length for each in strokes)
        short = shorter < 0.35 * length or (total < MAX_MENDED_BONDS * length and sum(meeting) <= 2)
        return first.style == second.style and (short or first.style == "wavy")
    gap = math.dist(a, b)
    if loose and gap < MAX_BREAK_BONDS * length and first.length + second.length + gap < MAX_MENDED_BONDS * length:
        return first.style == second.style
    return loose and any(segments_cross(a, b, each.a, each.b) for each in strokes if each not in (first, second))


def _are_parallel(first: Stroke, second: Stroke, length: float) -> bool:
    if "wavy" in (first.style, second.style) or {first.style, second.style} <= {"wedge", "hash", "hashed_bar"}:
        return False
    slant = 2 * first.tolerance / min(first.length, second.length)
    if abs(dot(first.way, second.way)) < MIN_PARALLEL_COSINE - slant**2 / 2:
        return False
    aside, overlap = _beside(first, second)
    least = MIN_OVERLAP if {first.style, second.style} <= {"plain", "dashed"} else MIN_UNLIKE_OVERLAP
    return (
        overlap > least
        and min(first.width, second.width) / 2
        < aside
        < MAX_SPACING_BONDS * length + abs(first.width - second.width) / 2
    )


def _are_crossed(first: Stroke, second: Stroke, length: float) -> bool:
    return (
        first.style == second.style == "plain"
        and MIN_CROSSED_COSINE < abs(dot(first.way, second.way)) < MIN_PARALLEL_COSINE
        and math.dist(first.middle, second.middle) < 0.1 * length
    )


def _are_one_bond(first: Stroke, second: Stroke, length: float) -> bool:
    return _are_parallel(first, second, length) or _are_crossed(first, second, length)


def _cut_at_overhangs(strokes: list[Stroke], neighbours: list[tuple[int, int]], length: float) -> list[Stroke]:
    """A triple bond's middle line may be drawn in one with the single bonds that continue it."""
    beside: dict[Stroke, list[Stroke]] = {}
    for i, j in neighbours:
        short, long = sorted((strokes[i], strokes[j]), key=lambda stroke: stroke.length)
        if long.length > short.length + MIN_OVERHANG_BONDS * length and _are_parallel(short, long, length):
            beside.setdefault(long, []).append(short)
    return [piece for each in strokes for piece in _cut(each, beside.get(each, []), length)]


def _cut(stroke: Stroke, sides: list[Stroke], length: float) -> list[Stroke]:
    if len(sides) < 2:
        return [stroke]
    cuts = [0.0]
    for along in sorted(offset(end, stroke.a, stroke.way)[0] for each in sides for end in (each.a, each.b)):
        if min(along - cuts[-1], stroke.length - along) > MIN_OVERHANG_BONDS * length:
            cuts.append(along)
    points = [*(moved(stroke.a, stroke.way, along) for along in cuts), stroke.b]
    return [replace(stroke, a=a, b=b) for a, b in pairwise(points)]


def _gathered(group: list[Stroke], single_ends: list[Point], length: float) -> BondLine:
    longest = max(group, key=lambda stroke: stroke.length)
    if len(group) == 1:
        return BondLine(longest, group)
    solid = [each for each in group if each.style != "dashed" and each.length > MAX_DASH_SHARE * longest.length]
    if len(solid) == 1 and (len(group) > 2 or any(each.style == "dashed" for each in group)):
        return BondLine(solid[0], group, delocalised=True)
    crossed = len(group) == 2 and _are_crossed(group[0], group[1], length)
    sides = [offset(each.middle, longest.a, longest.way)[1] for each in group]
    if len(group) == 3:
        return BondLine(group[sides.index(median(sides))], group)
    ends = [sorted((each.a, each.b), key=lambda end: offset(end, longest.a, longest.way)[0]) for each in group]
    middle = replace(longest, a=mean_point([pair[0] for pair in ends]), b=mean_point([pair[1] for pair in ends]))
    reach = max(0.05 * length, 2 * longest.tolerance)
    around = longest.length / 2 + 2 * reach + max(math.dist(longest.middle, each.middle) for each in group)
    single_ends = [end for end in single_ends if math.dist(end, longest.middle) < around]

    def meetings(stroke: Stroke) -> int:
        gaps = (min(map(partial(math.dist, end), single_ends), default=reach) for end in (stroke.a, stroke.b))
        return sum(gap < reach for gap in gaps)

    counts = [meetings(each) for each in group]
    uneven = longest.length - min(each.length for each in group) > 0.07 * length + 2 * longest.tolerance
    if not crossed and counts[0] != counts[1] and max(counts) > meetings(middle):
        return BondLine(group[counts.index(max(counts))], group)
    return BondLine(
        longest
        if uneven and not crossed and not max(counts) > counts[group.index(longest)] and not min(counts)
        else middle,
        group,
        crossed,
    )
