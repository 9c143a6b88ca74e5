"""The reactants and products of each step: what its ends point at, what plus signs add, and what is drawn along it."""

import math
import re
from dataclasses import dataclass, field

from docproc.chemistry.plane import direction, distance_to_box, moved, segments_cross
from docproc.chemistry.reactions.steps import End, Step
from docproc.chemistry.reactions.things import Thing
from docproc.chemistry.sheet import Sheet
from docproc.chemistry.structure import Doubt
from docproc.geometry import Box, bounds, connected_groups, offset

MAX_GAP_BONDS = 8
MAX_ASIDE_BONDS = 2.2
ASIDE_WEIGHT = 2.5
MAX_SURE_COST_BONDS = 6
MAX_TEXT_GAP_BONDS = 3
MAX_TEXT_ASIDE_BONDS = 0.4
MAX_PLUS_GAP_BONDS = 5
MAX_ROW_GAP_BONDS = 9
MAX_ROW_OVERHANG_BONDS = 7
MAX_BESIDE_BONDS = 3
MAX_CONVERGING_BONDS = 2
MIN_JOINED_SHARE = 0.35
"""Of a further reactant's atoms, by which a product must have grown to have taken it up."""

_NAMED = re.compile(r"[(\[]?[A-Z][\w()\[\]=≡–−+-]*[A-Za-z)\]][\w+−–-]*|[A-Za-z][\w ,'-]*[a-z]{3}[\w ()-]*")


@dataclass(eq=False)
class Sides:
    step: Step
    sources: list[Thing]
    targets: list[Thing]
    beside: list[Thing] = field(default_factory=list)
    """Drawn along the arrow."""


def read_sides(sheet: Sheet, steps: list[Step], things: list[Thing], pluses: list[Box]) -> list[Sides]:
    scene = _Scene(sheet, steps, [each for each in things if each.drawn or _is_written_compound(each)], pluses)
    found = [Sides(step, scene.pointed_at(step.tails, step), scene.pointed_at(step.tips, step)) for step in steps]
    found = scene.wrapped(found)
    found = [sides for sides in found if sides.sources and sides.targets and set(sides.sources) != set(sides.targets)]
    found = _converged(scene.with_partners(found))
    taken = {thing for sides in found for thing in sides.sources + sides.targets}
    for thing in (thing for thing in things if thing.drawn and thing not in taken):
        _place_leftover(thing, found, sheet)
    return found


def _is_written_compound(thing: Thing) -> bool:
    return bool(thing.number or (thing.line and _NAMED.fullmatch(thing.line.text)))


def size_of(things: list[Thing]) -> int:
    mols = [thing.drawn.structure.mol for thing in things if thing.drawn]
    return sum(mol.GetNumHeavyAtoms() for mol in mols if mol is not None)


def _seen_from(end: End, box: Box) -> tuple[float, float]:
    """How far ahead the box's centre lies, and by how much a ray from the end misses the box."""
    corners = [offset((x, y), end.at, end.way)[1] for x in (box.x0, box.x1) for y in (box.y0, box.y1)]
    return offset(box.centre, end.at, end.way)[0], max(min(corners), -max(corners), 0)


