"""A structure against a printed formula or mass."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from rdkit import Chem

from docproc.chemistry.markush.surgery import main_part
from docproc.link.checks.statements import Atoms, Ion, Statement, atoms_of
from docproc.link.checks.structures import parent

EXACT_DECIMALS = 3
EXACT_TOLERANCE_DA = 0.012
NOMINAL_TOLERANCE_DA = 0.7
HEAVY_HALOGEN_DA = 1.9975
"""From ³⁵Cl to ³⁷Cl, and from ⁷⁹Br to ⁸¹Br."""

_COMMON_IONS = (
    Ion("[M + H]+", change=(("H", 1),)),
    Ion("[M + Na]+", change=(("Na", 1),)),
    Ion("[M + K]+", change=(("K", 1),)),
    Ion("[M - H]-", change=(("H", -1),)),
)
_ONE_MAIN_ISOTOPE = frozenset("H C N O F Na Si P S Cl K Br I".split())  # noqa: SIM905


class Verdict(NamedTuple):
    kind: Literal["name", "formula", "mass"]
    agrees: bool
    printed: str
    stated: str
    computed: str
    remark: str | None = None


def hill(atoms: Atoms) -> str:
    order = sorted((+atoms).items(), key=lambda item: (item[0] != "C", item[0] != "H", item[0]))
    return "".join(f"{element}{count if count > 1 else ''}" for element, count in order)


@lru_cache(maxsize=512)
def _forms(smiles: str) -> list[Atoms]:
    """The whole and, for a salt or a solvate, its main part as drawn and as a neutral molecule."""
    mol = Chem.MolFromSmiles(smiles)
    return [
        Counter(atom.GetSymbol() for atom in Chem.AddHs(each).GetAtoms()) for each in (mol, main_part(mol), parent(mol))
    ]


def _ionised(atoms: Atoms, ion: Ion | None) -> Atoms:
    result = Counter({element: count * (ion.molecules if ion else 1) for element, count in atoms.items()})
    result.update(dict(ion.change or ()) if ion else {})
    return +result


def _difference(stated: Atoms, computed: Atoms) -> str:
    sides = ((hill(stated - computed), "more"), (hill(computed - stated), "less"))
    return "the printed formula has " + " and ".join(f"{atoms} {word}" for atoms, word in sides if atoms)


def verdicts(smiles: str, statement: Statement) -> Iterator[Verdict]:
    """None where the statement names an ion that is not understood."""
    if statement.ion and statement.ion.change is None:
        return
    if statement.formula:
        yield _formula_verdict(_forms(smiles), statement.formula, statement)
    if statement.mass and statement.ion and (verdict := _mass_verdict(smiles, statement.mass, statement.ion)):
        yield verdict


def _formula_verdict(forms: list[Atoms], formula: str, statement: Statement) -> Verdict:
    stated, ion = atoms_of(formula), statement.ion
    printed = formula.replace("^{", "[").replace("}", "]") + (f" {ion.text}" if ion else "")
    # Many papers give the molecule's own formula beside the mass of its ion, and many do not say which ion they mean.
    unnamed = _COMMON_IONS if statement.method == "spectrum" and not ion else ()
    for each in (ion, None, *unnamed):
        if any(_ionised(form, each) == stated for form in forms):
            remark = f"taken as {each.text}" if each and each is not ion else None
            return Verdict("formula", True, printed, hill(stated), hill(stated), remark)
    nearest = min(
        (_ionised(forms[0], each) for each in (ion, *unnamed)),
        key=lambda atoms: (atoms - stated).total() + (stated - atoms).total(),
    )
    fitting = [each.text for each in _COMMON_IONS if _ionised(forms[0], each) == stated]
    remark = f"the printed formula is that of {fitting[0]}" if fitting else _difference(stated, nearest)
    return Verdict("formula", False, printed, hill(stated), hill(nearest), remark)


def _mass_verdict(smiles: str, mass: str, ion: Ion) -> Verdict | None:
    table, forms = Chem.GetPeriodicTable(), [_ionised(form, ion) for form in _forms(smiles)]
    labelled = any(atom.GetIsotope() for atom in Chem.MolFromSmiles(smiles).GetAtoms())
    decimals = len(mass.partition(".")[2])
    tolerance = EXACT_TOLERANCE_DA if decimals >= EXACT_DECIMALS else NOMINAL_TOLERANCE_DA
    masses = []
    for atoms in forms:
        lightest = sum(table.GetMostCommonIsotopeMass(element) * count for element, count in atoms.items())
        masses += [lightest + heavy * HEAVY_HALOGEN_DA for heavy in range(atoms["Cl"] + atoms["Br"] + 1)]
        masses.append(sum(table.GetAtomicWeight(element) * count for element, count in atoms.items()))
    fitting = [each / ion.charge for each in masses if abs(each / ion.charge - float(mass)) <= tolerance]
    if labelled or not (fitting or _ONE_MAIN_ISOTOPE.issuperset(forms[0])):
        return None  # Which isotopes the paper means is not known.
    computed = fitting[0] if fitting else masses[0] / ion.charge
    remark = None if fitting else f"the printed mass is off by {float(mass) - computed:+.{min(decimals, 3)}f}"
    return Verdict("mass", bool(fitting), f"{mass} {ion.text}", mass, f"{computed:.{max(decimals, 1)}f}", remark)
