"""Arrows as steps: an equilibrium, a run of arrows, or an arrow with the lines that feed it, is one."""

import math
from dataclasses import dataclass, field
from itertools import combinations
from typing import Literal, NamedTuple

from docproc.chemistry.ink import Arrow
from docproc.chemistry.plane import direction, distance_to_segment, dot
from docproc.chemistry.sheet import Sheet
from docproc.chemistry.structure import Doubt
from docproc.geometry import Box, Point, bounds, connected_groups, offset

MIN_LENGTH_BONDS = 0.8
MIN_CURVED_LENGTH_BONDS = 1.8
MIN_CURVED_CLEARANCE_BONDS = 0.75
"""Nearer to an atom than this, a curved arrow moves electrons."""
MAX_PAIR_GAP_BONDS = 0.9
MAX_RUN_GAP_BONDS = 1.0
MIN_PARALLEL_COSINE = 0.98
TOUCH_BONDS = 0.2
MAX_ARROWS = 150
MAX_DASH_PITCH_BONDS = 0.7
MIN_DASHES = 3
DASHED = Doubt("the arrow is dashed, so the step may only be proposed", 0.7)

Segment = tuple[Point, Point]


class End(NamedTuple):
    at: Point
    way: Point
    """Away from the arrow."""


@dataclass(eq=False)
class Step:
    tails: list[End]
    tips: list[End]
    shafts: list[Segment]
    """The first has the head."""
    unit: float
    """The bond length around it."""
    kind: Literal["forward", "equilibrium", "steps"] = "forward"
    curved: bool = False
    doubts: list[Doubt] = field(default_factory=list)

    @property
    def box(self) -> Box:
        return bounds(point for shaft in self.shafts for point in shaft)

    def gap_to(self, point: Point) -> float:
        return min(distance_to_segment(point, *shaft) for shaft in self.shafts)


def read_steps(sheet: Sheet) -> list[Step]:
    if len(sheet.arrows) > MAX_ARROWS:
        return []
    steps = [step for arrow in sheet.arrows if (step := _step(arrow, sheet))]
    pairs = [(i, j) for i, j in combinations(range(len(steps)), 2) if _belong_together(steps[i], steps[j], sheet)]
    return _with_branches([_merged([steps[i] for i in group]) for group in connected_groups(len(steps), pairs)])


def _step(arrow: Arrow, sheet: Sheet) -> Step | None:
    unit, length = sheet.bond_length_at(bounds((arrow.tail, arrow.tip))), math.dist(arrow.tail, arrow.tip)
    if length < MIN_LENGTH_BONDS * unit and (tail := _dashes_start(arrow, sheet, unit)):
        way = direction(tail, arrow.tip)
        return Step([End(tail, (-way[0], -way[1]))], [End(arrow.tip, way)], [(tail, arrow.tip)], unit, doubts=[DASHED])
    if length < (MIN_CURVED_LENGTH_BONDS if arrow.curved else MIN_LENGTH_BONDS) * unit and not arrow.feeders:
        return None
    if any(each.box.holds(arrow.tail) and each.box.holds(arrow.tip) for each in sheet.drawn):
        return None
    if arrow.curved:
        return _curved_step(arrow, sheet, unit)
    way = direction(arrow.tail, arrow.tip)
    shafts = [(arrow.tail, arrow.tip)] + [(feeder.a, feeder.b) for feeder in arrow.feeders]
    others = shafts + [(each.tail, each.tip) for each in sheet.arrows if each is not arrow]
    free = [
        End(end, direction(start, end))
        for shaft in shafts[1:]
        for start, end in (shaft, shaft[::-1])
        if not any(_goes_on(start, end, other, TOUCH_BONDS * unit) for other in others)
    ]
    return Step(free or [End(arrow.tail, (-way[0], -way[1]))], [End(arrow.tip, way)], shafts, unit)


def _dashes_start(arrow: Arrow, sheet: Sheet, unit: float) -> Point | None:
    """Of an arrow whose shaft is a row of separate dashes, only the last was taken for the shaft."""
    if arrow.curved or any(each.box.holds(arrow.tip) for each in sheet.drawn):
        return None
    back = direction(arrow.tip, arrow.tail)
    used = {shape for each in sheet.drawn for shape in each.structure.shapes}
    small = (shape for shape in sheet.sketch.shapes if shape not in used and shape not in arrow.shapes)
    centres = [
        box.centre
        for shape in small
        for path in shape.paths
        if max((box := bounds(path.points)).width, box.height) < unit / 2
    ]
    places = sorted((offset(centre, arrow.tail, back), centre) for centre in centres)
    dashes, reached = [], 0.0
    for (along, across), centre in places:
        if 0 < along - reached < MAX_DASH_PITCH_BONDS * unit and abs(across) < 0.1 * unit:
            dashes.append(centre)
            reached = along
    return dashes[-1] if len(dashes) >= MIN_DASHES and reached > MIN_LENGTH_BONDS * unit else None