class _Scene:
    def __init__(self, sheet: Sheet, steps: list[Step], things: list[Thing], pluses: list[Box]) -> None:
        self._sheet, self._steps, self._things = sheet, steps, things
        self._pluses: dict[Box, tuple[Thing, Thing]] = {}
        self._pluses = {plus: pair for plus in pluses for pair in self._joined_by(plus)}
        links = [(things.index(a), things.index(b)) for a, b in self._pluses.values()]
        groups = [[things[index] for index in group] for group in connected_groups(len(things), links)]
        self._sums = {thing: sorted(group, key=lambda each: each.box.x0) for group in groups for thing in group}

    def _costs(self, end: End, unit: float, own: Step | None) -> dict[Thing, float]:
        """In bond lengths, for the things that lie ahead with no other arrow in between."""
        costs = {}
        for thing in self._things:
            ahead, aside = (value / unit for value in _seen_from(end, thing.box))
            gap = distance_to_box(end.at, thing.reach) / unit
            most = (MAX_GAP_BONDS, MAX_ASIDE_BONDS) if thing.drawn else (MAX_TEXT_GAP_BONDS, MAX_TEXT_ASIDE_BONDS)
            if not thing.drawn and any(thing in pair for pair in self._pluses.values()):
                most = (MAX_GAP_BONDS, MAX_TEXT_ASIDE_BONDS)
            if ahead > aside and gap < most[0] and aside < most[1] and self._in_sight(end, thing, own):
                off_centre = abs(offset(thing.box.centre, end.at, end.way)[1]) / unit
                costs[thing] = gap + ASIDE_WEIGHT * aside + 0.3 * off_centre
        return costs

    def _in_sight(self, end: End, thing: Thing, own: Step | None) -> bool:
        box = thing.reach
        nearest = (min(max(end.at[0], box.x0), box.x1), min(max(end.at[1], box.y0), box.y1))
        ahead = offset(nearest, end.at, end.way)[0]
        for step in (step for step in self._steps if step is not own and not step.curved):
            places = [offset(point, end.at, end.way) for point in step.shafts[0]]
            in_line = all(0 < along < ahead and abs(across) < step.unit for along, across in places)
            converges = math.dist(step.tips[0].at, end.at) < MAX_CONVERGING_BONDS * step.unit
            if in_line or (not converges and segments_cross(end.at, nearest, *step.shafts[0])):
                return False
        return self._sheet.together(bounds([end.at]), box)

    def pointed_at(self, ends: list[End], step: Step) -> list[Thing]:
        found: list[Thing] = []
        for end in ends:
            costs = self._costs(end, step.unit, step)
            if any(thing.drawn for thing in costs):
                # A stray word before a structure is a reagent or a note, unless it is a number or has a plus.
                costs = {t: cost for t, cost in costs.items() if t.drawn or _is_bold_number(t) or self._sums[t][1:]}
            if pair := self._sum_at(end, step.unit, min(costs.values(), default=MAX_PLUS_GAP_BONDS)):
                found += pair
            elif costs:
                found.append(best := min(costs, key=costs.__getitem__))
                if costs[best] > MAX_SURE_COST_BONDS:
                    step.doubts.append(Doubt("the arrow is far from what it was taken to point at", 0.75))
        return list(dict.fromkeys(found))

    def _sum_at(self, end: End, unit: float, nearer_than: float) -> tuple[Thing, ...]:
        """An arrow across a sum may start at its plus sign."""
        for plus, pair in self._pluses.items():
            along, across = (value / unit for value in offset(plus.centre, end.at, end.way))
            spread = abs(offset(pair[0].box.centre, pair[1].box.centre, end.way)[1]) / unit
            if 0 < along < nearer_than + 1 and abs(across) < 1 < spread and _straddle(pair, end):
                return pair
        return ()

    def _is_open(self, end: End, unit: float) -> bool:
        """Whether not even text stands straight ahead."""
        ahead = bounds([moved(end.at, end.way, 0.2 * unit), moved(end.at, end.way, MAX_TEXT_GAP_BONDS * unit)])
        zone = ahead.grown(0.1 * unit)
        boxes = [line.box for line in self._sheet.lines] + [step.box for step in self._steps]
        return not any(zone.touches(box) and self._sheet.together(bounds([end.at]), box) for box in boxes)

    def _joined_by(self, plus: Box) -> list[tuple[Thing, Thing]]:
        unit = self._sheet.bond_length_at(plus)
        if any(_is_along(plus, step) and step.gap_to(plus.centre) < MAX_BESIDE_BONDS * unit for step in self._steps):
            return []
        nearest = []
        for way in ((-1, 0), (1, 0), (0, -1), (0, 1)):
            costs = self._costs(End(plus.centre, way), unit, None)
            near = [thing for thing, cost in costs.items() if cost < MAX_PLUS_GAP_BONDS]
            nearest.append(min(near, key=costs.__getitem__, default=None))
        left, right, above, below = nearest
        if left and right:
            return [(left, right)]
        if above and below:
            return [(above, below)]
        ends_row = left and left.drawn and plus.x0 > left.box.x1 + 0.3 * unit
        ends_row = ends_row and self._is_open(End((plus.x1, plus.centre[1]), (1, 0)), unit)
        following = self._row_end(left.box.union(plus), unit, downwards=True) if left and ends_row else None
        return [(left, following)] if left and following else []

    def _row_end(self, row: Box, unit: float, downwards: bool) -> Thing | None:
        """The first structure of the next row, or the last of the row before."""
        drawn = [thing for thing in self._things if thing.drawn and self._sheet.together(row, thing.box)]
        span = row.grown(MAX_ROW_OVERHANG_BONDS * unit, 0)
        if (frame := self._sheet.frame_of(row)) is None:
            drawn = [thing for thing in drawn if span.x0 < thing.box.centre[0] < span.x1]
        else:
            drawn = [thing for thing in drawn if self._sheet.frame_of(thing.box) is frame]
        gaps = {
            thing: thing.box.y0 - row.y1 if downwards else row.y0 - thing.reach.y1
            for thing in drawn
            if (thing.box.centre[1] > row.y1 if downwards else thing.box.centre[1] < row.y0)
        }
        first = min(gaps, key=gaps.__getitem__, default=None)
        if first is None or gaps[first] > MAX_ROW_GAP_BONDS * unit:
            return None
        level = [thing for thing in gaps if thing.box.y_overlap(first.box) > 0.3 * thing.box.height]
        level = [thing for thing in level if not any(_is_beside(thing, step) for step in self._steps)]
        return min(level, key=lambda thing: thing.box.x0 if downwards else -thing.box.x1, default=None)

    def _last_product(self, found: list[Sides], step: Step) -> Thing | None:
        """Of those above the arrow's start that nothing is made from yet."""
        used = {thing for sides in found if sides.step.tails != step.tails for thing in sides.sources}
        start = bounds([step.tails[0].at])
        waiting = [
            thing
            for sides in found
            for thing in sides.targets
            if thing.drawn and thing not in used and 0 < start.y0 - thing.box.y1 < 2 * MAX_ROW_GAP_BONDS * step.unit
            if self._sheet.frame_of(thing.box) is self._sheet.frame_of(start) is not None
        ]
        return max(waiting, key=lambda thing: thing.box.y1, default=None)

    def wrapped(self, found: list[Sides]) -> list[Sides]:
        """An arrow to the right that ends a row leads to the next one, and one that opens a row comes from the last."""
        for sides in found:
            known, step = sides.sources + sides.targets, sides.step
            rightwards = step.tips[0].way[0] > 0.98 and not step.curved
            if not rightwards or (sides.sources and sides.targets) or not any(thing.drawn for thing in known):
                continue
            if not self._is_open(step.tips[0] if sides.sources else step.tails[0], step.unit):
                continue
            row = known[0].box.union(step.box)
            waiting = None if sides.sources else self._last_product(found, step)
            other = waiting or self._row_end(row, step.unit, downwards=bool(sides.sources))
            rivals = [each for each in found if other in (each.targets if sides.sources else each.sources)]
            if other is None or any(each.sources and each.targets and not sides.targets for each in rivals):
                continue
            (sides.targets if sides.sources else sides.sources).append(other)
            step.doubts.append(Doubt("the row was taken to continue on the next line", 0.85))
        return found

    def with_partners(self, found: list[Sides]) -> list[Sides]:
        """Adds what plus signs join to each side. A sum between two steps may belong to either."""
        return [
            Sides(
                sides.step,
                list(dict.fromkeys(each for thing in sides.sources for each in self._reactants(thing, sides, found))),
                list(dict.fromkeys(each for thing in sides.targets for each in self._products(thing, sides, found))),
            )
            for sides in found
        ]

    def _reactants(self, thing: Thing, sides: Sides, found: list[Sides]) -> list[Thing]:
        group = self._sums[thing]
        made = [each for other in found for each in other.targets if each in group]
        if made:
            return group if thing not in made and _takes_up(sides, thing, made) else [thing]
        sideways = abs(sides.step.tails[0].way[1]) > 0.7 and any(thing.box.y_overlap(o.box) > 0 for o in group)
        shared = any(each in group and each is not thing for other in found for each in other.sources)
        return [thing] if sideways and shared else [each for each in group if each not in sides.targets]

    def _products(self, thing: Thing, sides: Sides, found: list[Sides]) -> list[Thing]:
        group = self._sums[thing]
        later = [(other, each) for other in found for each in other.sources if each in group and each is not thing]
        if later:
            sides.step.doubts.append(Doubt("a plus sign after the product may belong to this step or the next", 0.85))
        if any(_takes_up(other, each, [thing]) for other, each in later):
            return [thing]
        return [each for each in group if each not in sides.sources]


