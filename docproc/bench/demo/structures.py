"""Problems on drawn structures."""

from functools import partial
from typing import Any

from PIL import Image

from docproc.bench.demo.drawing import STYLES, Style, molecule_picture, row_of
from docproc.bench.demo.sheet import Question, Sheet, ask, choose, key
from docproc.describe.form import Form, Structure

_SINGLES = (
    "CC(=O)Nc1ccc(OC)cc1Cl",
    "C[C@H](Cc1ccc(F)cc1)C(=O)O",
    "COC(=O)/C=C/c1ccc(Br)s1",
    "Cn1c(=O)c2ccccc2n(CC#N)c1=O",
    "O=C(c1cccnc1)N1CCOCC1",
    "CC(C)[C@@H]1CC[C@@H](C)C[C@H]1O",
    "CCOC(=O)c1cc2cc(N)ccc2o1",
    "CC1(C)CC(=O)C=C(NCc2ccccc2)C1",
)
_ROWS = (
    ("OCc1ccc(Cl)cc1", "O=Cc1ccc(Cl)cc1", "OC(=O)c1ccc(Cl)cc1"),
    ("CC(=O)c1ccco1", "COc1cccc(C=O)c1", "CCOC(=O)C1CCCC1"),
    ("O=Cc1cccs1", "Nc1ncccc1Br", "CN1CCC(=O)CC1"),
    ("CC(C)(C)c1ccc(O)cc1", "N#Cc1ccccc1C", "O=CC1CCCCC1"),
)
_GROUPS = {"aldehyde": "[CX3H1](=O)[#6]", "nitrile": "C#N"}


def molecule(smiles: str) -> Any:
    from rdkit import Chem

    return Chem.MolFromSmiles(smiles)


def canonical(smiles: str) -> str:
    from rdkit import Chem

    return str(Chem.MolToSmiles(molecule(smiles)))


def formula(smiles: str) -> str:
    from rdkit.Chem import rdMolDescriptors

    return str(rdMolDescriptors.CalcMolFormula(molecule(smiles)))


def molar_mass(smiles: str) -> float:
    from rdkit.Chem import Descriptors

    return float(Descriptors.MolWt(molecule(smiles)))


def _has(smiles: str, group: str) -> bool:
    from rdkit import Chem

    return bool(molecule(smiles).HasSubstructMatch(Chem.MolFromSmarts(_GROUPS[group])))


def _composition(smiles: str) -> Question:
    return {
        "text": "Give its molecular formula and its molar mass.",
        "rubric": [
            {"name": "formula", "answer": key("formula", formula(smiles))},
            {"name": "molar mass", "answer": key("number", f"{molar_mass(smiles):.2f} g/mol", tolerance=0.003)},
        ],
    }


def _single_parts(number: int, smiles: str) -> list[Question]:
    drawn = ask("Give the structure, with any stereochemistry that is drawn.", "molecule", smiles)
    rings = molecule(smiles).GetRingInfo().NumRings()
    return [
        [ask("How many rings does it have?", "number", rings)],
        [
            drawn,
            _composition(smiles),
            ask("What mass is 2.5 mmol of it?", "number", f"{2.5 * molar_mass(smiles):.1f} mg"),
        ],
        [drawn],
        [ask("Does it contain a nitrile group?", "yes_no", _has(smiles, "nitrile")), _composition(smiles)],
    ][number % 4]


def _row_parts(number: int, compounds: dict[str, str]) -> list[Question]:
    labels = list(compounds)
    aldehyde = next(label for label, smiles in compounds.items() if _has(smiles, "aldehyde"))
    heaviest = max(labels, key=lambda label: molar_mass(compounds[label]))
    return [
        [choose("Which compound is an aldehyde?", labels, aldehyde)],
        [
            choose("Which compound has the highest molar mass?", labels, heaviest),
            ask(
                "Give the structures of the other two.",
                "set",
                [compounds[x] for x in labels if x != heaviest],
                of="molecule",
            ),
        ],
    ][number % 2]


def _draw(compounds: dict[str, str], style: Style) -> Image.Image:
    return row_of([molecule_picture(smiles, label, style) for label, smiles in compounds.items()], style.bond_px)


def sheets() -> list[Sheet]:
    found = []
    singles, rows = iter(enumerate(_SINGLES)), iter(enumerate(_ROWS))
    for place in range(len(_SINGLES) + len(_ROWS)):
        if place % 3 == 1:
            number, row = next(rows)
            compounds = {f"{number + 2}{letter}": smiles for letter, smiles in zip("abc", row, strict=True)}
            text, parts = "The figure shows three compounds.", _row_parts(number, compounds)
        else:
            number, smiles = next(singles)
            compounds = {str(number + 7) if number % 2 else "": smiles}
            text, parts = "The figure shows one compound.", _single_parts(number, smiles)
        truth = Form([Structure(canonical(smiles), label or None) for label, smiles in compounds.items()])
        draw = partial(_draw, compounds, STYLES[place % len(STYLES)])
        found.append(Sheet(f"structure-{place + 1:02}", text, draw, truth, parts))
    return found
