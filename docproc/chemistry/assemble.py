"""A Structure's graph as an RDKit molecule with the drawn coordinates."""

import math
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from rdkit import Chem, rdBase
from rdkit.Chem import rdDepictor
from rdkit.Geometry import Point2D, Point3D

from docproc.chemistry.labels.formula import FIRST_GENERIC
from docproc.chemistry.labels.tokens import METAL, METALS
from docproc.chemistry.plane import direction, mean_point, moved
from docproc.chemistry.stereo import Joint, assign_stereo, open_centres
from docproc.chemistry.structure import Atom, Bond, Structure, bonds_by_atom
from docproc.geometry import Point

MOLFILE_BOND_LENGTH = 1.5
_ORDERS = {1: Chem.BondType.SINGLE, 2: Chem.BondType.DOUBLE, 3: Chem.BondType.TRIPLE}


@dataclass
class _Assembly:
    mol: Any = field(default_factory=Chem.RWMol)
    places: dict[int, Point] = field(default_factory=dict)
    """Of the atoms that are drawn, as opposed to spelled out in a label."""
    sockets: dict[tuple[Atom, Bond], int] = field(default_factory=dict)
    members: dict[Atom, range] = field(default_factory=dict)


def assemble(structure: Structure) -> None:
    """Sets `mol`, or leaves it None with a doubt."""
    assembly, neighbours = _Assembly(), bonds_by_atom(structure.bonds)
    for atom in structure.atoms:
        _add_atom(assembly, atom, neighbours.get(atom, []))
    mol, joints = assembly.mol, []
    for bond in structure.bonds:
        first, second = (assembly.sockets[atom, bond] for atom in bond.atoms)
        if first == second or bond.order > 3 or mol.GetBondBetweenAtoms(first, second):
            structure.doubt("strokes that make no bond", 0.5)
            continue
        joints.append(Joint(bond, first, second))
        mol.AddBond(first, second, _ORDERS[bond.order])
        if bond.ring:
            ring = [str(assembly.members[atom].start + 1) for atom in bond.ring]
            made = mol.GetBondBetweenAtoms(first, second)
            made.SetProp("_MolFileBondEndPts", f"({len(ring)} {' '.join(ring)})")
            made.SetProp("_MolFileBondAttach", "ANY")
    for repeat in structure.repeats:
        group = Chem.CreateMolSubstanceGroup(mol, "SRU")
        for index in (index for atom in repeat.atoms for index in assembly.members[atom]):
            group.AddAtomWithIdx(index)
        group.SetProp("LABEL", repeat.times)
        group.SetProp("CONNECT", "HT")
    with rdBase.BlockLogs():
        _make_metal_bonds_dative(mol, structure)
        if Chem.SanitizeMol(mol, catchErrors=True):
            structure.doubt("no valid molecule: an atom has too many bonds", 0.2)
            return
        places = _in_molfile_units(assembly.places, structure)
        _set_provisional_places(mol, places)
        assign_stereo(mol, joints, set(places), structure)
        structure.open_centres = [
            atom for index in open_centres(mol) for atom, members in assembly.members.items() if index in members
        ]
        structure.mol = _finished(mol, places)


@lru_cache(maxsize=4096)
def _template(smiles: str) -> tuple[Any, list[Any], list[Any]]:
    """With its atoms and its bonds, which RDKit is slow to list."""
    mol = Chem.MolFromSmiles(smiles, sanitize=False)
    mol.UpdatePropertyCache(strict=False)
    return mol, list(mol.GetAtoms()), list(mol.GetBonds())


@cache
def _carbon(charge: int, radical: bool) -> Any:
    carbon = Chem.Atom(6)
    carbon.SetFormalCharge(charge)
    carbon.SetNumRadicalElectrons(int(radical))
    return carbon


def _add_atom(assembly: _Assembly, atom: Atom, bonds: list[Bond]) -> None:
    mol, start = assembly.mol, assembly.mol.GetNumAtoms()
    if atom.fragment is None:
        mol.AddAtom(_carbon(atom.charge, atom.radical))
        assembly.sockets |= {(atom, bond): start for bond in bonds}
    else:
        for number, index in _add_fragment(mol, atom).items():
            assembly.sockets[atom, bonds[number - 1]] = index
    assembly.members[atom] = range(start, mol.GetNumAtoms())
    ends: dict[int, list[Point]] = {}
    for bond in bonds:
        ends.setdefault(assembly.sockets[atom, bond], []).append(bond.end_at(atom))
    assembly.places |= {index: mean_point(points) for index, points in ends.items()} or {start: atom.at}


