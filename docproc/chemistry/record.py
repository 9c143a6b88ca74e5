"""A Structure as the Molecule of a Document."""

from rdkit import Chem, rdBase
from rdkit.Chem.rdMolDescriptors import CalcMolFormula

from docproc.chemistry.captions import plain_text
from docproc.chemistry.results import add_results
from docproc.chemistry.structure import Structure
from docproc.document import Molecule

BEST_CONFIDENCE = 0.99
FURTHER_DOUBT_FACTOR = 0.95

_CX_FIELDS = Chem.CXSmilesFields.CX_ALL ^ Chem.CXSmilesFields.CX_COORDS ^ Chem.CXSmilesFields.CX_ATOM_PROPS


def confidence_of(structure: Structure) -> float:
    """That of its worst doubt, and a little less for each further one."""
    limits = [doubt.confidence for doubt in structure.all_doubts]
    return min(limits) * FURTHER_DOUBT_FACTOR ** (len(limits) - 1) if limits else BEST_CONFIDENCE


def to_molecule(structure: Structure, page: int) -> Molecule:
    doubts = sorted(structure.all_doubts, key=lambda doubt: doubt.confidence)
    molecule = Molecule(
        page=page,
        bbox=structure.box,
        origin="raster" if any(shape.origin == "raster" for shape in structure.shapes) else "vector",
        confidence=confidence_of(structure),
        doubts=[doubt.reason for doubt in doubts],
        label=structure.labels[0] if structure.labels else structure.name,
        labels=structure.labels if len(structure.labels) > 1 else [],
        name=structure.name,
        caption="\n".join(line.marked for line in structure.caption) or None,
    )
    if len(structure.labels) <= 1:
        add_results(molecule, "\n".join(plain_text(line) for line in structure.caption))
    if structure.mol is not None:
        add_identifiers(molecule, structure.mol)
    return molecule


def add_identifiers(molecule: Molecule, mol: Chem.Mol) -> None:
    """Sets SMILES, CXSMILES, molblock and, unless the molecule has generic groups, InChIKey and formula."""
    with rdBase.BlockLogs():
        molecule.smiles = Chem.MolToSmiles(mol)
        molecule.cxsmiles = _cxsmiles(mol)
        generic = "*" in molecule.smiles or len(Chem.GetMolSubstanceGroups(mol)) > 0
        if not generic:
            molecule.inchikey = Chem.MolToInchiKey(Chem.MolFromSmiles(molecule.smiles) or mol) or None
            molecule.formula = CalcMolFormula(mol)
        molecule.molblock = Chem.MolToMolBlock(_with_aliases(mol) if generic else mol)


def _cxsmiles(mol: Chem.Mol) -> str:
    """RDKit reads the field for bonds drawn into rings, but does not write it."""
    smiles, _, extension = str(Chem.MolToCXSmiles(mol, Chem.SmilesWriteParams(), _CX_FIELDS)).partition(" ")
    fields = [extension.strip("|")] if extension else []
    if "." in smiles and "*" in smiles:
        order = list(mol.GetPropsAsDict(includePrivate=True, includeComputed=True)["_smilesAtomOutputOrder"])
        for bond in (bond for bond in mol.GetBonds() if bond.HasProp("_MolFileBondEndPts")):
            ring = sorted(order.index(int(n) - 1) for n in bond.GetProp("_MolFileBondEndPts").strip("()").split()[1:])
            ends = sorted(
                (bond.GetBeginAtom(), bond.GetEndAtom()), key=lambda a: (a.GetAtomicNum(), a.HasProp("atomLabel"))
            )
            fields.append(f"m:{order.index(ends[0].GetIdx())}:{'.'.join(map(str, ring))}")
    return f"{smiles} |{','.join(fields)}|" if fields else smiles


def _with_aliases(mol: Chem.Mol) -> Chem.Mol:
    """A molfile keeps the names of generic groups as atom aliases."""
    copy = Chem.Mol(mol)
    for atom in copy.GetAtoms():
        if atom.HasProp("atomLabel"):
            Chem.SetAtomAlias(atom, atom.GetProp("atomLabel"))
    return copy
