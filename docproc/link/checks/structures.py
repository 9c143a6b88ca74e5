"""Whether two structures are one compound."""

from functools import lru_cache
from typing import Any, Literal

from rdkit import Chem, rdBase
from rdkit.Chem.MolStandardize import rdMolStandardize
from rdkit.Chem.rdMolDescriptors import CalcMolFormula

from docproc.chemistry.markush.surgery import main_part

MAX_TAUTOMERS = 60

Relation = Literal["same", "less_stereo", "salt", "tautomer", "enantiomer", "stereoisomer", "isomer", "other"]
ONE_COMPOUND: tuple[Relation, ...] = ("same", "less_stereo", "salt", "tautomer")


def parent(mol: Any) -> Any:
    """The main part, neutral if it can be."""
    with rdBase.BlockLogs():
        return rdMolStandardize.Uncharger().uncharge(main_part(mol))


@lru_cache(maxsize=2048)
def _normal(smiles: str) -> tuple[str, Any]:
    """Its InChIKey, and the molecule in the tautomer that InChI prefers."""
    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(smiles)
        inchi = Chem.MolToInchi(mol)
        return (Chem.InchiToInchiKey(inchi), Chem.MolFromInchi(inchi) or mol) if inchi else (smiles, mol)


def _stereo_relation(first: str, second: str) -> Relation | None:
    """None unless they have the same atoms and bonds."""
    (key, mol), (other_key, other) = _normal(first), _normal(second)
    if key == other_key:
        return "same"
    if key.split("-")[::2] != other_key.split("-")[::2]:
        return None
    if _isotopes(mol) != _isotopes(other):
        return "other"
    if _one_specifies_the_other(mol, other):
        return "less_stereo"
    mirrored = Chem.Mol(mol)
    for atom in mirrored.GetAtoms():
        atom.InvertChirality()
    return "enantiomer" if _one_specifies_the_other(mirrored, other) else "stereoisomer"


def _isotopes(mol: Any) -> list[int]:
    return sorted(atom.GetIsotope() for atom in mol.GetAtoms() if atom.GetIsotope())


def _one_specifies_the_other(first: Any, second: Any) -> bool:
    return bool(
        first.HasSubstructMatch(second, useChirality=True) or second.HasSubstructMatch(first, useChirality=True)
    )


def relation(first: str, second: str) -> Relation:
    """Of two SMILES. less_stereo: one leaves open what the other specifies. salt: one is a salt of the other."""
    if found := "same" if first == second else _stereo_relation(first, second):
        return found
    mols = [Chem.MolFromSmiles(smiles) for smiles in (first, second)]
    if ("." in first) != ("." in second):
        found = _stereo_relation(*(Chem.MolToSmiles(parent(mol)) for mol in mols))
        return "salt" if found in ONE_COMPOUND else "other"
    if CalcMolFormula(mols[0]) != CalcMolFormula(mols[1]):
        return "other"
    # Moving hydrogens about would also erase stereocentres, and make a ketone of an allylic alcohol's isomer.
    if "@" in first + second or _bare_skeleton(mols[0]) != _bare_skeleton(mols[1]):
        return "isomer"
    enumerator = rdMolStandardize.TautomerEnumerator()
    enumerator.SetMaxTautomers(MAX_TAUTOMERS)
    with rdBase.BlockLogs():
        return "tautomer" if len({Chem.MolToSmiles(enumerator.Canonicalize(mol)) for mol in mols}) == 1 else "isomer"


def _bare_skeleton(mol: Any) -> str:
    from rdkit.Chem import rdMolHash

    return str(rdMolHash.MolHash(mol, rdMolHash.HashFunction.ElementGraph))


def is_part_of(part: str, whole: str) -> bool:
    small, large = Chem.MolFromSmiles(part), Chem.MolFromSmiles(whole)
    return bool(small.GetNumHeavyAtoms() < large.GetNumHeavyAtoms() and large.HasSubstructMatch(small))


def stereo_marks(smiles: str) -> int:
    return smiles.replace("@@", "@").count("@") + smiles.count("/") + smiles.count("\\")
