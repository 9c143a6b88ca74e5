"""Reactions as CSV, and in words for Markdown and HTML."""

import re
from collections.abc import Mapping

from docproc.document import Document, Molecule, Reaction
from docproc.document.markup import flat_text, plain, without_emphasis
from docproc.export.cells import box_text
from docproc.spreadsheet import csv_bytes

HEADER = (
    "id", "reactants", "products", "smiles", "conditions", "yield", "arrow", "confidence", "doubts", "page", "bbox",
    "reactant_ids", "product_ids",
)  # fmt: skip
_POWER = re.compile(r"(?<=\d)<sup>[-−–+]?\d+</sup>")
_ARROWS = {"forward": "→", "equilibrium": "⇌", "steps": "→ →"}


def reaction_files(document: Document) -> dict[str, bytes]:
    return {"reactions.csv": csv_bytes([HEADER, *_reaction_rows(document)])} if document.reactions else {}


def _reaction_rows(document: Document) -> list[list[object]]:
    molecules = {each.id: each for each in document.molecules}
    return [
        [
            each.id,
            _side(each.reactants, each.reactant_texts, molecules),
            _side(each.products, each.product_texts, molecules),
            each.smiles,
            conditions_of(each),
            each.yield_,
            each.arrow,
            each.confidence,
            "; ".join(each.doubts),
            each.page,
            box_text(each.bbox),
            " ".join(each.reactants),
            " ".join(each.products),
        ]
        for each in document.reactions
    ]


def conditions_of(reaction: Reaction) -> str:
    """Plain, on one line. A power stays raised: 10⁵ Pa is not 105 Pa."""
    text = _POWER.sub(lambda power: flat_text(power[0]), without_emphasis(reaction.conditions or ""))
    return "; ".join(line.strip(" ,;") for line in plain(text).splitlines())


def equation_of(reaction: Reaction, molecules: Mapping[str, Molecule]) -> str:
    before = _side(reaction.reactants, reaction.reactant_texts, molecules)
    return f"{before} {_ARROWS[reaction.arrow]} {_side(reaction.products, reaction.product_texts, molecules)}"


def _side(ids: list[str], texts: list[str], molecules: Mapping[str, Molecule]) -> str:
    """By label, or failing that by formula."""
    known = [molecules[key] for key in ids if key in molecules]
    return " + ".join(
        [*("/".join(each.labels) or each.label or each.formula or each.id for each in known), *map(plain, texts)]
    )
