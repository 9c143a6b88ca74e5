"""Whether a graph of lines is a molecule at all."""

import math
from itertools import combinations

from docproc.chemistry.plane import degrees_between, direction
from docproc.chemistry.structure import Structure, bonds_by_atom

USUAL_LENGTH_BONDS = (0.7, 1.4)
MIN_ELABORATE_BONDS = 6
MAX_CAGE_RINGS = 5
USUAL_ANGLE_DEGREES = (100, 140)


def _angles(structure: Structure) -> list[float]:
    stars = (
        [direction(bond.end_at(atom), bond.end_at(bond.other(atom))) for bond in bonds]
        for atom, bonds in bonds_by_atom(structure.bonds).items()
        if len(bonds) > 1
    )
    return [degrees_between(u, v) for ways in stars for u, v in combinations(ways, 2)]


def _share(values: list[float], limits: tuple[float, float]) -> float:
    return sum(limits[0] <= value <= limits[1] for value in values) / len(values) if values else 0.0


def molecules_among(structures: list[Structure]) -> list[Structure]:
    """A bare polygon or zigzag counts only in the company of molecules of its size: alone it is a marker or a trace."""
    likely = [each for each in structures if _looks_like_molecule(each)]
    lengths = [each.bond_length for each in likely if not is_bare(each)]
    return [
        each
        for each in likely
        if not is_bare(each) or _is_elaborate(each) or any(0.85 < each.bond_length / length < 1.2 for length in lengths)
    ]


def is_bare(structure: Structure) -> bool:
    return not structure.glyphs and all(bond.order == 1 and bond.style == "plain" for bond in structure.bonds)


def _is_elaborate(structure: Structure) -> bool:
    return len(structure.bonds) > MIN_ELABORATE_BONDS and any(
        len(each) > 2 for each in bonds_by_atom(structure.bonds).values()
    )


def is_cage(structure: Structure) -> bool:
    """Bridged rings are drawn in perspective, with uneven bonds. A double bond tells them from a diagram."""
    bonds, rings = structure.bonds, [set(ring) for ring in structure.rings]
    valid = all(sum(bond.order for bond in own) <= 4 for own in bonds_by_atom(bonds).values())
    bridged = len(rings) <= MAX_CAGE_RINGS and any(len(first & second) > 2 for first, second in combinations(rings, 2))
    return valid and bridged and any(bond.order == 2 for bond in bonds)


def _looks_like_molecule(structure: Structure) -> bool:
    """Bonds are of one length and meet at about 120°, and they end in element symbols; plots and frames do not."""
    bonds, length = structure.bonds, structure.bond_length
    regular = _share([math.dist(*bond.ends) / length for bond in bonds], USUAL_LENGTH_BONDS)
    angles = _angles(structure)
    angular = _share(angles, USUAL_ANGLE_DEGREES)
    labelled = [atom for atom in structure.atoms if atom.text]
    known = [atom for atom in labelled if atom.fragment and not atom.fragment.names and not atom.doubts]
    unknown = [atom for atom in labelled if atom.fragment and atom.fragment.names and atom.doubts]
    if len(unknown) > len(known) + len(bonds) / 4:
        return False
    if len(bonds) == 1:
        return len(labelled) == 2 and bool(known) and not unknown
    if known:
        spelled = len(labelled) > len(structure.atoms) / 2 and len(known) > 1
        return regular >= 0.5 and (angular >= 0.25 or spelled or any(bond.order == 3 for bond in bonds))
    if not labelled and structure.extra_shapes and any(atom.fragment for atom in structure.atoms):
        return regular >= 0.75  # A small group, cut off by a wavy line.
    rings = [ring for ring in structure.rings if len(ring) in (5, 6, 7)]
    if is_cage(structure):
        return regular >= 0.4 and angular >= 0.25
    if rings or any(bond.order > 1 for bond in bonds):
        return regular >= 0.75 and angular >= 0.5 and len(bonds) > 2
    even = _share([math.dist(*bond.ends) / length for bond in bonds], (0.95, 1.05))
    return len(bonds) >= 4 - bool(labelled) and even == 1 and _share(angles, (116, 124)) >= 0.8
