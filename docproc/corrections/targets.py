"""From an item to the terms of a correction, and back again after a new ingest."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from docproc.corrections.lines import Correction, Target, UnfitError, What
from docproc.document import Cell, Document, Molecule, Reaction, Table
from docproc.document.markup import plain, unescape, without_emphasis
from docproc.document.molecule import full_label
from docproc.geometry import Box

MIN_SHARED_AREA = 0.5
"""Of the larger of two drawings' boxes. Of the smaller for cells, whose box may be their text's or their rules'."""


class Found(NamedTuple):
    target: Target
    item: Molecule | Table
    cell: Cell | None = None


def label_text(molecule: Molecule) -> str:
    return full_label(molecule) or ""


def structure_text(molecule: Molecule) -> str:
    """CXSMILES for what SMILES alone does not say."""
    return (not molecule.inchikey and molecule.cxsmiles) or molecule.smiles or ""


def molecule_target(molecule: Molecule, what: What) -> Target:
    label, structure = label_text(molecule), structure_text(molecule)
    item, read = (label, structure) if what == "structure" else (molecule.formula or "", label)
    return Target(molecule.page, molecule.bbox, what, item, read)


def cell_target(table: Table, cell: Cell) -> Target:
    return Target(cell.page, cell.bbox, "cell", plain(table.label or ""), unescape(without_emphasis(cell.text)))


def sides_of(
    reaction: Reaction, molecules: Mapping[str, Molecule], before: Mapping[str, Molecule]
) -> list[list[Molecule]]:
    """Its SMILES has, in place of a scaffold that stands for one compound only, that compound."""

    def structure_of(drawn: Molecule) -> Molecule:
        members = [each for each in molecules.values() if each.scaffold == drawn.id]
        if len(members) != 1:
            return drawn
        scaffold, member = (before.get(each.id, each) for each in (drawn, members[0]))
        return members[0] if not scaffold.labels and scaffold.label == member.label else drawn

    return [
        [structure_of(molecules[key]) for key in ids if key in molecules]
        for ids in (reaction.reactants, reaction.products)
    ]


def find_item(correction: Correction, document: Document) -> Found:
    """The item in that place which reads as the line says, or already as it should."""
    wanted = correction.target
    there = [each for each in _on_page(wanted, document) if _is_there(each.target, wanted)]
    if not there:
        kind = "cell" if wanted.what == "cell" else "structure"
        raise UnfitError(f"there is no {kind} in that place on page {wanted.page}")
    fitting = [each for each in there if reads_as(each.target, wanted.read)]
    if not fitting and correction.correct:
        # Where compounds share a box, a neighbour's reading says nothing about this one.
        own = [each for each in there if len(there) == 1 or _alike(each.target.item, wanted.item)]
        fitting = [each for each in own if reads_as(each.target, correction.correct)]

    def rank(found: Found) -> tuple[bool, float]:
        box = found.target.box
        return _alike(found.target.item, wanted.item), _shared(box, wanted.box) / (box.union(wanted.box).area or 1)

    best, *others = sorted(fitting or there, key=rank, reverse=True)
    if not fitting:
        raise UnfitError(f"the {wanted.what} there is now read as {{{best.target.read}}}, not as {{{wanted.read}}}")
    if others and rank(others[0]) == rank(best):
        raise UnfitError("it fits several structures in the same place")
    return best


def _on_page(wanted: Target, document: Document) -> Iterator[Found]:
    if wanted.what == "cell":
        cells = ((table, cell) for table in document.tables for cell in table.cells if cell.page == wanted.page)
        return (Found(cell_target(table, cell), table, cell) for table, cell in cells if cell.bbox.touches(wanted.box))
    return (Found(molecule_target(each, wanted.what), each) for each in document.molecules if each.page == wanted.page)


def _shared(first: Box, second: Box) -> float:
    both = first.intersection(second)
    return both.area if both else 0.0


def _is_there(target: Target, wanted: Target) -> bool:
    boxes = target.box.grown(0.5), wanted.box.grown(0.5)  # A line has whole points.
    area = (min if wanted.what == "cell" else max)(box.area for box in boxes)
    return _shared(*boxes) >= MIN_SHARED_AREA * area


def reads_as(target: Target, text: str) -> bool:
    if _alike(target.read, text):
        return True
    return target.what == "structure" and (own := _canonical(target.read)) is not None and own == _canonical(text)


def _alike(actual: str, typed: str) -> bool:
    """Saved in a code page, a character that it lacks has become a question mark or its nearest likeness."""
    actual = " ".join(actual.split())
    if actual.isascii() or actual == typed:
        return actual == typed
    return bool(re.fullmatch("".join(map(_spellings, actual)), typed))


def _spellings(character: str) -> str:
    if character.isascii():
        return re.escape(character)
    likeness = {"−": "-", "–": "-", "μ": "µ", "′": "'"}.get(character, unicodedata.normalize("NFKC", character))
    return f"(?:{'|'.join(map(re.escape, dict.fromkeys((character, likeness, '?'))))})"


def _canonical(smiles: str) -> str | None:
    """Another version of RDKit may spell a structure in another way."""
    from rdkit import Chem, rdBase

    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(smiles)
    return None if mol is None else str(Chem.MolToCXSmiles(mol))
