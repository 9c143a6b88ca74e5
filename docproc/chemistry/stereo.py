"""Stereocentres from wedges and hashes, and double bonds' geometry from the drawing. RDKit works out the rest."""

from typing import Any, NamedTuple

from rdkit import Chem

from docproc.chemistry.plane import cross, direction
from docproc.chemistry.structure import Bond, Structure
from docproc.geometry import Point

MIN_BEND_SINE = 0.15
"""A substituent nearly in line with its double bond is on neither side."""
_DIRECTIONS = {
    "wedge": Chem.BondDir.BEGINWEDGE,
    "bold": Chem.BondDir.BEGINWEDGE,
    "hash": Chem.BondDir.BEGINDASH,
    "hashed_bar": Chem.BondDir.BEGINDASH,
    "dashed": Chem.BondDir.BEGINDASH,
}
_AXES = (
    (Chem.MolFromSmarts("[aD3]:a(:a)-!:a:[aD3]"), (1, 3)),
    (Chem.MolFromSmarts("[CD3,CD2]=C=[CD3,CD2]"), (0, 2)),
)
"""A hindered biaryl and an allene, each with the atoms at the ends of its axis."""


class Joint(NamedTuple):
    """A drawn bond with the indices of its atoms in the molecule."""

    bond: Bond
    first: int
    second: int


def assign_stereo(mol: Any, joints: list[Joint], drawn: set[int], structure: Structure) -> None:
    """The molecule's conformer must hold the drawn places."""
    wavy = {index for joint in joints if joint.bond.style == "wavy" for index in joint[1:]}
    marked = [joint for joint in joints if joint.bond.style in _DIRECTIONS and joint.bond.order == 1]
    if marked:
        _set_centres(mol, marked, wavy, structure)
        if _marks_an_axis(mol, marked):
            structure.doubt("its wedges or bold bonds show axial chirality, which the SMILES lacks", 0.8, misread=False)
    Chem.SetBondStereoFromDirections(mol)
    for joint in joints:
        if joint.bond.order == 2 and not joint.bond.crossed and wavy.isdisjoint(joint[1:]):
            _set_geometry(mol, joint, drawn)
    Chem.SetDoubleBondNeighborDirections(mol)
    Chem.AssignStereochemistry(mol, cleanIt=True, force=True, flagPossibleStereoCenters=True)


def _marks_an_axis(mol: Any, marked: list[Joint]) -> bool:
    """An axis that is bold itself is only the bond that a reaction makes."""
    axes = [{match[end] for end in ends} for pattern, ends in _AXES for match in mol.GetSubstructMatches(pattern)]
    return any(len(axis.intersection(joint[1:])) == 1 for axis in axes for joint in marked)


def open_centres(mol: Any) -> list[int]:
    """Once stereo has been assigned."""
    possible = (atom for atom in mol.GetAtoms() if atom.HasProp("_ChiralityPossible"))
    return [atom.GetIdx() for atom in possible if atom.GetChiralTag() == Chem.ChiralType.CHI_UNSPECIFIED]


def _set_centres(mol: Any, marked: list[Joint], wavy: set[int], structure: Structure) -> None:
    centres = {
        each.centeredOn
        for each in Chem.FindPotentialStereo(Chem.Mol(mol))
        if each.type == Chem.StereoType.Atom_Tetrahedral
    }
    pointed = {joint.first for joint in marked if joint.bond.style in ("wedge", "hash")}
    by_start: dict[int, list[Joint]] = {}
    for joint in marked:
        if (start := _start(mol, joint, centres, pointed, marked, structure)) is not None and start not in wavy:
            by_start.setdefault(start, []).append(joint)
    for start, own in by_start.items():
        tag = _chirality(mol, start, own)
        if tag == Chem.ChiralType.CHI_UNSPECIFIED:
            structure.doubt("the wedges at a stereocentre do not settle it", 0.75)
        mol.GetAtomWithIdx(start).SetChiralTag(tag)


