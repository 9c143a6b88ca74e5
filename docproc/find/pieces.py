"""Ring systems and chains, which rule molecules in quickly: a pattern that is in a piece is in all that have it.

Screens make a search for a rare pattern quick. A common pattern is small, and mostly lies within a common piece.
"""

import re
from typing import Any

from rdkit import Chem

AROMATIC_OFFSET = 200

_CUT = Chem.MolFromSmarts("[R]-!@[!#1]")
_DUMMY = Chem.MolFromSmarts("[#0]")
_NUMBERED_DUMMY = Chem.MolFromSmarts("[#0;!0]")
_LOOKS_BEYOND = re.compile(r"[$@/\\^dvzZ]")
"""Recursion, stereochemistry, hybridisation and some counts depend on more than a piece's SMILES says."""
_ONLY_ELEMENT = re.compile(r"[BCNOFPSIAbcnopsa*]|Cl|Br|\[#\d+\]")


def pieces_of(mol: Any) -> list[str]:
    """As SMILES. A * stands for the atom beyond a cut, and its isotope for that atom's element and aromaticity."""
    if mol.HasSubstructMatch(_NUMBERED_DUMMY):
        return []  # Its number would read as an element.
    flat = Chem.Mol(mol)
    Chem.RemoveStereochemistry(flat)
    cuts = sorted({flat.GetBondBetweenAtoms(*ends).GetIdx() for ends in flat.GetSubstructMatches(_CUT)})
    bonds = map(flat.GetBondWithIdx, cuts)
    labels = [(_label(bond.GetBeginAtom()), _label(bond.GetEndAtom())) for bond in bonds]
    cut = Chem.FragmentOnBonds(flat, cuts, dummyLabels=labels) if cuts else flat
    return sorted(set(Chem.MolToSmiles(cut).split(".")))


def _label(atom: Any) -> int:
    return int(atom.GetAtomicNum() + AROMATIC_OFFSET * atom.GetIsAromatic())


def is_local(pattern: Any) -> bool:
    """Whether it matches the atoms of a piece as it matches them in the molecule."""
    return not _LOOKS_BEYOND.search(Chem.MolToSmarts(pattern))


def lies_in(pattern: Any, piece: str) -> bool:
    """Of a local pattern. False says nothing about the molecule."""
    mol = Chem.MolFromSmiles(piece, sanitize=False)  # So that it stays as aromatic as it was in the molecule.
    mol.UpdatePropertyCache(strict=False)
    Chem.GetSymmSSSR(mol)
    beyond = {index for (index,) in mol.GetSubstructMatches(_DUMMY)}
    for atom in map(mol.GetAtomWithIdx, beyond):
        aromatic, element = divmod(atom.GetIsotope(), AROMATIC_OFFSET)
        atom.SetAtomicNum(element)
        atom.SetIsAromatic(bool(aromatic))
    if not mol.HasSubstructMatch(pattern):
        return False
    particular = [atom.GetIdx() for atom in pattern.GetAtoms() if not _ONLY_ELEMENT.fullmatch(atom.GetSmarts())]
    matches = mol.GetSubstructMatches(pattern, uniquify=False)
    return any(beyond.isdisjoint(match[index] for index in particular) for match in matches)