def _goes_on(start: Point, end: Point, other: Segment, reach: float) -> bool:
    """Whether another line leads on from this end, as opposed to lying over the same line."""
    places = [offset(point, end, direction(start, end)) for point in other]
    return distance_to_segment(end, *other) < reach < max(max(along, abs(across)) for along, across in places)


def _curved_step(arrow: Arrow, sheet: Sheet, unit: float) -> Step | None:
    atoms = [atom.at for each in sheet.drawn for atom in each.structure.atoms]
    if any(math.dist(at, end) < MIN_CURVED_CLEARANCE_BONDS * unit for at in atoms for end in (arrow.tail, arrow.tip)):
        return None
    points = [point for path in arrow.shapes[0].paths for point in path.points]
    way = direction(arrow.tail, arrow.tip)
    bulge = max(points, key=lambda point: abs(offset(point, arrow.tail, way)[1]))
    tail, tip = (End(end, direction(bulge, end)) for end in (arrow.tail, arrow.tip))
    return Step([tail], [tip], [(bulge, arrow.tip), (arrow.tail, bulge)], unit, curved=True)


def _belong_together(first: Step, second: Step, sheet: Sheet) -> bool:
    """Side by side, or one straight after the other."""
    way, unit = first.tips[0].way, first.unit
    cosine = dot(way, second.tips[0].way)
    if abs(cosine) < MIN_PARALLEL_COSINE or first.curved or second.curved:
        return False
    places = [offset(point, first.shafts[0][0], way) for point in second.shafts[0]]
    (start, _), (end, aside) = sorted(places)
    gap = max(start - math.dist(*first.shafts[0]), -end)
    if abs(aside) > MAX_PAIR_GAP_BONDS * unit or gap > (MAX_RUN_GAP_BONDS * unit if cosine > 0 else 0):
        return False
    axis = bounds([*first.shafts[0], *second.shafts[0]])
    return gap <= 0 or not any(line.box.touches(axis) for line in sheet.lines)


def _merged(steps: list[Step]) -> Step:
    if len(steps) == 1:
        return steps[0]
    # An equilibrium is read rightwards, or downwards.
    lead = max(steps, key=lambda step: 2 * step.tips[0].way[0] + step.tips[0].way[1])
    way = lead.tips[0].way
    forward = sorted((s for s in steps if dot(s.tips[0].way, way) > 0), key=lambda step: dot(step.tips[0].at, way))
    shafts = [shaft for step in [*forward[::-1], *steps] for shaft in step.shafts]
    step = Step(forward[0].tails, forward[-1].tips, list(dict.fromkeys(shafts)), lead.unit, "steps")
    if len(forward) < len(steps):
        step.kind = "equilibrium"
        if all(lead.gap_to(each.tips[0].at) < 0.05 * lead.unit for each in steps):
            step.doubts.append(Doubt("a line with two heads may mean resonance", 0.6))
    elif math.dist(forward[0].tips[0].at, forward[-1].tips[0].at) < 0.05 * lead.unit:
        step.kind = "forward"  # The same arrow, painted twice.
    return step


def _with_branches(steps: list[Step]) -> list[Step]:
    """An arrow that leaves another's shaft shares its source. One that ends on it, or brushes it, serves it."""
    kept = []
    for step in steps:
        others = [other for other in steps if other is not step and not other.curved]
        near = TOUCH_BONDS * step.unit
        joined = next((o for o in others if _on_shaft(step.tips[0].at, o, 2 * near)), None)
        left = next((o for o in others if _on_shaft(step.tails[0].at, o, near)), None)
        brushed = next((o for o in others if step.curved and _on_shaft(step.shafts[0][0], o, 2 * near)), None)
        if served := brushed or joined:
            served.tails += step.tails
            served.tips += step.tips if brushed else []
        elif left and step.curved:
            left.tips += step.tips
        else:
            step.tails = left.tails[:1] if left else step.tails
            kept.append(step)
    return kept


def _on_shaft(point: Point, step: Step, reach: float) -> bool:
    """Clear of the head, where arrows only converge."""
    return distance_to_segment(point, *step.shafts[0]) < reach < math.dist(point, step.tips[0].at) / 2
