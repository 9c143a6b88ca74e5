"""What can be looked up in a Document."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from docproc.errors import UsageError

if TYPE_CHECKING:
    from docproc.document import Document, Molecule

MIN_SCAFFOLD_ATOMS = 5
"""Of fixed atoms. R–X covers nearly everything."""
MAX_OPEN_GROWTH = 2
"""A scaffold whose variables the paper leaves open must be at least half of a molecule that it covers."""


class Generic(NamedTuple):
    """What rules a molecule out quickly, and then the options."""

    outline_bits: str
    """In hexadecimal."""
    largest: int
    """The heavy atoms of the largest molecule that it may cover."""
    smarts: str
    options: str
    """As JSON."""


class Entry(NamedTuple):
    """A compound, or a molecule that is none: a scaffold, or a name that conflicts with its drawing."""

    id: str
    label: str | None
    name: str | None
    smiles: str | None
    established: str
    status: str | None
    confidence: float | None
    pages: str
    measurements: int
    inchikey: str | None
    keys: str
    """Its labels and names in normal form, between line breaks."""
    scaffold: Generic | None
    """Of a generic structure that can be searched."""


SHOWN_FIELDS = Entry._fields[: Entry._fields.index("inchikey")]


def _scaffold(molecule: "Molecule") -> Generic | None:
    """A drawn substituent is none: its * has no name."""
    if molecule.inchikey or not molecule.cxsmiles:
        return None
    from docproc.chemistry.markush.covering import fixed_part, most_atoms
    from docproc.chemistry.markush.scaffold import read_scaffold, variables
    from docproc.find.screens import outline_bits

    try:
        names, part = variables(scaffold := read_scaffold(molecule.cxsmiles)), fixed_part(scaffold)
    except UsageError:
        return None
    if not names or part.GetNumAtoms() < MIN_SCAFFOLD_ATOMS:
        return None
    from rdkit import Chem, rdBase

    largest = MAX_OPEN_GROWTH * part.GetNumAtoms()
    if set(names) <= set(molecule.options):
        with rdBase.BlockLogs():
            largest = most_atoms(scaffold, molecule.options) or sys.maxsize
    return Generic(
        f"{outline_bits(part, largest_piece=True):x}", largest, Chem.MolToSmarts(part), json.dumps(molecule.options)
    )


def _keys(labels: list[str | None], name: str | None) -> str:
    from docproc.link.labels import key_of, name_parts, number_of
    from docproc.link.rgroups.numbers import members

    printed = [each for label in labels if label for each in (label, *members(label))]
    keys = [key_of(part) for text in filter(None, [*printed, name]) for part in name_parts(text)]
    return "\n".join(["", *dict.fromkeys([*keys, *map(number_of, keys)]), ""])


def entries_of(document: "Document") -> Iterator[Entry]:
    from docproc.document.molecule import full_label

    file = document.source.file
    counts = Counter(value.compound for value in document.measurements)
    for each in document.compounds:
        listed = {name: " ".join(map(str, numbers)) for name, numbers in each.pages().items()}
        pages = "; ".join(text if name == file else f"{name}: {text}" for name, text in listed.items())
        yield Entry(
            each.id, each.label, each.name, each.smiles, " ".join(each.established), each.status, each.confidence,
            pages, counts[each.id], each.inchikey, _keys([each.label], each.name), None,
        )  # fmt: skip
    joined = {place.item for each in document.compounds for place in each.occurrences if place.file == file}
    for molecule in document.molecules:
        if molecule.id not in joined and (molecule.smiles or molecule.label):
            generic = molecule.smiles and not molecule.inchikey and molecule.cxsmiles
            yield Entry(
                molecule.id, full_label(molecule), molecule.name, generic or molecule.smiles,
                "drawn" if molecule.origin in ("vector", "raster") else molecule.origin, None, molecule.confidence,
                str(molecule.page), 0, molecule.inchikey, _keys([molecule.label, *molecule.labels], molecule.name),
                _scaffold(molecule),
            )  # fmt: skip