def _straddle(pair: tuple[Thing, Thing], end: End) -> bool:
    first, second = (offset(thing.box.centre, end.at, end.way)[1] for thing in pair)
    return first * second < 0


def _is_bold_number(thing: Thing) -> bool:
    return bool(thing.number and thing.line and any(glyph.bold for glyph in thing.line.glyphs))


def _takes_up(sides: Sides, source: Thing, others: list[Thing]) -> bool:
    return size_of(sides.targets) - size_of([source]) >= MIN_JOINED_SHARE * size_of(others)


def _converged(found: list[Sides]) -> list[Sides]:
    """Arrows that meet at one product are one reaction. Those from other sides are other routes to it."""

    def converge(first: Sides, second: Sides) -> bool:
        if set(first.targets) != set(second.targets):
            return False
        meet = math.dist(first.step.tips[0].at, second.step.tips[0].at) < MAX_CONVERGING_BONDS * first.step.unit
        needed = size_of(first.targets) > max(size_of(first.sources), size_of(second.sources)) * 1.3
        return meet or set(first.sources) == set(second.sources) or needed

    pairs = [(i, j) for j in range(len(found)) for i in range(j) if converge(found[i], found[j])]
    merged = []
    for first, *rest in ([found[index] for index in group] for group in connected_groups(len(found), pairs)):
        for other in rest:
            first.sources += [thing for thing in other.sources if thing not in first.sources]
            first.step.shafts += other.step.shafts
            first.step.doubts += other.step.doubts
        merged.append(first)
    return merged


