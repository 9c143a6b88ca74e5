"""The yields, ee and er that are printed under the drawings of a scope grid."""

import re
from collections.abc import Iterator, Sequence

from docproc.chemistry.results import add_results
from docproc.document import Document, Figure, MeasuredValue, Molecule, Table
from docproc.document.markup import escape, plain
from docproc.geometry import Box
from docproc.link.compounds import Register
from docproc.link.measurements.values import Joined
from docproc.tables.quantities import read_quantity

_RAISED = re.compile(r"<sup>.*?</sup>")
_STATES_A_CASE = re.compile(r"=|(?i:from|method|conditions?|with)\b")


def drawing_values(file: str, document: Document, register: Register, tabled: Sequence[Joined]) -> Iterator[Joined]:
    """`tabled` are the values of the tables, which are not given twice."""
    taken = {(id(record), value.source, value.quantity.value) for value, record in tabled if record and value.quantity}
    frames = _frames_by_page(document)
    for molecule in document.molecules:
        results = list(_results(molecule))
        records = register.drawn_as(file, molecule.id)
        record = records[0] if len(records) == 1 else None
        holders = (name for box, name in frames.get(molecule.page, ()) if box.holds(molecule.bbox.centre))
        source = next(holders, molecule.id)
        for name, text, context in results:
            quantity = read_quantity(escape(text)) if name != "er" else None
            if quantity and (id(record), source, quantity.value) in taken:
                continue
            value = MeasuredValue(
                file=file,
                item=molecule.id,
                page=molecule.page,
                bbox=molecule.bbox,
                joined_by="drawing" if record else None,
                subject=escape(molecule.label or ""),
                property=name,
                context=context,
                text=escape(text),
                quantity=quantity,
                source=source,
            )
            yield value, record


def _results(molecule: Molecule) -> Iterator[tuple[str, str, list[str]]]:
    """Where a compound was made in several ways, each line is one result, and is its own context."""
    cases: list[tuple[Molecule, list[str]]] = [(molecule, [])]
    lines = [line for line in (molecule.caption or "").splitlines() if "%" in line]
    if not molecule.yield_ and not molecule.labels and len(lines) > 1 and all(map(_STATES_A_CASE.search, lines)):
        cases = [(molecule.model_copy(), [line]) for line in lines]
        for case, (line,) in cases:
            add_results(case, plain(_RAISED.sub("", line)))
    for case, context in cases:
        yield from (
            (name, text, context) for name, text in (("yield", case.yield_), ("ee", case.ee), ("er", case.er)) if text
        )


def _frames_by_page(document: Document) -> dict[int, list[tuple[Box, str]]]:
    """The places of figures and tables, with what to call them."""
    floats: list[Figure | Table] = [*document.figures, *document.tables]
    frames: dict[int, list[tuple[Box, str]]] = {}
    for item in floats:
        for place in item.places:
            frames.setdefault(place.page, []).append((place.bbox, item.label or item.id))
    return frames
