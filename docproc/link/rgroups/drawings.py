"""Drawings as scaffolds, and as the values of their variables."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from rdkit import Chem

from docproc.chemistry import UNKNOWN_LABEL
from docproc.chemistry.assemble import assemble
from docproc.chemistry.groups import loose_ends, make_attachment_point
from docproc.chemistry.labels.formula import FIRST_GENERIC, Fragment
from docproc.chemistry.markush.scaffold import read_scaffold, variables
from docproc.chemistry.record import add_identifiers, confidence_of
from docproc.chemistry.sheet import Drawn, Sheet
from docproc.chemistry.structure import Doubt, Structure
from docproc.document import Molecule
from docproc.document.base import SURE_CONFIDENCE
from docproc.errors import UsageError
from docproc.geometry import Box
from docproc.link.rgroups.numbers import claims, listed_in, members
from docproc.link.rgroups.parsing import Definition
from docproc.link.rgroups.text import Text

MAX_ARROW_GAP_BONDS = 4
LOOSE_BOND = Doubt("its only plain line was taken to attach it", 0.85)
_SETTLED_BY_VALUES = ("a bond is drawn into a ring", UNKNOWN_LABEL)


@dataclass(eq=False)
class Scaffold:
    drawn: Drawn
    sheet: Sheet
    variables: list[str]
    numbers: list[str] = field(default_factory=list)
    """Those printed with the drawing itself, as opposed to those in a list of definitions."""

    @property
    def molecule(self) -> Molecule:
        return self.drawn.molecule

    @property
    def box(self) -> Box:
        return self.drawn.box

    @property
    def unit(self) -> float:
        return self.drawn.structure.bond_length

    @cached_property
    def cxsmiles(self) -> str:
        """With the configurations that rest on two variables being different, which its Molecule cannot show."""
        structure, plain = self.drawn.structure, self.molecule.cxsmiles or ""
        if len(self.variables) < 2 or structure.mol is None or self.molecule.smiles != Chem.MolToSmiles(structure.mol):
            return plain
        fragments = {atom: atom.fragment for atom in structure.atoms if atom.fragment and atom.fragment.names}
        names = sorted({name for fragment in fragments.values() for name in fragment.names})
        try:
            for atom, fragment in fragments.items():
                smiles = fragment.smiles
                for number, name in enumerate(fragment.names, FIRST_GENERIC):
                    smiles = smiles.replace(f"[*:{number}]", f"[{names.index(name) + 1 if name else ''}*:{number}]")
                atom.fragment = Fragment(smiles, fragment.names)
            assemble(told_apart := replace(structure, doubts=[], mol=None))
        finally:
            for atom, fragment in fragments.items():
                atom.fragment = fragment
        add_identifiers(copy := self.molecule.model_copy(), told_apart.mol or structure.mol)
        return copy.cxsmiles or plain

    def doubts_left(self, filled: Any) -> tuple[float, list[str]]:
        """The confidence and the doubts that pass to a molecule made from it: not those about what is now filled in."""
        molecule, structure = self.molecule, self.drawn.structure
        is_whole = all(atom.GetAtomicNum() for atom in filled.GetAtoms())
        settled = [reason for reason in molecule.doubts if is_whole and reason.startswith(_SETTLED_BY_VALUES)]
        reasons = [f"its scaffold: {reason}" for reason in molecule.doubts if reason not in settled]
        if not settled or molecule.confidence < round(confidence_of(structure), 3):
            return molecule.confidence, reasons
        limits = [doubt.confidence for doubt in structure.all_doubts if doubt.reason not in settled]
        return round(math.prod(limits) if limits else SURE_CONFIDENCE, 3), reasons

    @property
    def is_at_arrow(self) -> bool:
        zones = self.box.grown(MAX_ARROW_GAP_BONDS * self.unit, 0), self.box.grown(0, MAX_ARROW_GAP_BONDS * self.unit)
        return any(
            zones[abs(arrow.tip[1] - arrow.tail[1]) > abs(arrow.tip[0] - arrow.tail[0])].holds(end)
            for arrow in self.sheet.arrows
            for end in (arrow.tail, arrow.tip)
        )


def scaffolds_of(sheet: Sheet) -> list[Scaffold]:
    found = []
    for drawn in sheet.drawn:
        molecule = drawn.molecule
        if molecule.cxsmiles and not molecule.inchikey and not drawn.structure.defines:
            try:
                names = variables(read_scaffold(molecule.cxsmiles))
            except UsageError:
                continue
            found += [Scaffold(drawn, sheet, names, _numbers(drawn.structure))] if names else []
    return found


def _numbers(structure: Structure) -> list[str]:
    """A drawing's labels have only the first of "3a,b"."""
    numbers = [each for label in structure.labels for each in label.split("/")]
    for line in structure.caption:
        listed = listed_in(Text.of_words(line.words).string)
        if (
            listed
            and (at := next((i for i, each in enumerate(numbers) if claims([each], members(listed[0])[0])), -1)) >= 0
        ):
            numbers[at : at + 1] = listed if len(listed) > 1 or len(members(numbers[at])) == 1 else [numbers[at]]
    return list(dict.fromkeys(numbers))


def drawn_value(drawings: Sequence[Drawn], name: str, definition: Definition) -> str:
    """The SMILES of the group that is drawn for a variable, or "?". Its doubts become the definition's."""
    if len(drawings) != 1 or not drawings[0].molecule.smiles:
        return "?"
    molecule = drawings[0].molecule
    if "*" not in (molecule.smiles or ""):
        _attach_by_loose_bond(drawings[0])
    if "*" not in (smiles := molecule.smiles or ""):
        return "?"
    molecule.label, molecule.labels, molecule.caption = None, [], None  # The text near it is that of its row.
    reasons = "; ".join(molecule.doubts) if molecule.confidence < SURE_CONFIDENCE else ""
    definition.doubts.append(Doubt(reasons and f"the group drawn for {name}: {reasons}", molecule.confidence))
    # A group may show where it is attached by the variable's own name.
    return smiles if smiles.count("*") == 1 else molecule.cxsmiles or smiles


def _attach_by_loose_bond(drawn: Drawn) -> None:
    """Without a mark, a plain line that ends in nothing may be the attachment or a methyl group. One alone is clear."""
    structure, molecule = drawn.structure, drawn.molecule
    loose = loose_ends(structure)
    marked = [(atom, bond) for atom, bond in loose if bond.style in ("dashed", "wavy")]
    if len(marked or loose) != 1:
        return
    make_attachment_point(*(marked or loose)[0])
    assemble(group := replace(structure, doubts=[], mol=None))
    if group.mol is not None:
        molecule.inchikey = molecule.formula = None
        add_identifiers(molecule, group.mol)
        if not marked:
            molecule.confidence = min(molecule.confidence, LOOSE_BOND.confidence)
            molecule.doubts.append(LOOSE_BOND.reason)