def _is_along(box: Box, step: Step) -> bool:
    tail, tip = step.shafts[0]
    return 0 < offset(box.centre, tail, direction(tail, tip))[0] < math.dist(tail, tip)


def _clearance(thing: Thing, step: Step) -> float:
    return _seen_from(step.tips[0], thing.reach)[1] / step.unit


def _is_beside(thing: Thing, step: Step) -> bool:
    return _is_along(thing.box, step) and _clearance(thing, step) < MAX_BESIDE_BONDS and not step.curved


def _place_leftover(thing: Thing, found: list[Sides], sheet: Sheet) -> None:
    """Along an arrow it is a reactant. Next to a product of which it is an isomer, it is a product too."""
    near = [sides for sides in found if sheet.together(sides.step.box, thing.box)]
    if along := [sides for sides in near if _is_beside(thing, sides.step) and _fits_along(thing, sides)]:
        min(along, key=lambda sides: _clearance(thing, sides.step)).beside.append(thing)
        return
    formula = thing.drawn and thing.drawn.molecule.formula
    for sides in near if formula else ():
        last, step = sides.targets[-1], sides.step
        adjacent = last.reach.gap_to(thing.box) < step.unit and not _seen_from(step.tips[0], thing.box)[1]
        if adjacent and last.drawn and last.drawn.molecule.formula == formula:
            sides.targets.append(thing)
            step.doubts.append(Doubt("an isomer next to the product was taken to be a product too", 0.75))


def _fits_along(thing: Thing, sides: Sides) -> bool:
    """The first row of a grid of products under the arrow has its yields, and is farther off."""
    has_result = thing.drawn is not None and bool(thing.drawn.molecule.yield_ or thing.drawn.molecule.ee)
    ends = [each.reach for each in sides.sources + sides.targets]
    below = sides.step.tips[0].way[0] ** 2 > 0.9 and thing.box.y0 > max(box.y1 for box in ends)
    return not below and not (has_result and thing.box.y0 > sides.step.box.y1)
