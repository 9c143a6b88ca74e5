"""Moving the bonds of an RDKit molecule without changing any configuration."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from rdkit import Chem

from docproc.errors import UsageError


class Stub(NamedTuple):
    """An atom that gives up its bond to a neighbour, and gets a new neighbour in the same place."""

    atom: int
    former: int


class Splice(NamedTuple):
    first: Stub
    second: Stub
    """The new bond has the order of the first stub's former bond."""


def atoms_of(mol: Any) -> list[Any]:
    """Several times quicker than RDKit's own iterator."""
    return list(map(mol.GetAtomWithIdx, range(mol.GetNumAtoms())))


def main_part(mol: Any) -> Any:
    """Without counter-ions and solvent."""
    return max(Chem.GetMolFrags(mol, asMols=True), key=Chem.Mol.GetNumHeavyAtoms)


def neighbours_of(atom: Any) -> list[int]:
    """In the order that its chiral tag refers to."""
    return [bond.GetOtherAtomIdx(atom.GetIdx()) for bond in atom.GetBonds()]


def splice(mol: Any, splices: Sequence[Splice]) -> None:
    heirs = {stub: other.atom for pair in splices for stub, other in (pair, pair[::-1])}

    def now(atom: int, former: int) -> int:
        return heirs.get(Stub(atom, former), former)

    orders = {stub.atom: [now(stub.atom, n) for n in neighbours_of(mol.GetAtomWithIdx(stub.atom))] for stub in heirs}
    if any(len({atom, *order}) <= len(order) for atom, order in orders.items()):
        raise UsageError("the ring would have fewer than three atoms")
    geometries = [
        (ends, [now(*pair) for pair in zip(ends, bond.GetStereoAtoms(), strict=True)], bond.GetStereo())
        for bond in mol.GetBonds()
        if len(bond.GetStereoAtoms()) == 2
        for ends in [(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx())]
    ]
    kinds = [mol.GetBondBetweenAtoms(*first).GetBondType() for first, _ in splices]
    for stub in heirs:
        mol.RemoveBond(*stub)
    for (first, second), kind in zip(splices, kinds, strict=True):
        mol.AddBond(first.atom, second.atom, kind)
    for index, order in orders.items():
        atom = mol.GetAtomWithIdx(index)
        if sum(order.index(a) > order.index(b) for a, b in combinations(neighbours_of(atom), 2)) % 2:
            atom.InvertChirality()
    for ends, outer, stereo in geometries:
        if all(mol.GetBondBetweenAtoms(*pair) for pair in (ends, *zip(ends, outer, strict=True))):
            bond = mol.GetBondBetweenAtoms(*ends)
            bond.SetStereoAtoms(*(outer if bond.GetBeginAtomIdx() == ends[0] else outer[::-1]))
            bond.SetStereo(stereo)


def remove_atoms(mol: Any, indices: Iterable[int]) -> None:
    for index in sorted(set(indices), reverse=True):
        mol.RemoveAtom(index)


def reach(mol: Any, start: int, barred: Iterable[int]) -> list[int]:
    """The atoms that can be walked to from one, without stepping on the barred ones."""
    found, seen = [start], {start, *barred}
    for index in found:
        fresh = [each for each in neighbours_of(mol.GetAtomWithIdx(index)) if each not in seen]
        seen.update(fresh)
        found += fresh
    return found


def parsed(smiles: str) -> Any:
    """An editable molecule with all the stereochemistry as written, even between groups that look alike; or None."""
    params = Chem.SmilesParserParams()
    params.sanitize = params.removeHs = params.parseName = False
    mol = Chem.MolFromSmiles(smiles, params) if smiles.isascii() else None
    if mol is None or not mol.GetNumAtoms():
        return None
    Chem.SetBondStereoFromDirections(mol)
    for bond in mol.GetBonds():
        bond.SetBondDir(Chem.BondDir.NONE)
    mol.UpdatePropertyCache(strict=False)
    Chem.FastFindRings(mol)
    return Chem.RWMol(mol)


def finished(draft: Any) -> Any:
    """A sanitised molecule, with hydrogens implicit and only real stereocentres marked."""
    mol = Chem.Mol(draft)
    if Chem.SanitizeMol(mol, catchErrors=True):
        raise UsageError("the result is no valid molecule")
    Chem.SetDoubleBondNeighborDirections(mol)
    options = Chem.RemoveHsParameters()
    options.removeDefiningBondStereo = True
    mol = Chem.RemoveHs(mol, options)
    Chem.AssignStereochemistry(mol, cleanIt=True, force=True)
    if (clean := Chem.MolFromSmiles(Chem.MolToSmiles(mol))) is None:
        raise UsageError("the result is no valid molecule")
    return clean
