"""What the reader makes of a drawing: atoms and bonds with their places, and the marks that they came from."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from docproc.chemistry.ink import Arrow, Stroke, Style
from docproc.chemistry.labels.formula import Fragment
from docproc.chemistry.plane import distance_to_box
from docproc.geometry import Box, Point, bounds, enclose
from docproc.sketch import Glyph, Shape
from docproc.sketch.words import Line


class Doubt(NamedTuple):
    reason: str
    confidence: float
    """The most that a structure with this doubt can have."""
    misread: bool = True
    """Whether it may come from marks that were seen wrongly, rather than from what they mean."""


@dataclass(slots=True, eq=False)
class Atom:
    """A corner or end of the skeleton, or a label, which may stand for many atoms."""

    at: Point
    glyphs: list[Glyph] = field(default_factory=list)
    text: str = ""
    """The label as it was understood; empty for a bare carbon."""
    fragment: Fragment | None = None
    """Its attachments are the atom's bonds, in the order of `Structure.bonds`."""
    charge: int = 0
    """Of a sign that stands apart from the label."""
    radical: bool = False
    doubts: list[Doubt] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Bond:
    """A wedge or hash starts at its first atom."""

    atoms: list[Atom]
    ends: list[Point]
    """Where it meets each atom: inside a long label, at the letter that it points at."""
    strokes: list[Stroke]
    order: int = 1
    style: Style = "plain"
    crossed: bool = False
    """A double bond drawn as an X, of unknown geometry."""
    delocalised: bool = False
    """Drawn with a broken second line."""
    ring: list[Atom] = field(default_factory=list)
    """For a bond drawn into a ring, the atoms that its loose end may be attached to."""

    def other(self, atom: Atom) -> Atom:
        return self.atoms[self.atoms[0] is atom]

    def end_at(self, atom: Atom) -> Point:
        return self.ends[self.atoms[1] is atom]


class Repeat(NamedTuple):
    """Atoms between brackets."""

    atoms: list[Atom]
    times: str
    """As printed: "n", "3", "1-4"."""


@dataclass(eq=False)
class Structure:
    """One molecule with its counter-ions."""

    atoms: list[Atom]
    bonds: list[Bond]
    bond_length: float
    rings: list[list[Atom]] = field(default_factory=list)
    """The smallest through each bond, of up to eight atoms."""
    doubts: list[Doubt] = field(default_factory=list)
    repeats: list[Repeat] = field(default_factory=list)
    extra_shapes: list[Shape] = field(default_factory=list)
    """Circles, brackets, cut marks and the like."""
    mol: Any = None
    """An RDKit Mol with the drawn coordinates, or None if the drawing is no valid molecule."""
    open_centres: list[Atom] = field(default_factory=list)
    """The stereocentres that the drawing does not settle."""
    labels: list[str] = field(default_factory=list)
    name: str | None = None
    caption: list[Line] = field(default_factory=list)
    """The lines that hold its label and what is printed with that."""
    numbered: bool = False
    """Whether its atoms have numbers printed beside them."""
    defines: str | None = None
    """The generic group that it is drawn for, as after "R ="."""

    @property
    def glyphs(self) -> list[Glyph]:
        return [glyph for atom in self.atoms for glyph in atom.glyphs]

    @property
    def shapes(self) -> list[Shape]:
        drawn = [shape for bond in self.bonds for stroke in bond.strokes for shape in stroke.shapes]
        return list(dict.fromkeys(drawn + self.extra_shapes))

    @property
    def box(self) -> Box:
        """Around all its bonds and atom labels."""
        strokes = [stroke for bond in self.bonds for stroke in bond.strokes]
        lines = bounds([each.a for each in strokes] + [each.b for each in strokes] + [atom.at for atom in self.atoms])
        pen = max([stroke.width for stroke in strokes])
        return enclose([lines.grown(pen / 2), *[glyph.box for glyph in self.glyphs]])

    def gap_to(self, box: Box) -> float:
        """From its nearest atom."""
        return min([distance_to_box(atom.at, box) for atom in self.atoms])

    def bonds_near(self, box: Box) -> list[Bond]:
        """Those whose own boxes touch it."""
        x0, y0, x1, y1 = box
        return [
            bond
            for bond in self.bonds
            for (ax, ay), (bx, by) in [bond.ends]
            if (ax >= x0 or bx >= x0) and (ax <= x1 or bx <= x1) and (ay >= y0 or by >= y0) and (ay <= y1 or by <= y1)
        ]

    @property
    def all_doubts(self) -> list[Doubt]:
        return list(dict.fromkeys([doubt for atom in self.atoms for doubt in atom.doubts] + self.doubts))

    def doubt(self, reason: str, confidence: float, misread: bool = True) -> None:
        self.doubts.append(Doubt(reason, confidence, misread))


@dataclass
class Scheme:
    """All the chemistry drawn in a Sketch."""

    structures: list[Structure] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    """The text near the structures that is no part of them: captions, conditions, definitions."""


def bonds_by_atom(bonds: list[Bond]) -> dict[Atom, list[Bond]]:
    found: dict[Atom, list[Bond]] = {}
    for bond in bonds:
        for atom in bond.atoms:
            found.setdefault(atom, []).append(bond)
    return found