def _add_fragment(mol: Any, atom: Atom) -> dict[int, int]:
    """Returns the new atom that takes each attachment."""
    assert atom.fragment is not None
    template, atoms, bonds = _template(atom.fragment.smiles)
    added: dict[int, int] = {}
    for each in atoms:
        number = each.GetAtomMapNum()
        if not 0 < number < FIRST_GENERIC:
            added[each.GetIdx()] = mol.AddAtom(each)
        if number >= FIRST_GENERIC:
            generic = mol.GetAtomWithIdx(added[each.GetIdx()])
            generic.SetAtomMapNum(0)
            if (name := atom.fragment.names[number - FIRST_GENERIC]) not in ("", "*"):
                generic.SetProp("atomLabel", name)
    sockets = {}
    for bond in bonds:
        ends = [bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()]
        if all(end in added for end in ends):
            count = mol.AddBond(added[ends[0]], added[ends[1]], bond.GetBondType())
            mol.GetBondWithIdx(count - 1).SetBondDir(bond.GetBondDir())
            continue
        dummy, inner = sorted(ends, key=added.__contains__)
        sockets[template.GetAtomWithIdx(dummy).GetAtomMapNum()] = added[inner]
        # The attachment will be the atom's last bond, and a chiral tag counts bonds in their order.
        if sum(other.GetIdx() > bond.GetIdx() for other in template.GetAtomWithIdx(inner).GetBonds()) % 2:
            mol.GetAtomWithIdx(added[inner]).InvertChirality()
    return sockets


def _make_metal_bonds_dative(mol: Any, structure: Structure) -> None:
    labels = " ".join(atom.fragment.smiles for atom in structure.atoms if atom.fragment)
    if not METAL.search(labels):
        return
    structure.doubt("a metal complex, whose bonds and charges a SMILES gives only roughly", 0.6, misread=False)
    mol.UpdatePropertyCache(strict=False)
    for metal in [atom for atom in mol.GetAtoms() if atom.GetSymbol() in METALS]:
        for donor in [atom for atom in metal.GetNeighbors() if _gives_lone_pair(atom)]:
            mol.RemoveBond(donor.GetIdx(), metal.GetIdx())
            mol.AddBond(donor.GetIdx(), metal.GetIdx(), Chem.BondType.DATIVE)
            donor.UpdatePropertyCache(strict=False)


def _gives_lone_pair(atom: Any) -> bool:
    return bool(atom.HasValenceViolation() or (atom.GetSymbol() == "P" and atom.GetTotalValence() == 4))


def _in_molfile_units(places: dict[int, Point], structure: Structure) -> dict[int, Point]:
    scale, (x0, y0) = MOLFILE_BOND_LENGTH / structure.bond_length, structure.box.centre
    return {index: ((x - x0) * scale, (y0 - y) * scale) for index, (x, y) in places.items()}


def _set_provisional_places(mol: Any, places: dict[int, Point]) -> None:
    """Atoms inside labels are put beside their neighbours, away from those atoms' other bonds."""
    conformer, known = Chem.Conformer(mol.GetNumAtoms()), dict(places)
    conformer.Set3D(False)
    for index in places if len(places) < mol.GetNumAtoms() else ():
        around = [atom.GetIdx() for atom in mol.GetAtomWithIdx(index).GetNeighbors()]
        drawn = [places[other] for other in around if other in places] or [(math.inf, 0.0)]
        for other in around:
            known.setdefault(other, moved(places[index], direction(mean_point(drawn), places[index]), 1.0))
    for index, (x, y) in known.items():
        conformer.SetAtomPosition(index, Point3D(x, y, 0.0) if math.isfinite(x) else Point3D())
    mol.AddConformer(conformer)


def _finished(mol: Any, places: dict[int, Point]) -> Any:
    if len(places) < mol.GetNumAtoms():
        fixed = {index: Point2D(*place) for index, place in places.items()}
        rdDepictor.Compute2DCoords(mol, canonOrient=False, coordMap=fixed, forceRDKit=True)
    options = Chem.RemoveHsParameters()
    options.removeDefiningBondStereo = False
    options.showWarnings = False
    return Chem.RemoveHs(mol, options) if mol.GetNumHeavyAtoms() < mol.GetNumAtoms() else mol.GetMol()