def _chirality(mol: Any, centre: int, joints: list[Joint]) -> Any:
    """From a copy of the centre and its neighbours, in which every marked bond can start at the centre."""
    atom, conformer = mol.GetAtomWithIdx(centre), mol.GetConformer()
    marks = {joint.first + joint.second - centre: _DIRECTIONS[joint.bond.style] for joint in joints}
    around = [bond.GetOtherAtomIdx(centre) for bond in atom.GetBonds()]
    star, places = Chem.RWMol(), Chem.Conformer(len(around) + 1)
    places.Set3D(False)
    for index, original in enumerate([centre, *around]):
        star.AddAtom(Chem.Atom(6))
        places.SetAtomPosition(index, conformer.GetAtomPosition(original))
        if index:
            star.AddBond(0, index, Chem.BondType.SINGLE)
            star.GetBondWithIdx(index - 1).SetBondDir(marks.get(original, Chem.BondDir.NONE))
    star.AddConformer(places)
    star.UpdatePropertyCache(strict=False)
    Chem.AssignChiralTypesFromBondDirs(star)
    return star.GetAtomWithIdx(0).GetChiralTag()


def _start(
    mol: Any, joint: Joint, centres: set[int], pointed: set[int], marked: list[Joint], structure: Structure
) -> int | None:
    """The stereocentre that a marked bond describes."""
    bond, first, second = joint
    if bond.style in ("wedge", "hash"):
        if first in centres:
            return first
        if second in centres and second not in pointed:
            structure.doubt("a wedge is drawn with its broad end at the stereocentre", 0.8)
            return second if mol.GetAtomWithIdx(first).GetDegree() == 1 else None
        return None
    open_ends = [index for index in (first, second) if index in centres and index not in pointed]
    if bond.style == "dashed" and not open_ends and centres.isdisjoint((first, second)):
        structure.doubt("a dashed bond, which may be no covalent bond", 0.7)
    if not open_ends:
        return None
    others = [other for other in marked if other is not joint and not {first, second}.isdisjoint(other[1:])]
    in_ring = mol.GetBondBetweenAtoms(first, second).IsInRing()
    # Bold also serves for emphasis and for the near edge of a ring.
    if bond.style == "bold" and (in_ring or any(other.bond.style == "bold" for other in others)):
        structure.doubt("bold bonds at a stereocentre were not read as wedges", 0.85)
        return None
    ringed = [index for index in open_ends if mol.GetAtomWithIdx(index).IsInRing()]
    if len(open_ends) > 1:
        structure.doubt("a bold or hashed bond joins two stereocentres", 0.75)
        return ringed[0] if len(ringed) == 1 else None
    return open_ends[0]


def _place(mol: Any, index: int) -> Point:
    position = mol.GetConformer().GetAtomPosition(index)
    return position.x, position.y


def _set_geometry(mol: Any, joint: Joint, drawn: set[int]) -> None:
    bond = mol.GetBondBetweenAtoms(joint.first, joint.second)
    if bond.GetIsAromatic() or bond.GetBondType() != Chem.BondType.DOUBLE:
        return
    axis = direction(_place(mol, joint.first), _place(mol, joint.second))
    chosen = []
    for end, far in (joint[1:], joint[:0:-1]):
        others = [atom.GetIdx() for atom in mol.GetAtomWithIdx(end).GetNeighbors()]
        sides = {i: cross(axis, direction(_place(mol, end), _place(mol, i))) for i in others if i != far and i in drawn}
        clear = [side for side in sides.values() if abs(side) > MIN_BEND_SINE]
        if not clear or (len(clear) == 2 and clear[0] * clear[1] > 0):
            return
        chosen.append(max(sides.items(), key=lambda pair: abs(pair[1])))
    bond.SetStereoAtoms(chosen[0][0], chosen[1][0])
    bond.SetStereo(Chem.BondStereo.STEREOCIS if chosen[0][1] * chosen[1][1] > 0 else Chem.BondStereo.STEREOTRANS)
